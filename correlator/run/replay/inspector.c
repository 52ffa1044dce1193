#include "run/replay/inspector.h"

#include "run/host.h"
#include "run/replay/logbook.h"
#include "run/replay/stopwatch.h"
#include "run/replay/watch.h"

#include <errno.h>
#include <math.h>
#include <time.h>

// x86-64 has four debug registers.
enum { MOST_WATCHES = 4 };
// Between the two samples of a pace, in nanoseconds: long against the interrupt, short against a
// loop's entry.
enum { SHORTEST_PAIR = 200000, LONGEST_PAIR = 700000, FAILED_PACES_TO_SPARE = 4 };

// However little credit is left, a stratum is replayed once it has waited for this many samples.
enum { LONGEST_WAIT = 20 };
// A function is decoded once it has had one in so many samples.
enum { SAMPLES_PER_PATIENCE = 1000 };

struct budget {
  double allowance, share; // seconds at the start, and per second of the program's
  double for_switches;     // the share of a thread's time that breakpoints may add to its switches
  uint32_t effort;
  unsigned patience;
  unsigned replays_per_sample; // a stratum waits for one more sample after every so many replays
  size_t hits, watches_per_replay;
};

static const struct budget light = {0.012, 0.005, 0.02, 4000, 2, 1, 48, 2};
static const struct budget thorough = {0.05, 0.25, INFINITY, 16000, 0, 4, 192, MOST_WATCHES};

struct lc_inspector {
  const struct budget *budget;
  struct lc_replayer replayer;
  struct lc_logbook logbook;
  struct lc_watch watches[MOST_WATCHES];
  struct lc_stopwatch stopwatch;
  struct lc_stratum *timed; // by the stopwatch; NULL while that is idle
  uint64_t calm_from;       // until then, breakpoints may slow a thread
  double spent;
  struct lc_notes *notes;
};

struct candidate {
  struct lc_routine *routine;
  struct lc_stratum *stratum;
  uint64_t bias;
  const struct lc_perf_event *sample;
  const struct lc_perf_event *earlier, *later; // a pair that starts in the stratum, or NULL
};

struct candidates {
  LC_ARRAY_FIELDS(struct candidate);
};

struct lc_inspector *lc_inspector_create(struct lc_collector *collector, bool is_thorough,
                                         struct lc_notes *notes) {
#ifdef __x86_64__
  struct lc_routines *routines = lc_routines_create(collector->arena);
#else
  struct lc_routines *routines = NULL;
#endif
  if (!routines)
    return NULL;
  struct lc_inspector *inspector = LC_NEW(collector->arena, struct lc_inspector, 1);
  inspector->budget = is_thorough ? &thorough : &light;
  inspector->logbook.arena = collector->arena;
  inspector->notes = notes;
  lc_replayer_init(&inspector->replayer, collector, routines, inspector->budget->effort);
  return inspector;
}

void lc_inspector_destroy(struct lc_inspector *inspector) {
  if (inspector)
    lc_routines_destroy(inspector->replayer.routines);
}

static double own_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static const struct lc_perf_event *partner_of(const struct lc_perf_event *sample,
                                              const struct lc_perf_events *events) {
  for (const struct lc_perf_event *next = sample + 1;
       next < events->items + events->count && next->time - sample->time <= LONGEST_PAIR; next++)
    if (next->type == PERF_RECORD_SAMPLE && next->tid == sample->tid)
      return next->time - sample->time >= SHORTEST_PAIR && lc_perf_event_is_in_user_code(next)
                 ? next
                 : NULL;
  return NULL;
}

// Keeps the latest sample of each stratum, as the program's memory is nearest to that.
static void nominate(struct lc_inspector *inspector, const struct lc_perf_event *sample,
                     const struct lc_perf_events *events, struct candidates *candidates,
                     struct lc_arena *arena) {
  struct lc_collector *collector = inspector->replayer.collector;
  const struct lc_sampled_process *process = lc_collector_process(collector, sample->pid);
  struct lc_code_place place = lc_collector_place(collector, process, sample->ip);
  if (!place.address)
    return;
  unsigned patience = inspector->budget->patience;
  struct lc_routine *routine = lc_routine_sampled(
      inspector->replayer.routines, place, place.file == process->mappings.items[0].file,
      patience + (patience ? (unsigned)(collector->sample_count / SAMPLES_PER_PATIENCE) : 0));
  uint32_t block = routine ? lc_routine_block_at(routine, place.address) : LC_NO_INDEX;
  if (block == LC_NO_INDEX || !routine->cfg.loops.count)
    return;
  struct lc_stratum *stratum =
      lc_logbook_add_sample(&inspector->logbook, routine, block, sample->time);
  size_t at = 0;
  while (at < candidates->count && candidates->items[at].stratum != stratum)
    at++;
  if (at == candidates->count)
    LC_PUSH(arena, candidates, {.routine = routine, .stratum = stratum});
  struct candidate *candidate = &candidates->items[at];
  candidate->sample = sample;
  candidate->bias = sample->ip - place.address;
  const struct lc_perf_event *partner = partner_of(sample, events);
  if (partner && sample->time > inspector->calm_from) {
    candidate->earlier = sample;
    candidate->later = partner;
  }
}

