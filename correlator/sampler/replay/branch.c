// Most branches follow from the flags. One that tests a float which the sample lacks, or a skipped
// call's result, has to be guessed. If a breakpoint saw it taken 12 times in 48, the guess is
// "taken" a quarter of the time; with no such watch, the side that has samples wins. Whatever a
// guess may have falsified is marked, and never counted.
#include "sampler/replay/branch.h"

#include "sampler/replay/census.h"
#include "sampler/replay/frames.h"
#include "sampler/replay/outcomes.h"

// Arrivals after which a loop with no exit that can be decided is left.
enum { MAX_BLIND_ARRIVALS = 5 };

struct choice {
  struct lc_op *branch;
  struct lc_flags flags;
  uint32_t sides[2]; // blocks, by outcome; LC_NO_INDEX for another function
};

static bool leaves(const struct lc_replay_frame *frame, uint32_t block) {
  return block == LC_NO_INDEX || !lc_cfg_loop_holds(&frame->function->cfg, frame->loop, block);
}

// Of the code that only this side leads to: 1 if it has samples, -1 if it has none, and 0 if there
// is no such code.
static int evidence_for(const struct lc_replay_function *function, uint32_t side) {
  const struct lc_cfg *cfg = &function->cfg;
  if (side == LC_NO_INDEX || cfg->blocks.items[side].predecessors.count > 1)
    return 0;
  for (uint32_t block = side; block < cfg->blocks.count; block++)
    if (function->samples[block] && lc_cfg_dominates(cfg, side, block))
      return 1;
  return -1;
}

static bool traps(const struct lc_replay_function *function, uint32_t side) {
  return side != LC_NO_INDEX && function->cfg.blocks.items[side].control == LC_CONTROL_TRAP;
}

// A census ignores all evidence, so that a count which depends on a guess differs between them.
static bool guess_for_census(struct lc_replay_state *state) {
  if (state->census->guess == LC_UNDECIDED)
    return lc_replayer_random(state->replayer) & 1;
  return state->census->guess == LC_TAKEN;
}

static bool guess(struct lc_replay_state *state, const struct choice *choice) {
  if (state->census)
    return guess_for_census(state);
  const struct lc_outcomes *watched = &choice->branch->watched;
  uint64_t hits = lc_direction_count(watched);
  if (hits)
    return lc_replayer_random(state->replayer) % hits < watched->directions[LC_TAKEN];
  const struct lc_replay_function *function = state->call->function;
  int bias = evidence_for(function, choice->sides[LC_TAKEN]) -
             evidence_for(function, choice->sides[LC_NOT_TAKEN]);
  return bias ? bias > 0 : lc_replayer_random(state->replayer) & 1;
}

// Whether to leave a loop at an undecided exit. The replay stays while a counted exit bounds the
// loop, or while the loops inside it are being counted.
static bool should_leave(struct lc_replay_state *state, const struct choice *choice) {
  struct lc_replay_frame *frame = state->top;
  bool is_lost = choice->flags.stamp == LC_STAMP_LOST;
  bool holds_more = frame->function->cfg.loops.items[frame->loop].children.count ||
                    frame->function != state->sampled;
  bool is_hopeless = frame->steps.arrivals >= MAX_BLIND_ARRIVALS && !frame->steps.test_count &&
                     (state->fast_forwards || !holds_more);
  if (!is_lost)
    lc_note_direction(state, choice->branch, choice->flags, LC_UNDECIDED);
  frame->is_bound = true;
  if (frame->deadline || (!is_lost && !is_hopeless))
    return false;
  frame->is_count_unknown = true;
  state->blind_guesses++;
  return true;
}

