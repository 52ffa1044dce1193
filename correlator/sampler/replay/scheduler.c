// Replays and breakpoints are paid from a token bucket. By default it starts with 12 ms and gains
// 0.5% of the program's CPU time, so a run of 4 s may spend 32 ms. Speeds have buckets of their
// own; see timer.c.
//
// Each batch of samples gives one candidate for each stratum (see stats.c). A stratum's need is its
// samples since its last replay, divided by its replays so far, and the neediest go first. Replays
// thus grow as the root of the samples, so that small loops get some: with no credit at all, a
// stratum with 1000 samples still has 10 replays, and one with 100 has 3.
//
// Such overdrafts add up where dozens of loops share the time, and each sample costs something too.
// So the recorder has a limit for all its work, which is 0.115 s in a run of ten. Beyond that the
// buckets of speeds gain half as much and the others nothing, and a stratum gets only the few
// replays that it needs, or a nest those that come by the root. Beyond a ceiling of 0.145 s, a
// batch starts no replay of any kind, nor a burst or a watch.
#include "sampler/replay/scheduler.h"

#include "process/clock.h"
#include "sampler/host.h"
#include "sampler/nests/observer.h"
#include "sampler/replay/armed_time.h"
#include "sampler/replay/host_readings.h"
#include "sampler/replay/outcomes.h"
#include "sampler/replay/timer.h"
#include "sampler/replay/watch.h"

#include <errno.h>
#include <math.h>

// x86-64 has four debug registers. The first is for a loop's entries, the others for branches.
enum { MAX_WATCHES = 4, ENTRY_HITS = 9 };
enum { MAX_FIRST_WATCHES = 3, MIN_WATCHED_OUTCOMES = 32, MIN_SAMPLES_TO_OVERDRAW = 20 };
// How long a watch waits for its hits, in nanoseconds.
enum { BRANCH_TIMEOUT = 50000000, ENTRY_TIMEOUT = 1000000000 };

// However little credit is left, a stratum is replayed once it has waited for this many samples.
enum { MAX_WAIT = 20 };
// With fewer replays, a stratum is still in need. A lone loop has its trip count from the timer.
enum { NEEDED_REPLAYS = 2, NEEDED_REPLAYS_OF_NEST = 4 };
// A function is decoded once it has had one in so many samples.
enum { SAMPLES_PER_DECODING = 1000 };
// Of the ceiling's rise during a batch that replays nothing.
static const double max_idle_share = 0.5;

struct budget {
  double allowance, share;                 // seconds at the start, and per second of the program's
  double total_allowance, total_share;     // likewise, of the limit for all work
  double ceiling_allowance, ceiling_share; // and of the ceiling
  double for_switches; // the share of a thread's time that breakpoints may add to its switches
  double armed_share;  // of any loop's time
  uint32_t step_budget;
  unsigned min_samples;        // before a function is decoded
  unsigned replays_per_sample; // a stratum waits for one more sample after every so many replays
  size_t hits, watches_per_replay;
  uint64_t reading_period; // between readings of the host, in nanoseconds
};

static const struct budget light = {0.012, 0.005, 0.045, 0.007, 0.065, 0.008, 0.02,
                                    0.04,  4000,  2,     1,     48,    2,     45000000};
static const struct budget thorough = {0.05, 0.2,   INFINITY, 0, INFINITY, 0, INFINITY,
                                       0.1,  16000, 0,        4, 192,      3, 10000000};

struct lc_replay_scheduler {
  const struct budget *budget;
  struct lc_replayer replayer;
  struct lc_nest_observer *nests;
  struct lc_watch watches[MAX_WATCHES];
  struct lc_armed_intervals intervals;
  struct lc_armed_share elsewhere; // the samples in code that is not decoded
  bool is_over_share;              // a loop among the latest samples has used up its armed share
  double hit_seconds; // what a breakpoint costs; 0 until that is needed, and NaN if there are none
  struct lc_timer timer;
  bool is_in_debt, is_over_ceiling;
  double total;   // the recorder's CPU time at the last batch
  double counted; // what the ceiling counts of that
  struct lc_host_reader host;
  double began, spent;          // by the CPU time of the recorder
  double seconds, paid_seconds; // of the program: all, and those that the buckets gained for
  struct lc_notes *notes;
};

