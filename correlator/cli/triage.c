// loopcorr triage SOURCE... --base 'CC FLAGS' --new 'CC FLAGS' [-- ARGS]
#include "base/text.h"
#include "cli/command.h"
#include "render/triage/output.h"

#include "triage/gate.h"
#include "triage/triage.h"
#include <math.h>
#include <string.h>

enum { EXIT_SKIP_COMMIT = 125, DEFAULT_EXPERIMENTS = 5, DEFAULT_TIME_LIMIT = 600 };

enum {
  OPTION_BASE = 0x300,
  OPTION_NEW,
  OPTION_BUILD,
  OPTION_RUN,
  OPTION_MODULE,
  OPTION_BASE_DIR,
  OPTION_NEW_DIR,
  OPTION_CPU,
  OPTION_BY_MODEL,
  OPTION_TRIP_COUNT,
  OPTION_ONLY,
  OPTION_MIN_COVERAGE,
  OPTION_FAIL_OVER,
  OPTION_ROUNDS,
  OPTION_TIME_LIMIT,
  OPTION_EXPERIMENTS,
  OPTION_NO_PIN,
  OPTION_NO_PROFILE,
  OPTION_KEEP,
  OPTION_MARKDOWN,
  OPTION_ALL,
  OPTION_QUIET = 'q',
};

struct arguments {
  struct lc_triage_options setup;
  double fail_over; // NaN if there is no gate
  bool markdown, shows_all;
  struct lc_arena *arena;
};

static const struct argp_option options[] = {
    {"base", OPTION_BASE, "'CC FLAGS'", 0, "The build that is thought faster", 0},
    {"new", OPTION_NEW, "'CC FLAGS'", 0, "The build that is thought slower", 0},
    {"cpu", OPTION_CPU, "NAME|FILE", 0, "Judge by this CPU's model, not by the host's times", 0},
    {"by-model", OPTION_BY_MODEL, NULL, 0, "Judge by the model even if the CPU is the host's", 0},
    {"trip-count", OPTION_TRIP_COUNT, "N", 0, "Model loops at this count, not the measured one", 0},
    {"markdown", OPTION_MARKDOWN, NULL, 0, "Print a bug report", 0},
    {"all", OPTION_ALL, NULL, 0, "Also show the loops that did not change", 0},
    {"keep", OPTION_KEEP, "DIR", 0, "Leave the builds, profiles and output in DIR", 0},
    {"quiet", OPTION_QUIET, NULL, 0, "Show no progress", 0},
    {.doc = "For a whole project, which is built in copies of its folder:", .group = 1},
    {"build", OPTION_BUILD, "CMD", 0, "Builds it, given CC, CFLAGS, CXX and CXXFLAGS", 0},
    {"run", OPTION_RUN, "CMD", 0, "Runs it; $PROGRAM is the module", 0},
    {"module", OPTION_MODULE, "PATH", 0, "The program or library (default: --run's first word)", 0},
    {"base-dir", OPTION_BASE_DIR, "DIR", 0, "The base's folder (default: the current one)", 0},
    {"new-dir", OPTION_NEW_DIR, "DIR", 0, "The new build's, likewise", 0},
    {.doc = "As a gate, or for git bisect run:", .group = 2},
    {"fail-over", OPTION_FAIL_OVER, "PERCENT", 0,
     "Exit 1 if the run or a hot loop slowed by more, and 125 if a build or a run failed", 0},
    {"only", OPTION_ONLY, "GLOB", 0, "Only loops whose function, file or FILE:LINE fits", 0},
    {"min-coverage", OPTION_MIN_COVERAGE, "PERCENT", 0, "Only loops with this much of the time", 0},
    {.doc = "Measuring:", .group = 3},
    {"rounds", OPTION_ROUNDS, "N", 0, "Time each build N times (default: as the noise demands)", 0},
    {"time-limit", OPTION_TIME_LIMIT, "SECONDS", 0, "For each run (default: 600)", 0},
    {"experiments", OPTION_EXPERIMENTS, "N", 0, "Time at most N for a loop (default: 5)", 0},
    {"no-pin", OPTION_NO_PIN, NULL, 0, "Do not keep a serial program on one CPU", 0},
    {"no-profile", OPTION_NO_PROFILE, NULL, 0, "Do not sample; go by the model and the whole run",
     0},
    {0}};

