// Timed runs are sampled too, so that each round gives a time for every loop. The order of the
// builds is reversed from round to round, so that a machine that drifts favours none.
#include "experiment/timing/timing_rounds.h"

#include "experiment/build/execution.h"
#include "sampler/sampler.h"

#include <math.h>
#include <sched.h>
#include <sys/wait.h>

enum { MIN_ROUNDS = 3 };

static const double shortest_time = 1e-6;
// A run whose CPU time is over this many times its wall time was parallel.
static const double serial_within = 1.1, start_up_seconds = 0.02;
static const double seconds_between_news = 5, max_waiting = 8;

static struct lc_error *check_exit_info(struct lc_variant *build, struct lc_workspace *workspace,
                                        const struct lc_job *job,
                                        const struct lc_exit_info *exit_info) {
  const char *fault = lc_exit_info_fault(exit_info, workspace->arena);
  if (!fault) {
    lc_program_output_add(&build->program_output, job->output, workspace->arena);
    return NULL;
  }
  lc_workspace_record_failure(workspace, job);
  bool is_illegal =
      WIFSIGNALED(exit_info->wait_status) && WTERMSIG(exit_info->wait_status) == SIGILL;
  return lc_error_format("the %s build's run %s; %s", build->name, fault,
                         exit_info->timed_out ? "shorten the run, or raise --time-limit"
                         : is_illegal ? "if this host cannot run it, use `loopcorr diff --cpu`"
                                      : "its command and output are above");
}

static struct lc_error *run_plainly(struct lc_variant *build, struct lc_workspace *workspace,
                                    struct lc_exit_info *exit_info) {
  LC_SCRATCH(scratch);
  struct lc_job job = lc_variant_job(build, workspace->setup, &scratch);
  LC_TRY(lc_job_run(&job, exit_info));
  return check_exit_info(build, workspace, &job, exit_info);
}

// If the kernel refuses the very first run, it is not made, and the workspace stops sampling.
static struct lc_error *run_sampled(struct lc_variant *build, struct lc_workspace *workspace,
                                    enum lc_sampler_depth depth, struct lc_profile *profile,
                                    struct lc_exit_info *exit_info) {
  LC_SCRATCH(scratch);
  LC_TRY(lc_interruptions_check(0));
  struct lc_job job = lc_variant_job(build, workspace->setup, &scratch);
  struct lc_sampler_options options = {.launch = lc_job_options(&job, &scratch)};
  options.depth = depth;
  options.frequency = LC_SAMPLES_PER_SECOND;
  options.output = lc_path_resolve(&scratch, build->folder,
                                   depth == LC_DEPTH_NONE ? "timed.profile" : LC_DEFAULT_PROFILE);
  struct lc_sampler_outcome outcome;
  struct lc_error *error = lc_sample_command(&options, workspace->notes, &outcome);
  if (error && !workspace->has_sampled && !outcome.could_not_start) {
    lc_notes_add(workspace->notes, "no loop is timed: %s", error->message);
    lc_error_destroy(error);
    workspace->samples = false;
    return NULL;
  }
  LC_TRY(error);
  workspace->has_sampled = true;
  LC_TRY(lc_interruptions_check(outcome.interrupted_by));
  *exit_info =
      (struct lc_exit_info){outcome.wait_status, outcome.timed_out, 0, outcome.wall_seconds};
  LC_TRY(check_exit_info(build, workspace, &job, exit_info));
  LC_TRY(lc_profile_read(profile, &(struct lc_strings){&options.output, 1, 1}, workspace->notes));
  exit_info->cpu_seconds = profile->user_seconds + profile->system_seconds;
  return NULL;
}

// On a busy machine only its threads or ranks give it away.
static bool is_parallel(const struct lc_exit_info *exit_info, const struct lc_profile *profile) {
  LC_EACH (process, profile->processes)
    if (process->thread_count > 1 && process->seconds > profile->seconds / 20)
      return true;
  return profile->rank_count > 1 ||
         exit_info->cpu_seconds > serial_within * exit_info->wall_seconds + start_up_seconds;
}

