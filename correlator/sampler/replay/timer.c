// A loop's speed is the difference of its positions at two samples of one thread. There are three
// sources of those; speed.c and rates.c tell what becomes of them.
//
//   spans    from one sample to a much later one in the same entry, and on from there
//   pairs    the close samples that the two clocks give now and then
//   bursts   closer pairs yet, for loops whose entries end within the usual ones
//
// All loops of the nest around a sample are timed. If none of them has a speed that leads to the
// sample's own loop, so are the loops of its callers. The first that has one is then the driver of
// that loop, and gets censuses.
//
// The wait for a loop's next speed is a fixed share of its samples so far. So the cost grows as
// their logarithm, and no more than that share of them comes after the last speed.
#include "sampler/replay/timer.h"

#include "process/clock.h"
#include "sampler/host.h"
#include "sampler/replay/driver_replay.h"
#include "sampler/replay/loop_chain.h"
#include "sampler/replay/trip_tally.h"

#include <math.h>

enum { MAX_PAIR_GAP = 1000000 }; // in nanoseconds
// A span goes to another thread once its own has had no sample for so many nanoseconds.
enum { MIN_SPAN_SAMPLES = 4, SPAN_TIMEOUT = 200000000 };
// A breakpoint may slow a thread many times over, so a span can bear only a few such samples.
enum { MIN_SAMPLES_PER_ARMED = 12 };
// The wait is a loop's samples divided by one of the first three.
enum { SPEEDS_PER_SAMPLES = 24, FEWER_SPEEDS = 10, FUTILE_SPEEDS = 3, MIN_FUTILE_TRIES = 8 };
enum { ENOUGH_SPEEDS = 24 };
// An entry that runs less code than this is over within any pair.
enum { MIN_ENTRY_BYTES = 50000 };
// A loop is decoded for its first position, so it has to earn that with samples.
enum { BYTES_PER_SAMPLE = 400 };
enum { MIN_BURST_LEFT = 8, ENOUGH_PAIRS = 12, MAX_BURST_PAIRS = 24 };
// Bursts and censuses of their own are worth it for so many samples, and one in so many of all.
enum { MANY_SAMPLES = 16, SAMPLES_PER_MANY = 200 };
// A loop with fewer may still get a speed of its own.
enum { SAMPLES_TO_FIND_SPEED = 8 };
enum { MAX_FUTILE_CENSUSES = 10, CENSUSES_PER_SAMPLES = 12 };
enum { CENSUS_STEPS = 80000, CENSUS_STEPS_PER_SAMPLE = 2000, MAX_CENSUS_STEPS = 200000 };
// A driver is given up once so many censuses have failed, or have taken so long.
static const double max_futile_seconds = 0.007;
// The wait for the next census, in times the cost of the last.
static const double first_wait = 5, wait_growth = 1.5, longest_wait = 1000;
// With a larger error in a loop's count from the one around it, censuses may do better.
static const double max_parent_error = 0.2;
// In times the mean. The slower clock's period is 1.7 times that.
static const double max_sample_gap = 1.8;
// The share of a thread's time that having had a clock of its own may add to its switches.
static const double for_switches = 0.02;

// Token buckets: the seconds at the start, and per second of the program's.
static const struct {
  double allowance, share;
} budgets[] = {
    [LC_POSITIONS] = {0.015, 0.003}, [LC_BURSTS] = {0.006, 0.0015}, [LC_CENSUSES] = {0.02, 0.001}};
enum { THOROUGH_TIMES = 10 };

// A thread's latest sample in user code.
struct thread {
  const struct lc_perf_event *sample; // NULL after one in the kernel; it lasts as long as its batch
  uint64_t time;
  double mean_gap; // between the last few, in seconds
  struct lc_loop_chain chain;
  size_t timed_links; // so many of them were wanted
};

static struct thread *thread_of(struct lc_timer *timer, const struct lc_perf_event *sample) {
  return lc_map_get(timer->replayer->collector->arena, &timer->threads, &sample->tid,
                    sizeof sample->tid, sizeof(struct thread));
}

static double seconds_since(const struct thread *thread, const struct lc_perf_event *sample) {
  return thread->time ? 1e-9 * (double)(int64_t)(sample->time - thread->time) : 0;
}

