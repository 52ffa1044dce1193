// A replay keeps a stack of frames, one for each call and each loop that it is in. A frame notes
// its own blocks and its child loops' iterations, which make an observed path when its iteration or
// call ends. In `for (row) { sum = 0; for (27 columns) ...; store }`, each row gives the outer loop
// the path "first block, inner loop * 27, last block".
//
// The inner loop does not run 27 times for that. At the fourth arrival at its header its steps are
// known, so the replay skips all but the last iteration, which runs to prove the exit.
#include "sampler/replay/frames.h"

#include "base/assert.h"
#include "profile/observed_path.h"
#include "sampler/replay/census.h"
#include "sampler/replay/outcomes.h"

// An owner around the sample may have no path that starts soon, so its next few count anyway.
enum { MIN_PATHS = 2 };
// Iterations to run before a skip: to learn the steps; to see branches go both ways; to learn how
// often they do; and to give a search a fair chance to end.
enum { TO_LEARN = 4, TO_SEE_BRANCHES = 12, TO_COUNT_BRANCHES = 128, TO_SEARCH = 2048 };
// Iterations that are left to run after a skip. In a nest, the first may lack lost values.
enum { LEFT_INNERMOST = 1, LEFT_IN_NEST = 3, SKIP_SLACK = 2 };

static struct lc_insn_counts counts_plus(struct lc_insn_counts a, double times,
                                         struct lc_insn_counts b) {
  return (struct lc_insn_counts){a.all + times * b.all, a.own + times * b.own};
}

static const struct lc_loop *loop_of(const struct lc_replay_frame *frame) {
  return &frame->function->cfg.loops.items[frame->loop];
}

static uint64_t header_of(const struct lc_replay_frame *frame) {
  return lc_header_address(&frame->function->cfg, frame->loop);
}

static bool holds_loops(const struct lc_replay_frame *frame) {
  return frame->loop == LC_NO_INDEX ? frame->function->cfg.loops.count
                                    : loop_of(frame)->children.count;
}

static struct lc_owner *owner_of(const struct lc_replay_state *state,
                                 const struct lc_replay_frame *frame) {
  return state->owners && frame->function == state->sampled && holds_loops(frame)
             ? &state->owners[(uint32_t)(frame->loop + 1)]
             : NULL;
}

static void begin_path(struct lc_replay_state *state, struct lc_replay_frame *frame,
                       bool is_whole) {
  struct lc_owner *owner = owner_of(state, frame);
  frame->began = state->counts;
  frame->blind_guesses_before = state->blind_guesses;
  frame->is_whole = is_whole;
  frame->is_counted =
      owner && is_whole &&
      (!state->fast_forwards || (owner->holds_sample && owner->counted < MIN_PATHS));
  frame->is_invalid = frame->is_guessed = frame->holds_bound = false;
  frame->guess = LC_NO_GUESS;
  frame->node_count = 0;
  if (owner && !is_whole && !state->counts.all)
    owner->holds_sample = true;
}

static void add_node(struct lc_replay_frame *frame, struct lc_path_node node) {
  if (frame->node_count == LC_MAX_NODES)
    frame->is_invalid = true;
  else if (frame->is_counted)
    frame->nodes[frame->node_count++] = node;
}

static uint64_t owner_address(const struct lc_replay_frame *frame) {
  return frame->loop == LC_NO_INDEX ? frame->function->entry : lc_loop_owner(header_of(frame));
}

struct lc_observed_path lc_frame_path(const struct lc_replay_frame *frame, struct lc_arena *arena) {
  size_t count = frame->node_count;
  return (struct lc_observed_path){
      owner_address(frame),
      frame->holds_bound ? LC_OBSERVED_PATH_BOUND : LC_OBSERVED_PATH_WHOLE,
      {lc_arena_copy(arena, frame->nodes, count, sizeof *frame->nodes), count, count},
      .seen = 1};
}

