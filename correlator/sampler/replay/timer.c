// Each stratum gets speeds from three sources; speed.c and rates.c tell what becomes of them.
//
//   spans    from one sample to a much later one of the same thread, and on from there
//   pairs    the close samples that the two clocks give now and then
//   bursts   closer pairs yet, for loops whose entries end within the usual ones
//
// A stratum that has too few of these also has its drivers measured, from a second bucket of the
// same size; see drivers.c. If nothing gives it a speed, as in a deep nest, all that lies between
// the two samples of a burst's pair is replayed; see state_match.c.
//
// Speeds are paid from a token bucket, and a stratum may overdraw it by a small share of its own
// time. A span's replay may have to follow many calls, so the wait for the next grows with its
// cost. If one takes 2 ms, they start 32 ms of samples apart, and end up 800 ms apart.
#include "sampler/replay/timer.h"

#include "process/clock.h"
#include "sampler/core_timing.h"
#include "sampler/host.h"
#include "sampler/replay/rates.h"

#include <math.h>

// Between the two samples of a pair, in nanoseconds, and in times the cost of a sample.
enum { MIN_PAIR_GAP = 30000, MAX_PAIR_GAP = 1000000, MIN_GAP_IN_TICKS = 6 };
enum { NEEDED_PAIRS = 6 };
enum { ENOUGH_PAIRS = 16, ENOUGH_SPANS = 4, MAX_EARLY_PAIRS = 48, MIN_SAMPLES_PER_PAIR = 8 };
// An entry with fewer instructions is too short even for a burst.
enum { MIN_BURST_INSNS = 50000, MAX_BURST_PAIRS = 40 };
// The steps of a span's replay grow with the stratum's samples.
enum { MIN_SPAN_SAMPLES = 3, SPAN_STEPS_PER_SAMPLE = 3000, MAX_SPAN_STEPS = 300000 };
enum { NEEDED_SPAN_STEPS = 24000 };
enum { TRIES_BEFORE_DRIVER = 3, TRIES_UNDER_DRIVER = 3 };
enum { TRIES_BEFORE_MATCHING = 4, MIN_MATCHES = 4, MAX_FAILED_MATCHES = 3 };
// A span is futile if it starts with fewer instructions left.
enum { MIN_SPAN_INSNS = 10000000 };
// The wait for the next span, in times the cost of the last.
static const double first_wait = 16, wait_growth = 1.4, longest_wait = 400, futile_wait_growth = 3;
// A span's replay stops at a loop that has so many seconds left on any core.
static const double longest_span = 2;
static const double own_share = 0.008;
// A match of states takes about so long, so only a stratum with much time may have a few.
static const double match_seconds = 0.01, for_matches = 0.15;
// A lone sample finds the caches cold, and costs about so many times as much as one in a burst.
static const double cold_tick = 3;
// The share of a sample's cost that is not known.
static const double tick_doubt = 0.6;
// Of a gap's own time. What a fault costs is only roughly known.
static const double max_fault_share = 0.6, fault_doubt = 0.5;
// The share of a thread's time that having had a clock of its own may add to its switches.
static const double for_switches = 0.02;

// A thread's latest sample.
struct thread {
  struct lc_stratum *stratum;     // NULL if it has no loops
  struct lc_driven_sample sample; // its event is valid only if `time` is after `idle_from`
  uint64_t time;
};

static double seconds_of(const struct lc_timer *timer, const struct lc_stratum_timing *timing) {
  return (double)timing->samples * timer->seconds_per_sample;
}

// Spans that work are far more exact than pairs, for what they cost.
static bool has_spans(const struct lc_stratum_timing *timing) {
  return timing->trusted_spans >= ENOUGH_SPANS ||
         (timing->span_start && LC_LAST(timing->span_start->progress).counters.count &&
          timing->spans_tried <= 2 * ENOUGH_SPANS);
}

