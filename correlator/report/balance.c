// How the work is spread over threads and processes. A thread's work is its time outside the
// parallel runtimes, since a thread that waits for others usually spins in one of those.
//
// If two threads each run for 10 s, and spend 2 s and 6 s of that in OpenMP, they work for 8 s and
// 4 s. The imbalance is 8 / 6 = 1.33, and with no runtime and even work the speedup is 10 / 6.
#include "base/text.h"
#include "report/recordings.h"
#include "report/steps.h"

#include <math.h>

enum { MIN_SAMPLES_PER_THREAD = 4 };

// A thread with less than this share of the busiest one's time is a helper.
static const double min_team_share = 0.02;

// Returns the thread's time in runtimes within this module.
static double visit_module(const struct lc_report_module *module,
                           const struct lc_samples *samples) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct lc_report_function *) sampled = {0};
  double runtime_seconds = 0;
  LC_EACH (sample, *samples) {
    struct lc_report_function *function = *lc_report_function_at(module, sample->address);
    if (!function)
      continue;
    if (!function->thread_seconds)
      LC_PUSH(&scratch, &sampled, function);
    function->thread_seconds += sample->seconds;
    runtime_seconds += lc_category_is_runtime(function->category) ? sample->seconds : 0;
  }
  LC_EACH (function, sampled) {
    (*function)->thread_count++;
    (*function)->max_seconds = fmax((*function)->max_seconds, (*function)->thread_seconds);
    (*function)->thread_seconds = 0;
  }
  return runtime_seconds;
}

struct reader {
  struct lc_report *report;
  struct lc_recordings recordings;
  size_t threads; // that were visited
};

static void visit_thread(void *context, const struct lc_profile_thread *thread) {
  struct reader *reader = context;
  const struct lc_indices *recording_of = &reader->recordings.of_thread;
  size_t at = reader->threads++;
  if (at >= recording_of->count || recording_of->items[at] != recording_of->items[0])
    return;
  struct lc_report *report = reader->report;
  struct lc_balance *balance = &report->balance;
  balance->wall_seconds = fmax(balance->wall_seconds, thread->process->wall_seconds);
  struct lc_worker worker = {thread->process, thread->tid, .seconds = thread->seconds};
  LC_EACH (module, report->modules)
    worker.runtime_seconds +=
        visit_module(module, &thread->samples[module - report->modules.items]);
  LC_PUSH(&report->arena, &balance->threads, worker);
  if (!balance->processes.count || LC_LAST(balance->processes).process != thread->process)
    LC_PUSH(&report->arena, &balance->processes, {.process = thread->process});
  struct lc_worker *process = &LC_LAST(balance->processes);
  process->seconds += worker.seconds;
  process->runtime_seconds += worker.runtime_seconds;
  process->longest_seconds = fmax(process->longest_seconds, worker.seconds);
}

static const struct lc_worker *busiest(const struct lc_workers *workers) {
  const struct lc_worker *found = workers->items;
  LC_EACH (worker, *workers)
    if (worker->seconds > found->seconds)
      found = worker;
  return found;
}

// Processes share the work if they are ranks, or if they run the same program for longer than they
// could one after another.
static bool is_peer(const struct lc_profile_process *process,
                    const struct lc_profile_process *primary, bool overlap) {
  return process == primary || (lc_text_equal(process->name, primary->name) &&
                                (overlap || process->rank != primary->rank));
}

// Whether the processes that run the same program as `primary` overlap in time. perf.data names no
// ranks, so time in MPI counts as a sign of that.
static bool run_side_by_side(const struct lc_report *report,
                             const struct lc_profile_process *primary) {
  double seconds = 0;
  LC_EACH (process, report->balance.processes)
    if (lc_text_equal(process->process->name, primary->name))
      seconds += process->longest_seconds;
  return report->categories[LC_CATEGORY_MPI] > 0 || seconds > 1.1 * report->balance.wall_seconds;
}

// Sets the size, the times and the work of `team`.
static void measure_team(const struct lc_report *report, struct lc_workers *workers,
                         struct lc_balance *team) {
  const struct lc_profile_process *primary = busiest(&report->balance.processes)->process;
  bool overlap = run_side_by_side(report, primary);
  double min_seconds = min_team_share * busiest(workers)->seconds;
  LC_EACH (worker, *workers) {
    if (worker->seconds < min_seconds || !is_peer(worker->process, primary, overlap))
      continue;
    double work = lc_worker_work(worker);
    worker->is_in_team = true;
    team->team_size++;
    team->min_work = work; // they are sorted by work
    team->max_seconds = fmax(team->max_seconds, worker->seconds);
    team->max_work = fmax(team->max_work, work);
    team->mean_seconds += (worker->seconds - team->mean_seconds) / (double)team->team_size;
    team->mean_work += (work - team->mean_work) / (double)team->team_size;
  }
}

static double imbalance_of(const struct lc_balance *team) {
  return team->team_size > 1 ? team->max_work / team->mean_work : NAN;
}

// A function with few samples would miss most threads by chance.
static double serial_share(const struct lc_report *report) {
  size_t team_size = report->balance.team_size;
  double seconds = 0;
  LC_EACH (place, report->functions) {
    const struct lc_report_function *function = *place;
    if (2 * (size_t)function->thread_count <= team_size &&
        !lc_category_is_runtime(function->category) &&
        function->samples / report->balance.recordings >=
            MIN_SAMPLES_PER_THREAD * (uint64_t)function->thread_count)
      seconds += function->max_seconds;
  }
  return team_size > 1 ? fmin(100, 100 * seconds / report->balance.max_seconds) : NAN;
}

static int compare_work(const void *left, const void *right) {
  const struct lc_worker *a = left, *b = right;
  return LC_COMPARE(lc_worker_work(b), lc_worker_work(a));
}

struct lc_error *lc_report_add_balance(struct lc_report *report) {
  struct lc_balance *balance = &report->balance;
  LC_SCRATCH(scratch);
  struct reader reader = {.report = report};
  LC_TRY(lc_recordings_find(report->profile, &scratch, &reader.recordings));
  LC_TRY(lc_profile_each_thread(report->profile, visit_thread, &reader));
  balance->recordings = reader.recordings.count;
  if (!balance->threads.count)
    return lc_error_format("the profile changed while it was read; wait until the run has ended");
  LC_SORT(balance->threads, compare_work);
  LC_SORT(balance->processes, compare_work);
  struct lc_balance by_process = {0};
  measure_team(report, &balance->threads, balance);
  measure_team(report, &balance->processes, &by_process);
  balance->thread_imbalance = imbalance_of(balance);
  balance->process_imbalance = imbalance_of(&by_process);
  balance->speedup_without_runtime = balance->max_seconds / balance->max_work;
  balance->speedup_if_also_balanced = balance->max_seconds / balance->mean_work;
  double wall_seconds = balance->wall_seconds;
  balance->activity =
      wall_seconds > 0 ? fmin(100, 100 * balance->mean_seconds / wall_seconds) : NAN;
  balance->affinity = 100 * (1 - report->profile->moves / (double)report->profile->sample_count);
  balance->serial_share = serial_share(report);
  return NULL;
}