static bool is_held_up(const struct lc_timer *timer, const struct thread *thread,
                       const struct lc_perf_event *sample) {
  return fmax(thread->mean_gap, seconds_since(thread, sample)) >
         max_sample_gap * timer->seconds_per_sample;
}

static double credit(const struct lc_timer *timer, enum lc_timer_work work) {
  double earned = budgets[work].allowance + budgets[work].share * timer->seconds;
  return (timer->is_thorough ? THOROUGH_TIMES : 1) * earned - timer->spent[work];
}

// Censuses

// Dear censuses leave some credit for cheap ones.
static bool is_census_due(const struct lc_timer *timer, const struct lc_timed_loop *driver) {
  return timer->may_replay && driver->driven > driver->next_census &&
         credit(timer, LC_CENSUSES) > driver->census_seconds;
}

// A sample, with its loops.
struct place {
  const struct lc_perf_event *sample;
  const struct lc_loop_chain *chain;
};

// A replay enters only the program and the module that it starts in.
static const struct lc_activation *census_start(struct place place,
                                                const struct lc_timed_loop *driver) {
  const struct lc_chain_link *link = place.chain->items;
  if (link->loop->loop.function->file == driver->loop.function->file)
    while (link->loop != driver)
      link++;
  return &link->call;
}

// Returns what a speed has in `census`.
static size_t take_census(struct lc_timer *timer, struct place place,
                          struct lc_timed_loop *driver) {
  struct lc_arena *arena = timer->replayer->collector->arena;
  uint64_t steps = CENSUS_STEPS + CENSUS_STEPS_PER_SAMPLE * driver->driven;
  // Censuses guess in different ways, which shows the counts that depend on it.
  static const enum lc_branch_direction guesses[] = {LC_TAKEN, LC_NOT_TAKEN, LC_UNDECIDED};
  struct lc_census census = {.guess = guesses[driver->censuses_tried % 3]};
  double began = lc_thread_seconds();
  bool is_taken =
      lc_replay_census(timer->replayer, place.sample, census_start(place, driver), driver->loop,
                       (uint32_t)LC_MIN(steps, MAX_CENSUS_STEPS), &census, arena);
  double cost = driver->census_seconds = lc_thread_seconds() - began;
  double times = fmin(first_wait * pow(wait_growth, driver->censuses_tried++), longest_wait);
  timer->spent[LC_CENSUSES] += cost;
  driver->spent_on_censuses += cost;
  driver->next_census =
      driver->driven + LC_MAX((uint64_t)(times * cost / timer->seconds_per_sample),
                              driver->driven / CENSUSES_PER_SAMPLES);
  if (!is_taken)
    return 0;
  census.read_at = lc_event_now();
  LC_PUSH(arena, &driver->censuses, census);
  return driver->censuses.count;
}

// A census reads memory some time after its sample. If the driver had ended by then, its data may
// have been freed and used again.
static void confirm_censuses(struct lc_timed_loop *driver, const struct lc_perf_event *sample) {
  while (driver->confirmed_censuses < driver->censuses.count &&
         driver->censuses.items[driver->confirmed_censuses].read_at < sample->time)
    driver->confirmed_censuses++;
}

// Speeds

// A counter may rise from one entry to the next, as a pointer into a matrix does. So where a loop's
// end is not known, the entries that replays have followed must bound it, or else it must be the
// outermost of its function. Returns the iterations left, or 0 if no speed can start here.
static double iterations_left(const struct lc_timed_loop *loop,
                              const struct lc_loop_position *position) {
  double left = position->left;
  if (position->is_open)
    left = fmin(left, lc_trip_tally_mean(loop->loop));
  bool is_inner = loop->loop.function->cfg.loops.items[loop->loop.loop].parent != LC_NO_INDEX;
  return left < 2 || (isinf(left) && is_inner) ? 0 : left;
}

static bool find_position(struct lc_timer *timer, const struct lc_perf_event *sample,
                          const struct lc_chain_link *link, struct lc_loop_position *position) {
  uint64_t began = lc_event_now();
  struct lc_timed_loop *loop = link->loop;
  bool is_found = lc_loop_position_at(timer->replayer, sample, &link->call, loop->loop, position);
  timer->spent[LC_POSITIONS] += 1e-9 * (double)(lc_event_now() - began);
  if (!is_found)
    return false;
  loop->positions++;
  loop->last_positions += position->left < 2;
  loop->most_left = fmax(loop->most_left, iterations_left(loop, position));
  if (!loop->length)
    loop->length = position->length;
  return true;
}

