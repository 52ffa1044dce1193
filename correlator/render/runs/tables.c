#include "render/runs/tables.h"

#include "base/text.h"
#include "render/loops/wording.h"
#include "render/report/tables.h"
#include "render/runs/wording.h"

#include <string.h>

// What fits beside the names in a terminal.
enum { BRIEF_CHANGES = 3, BRIEF_EFFICIENCIES = 4, BRIEF_NAME = 40 };

// Fills a table row after row. The first row's cells bring their columns.
struct filler {
  struct lc_data_table *table;
  bool is_first;
};

static void add_cell(const struct filler *filler, const char *title, enum lc_cell_kind kind,
                     struct lc_cell cell) {
  if (filler->is_first)
    LC_PUSH(filler->table->arena, &filler->table->columns, {NULL, title, kind});
  cell.number = isfinite(cell.number) ? cell.number : NAN;
  LC_PUSH(filler->table->arena, &filler->table->cells, cell);
}

static void add_number(const struct filler *filler, const char *title, enum lc_cell_kind kind,
                       double number) {
  add_cell(filler, title, kind, (struct lc_cell){.number = number});
}

static void add_text(const struct filler *filler, const char *title, const char *text) {
  add_cell(filler, title, LC_CELL_TEXT,
           (struct lc_cell){text && *text ? text : NULL, .number = NAN});
}

static void add_name(const struct filler *filler, const char *title, const char *name,
                     const char *link) {
  add_cell(filler, title, LC_CELL_NAME, (struct lc_cell){name, NAN, link});
}

// Runs

void lc_runs_overview_table(struct lc_data_table *table, const struct lc_runs *runs) {
  bool has_names = *runs->items[0]->label == '#', is_parallel = runs->regions.count;
  LC_EACH (place, *runs) {
    const struct lc_run *run = *place;
    const struct filler filler = {table, place == runs->items};
    add_text(&filler, "run", run->label);
    add_text(&filler, "on", is_parallel ? lc_wording_workers(run, table->arena) : NULL);
    add_number(&filler, "wall time", LC_CELL_SECONDS, run->seconds);
    add_number(&filler, runs->scaling == LC_SCALING_STRONG ? "speedup" : "ratio", LC_CELL_FACTOR,
               pow(run->change.ratio, runs->scaling == LC_SCALING_STRONG ? -1 : 1));
    add_number(&filler, "efficiency", LC_CELL_PERCENT, run->change.efficiency);
    add_text(&filler, "noise allows", lc_wording_run_range(runs, run, table->arena));
    add_text(&filler, "stopped by", lc_loss_names[run->change.limit].label);
    add_number(&filler, "CPU time", LC_CELL_SECONDS, run->cpu_seconds);
    add_number(&filler, "samples", LC_CELL_COUNT, runs->scaling ? NAN : (double)run->samples);
    add_number(&filler, "recordings", LC_CELL_COUNT,
               runs->recordings.count > runs->count ? (double)lc_recording_count(run) : NAN);
    add_text(&filler, "profile", has_names ? run->name : NULL);
  }
}

void lc_losses_table(struct lc_data_table *table, const struct lc_runs *runs) {
  for (size_t at = 1; at < runs->count; at++) {
    const struct lc_run *run = runs->items[at];
    const struct filler filler = {table, at == 1};
    add_text(&filler, "run", run->label);
    add_number(&filler, "lost", LC_CELL_SECONDS, run->change.lost_seconds);
    for (enum lc_loss loss = 0; loss < LC_LOSS_COUNT; loss++)
      add_number(&filler, lc_loss_names[loss].label, LC_CELL_SECONDS,
                 fabs(run->change.losses[loss]) >= lc_least_measured_seconds(run)
                     ? run->change.losses[loss]
                     : NAN);
  }
}

void lc_categories_by_run_table(struct lc_data_table *table, const struct lc_runs *runs) {
  for (enum lc_category category = 0; category < LC_CATEGORY_COUNT; category++) {
    const struct filler filler = {table, !table->cells.count};
    double coverage = 0;
    LC_EACH (run, *runs)
      coverage += (*run)->report.categories[category];
    if (!coverage)
      continue;
    add_text(&filler, "category", lc_category_names[category].label);
    LC_EACH (run, *runs)
      add_number(&filler, (*run)->label, LC_CELL_SECONDS,
                 (*run)->report.categories[category] * (*run)->profile.seconds / 100);
  }
}

