// loopcorr tune SOURCE... --cc 'CC FLAGS' [-- ARGS]
#include "tune/tune.h"

#include "base/text.h"
#include "cli/workspace_options.h"
#include "render/tune/output.h"

#include <string.h>

struct arguments {
  struct lc_tune_options tune;
  struct lc_strings compilers, allowances;
  const char *patch_path;
  bool verbose;
};

static struct lc_error *read_allowances(struct arguments *arguments, struct lc_arena *arena) {
  LC_EACH (list, arguments->allowances) {
    struct lc_strings words = lc_strings_split(arena, *list, ",");
    LC_EACH (word, words) {
      if (!lc_text_matches(*word, "rounding native"))
        return lc_error_format("--allow takes rounding and native, not '%s'", *word);
      arguments->tune.allows_rounding |= lc_text_equal(*word, "rounding");
      arguments->tune.allows_native |= lc_text_equal(*word, "native");
    }
  }
  return NULL;
}

static struct lc_error *check_arguments(struct arguments *arguments, struct lc_arena *arena) {
  struct lc_tune_options *tune = &arguments->tune;
  struct lc_workspace_options *workspace = &tune->workspace;
  if (!arguments->compilers.count || (!workspace->sources.count && !workspace->build_command))
    return lc_error_format("expected sources or --build, and --cc 'CC FLAGS'; `loopcorr tune "
                           "--help` has examples");
  LC_EACH (command, arguments->compilers)
    LC_PUSH(arena, &tune->toolchains, {"cc", .command = *command});
  LC_TRY(read_allowances(arguments, arena));
  if (tune->tolerance && !tune->allows_rounding)
    return lc_error_format("--tolerance is for changes to rounding; add --allow rounding");
  if (!tune->tolerance)
    tune->tolerance = 1e-4;
  if (tune->pgo_path)
    tune->pgo_path = lc_path_absolute(arena, tune->pgo_path);
  return lc_workspace_options_check(workspace, arena);
}

static struct lc_strings inputs_of(const struct arguments *arguments, struct lc_arena *arena) {
  struct lc_strings commands = {0};
  lc_strings_append(arena, &commands, arguments->compilers);
  LC_PUSH(arena, &commands, arguments->tune.check_command);
  return lc_workspace_inputs(&arguments->tune.workspace, commands, arena);
}

