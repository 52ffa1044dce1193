// One hot loop: a bar that splits its time by role, and under it the analysis.
#include "render/loops/explain_text.h"
#include "render/loops/wording.h"
#include "render/report/html/parts.h"

#include <math.h>
#include <string.h>

enum { MIN_WIDTH_FOR_LABEL = 20 }; // percent of a full bar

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
    double width = share * profile->coverage / scale;
    seconds[LC_COUNT_OF(seconds) - 1] -= seconds[role];
    if (share < 0.05)
      continue;
    const char *label = lc_arena_printf(html->arena, "%s %.0f%%", role_names[role], share);
    lc_html_open(html, "span class=%s title=\"%s\" style=\"width:%.2f%%\"", role_names[role], label,
                 width);
    lc_html_text(html, "%s", width >= MIN_WIDTH_FOR_LABEL && share < 99.5 ? label : "");
    lc_html_close(html);
  }
  lc_html_close(html);
}

static void write_summary(struct lc_html *html, const struct lc_hot_loop *hot, double scale) {
  const char *trips = lc_wording_trip_count(&hot->profile.trips, html->arena);
  lc_html_open(html, "summary");
  lc_html_element(html, "b", "%.1f%%", hot->profile.coverage);
  lc_html_open(html, "span class=name");
  lc_html_link(html, hot->anchor, hot->name);
  lc_html_element(html, "span class=faint", " %s", lc_wording_function(hot->function, html->arena));
  lc_html_close(html);
  write_role_bar(html, &hot->profile, scale);
  lc_html_element(html, "span class=fact", "%s%s", trips ? trips : "", trips ? " trips" : "");
  if (!isnan(hot->slowdown))
    lc_html_element(html, hot->wait ? "span class=\"fact bad\"" : "span class=fact",
                    "%.1fx the model", hot->slowdown);
  lc_html_close(html);
}

// A terminal escapes the user's text, so each ESC in it starts one of its own styles, or ends it
// with code 0. The style sheet has a class for each code.
static void write_styled_line(struct lc_html *html, char *line) {
  lc_html_text(html, "%s", strsep(&line, "\033"));
  while (line) {
    char *piece = strsep(&line, "\033"), *text;
    long code = strtol(piece + strlen("["), &text, 10);
    text += strlen("m");
    if (code)
      lc_html_element(html, lc_arena_printf(html->arena, "span class=sgr%ld", code), "%s", text);
    else
      lc_html_text(html, "%s", text);
  }
  fputc('\n', html->file);
}

// Shows what a terminal would: the loop's explanation, or the figures of its binary loops.
static void write_terminal_text(struct lc_html *html, const struct lc_hot_loop *hot, bool figures) {
  char *text;
  size_t size;
  struct lc_terminal terminal = {lc_check_allocation(open_memstream(&text, &size)), true};
  if (!figures)
    lc_print_hot_loop(&terminal, hot, false);
  LC_EACH (loop, hot->loops)
    if (figures && (*loop)->profile.activity.samples)
      lc_print_detail(&terminal, hot->module->analysed->cpu, *loop, false);
  fclose(terminal.file);
  lc_html_open(html, "pre");
  for (char *rest = lc_check_allocation(text); rest && *rest;)
    write_styled_line(html, strsep(&rest, "\n"));
  lc_html_close(html);
  free(text);
}

void lc_html_hot_loop(struct lc_html *html, const struct lc_hot_loop *hot, double scale) {
  lc_html_open(html, "details class=loop id=\"%s\"", lc_html_escape(html, hot->anchor));
  write_summary(html, hot, scale);
  if (hot->wait)
    lc_html_element(html, "div class=bad", "%s", lc_wording_wait(hot, html->arena));
  lc_html_open(html, "div class=listing");
  lc_html_open(html, "div class=side");
  lc_html_source(html, hot);
  lc_html_trip_counts(html, &hot->profile.trips);
  LC_EACH (loop, hot->loops)
    if ((*loop)->profile.activity.samples)
      lc_html_port_pressure(html, hot->module->analysed->cpu, *loop);
  lc_html_close(html);
  lc_html_open(html, "div class=side");
  lc_html_assembly(html, hot);
  lc_html_close(html);
  lc_html_close(html);
  write_terminal_text(html, hot, false);
  lc_html_open(html, "details class=more");
  lc_html_element(html, "summary", "Evidence, paths, bounds, what-ifs and metrics");
  write_terminal_text(html, hot, true);
  lc_html_close(html);
  lc_html_close(html);
}