static bool is_in_need(const struct lc_stratum_timing *timing) {
  return timing->trusted_spans < ENOUGH_SPANS &&
         (timing->trusted_pairs < NEEDED_PAIRS || timing->trusted_spans || has_spans(timing));
}

// `spent` is the stratum's own, on pairs or on spans.
static bool can_spend(const struct lc_timer *timer, const struct lc_stratum_timing *timing,
                      double spent) {
  if (timer->spent < timer->earned)
    return timer->credit != LC_NO_CREDIT;
  return timer->credit >= (is_in_need(timing) ? LC_CREDIT_FOR_NEEDS : LC_CREDIT_FOR_ALL) &&
         spent < own_share * seconds_of(timer, timing);
}

static void spend_on_pairs(struct lc_timer *timer, struct lc_stratum *stratum, double seconds) {
  timer->spent += seconds;
  stratum->timing.spent_on_pairs += seconds;
}

static double tick_seconds(struct lc_timer *timer) {
  if (!timer->knows_tick)
    timer->tick_seconds = lc_tick_seconds();
  timer->knows_tick = true;
  return timer->tick_seconds;
}

static uint64_t shortest_gap(double tick) {
  return (uint64_t)fmax(MIN_PAIR_GAP, MIN_GAP_IN_TICKS * 1e9 * tick);
}

static size_t count_trusted(const struct lc_speeds *speeds) {
  LC_SCRATCH(scratch);
  return lc_speeds_trusted(speeds, &scratch).count;
}

static bool needs_pairs(const struct lc_stratum *stratum) {
  const struct lc_stratum_timing *timing = &stratum->timing;
  return timing->trusted_pairs < ENOUGH_PAIRS && !has_spans(timing);
}

static bool needs_matches(const struct lc_timer *timer, const struct lc_stratum_timing *timing) {
  return timer->credit == LC_CREDIT_FOR_ALL && timing->trusted_pairs < ENOUGH_PAIRS &&
         timing->trusted_spans < ENOUGH_SPANS &&
         timing->failed_matches < MAX_FAILED_MATCHES + timing->matches.count &&
         timing->spent_on_pairs + match_seconds < for_matches * seconds_of(timer, timing);
}

static bool needs_bursts(const struct lc_timer *timer, const struct lc_stratum *stratum) {
  const struct lc_stratum_timing *timing = &stratum->timing;
  if (timing->matches_states)
    return needs_matches(timer, timing);
  uint32_t most = timing->trusted_pairs ? MAX_BURST_PAIRS : MAX_BURST_PAIRS / 2;
  return timing->wants_bursts && needs_pairs(stratum) && timing->burst_pairs < most &&
         2 * timing->trusted_pairs < stratum->totals.pairs.count;
}

static void ask_for_bursts(struct lc_timer *timer, struct lc_stratum *stratum) {
  if (!stratum->timing.wants_bursts)
    LC_PUSH(timer->replayer->collector->arena, &timer->burst_strata, stratum);
  stratum->timing.wants_bursts = true;
}

static void add_pair(struct lc_stratum *stratum, struct lc_speed speed) {
  lc_stats_add_speed(stratum, &stratum->totals.pairs, speed);
  stratum->timing.trusted_pairs = count_trusted(&stratum->totals.pairs);
}

static double faults_between(const struct lc_perf_events *batch,
                             const struct lc_perf_event *earlier,
                             const struct lc_perf_event *later) {
  size_t low = 0;
  for (size_t high = batch->count; low < high;) {
    size_t middle = (low + high) / 2;
    if (batch->items[middle].time > earlier->time)
      high = middle;
    else
      low = middle + 1;
  }
  double faults = 0;
  for (; low < batch->count && batch->items[low].time < later->time; low++)
    if (batch->items[low].type == LC_RECORD_PAGE_FAULTS && batch->items[low].tid == later->tid)
      faults += LC_FAULTS_PER_RECORD;
  return faults;
}