// Notes a loop that was not followed from start to end, as a path of the frame around it.
static void add_partial_path(struct lc_replay_state *state, const struct lc_replay_frame *frame,
                             enum lc_observed_path_kind kind) {
  struct lc_observed_path path = {owner_address(frame - 1), kind, .seen = 1};
  LC_PUSH(state->arena, &path.nodes, {header_of(frame), frame->iterations});
  LC_PUSH(state->arena, &state->paths, {path, owner_of(state, frame - 1), state->counts.own});
}

// A guess that bypassed every loop would pass for an entry with no iterations.
bool lc_frame_is_trustworthy(const struct lc_replay_frame *frame) {
  bool ran_loop = false;
  for (size_t at = 0; at < frame->node_count; at++)
    ran_loop |= frame->nodes[at].iterations > 0;
  return !frame->is_invalid && (ran_loop || !frame->is_guessed);
}

static void end_path(struct lc_replay_state *state, const struct lc_replay_frame *frame) {
  struct lc_owner *owner = owner_of(state, frame);
  if (owner && !frame->is_whole && !owner->first_end)
    owner->first_end = state->counts.own;
  if (!owner || !frame->is_counted)
    return;
  owner->last_end = state->counts.own;
  if (!lc_frame_is_trustworthy(frame)) {
    owner->invalid++;
    return;
  }
  owner->counted++;
  LC_PUSH(state->arena, &state->paths,
          {lc_frame_path(frame, state->arena), owner, state->counts.own});
}

static struct lc_replay_frame *push_frame(struct lc_replay_state *state,
                                          struct lc_replay_function *function, uint32_t loop,
                                          bool is_under_way) {
  struct lc_replay_frame *frame = state->top ? state->top + 1 : state->replayer->frames;
  LC_ASSERT(frame < state->replayer->frames + LC_MAX_FRAMES);
  frame->function = function;
  frame->loop = loop;
  frame->is_under_way = is_under_way;
  begin_path(state, frame, !is_under_way);
  return state->top = frame;
}

static bool is_behind_guess(const struct lc_replay_frame *frame, uint32_t block) {
  return frame->guessed_block != LC_NO_INDEX &&
         lc_cfg_dominates(&frame->function->cfg, frame->guessed_block, block);
}

void lc_frames_guess(struct lc_replay_state *state, enum lc_guess guess, uint32_t block) {
  struct lc_replay_frame *frame = state->top;
  bool is_apart = block != LC_NO_INDEX &&
                  frame->function->cfg.blocks.items[block].predecessors.count == 1 &&
                  (!frame->guess || is_behind_guess(frame, block));
  frame->guessed_block = is_apart ? block : LC_NO_INDEX;
  frame->guess = LC_MAX(frame->guess, guess);
}

// A guess that guards a loop only decides whether it runs. But once the two sides have joined, the
// guess may have chosen the bound, as in `n = x < 0.5 ? 3 : 40`.
static enum lc_guess guess_before(const struct lc_replay_state *state, uint32_t loop) {
  enum lc_guess worst = LC_NO_GUESS;
  for (const struct lc_replay_frame *frame = state->call; frame <= state->top; frame++)
    if (frame->guess && !is_behind_guess(frame, frame->function->cfg.loops.items[loop].header))
      worst = LC_MAX(worst, frame->guess);
  return worst;
}

static void enter_loop(struct lc_replay_state *state, uint32_t loop, bool is_under_way) {
  enum lc_guess bound_guess = guess_before(state, loop);
  struct lc_replay_frame *frame = push_frame(state, state->call->function, loop, is_under_way);
  frame->bound_guess = bound_guess;
  frame->entered = frame->began;
  frame->contexts = lc_contexts_of(&state->history);
  frame->iterations = 1;
  frame->has_branches = frame->has_guessed = frame->is_count_unknown = false;
  frame->is_bound = frame->is_too_late = false;
  frame->data_bound_depth = UINT32_MAX;
  frame->deadline = frame->typical_count = 0;
  frame->skipped = 0;
  frame->typical = (struct lc_insn_counts){0};
  lc_loop_steps_reset(&frame->steps);
  if (!is_under_way)
    lc_loop_steps_see_header(&frame->steps, &state->emulator);
}