struct candidate {
  struct lc_stratum *stratum;
  struct lc_armed_share *armed; // of the sample's loop
  uint64_t bias;
  const struct lc_perf_event *sample;
  uint32_t sample_count;
};

struct candidates {
  LC_ARRAY_FIELDS(struct candidate);
};

struct lc_replay_scheduler *lc_replay_scheduler_create(struct lc_collector *collector,
                                                       bool is_thorough, double seconds_per_sample,
                                                       struct lc_kernel_costs *costs,
                                                       struct lc_notes *notes) {
  struct lc_replay_scheduler *scheduler = LC_NEW(collector->arena, struct lc_replay_scheduler, 1);
  if (!lc_replay_functions_init(&scheduler->replayer.functions, LC_HOST_ARCH, lc_host_vector_bits(),
                                collector->arena))
    return NULL;
  scheduler->budget = is_thorough ? &thorough : &light;
  scheduler->replayer.memory.arena = collector->arena;
  scheduler->notes = notes;
  scheduler->began = lc_thread_seconds();
  scheduler->replayer.collector = collector;
  scheduler->replayer.step_budget = scheduler->budget->step_budget;
  scheduler->nests = lc_nest_observer_create(&scheduler->replayer, is_thorough);
  scheduler->timer = (struct lc_timer){.replayer = &scheduler->replayer,
                                       .intervals = &scheduler->intervals,
                                       .costs = costs,
                                       .seconds_per_sample = seconds_per_sample,
                                       .is_thorough = is_thorough};
  return scheduler;
}

void lc_replay_scheduler_destroy(struct lc_replay_scheduler *scheduler) {
  if (!scheduler)
    return;
  lc_nest_observer_destroy(scheduler->nests);
  lc_timer_deinit(&scheduler->timer);
  lc_replay_functions_deinit(&scheduler->replayer.functions);
}

bool lc_replay_scheduler_has_disturbed(const struct lc_replay_scheduler *scheduler,
                                       const struct lc_perf_event *sample) {
  return lc_was_armed(&scheduler->intervals, sample->pid, sample->time, sample->time);
}

static bool is_last_of_thread(const struct lc_perf_event *sample,
                              const struct lc_perf_events *events) {
  for (const struct lc_perf_event *next = sample + 1; next < events->items + events->count; next++)
    if (next->type == PERF_RECORD_SAMPLE && next->tid == sample->tid)
      return false;
  return true;
}

// The program's memory is nearest to a thread's last sample. But that tends to be late in an entry,
// which would then seem shorter than it is. So the last is preferred only where inner loops may
// take their bounds from memory, and only for every other replay.
static bool should_keep(struct lc_replay_scheduler *scheduler, struct candidate *candidate,
                        const struct lc_perf_event *sample, const struct lc_perf_events *events) {
  const struct lc_stratum *stratum = candidate->stratum;
  bool prefers_last = stratum->is_nest && stratum->replays % 2 == 0;
  return lc_replayer_random(&scheduler->replayer) % ++candidate->sample_count == 0 ||
         (prefers_last && is_last_of_thread(sample, events));
}

// Returns NULL for a sample in code that is not replayed.
static const struct candidate *add_candidate(struct lc_replay_scheduler *scheduler,
                                             const struct lc_perf_event *sample,
                                             const struct lc_perf_events *events,
                                             struct candidates *candidates,
                                             struct lc_arena *arena) {
  if (!lc_perf_event_is_in_user_code(sample))
    return NULL;
  struct lc_collector *collector = scheduler->replayer.collector;
  const struct lc_sampled_process *process = lc_collector_process(collector, sample->pid);
  struct lc_code_place place = lc_collector_place(collector, process, sample->ip);
  if (!place.address)
    return NULL;
  unsigned min_samples = scheduler->budget->min_samples;
  if (min_samples)
    min_samples += (unsigned)(collector->sample_count / SAMPLES_PER_DECODING);
  struct lc_replay_function *function =
      lc_replay_function_sampled(&scheduler->replayer.functions, place,
                                 place.file == process->mappings.items[0].file, min_samples);
  uint32_t block = lc_replay_function_block_at(function, place.address);
  // A function without loops has only its branches to tell of.
  if (block == LC_NO_INDEX || (!function->cfg.loops.count && function->cfg.blocks.count == 1))
    return NULL;
  struct lc_stratum *stratum = lc_stats_add_sample(function, block, sample->time);
  if (stratum->spins)
    return NULL;
  // Trip counts come first, as a short run may end before all is done.
  if (stratum->replays)
    lc_nest_observer_take(scheduler->nests, sample, function, block);
  size_t at = 0;
  while (at < candidates->count && candidates->items[at].stratum != stratum)
    at++;
  if (at == candidates->count)
    LC_PUSH(arena, candidates, {.stratum = stratum});
  struct candidate *candidate = &candidates->items[at];
  size_t loops = function->cfg.loops.count;
  if (!function->armed)
    function->armed = LC_NEW(collector->arena, struct lc_armed_share, loops + 1);
  candidate->armed = &function->armed[LC_MIN(function->cfg.blocks.items[block].loop, loops)];
  if (should_keep(scheduler, candidate, sample, events)) {
    candidate->sample = sample;
    candidate->bias = sample->ip - place.address;
  }
  return candidate;
}

