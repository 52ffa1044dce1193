// The larger parts of the report's page.
#pragma once

#include "render/format/html.h"
#include "render/report/output.h"

// loop.c: a row with a bar, which opens on the loop's analysis. `scale` is the coverage that would
// fill the bar.
void lc_html_hot_loop(struct lc_html *html, const struct lc_hot_loop *hot, double scale);
void lc_html_role_legend(struct lc_html *html);
// The class that gives a binary loop its colour.
const char *lc_html_role_class(const struct lc_loop_result *loop);

// listing.c: a pane for each source file that is at hand, and for each binary loop.
void lc_html_source(struct lc_html *html, const struct lc_hot_loop *hot);
void lc_html_assembly(struct lc_html *html, const struct lc_hot_loop *hot);

// charts.c. Each writes nothing if there is nothing to draw.
void lc_html_trip_counts(struct lc_html *html, const struct lc_trips *trips);
void lc_html_port_pressure(struct lc_html *html, const struct lc_cpu *cpu,
                           const struct lc_loop_result *loop);
void lc_html_curve(struct lc_html *html, const struct lc_potential *potential);
