// The tables that scripts read, as JSON or CSV. Each has a row for every item in every run.
#include "base/text.h"
#include "render/report/tables.h"
#include "render/runs/output.h"
#include "render/runs/wording.h"

// Then come the losses.
static const struct lc_column change_columns[] = {
    {"ratio", NULL, LC_CELL_NUMBER},           {"ratio_low", NULL, LC_CELL_NUMBER},
    {"ratio_high", NULL, LC_CELL_NUMBER},      {"verdict", NULL, LC_CELL_TEXT},
    {"efficiency", NULL, LC_CELL_NUMBER},      {"efficiency_low", NULL, LC_CELL_NUMBER},
    {"efficiency_high", NULL, LC_CELL_NUMBER}, {"against_perfect", NULL, LC_CELL_TEXT},
    {"stopped_by", NULL, LC_CELL_TEXT},        {"lost_seconds", NULL, LC_CELL_NUMBER}};

static void add_change_columns(struct lc_data_table *table) {
  LC_DATA_TABLE_ADD(table, change_columns);
  for (enum lc_loss loss = 0; loss < LC_LOSS_COUNT; loss++)
    LC_PUSH(table->arena, &table->columns,
            {lc_arena_printf(table->arena, "lost_to_%s", lc_loss_names[loss].key), NULL,
             LC_CELL_NUMBER});
}

static void add_change(struct lc_data_table *table, const struct lc_time_ratio *change,
                       bool is_base) {
  lc_data_table_number(table, change->ratio);
  lc_data_table_number(table, change->interval.low);
  lc_data_table_number(table, change->interval.high);
  lc_data_table_text(table, is_base ? NULL : lc_verdict_name(change->verdict));
  lc_data_table_number(table, change->efficiency);
  lc_data_table_number(table, change->efficiency_interval.low);
  lc_data_table_number(table, change->efficiency_interval.high);
  lc_data_table_text(table,
                     isnan(change->lost_seconds) ? NULL : lc_verdict_name(change->against_ideal));
  lc_data_table_text(table, lc_loss_names[change->limit].key);
  lc_data_table_number(table, change->lost_seconds);
  for (enum lc_loss loss = 0; loss < LC_LOSS_COUNT; loss++)
    lc_data_table_number(table, isnan(change->lost_seconds) ? NAN : change->losses[loss]);
}

static const char *joined(const struct lc_strings *strings, struct lc_arena *arena) {
  return strings->count ? lc_strings_join(arena, strings, ", ") : NULL;
}

static void runs_table(struct lc_data_table *table, const struct lc_runs *runs) {
  static const struct lc_column columns[] = {
      {"run", NULL, LC_CELL_NAME},           {"profile", NULL, LC_CELL_NAME},
      {"recordings", NULL, LC_CELL_COUNT},   {"workers", NULL, LC_CELL_COUNT},
      {"processes", NULL, LC_CELL_COUNT},    {"seconds", NULL, LC_CELL_NUMBER},
      {"cpu_seconds", NULL, LC_CELL_NUMBER}, {"samples", NULL, LC_CELL_COUNT},
      {"work", NULL, LC_CELL_NUMBER},        {"build_changes", NULL, LC_CELL_TEXT}};
  LC_DATA_TABLE_ADD(table, columns);
  add_change_columns(table);
  LC_EACH (place, *runs) {
    const struct lc_run *run = *place;
    lc_data_table_text(table, run->label);
    lc_data_table_text(table, run->name);
    lc_data_table_number(table, (double)lc_recording_count(run));
    lc_data_table_number(table, run->workers);
    lc_data_table_number(table, run->processes);
    lc_data_table_number(table, run->seconds);
    lc_data_table_number(table, run->cpu_seconds);
    lc_data_table_number(table, (double)run->samples);
    lc_data_table_number(table, run->work.ratio);
    lc_data_table_text(table, joined(&run->build_changes, table->arena));
    add_change(table, &run->change, place == runs->items);
  }
}

static void add_code(struct lc_data_table *table, const struct lc_row_time *time) {
  const struct lc_pair *pair = time->pair;
  lc_data_table_text(table, time->doubt);
  lc_data_table_number(table, time->work.ratio);
  lc_data_table_text(table, time->hot ? lc_wording_limit(time->hot, table->arena) : NULL);
  lc_data_table_number(table, pair ? pair->ratio : NAN);
  lc_data_table_text(table, pair ? joined(&pair->changes, table->arena) : NULL);
  lc_data_table_text(table, time->cause ? time->cause->name : NULL);
  lc_data_table_number(table,
                       pair && time->cause ? (double)(pair->verdict == LC_VERDICT_UNKNOWN) : NAN);
  lc_data_table_text(table, time->cause ? time->cause->evidence : NULL);
}

