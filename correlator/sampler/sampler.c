// Sleeps while the command runs, and wakes every few milliseconds to empty the rings. Replays read
// the program's memory, so they have to follow their samples closely.
#include "sampler/sampler.h"

#include "process/clock.h"
#include "profile/core_shares.h"
#include "profile/recording.h"
#include "profile/trim.h"
#include "sampler/clock_rate.h"
#include "sampler/clocks.h"
#include "sampler/host.h"
#include "sampler/profile_output.h"
#include "sampler/rank.h"
#include "sampler/replay/scheduler.h"

#include <math.h>
#include <poll.h>
#include <unistd.h>

enum { LIGHT_FREQUENCY = 400, THOROUGH_FREQUENCY = 2000 };
enum { EARLY_SAMPLES = 32 };
// In milliseconds. Every run starts with short sleeps, in case it is over soon.
enum {
  WATCHING_SLEEP = 2,
  SHORT_SLEEP = 4,
  USUAL_SLEEP = 25,
  SLEEP_IN_DEBT = 80,
  LONG_SLEEP = 250
};
// How often CPUs without a ring are looked at while samples come from others, in nanoseconds.
enum { SCAN_PERIOD = 100000000 };

struct sampler {
  const struct lc_sampler_options *options;
  struct lc_child *child;
  struct lc_clocks clocks;
  struct lc_clock_rate clock_rate;
  struct lc_kernel_costs costs;
  struct lc_collector collector;
  struct lc_core_kinds core_kinds;
  struct lc_replay_scheduler *scheduler; // or NULL
  bool has_hung_up; // the clocks have no thread left, and would end every sleep at once
  uint64_t losses;  // how often events were lost
  struct lc_arena arena;
};

static void sampler_deinit(struct sampler *sampler) {
  lc_replay_scheduler_destroy(sampler->scheduler);
  lc_clocks_deinit(&sampler->clocks);
  lc_collector_deinit(&sampler->collector);
  lc_arena_deinit(&sampler->arena);
}

// Mappings may be among the events that were lost, and samples would then go to the wrong file.
static void update_process(struct sampler *sampler, uint32_t pid) {
  struct lc_sampled_process *process = lc_collector_process(&sampler->collector, pid);
  if (process->losses_made_up != sampler->losses) {
    process->losses_made_up = sampler->losses;
    LC_SCRATCH(scratch);
    struct lc_perf_events events = lc_events_of_process(pid, &scratch);
    LC_EACH (event, events)
      lc_collector_take(&sampler->collector, event);
  }
  // During exec the environment reads as empty, so one look is not enough.
  if (!process->has_started && process->rank == LC_NO_RANK)
    process->rank = lc_rank_of_process((int)pid).rank;
}

static void collect(struct sampler *sampler) {
  LC_SCRATCH(scratch);
  struct lc_collector *collector = &sampler->collector;
  struct lc_replay_scheduler *scheduler = sampler->scheduler;
  struct lc_perf_events events = lc_clocks_drain(&sampler->clocks, &scratch);
  if (!events.count || !sampler->child->pid ||
      lc_event_now() - sampler->clocks.scanned_at > SCAN_PERIOD)
    sampler->losses += lc_clocks_follow(&sampler->clocks);
  if (scheduler)
    lc_replay_scheduler_poll(scheduler, !sampler->child->pid);
  double epoch = lc_clock_seconds(CLOCK_REALTIME) - lc_seconds_now();
  LC_EACH (event, events) {
    event->period = 1;
    collector->now = epoch + (double)event->time * 1e-9;
    sampler->losses += event->type == PERF_RECORD_LOST;
    if (event->type == PERF_RECORD_SAMPLE) {
      update_process(sampler, event->pid);
      if (scheduler && lc_replay_scheduler_has_disturbed(scheduler, event))
        continue;
      struct lc_core_kind *kind = lc_core_kind_of(&sampler->core_kinds, event->cpu - 1);
      if (kind)
        kind->samples++;
    }
    lc_collector_take(collector, event);
  }
  lc_clock_rate_follow(&sampler->clock_rate, &events, &sampler->arena);
  if (scheduler && sampler->child->pid)
    lc_replay_scheduler_take(scheduler, &events,
                             (double)collector->sample_count * sampler->clocks.seconds_per_sample);
}

static int sleep_milliseconds(const struct sampler *sampler) {
  double seconds = sampler->child->exit_info.wall_seconds;
  bool has_all_rings = sampler->clocks.ring_count == sampler->clocks.cpus.count;
  if (!sampler->scheduler && has_all_rings)
    return seconds < 1 ? USUAL_SLEEP : LONG_SLEEP;
  if (sampler->scheduler && lc_replay_scheduler_is_watching(sampler->scheduler))
    return WATCHING_SLEEP;
  // Each waking finds the caches cold, which makes it the larger part of the recorder's cost.
  if (sampler->scheduler && has_all_rings && lc_replay_scheduler_is_in_debt(sampler->scheduler))
    return SLEEP_IN_DEBT;
  bool is_early = seconds < 1 && sampler->collector.sample_count < EARLY_SAMPLES;
  return is_early || sampler->options->depth == LC_DEPTH_THOROUGH ? SHORT_SLEEP : USUAL_SLEEP;
}

