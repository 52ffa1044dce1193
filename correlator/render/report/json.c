// The JSON of `report`: its sheets by name, then its loops as `explain` has them.
#include "render/loops/result_json.h"
#include "render/report/output.h"

#include <string.h>

static const struct {
  const char *key;
  lc_sheet_maker *make;
  bool is_record;
} sheets[] = {
    {"actions", lc_actions_sheet, false},
    {"experiment", lc_experiment_record, true},
    {"metrics", lc_metrics_record, true},
    {"potential_speedups", lc_potentials_sheet, false},
    {"speedup_curves", lc_gain_steps_sheet, false},
    {"checks", lc_checks_sheet, false},
    {"categories", lc_categories_sheet, false},
    {"modules", lc_modules_sheet, false},
    {"buckets", lc_buckets_sheet, false},
    {"functions", lc_functions_sheet, false},
    {"hot_loops", lc_hot_loops_sheet, false},
    {"binary_loops", lc_copies_sheet, false},
    {"issues", lc_issues_sheet, false},
    {"balance", lc_balance_record, true},
    {"processes", lc_processes_sheet, false},
    {"threads", lc_threads_sheet, false},
};

lc_sheet_maker *lc_report_sheet_named(const char *key) {
  for (size_t at = 0; at < LC_COUNT_OF(sheets); at++)
    if (strcmp(sheets[at].key, key) == 0)
      return sheets[at].make;
  return NULL;
}

struct lc_strings lc_report_sheet_names(struct lc_arena *arena) {
  struct lc_strings names = {0};
  for (size_t at = 0; at < LC_COUNT_OF(sheets); at++)
    LC_PUSH(arena, &names, sheets[at].key);
  return names;
}

static json_t *make_source_loop(const void *context, size_t at) {
  const struct lc_hot_loop *hot = ((const struct lc_hot_loop *const *)context)[at];
  json_t *object = lc_json_source_loop(hot->source_loop);
  json_object_set_new(object, "module", lc_json_text(hot->module->path));
  return object;
}

static json_t *make_loop(const void *context, size_t at) {
  const struct lc_hot_copy *copy = (const struct lc_hot_copy *)context + at;
  return lc_json_loop(copy->hot->module->analysed, copy->loop);
}

static json_t *json_sheets(const struct lc_report *report) {
  const struct lc_module *program = report->program;
  json_t *document = json_pack("{so so}", "module", lc_json_text(program ? program->path : NULL),
                               "cpu", lc_json_text(program ? program->cpu->name : NULL));
  for (size_t at = 0; at < LC_COUNT_OF(sheets); at++) {
    LC_SCRATCH(scratch);
    struct lc_sheet sheet = sheets[at].make(report, &scratch);
    json_object_set_new(document, sheets[at].key,
                        sheets[at].is_record ? lc_json_sheet_row(&sheet, 0)
                                             : lc_json_sheet(&sheet));
  }
  return document;
}

void lc_json_print_report(FILE *file, const struct lc_report *report) {
  LC_SCRATCH(scratch);
  LC_ARRAY(const struct lc_hot_loop *) matched = {0};
  LC_EACH (hot, report->hot_loops)
    if (hot->source_loop)
      LC_PUSH(&scratch, &matched, hot);
  const struct lc_json_list lists[] = {
      {"source_loops", matched.count, make_source_loop, matched.items},
      {"loops", report->copies.count, make_loop, report->copies.items}};
  lc_json_print_with(file, json_sheets(report), lists, LC_COUNT_OF(lists));
}