static const char **text_option(struct lc_triage_options *setup, int key) {
  const char **texts[] = {&setup->toolchains[LC_SIDE_BASE].command,
                          &setup->toolchains[LC_SIDE_NEW].command,
                          &setup->workspace.build_command,
                          &setup->workspace.run_command,
                          &setup->workspace.module,
                          &setup->toolchains[LC_SIDE_BASE].project_folder,
                          &setup->toolchains[LC_SIDE_NEW].project_folder,
                          &setup->workspace.analysis.cpu};
  return key >= OPTION_BASE && key <= OPTION_CPU ? texts[key - OPTION_BASE]
         : key == OPTION_KEEP                    ? &setup->workspace.keep
                                                 : NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
static error_t take_option(int key, char *value, struct argp_state *state) {
  struct arguments *arguments = state->input;
  struct lc_triage_options *setup = &arguments->setup;
  if (text_option(setup, key))
    *text_option(setup, key) = value;
  else if (key == OPTION_TRIP_COUNT)
    setup->workspace.analysis.trip_count = lc_parse_number(value, "--trip-count", 1, 1e12, state);
  else if (key == OPTION_ONLY)
    LC_PUSH(arguments->arena, &setup->selection.only, value);
  else if (key == OPTION_MIN_COVERAGE)
    setup->selection.min_coverage = lc_parse_number(value, "--min-coverage", 0, 100, state);
  else if (key == OPTION_FAIL_OVER)
    arguments->fail_over = lc_parse_number(value, "--fail-over", 0, 1e6, state);
  else if (key == OPTION_ROUNDS)
    setup->workspace.rounds = lc_parse_number(value, "--rounds", 2, 1000, state);
  else if (key == OPTION_TIME_LIMIT)
    setup->workspace.time_limit = lc_parse_number(value, "--time-limit", 0.01, 1e6, state);
  else if (key == OPTION_EXPERIMENTS)
    setup->max_experiments = lc_parse_number(value, "--experiments", 0, 100, state);
  else if (key == OPTION_BY_MODEL)
    setup->by_model = true;
  else if (key == OPTION_NO_PIN)
    setup->workspace.no_pin = true;
  else if (key == OPTION_NO_PROFILE)
    setup->workspace.no_profile = true;
  else if (key == OPTION_MARKDOWN)
    arguments->markdown = true;
  else if (key == OPTION_ALL)
    arguments->shows_all = true;
  else if (key == OPTION_QUIET)
    setup->workspace.show_progress = NULL;
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options = options,
    .parser = take_option,
    .args_doc = "SOURCE... --base 'CC FLAGS' --new 'CC FLAGS' [-- ARGS]",
    .doc = "Builds a program two ways, times and profiles both, names the loops that got slower, "
           "and tests each cause by experiment.\v"
           "Examples:\n"
           "  loopcorr triage sum.c --base 'clang -O3' --new 'clang -O3 -march=native'\n"
           "  loopcorr triage sum.c --base 'gcc -O2' --new 'gcc -O3' --markdown -- 1000\n"
           "  loopcorr triage --base 'clang-19 -O3' --new 'clang-22 -O3' \\\n"
           "    --build 'make -B CC=\"$CC\" CFLAGS=\"$CFLAGS\"' --run './solver big.in'"};

static void show_progress(const char *progress) {
  struct lc_terminal terminal = lc_terminal_for(stderr);
  lc_terminal_line(&terminal, LC_FAINT, "loopcorr: %s", progress);
}

// What follows "--" is the program's.
static void take_program_arguments(struct lc_invocation *invocation,
                                   struct lc_triage_options *setup) {
  int end = 1;
  while (end < invocation->argc && !lc_text_equal(invocation->argv[end], "--"))
    end++;
  for (int i = end + 1; i < invocation->argc; i++)
    LC_PUSH(&invocation->arena, &setup->workspace.arguments, invocation->argv[i]);
  invocation->argc = end;
}

static struct lc_error *check_project(struct lc_triage_options *setup, struct lc_arena *arena) {
  if (setup->workspace.sources.count)
    return lc_error_format("--build takes the place of sources; leave '%s' out",
                           setup->workspace.sources.items[0]);
  if (setup->workspace.module)
    return NULL;
  const char *run = setup->workspace.run_command ? setup->workspace.run_command : "";
  setup->workspace.module = lc_arena_strndup(arena, run, strcspn(run, " \t"));
  if (!strchr(setup->workspace.module, '/') || strpbrk(setup->workspace.module, "=$'\""))
    return lc_error_format("name the program or library that --build makes with --module");
  return NULL;
}

static struct lc_error *check_arguments(struct arguments *arguments,
                                        const struct lc_invocation *invocation) {
  struct lc_triage_options *setup = &arguments->setup;
  bool has_folders = setup->toolchains[LC_SIDE_BASE].project_folder ||
                     setup->toolchains[LC_SIDE_NEW].project_folder;
  if (has_folders && !setup->toolchains[LC_SIDE_NEW].command)
    setup->toolchains[LC_SIDE_NEW].command = setup->toolchains[LC_SIDE_BASE].command;
  if (!setup->toolchains[LC_SIDE_BASE].command || !setup->toolchains[LC_SIDE_NEW].command ||
      (!setup->workspace.sources.count && !setup->workspace.build_command))
    return lc_error_format("expected sources or --build, and --base 'CC FLAGS' and --new 'CC "
                           "FLAGS'; `loopcorr triage --help` has examples");
  if (arguments->markdown && invocation->json)
    return lc_error_format("choose one of --markdown and --json");
  if (setup->workspace.build_command)
    return check_project(setup, arguments->arena);
  if (setup->workspace.module || has_folders)
    return lc_error_format("--module, --base-dir and --new-dir are for projects; add --build");
  if (setup->workspace.run_command && !strstr(setup->workspace.run_command, "PROGRAM"))
    return lc_error_format("with sources, --run must run \"$PROGRAM\"");
  return NULL;
}

// Under git bisect, a commit that does not build or run is neither good nor bad.
static struct lc_error *report_failure(struct lc_invocation *invocation,
                                       const struct lc_failure *failure, bool is_gate,
                                       struct lc_error *error) {
  struct lc_terminal terminal = lc_terminal_for(stderr);
  if (failure->command)
    lc_terminal_line(&terminal, LC_STRONG, "$ %s", failure->command);
  LC_EACH (line, failure->lines)
    lc_terminal_line(&terminal, LC_PLAIN, "%s", *line);
  if (!is_gate || !failure->is_of_program)
    return error;
  lc_terminal_line(&terminal, LC_PLAIN, "loopcorr: %s", error->message);
  lc_error_destroy(error);
  invocation->exit_status = EXIT_SKIP_COMMIT;
  return NULL;
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct arguments arguments = {.setup = {.workspace.time_limit = DEFAULT_TIME_LIMIT,
                                          .max_experiments = DEFAULT_EXPERIMENTS,
                                          .workspace.show_progress = show_progress},
                                .fail_over = NAN,
                                .arena = &invocation->arena};
  arguments.setup.command_line = lc_invocation_command_line(invocation);
  take_program_arguments(invocation, &arguments.setup);
  LC_TRY(lc_invocation_parse(invocation, &parser, &arguments, 0, SIZE_MAX));
  arguments.setup.workspace.sources = invocation->operands;
  LC_TRY(check_arguments(&arguments, invocation));

  bool is_gate = !isnan(arguments.fail_over);
  LC_CLEANUP(lc_triage_deinit) struct lc_triage triage;
  struct lc_error *error =
      lc_triage_run(&triage, &arguments.setup, &invocation->arena, &invocation->notes);
  if (error)
    return report_failure(invocation, &triage.workspace.failure, is_gate, error);
  if (invocation->json)
    lc_json_print(invocation->terminal.file, lc_json_triage(&triage));
  else if (arguments.markdown)
    lc_print_triage_markdown(invocation->terminal.file, &triage, arguments.shows_all);
  else
    lc_print_triage(&invocation->terminal, &triage, arguments.shows_all);
  invocation->exit_status = is_gate && lc_triage_exceeds(&triage, arguments.fail_over);
  return NULL;
}

const struct lc_command lc_triage_command = {
    "triage", "Build, time and diff two builds, and confirm the cause", run};