// `later` is NULL if the thread has left the loop. `place` is that of the later sample.
static void add_speed(struct lc_timer *timer, struct lc_timed_loop *loop,
                      struct lc_speed_series *series, const struct lc_loop_position *earlier,
                      const struct lc_loop_position *later, struct place place,
                      struct lc_speed speed) {
  speed.is_open = earlier->is_open;
  speed.left = iterations_left(loop, earlier);
  speed.iterations = later ? lc_iterations_between(earlier, later) : NAN;
  speed.outcome = later ? LC_HAS_RESTARTED : LC_HAS_LEFT;
  if (speed.iterations <= fmin(speed.left, 1 + lc_timed_loop_max_rate(loop) * speed.gap))
    speed.outcome = LC_HAS_ADVANCED;
  if (speed.outcome == LC_HAS_ADVANCED && is_census_due(timer, loop))
    speed.census = take_census(timer, place, loop);
  series->rises += speed.outcome == LC_HAS_ADVANCED && speed.iterations;
  series->falls += speed.outcome == LC_HAS_RESTARTED;
  speed.to = (double)loop->samples;
  LC_PUSH(timer->replayer->collector->arena, &series->speeds, speed);
  LC_SCRATCH(scratch);
  struct lc_speeds trusted =
      lc_speeds_trusted(&series->speeds, lc_timed_loop_max_rate(loop), &scratch);
  series->trusted = trusted.count;
  if (trusted.count)
    loop->latest_rate = LC_LAST(trusted).iterations / LC_LAST(trusted).gap;
}

static bool is_working(const struct lc_speed_series *series) {
  return series->trusted && 4 * series->trusted >= series->tries;
}

static bool has_speed(const struct lc_timed_loop *loop) {
  return is_working(&loop->pairs) || is_working(&loop->spans);
}

// Speeds that mostly go forwards will pass the sign test once they are enough.
static bool is_futile(const struct lc_speed_series *series) {
  bool is_promising = series->rises > 3 * series->falls && 4 * series->rises >= series->tries;
  return series->tries >= MIN_FUTILE_TRIES && 8 * series->trusted < series->tries && !is_promising;
}

static void plan_next_try(const struct lc_timer *timer, const struct lc_timed_loop *loop,
                          struct lc_speed_series *series, uint64_t least_wait) {
  series->tries++;
  bool is_in_need = series->trusted < ENOUGH_SPEEDS || timer->is_thorough;
  uint64_t speeds =
      is_in_need && credit(timer, LC_POSITIONS) > 0 ? SPEEDS_PER_SAMPLES : FEWER_SPEEDS;
  uint64_t wait =
      (loop->samples - loop->phase_start) / (is_futile(series) ? FUTILE_SPEEDS : speeds);
  series->next_try = loop->samples + LC_MAX(wait, least_wait);
}

// One loop may drive several kernels in turn, as a benchmark's harness does. Each needs as many
// speeds as the first had.
static void see_phase(struct lc_timed_loop *loop) {
  if (loop->phase_seen == loop->phase_start)
    return;
  loop->phase_seen = loop->phase_start;
  loop->pairs.next_try = loop->spans.next_try = 0;
  loop->driven = loop->next_census = loop->censuses_tried = 0;
}

static uint64_t bytes_of(struct lc_loop_ref loop) {
  const struct lc_cfg *cfg = &loop.function->cfg;
  uint64_t bytes = 0;
  LC_EACH (block, cfg->loops.items[loop.loop].blocks)
    bytes += cfg->blocks.items[*block].range.end - cfg->blocks.items[*block].range.start;
  return bytes;
}

// By the speed of a loop around it, or by the entries that replays have followed.
static bool is_too_short(const struct lc_timed_loop *loop) {
  const struct lc_replay_function *function = loop->loop.function;
  const struct lc_loop *loops = function->cfg.loops.items, *own = &loops[loop->loop.loop];
  for (uint32_t outer = own->parent; outer != LC_NO_INDEX; outer = loops[outer].parent)
    if (function->timed[outer].latest_rate * LC_MIN_PAIR_GAP > 1e9)
      return true;
  return !own->children.count && loop->samples == loop->own_samples &&
         lc_trip_tally_mean(loop->loop) * (double)bytes_of(loop->loop) < MIN_ENTRY_BYTES;
}