static const char *fact_of(const struct lc_data_table *record, size_t column) {
  return lc_data_table_wording(record, 0, &record->columns.items[column]);
}

// Each run's record becomes a column. The records have the same keys, though not all their titles.
static void transpose(struct lc_data_table *table, const struct lc_runs *runs,
                      lc_report_table_fn *fill, enum lc_cell_kind kind, bool keeps_equal) {
  struct lc_data_table *records = LC_NEW(table->arena, struct lc_data_table, runs->count);
  for (size_t at = 0; at < runs->count; at++) {
    records[at].arena = table->arena;
    fill(&records[at], &runs->items[at]->report);
  }
  for (size_t column = 0; column < records->columns.count; column++) {
    const struct filler filler = {table, !table->cells.count};
    const char *title = NULL;
    bool is_kept = keeps_equal;
    for (const struct lc_data_table *record = records; record < records + runs->count; record++) {
      if (!title && *fact_of(record, column))
        title = record->columns.items[column].title;
      is_kept |= !lc_text_equal(fact_of(record, column), fact_of(records, column));
    }
    if (!title || !is_kept)
      continue;
    add_text(&filler, "", title);
    for (size_t at = 0; at < runs->count; at++)
      add_cell(&filler, runs->items[at]->label, kind,
               (struct lc_cell){fact_of(&records[at], column), .number = NAN});
  }
}

void lc_metrics_by_run_table(struct lc_data_table *table, const struct lc_runs *runs) {
  transpose(table, runs, lc_metrics_record, LC_CELL_NUMBER, true);
}

void lc_experiments_by_run_table(struct lc_data_table *table, const struct lc_runs *runs) {
  transpose(table, runs, lc_experiment_record, LC_CELL_TEXT, true);
}

void lc_differences_by_run_table(struct lc_data_table *table, const struct lc_runs *runs) {
  transpose(table, runs, lc_experiment_record, LC_CELL_TEXT, false);
}

// Rows

// It is cut between two characters of UTF-8.
static const char *cut_short(const char *name, struct lc_arena *arena) {
  if (strlen(name) <= BRIEF_NAME)
    return name;
  int length = BRIEF_NAME - (int)strlen("...");
  while (length && (name[length] & 0xC0) == 0x80)
    length--;
  return lc_arena_printf(arena, "%.*s...", length, name);
}

// The title alone if one run has such a column.
static const char *title_of(const struct filler *filler, const struct lc_runs *runs, size_t at,
                            const char *title) {
  if (runs->count == 2 || !filler->is_first)
    return title;
  return lc_arena_printf(filler->table->arena, "%s %s", runs->items[at]->label, title);
}

// Over the range of the last run.
static const char *range_title(const struct lc_runs *runs) {
  return lc_knows_noise(runs, runs->count - 1) ? "noise allows" : "sampling allows";
}

static void add_changes(const struct filler *filler, const struct lc_runs *runs,
                        const struct lc_runs_row *row, bool is_brief) {
  struct lc_arena *arena = filler->table->arena;
  bool has_room = !is_brief || runs->count == 2;
  size_t first = is_brief ? runs->count - LC_MIN(runs->count - 1, BRIEF_CHANGES) : 1;
  for (size_t at = 0; at < (has_room ? runs->count : 1); at++)
    add_number(filler, runs->items[at]->label, LC_CELL_SECONDS, row->times[at].seconds);
  for (size_t at = first; at < runs->count; at++) {
    const struct lc_row_time *time = &row->times[at];
    add_cell(filler, has_room ? title_of(filler, runs, at, "change") : runs->items[at]->label,
             LC_CELL_FACTOR,
             (struct lc_cell){lc_wording_row_change(time, arena), .number = time->change.ratio});
  }
  if (runs->count == 2)
    add_text(filler, range_title(runs), lc_wording_change_range(&row->times[1].change, arena));
}

static struct lc_cell efficiency_of(const struct lc_row_time *time, struct lc_arena *arena) {
  if (isnan(lc_sampled_efficiency(time)))
    return (struct lc_cell){"-", .number = NAN};
  return (struct lc_cell){lc_arena_printf(arena, "%.0f%%", time->change.efficiency),
                          .number = time->change.efficiency};
}