void lc_replay_scheduler_poll(struct lc_replay_scheduler *scheduler, bool ends_all) {
  if (!lc_replay_scheduler_is_watching(scheduler))
    return;
  double began = lc_thread_seconds();
  for (size_t at = 0; at < MAX_WATCHES; at++) {
    struct lc_watch *watch = &scheduler->watches[at];
    if (!watch->breakpoint.armed_at)
      continue;
    lc_watch_read(watch, &scheduler->replayer);
    struct lc_breakpoint breakpoint = watch->breakpoint;
    if (ends_all || !breakpoint.hits_left || lc_event_now() > watch->deadline) {
      lc_watch_end(watch);
      scheduler->spent -= scheduler->hit_seconds * (double)breakpoint.hits_left;
    }
    lc_armed_intervals_add(&scheduler->intervals, &breakpoint, lc_event_now(),
                           scheduler->replayer.collector->arena);
  }
  scheduler->spent += lc_thread_seconds() - began;
}

bool lc_replay_scheduler_is_in_debt(const struct lc_replay_scheduler *scheduler) {
  return scheduler->is_in_debt;
}

bool lc_replay_scheduler_is_watching(const struct lc_replay_scheduler *scheduler) {
  for (size_t at = 0; at < MAX_WATCHES; at++)
    if (scheduler->watches[at].breakpoint.armed_at)
      return true;
  return false;
}

// Threads that share a CPU hand their clocks to each other at no cost, until one has had an event
// of its own. From then on, each switch costs about as much as a hit.
static bool can_break(struct lc_replay_scheduler *scheduler, uint32_t tid) {
  if (!scheduler->hit_seconds)
    scheduler->hit_seconds = lc_breakpoint_seconds();
  return scheduler->hit_seconds * lc_thread_switch_rate(tid) < scheduler->budget->for_switches;
}

// The cost of all its hits is booked now, and that of the unused ones is returned at its end.
static bool start_watch(struct lc_replay_scheduler *scheduler, struct lc_watch *watch,
                        const struct candidate *candidate, enum lc_breakpoint_kind kind,
                        uint64_t address) {
  bool is_on_branch = kind == LC_BREAKPOINT_FLAGS;
  size_t hits = is_on_branch ? scheduler->budget->hits : ENTRY_HITS;
  if (!can_break(scheduler, candidate->sample->tid) ||
      !lc_breakpoint_arm(&watch->breakpoint, kind, candidate->sample, address + candidate->bias,
                         hits))
    return false;
  watch->deadline = watch->breakpoint.armed_at + (is_on_branch ? BRANCH_TIMEOUT : ENTRY_TIMEOUT);
  scheduler->spent += scheduler->hit_seconds * (double)hits;
  return true;
}

// A branch of which nothing is known goes before one that only needs a check.
static uint32_t times_observed(const struct lc_op *branch) {
  return branch->watches + (lc_direction_count(&branch->replayed) > 0);
}

// A watch may miss a branch, as when its loop has just ended.
static bool is_unobserved(const struct lc_op *branch) {
  return !lc_direction_count(&branch->replayed) && branch->watches < MAX_FIRST_WATCHES &&
         lc_direction_count(&branch->watched) < MIN_WATCHED_OUTCOMES;
}

static struct lc_op *least_watched_branch(const struct lc_replay_result *result,
                                          bool only_unobserved) {
  struct lc_op *best = NULL;
  LC_EACH (branch, result->to_watch)
    if ((*branch)->listed_in && (!only_unobserved || is_unobserved(*branch)) &&
        (!best || times_observed(*branch) < times_observed(best)))
      best = *branch;
  if (best)
    best->listed_in = 0;
  return best;
}