static bool is_due(const struct lc_timer *timer, const struct lc_timed_loop *loop,
                   const struct lc_speed_series *series) {
  bool can_wait = loop->pairs.trusted + loop->spans.trusted >= ENOUGH_PAIRS || is_futile(series);
  return loop->samples >= series->next_try && (timer->may_replay || !can_wait) &&
         !loop->is_recursive && !is_too_short(loop) &&
         (!is_futile(series) || credit(timer, LC_POSITIONS) > 0) &&
         (loop->length || loop->wanted * BYTES_PER_SAMPLE >= bytes_of(loop->loop));
}

// Spans

static void see_span(struct lc_timer *timer, struct place place, const struct lc_chain_link *link,
                     bool is_wanted) {
  const struct lc_perf_event *sample = place.sample;
  struct lc_timed_loop *loop = link->loop;
  struct lc_open_span *span = &loop->span;
  if (span->tid == sample->tid ? link->is_new : sample->time > span->seen_at + SPAN_TIMEOUT)
    span->tid = 0;
  if (span->tid == sample->tid) {
    span->samples++;
    span->armed += lc_was_armed(timer->intervals, sample->pid, sample->time, sample->time);
    span->seen_at = sample->time;
  }
  bool can_end = span->tid == sample->tid && span->samples >= MIN_SPAN_SAMPLES;
  bool can_start = !span->tid && !link->is_new && loop->samples > MIN_SPAN_SAMPLES * loop->visits;
  if (!is_wanted || !(can_start || can_end) || !is_due(timer, loop, &loop->spans))
    return;
  plan_next_try(timer, loop, &loop->spans, MIN_SPAN_SAMPLES);
  struct lc_loop_position position;
  span->tid = 0;
  if (!find_position(timer, sample, link, &position))
    return;
  if (can_end && span->armed * MIN_SAMPLES_PER_ARMED <= span->samples)
    add_speed(
        timer, loop, &loop->spans, &span->position, &position, place,
        (struct lc_speed){.gap = 1e-9 * (double)(sample->time - span->began),
                          .seconds = (double)span->samples *
                                     lc_seconds_less_tick(timer->costs, timer->seconds_per_sample),
                          .from = (double)span->from});
  if (iterations_left(loop, &position))
    *span = (struct lc_open_span){sample->tid, position, sample->time, sample->time,
                                  .from = loop->samples};
}

// Pairs

struct pair {
  const struct lc_perf_event *earlier;
  struct place later;
  struct lc_pair_gap gap;
};

// `link` is of the earlier sample.
static void try_pair(struct lc_timer *timer, const struct pair *pair,
                     const struct lc_chain_link *link) {
  struct lc_timed_loop *loop = link->loop;
  const struct lc_chain_link *later_link = lc_loop_chain_same_link(pair->later.chain, link);
  struct lc_loop_position earlier, later;
  if (!find_position(timer, pair->earlier, link, &earlier))
    return;
  if (!earlier.is_open && earlier.left >= 1)
    LC_PUSH(loop->loop.function->owner->arena, &loop->rests, (uint64_t)earlier.left);
  if (isnan(pair->gap.seconds) || !iterations_left(loop, &earlier) ||
      (later_link &&
       (later_link->is_presumed || !find_position(timer, pair->later.sample, later_link, &later))))
    return;
  add_speed(timer, loop, &loop->pairs, &earlier, later_link ? &later : NULL, pair->later,
            (struct lc_speed){.gap = pair->gap.seconds,
                              .seconds = pair->gap.seconds,
                              .doubt = pair->gap.doubt,
                              .has_faults = pair->gap.has_faults,
                              .from = (double)loop->samples});
}

static bool is_pair(struct lc_timer *timer, const struct thread *thread,
                    const struct lc_perf_event *sample) {
  uint64_t gap = sample->time - thread->time;
  return thread->sample && thread->timed_links && thread->time > timer->idle_from &&
         gap <= MAX_PAIR_GAP &&
         !lc_was_armed(timer->intervals, sample->pid, thread->time, sample->time) &&
         gap >= lc_shortest_gap(lc_lone_tick_seconds(timer->costs));
}

