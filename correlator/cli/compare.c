// loopcorr compare FILE...
#include "base/text.h"
#include "cli/compare_runs.h"
#include "profile/files.h"
#include "render/suite_output.h"

#include <math.h>

struct arguments {
  struct lc_compare_runs_arguments runs; // with those that a suite takes too
  const char *builds_by, *metric;
};

// Each file is a build or a run, unless the word "vs" stands between the files of one and the next.
static struct lc_error *group_files(const struct lc_strings *operands, struct lc_arena *arena,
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
  }
  return NULL;
}

// A file that does not exist is of either kind, and its reader says so.
static struct lc_error *find_kind(const struct lc_results_files *files, bool *are_profiles) {
  const char *profile = NULL, *other = NULL;
  LC_EACH (file, *files)
    if (lc_path_names_profile(file->path))
      profile = profile ? profile : file->path;
    else if (!other && lc_file_time(file->path))
      other = file->path;
  *are_profiles = profile;
  if (profile && other)
    return lc_error_format("%s is a profile and %s is not; compare profiles with profiles, and "
                           "benchmark results with benchmark results",
                           profile, other);
  return NULL;
}

// The options under the first heading are for results, and all after those for profiles.
static struct lc_error *check_options(const struct lc_invocation *invocation, bool are_profiles,
                                      const char *path) {
  size_t headings = 0;
  LC_EACH (option, invocation->options) {
    headings += !option->name;
    if (option->is_given && headings == 1 && are_profiles)
      return lc_error_format("--%s is for benchmark results, and %s is a profile; leave it out",
                             option->name, path);
    if (option->is_given && headings > 1 && !are_profiles)
      return lc_error_format("--%s is for profiles, and %s is none; leave it out", option->name,
                             path);
  }
  return NULL;
}

// By what each one's paths start with, if that tells the runs apart; else by its first.
static void name_runs(struct lc_runs_options *options, struct lc_arena *arena) {
  struct lc_strings starts = {0};
  LC_EACH (input, options->inputs) {
    input->name = input->paths.items[0];
    const char *start =
        input->paths.count > 1 ? lc_paths_common_start(arena, &input->paths) : input->name;
    if (*start && !lc_strings_contain(&starts, start))
      LC_PUSH(arena, &starts, start);
  }
  for (size_t at = 0; starts.count == options->inputs.count && at < starts.count; at++)
    options->inputs.items[at].name = starts.items[at];
}

static struct lc_error *compare_profiles(struct lc_invocation *invocation,
                                         struct arguments *arguments,
                                         const struct lc_results_files *files) {
  LC_TRY(check_options(invocation, true, files->items->path));
  if (LC_LAST(*files).build >= LC_MAX_RECORDINGS)
    return lc_error_format("%zu runs are more than %d; give the ranks of a run by their folder or "
                           "their common name",
                           LC_LAST(*files).build + 1, LC_MAX_RECORDINGS);
  struct lc_runs_options *options = &arguments->runs.options;
  LC_EACH (file, *files) {
    if (file->build == options->inputs.count)
      LC_PUSH(&invocation->arena, &options->inputs, {0});
    LC_PUSH(&invocation->arena, &LC_LAST(options->inputs).paths, file->path);
  }
  name_runs(options, &invocation->arena);
  // A gate must not pass because the later run has fewer workers, and so became the base.
  if (!options->base && isfinite(arguments->runs.fail_over))
    options->base = options->inputs.items->name;
  return lc_compare_runs(invocation, &arguments->runs);
}