static bool decide_exit(struct lc_replay_state *state, const struct choice *choice,
                        enum lc_branch_direction outcome, bool exit_side) {
  // An iteration in place has converged by the time that a replay reads its data.
  if (choice->flags.is_from_vectors)
    outcome = LC_UNDECIDED;
  struct lc_replay_frame *frame = state->top;
  for (; frame != state->call && leaves(frame, choice->sides[exit_side]); frame--)
    if (!frame->deadline)
      lc_loop_steps_see_exit(&frame->steps, choice->branch, choice->flags);
  uint32_t outermost_left = (uint32_t)(frame + 1 - state->replayer->frames);
  // A caller's loop may have passed the bound, as in `kernel(sizes[block])`.
  bool is_counted = state->call->function == state->sampled || state->census;
  for (struct lc_replay_frame *outer = is_counted ? state->replayer->frames : state->call;
       outer < state->top; outer++)
    if (outer->loop != LC_NO_INDEX && state->emulator.flags.stamp > outer->steps.fresh_stamp)
      outer->data_bound_depth = LC_MIN(outer->data_bound_depth, outermost_left);
  if (!state->fast_forwards && choice->flags.stamp != LC_STAMP_LOST)
    choice->branch->decided_exits += outcome == LC_UNDECIDED ? -1 : 1;
  if (outcome != LC_UNDECIDED)
    return outcome == LC_TAKEN;
  return should_leave(state, choice) == exit_side;
}

static bool decide_body_branch(struct lc_replay_state *state, const struct choice *choice,
                               enum lc_branch_direction outcome) {
  struct lc_replay_frame *frame = state->top;
  bool is_lost = outcome == LC_UNDECIDED && choice->flags.stamp == LC_STAMP_LOST;
  frame->has_branches = true;
  if (!is_lost && (frame == state->call || !frame->deadline))
    lc_note_direction(state, choice->branch, choice->flags, outcome);
  if (outcome != LC_UNDECIDED)
    return outcome == LC_TAKEN;
  state->sampled->needs_vectors |= state->emulator.has_missed_vectors && !state->fast_forwards;
  frame->is_guessed = frame->has_guessed = true;
  frame->is_invalid |= is_lost;
  state->blind_guesses += is_lost;
  bool is_taken = guess(state, choice);
  lc_frames_guess(state,
                  lc_direction_count(&choice->branch->watched) ? LC_GUESS_BY_WATCH : LC_BLIND_GUESS,
                  choice->sides[is_taken]);
  return is_taken;
}

static bool has_ordinary_exit(const struct lc_replay_frame *frame) {
  const struct lc_cfg *cfg = &frame->function->cfg;
  LC_EACH (block, cfg->loops.items[frame->loop].blocks)
    LC_EACH (to, cfg->blocks.items[*block].successors)
      if (leaves(frame, *to) && !traps(frame->function, *to))
        return true;
  return false;
}

// A check such as `if (volume <= 0) abort()` has passed, or the run would not go on.
static bool is_failed_check(const struct lc_replay_state *state, uint32_t side) {
  return traps(state->call->function, side) &&
         (state->top == state->call || has_ordinary_exit(state->top));
}

bool lc_branch_is_taken(struct lc_replay_state *state, struct lc_op *branch) {
  const struct lc_replay_function *function = state->call->function;
  const struct lc_block *block = &function->cfg.blocks.items[state->call->block];
  struct choice choice = {
      branch, lc_emulator_condition(&state->emulator, branch), {LC_NO_INDEX, LC_NO_INDEX}};
  LC_EACH (to, block->successors)
    choice.sides[function->cfg.blocks.items[*to].range.start == branch->insn.brief.target] = *to;
  enum lc_branch_direction outcome = lc_flags_decide(choice.flags, branch);
  for (int side = 0; outcome == LC_UNDECIDED && side < 2; side++)
    if (is_failed_check(state, choice.sides[side]))
      return !side;
  if (state->top != state->call)
    for (int side = 0; side < 2; side++)
      if (leaves(state->top, choice.sides[side]))
        return decide_exit(state, &choice, outcome, side);
  if (choice.flags.is_from_vectors && lc_is_misread(branch)) {
    branch->replayed.directions[outcome == LC_TAKEN]++; // which may yet clear it
    outcome = LC_UNDECIDED;
  }
  return decide_body_branch(state, &choice, outcome);
}
