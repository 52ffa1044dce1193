// The JSON of `report`: its tables by name, then its loops as `explain` has them.
#include "render/loops/result_json.h"
#include "render/report/output.h"

const struct lc_report_table lc_report_tables[] = {
    {"actions", lc_actions_table},           {"experiment", lc_experiment_record},
    {"metrics", lc_metrics_record},          {"potential_speedups", lc_potentials_table},
    {"speedup_curves", lc_gain_steps_table}, {"checks", lc_checks_table},
    {"categories", lc_categories_table},     {"modules", lc_modules_table},
    {"buckets", lc_buckets_table},           {"functions", lc_functions_table},
    {"hot_loops", lc_hot_loops_table},       {"accounts", lc_accounts_table},
    {"roofline", lc_roofline_record},        {"roofline_loops", lc_roofline_loops_table},
    {"binary_loops", lc_binary_loops_table}, {"issues", lc_issues_table},
    {"balance", lc_balance_record},          {"processes", lc_processes_table},
    {"threads", lc_threads_table},           {0},
};

static json_t *make_source_loop(const void *context, size_t at) {
  const struct lc_hot_loop *hot = ((const struct lc_hot_loop *const *)context)[at];
  json_t *object = lc_json_source_loop(hot->source_loop);
  lc_json_set(object, "module", lc_json_text(hot->module->path));
  return object;
}

static json_t *make_loop(const void *context, size_t at) {
  const struct lc_hot_binary_loop *binary_loop = (const struct lc_hot_binary_loop *)context + at;
  return lc_json_loop(binary_loop->hot->module->analysed, binary_loop->loop);
}

static json_t *json_tables(const struct lc_report *report) {
  const struct lc_module *program = report->program;
  json_t *document = json_pack("{so so}", "module", lc_json_text(program ? program->path : NULL),
                               "cpu", lc_json_text(program ? program->cpu->name : NULL));
  if (program)
    lc_json_add_evidence(document, program);
  for (const struct lc_report_table *named = lc_report_tables; named->key; named++) {
    LC_SCRATCH(scratch);
    struct lc_data_table table = {.arena = &scratch};
    named->fill(&table, report);
    lc_json_set(document, named->key, lc_json_data_table(&table));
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
      {"loops", report->binary_loops.count, make_loop, report->binary_loops.items}};
  lc_json_print_with(file, json_tables(report), lists, LC_COUNT_OF(lists));
}
