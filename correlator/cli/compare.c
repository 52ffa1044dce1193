// loopcorr compare RESULTS...
#include "cli/command.h"
#include "render/suite_output.h"

#include <math.h>

static struct lc_error *run(struct lc_invocation *invocation) {
  const char *base = NULL, *builds_by = NULL;
  double threshold = 5, fail_over = INFINITY;
  const struct lc_option options[] = {
      {"base", "BUILD", "The build to set the others against (default: the first)", .text = &base},
      {"builds", "WHAT",
       "What tells builds apart in hyperfine's results: files, commands or a parameter's name",
       .text = &builds_by},
      {"threshold", "PERCENT", "A smaller change is the same (default: 5)",
       .number = {&threshold, 0, 100}},
      {"fail-over", "PERCENT", "Exit 1 if a benchmark slowed by more",
       .number = {&fail_over, 0, 1e6}}};
  LC_TRY(lc_invocation_parse(invocation, options, LC_COUNT_OF(options)));
  struct lc_results_files files = {0};
  LC_EACH (path, invocation->operands) {
    LC_PUSH(&invocation->arena, &files, {.path = *path});
    LC_TRY(lc_file_read(*path, &invocation->arena, &LC_LAST(files).text));
  }
  struct lc_suite suite = {.arena = &invocation->arena, .notes = &invocation->notes};
  LC_TRY(lc_suite_read(&suite, &files, builds_by));
  LC_TRY(lc_suite_compare(&suite, base, fmin(threshold, fail_over)));
  if (invocation->json)
    lc_json_print(invocation->terminal.file, lc_json_suite(&suite));
  else
    lc_print_suite(&invocation->terminal, &suite);
  LC_EACH (regression, suite.regressions)
    if (regression->benchmark->scores[regression->build].ratio > 1 + fail_over / 100)
      invocation->exit_status = 1;
  return NULL;
}

const struct lc_command lc_compare_command = {
    "compare", "Compare builds over a benchmark suite", run,
    .operands = {"RESULTS...", 1, LC_MAX_BENCHMARKS},
    .help =
        "Compares builds over a suite of benchmarks, and lists the regressions that are worth a "
        "triage. It reads hyperfine's JSON and the Phoronix Test Suite's text.\v"
        "Examples:\n"
        "  loopcorr compare clang-19.json clang-22.json\n"
        "  loopcorr compare matrix.json --builds cc --base gcc\n"
        "  loopcorr compare phoronix.txt --threshold 2"};