static void finish_watches(struct lc_inspector *inspector, bool all) {
  for (struct lc_watch *watch = inspector->watches; watch < inspector->watches + MOST_WATCHES;
       watch++)
    if (watch->branch && (all || lc_watch_is_done(watch))) {
      struct lc_branch seen = lc_watch_finish(watch);
      inspector->spent -= inspector->logbook.hit_seconds *
                          ((double)watch->hits - (double)(seen.taken + seen.not_taken));
      lc_logbook_add_branch(&inspector->logbook, watch->file, seen);
    }
}

// Threads that share a CPU hand their clocks to each other at no cost, until one has had an event
// of its own. From then on, each switch costs about as much as a hit.
static bool can_break(struct lc_inspector *inspector, uint32_t tid) {
  if (!inspector->logbook.hit_seconds)
    inspector->logbook.hit_seconds = lc_breakpoint_seconds();
  return inspector->logbook.hit_seconds * lc_thread_switch_rate(tid) <
         inspector->budget->for_switches;
}

// Books the cost of hits that are about to come.
static void expect_hits(struct lc_inspector *inspector, size_t hits) {
  double seconds = inspector->logbook.hit_seconds * (double)hits;
  inspector->spent += seconds;
  uint64_t now = lc_event_now();
  inspector->calm_from = LC_MAX(inspector->calm_from, now) + (uint64_t)(2e9 * seconds);
}

static bool is_watching(const struct lc_inspector *inspector) {
  for (size_t at = 0; at < MOST_WATCHES; at++)
    if (inspector->watches[at].branch)
      return true;
  return false;
}

// Of the branches that the replay could not decide, the one that was watched least.
static struct lc_op *neediest_branch(const struct lc_sighting *sighting) {
  struct lc_outcomes *best = NULL;
  LC_EACH (fork, sighting->forks)
    if ((*fork)->was_undecided && (!best || (*fork)->branch->watches < best->branch->watches))
      best = *fork;
  if (best)
    best->was_undecided = false;
  return best ? best->branch : NULL;
}

static void start_watches(struct lc_inspector *inspector, const struct candidate *candidate,
                          const struct lc_sighting *sighting) {
  const struct budget *budget = inspector->budget;
  for (size_t at = 0, started = 0; at < MOST_WATCHES && started < budget->watches_per_replay;
       at++) {
    struct lc_watch *watch = &inspector->watches[at];
    struct lc_op *branch = watch->branch ? NULL : neediest_branch(sighting);
    if (branch && can_break(inspector, candidate->sample->tid) &&
        lc_watch_start(watch, branch, candidate->sample->tid,
                       branch->insn.address + candidate->bias, budget->hits)) {
      watch->file = candidate->routine->file;
      branch->watches++;
      expect_hits(inspector, budget->hits);
      started++;
    }
  }
}

static struct lc_speed measure_speed(struct lc_inspector *inspector,
                                     const struct candidate *candidate) {
  struct lc_stratum *stratum = candidate->stratum;
  if (!candidate->later ||
      (stratum->failed_paces >= FAILED_PACES_TO_SPARE && stratum->replays % FAILED_PACES_TO_SPARE))
    return (struct lc_speed){0};
  struct lc_speed speed =
      lc_replay_speed(&inspector->replayer, candidate->earlier, candidate->later);
  stratum->failed_paces = speed.part ? 0 : stratum->failed_paces + 1;
  return speed;
}

static void read_stopwatch(struct lc_inspector *inspector, bool is_wanted) {
  if (!inspector->timed)
    return;
  LC_SCRATCH(scratch);
  struct lc_laps laps = lc_stopwatch_read(&inspector->stopwatch, &inspector->replayer, &scratch);
  LC_EACH (lap, laps)
    lc_logbook_add_lap(&inspector->logbook, inspector->timed, *lap);
  if (lc_stopwatch_is_spent(&inspector->stopwatch, is_wanted)) {
    lc_stopwatch_stop(&inspector->stopwatch);
    inspector->timed = NULL;
  }
}