// The time that a thread ran its own code between two samples, and the share that this may be off
// by.
struct gap {
  double seconds, doubt;
};

// The kernel may take many times as long for page faults as the loop that first touches the pages.
// The seconds are NaN where it has too much of the gap.
static struct gap gap_between(struct lc_timer *timer, const struct lc_perf_event *earlier,
                              const struct lc_perf_event *later, double tick) {
  double faults = faults_between(timer->batch, earlier, later);
  if (faults && !timer->fault_seconds)
    timer->fault_seconds = lc_page_fault_seconds();
  double in_kernel = faults * timer->fault_seconds;
  double seconds = 1e-9 * (double)(later->time - earlier->time) - tick - in_kernel;
  if (!(in_kernel < max_fault_share * seconds))
    return (struct gap){NAN, NAN};
  return (struct gap){seconds, (tick_doubt * tick + fault_doubt * in_kernel) / seconds};
}

static void try_pair(struct lc_timer *timer, struct lc_stratum *stratum,
                     const struct lc_perf_event *earlier, const struct lc_perf_event *later,
                     bool has_stayed, struct gap gap) {
  struct lc_stratum_timing *timing = &stratum->timing;
  timing->pairs_tried++;
  timing->samples_at_pair = timing->samples;
  double began = lc_thread_seconds();
  struct lc_speed speed;
  bool tells = lc_speed_of_pair(timer->replayer, stratum->function, &timing->loops, earlier,
                                has_stayed ? later : NULL, gap.seconds, &speed);
  spend_on_pairs(timer, stratum, lc_thread_seconds() - began);
  if (!tells)
    return;
  speed.doubt += gap.doubt;
  add_pair(stratum, speed);
  if (speed.limit < LC_MAX_INSN_RATE && speed.limit * gap.seconds >= MIN_BURST_INSNS)
    ask_for_bursts(timer, stratum);
}

// One match sees one place in the data, and cannot show how much the others differ. So the first
// few are held back until there are enough of them.
static void try_match(struct lc_timer *timer, struct lc_stratum *stratum,
                      const struct lc_perf_event *earlier, const struct lc_perf_event *later,
                      struct gap gap) {
  struct lc_stratum_timing *timing = &stratum->timing;
  double began = lc_thread_seconds();
  struct lc_speed speed;
  bool tells = lc_speed_by_state_match(timer->replayer, stratum->function, &timing->loops, earlier,
                                       later, gap.seconds, &speed);
  spend_on_pairs(timer, stratum, lc_thread_seconds() - began);
  timing->failed_matches += !tells;
  if (!tells)
    return;
  speed.doubt += gap.doubt;
  LC_PUSH(timer->replayer->collector->arena, &timing->matches, speed);
  if (timing->matches.count > MIN_MATCHES)
    add_pair(stratum, speed);
  else if (timing->matches.count == MIN_MATCHES)
    LC_EACH (match, timing->matches)
      add_pair(stratum, *match);
}

// Later on the wait grows with each try, so that the tries grow as the root of the samples.
static bool wants_pair(const struct lc_timer *timer, const struct lc_stratum *stratum) {
  const struct lc_stratum_timing *timing = &stratum->timing;
  uint64_t wait = MIN_SAMPLES_PER_PAIR + 2 * (uint64_t)timing->pairs_tried;
  if (needs_pairs(stratum) && timing->pairs_tried < MAX_EARLY_PAIRS)
    wait = 0;
  if (has_spans(timing))
    wait *= 4;
  return can_spend(timer, timing, timing->spent_on_pairs) &&
         timing->samples - timing->samples_at_pair >= wait;
}

static bool is_pair(struct lc_timer *timer, const struct thread *thread,
                    const struct lc_perf_event *sample) {
  uint64_t gap = sample->time - thread->time;
  return thread->stratum && thread->time > timer->idle_from && gap <= MAX_PAIR_GAP &&
         lc_perf_event_is_in_user_code(sample) &&
         !lc_was_armed(timer->intervals, sample->pid, thread->time, sample->time) &&
         gap >= shortest_gap(cold_tick * tick_seconds(timer));
}