static void see_pair(struct lc_timer *timer, const struct thread *thread,
                     const struct lc_perf_event *sample, const struct lc_loop_chain *chain) {
  struct pair pair = {thread->sample,
                      {sample, chain},
                      lc_gap_between(timer->costs, timer->batch, thread->sample, sample,
                                     lc_lone_tick_seconds(timer->costs),
                                     is_held_up(timer, thread, sample))};
  for (size_t at = 0; at < thread->timed_links; at++) {
    const struct lc_chain_link *link = &thread->chain.items[at];
    const struct lc_chain_link *later = lc_loop_chain_same_link(chain, link);
    struct lc_timed_loop *loop = link->loop;
    loop->pair_starts++;
    loop->pair_losses += later && later->is_presumed;
    if (is_due(timer, loop, &loop->pairs)) {
      plan_next_try(timer, loop, &loop->pairs, 0);
      try_pair(timer, &pair, link);
    }
  }
}

// Which loops to time

static bool are_many(const struct lc_timer *timer, uint64_t samples) {
  return samples >= MANY_SAMPLES + timer->replayer->collector->sample_count / SAMPLES_PER_MANY;
}

static bool can_count(const struct lc_timed_loop *loop) {
  return loop->censuses.count || (loop->censuses_tried < MAX_FUTILE_CENSUSES &&
                                  loop->spent_on_censuses < max_futile_seconds);
}

// The link whose speed gives that of the chain's first loop: its own, that of a loop around it by
// the trip counts between them, or a driver's.
struct source {
  const struct lc_chain_link *link; // or NULL
  struct lc_timed_loop *driver;     // its loop, if that is one
};

static struct source source_of(const struct lc_loop_chain *chain) {
  bool needs_driver = false;
  LC_EACH (link, *chain) {
    if (link->is_presumed)
      break;
    if (needs_driver ? has_speed(link->loop) && can_count(link->loop) : has_speed(link->loop))
      return (struct source){link, needs_driver ? link->loop : NULL};
    needs_driver |= lc_trip_tally_per_parent(link->loop->loop).error > max_parent_error;
  }
  return (struct source){0};
}

// Up to the end of the nest that holds the source.
static size_t count_wanted(const struct lc_loop_chain *chain, const struct lc_chain_link *source) {
  size_t count = 0;
  LC_EACH (link, *chain) {
    if (link->is_presumed ||
        (source && link > source && link->call.address != source->call.address))
      break;
    count++;
  }
  return count;
}

// A driver with no speeds, as one that ends on a floating-point time, can do with those of another
// loop under it.
static void offer_reference(const struct lc_loop_chain *chain, const struct lc_chain_link *source) {
  LC_EACH (link, *chain)
    link->loop->has_reference |= link > source && !link->is_presumed;
}

static void count_by_reference(struct lc_timer *timer, struct place place) {
  LC_EACH (link, *place.chain)
    if (!link->is_presumed && link->loop->has_reference && can_count(link->loop)) {
      if (are_many(timer, ++link->loop->driven) && is_census_due(timer, link->loop))
        take_census(timer, place, link->loop);
      return;
    }
}

// Bursts

static bool needs_bursts(const struct lc_timer *timer, const struct lc_timed_loop *loop) {
  return loop->most_left >= MIN_BURST_LEFT && are_many(timer, loop->wanted) &&
         !is_too_short(loop) && !is_working(&loop->spans) && loop->pairs.trusted < ENOUGH_PAIRS &&
         loop->burst_pairs < MAX_BURST_PAIRS + 2 * loop->pairs.trusted;
}

