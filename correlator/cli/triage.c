// loopcorr triage SOURCE... --base 'CC FLAGS' --new 'CC FLAGS' [-- ARGS]
#include "cli/formats.h"
#include "cli/module_options.h"
#include "cli/workspace_options.h"
#include "render/triage/output.h"

#include "triage/gate.h"
#include "triage/reproducer/reproduce.h"
#include "triage/triage.h"

#include <math.h>

enum { EXIT_SKIP_COMMIT = 125 };

struct arguments {
  struct lc_triage_options triage;
  double fail_over; // NaN if there is no gate
  struct lc_formats formats;
  bool shows_all;
};

static struct lc_error *check_arguments(struct arguments *arguments,
                                        struct lc_invocation *invocation) {
  struct lc_workspace_options *workspace = &arguments->triage.workspace;
  struct lc_toolchain *base = &arguments->triage.toolchains[LC_SIDE_BASE];
  struct lc_toolchain *new = &arguments->triage.toolchains[LC_SIDE_NEW];
  bool has_folders = base->project_folder || new->project_folder;
  if (has_folders && !new->command)
    new->command = base->command;
  if (!base->command || !new->command || (!workspace->sources.count && !workspace->build_command))
    return lc_error_format("expected sources or --build, and --base 'CC FLAGS' and --new 'CC "
                           "FLAGS'; `loopcorr triage --help` has examples");
  LC_TRY(lc_formats_check(&arguments->formats, invocation));
  if (has_folders && !workspace->build_command)
    return lc_error_format("--base-dir and --new-dir are for projects; add --build");
  return lc_workspace_options_check(workspace, &invocation->arena);
}

// Under git bisect, a commit that does not build or run is neither good nor bad.
static struct lc_error *report_failure(struct lc_invocation *invocation,
                                       const struct lc_failure *failure, bool is_gate,
                                       struct lc_error *error) {
  struct lc_terminal terminal = lc_terminal_for(stderr);
  lc_show_failure(failure);
  if (!is_gate || !failure->is_of_program)
    return error;
  lc_terminal_line(&terminal, LC_PLAIN, "loopcorr: %s", error->message);
  lc_error_destroy(error);
  invocation->exit_status = EXIT_SKIP_COMMIT;
  return NULL;
}

// A gate must not be finer than the verdicts, which rule out placement.
static double default_threshold(double fail_over) {
  if (isnan(fail_over))
    return LC_DEFAULT_THRESHOLD;
  return fmin(LC_DEFAULT_THRESHOLD, fmax(fail_over, 1));
}

static struct lc_error *parse(struct arguments *arguments, struct lc_invocation *invocation) {
  struct lc_triage_options *triage = &arguments->triage;
  struct lc_workspace_options *workspace = &triage->workspace;
  struct lc_toolchain *base = &triage->toolchains[LC_SIDE_BASE],
                      *new = &triage->toolchains[LC_SIDE_NEW];
  double trip_count = 0, rounds = 0, experiments = 5, reductions = 60;
  bool is_quiet = false;
  const struct lc_option options[] = {
      {"base", "'CC FLAGS'", "The build that is thought faster", .text = &base->command},
      {"new", "'CC FLAGS'", "The build that is thought slower", .text = &new->command},
      {"cpu", "NAME|FILE", "Judge by this CPU's model, not by the host's times",
       .text = &workspace->analysis.cpu},
      {"by-model", NULL, "Judge by the model even if the CPU is the host's",
       .flag = &triage->by_model},
      {"trip-count", "N", "Model loops at this count, not the measured one",
       .number = {&trip_count, 1, 1e12}},
      {"markdown", NULL, "Print a bug report", .flag = &arguments->formats.markdown},
      {"html", "OUT", "Write a web page to OUT instead", .text = &arguments->formats.html},
      {"reproducer", "DIR", "Write a small reproducer and the bug report to DIR",
       .text = &triage->reproducer},
      {"reduce", "N", "Test at most N smaller versions of its IR (default: 60)",
       .number = {&reductions, 0, 1e6}},
      {"all", NULL, "Also show the loops that did not change", .flag = &arguments->shows_all},
      {"keep", "DIR", "Leave the builds, profiles and output in DIR", .text = &workspace->keep},
      {"quiet", NULL, "Show no progress", 'q', .flag = &is_quiet},
      {.help = "For a whole project, which is built in copies of its folder:"},
      {"build", "CMD", "Builds it, given CC, CFLAGS, CXX and CXXFLAGS",
       .text = &workspace->build_command},
      {"run", "CMD", "Runs it; $PROGRAM is the module", .text = &workspace->run_command},
      {"module", "PATH", "The program or library (default: --run's first word)",
       .text = &workspace->module},
      {"base-dir", "DIR", "The base's folder (default: the current one)",
       .text = &base->project_folder},
      {"new-dir", "DIR", "The new build's, likewise", .text = &new->project_folder},
      {.help = "As a gate, or for git bisect run:"},
      {"fail-over", "PERCENT",
       "Exit 1 if the run or a hot loop slowed by more, and 125 if a build or a run failed",
       .number = {&arguments->fail_over, 0, 1e6}},
      {"only", "GLOB", "Only loops whose function, file or FILE:LINE fits",
       .list = &triage->selection.only},
      {"min-coverage", "PERCENT", "Only loops with this much of the time",
       .number = {&triage->selection.min_coverage, 0, 100}},
      {.help = "Measuring:"},
      {"threshold", "PERCENT",
       "The change to look for (default: 5, or a lower --fail-over); under 5, time longer and vary "
       "where the code lies",
       .number = {&triage->threshold, 0.5, 40}},
      {"rounds", "N", "Time each build N times (default: as the noise demands)",
       .number = {&rounds, 2, 1000}},
      {"time-limit", "SECONDS", "For each run (default: 600)",
       .number = {&workspace->time_limit, 0.01, 1e6}},
      {"experiments", "N", "Time at most N for a loop (default: 5)",
       .number = {&experiments, 0, 100}},
      {"no-pass", NULL, "Do not search for the compiler pass behind the worst loop",
       .flag = &triage->no_pass},
      {"no-pin", NULL, "Do not keep a serial program on one CPU", .flag = &workspace->no_pin},
      {"no-profile", NULL, "Do not sample; go by the model and the whole run",
       .flag = &workspace->no_profile}};
  LC_TRY(lc_invocation_parse(invocation, options, LC_COUNT_OF(options)));
  triage->command_line = invocation->command_line;
  triage->max_reductions = reductions;
  triage->max_experiments = experiments;
  if (!triage->threshold)
    triage->threshold = default_threshold(arguments->fail_over);
  workspace->sources = invocation->operands;
  workspace->arguments = invocation->rest;
  workspace->analysis.trip_count = trip_count;
  workspace->rounds = rounds;
  workspace->show_progress = is_quiet ? NULL : lc_show_progress;
  return check_arguments(arguments, invocation);
}