static struct lc_error *compare_suite(struct lc_invocation *invocation,
                                      const struct arguments *arguments,
                                      struct lc_results_files *files) {
  const struct lc_compare_runs_arguments *shared = &arguments->runs;
  LC_EACH (file, *files)
    LC_TRY(lc_file_read(file->path, &invocation->arena, &file->text));
  LC_TRY(check_options(invocation, false, files->items->path));
  struct lc_suite suite = {&invocation->arena, &invocation->notes, .metric = arguments->metric};
  LC_TRY(lc_suite_read(&suite, files, arguments->builds_by));
  LC_TRY(lc_suite_compare(&suite, shared->options.base, shared->options.threshold));
  if (invocation->json)
    lc_json_print(invocation->terminal.file, lc_json_suite(&suite));
  else
    lc_print_suite(&invocation->terminal, &suite);
  LC_EACH (regression, suite.regressions)
    if (regression->benchmark->scores[regression->build].ratio > 1 + shared->fail_over / 100)
      invocation->exit_status = 1;
  return NULL;
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct arguments arguments = {
      .runs = {.options.threshold = LC_DEFAULT_THRESHOLD, .fail_over = INFINITY}};
  struct lc_compare_runs_arguments *runs = &arguments.runs;
  const struct lc_option options[] = {
      {"base", "NAME",
       "The build or run to set the others against (default: the first; of a scaling series, the "
       "smallest)",
       .text = &runs->options.base},
      {"threshold", "PERCENT", "A smaller change is the same (default: 5)",
       .number = {&runs->options.threshold, 0, 100}},
      {"fail-over", "PERCENT", "Exit 1 if a benchmark or a whole run slowed by more",
       .number = {&runs->fail_over, 0, 1e6}},
      {.help = "For benchmark results:"},
      {"builds", "WHAT",
       "What tells builds apart in hyperfine's results: files, commands or a parameter's name",
       .text = &arguments.builds_by},
      {"metric", "NAME", "Compare this and not the run time: real_time, compile_time, size, ...",
       .text = &arguments.metric},
      {.help = "For profiles:"},
      {"html", "OUT", "Write one web page to OUT, instead of text", .text = &runs->formats.html},
      {"csv", "TABLE",
       "Print one table as CSV instead of text: runs, loops, functions, regions, ...",
       .text = &runs->formats.csv},
      {"top", "N", "Rows in each table of the text (default: 5; with --verbose, 20)",
       .count = {&runs->top, 1, UINT64_MAX}},
      {"verbose", NULL, "Print all tables, and the evidence for each cause", 'v',
       .flag = &runs->verbose},
      {"scaling", "KIND",
       "strong if all runs do the same work, weak if it grows with the workers (default: as the "
       "loops' iterations show)",
       .text = &runs->scaling},
      {"workers", "N,N...", "The threads of all ranks in each run (default: those that did work)",
       .text = &runs->workers},
      {"module", "PATH", "A copy of a build that ran and has since been replaced; may be repeated",
       .list = &runs->options.moved}};
  LC_TRY(lc_module_arguments_parse(&runs->module, invocation, options, LC_COUNT_OF(options)));
  runs->options.threshold = fmin(runs->options.threshold, runs->fail_over);
  lc_strings_append(&invocation->arena, &invocation->operands, runs->module.profile_paths);
  struct lc_results_files files = {0};
  bool are_profiles;
  LC_TRY(group_files(&invocation->operands, &invocation->arena, &files));
  LC_TRY(find_kind(&files, &are_profiles));
  return are_profiles ? compare_profiles(invocation, &arguments, &files)
                      : compare_suite(invocation, &arguments, &files);
}

const struct lc_command lc_compare_command = {
    "compare", "Compare profiled runs, or builds over a benchmark suite", run,
    .operands = {"FILE...", 1, LC_MAX_BENCHMARKS},
    .help =
        "Given profiles, or folders of rank profiles, it sets the runs side by side: the time of "
        "each function and loop, what changed in their code, and what stops the scaling. Given the "
        "results of a benchmark suite, it lists the regressions that are worth a triage; it reads "
        "the JSON of hyperfine, Google Benchmark, LNT and the LLVM test-suite (lit -o), and the "
        "Phoronix Test Suite's text. `vs` may stand between the files of one run or build and "
        "those of the next. Repeated recordings are then pooled, and tell the noise.\v"
        "Examples:\n"
        "  loopcorr compare clang.profile gcc.profile\n"
        "  loopcorr compare old-*.profile vs new-*.profile\n"
        "  loopcorr compare before.profile after.profile --module solver.old\n"
        "  loopcorr compare ranks-1/ ranks-8/ ranks-64/ --html scaling.html\n"
        "  loopcorr compare clang-19.json clang-22.json\n"
        "  loopcorr compare old-1.json old-2.json vs new-1.json new-2.json\n"
        "  loopcorr compare matrix.json --builds cc --base gcc\n"
        "  loopcorr compare phoronix.txt --threshold 2"};