struct lc_error *lc_variant_profile(struct lc_variant *build, struct lc_workspace *workspace,
                                    struct lc_notes *notes) {
  struct lc_exit_info exit_info = {0};
  LC_CLEANUP(lc_execution_watch_deinit)
  struct lc_execution_watch watch = lc_execution_watch_start(build);
  if (workspace->samples)
    LC_TRY(run_sampled(build, workspace, LC_DEPTH_THOROUGH, &build->profile, &exit_info));
  if (!workspace->samples)
    LC_TRY(run_plainly(build, workspace, &exit_info));
  LC_TRY(lc_execution_check(&watch, build));
  workspace->is_parallel |= is_parallel(&exit_info, &build->profile);
  return lc_variant_analyse(build, workspace, notes);
}

static struct lc_error *run_lap(struct lc_variant *build, struct lc_workspace *workspace) {
  struct lc_timed_run lap = {0};
  struct lc_exit_info exit_info = {0};
  if (workspace->samples) {
    LC_CLEANUP(lc_profile_deinit) struct lc_profile profile = {0};
    LC_TRY(run_sampled(build, workspace, LC_DEPTH_NONE, &profile, &exit_info));
    LC_TRY(lc_attribution_add_run(&build->sheet, &profile, workspace->arena, &lap));
  } else {
    LC_TRY(run_plainly(build, workspace, &exit_info));
  }
  lap.seconds = fmax(exit_info.cpu_seconds, shortest_time);
  lap.wall_seconds = fmax(exit_info.wall_seconds, shortest_time);
  LC_PUSH(workspace->arena, &build->laps, lap);
  return NULL;
}

// Waiting for a CPU counts little, so that a busy machine does not get fewer rounds than a quiet
// one.
static double seconds_spent(const struct lc_timing_rounds *race) {
  double spent = 0;
  for (size_t i = 0; i < race->build_count; i++)
    LC_EACH (lap, race->builds[i]->laps)
      spent += fmin(lap->wall_seconds, fmax(lap->seconds, lap->wall_seconds / max_waiting));
  return spent;
}

static bool is_over(const struct lc_timing_rounds *race, unsigned rounds) {
  double spent = seconds_spent(race);
  if (rounds >= race->max_rounds || (rounds >= race->usual_rounds && spent > race->seconds))
    return true;
  bool is_dear = rounds >= MIN_ROUNDS && spent > race->seconds / 4;
  return (rounds >= race->usual_rounds || is_dear) && race->is_settled(race->context);
}

static struct lc_error *run_rounds(const struct lc_timing_rounds *race,
                                   struct lc_workspace *workspace) {
  unsigned fixed = workspace->setup->rounds;
  double told = lc_seconds_now();
  for (unsigned round = 1;; round++) {
    for (size_t turn = 0; turn < race->build_count; turn++)
      LC_TRY(run_lap(race->builds[round % 2 ? turn : race->build_count - 1 - turn], workspace));
    if (fixed ? round == fixed : is_over(race, round))
      return NULL;
    if (lc_seconds_now() - told > seconds_between_news) {
      lc_workspace_tell(workspace, "  round %u of at most %u", round,
                        fixed ? fixed : race->max_rounds);
      told = lc_seconds_now();
    }
  }
}

struct lc_error *lc_timing_rounds_run(const struct lc_timing_rounds *race,
                                      struct lc_workspace *workspace) {
  for (size_t i = 0; i < race->build_count; i++)
    race->builds[i]->laps.count = 0;
  // The runs inherit this thread's CPU.
  cpu_set_t usual, one;
  CPU_ZERO(&one);
  int cpu = sched_getcpu();
  if (cpu >= 0)
    CPU_SET(cpu, &one);
  workspace->is_pinned = !workspace->setup->no_pin && !workspace->is_parallel &&
                         sched_getaffinity(0, sizeof usual, &usual) == 0 &&
                         sched_setaffinity(0, sizeof one, &one) == 0;
  struct lc_error *error = run_rounds(race, workspace);
  if (workspace->is_pinned)
    sched_setaffinity(0, sizeof usual, &usual);
  return error;
}
