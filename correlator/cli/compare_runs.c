#include "cli/compare_runs.h"

#include "base/text.h"
#include "render/runs/output.h"
#include "render/runs/wording.h"

#include <ctype.h>

enum { MAX_WORKERS = 1 << 24 };

static struct lc_error *read_scaling(struct lc_compare_runs_arguments *arguments) {
  for (enum lc_scaling scaling = 0; scaling <= LC_SCALING_WEAK; scaling++)
    if (lc_text_equal(arguments->scaling, lc_scaling_name(scaling))) {
      arguments->options.scaling = scaling;
      return NULL;
    }
  return lc_error_format("--scaling takes strong or weak");
}

static struct lc_error *read_workers(struct lc_compare_runs_arguments *arguments) {
  LC_SCRATCH(scratch);
  struct lc_strings words = lc_strings_split(&scratch, arguments->workers, ",");
  bool is_valid = words.count == arguments->options.inputs.count;
  for (size_t at = 0; is_valid && at < words.count; at++) {
    char *end;
    unsigned long count = strtoul(words.items[at], &end, 10);
    is_valid = isdigit((unsigned char)*words.items[at]) && !*end && count && count <= MAX_WORKERS;
    arguments->options.inputs.items[at].workers = (uint32_t)count;
  }
  if (is_valid)
    return NULL;
  return lc_error_format("--workers takes a number for each of the %zu runs, as in 1,2,4",
                         arguments->options.inputs.count);
}

static struct lc_error *check_inputs(const struct lc_runs_options *options) {
  if (options->inputs.count > 1)
    return NULL;
  return lc_error_format("%s is one run; give another to compare it with, or use `loopcorr report`",
                         options->inputs.items->name);
}

static void print(struct lc_invocation *invocation,
                  const struct lc_compare_runs_arguments *arguments, const struct lc_runs *runs) {
  if (arguments->formats.csv) {
    struct lc_data_table table = {.arena = &invocation->arena};
    lc_runs_tables[arguments->formats.table].fill(&table, runs);
    lc_print_csv(invocation->terminal.file, &table);
  } else if (invocation->json) {
    lc_json_print_runs(invocation->terminal.file, runs);
  } else if (!arguments->formats.html && arguments->verbose) {
    lc_print_whole_runs(&invocation->terminal, runs, arguments->top);
  } else if (!arguments->formats.html) {
    lc_print_runs_summary(&invocation->terminal, runs, arguments->top);
  }
}

struct lc_error *lc_compare_runs(struct lc_invocation *invocation,
                                 struct lc_compare_runs_arguments *arguments) {
  LC_TRY(check_inputs(&arguments->options));
  LC_TRY(lc_formats_check(&arguments->formats, invocation));
  LC_TRY(lc_formats_find_table(&arguments->formats, lc_runs_tables, sizeof *lc_runs_tables));
  LC_TRY(read_scaling(arguments));
  if (arguments->workers)
    LC_TRY(read_workers(arguments));
  LC_CLEANUP(lc_output_deinit) struct lc_output page = {0};
  struct lc_strings inputs = lc_module_arguments_inputs(&arguments->module, &invocation->arena);
  lc_strings_append(&invocation->arena, &inputs, invocation->operands);
  if (arguments->formats.html)
    LC_TRY(lc_invocation_open_output(invocation, arguments->formats.html, &inputs, &page));

  arguments->options.module = arguments->module.options;
  LC_CLEANUP(lc_runs_deinit) struct lc_runs runs;
  LC_TRY(lc_runs_init(&runs, &arguments->options, &invocation->notes));
  if (arguments->formats.html) {
    LC_EACH (run, runs)
      LC_EACH (module, (*run)->report.modules)
        if (module->analysed)
          lc_output_add_sources(&page, module->analysed);
    lc_write_html_runs(page.file, &runs);
    LC_TRY(lc_output_commit(&page));
  }
  print(invocation, arguments, &runs);
  LC_EACH (run, runs)
    if ((*run)->change.verdict == LC_VERDICT_SLOWER &&
        (*run)->change.ratio > 1 + arguments->fail_over / 100)
      invocation->exit_status = 1;
  return NULL;
}
