// Trip counts. Samples fall by time, so the entry that a sample interrupts tends to be a long one:
// this is the inspection paradox. A replay therefore counts the paths that follow the sample, per
// instruction run. Say one phase has entries of 10 instructions, and another as many of 1000. The
// long ones get 100 times the samples, but a window of 4000 instructions holds 400 short entries or
// 4 long ones, so both come out with the same weight. That holds only if the window is chosen
// before the replay sees what is in it.
//
// Speeds. Two samples of one thread come close together, and a replay from each finds what is left
// of a loop around it. If 90,000 iterations are left at the first and 84,000 at the second, 0.4 ms
// later, the loop runs 15 million a second. Both must be in the same entry, which is certain only
// if no core could finish the first's rest in between: here that takes 8 million instructions.
#include "sampler/replay/replay.h"

#include "profile/observed_path.h"
#include "sampler/replay/frames.h"
#include "sampler/replay/walk.h"

#include <math.h>

// In step budgets: the most that a replay runs in all, and the most for its window.
enum { MAX_BUDGETS = 6, MAX_WINDOW_BUDGETS = 3 };
enum { MAX_SPEED_STEPS = 16000, MAX_BLIND_GUESSES = 16 };

// Instructions per second. No core is faster than the maximum; below the minimum the thread slept.
static const double max_insn_rate = 20e9, min_insn_rate = 5e6;
// A skipped call takes unknown time; with fewer than this per instruction it is overlooked.
static const double max_skipped_calls = 1e-3;

static bool can_go_on(const struct lc_replay_state *state) {
  return !state->is_over && state->emulator.steps < MAX_BUDGETS * state->replayer->step_budget;
}

static bool awaits_path(const struct lc_replay_state *state) {
  for (const struct lc_replay_frame *frame = state->replayer->frames; frame <= state->top; frame++)
    if (frame->is_counted)
      return true;
  return state->owners[0].counted + state->owners[0].invalid < 2;
}

// The instructions during which an owner's paths were counted. If the path that was under way was
// longer than all that followed, its own length counts instead.
static double span_of(const struct lc_owner *owner, double window) {
  return fmax(fmax(owner->last_end, window) - owner->first_end, fmax(owner->first_end, 1));
}

static void weigh_paths(struct lc_replay_state *state, double window) {
  LC_EACH (seen, state->paths) {
    const struct lc_owner *owner = seen->owner;
    if (seen->path.kind == LC_OBSERVED_PATH_REST && owner->counted)
      continue;
    if (lc_observed_path_is_complete(&seen->path))
      seen->path.weight = (1 + (double)owner->invalid / owner->counted) / span_of(owner, window);
    else
      seen->path.weight = 1 / fmax(fmax(seen->end, window), 1);
    LC_PUSH(state->arena, &state->result.paths, seen->path);
  }
}

struct lc_replay_result lc_replay(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                                  double window, struct lc_arena *arena) {
  struct lc_replay_state state = {.replayer = replayer, .arena = arena};
  if (!lc_walk_start(&state, sample))
    return state.result;
  uint32_t max_steps = (window ? MAX_WINDOW_BUDGETS : 1) * replayer->step_budget;
  while (can_go_on(&state) && state.emulator.steps < max_steps &&
         state.blind_guesses < MAX_BLIND_GUESSES && (!window || state.counts.own < window))
    lc_walk_advance(&state);
  window = state.counts.own;
  if (!state.is_over && state.blind_guesses < MAX_BLIND_GUESSES)
    state.result.reach = window * replayer->step_budget / state.emulator.steps;
  state.fast_forwards = true;
  while (can_go_on(&state) && awaits_path(&state))
    lc_walk_advance(&state);
  lc_frames_abandon(&state);
  weigh_paths(&state, window);
  return state.result;
}

static bool is_mostly_own(struct lc_insn_counts counts) {
  return counts.own >= counts.all / 2 && counts.skipped_calls <= max_skipped_calls * counts.all;
}

static bool is_same_loop(const struct lc_loop_progress *a, const struct lc_loop_progress *b) {
  return a->function == b->function && a->loop == b->loop;
}