// The ticks of a burst are evenly spaced, and could keep step with a loop's entries. So a loop
// takes just one of its pairs. The first tick is cold, and left out.
static void take_burst(struct lc_timer *timer, const struct lc_perf_events *ticks,
                       uint64_t period) {
  struct lc_loop_chain chains[2] = {0};
  timer->bursts++;
  for (size_t at = 1; at < ticks->count; at++) {
    const struct lc_perf_event *tick = &ticks->items[at];
    struct lc_loop_chain *chain = &chains[at % 2], *previous = &chains[!(at % 2)];
    lc_loop_chain_find(timer->replayer, tick, true, previous, chain);
    uint64_t gap = tick->time - tick[-1].time;
    if (gap <= period - period / 4 || gap >= period + period / 4)
      continue;
    struct pair pair = {tick - 1,
                        {tick, chain},
                        lc_gap_between(timer->costs, timer->batch, tick - 1, tick,
                                       timer->costs->tick_seconds,
                                       is_held_up(timer, thread_of(timer, tick), tick))};
    size_t wanted = count_wanted(previous, source_of(previous).link);
    LC_EACH (link, *previous)
      if (link < previous->items + wanted && needs_bursts(timer, link->loop) &&
          link->loop->last_burst != timer->bursts) {
        link->loop->last_burst = timer->bursts;
        link->loop->burst_pairs++;
        try_pair(timer, &pair, link);
      }
  }
}

static void end_burst(struct lc_timer *timer) {
  LC_SCRATCH(scratch);
  uint64_t period = timer->burst.period;
  double began = lc_thread_seconds();
  struct lc_perf_events ticks = lc_burst_end(&timer->burst, &scratch);
  timer->spent[LC_BURSTS] +=
      lc_thread_seconds() - began + (double)ticks.count * timer->costs->tick_seconds;
  if (ticks.count)
    timer->idle_from = LC_MAX(timer->idle_from, LC_LAST(ticks).time);
  take_burst(timer, &ticks, period);
}

static void start_burst(struct lc_timer *timer) {
  uint64_t shortest = lc_shortest_gap(lc_burst_tick_seconds(timer->costs));
  double began = lc_thread_seconds();
  if (timer->costs->tick_seconds * lc_thread_switch_rate(timer->burst_tid) < for_switches)
    lc_burst_start(&timer->burst, timer->burst_tid,
                   shortest + lc_replayer_random(timer->replayer) % (shortest / 2));
  timer->spent[LC_BURSTS] += lc_thread_seconds() - began;
}

// Samples

void lc_timer_begin(struct lc_timer *timer, const struct lc_perf_events *batch, double seconds,
                    bool may_replay) {
  timer->batch = batch;
  timer->may_replay = may_replay;
  timer->seconds = seconds;
  if (timer->burst.period)
    end_burst(timer);
  timer->burst_tid = 0;
}

void lc_timer_see(struct lc_timer *timer, const struct lc_perf_event *sample, bool is_replayed) {
  struct thread *thread = thread_of(timer, sample);
  if (!lc_perf_event_is_in_user_code(sample)) {
    thread->sample = NULL;
    return;
  }
  struct lc_loop_chain chain;
  lc_loop_chain_find(timer->replayer, sample, is_replayed, &thread->chain, &chain);
  lc_loop_chain_count(&chain);
  if (is_pair(timer, thread, sample))
    see_pair(timer, thread, sample, &chain);
  struct source source = source_of(&chain);
  double mean_gap = (thread->mean_gap + seconds_since(thread, sample)) / 2;
  *thread =
      (struct thread){sample, sample->time, mean_gap, chain, count_wanted(&chain, source.link)};
  for (size_t at = 0; at < chain.count && !chain.items[at].is_presumed; at++) {
    struct lc_timed_loop *loop = chain.items[at].loop;
    see_phase(loop);
    confirm_censuses(loop, sample);
    loop->wanted += at < thread->timed_links;
    see_span(timer, (struct place){sample, &chain}, &chain.items[at], at < thread->timed_links);
    if ((!source.link || source.link->loop == loop) && needs_bursts(timer, loop))
      timer->burst_tid = sample->tid;
  }
  if (source.driver)
    source.driver->driven++;
  else if (source.link)
    offer_reference(&chain, source.link);
  else if (thread->timed_links && chain.items[0].loop->wanted > SAMPLES_TO_FIND_SPEED)
    count_by_reference(timer, (struct place){sample, &chain});
}

void lc_timer_end(struct lc_timer *timer, bool may_start_burst) {
  if (may_start_burst && timer->burst_tid && credit(timer, LC_BURSTS) > 0)
    start_burst(timer);
  timer->idle_from = lc_event_now();
}

void lc_timer_deinit(struct lc_timer *timer) {
  LC_SCRATCH(scratch);
  lc_burst_end(&timer->burst, &scratch);
}