// A signal ends the sleep early, as does a ring that is half full.
static void await_events(struct sampler *sampler) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct pollfd) waits = {0};
  LC_PUSH(&scratch, &waits, {sampler->child->signals, POLLIN, 0});
  LC_EACH (cpu, sampler->clocks.cpus)
    if (cpu->ring.header && !sampler->has_hung_up)
      LC_PUSH(&scratch, &waits, {cpu->ring.event, POLLIN, 0});
  poll(waits.items, waits.count, sleep_milliseconds(sampler));
  LC_EACH (wait, waits)
    sampler->has_hung_up |= wait->revents & POLLHUP;
}

static struct lc_recording recording_of(struct sampler *sampler, struct lc_rank rank) {
  const struct lc_child *child = sampler->child;
  double period = sampler->clocks.seconds_per_sample;
  int status = child->exit_info.wait_status;
  struct lc_recording recording = {
      .machine = lc_host_describe(&sampler->arena),
      .started = (int64_t)(lc_clock_seconds(CLOCK_REALTIME) - child->exit_info.wall_seconds),
      .command = sampler->options->job.words,
      .rank = rank.rank,
      .rank_count = rank.count,
      .exit_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
      .wall_seconds = child->exit_info.wall_seconds,
      .user_seconds = child->exit_info.cpu_seconds - child->system_seconds,
      .system_seconds = child->system_seconds,
      .seconds_per_sample = lc_seconds_less_tick(&sampler->costs, period)};
  lc_machine_add_cores(&recording.machine, &sampler->core_kinds, &sampler->arena);
  lc_clock_rate_finish(&sampler->clock_rate, &recording.machine, &sampler->arena);
  lc_collector_finish(&sampler->collector, recording.seconds_per_sample, &recording);
  // The kernel counts lost records of page faults too.
  double most = child->exit_info.cpu_seconds / period;
  recording.lost_samples = (uint64_t)fmin((double)recording.lost_samples,
                                          fmax(most - (double)sampler->collector.sample_count, 0));
  recording.lost_samples += (uint64_t)(sampler->clocks.unsampled_seconds / period);
  if (sampler->scheduler)
    lc_replay_scheduler_finish(sampler->scheduler, &recording);
  lc_recording_trim(&recording);
  LC_EACH (thread, recording.threads)
    if (rank.rank != LC_NO_RANK)
      thread->rank = rank.rank;
  // The ranks of a host are taken to run a nest at the same time.
  LC_EACH (module, recording.modules)
    LC_EACH (nest, module->nests)
      nest->threads *= LC_MAX(rank.local_count, 1);
  return recording;
}

static unsigned frequency_of(const struct lc_sampler_options *options) {
  if (options->frequency)
    return options->frequency;
  return options->depth == LC_DEPTH_THOROUGH ? THOROUGH_FREQUENCY : LIGHT_FREQUENCY;
}

struct lc_error *lc_sample_command(const struct lc_sampler_options *options, struct lc_notes *notes,
                                   struct lc_sampler_outcome *outcome) {
  struct lc_rank rank = {.rank = LC_NO_RANK};
  if (options->names_file_by_rank)
    rank = lc_rank_of_process(getpid());
  *outcome = (struct lc_sampler_outcome){0};
  outcome->rank = lc_output_is_stream(options->output) ? LC_NO_RANK : rank.rank;
  LC_CLEANUP(lc_output_deinit) struct lc_output output;
  LC_TRY(lc_profile_output_init(&output, options->output, &options->job, outcome->rank));
  // What the command prints would spoil the profile.
  if (lc_output_is_stdout(options->output))
    dup2(STDERR_FILENO, STDOUT_FILENO);
  LC_CLEANUP(lc_child_deinit) struct lc_child child;
  LC_TRY(lc_child_init(&child, &options->job));
  LC_CLEANUP(sampler_deinit) struct sampler sampler = {.options = options, .child = &child};
  sampler.collector.arena = &sampler.arena;
  sampler.core_kinds = lc_host_core_kinds(&sampler.arena);
  if (options->depth != LC_DEPTH_NONE)
    sampler.scheduler =
        lc_replay_scheduler_create(&sampler.collector, options->depth == LC_DEPTH_THOROUGH,
                                   1.0 / frequency_of(options), &sampler.costs, notes);
  LC_TRY(lc_clocks_init(&sampler.clocks, child.pid, frequency_of(options), sampler.scheduler,
                        rank.rank == LC_NO_RANK ? 1 : (size_t)rank.local_count));

  struct lc_error *error = lc_child_start(&child);
  outcome->could_not_start = error != NULL;
  LC_TRY(error);
  while (child.pid) {
    await_events(&sampler);
    lc_child_update(&child);
    collect(&sampler);
  }
  outcome->exit_info = child.exit_info;
  outcome->interrupted_by = child.interrupted_by;
  outcome->sample_count = sampler.collector.sample_count;
  struct lc_recording recording = recording_of(&sampler, rank);
  LC_EACH (note, recording.notes)
    lc_notes_add(notes, "%s", *note);
  outcome->kept_earlier = lc_profile_output_should_stay(&output, &recording);
  if (outcome->kept_earlier)
    return NULL;
  lc_recording_print(&recording, output.file);
  return lc_output_commit(&output);
}