// Enters the loops around `block` that are not open yet, from the outside in.
static void enter_loops(struct lc_replay_state *state, uint32_t block, bool are_under_way) {
  const struct lc_cfg *cfg = &state->call->function->cfg;
  while (state->top->loop != cfg->blocks.items[block].loop) {
    uint32_t loop = cfg->blocks.items[block].loop;
    while (cfg->loops.items[loop].parent != state->top->loop)
      loop = cfg->loops.items[loop].parent;
    if (state->top == &state->replayer->frames[LC_MAX_FRAMES - 1]) {
      state->is_over = true;
      return;
    }
    enter_loop(state, loop, are_under_way);
  }
  state->call->block = block;
  state->call->op = 0;
  add_node(state->top, (struct lc_path_node){cfg->blocks.items[block].range.start, 0});
}

// A loop that was not rotated runs its test once more than its body.
static bool leaves_before_body(struct lc_replay_state *state, const struct lc_replay_frame *frame) {
  const struct lc_loop *loop = loop_of(frame);
  const struct lc_block *blocks = frame->function->cfg.blocks.items;
  if (state->call->block != loop->header || loop->blocks.count < 2 || frame->steps.has_open_exit)
    return false;
  LC_EACH (op, frame->function->ops[loop->header])
    if (op->insn.is_simd || op->insn.access.stores)
      return false;
  uint64_t bytes = 0;
  LC_EACH (block, loop->blocks)
    bytes += blocks[*block].range.end - blocks[*block].range.start;
  return 2 * (blocks[loop->header].range.end - blocks[loop->header].range.start) < bytes;
}

static void note_entry(struct lc_replay_state *state, const struct lc_replay_frame *frame) {
  if (!owner_of(state, frame - 1) || frame->is_count_unknown)
    return;
  if (frame[-1].is_counted) {
    struct lc_owner *owner = &state->owners[frame->loop + 1];
    owner->entries[frame->bound_guess]++;
    owner->guarded[frame[-1].guess > frame->bound_guess ? frame[-1].guess : LC_NO_GUESS]++;
  }
  if (frame->is_under_way && !frame->is_too_late && !frame->is_bound)
    add_partial_path(state, frame, LC_OBSERVED_PATH_REST);
}

static void leave_loop(struct lc_replay_state *state) {
  LC_ASSERT(state->top->loop != LC_NO_INDEX);
  struct lc_replay_frame *frame = state->top--;
  end_path(state, frame);
  uint32_t runs = frame->steps.arrivals;
  if (leaves_before_body(state, frame)) {
    runs--;
    frame->iterations--;
  }
  frame->is_count_unknown |= frame->is_bound && !frame->deadline && !frame->steps.test_count;
  lc_census_leave_loop(state, frame, runs);
  if (!frame->is_under_way && !frame->is_bound && !frame->is_count_unknown)
    lc_note_trip_count(state, frame);
  // What the loop counted or chose by guesses must not steer what follows.
  if (frame->has_guessed && !frame->deadline)
    lc_loop_steps_skip(&frame->steps, &state->emulator, 0);
  note_entry(state, frame);
  add_node(state->top, (struct lc_path_node){header_of(frame), frame->iterations});
  state->top->is_invalid |= frame->is_count_unknown;
  state->top->holds_bound |= frame->is_bound;
}

static uint32_t arrivals_before_skip(const struct lc_replay_state *state,
                                     const struct lc_replay_frame *frame) {
  bool is_sampled = frame->function == state->sampled, is_nest = holds_loops(frame);
  bool hides_paths = is_sampled ? is_nest : frame->typical.own > 0;
  if ((hides_paths && !state->fast_forwards) || state->call->slots.has_overflowed)
    return UINT32_MAX;
  bool is_search = frame->steps.has_open_exit && !frame->is_bound;
  if (is_search && !state->fast_forwards)
    return UINT32_MAX;
  if (is_search)
    return is_nest ? TO_SEARCH / 64 : TO_SEARCH;
  if (!frame->has_branches || is_nest || state->census || state->skips_calls)
    return TO_LEARN;
  return is_sampled && !state->fast_forwards ? TO_COUNT_BRANCHES : TO_SEE_BRANCHES;
}

