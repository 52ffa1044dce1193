// Sleeps while the command runs, and wakes every few milliseconds to empty the rings. Replays read
// the program's memory, so they have to follow their samples closely.
#include "sampler/sampler.h"

#include "process/child.h"
#include "sampler/clocks.h"
#include "sampler/host.h"
#include "sampler/profile_output.h"
#include "sampler/rank.h"
#include "sampler/replay/scheduler.h"

#include <poll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LIGHT_FREQUENCY = 400, THOROUGH_FREQUENCY = 2000 };
// In milliseconds. A light sampler starts brisk too, in case the run is short.
enum { WATCHING_NAP = 2, BRISK_NAP = 4, LIGHT_NAP = 25, BRISK_SAMPLES = 32, IDLE_NAP = 250 };
// How often CPUs without a ring are looked at while samples come from others.
static const double seconds_per_scan = 0.1;

struct sampler {
  const struct lc_sampler_options *options;
  struct lc_child *child;
  struct lc_clocks clocks;
  struct lc_collector collector;
  struct lc_replay_scheduler *scheduler; // or NULL
  bool has_hung_up; // the clocks have no thread left, and would end every nap at once
  uint64_t losses;  // how often events were lost
  struct lc_arena arena;
};

static void sampler_deinit(struct sampler *sampler) {
  lc_replay_scheduler_destroy(sampler->scheduler);
  lc_clocks_deinit(&sampler->clocks);
  lc_collector_deinit(&sampler->collector);
  lc_arena_deinit(&sampler->arena);
}

static double seconds_since(uint64_t began) {
  return (double)(lc_event_now() - began) * 1e-9;
}

static double time_of_day(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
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
      seconds_since(sampler->clocks.scanned_at) > seconds_per_scan)
    sampler->losses += lc_clocks_follow(&sampler->clocks);
  if (scheduler)
    lc_replay_scheduler_poll(scheduler);
  double epoch = time_of_day() - seconds_since(0);
  LC_EACH (event, events) {
    event->period = 1;
    collector->now = epoch + (double)event->time * 1e-9;
    sampler->losses += event->type == PERF_RECORD_LOST;
    if (event->type == PERF_RECORD_SAMPLE) {
      update_process(sampler, event->pid);
      if (scheduler && lc_replay_scheduler_has_disturbed(scheduler, event))
        continue;
    }
    lc_collector_take(collector, event);
  }
  if (scheduler && sampler->child->pid)
    lc_replay_scheduler_take(scheduler, &events,
                             (double)collector->sample_count * sampler->clocks.seconds_per_sample);
}

static int nap_of(const struct sampler *sampler, double seconds) {
  bool has_all_rings = sampler->clocks.ring_count == sampler->clocks.cpus.count;
  if (!sampler->scheduler && has_all_rings)
    return seconds < 1 ? LIGHT_NAP : IDLE_NAP;
  if (sampler->scheduler && lc_replay_scheduler_is_watching(sampler->scheduler))
    return WATCHING_NAP;
  bool is_early = seconds < 1 && sampler->collector.sample_count < BRISK_SAMPLES;
  return is_early || sampler->options->depth == LC_DEPTH_THOROUGH ? BRISK_NAP : LIGHT_NAP;
}

// A signal ends the nap, as does a ring that is half full. Returns whether a signal did.
static bool nap(struct sampler *sampler, int milliseconds) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct pollfd) waits = {0};
  LC_PUSH(&scratch, &waits, {sampler->child->signals, POLLIN, 0});
  LC_EACH (cpu, sampler->clocks.cpus)
    if (cpu->ring.header && !sampler->has_hung_up)
      LC_PUSH(&scratch, &waits, {cpu->ring.event, POLLIN, 0});
  poll(waits.items, waits.count, milliseconds);
  LC_EACH (wait, waits)
    sampler->has_hung_up |= wait->revents & POLLHUP;
  return waits.items[0].revents;
}

static void follow(struct sampler *sampler, struct lc_sampler_outcome *outcome) {
  uint64_t began = lc_event_now();
  while (sampler->child->pid) {
    if (nap(sampler, nap_of(sampler, outcome->wall_seconds)))
      lc_child_handle_signals(sampler->child);
    outcome->wall_seconds = seconds_since(began);
    double limit = sampler->options->launch.time_limit;
    if (sampler->child->pid && limit && outcome->wall_seconds > limit) {
      outcome->timed_out = true;
      lc_child_signal(sampler->child, SIGKILL);
    }
    collect(sampler);
  }
  outcome->wait_status = sampler->child->wait_status;
  outcome->interrupted_by = sampler->child->interrupted_by;
  outcome->sample_count = sampler->collector.sample_count;
}

