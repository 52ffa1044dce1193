// How the work is spread over threads and processes. A thread's work is its time outside the
// parallel runtimes, since a thread that waits for others usually spins in one of those.
#include "base/text.h"
#include "report/steps.h"

#include <math.h>

enum { SAMPLES_TO_MEET_A_THREAD = 4 };

// A thread with less than this share of the busiest one's time is a helper.
static const double min_team_share = 0.02;

static void credit_function(struct lc_report_function *function, double seconds) {
  function->thread_count++;
  function->max_seconds = fmax(function->max_seconds, seconds);
}

// Returns the thread's time in runtimes within this module.
static double visit_module(const struct lc_report_module *module,
                           const struct lc_samples *samples) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct lc_report_function *) met = {0};
  double runtime_seconds = 0;
  LC_EACH (sample, *samples) {
    struct lc_report_function *function = *lc_report_function_at(module, sample->address);
    if (!function)
      continue;
    if (!function->visit_seconds)
      LC_PUSH(&scratch, &met, function);
    function->visit_seconds += sample->seconds;
    runtime_seconds += lc_category_is_runtime(function->category) ? sample->seconds : 0;
  }
  LC_EACH (function, met) {
    credit_function(*function, (*function)->visit_seconds);
    (*function)->visit_seconds = 0;
  }
  return runtime_seconds;
}

static void visit_thread(void *context, const struct lc_profile_thread *thread) {
  struct lc_report *report = context;
  struct lc_balance *balance = &report->balance;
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
    found = worker->seconds > found->seconds ? worker : found;
  return found;
}

// Processes share the work if they are ranks, or if they run the same program for longer than they
// could one after another.
static bool is_peer(const struct lc_profile_process *process, const struct lc_profile_process *lead,
                    bool overlap) {
  return process == lead ||
         (lc_text_equal(process->name, lead->name) && (overlap || process->rank != lead->rank));
}

// perf.data names no ranks, but shows MPI.
static bool namesakes_overlap(const struct lc_report *report,
                              const struct lc_profile_process *lead) {
  double seconds = 0;
  LC_EACH (process, report->balance.processes)
    if (lc_text_equal(process->process->name, lead->name))
      seconds += process->longest_seconds;
  return report->categories[LC_CATEGORY_MPI] > 0 || seconds > 1.1 * report->profile->wall_seconds;
}

struct spread {
  size_t count;
  double max_seconds, mean_seconds, max_work, mean_work, min_work;
};

static struct spread spread_of(const struct lc_report *report, const struct lc_workers *workers) {
  const struct lc_profile_process *lead = busiest(&report->balance.processes)->process;
  bool overlap = namesakes_overlap(report, lead);
  double least = min_team_share * busiest(workers)->seconds;
  struct spread spread = {0};
  LC_EACH (worker, *workers) {
    if (worker->seconds < least || !is_peer(worker->process, lead, overlap))
      continue;
    double work = lc_worker_work(worker);
    spread.count++;
    spread.min_work = work;
    spread.max_seconds = fmax(spread.max_seconds, worker->seconds);
    spread.max_work = fmax(spread.max_work, work);
    spread.mean_seconds += (worker->seconds - spread.mean_seconds) / (double)spread.count;
    spread.mean_work += (work - spread.mean_work) / (double)spread.count;
  }
  return spread;
}

// A function with few samples would miss most threads by chance.
static double serial_share(const struct lc_report *report) {
  size_t team_size = report->balance.team_size;
  double seconds = 0;
  LC_EACH (place, report->functions) {
    const struct lc_report_function *function = *place;
    if (2 * (size_t)function->thread_count <= team_size &&
        !lc_category_is_runtime(function->category) &&
        function->samples >= SAMPLES_TO_MEET_A_THREAD * (uint64_t)function->thread_count)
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
  LC_TRY(lc_profile_each_thread(report->profile, visit_thread, report));
  if (!balance->threads.count)
    return lc_error_format("the profile changed while it was read; wait until the run has ended");
  LC_SORT(balance->threads, compare_work);
  LC_SORT(balance->processes, compare_work);
  struct spread threads = spread_of(report, &balance->threads);
  struct spread processes = spread_of(report, &balance->processes);
  balance->team_size = threads.count;
  balance->max_seconds = threads.max_seconds;
  balance->mean_seconds = threads.mean_seconds;
  balance->max_work = threads.max_work;
  balance->mean_work = threads.mean_work;
  balance->min_work = threads.min_work;
  balance->thread_imbalance = threads.count > 1 ? threads.max_work / threads.mean_work : NAN;
  balance->process_imbalance = processes.count > 1 ? processes.max_work / processes.mean_work : NAN;
  balance->speedup_without_runtime = threads.max_seconds / threads.max_work;
  balance->speedup_if_also_balanced = threads.max_seconds / threads.mean_work;
  double wall_seconds = report->profile->wall_seconds;
  balance->activity = wall_seconds > 0 ? fmin(100, 100 * threads.mean_seconds / wall_seconds) : NAN;
  balance->affinity = 100 * (1 - report->profile->moves / (double)report->profile->sample_count);
  balance->serial_share = serial_share(report);
  return NULL;
}