static bool is_futile(const struct lc_progress *progress) {
  return !progress->count ||
         (!LC_LAST(*progress).counters.count && LC_LAST(*progress).insns_left < MIN_SPAN_INSNS);
}

static void plan_next_span(const struct lc_timer *timer, struct lc_stratum_timing *timing,
                           double cost) {
  double times = fmin(first_wait * pow(wait_growth, timing->spans_tried++), longest_wait);
  double samples = fmax(times * cost / timer->seconds_per_sample, 1 + timing->spans_tried);
  timing->span_wait = (uint64_t)(samples * pow(futile_wait_growth, timing->futile_spans));
  timing->samples_at_span = timing->samples;
}

static void try_span(struct lc_timer *timer, struct lc_stratum *stratum,
                     const struct lc_perf_event *sample) {
  struct lc_stratum_timing *timing = &stratum->timing;
  struct lc_progress progress = {.timed = timing->loops};
  uint32_t most = timer->credit == LC_CREDIT_FOR_ALL ? MAX_SPAN_STEPS : NEEDED_SPAN_STEPS;
  double began = lc_thread_seconds();
  lc_replay_progress(timer->replayer, sample, LC_MAX_INSN_RATE * longest_span,
                     (uint32_t)LC_MIN(SPAN_STEPS_PER_SAMPLE * timing->samples, most), &progress);
  double cost = lc_thread_seconds() - began;
  timer->spent += cost;
  timing->spent_on_spans += cost;
  timing->futile_spans = is_futile(&progress) ? timing->futile_spans + 1 : 0;
  plan_next_span(timer, timing, cost);
  if (timing->futile_spans)
    return;
  struct lc_span_start *start = timing->span_start;
  struct lc_speed speed;
  if (start && start->tid == sample->tid &&
      lc_speed_of_span(&start->progress, &progress, stratum->function,
                       1e-9 * (double)(sample->time - start->time),
                       (double)start->samples * timer->seconds_per_sample, &speed)) {
    lc_stats_add_speed(stratum, &stratum->totals.spans, speed);
    timing->trusted_spans = count_trusted(&stratum->totals.spans);
  }
  if (!start)
    timing->span_start = LC_NEW(timer->replayer->collector->arena, struct lc_span_start, 1);
  *timing->span_start = (struct lc_span_start){progress, sample->tid, .time = sample->time};
}

// A span waits for a sample of its own thread, but not for ever.
static bool wants_span(const struct lc_timer *timer, const struct lc_stratum_timing *timing,
                       uint32_t tid) {
  uint64_t wait = LC_MAX(timing->span_wait, MIN_SPAN_SAMPLES);
  if (timing->span_start && timing->span_start->tid != tid)
    wait *= 4;
  bool is_left_to_matches = timing->matches.count > timing->trusted_spans;
  return !is_left_to_matches && can_spend(timer, timing, timing->spent_on_spans) &&
         timing->samples - timing->samples_at_span >= wait;
}

static size_t count_of_loop(const struct lc_speeds *speeds, size_t timed) {
  size_t count = 0;
  LC_EACH (speed, *speeds)
    count += speed->has_advanced && speed->iterations[timed] > 0;
  return count;
}

static bool has_tried_in_vain(const struct lc_stratum_timing *timing, uint32_t tries) {
  return timing->spans_tried + timing->pairs_tried >= tries &&
         !(timing->trusted_spans + timing->trusted_pairs);
}