static void add_efficiencies(const struct filler *filler, const struct lc_runs *runs,
                             const struct lc_runs_row *row, bool is_brief) {
  struct lc_arena *arena = filler->table->arena;
  const struct lc_row_time *last = &row->times[runs->count - 1];
  size_t first = is_brief ? runs->count - LC_MIN(runs->count - 1, BRIEF_EFFICIENCIES) : 1;
  add_number(filler, runs->items[0]->label, LC_CELL_SECONDS, row->times[0].seconds);
  if (runs->count == 2 || !is_brief)
    add_number(filler, LC_LAST(*runs)->label, LC_CELL_SECONDS, last->seconds);
  for (size_t at = first; at < runs->count; at++)
    add_cell(filler,
             is_brief && runs->count > 2 ? runs->items[at]->label
                                         : title_of(filler, runs, at, "efficiency"),
             LC_CELL_PERCENT, efficiency_of(&row->times[at], arena));
  if (!is_brief)
    add_text(filler, range_title(runs), lc_wording_efficiency_range(last, arena));
  add_number(filler, "lost", LC_CELL_SECONDS,
             lc_is_change(last->change.against_ideal) ? last->change.lost_seconds : NAN);
  add_text(filler, "why", lc_wording_row_scaling(last));
}

void lc_rows_table(struct lc_data_table *table, const struct lc_runs *runs,
                   const struct lc_rows_view *view) {
  const char *title = view->rows.items == runs->loops.items ? "loop" : "function";
  if (view->rows.items == runs->regions.items)
    title = "region, or rest of a function";
  LC_EACH (place, view->rows) {
    const struct lc_runs_row *row = *place;
    const struct filler filler = {table, place == view->rows.items};
    const char *name = lc_wording_row(row, table->arena);
    add_name(&filler, title, view->is_brief ? cut_short(name, table->arena) : name,
             view->links ? view->links[place - view->rows.items] : NULL);
    if (runs->scaling)
      add_efficiencies(&filler, runs, row, view->is_brief);
    else
      add_changes(&filler, runs, row, view->is_brief);
    if (!view->is_brief)
      add_name(&filler, "in",
               row->function ? lc_wording_function(row->function, table->arena) : row->module,
               NULL);
  }
}

// A bare figure would invite a comparison that it cannot bear.
static const char *measured_text(const struct lc_source_loop_profile *profile,
                                 struct lc_arena *arena) {
  struct lc_interval interval = profile->measured_interval;
  if (!(profile->measured_cycles > 0 && interval.low > 0))
    return NULL;
  return lc_arena_printf(arena, "%s to %s", lc_wording_number(interval.low, arena),
                         lc_wording_number(interval.high, arena));
}

void lc_loop_by_run_table(struct lc_data_table *table, const struct lc_runs *runs,
                          const struct lc_runs_row *loop) {
  static const struct lc_hot_loop no_loop = {.profile = {.trips.mean = NAN, .measured_cycles = NAN},
                                             .account.cycles = NAN};
  struct lc_arena *arena = table->arena;
  for (size_t at = 0; at < runs->count; at++) {
    const struct lc_row_time *time = &loop->times[at];
    const struct lc_hot_loop *hot = time->hot ? time->hot : &no_loop;
    const struct lc_loop_result *main = hot->source_loop ? lc_widest_main(hot->source_loop) : NULL;
    const struct filler filler = {table, at == 0};
    add_text(&filler, "run", runs->items[at]->label);
    add_number(&filler, "time", LC_CELL_SECONDS, time->seconds);
    add_number(&filler, "CPU time", LC_CELL_SECONDS, runs->regions.count ? time->cpu_seconds : NAN);
    add_text(&filler, runs->scaling ? "efficiency" : "change",
             runs->scaling ? lc_wording_efficiency_range(time, arena)
                           : lc_wording_change_range(&time->change, arena));
    add_text(&filler, "trip count", lc_wording_trip_count(&hot->profile.trips, arena));
    add_number(&filler, "factor", LC_CELL_COUNT,
               main && main->shape.factor ? (double)main->shape.factor : NAN);
    add_number(&filler, "vector width", LC_CELL_COUNT,
               main && main->shape.vector_width ? (double)main->shape.vector_width : NAN);
    add_text(&filler, "measured cycles", measured_text(&hot->profile, arena));
    add_number(&filler, "modelled cycles", LC_CELL_NUMBER, hot->account.cycles);
    add_text(&filler, "limited by", time->hot ? lc_wording_limit(hot, arena) : NULL);
  }
}
