// Column charts in plain HTML, and curves in SVG.
#include "render/loops/wording.h"
#include "render/report/html/parts.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_COLUMNS = 16, MAX_CURVE_POINTS = 60 };
// The box that a curve is drawn in.
enum { LEFT = 24, RIGHT = 330, TOP = 8, BOTTOM = 118, WIDTH = 376, HEIGHT = 138, LINE_HEIGHT = 12 };

static void open_columns(struct lc_html *html, const char *colour, const char *title) {
  lc_html_open(html, "div class=%s", colour);
  lc_html_element(html, "h4", "%s", title);
  lc_html_open(html, "div class=columns");
}

static void write_column(struct lc_html *html, double fill, const char *value, const char *label) {
  lc_html_open(html, "div");
  lc_html_text(html, "%s", value);
  lc_html_empty(html, "i style=\"--fill:%.3f\"", fill);
  lc_html_text(html, "%s", label);
  lc_html_close(html);
}

static double share_of(const struct lc_trips *trips, size_t first, size_t end) {
  double share = 0;
  for (size_t at = first; at < LC_MIN(end, trips->count); at++)
    share += trips->items[at].share;
  return share;
}

void lc_html_trip_counts(struct lc_html *html, const struct lc_trips *trips) {
  if (!trips->count)
    return;
  size_t step = (trips->count + MAX_COLUMNS - 1) / MAX_COLUMNS;
  double most = 0;
  for (size_t at = 0; at < trips->count; at += step)
    most = fmax(most, share_of(trips, at, at + step));
  open_columns(html, "other", "Entries by trip count");
  for (size_t at = 0; at < trips->count; at += step) {
    uint64_t first = trips->items[at].trip_count;
    uint64_t last = trips->items[LC_MIN(at + step, trips->count) - 1].trip_count;
    double share = share_of(trips, at, at + step);
    write_column(html, share / most, lc_arena_printf(html->arena, "%.0f%%", 100 * share),
                 first == last ? lc_arena_printf(html->arena, "%" PRIu64, first)
                               : lc_arena_printf(html->arena, "%" PRIu64 "-%" PRIu64, first, last));
  }
  lc_html_close(html);
  lc_html_close(html);
}

// A full column is a port that is busy in every cycle.
void lc_html_port_pressure(struct lc_html *html, const struct lc_cpu *cpu,
                           const struct lc_loop_result *loop) {
  const struct lc_timing *timing = &loop->detail->timing;
  if (!(loop->cost.cycles > 0))
    return;
  open_columns(html, lc_html_role_class(loop),
               lc_arena_printf(html->arena, "Port pressure of loop %u, out of %.2f cycles",
                               loop->id, timing->cycles));
  for (size_t port = 0; port < cpu->port_names.count; port++) {
    double cycles = timing->port_cycles[port];
    if (cycles >= 0.05)
      write_column(html, cycles / timing->cycles, lc_arena_printf(html->arena, "%.1f", cycles),
                   cpu->port_names.items[port]);
  }
  lc_html_close(html);
  lc_html_close(html);
}

static double x_of(const struct lc_potential *potential, size_t loops) {
  return LEFT + (RIGHT - LEFT) * (double)loops / (double)potential->steps.count;
}

static double y_of(const struct lc_potential *potential, double speedup) {
  return BOTTOM - (BOTTOM - TOP) * (speedup - 1) / (potential->speedup - 1);
}

// The curve bends early, so later points are left out ever more often.
static void write_line(struct lc_html *html, const struct lc_potential *potential, bool is_capped) {
  fprintf(html->file, "<polyline class=%s points=\"%d,%d", is_capped ? "capped" : "modelled", LEFT,
          BOTTOM);
  for (size_t loops = 0; loops < potential->steps.count;) {
    loops = LC_MIN(loops + 1 + loops / MAX_CURVE_POINTS, potential->steps.count);
    const struct lc_gain_step *step = &potential->steps.items[loops - 1];
    fprintf(html->file, " %.1f,%.1f", x_of(potential, loops),
            y_of(potential, is_capped ? step->capped_speedup : step->speedup));
  }
  fputs("\"/>", html->file);
}

// It ends at `x`.
static void write_label(struct lc_html *html, double x, double y, const char *text) {
  lc_html_element(html, lc_arena_printf(html->arena, "text x=%.0f y=%.0f", x, y), "%s", text);
}

void lc_html_curve(struct lc_html *html, const struct lc_potential *potential) {
  if (potential->speedup < 1.005)
    return;
  size_t count = potential->steps.count, enough = potential->loops_for_80_percent;
  lc_html_open(html, "div");
  lc_html_element(html, "h4", "If %s", potential->label);
  lc_html_open(html, "svg role=img viewBox=\"0 0 %d %d\"", WIDTH, HEIGHT);
  lc_html_element(html, "title", "Speedup by the number of loops changed");
  lc_html_empty(html, "line x1=%d x2=%d y1=%d y2=%d", LEFT, RIGHT, TOP, TOP);
  lc_html_empty(html, "line x1=%d x2=%d y1=%d y2=%d", LEFT, RIGHT, BOTTOM, BOTTOM);
  double capped = potential->capped_speedup, capped_y = y_of(potential, capped);
  write_label(html, WIDTH, TOP + 4, lc_arena_printf(html->arena, "%.2fx", potential->speedup));
  if (capped_y > TOP + LINE_HEIGHT)
    write_label(html, WIDTH, capped_y + 4, lc_arena_printf(html->arena, "%.2fx", capped));
  write_label(html, LEFT - 4, BOTTOM + 3, "1x");
  write_label(html, RIGHT, HEIGHT - 4,
              lc_arena_printf(html->arena, "80%% of the gain from %zu of %zu loop%s", enough, count,
                              lc_plural(count)));
  write_line(html, potential, false);
  write_line(html, potential, true);
  lc_html_empty(html, "circle r=3.5 cx=%.1f cy=%.1f", x_of(potential, enough),
                y_of(potential, potential->steps.items[enough - 1].speedup));
  lc_html_close(html);
  lc_html_close(html);
}
