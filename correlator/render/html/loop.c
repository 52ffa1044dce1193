// One hot loop: a bar that splits its time by role, and under it the analysis.
#include "render/explain_text.h"
#include "render/html/parts.h"
#include "render/phrase.h"

#include <math.h>
#include <string.h>

// They are classes of the style sheet too.
static const char *const role_names[] = {"peel", "main", "tail", "fallback", "other"};

const char *lc_html_role_class(const struct lc_loop_result *loop) {
  return loop->roles ? lc_role_name(loop->roles & -loop->roles) : "other";
}

void lc_html_role_legend(struct lc_html *html) {
  lc_html_open(html, "p class=legend");
  for (size_t role = 0; role < LC_COUNT_OF(role_names) - 1; role++)
    lc_html_element(html, lc_arena_printf(html->arena, "span class=%s", role_names[role]), "%s",
                    role_names[role]);
  lc_html_close(html);
}

static void write_role_bar(struct lc_html *html, const struct lc_source_loop_profile *profile,
                           double scale) {
  double seconds[] = {profile->peel_seconds, profile->main_seconds, profile->tail_seconds,
                      profile->fallback_seconds, profile->seconds};
  lc_html_open(html, "span class=roles");
  for (size_t role = 0; role < LC_COUNT_OF(seconds); role++) {
    double share = 100 * seconds[role] / profile->seconds;
    seconds[LC_COUNT_OF(seconds) - 1] -= seconds[role];
    if (share >= 0.05)
      lc_html_empty(html, "span class=%s title=\"%s: %.0f%%\" style=\"width:%.2f%%\"",
                    role_names[role], role_names[role], share, share * profile->coverage / scale);
  }
  lc_html_close(html);
}

static void write_summary(struct lc_html *html, const struct lc_hot_loop *hot, double scale) {
  double trips = hot->profile.trips.mean;
  lc_html_open(html, "summary");
  lc_html_element(html, "b", "%.1f%%", hot->profile.coverage);
  lc_html_open(html, "span class=name");
  lc_html_link(html, hot->anchor, hot->name);
  lc_html_element(html, "span class=faint", " %s", lc_phrase_function(hot->function, html->arena));
  lc_html_close(html);
  write_role_bar(html, &hot->profile, scale);
  lc_html_element(html, "span class=faint", "%s",
                  isnan(trips) ? ""
                               : lc_arena_printf(html->arena, "%.*f trips", trips < 100, trips));
  lc_html_close(html);
}

// A page's text, to be shown as it is.
struct capture {
  struct lc_page page;
  char *text;
  size_t size;
};

static const struct lc_page *start_capture(struct capture *capture) {
  capture->page =
      (struct lc_page){.file = lc_check_allocation(open_memstream(&capture->text, &capture->size))};
  return &capture->page;
}

static void write_capture(struct lc_html *html, struct capture *capture) {
  fclose(capture->page.file);
  lc_html_open(html, "pre");
  for (char *rest = lc_check_allocation(capture->text); rest && *rest;) {
    lc_html_text(html, "%s", strsep(&rest, "\n"));
    fputc('\n', html->file);
  }
  lc_html_close(html);
  free(capture->text);
}

static void write_charts(struct lc_html *html, const struct lc_hot_loop *hot) {
  lc_html_open(html, "div class=charts");
  lc_html_trip_counts(html, &hot->profile.trips);
  LC_EACH (loop, hot->loops)
    if ((*loop)->profile.activity.samples)
      lc_html_port_pressure(html, hot->module->analysed->cpu, *loop);
  lc_html_close(html);
}

static void write_figures(struct lc_html *html, const struct lc_hot_loop *hot) {
  struct capture capture;
  const struct lc_page *page = start_capture(&capture);
  LC_EACH (loop, hot->loops)
    if ((*loop)->profile.activity.samples)
      lc_print_figures(page, hot->module->analysed, *loop);
  lc_html_open(html, "details class=more");
  lc_html_element(html, "summary", "Evidence, paths, bounds, what-ifs and metrics");
  write_capture(html, &capture);
  lc_html_close(html);
}

void lc_html_hot_loop(struct lc_html *html, const struct lc_hot_loop *hot, double scale) {
  lc_html_open(html, "details id=\"%s\"", lc_html_escape(html, hot->anchor));
  write_summary(html, hot, scale);
  if (hot->wait)
    lc_html_element(html, "div class=bad", "%s", lc_phrase_wait(hot, html->arena));
  lc_html_listing(html, hot);
  write_charts(html, hot);
  struct capture capture;
  lc_print_hot_loop(start_capture(&capture), hot, false);
  write_capture(html, &capture);
  write_figures(html, hot);
  lc_html_close(html);
}