static bool is_being_watched(const struct lc_replay_scheduler *scheduler,
                             const struct lc_op *branch) {
  for (size_t at = 0; at < MAX_WATCHES; at++)
    if (scheduler->watches[at].branch == branch)
      return true;
  return false;
}

// Watches on branches leave half of a loop's armed share to those on its entries. But without a
// first look at each branch a loop's account may be wrong many times over, so that is always taken.
static void watch_branches(struct lc_replay_scheduler *scheduler, const struct candidate *candidate,
                           const struct lc_replay_result *result) {
  const struct budget *budget = scheduler->budget;
  bool has_share = !scheduler->is_over_share &&
                   lc_armed_share_left(*candidate->armed, budget->armed_share / 2) >= 0;
  if (!has_share && candidate->armed->samples < MIN_SAMPLES_TO_OVERDRAW)
    return;
  for (size_t at = 1, started = 0; at < MAX_WATCHES && started < budget->watches_per_replay; at++) {
    struct lc_watch *watch = &scheduler->watches[at];
    struct lc_op *branch =
        watch->breakpoint.armed_at ? NULL : least_watched_branch(result, !has_share);
    if (branch && !is_being_watched(scheduler, branch) &&
        start_watch(scheduler, watch, candidate, LC_BREAKPOINT_FLAGS, branch->insn.address)) {
      watch->branch = branch;
      branch->watches++;
      started++;
    }
  }
}

// A stratum that needs a watch gets one whenever its replays have doubled. Its armed share has
// grown by then, so a later watch can wait longer for an entry. Once it has seen entries, it keeps
// to the same half of that share as the watches on branches, or those would never get a turn.
static void watch_entries(struct lc_replay_scheduler *scheduler,
                          const struct candidate *candidate) {
  struct lc_stratum *stratum = candidate->stratum;
  struct lc_watch *watch = &scheduler->watches[0];
  size_t loop = (size_t)(stratum - stratum->function->strata);
  double share = scheduler->budget->armed_share / (stratum->totals.entry_paths.count ? 2 : 1);
  if (loop == stratum->function->cfg.loops.count || stratum->totals.has_whole_call ||
      stratum->replays < UINT64_C(2) << stratum->watches || watch->breakpoint.armed_at ||
      lc_armed_share_left(*candidate->armed, share) < 0)
    return;
  stratum->watches++;
  uint64_t address = lc_watch_address_before(stratum->function, (uint32_t)loop);
  if (address && start_watch(scheduler, watch, candidate, LC_BREAKPOINT_STATE, address))
    watch->stratum = stratum;
}

static void replay_candidate(struct lc_replay_scheduler *scheduler,
                             const struct candidate *candidate) {
  LC_SCRATCH(scratch);
  struct lc_replay_result result = lc_replay(&scheduler->replayer, candidate->sample,
                                             lc_stratum_window(candidate->stratum), &scratch);
  int error = scheduler->replayer.memory.error;
  if (error == EPERM || error == ENOSYS)
    lc_notes_add(scheduler->notes,
                 "some trip counts are missing, as the program's memory may not be read; allow "
                 "process_vm_readv (kernel.yama.ptrace_scope=1 does), or pass --no-trip-counts");
  lc_stats_add_replay(candidate->stratum, result);
  if (!scheduler->is_over_share)
    watch_entries(scheduler, candidate);
  watch_branches(scheduler, candidate, &result);
}

static double need_of(const struct candidate *candidate) {
  return (double)candidate->stratum->waiting / (candidate->stratum->replays + 0.1);
}

static int compare_needs(const void *left, const void *right) {
  return LC_COMPARE(need_of(right), need_of(left));
}

// A stratum's first replay needs only some credit. Later ones leave a reserve for first ones.
static bool should_replay(const struct lc_replay_scheduler *scheduler,
                          const struct candidate *candidate, double credit) {
  const struct budget *budget = scheduler->budget;
  const struct lc_stratum *stratum = candidate->stratum;
  bool may_overdraw =
      !scheduler->is_in_debt ||
      stratum->replays < (stratum->is_nest ? NEEDED_REPLAYS_OF_NEST : NEEDED_REPLAYS);
  if ((may_overdraw || stratum->is_nest) && need_of(candidate) >= MAX_WAIT &&
      stratum->waiting >= MAX_WAIT)
    return true;
  if (!stratum->replays)
    return credit > 0;
  return may_overdraw && credit > budget->allowance / 3 &&
         need_of(candidate) * budget->replays_per_sample > 1;
}