static struct lc_error *parse(struct arguments *arguments, struct lc_invocation *invocation) {
  struct lc_tune_options *tune = &arguments->tune;
  struct lc_workspace_options *workspace = &tune->workspace;
  bool is_quiet = false;
  const struct lc_option options[] = {
      {"cc", "'CC FLAGS'", "The build to improve; repeat it to find the best compiler",
       .list = &arguments->compilers},
      {"allow", "rounding,native",
       "Let floating-point results change, or use all the host's instructions",
       .list = &arguments->allowances},
      {"patch", "FILE", "Write the source edits to FILE", .text = &arguments->patch_path},
      {"pgo", "PATH", "Also try profile-guided optimization, with its profile at PATH",
       .text = &tune->pgo_path},
      {"budget", "SECONDS", "For the whole search (default: 100 builds and runs, or 100 s)",
       .number = {&tune->budget, 0.01, 1e7}},
      {"verbose", NULL, "List every change that was tried", 'v', .flag = &arguments->verbose},
      {"keep", "DIR", "Leave the builds, profiles and output in DIR", .text = &workspace->keep},
      {"quiet", NULL, "Show no progress", 'q', .flag = &is_quiet},
      {.help = "For a whole project, which is built in copies of its folder:"},
      {"build", "CMD", "Builds it, given CC, CFLAGS, CXX and CXXFLAGS",
       .text = &workspace->build_command},
      {"run", "CMD", "Runs it; $PROGRAM is the module", .text = &workspace->run_command},
      {"module", "PATH", "The program or library (default: --run's first word)",
       .text = &workspace->module},
      {.help = "Judging a run:"},
      {"tolerance", "FRACTION", "By which a printed number may change (default: 1e-4)",
       .number = {&tune->tolerance, 1e-18, 1}},
      {"check", "CMD", "Exits with 0 if a run was right, given its output on stdin",
       .text = &tune->check_command},
      {"time-limit", "SECONDS", "For each run (default: 600)",
       .number = {&workspace->time_limit, 0.01, 1e6}},
      {"by-model", NULL, "Let the model say what is faster, and not the clock",
       .flag = &tune->by_model},
      {"cpu", "NAME|FILE", "The CPU to model (default: the host's)",
       .text = &workspace->analysis.cpu},
      {"no-pin", NULL, "Do not keep a serial program on one CPU", .flag = &workspace->no_pin},
      {"no-profile", NULL, "Do not sample; take all innermost loops as hot",
       .flag = &workspace->no_profile}};
  LC_TRY(lc_invocation_parse(invocation, options, LC_COUNT_OF(options)));
  workspace->sources = invocation->operands;
  workspace->arguments = invocation->rest;
  workspace->show_progress = is_quiet ? NULL : lc_show_progress;
  return check_arguments(arguments, &invocation->arena);
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct arguments arguments = {.tune.workspace.time_limit = 600};
  LC_TRY(parse(&arguments, invocation));
  const char *patch_path = arguments.patch_path;
  bool takes_stdout = patch_path && lc_output_is_stdout(patch_path);
  if (takes_stdout && invocation->json)
    return lc_error_format("--json has the patch in it; leave out --patch %s", patch_path);
  if (patch_path &&
      lc_text_equal(lc_path_absolute(&invocation->arena, patch_path), arguments.tune.pgo_path))
    return lc_error_format("--patch and --pgo both name %s", patch_path);
  LC_CLEANUP(lc_output_deinit) struct lc_output patch = {0};
  struct lc_strings inputs = inputs_of(&arguments, &invocation->arena);
  if (patch_path)
    LC_TRY(lc_invocation_open_output(invocation, patch_path, &inputs, &patch));

  LC_CLEANUP(lc_tuning_deinit) struct lc_tuning tuning;
  struct lc_error *error =
      lc_tuning_run(&tuning, &arguments.tune, &invocation->arena, &invocation->notes);
  if (error) {
    lc_show_failure(&tuning.workspace.failure);
    return error;
  }
  // An earlier patch is worth more than none from a search that was cut short.
  if (patch_path && (*tuning.patch || !tuning.is_interrupted)) {
    fputs(tuning.patch, patch.file);
    error = lc_output_commit(&patch);
  }
  struct lc_terminal terminal = takes_stdout ? lc_terminal_for(stderr) : invocation->terminal;
  if (invocation->json)
    lc_json_print_tuning(terminal.file, &tuning);
  else
    lc_print_tuning(&terminal, &tuning, error ? NULL : patch_path, arguments.verbose);
  fflush(terminal.file); // after an interruption, the clean-up ends the process
  return error;
}

const struct lc_command lc_tune_command = {
    "tune",
    "Find flags and source edits that make a run faster, by trying them",
    run,
    .operands = {"SOURCE... --cc 'CC FLAGS' [-- ARGS]", 0, SIZE_MAX},
    .rest = LC_REST_AFTER_DASHES,
    .help = "Profiles a program, tries flags and safe edits of its hot loops in copies, and prints "
            "those that made it faster with the same output. Your files stay as they are.\v"
            "Examples:\n"
            "  loopcorr tune fade.c --cc 'clang -O3' --patch tuned.patch -- 1000\n"
            "  loopcorr tune solve.c --cc 'gcc -O2' --cc 'clang -O2' --allow rounding\n"
            "  loopcorr tune --cc 'mpicc -O2' --build 'make -B CC=\"$CC\" CFLAGS=\"$CFLAGS\"' \\\n"
            "    --run 'mpirun -n 4 ./solver' --module solver --check 'grep -q PASSED'"};