// Whether the stratum's own speeds are too few for the loop of its latest sample. A driver costs as
// much as the speeds of many strata, so by default it is the last resort.
static bool needs_driver(const struct lc_timer *timer, const struct lc_stratum *stratum) {
  const struct lc_stratum_timing *timing = &stratum->timing;
  if (timer->credit != LC_CREDIT_FOR_ALL ||
      (!timer->is_thorough && !has_tried_in_vain(timing, TRIES_BEFORE_DRIVER)))
    return false;
  size_t timed = lc_timed_loop_index(
      &timing->loops, stratum->function->cfg.blocks.items[stratum->latest_block].loop);
  if (timed == timing->loops.count)
    return true;
  return LC_MIN(timing->trusted_pairs, count_of_loop(&stratum->totals.pairs, timed)) <
             ENOUGH_PAIRS &&
         LC_MIN(timing->trusted_spans, count_of_loop(&stratum->totals.spans, timed)) < ENOUGH_SPANS;
}

// Under a driver, each stratum's replays would follow all the others again. So they stop unless the
// first few succeed.
static bool is_left_to_driver(const struct lc_stratum_timing *timing,
                              const struct lc_driven_sample *sample) {
  return has_tried_in_vain(timing, TRIES_UNDER_DRIVER) && lc_drivers_cover(sample);
}

static void see_pair(struct lc_timer *timer, const struct thread *thread,
                     const struct lc_driven_sample *later, bool has_stayed) {
  struct gap gap =
      gap_between(timer, thread->sample.event, later->event, cold_tick * tick_seconds(timer));
  if (isnan(gap.seconds))
    return;
  if (!is_left_to_driver(&thread->stratum->timing, &thread->sample) &&
      wants_pair(timer, thread->stratum))
    try_pair(timer, thread->stratum, thread->sample.event, later->event, has_stayed, gap);
  if (needs_driver(timer, thread->stratum))
    lc_drivers_see_pair(&timer->drivers, &thread->sample, later, gap.seconds, gap.doubt);
}

void lc_timer_see(struct lc_timer *timer, struct lc_stratum *stratum,
                  const struct lc_perf_event *sample) {
  struct thread *thread = lc_map_get(timer->replayer->collector->arena, &timer->threads,
                                     &sample->tid, sizeof sample->tid, sizeof *thread);
  struct lc_driven_sample driven = {.event = sample};
  if (stratum) {
    driven.function = stratum->function;
    driven.block = stratum->latest_block;
    driven.shares = stratum->timing.loops.count ? &stratum->drivers : NULL;
  }
  lc_drivers_count(&timer->drivers, &driven, &thread->sample.chain,
                   lc_was_armed(timer->intervals, sample->pid, sample->time, sample->time));
  if (is_pair(timer, thread, sample))
    see_pair(timer, thread, &driven, thread->stratum == stratum);
  if (stratum && !stratum->timing.loops.count)
    stratum = NULL;
  bool is_new_visit = thread->stratum != stratum;
  *thread = (struct thread){stratum, driven, sample->time};
  if (!stratum)
    return;
  struct lc_stratum_timing *timing = &stratum->timing;
  timing->samples++;
  timing->visits += is_new_visit;
  if (timing->span_start && timing->span_start->tid == sample->tid)
    timing->span_start->samples++;
  if (!stratum->replays) // trip counts come first
    return;
  if (has_tried_in_vain(timing, TRIES_BEFORE_MATCHING) && needs_matches(timer, timing) &&
      (!timing->wants_bursts || timing->burst_pairs >= TRIES_BEFORE_MATCHING)) {
    timing->matches_states = true;
    ask_for_bursts(timer, stratum);
  }
  if (needs_bursts(timer, stratum) && !is_left_to_driver(timing, &driven) &&
      can_spend(timer, timing, timing->spent_on_pairs)) {
    timer->bursts_for = stratum;
    timer->burst_tid = sample->tid;
  }
  if (!is_left_to_driver(timing, &driven) && wants_span(timer, timing, sample->tid))
    try_span(timer, stratum, sample);
  if (needs_driver(timer, stratum))
    lc_drivers_see_sample(&timer->drivers, &driven);
}