// Fast-forwards out of the loops around the sample until it has left `loop`, or if that is NULL, a
// loop that had `length` instructions left. Returns the progress of that loop, or NULL.
static const struct lc_loop_progress *leave_loops(struct lc_replay_state *state,
                                                  const struct lc_perf_event *sample,
                                                  const struct lc_loop_progress *loop,
                                                  double length) {
  if (!lc_walk_start(state, sample))
    return NULL;
  for (size_t seen = 0;
       can_go_on(state) && state->emulator.steps < MAX_SPEED_STEPS && !state->has_lost_count;) {
    lc_walk_advance(state);
    for (; seen < state->progress.count && !state->has_lost_count; seen++) {
      const struct lc_loop_progress *progress = &state->progress.items[seen];
      if (loop ? is_same_loop(loop, progress) : progress->end.all >= length)
        return progress;
    }
  }
  return NULL;
}

// What ran between two points of one entry to a loop.
static struct lc_insn_counts between(const struct lc_loop_progress *a,
                                     const struct lc_loop_progress *b) {
  double half = ((double)a->iterations_left - (double)b->iterations_left) / 2;
  struct lc_insn_counts ran = lc_counts_plus(a->first_arrival, -1, b->first_arrival);
  ran = lc_counts_plus(ran, half, a->typical);
  return lc_counts_plus(ran, half, b->typical.all ? b->typical : a->typical);
}

struct lc_speed lc_replay_speed(struct lc_replayer *replayer, const struct lc_perf_event *earlier,
                                const struct lc_perf_event *later) {
  LC_SCRATCH(scratch);
  double seconds = (double)(later->time - earlier->time) * 1e-9;
  struct lc_replay_state first = {.replayer = replayer, .fast_forwards = true, .arena = &scratch},
                         second = first;
  const struct lc_loop_progress *a = leave_loops(&first, earlier, NULL, max_insn_rate * seconds);
  if (!a || !is_mostly_own(a->end))
    return (struct lc_speed){0};
  const struct lc_loop_progress *b = leave_loops(&second, later, a, 0);
  // Each replay has counted instructions for its own sample's function and nest.
  if (!b || second.sampled != first.sampled || second.nest != first.nest)
    return (struct lc_speed){0};
  // Where both samples are in the same iteration, the loop inside it is the finer measure.
  for (; a->iterations_left == b->iterations_left && a > first.progress.items &&
         b > second.progress.items && is_same_loop(a - 1, b - 1);
       a--, b--) {
  }
  struct lc_insn_counts ran = between(a, b);
  // A loop in a caller measures the sampled function's whole nest.
  struct lc_speed speed = {first.nest, ran.iterations, ran.in_nest / ran.own};
  if (a->function == first.sampled)
    speed = (struct lc_speed){a->loop, ran.all / a->typical.all, 1};
  bool is_sane = speed.per_second >= 1 && isfinite(speed.per_second) && speed.part > 0 &&
                 ran.all > min_insn_rate * seconds && ran.all < max_insn_rate * seconds;
  speed.per_second *= ran.all / ran.own / seconds;
  return is_sane ? speed : (struct lc_speed){0};
}

static bool ends_entry(struct lc_replay_state *state, bool ran_loop) {
  const struct lc_replay_frame *call = state->replayer->frames;
  if (state->top != call)
    return false;
  return !state->sampled->cfg.blocks.items[call->block].successors.count ||
         (ran_loop && lc_replay_function_last_call(state->sampled, call->block));
}

struct lc_watched_entry lc_replay_entry(struct lc_replayer *replayer,
                                        const struct lc_perf_event *start, struct lc_arena *arena) {
  struct lc_replay_state state = {.replayer = replayer, .fast_forwards = true, .arena = arena};
  if (!lc_walk_start(&state, start))
    return (struct lc_watched_entry){0};
  struct lc_replay_frame *call = replayer->frames;
  call->is_counted = true;
  call->nodes[call->node_count++] =
      (struct lc_path_node){state.sampled->cfg.blocks.items[call->block].range.start, 0};
  for (bool ran_loop = false; !ends_entry(&state, ran_loop);) {
    if (!can_go_on(&state))
      return (struct lc_watched_entry){0};
    ran_loop |= state.top > call && call[1].loop != LC_NO_INDEX;
    lc_walk_advance(&state);
  }
  if (!lc_frame_is_trustworthy(call))
    return (struct lc_watched_entry){0};
  return (struct lc_watched_entry){lc_frame_path(call, arena), state.counts.own};
}
