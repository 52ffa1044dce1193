// Runs the steps, then puts first the rows that matter most.
#include "runs/assemble.h"

#include "report/assemble.h"
#include "runs/steps.h"

// The time that a row gains or loses in one run, if that is beyond doubt; else 0.
static double sure_seconds(const struct lc_runs *runs, const struct lc_runs_row *row, size_t at) {
  const struct lc_row_time *time = &row->times[at];
  if (runs->scaling)
    return lc_is_change(time->change.against_ideal) ? fabs(time->change.lost_seconds) : 0;
  double difference = fabs(time->seconds - row->times[0].seconds);
  bool is_unmatched = time->doubt && !(time->seconds && row->times[0].seconds) &&
                      difference >= lc_least_measured_seconds(runs->items[at]);
  return lc_is_change(time->change.verdict) || is_unmatched ? difference : 0;
}

// A row that stands out weighs the time that it gains or loses. Any other weighs its whole time.
static void weigh(const struct lc_runs *runs, struct lc_runs_row *row) {
  row->telling_run = runs->count - 1;
  for (size_t at = runs->scaling ? runs->count - 1 : 1; at < runs->count; at++)
    if (sure_seconds(runs, row, at) > row->weight) {
      row->weight = sure_seconds(runs, row, at);
      row->telling_run = at;
    }
  row->stands_out = row->weight > 0;
  for (size_t at = 0; at < runs->count && !row->stands_out; at++)
    row->weight = fmax(row->weight, row->times[at].seconds);
}

static int compare_rows(const void *left, const void *right) {
  const struct lc_runs_row *a = *(struct lc_runs_row *const *)left,
                           *b = *(struct lc_runs_row *const *)right;
  if (a->stands_out != b->stands_out)
    return LC_COMPARE(b->stands_out, a->stands_out);
  return a->weight != b->weight ? LC_COMPARE(b->weight, a->weight) : LC_COMPARE(a->id, b->id);
}

static void number_rows(struct lc_runs_rows *rows) {
  LC_EACH (row, *rows)
    (*row)->id = (uint32_t)(row - rows->items) + 1;
}

// Rows that took no time in any run are dropped.
static void order_rows(const struct lc_runs *runs, struct lc_runs_rows *rows) {
  number_rows(rows);
  LC_EACH (row, *rows)
    weigh(runs, *row);
  LC_SORT(*rows, compare_rows);
  while (rows->count && !LC_LAST(*rows)->weight)
    rows->count--;
  number_rows(rows);
}

struct lc_error *lc_runs_init(struct lc_runs *runs, const struct lc_runs_options *options,
                              struct lc_notes *notes) {
  *runs = (struct lc_runs){.threshold = options->threshold};
  LC_TRY(lc_runs_read(runs, options, notes));
  lc_runs_group_modules(runs);
  lc_runs_add_functions(runs);
  LC_TRY(lc_runs_add_loops(runs));
  LC_TRY(lc_runs_add_regions(runs));
  LC_TRY(lc_runs_add_times(runs));
  LC_TRY(lc_runs_pool(runs));
  lc_runs_add_ratios(runs);
  lc_runs_add_work(runs, options->scaling);
  if (runs->scaling)
    lc_runs_add_losses(runs);
  order_rows(runs, &runs->functions);
  order_rows(runs, &runs->loops);
  order_rows(runs, &runs->regions);
  lc_runs_add_warnings(runs);
  return NULL;
}

void lc_runs_deinit(struct lc_runs *runs) {
  LC_EACH (run, runs->recordings) {
    LC_EACH (module, (*run)->modules)
      lc_result_deinit(&module->whole);
    lc_report_deinit(&(*run)->report);
    lc_profile_deinit(&(*run)->profile);
  }
  lc_arena_deinit(&runs->arena);
}