static void print_triage(const struct lc_invocation *invocation, const struct arguments *arguments,
                         const struct lc_triage *triage) {
  if (invocation->json)
    lc_json_print_triage(invocation->terminal.file, triage);
  else if (arguments->formats.markdown)
    lc_print_triage_markdown(invocation->terminal.file, triage, arguments->shows_all);
  else if (!arguments->formats.html)
    lc_print_triage(&invocation->terminal, triage, arguments->shows_all);
}

static struct lc_error *open_page(struct lc_invocation *invocation,
                                  const struct arguments *arguments, struct lc_output *page) {
  struct lc_strings commands = {0};
  LC_EACH_SIDE (side)
    LC_PUSH(&invocation->arena, &commands, arguments->triage.toolchains[side].command);
  struct lc_strings inputs =
      lc_workspace_inputs(&arguments->triage.workspace, commands, &invocation->arena);
  return lc_invocation_open_output(invocation, arguments->formats.html, &inputs, page);
}

static struct lc_error *write_page(struct lc_output *page, const struct lc_triage *triage,
                                   bool shows_all) {
  LC_EACH_SIDE (side)
    lc_output_add_sources(page, &triage->variants[side].module);
  lc_write_html_triage(page->file, triage, shows_all);
  return lc_output_commit(page);
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct arguments arguments = {.triage.workspace.time_limit = 600, .fail_over = NAN};
  LC_TRY(parse(&arguments, invocation));

  struct lc_reproducer_folder folder = lc_reproducer_folder_of(&arguments.triage);
  if (folder.path)
    LC_TRY(lc_reproducer_folder_check(&folder));
  LC_CLEANUP(lc_output_deinit) struct lc_output page = {0};
  if (arguments.formats.html)
    LC_TRY(open_page(invocation, &arguments, &page));

  bool is_gate = !isnan(arguments.fail_over);
  LC_CLEANUP(lc_triage_deinit) struct lc_triage triage;
  struct lc_error *error =
      lc_triage_run(&triage, &arguments.triage, &invocation->arena, &invocation->notes);
  if (error)
    return report_failure(invocation, &triage.workspace.failure, is_gate, error);
  print_triage(invocation, &arguments, &triage);
  invocation->exit_status = is_gate && lc_triage_exceeds(&triage, arguments.fail_over);
  if (arguments.formats.html)
    LC_TRY(write_page(&page, &triage, arguments.shows_all));
  if (!folder.path)
    return NULL;
  const char *report = lc_triage_report(&triage, arguments.shows_all, &invocation->arena);
  return lc_reproducer_folder_write(&folder, &(const char *){LC_REPORT_NAME}, report,
                                    &invocation->arena);
}

const struct lc_command lc_triage_command = {
    "triage",
    "Build, time and diff two builds, and confirm the cause",
    run,
    .operands = {"SOURCE... --base 'CC FLAGS' --new 'CC FLAGS' [-- ARGS]", 0, SIZE_MAX},
    .rest = LC_REST_AFTER_DASHES,
    .help = "Builds a program two ways, times and profiles both, names the loops that got slower, "
            "and tests each cause by experiment.\v"
            "Examples:\n"
            "  loopcorr triage sum.c --base 'clang -O3' --new 'clang -O3 -march=native'\n"
            "  loopcorr triage sum.c --base 'gcc -O2' --new 'gcc -O3' --markdown -- 1000\n"
            "  loopcorr triage sum.c --base 'gcc -O2' --new 'clang -O2' --threshold 2\n"
            "  loopcorr triage --base 'clang-19 -O3' --new 'clang-22 -O3' \\\n"
            "    --build 'make -B CC=\"$CC\" CFLAGS=\"$CFLAGS\"' --run './solver big.in'"};
