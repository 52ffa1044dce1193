// loopcorr compare RESULTS...
#include "cli/command.h"
#include "render/suite_output.h"

#include <math.h>

enum { OPTION_BASE = 0x300, OPTION_BUILDS, OPTION_THRESHOLD, OPTION_FAIL_OVER };

struct arguments {
  const char *base, *builds_by;
  double threshold, fail_over;
};

static const struct argp_option options[] = {
    {"base", OPTION_BASE, "BUILD", 0, "The build to set the others against (default: the first)",
     0},
    {"builds", OPTION_BUILDS, "WHAT", 0,
     "What tells builds apart in hyperfine's results: files, commands or a parameter's name", 0},
    {"threshold", OPTION_THRESHOLD, "PERCENT", 0, "A smaller change is the same (default: 5)", 0},
    {"fail-over", OPTION_FAIL_OVER, "PERCENT", 0, "Exit 1 if a benchmark slowed by more", 0},
    {0}};

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
static error_t take_option(int key, char *value, struct argp_state *state) {
  struct arguments *arguments = state->input;
  if (key == OPTION_BASE)
    arguments->base = value;
  else if (key == OPTION_BUILDS)
    arguments->builds_by = value;
  else if (key == OPTION_THRESHOLD)
    arguments->threshold = lc_parse_number(value, "--threshold", 0, 100, state);
  else if (key == OPTION_FAIL_OVER)
    arguments->fail_over = lc_parse_number(value, "--fail-over", 0, 1e6, state);
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options = options,
    .parser = take_option,
    .args_doc = "RESULTS...",
    .doc = "Compares builds over a suite of benchmarks, and lists the regressions that are worth a "
           "triage. It reads hyperfine's JSON and the Phoronix Test Suite's text.\v"
           "Examples:\n"
           "  loopcorr compare clang-19.json clang-22.json\n"
           "  loopcorr compare matrix.json --builds cc --base gcc\n"
           "  loopcorr compare phoronix.txt --threshold 2"};

static struct lc_error *run(struct lc_invocation *invocation) {
  struct arguments arguments = {.threshold = 5, .fail_over = INFINITY};
  LC_TRY(lc_invocation_parse(invocation, &parser, &arguments, 1, LC_MAX_BENCHMARKS));
  struct lc_results_files files = {0};
  LC_EACH (path, invocation->operands) {
    LC_PUSH(&invocation->arena, &files, {.path = *path});
    LC_TRY(lc_file_read(*path, &invocation->arena, &LC_LAST(files).text));
  }
  struct lc_suite suite = {.arena = &invocation->arena, .notes = &invocation->notes};
  LC_TRY(lc_suite_read(&suite, &files, arguments.builds_by));
  LC_TRY(lc_suite_compare(&suite, arguments.base, fmin(arguments.threshold, arguments.fail_over)));
  if (invocation->json)
    lc_json_print(invocation->terminal.file, lc_json_suite(&suite));
  else
    lc_print_suite(&invocation->terminal, &suite);
  LC_EACH (regression, suite.regressions)
    if (regression->benchmark->scores[regression->build].ratio > 1 + arguments.fail_over / 100)
      invocation->exit_status = 1;
  return NULL;
}

const struct lc_command lc_compare_command = {"compare", "Compare builds over a benchmark suite",
                                              run};
