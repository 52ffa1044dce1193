// The comparison of runs as one HTML file.
#include "render/format/page.h"

#include "render/runs/html/parts.h"

enum { LOOPS_IN_VIEW = 12, MAX_LOOPS = 5000 };

static const char time_note[] = "A time is that of the busiest thread, without the loops inside. "
                                "Of a run with several recordings, it is their mean.";

// Rows that were dropped from their list have no place in it.
static void link_row(const char **links, const struct lc_runs_rows *rows,
                     const struct lc_runs_row *row, const char *link) {
  if (row && row->id <= rows->count && rows->items[row->id - 1] == row)
    links[row->id - 1] = link;
}

// A function or a region leads to the first of its loops.
static struct lc_row_links links_of(const struct lc_runs *runs, struct lc_arena *arena) {
  struct lc_row_links links = {LC_NEW(arena, const char *, runs->loops.count),
                               LC_NEW(arena, const char *, runs->functions.count),
                               LC_NEW(arena, const char *, runs->regions.count)};
  for (size_t at = LC_MIN(runs->loops.count, MAX_LOOPS); at--;) {
    const struct lc_runs_row *loop = runs->loops.items[at];
    links.loops[at] = lc_arena_printf(arena, "loop-%u", loop->id);
    link_row(links.functions, &runs->functions, loop->holder, links.loops[at]);
    link_row(links.regions, &runs->regions, loop->region, links.loops[at]);
  }
  return links;
}

static void write_table(struct lc_html *html, const struct lc_runs *runs, const char *title,
                        lc_runs_table_fn *fill, const char *note) {
  struct lc_data_table table = {.arena = html->arena};
  fill(&table, runs);
  lc_html_table_card(html, title, &table, note);
}

static void write_rows(struct lc_html *html, const struct lc_runs *runs, struct lc_runs_rows rows,
                       const char **links, const char *note) {
  if (!rows.count) {
    lc_html_element(html, "p class=card", "None has samples.");
    return;
  }
  struct lc_data_table table = {.arena = html->arena};
  lc_rows_table(&table, runs, &(struct lc_rows_view){rows, .links = links});
  lc_html_table_card(html, "Those that stand out from the noise come first", &table, note);
}

static void write_scaling(struct lc_html *html, const struct lc_runs *runs) {
  write_table(html, runs, "Time lost against perfect scaling", lc_losses_table,
              "Serial code and imbalance keep workers waiting. New code never ran in the base. "
              "With more CPU time, the same code "
              "takes the workers longer in sum, for no reason that is known. In idle time even the "
              "busiest thread sleeps or has no core. A negative loss is a gain.");
  if (runs->count < 3)
    return;
  lc_html_open(html, "div class=card");
  lc_html_efficiencies(html, runs);
  lc_html_close(html);
}

static void write_each_loop(struct lc_html *html, const struct lc_runs *runs, const char **ids) {
  size_t count = LC_MIN(runs->loops.count, MAX_LOOPS);
  lc_html_open(html, "div class=\"card rows\"");
  for (size_t at = 0; at < count; at++) {
    if (at == LOOPS_IN_VIEW) {
      lc_html_open(html, "details class=more");
      lc_html_element(html, "summary", "%zu more", count - LOOPS_IN_VIEW);
    }
    lc_html_compared_loop(html, runs, runs->loops.items[at], ids[at]);
  }
  if (count > LOOPS_IN_VIEW)
    lc_html_close(html);
  lc_html_close(html);
}

void lc_write_html_runs(FILE *file, const struct lc_runs *runs) {
  LC_SCRATCH(scratch);
  struct lc_page page;
  struct lc_html *html =
      lc_page_begin(&page, file, lc_wording_runs_headline(runs, &scratch), &scratch);
  struct lc_row_links links = links_of(runs, &scratch);
  lc_page_section(&page, "summary", "Summary", NULL);
  lc_html_runs_summary(html, runs, &links);
  if (runs->scaling) {
    lc_page_section(&page, "scaling", "Scaling", "Scaling");
    write_scaling(html, runs);
  }
  if (runs->regions.count) {
    lc_page_section(&page, "regions", "Regions", "Parallel regions, and the code outside them");
    write_rows(html, runs, runs->regions, links.regions,
               "A region has the functions that only it calls. A name leads to a loop of it.");
  }
  lc_page_section(&page, "loops", "Loops", "Loops");
  write_rows(html, runs, runs->loops, links.loops, time_note);
  if (runs->loops.count) {
    lc_page_section(&page, "code", "Loop by loop", "Loop by loop");
    write_each_loop(html, runs, links.loops);
  }
  lc_page_section(&page, "functions", "Functions", "Functions and libraries");
  write_rows(html, runs, runs->functions, links.functions,
             "A function has its clones and its parallel regions; between builds, also its inlined "
             "copies.");
  write_table(html, runs, "CPU time by category", lc_categories_by_run_table, NULL);
  lc_page_section(&page, "experiments", "Experiments", "Experiments");
  write_table(html, runs, "Global metrics", lc_metrics_by_run_table, NULL);
  write_table(html, runs, "The runs", lc_experiments_by_run_table, NULL);
  lc_page_end(&page);
}