static double seconds_of(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static struct lc_recording recording_of(struct sampler *sampler, struct lc_rank rank,
                                        const struct lc_sampler_outcome *outcome) {
  int status = outcome->wait_status;
  struct lc_recording recording = {.machine = lc_host_describe(&sampler->arena),
                                   .started = (int64_t)(time_of_day() - outcome->wall_seconds),
                                   .rank = rank.rank,
                                   .rank_count = rank.count,
                                   .exit_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status)
                                                                      : WEXITSTATUS(status),
                                   .wall_seconds = outcome->wall_seconds,
                                   .user_seconds = seconds_of(sampler->child->usage.ru_utime),
                                   .system_seconds = seconds_of(sampler->child->usage.ru_stime),
                                   .seconds_per_sample = sampler->clocks.seconds_per_sample};
  for (const char *const *word = sampler->options->launch.command; *word; word++)
    LC_PUSH(&sampler->arena, &recording.command, *word);
  if (sampler->scheduler)
    lc_replay_scheduler_stop(sampler->scheduler);
  lc_collector_finish(&sampler->collector, recording.seconds_per_sample, &recording);
  recording.lost_samples +=
      (uint64_t)(sampler->clocks.unsampled_seconds / recording.seconds_per_sample);
  if (sampler->scheduler)
    lc_replay_scheduler_finish(sampler->scheduler, &recording);
  LC_EACH (thread, recording.threads)
    if (rank.rank != LC_NO_RANK)
      thread->rank = rank.rank;
  return recording;
}

static size_t recorders_on_host(struct lc_rank rank) {
  return rank.rank == LC_NO_RANK ? 1 : (size_t)rank.local_count;
}

static unsigned frequency_of(const struct lc_sampler_options *options) {
  if (options->frequency)
    return options->frequency;
  return options->depth == LC_DEPTH_THOROUGH ? THOROUGH_FREQUENCY : LIGHT_FREQUENCY;
}

struct lc_error *lc_sample_command(const struct lc_sampler_options *options, struct lc_notes *notes,
                                   struct lc_sampler_outcome *outcome) {
  struct lc_rank rank = options->names_file_by_rank ? lc_rank_of_process(getpid())
                                                    : (struct lc_rank){.rank = LC_NO_RANK};
  *outcome = (struct lc_sampler_outcome){.rank = lc_output_is_stream(options->output) ? LC_NO_RANK
                                                                                      : rank.rank};
  LC_CLEANUP(lc_output_deinit) struct lc_output output;
  LC_TRY(lc_profile_output_init(&output, options, outcome->rank));
  // What the command prints would spoil the profile.
  if (lc_output_is_stdout(options->output))
    dup2(STDERR_FILENO, STDOUT_FILENO);
  LC_CLEANUP(lc_child_deinit) struct lc_child child;
  LC_TRY(lc_child_init(&child, &options->launch));
  LC_CLEANUP(sampler_deinit) struct sampler sampler = {.options = options, .child = &child};
  sampler.collector.arena = &sampler.arena;
  if (options->depth != LC_DEPTH_NONE)
    sampler.scheduler =
        lc_replay_scheduler_create(&sampler.collector, options->depth == LC_DEPTH_THOROUGH, notes);
  LC_TRY(lc_clocks_init(&sampler.clocks, child.pid, frequency_of(options), sampler.scheduler,
                        recorders_on_host(rank)));

  struct lc_error *error = lc_child_start(&child);
  outcome->could_not_start = error != NULL;
  LC_TRY(error);
  follow(&sampler, outcome);
  struct lc_recording recording = recording_of(&sampler, rank, outcome);
  LC_EACH (note, recording.notes)
    lc_notes_add(notes, "%s", *note);
  outcome->kept_earlier = lc_profile_output_should_stay(&output, &recording);
  if (outcome->kept_earlier)
    return NULL;
  lc_recording_print(&recording, output.file);
  return lc_output_commit(&output);
}