// A stratum that needs it gets a turn whenever its replays have doubled.
static void start_stopwatch(struct lc_inspector *inspector, const struct candidate *candidate) {
  struct lc_stratum *stratum = candidate->stratum;
  size_t loop = (size_t)(stratum - candidate->routine->strata);
  if (loop == candidate->routine->cfg.loops.count ||
      (stratum->harvest.has_whole_call && stratum->harvest.speeds.count) ||
      stratum->replays < UINT64_C(2) << stratum->stopwatches)
    return;
  read_stopwatch(inspector, inspector->timed != stratum);
  if (inspector->timed || is_watching(inspector) || !can_break(inspector, candidate->sample->tid))
    return;
  stratum->stopwatches++;
  if (!lc_stopwatch_start(&inspector->stopwatch, &inspector->replayer, candidate->routine,
                          (uint32_t)loop, candidate->sample->tid, candidate->bias))
    return;
  inspector->timed = stratum;
  expect_hits(inspector, 2 * LC_LAPS);
}

static void inspect(struct lc_inspector *inspector, const struct candidate *candidate) {
  LC_SCRATCH(scratch);
  struct lc_sighting sighting = lc_replay(&inspector->replayer, candidate->sample,
                                          lc_stratum_window(candidate->stratum), &scratch);
  int trouble = lc_memory_trouble(inspector->replayer.memory);
  if (trouble == EPERM || trouble == ENOSYS)
    lc_notes_add(inspector->notes,
                 "some trip counts are missing, as the program's memory may not be read; allow "
                 "process_vm_readv (kernel.yama.ptrace_scope=1 does), or pass --no-trip-counts");
  LC_EACH (fork, sighting.forks)
    if ((*fork)->count)
      lc_logbook_add_branch(&inspector->logbook, candidate->routine->file,
                            lc_outcomes_tally(*fork));
  lc_logbook_add(&inspector->logbook, candidate->routine, candidate->stratum, sighting,
                 measure_speed(inspector, candidate));
  start_stopwatch(inspector, candidate);
  if (inspector->timed != candidate->stratum) // its hits would be timed too
    start_watches(inspector, candidate, &sighting);
}

// Replays grow with the root of a stratum's samples, so that small ones get some.
static double need_of(const struct candidate *candidate) {
  return (double)candidate->stratum->waiting / (candidate->stratum->replays + 0.1);
}

static int compare_needs(const void *left, const void *right) {
  return LC_COMPARE(need_of(right), need_of(left));
}

// A stratum's first replay needs only some credit. Others leave a reserve for first ones, and wait
// a while for a pair of samples.
static bool deserves(const struct budget *budget, const struct candidate *candidate,
                     double credit) {
  const struct lc_stratum *stratum = candidate->stratum;
  if (need_of(candidate) >= LONGEST_WAIT && stratum->waiting >= LONGEST_WAIT)
    return true;
  if (!stratum->replays)
    return credit > 0;
  if (candidate->later && !stratum->harvest.speeds.count &&
      stratum->failed_paces < FAILED_PACES_TO_SPARE)
    return credit > 0;
  bool awaits_pair = !candidate->later && stratum->failed_paces < FAILED_PACES_TO_SPARE;
  return credit > budget->allowance / 3 &&
         need_of(candidate) * budget->replays_per_sample > (awaits_pair ? 3 : 1);
}

void lc_inspector_take(struct lc_inspector *inspector, const struct lc_perf_events *events,
                       double seconds) {
  LC_SCRATCH(scratch);
  struct candidates candidates = {0};
  LC_EACH (event, *events)
    if (event->type == PERF_RECORD_SAMPLE && lc_perf_event_is_in_user_code(event))
      nominate(inspector, event, events, &candidates, &scratch);
  LC_SORT(candidates, compare_needs);
  double began = own_seconds();
  finish_watches(inspector, false);
  read_stopwatch(inspector, false);
  const struct budget *budget = inspector->budget;
  double earned = budget->allowance + budget->share * seconds;
  LC_EACH (candidate, candidates)
    if (deserves(budget, candidate, earned - inspector->spent - (own_seconds() - began)))
      inspect(inspector, candidate);
  inspector->spent += own_seconds() - began;
}

void lc_inspector_stop(struct lc_inspector *inspector) {
  finish_watches(inspector, true);
  lc_stopwatch_stop(&inspector->stopwatch);
}

void lc_inspector_finish(const struct lc_inspector *inspector, struct lc_recording *recording) {
  lc_logbook_close(&inspector->logbook, recording);
  recording->has_trip_counts = true;
}