static void rows_table(struct lc_data_table *table, const struct lc_runs *runs,
                       const struct lc_runs_rows *rows) {
  static const char *const kinds[] = {"function", "loop", "region"};
  static const struct lc_column columns[] = {
      {"id", NULL, LC_CELL_COUNT},       {"kind", NULL, LC_CELL_TEXT},
      {"name", NULL, LC_CELL_NAME},      {"function", NULL, LC_CELL_NAME},
      {"module", NULL, LC_CELL_NAME},    {"run", NULL, LC_CELL_NAME},
      {"seconds", NULL, LC_CELL_NUMBER}, {"cpu_seconds", NULL, LC_CELL_NUMBER}};
  static const struct lc_column code_columns[] = {{"doubt", NULL, LC_CELL_TEXT},
                                                  {"work", NULL, LC_CELL_NUMBER},
                                                  {"limited_by", NULL, LC_CELL_TEXT},
                                                  {"modelled_ratio", NULL, LC_CELL_NUMBER},
                                                  {"changes", NULL, LC_CELL_TEXT},
                                                  {"cause", NULL, LC_CELL_TEXT},
                                                  {"cause_is_suspect", NULL, LC_CELL_FLAG},
                                                  {"evidence", NULL, LC_CELL_TEXT}};
  LC_DATA_TABLE_ADD(table, columns);
  add_change_columns(table);
  LC_DATA_TABLE_ADD(table, code_columns);
  LC_EACH (place, *rows)
    for (size_t at = 0; at < runs->count; at++) {
      const struct lc_runs_row *row = *place;
      lc_data_table_number(table, row->id);
      lc_data_table_text(table, kinds[row->kind]);
      lc_data_table_text(table, row->name);
      lc_data_table_text(table, row->function);
      lc_data_table_text(table, row->module);
      lc_data_table_text(table, runs->items[at]->label);
      lc_data_table_number(table, row->times[at].seconds);
      lc_data_table_number(table, row->times[at].cpu_seconds);
      add_change(table, &row->times[at].change, at == 0);
      add_code(table, &row->times[at]);
    }
}

static void functions_table(struct lc_data_table *table, const struct lc_runs *runs) {
  rows_table(table, runs, &runs->functions);
}

static void loops_table(struct lc_data_table *table, const struct lc_runs *runs) {
  rows_table(table, runs, &runs->loops);
}

static void regions_table(struct lc_data_table *table, const struct lc_runs *runs) {
  rows_table(table, runs, &runs->regions);
}

static void warnings_table(struct lc_data_table *table, const struct lc_runs *runs) {
  static const struct lc_column columns[] = {{"warning", NULL, LC_CELL_TEXT},
                                             {"text", NULL, LC_CELL_TEXT}};
  LC_DATA_TABLE_ADD(table, columns);
  LC_EACH (warning, runs->warnings) {
    lc_data_table_text(table, warning->key);
    lc_data_table_text(table, warning->text);
  }
}

// One of the reports' tables, for all runs, with the run before each row.
static void stack(struct lc_data_table *table, const struct lc_runs *runs,
                  lc_report_table_fn *fill) {
  LC_PUSH(table->arena, &table->columns, {"run", NULL, LC_CELL_NAME});
  LC_EACH (run, *runs) {
    struct lc_data_table own = {.arena = table->arena};
    fill(&own, &(*run)->report);
    if (run == runs->items)
      lc_data_table_add_columns(table, own.columns.items, own.columns.count);
    for (size_t at = 0; at < own.cells.count; at++) {
      if (at % own.columns.count == 0)
        lc_data_table_text(table, (*run)->label);
      LC_PUSH(table->arena, &table->cells, own.cells.items[at]);
    }
  }
}

static void categories_table(struct lc_data_table *table, const struct lc_runs *runs) {
  stack(table, runs, lc_categories_table);
}

static void metrics_table(struct lc_data_table *table, const struct lc_runs *runs) {
  stack(table, runs, lc_metrics_record);
}

static void experiments_table(struct lc_data_table *table, const struct lc_runs *runs) {
  stack(table, runs, lc_experiment_record);
}

const struct lc_runs_table lc_runs_tables[] = {
    {"runs", runs_table},
    {"warnings", warnings_table},
    {"loops", loops_table},
    {"functions", functions_table},
    {"regions", regions_table},
    {"categories", categories_table},
    {"metrics", metrics_table},
    {"experiments", experiments_table},
    {0},
};

void lc_json_print_runs(FILE *file, const struct lc_runs *runs) {
  json_t *document = json_pack("{so so so}", "base", lc_json_text(runs->items[0]->label),
                               "threshold", lc_json_number(runs->threshold), "scaling",
                               lc_json_text(lc_scaling_name(runs->scaling)));
  for (const struct lc_runs_table *named = lc_runs_tables; named->key; named++) {
    LC_SCRATCH(scratch);
    struct lc_data_table table = {.arena = &scratch};
    named->fill(&table, runs);
    lc_json_set(document, named->key, lc_json_data_table(&table));
  }
  lc_json_print(file, document);
}
