// loopcorr compare RESULTS...
#include "base/text.h"
#include "cli/command.h"
#include "render/suite_output.h"

#include <math.h>

// Each file is a build, unless the word "vs" stands between the files of one and the next.
static struct lc_error *read_files(const struct lc_strings *operands, struct lc_arena *arena,
                                   struct lc_results_files *files) {
  bool has_groups = lc_strings_contain(operands, "vs") && !lc_file_time("vs");
  size_t build = 0;
  LC_EACH (path, *operands) {
    if (has_groups && lc_text_equal(*path, "vs")) {
      if (!files->count || LC_LAST(*files).build != build++ || path == &LC_LAST(*operands))
        return lc_error_format("`vs` needs files on both sides, as in a1.json a2.json vs b.json");
      continue;
    }
    LC_PUSH(arena, files, {.path = *path, .build = has_groups ? build : files->count});
    LC_TRY(lc_file_read(*path, arena, &LC_LAST(*files).text));
  }
  return NULL;
}

static struct lc_error *run(struct lc_invocation *invocation) {
  const char *base = NULL, *builds_by = NULL, *metric = NULL;
  double threshold = LC_DEFAULT_THRESHOLD, fail_over = INFINITY;
  const struct lc_option options[] = {
      {"base", "BUILD", "The build to set the others against (default: the first)", .text = &base},
      {"builds", "WHAT",
       "What tells builds apart in hyperfine's results: files, commands or a parameter's name",
       .text = &builds_by},
      {"metric", "NAME", "Compare this and not the run time: real_time, compile_time, size, ...",
       .text = &metric},
      {"threshold", "PERCENT", "A smaller change is the same (default: 5)",
       .number = {&threshold, 0, 100}},
      {"fail-over", "PERCENT", "Exit 1 if a benchmark slowed by more",
       .number = {&fail_over, 0, 1e6}}};
  LC_TRY(lc_invocation_parse(invocation, options, LC_COUNT_OF(options)));
  struct lc_results_files files = {0};
  LC_TRY(read_files(&invocation->operands, &invocation->arena, &files));
  struct lc_suite suite = {&invocation->arena, &invocation->notes, .metric = metric};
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
        "triage. It reads the JSON of hyperfine, Google Benchmark, LNT and the LLVM test-suite "
        "(lit -o), and the Phoronix Test Suite's text. To pool repeated runs, put `vs` between the "
        "files of one build and those of the next.\v"
        "Examples:\n"
        "  loopcorr compare clang-19.json clang-22.json\n"
        "  loopcorr compare old-1.json old-2.json vs new-1.json new-2.json\n"
        "  loopcorr compare matrix.json --builds cc --base gcc\n"
        "  loopcorr compare phoronix.txt --threshold 2"};
