// Samples fall by time, so the entry that a sample interrupts tends to be a long one. A replay
// therefore counts the passages that follow it, per instruction run: where entries are short it
// gets many per instruction, where they are long few, and over all samples each entry counts once.
// That holds only if the window is chosen before the replay sees what is in it.
#include "profile/observed_path.h"
#include "sampler/replay/state.h"

#include <math.h>

enum {
  HURRY_PER_DETAIL_LEVEL = 5,
  MAX_STRETCH = 3,
  LONGEST_CLIMB = 16000,
  MAX_DOUBTS = 16,
  MAX_PERIOD = 32
};

// No core runs faster, so a loop with this much left is still in the same entry a moment later.
static const double max_pace = 20e9;
static const double min_pace = 5e6;
// A skipped call takes unknown time; with fewer than this per instruction it is overlooked.
static const double max_skipped_calls = 1e-3;

void lc_replayer_init(struct lc_replayer *replayer, struct lc_collector *collector,
                      struct lc_replay_functions *routines, uint32_t detail_level) {
  *replayer = (struct lc_replayer){
      .collector = collector,
      .routines = routines,
      .memory = lc_memory_create(collector->arena),
      .levels = LC_NEW(collector->arena, struct lc_replay_frame, LC_MAX_LEVELS),
      .detail_level = detail_level};
}

static bool can_go_on(const struct lc_replay_state *run) {
  return !run->is_over &&
         run->emulator.steps < (1 + HURRY_PER_DETAIL_LEVEL) * run->replayer->detail_level;
}

static bool awaits_passage(const struct lc_replay_state *run) {
  for (const struct lc_replay_frame *level = run->replayer->levels; level <= run->top; level++)
    if (level->is_counted)
      return true;
  return run->owners[0].counted + run->owners[0].spoilt < 2;
}

// The instructions during which an owner's passages were counted. If the one under way was longer
// than all that followed, that is where its time goes.
static double span_of(const struct lc_owner *owner, double window) {
  return fmax(fmax(owner->last_end, window) - owner->first_end, fmax(owner->first_end, 1));
}

static void weigh_passages(struct lc_replay_state *run, double window) {
  LC_EACH (seen, run->passages) {
    const struct lc_owner *owner = seen->owner;
    if (seen->passage.kind == LC_OBSERVED_PATH_REST && owner->counted)
      continue;
    seen->passage.weight =
        seen->passage.kind >= LC_OBSERVED_PATH_REST
            ? 1 / fmax(fmax(seen->end, window), 1)
            : (1 + (double)owner->spoilt / owner->counted) / span_of(owner, window);
    LC_PUSH(run->arena, &run->sighting.passages, seen->passage);
  }
}

struct lc_replay_result lc_replay(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                                  double window, struct lc_arena *arena) {
  struct lc_replay_state run = {.replayer = replayer, .arena = arena};
  if (!lc_replay_state_start(&run, sample))
    return run.sighting;
  uint32_t max_steps = (window ? MAX_STRETCH : 1) * replayer->detail_level;
  while (can_go_on(&run) && run.emulator.steps < max_steps && run.doubts < MAX_DOUBTS &&
         (!window || run.clock.at_home < window))
    lc_replay_state_advance(&run);
  window = run.clock.at_home;
  if (!run.is_over && run.doubts < MAX_DOUBTS)
    run.sighting.reach = window * replayer->detail_level / run.emulator.steps;
  run.hurries = true;
  while (can_go_on(&run) && awaits_passage(&run))
    lc_replay_state_advance(&run);
  lc_replay_state_abandon(&run);
  weigh_passages(&run, window);
  return run.sighting;
}

static bool is_mostly_at_home(struct lc_clock clock) {
  return clock.at_home >= clock.all / 2 && clock.skipped_calls <= max_skipped_calls * clock.all;
}

static bool is_same_loop(const struct lc_loop_progress *a, const struct lc_loop_progress *b) {
  return a->routine == b->routine && a->loop == b->loop;
}

// Hurries out of the loops around the sample until it has left `loop`, or if that is NULL, one that
// had `length` instructions left. Returns its reading, or NULL.
static const struct lc_loop_progress *climb(struct lc_replay_state *run,
                                            const struct lc_perf_event *sample,
                                            const struct lc_loop_progress *loop, double length) {
  if (!lc_replay_state_start(run, sample))
    return NULL;
  for (size_t seen = 0;
       can_go_on(run) && run->emulator.steps < LONGEST_CLIMB && !run->is_unclocked;) {
    lc_replay_state_advance(run);
    for (; seen < run->readings.count && !run->is_unclocked; seen++) {
      const struct lc_loop_progress *reading = &run->readings.items[seen];
      if (loop ? is_same_loop(loop, reading) : reading->end.all >= length)
        return reading;
    }
  }
  return NULL;
}

// What ran from one reading to a later one of the same stay in a loop.
static struct lc_clock between(const struct lc_loop_progress *a, const struct lc_loop_progress *b) {
  double half = ((double)a->iterations_left - (double)b->iterations_left) / 2;
  struct lc_clock ran = lc_clock_plus(a->first_arrival, -1, b->first_arrival);
  ran = lc_clock_plus(ran, half, a->typical);
  return lc_clock_plus(ran, half, b->typical.all ? b->typical : a->typical);
}