static void skip_iterations(struct lc_replay_state *state, struct lc_replay_frame *frame) {
  uint64_t left = lc_loop_steps_iterations_left(&frame->steps);
  uint32_t kept = holds_loops(frame) ? LEFT_IN_NEST : LEFT_INNERMOST;
  if (left <= kept + 1)
    return;
  frame->skipped = left - kept;
  frame->is_too_late = !lc_loop_steps_skip(&frame->steps, &state->emulator, frame->skipped);
  frame->is_bound |= frame->steps.has_open_exit;
  frame->iterations += frame->skipped;
  state->skipped_outcomes += frame->has_branches ? frame->skipped : 0;
  frame->deadline = frame->steps.arrivals + kept + SKIP_SLACK;
  state->counts = counts_plus(state->counts, (double)frame->skipped, frame->typical);
}

// The lengths of skipped iterations are interpolated between those before the skip and the one
// after it, which is exact for a triangular nest.
static void measure_iteration(struct lc_replay_state *state, struct lc_replay_frame *frame) {
  if (!frame->is_whole || frame->blind_guesses_before != state->blind_guesses)
    return;
  struct lc_insn_counts excess =
      counts_plus(counts_plus(state->counts, -1, frame->began), -1, frame->typical);
  if (frame->deadline)
    state->counts = counts_plus(state->counts, (double)frame->skipped / 2, excess);
  else
    frame->typical = counts_plus(frame->typical, 1.0 / ++frame->typical_count, excess);
  frame->skipped = 0;
}

static void next_iteration(struct lc_replay_state *state, struct lc_replay_frame *frame) {
  end_path(state, frame);
  measure_iteration(state, frame);
  frame->iterations++;
  if (frame->deadline) {
    state->is_over |= ++frame->steps.arrivals > frame->deadline;
  } else {
    lc_loop_steps_see_header(&frame->steps, &state->emulator);
    if (!state->skips_nothing && frame->steps.arrivals >= arrivals_before_skip(state, frame))
      skip_iterations(state, frame);
  }
  begin_path(state, frame, true);
}

void lc_frames_move(struct lc_replay_state *state, uint32_t block) {
  const struct lc_cfg *cfg = &state->call->function->cfg;
  while (!lc_cfg_loop_holds(cfg, state->top->loop, block))
    leave_loop(state);
  if (state->top != state->call && loop_of(state->top)->header == block)
    next_iteration(state, state->top);
  enter_loops(state, block, false);
}

static void resume_call(struct lc_replay_state *state, struct lc_replay_frame *call) {
  state->call = call;
  state->emulator.bias = call->bias;
  state->emulator.slots = &call->slots;
}

void lc_frames_enter_call(struct lc_replay_state *state, struct lc_replay_function *function,
                          uint64_t bias, uint32_t block, bool is_under_way) {
  struct lc_replay_frame *call = push_frame(state, function, LC_NO_INDEX, is_under_way);
  call->bias = bias;
  call->slots.count = 0;
  call->slots.has_overflowed = false;
  resume_call(state, call);
  enter_loops(state, block, is_under_way);
}

void lc_frames_leave_call(struct lc_replay_state *state) {
  while (state->top != state->call)
    leave_loop(state);
  end_path(state, state->call);
  if (state->call == state->replayer->frames) {
    state->top = state->call = NULL;
    return;
  }
  struct lc_replay_frame *call = --state->top;
  if (call[1].guess)
    lc_frames_guess(state, call[1].guess, LC_NO_INDEX);
  while (call->loop != LC_NO_INDEX)
    call--;
  resume_call(state, call);
}

void lc_frames_abandon(struct lc_replay_state *state) {
  for (const struct lc_replay_frame *frame = state->top; frame && frame > state->replayer->frames;
       frame--)
    if (frame->loop != LC_NO_INDEX && owner_of(state, frame - 1) && frame->steps.has_open_exit &&
        frame->steps.arrivals > TO_COUNT_BRANCHES)
      add_partial_path(state, frame, LC_OBSERVED_PATH_CUT);
}
