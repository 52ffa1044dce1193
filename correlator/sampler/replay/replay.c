// Trip counts. Samples fall by time, so the entry that a sample interrupts tends to be a long one:
// this is the inspection paradox. A replay therefore counts the paths that follow the sample, per
// instruction run. Say one phase has entries of 10 instructions, and another as many of 1000. The
// long ones get 100 times the samples, but a window of 4000 instructions holds 400 short entries or
// 4 long ones, so both come out with the same weight. That holds only if the window is chosen
// before the replay sees what is in it.
#include "sampler/replay/replay.h"

#include "profile/observed_path.h"
#include "sampler/replay/frames.h"
#include "sampler/replay/walk.h"

#include <math.h>

// In step budgets: the most that a replay runs in all, and the most for its window.
enum { MAX_BUDGETS = 6, MAX_WINDOW_BUDGETS = 3 };
enum { MAX_BLIND_GUESSES = 16 };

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
  // The rest gives no outcomes, and floats would take most of its time.
  state.fast_forwards = state.emulator.ignores_vectors = true;
  state.emulator.vectors.are_followed = false;
  while (can_go_on(&state) && awaits_path(&state))
    lc_walk_advance(&state);
  lc_frames_abandon(&state);
  weigh_paths(&state, window);
  state.result.owners = state.owners;
  return state.result;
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