// A reading leaves the recorder on the program's CPU, and so comes after its other work.
static void read_host(struct lc_replay_scheduler *scheduler, const struct candidates *candidates) {
  if (!candidates->count)
    return;
  size_t chosen = lc_replayer_random(&scheduler->replayer) % candidates->count;
  lc_host_reader_read(&scheduler->host, candidates->items[chosen].sample->cpu - 1,
                      scheduler->budget->reading_period, scheduler->replayer.collector->arena);
  LC_EACH (candidate, *candidates)
    lc_host_reader_count(&scheduler->host, candidate->stratum, candidate->sample_count);
}

// The samples alone may cost more than the ceiling rises, as at a high frequency. Replays would
// then never start again, so a batch without any counts for only a part of that rise.
static bool is_under_ceiling(struct lc_replay_scheduler *scheduler, double total, double seconds) {
  const struct budget *budget = scheduler->budget;
  double cost = total - scheduler->total;
  if (scheduler->is_over_ceiling)
    cost = fmin(cost, max_idle_share * budget->ceiling_share * (seconds - scheduler->seconds));
  scheduler->total = total;
  scheduler->counted += cost;
  scheduler->is_over_ceiling =
      scheduler->counted >= budget->ceiling_allowance + budget->ceiling_share * seconds;
  return !scheduler->is_over_ceiling;
}

void lc_replay_scheduler_take(struct lc_replay_scheduler *scheduler,
                              const struct lc_perf_events *events, double seconds) {
  LC_SCRATCH(scratch);
  struct candidates candidates = {0};
  const struct budget *budget = scheduler->budget;
  double total = lc_thread_seconds() - scheduler->began;
  bool may_replay = is_under_ceiling(scheduler, total, seconds);
  scheduler->is_in_debt = total >= budget->total_allowance + budget->total_share * seconds;
  scheduler->paid_seconds += scheduler->is_in_debt ? 0 : seconds - scheduler->seconds;
  scheduler->seconds = seconds;
  double paid = scheduler->paid_seconds;
  lc_timer_begin(&scheduler->timer, events, (paid + seconds) / 2, may_replay);
  scheduler->is_over_share = false;
  lc_nest_observer_begin_batch(scheduler->nests, seconds, may_replay);
  LC_EACH (event, *events) {
    if (event->type != PERF_RECORD_SAMPLE)
      continue;
    const struct candidate *candidate =
        add_candidate(scheduler, event, events, &candidates, &scratch);
    lc_timer_see(&scheduler->timer, event, candidate != NULL);
    struct lc_armed_share *loop = candidate ? candidate->armed : &scheduler->elsewhere;
    loop->samples++;
    loop->armed += lc_replay_scheduler_has_disturbed(scheduler, event);
    scheduler->is_over_share |= lc_armed_share_is_exceeded(*loop, scheduler->budget->armed_share);
  }
  if (events->count)
    lc_armed_intervals_forget(&scheduler->intervals, LC_LAST(*events).time);
  LC_SORT(candidates, compare_needs);
  if (scheduler->is_over_share)
    lc_replay_scheduler_poll(scheduler, true);
  double began = lc_thread_seconds();
  double earned = budget->allowance + budget->share * paid;
  LC_EACH (candidate, candidates) {
    double credit = earned - scheduler->spent - (lc_thread_seconds() - began);
    if (may_replay && should_replay(scheduler, candidate, credit))
      replay_candidate(scheduler, candidate);
  }
  scheduler->spent += lc_thread_seconds() - began;
  read_host(scheduler, &candidates);
  lc_timer_end(&scheduler->timer, may_replay && !lc_replay_scheduler_is_watching(scheduler));
}

void lc_replay_scheduler_finish(struct lc_replay_scheduler *scheduler,
                                struct lc_recording *recording) {
  lc_host_reader_finish(&scheduler->host, &scheduler->replayer.functions, recording);
  lc_stats_finish(&scheduler->replayer.functions, recording);
  lc_nest_observer_finish(scheduler->nests, recording);
  recording->has_trip_counts = true;
}