// With the turns in all, not yet per second. An odometer in a caller times the whole nest.
static struct lc_speed speed_of(const struct lc_replay_state *run,
                                const struct lc_loop_progress *odometer, struct lc_clock ran) {
  struct lc_speed speed =
      odometer->routine == run->home
          ? (struct lc_speed){odometer->loop, ran.all / odometer->typical.all, 1}
          : (struct lc_speed){run->nest, ran.turns, ran.in_nest / ran.at_home};
  return speed.turns_per_second >= 1 && isfinite(speed.turns_per_second) ? speed
                                                                         : (struct lc_speed){0};
}

// The loops' counters work as an odometer: what was left at one sample, less what was left at the
// next, is what ran in between.
struct lc_speed lc_replay_speed(struct lc_replayer *replayer, const struct lc_perf_event *earlier,
                                const struct lc_perf_event *later) {
  LC_SCRATCH(scratch);
  double seconds = (double)(later->time - earlier->time) * 1e-9;
  struct lc_replay_state first = {.replayer = replayer, .hurries = true, .arena = &scratch},
                         second = first;
  const struct lc_loop_progress *a = climb(&first, earlier, NULL, max_pace * seconds);
  const struct lc_loop_progress *b =
      a && is_mostly_at_home(a->end) ? climb(&second, later, a, 0) : NULL;
  if (!b)
    return (struct lc_speed){0};
  // Where both are in the same iteration, the loop inside it is the finer odometer.
  for (; a->iterations_left == b->iterations_left && a > first.readings.items &&
         b > second.readings.items && is_same_loop(a - 1, b - 1);
       a--, b--) {
  }
  // A clock counts for its own sample's home and nest.
  if (second.home != first.home || second.nest != first.nest)
    return (struct lc_speed){0};
  struct lc_clock ran = between(a, b);
  struct lc_speed speed = speed_of(&first, a, ran);
  speed.turns_per_second *= ran.all / ran.at_home / seconds;
  bool is_sane = ran.all > min_pace * seconds && ran.all < max_pace * seconds && speed.part > 0;
  return is_sane ? speed : (struct lc_speed){0};
}

static bool ends_lap(struct lc_replay_state *run, bool ran_loop) {
  const struct lc_replay_frame *call = run->replayer->levels;
  if (run->top != call)
    return false;
  return !run->home->cfg.blocks.items[call->block].successors.count ||
         (ran_loop &&
          lc_replay_function_last_call(run->replayer->routines, run->home, call->block));
}

// The one that the first call is in; LC_NO_INDEX for none.
static uint32_t outermost_loop(const struct lc_replay_state *run) {
  return run->top > run->replayer->levels ? run->replayer->levels[1].loop : LC_NO_INDEX;
}

struct lc_timed_entry lc_replay_timed_entry(struct lc_replayer *replayer,
                                            const struct lc_perf_event *start,
                                            struct lc_arena *arena) {
  struct lc_replay_state run = {.replayer = replayer, .hurries = true, .arena = arena};
  struct lc_timed_entry lap = {0};
  if (!lc_replay_state_start(&run, start))
    return lap;
  struct lc_replay_frame *call = replayer->levels;
  call->is_counted = true;
  call->stops[call->stop_count++] =
      (struct lc_path_node){run.home->cfg.blocks.items[call->block].range.start, 0};
  for (bool ran_loop = false; !ends_lap(&run, ran_loop);) {
    if (!can_go_on(&run))
      return (struct lc_timed_entry){0};
    ran_loop |= outermost_loop(&run) != LC_NO_INDEX;
    lc_replay_state_advance(&run);
  }
  if (lc_replay_frame_is_trustworthy(call)) {
    lap.passage = lc_replay_frame_observed_path(
        call, call->holds_bound ? LC_OBSERVED_PATH_BOUND : LC_OBSERVED_PATH_WHOLE, call->stops,
        call->stop_count, arena);
    lap.length = run.clock.at_home;
  }
  return lap;
}

// The predictor is the better of two: the commoner side, or the outcome of some period ago. Over so
// many periods one is always a little better by chance, so it has to halve the misses.
struct lc_branch lc_outcomes_tally(const struct lc_outcomes *outcomes) {
  struct lc_branch branch = {.address = outcomes->branch->insn.address};
  size_t count = outcomes->count;
  for (size_t at = 0; at < count; at++)
    branch.taken += outcomes->taken[at];
  branch.not_taken = count - branch.taken;
  uint64_t by_side = branch.missed = LC_MIN(branch.taken, branch.not_taken);
  for (size_t period = 1; period <= MAX_PERIOD && 3 * period <= count && branch.missed; period++) {
    uint64_t missed = 0;
    for (size_t at = period; at < count; at++)
      missed += outcomes->taken[at] != outcomes->taken[at - period];
    missed = missed * count / (count - period);
    if (2 * missed < by_side)
      branch.missed = LC_MIN(branch.missed, missed);
  }
  return branch;
}