static bool is_in_stratum(const struct lc_timer *timer, const struct lc_perf_event *tick,
                          const struct lc_stratum *stratum) {
  struct lc_collector *collector = timer->replayer->collector;
  struct lc_code_place place =
      lc_collector_place(collector, lc_collector_process(collector, tick->pid), tick->ip);
  const struct lc_replay_function *function = stratum->function;
  uint32_t block = lc_replay_function_block_at(function, place.address);
  return place.file == function->file && block != LC_NO_INDEX &&
         lc_cfg_loop_holds(&function->cfg, (uint32_t)(stratum - function->strata), block);
}

// The ticks of a burst are evenly spaced, and could keep step with a loop's entries. So a stratum
// takes just one of its pairs, by chance. The first tick is cold, and left out.
static void take_burst(struct lc_timer *timer, struct lc_stratum *stratum,
                       const struct lc_perf_events *ticks, uint64_t period) {
  size_t starts[LC_BURST_TICKS], count = 0;
  for (size_t at = 1; at + 1 < LC_MIN(ticks->count, LC_BURST_TICKS); at++) {
    uint64_t gap = ticks->items[at + 1].time - ticks->items[at].time;
    if (gap > period - period / 4 && gap < period + period / 4 &&
        is_in_stratum(timer, &ticks->items[at], stratum) &&
        (!stratum->timing.matches_states || is_in_stratum(timer, &ticks->items[at + 1], stratum)))
      starts[count++] = at;
  }
  if (!count)
    return;
  const struct lc_perf_event *tick =
      &ticks->items[starts[lc_replayer_random(timer->replayer) % count]];
  stratum->timing.burst_pairs++;
  struct gap gap = gap_between(timer, tick, tick + 1, timer->tick_seconds);
  if (isnan(gap.seconds))
    return;
  if (stratum->timing.matches_states)
    try_match(timer, stratum, tick, tick + 1, gap);
  else
    try_pair(timer, stratum, tick, tick + 1, is_in_stratum(timer, tick + 1, stratum), gap);
}

static void end_burst(struct lc_timer *timer) {
  LC_SCRATCH(scratch);
  uint64_t period = timer->burst.period;
  double began = lc_thread_seconds();
  struct lc_perf_events ticks = lc_burst_end(&timer->burst, &scratch);
  spend_on_pairs(timer, timer->bursts_for,
                 lc_thread_seconds() - began + (double)ticks.count * timer->tick_seconds);
  if (ticks.count)
    timer->idle_from = LC_MAX(timer->idle_from, LC_LAST(ticks).time);
  LC_EACH (stratum, timer->burst_strata)
    if (needs_bursts(timer, *stratum))
      take_burst(timer, *stratum, &ticks, period);
}

void lc_timer_begin(struct lc_timer *timer, const struct lc_perf_events *batch, double earned,
                    enum lc_credit credit) {
  timer->batch = batch;
  timer->credit = credit;
  timer->earned = timer->drivers.earned = earned;
  if (timer->burst.period)
    end_burst(timer);
  timer->bursts_for = NULL;
}

static void start_burst(struct lc_timer *timer) {
  double began = lc_thread_seconds();
  uint64_t shortest = shortest_gap(timer->tick_seconds);
  if (timer->tick_seconds * lc_thread_switch_rate(timer->burst_tid) < for_switches)
    lc_burst_start(&timer->burst, timer->burst_tid,
                   shortest + lc_replayer_random(timer->replayer) % (shortest / 2));
  spend_on_pairs(timer, timer->bursts_for, lc_thread_seconds() - began);
}

void lc_timer_end(struct lc_timer *timer, bool may_start_burst) {
  if (may_start_burst && timer->bursts_for)
    start_burst(timer);
  timer->idle_from = lc_event_now();
}

void lc_timer_deinit(struct lc_timer *timer) {
  LC_SCRATCH(scratch);
  lc_burst_end(&timer->burst, &scratch);
}
