// Loops are entered and left as the blocks go by. Each level writes down its own blocks and its
// children's iterations, which make a passage when its iteration or call ends.
#include "sampler/replay/state.h"

// An owner around the sample may have no passage that starts soon, so its next few count anyway.
enum { MIN_PASSAGES = 2 };
// Real iterations before a leap: to learn steps; to see forks go both ways; to learn how often they
// do; and to give a search a fair chance to end.
enum { TO_LEARN = 4, TO_SEE_FORKS = 12, TO_COUNT_FORKS = 128, TO_SEARCH = 2048 };
// Iterations that are left to run after a leap. In a nest, the first may lack lost values.
enum { LEFT_INNERMOST = 1, LEFT_IN_NEST = 3, LEAP_SLACK = 2 };
// Against a leap over so many, those that are left hardly count.
enum { LONG_LEAP = 100 };

static const struct lc_loop *loop_of(const struct lc_replay_frame *level) {
  return &level->routine->cfg.loops.items[level->loop];
}

static uint64_t address_of(const struct lc_replay_frame *level) {
  const struct lc_replay_function *routine = level->routine;
  return level->loop == LC_NO_INDEX ? routine->entry
                                    : routine->cfg.blocks.items[loop_of(level)->header].range.start;
}

static bool holds_loops(const struct lc_replay_frame *level) {
  return level->loop == LC_NO_INDEX ? level->routine->cfg.loops.count
                                    : loop_of(level)->children.count;
}

static struct lc_owner *owner_of(const struct lc_replay_state *run,
                                 const struct lc_replay_frame *level) {
  return run->owners && level->routine == run->home && holds_loops(level)
             ? &run->owners[(uint32_t)(level->loop + 1)]
             : NULL;
}

static void begin_passage(struct lc_replay_state *run, struct lc_replay_frame *level,
                          bool is_whole) {
  struct lc_owner *owner = owner_of(run, level);
  level->began = run->clock;
  run->clock.turns +=
      level->routine == run->home && level->loop == run->nest && level->loop != LC_NO_INDEX;
  level->doubts_before = run->doubts;
  level->is_whole = is_whole;
  level->is_counted = owner && is_whole &&
                      (!run->hurries || (owner->holds_sample && owner->counted < MIN_PASSAGES));
  level->is_spoilt = level->is_guessed = level->holds_bound = false;
  level->stop_count = 0;
  if (owner && !is_whole && !run->clock.all)
    owner->holds_sample = true;
}

static void add_stop(struct lc_replay_frame *level, struct lc_path_node stop) {
  if (level->stop_count == LC_MAX_STOPS)
    level->is_spoilt = true;
  else if (level->is_counted)
    level->stops[level->stop_count++] = stop;
}

struct lc_observed_path lc_replay_frame_observed_path(const struct lc_replay_frame *level,
                                                      enum lc_observed_path_kind kind,
                                                      const struct lc_path_node *stops,
                                                      size_t count, struct lc_arena *arena) {
  uint64_t address = address_of(level);
  return (struct lc_observed_path){
      level->loop == LC_NO_INDEX ? address : lc_loop_owner(address),
      kind,
      {lc_arena_copy(arena, stops, count, sizeof *stops), count, count},
      .seen = 1};
}

static void add_passage(struct lc_replay_state *run, const struct lc_replay_frame *level,
                        enum lc_observed_path_kind kind, const struct lc_path_node *stops,
                        size_t count) {
  LC_PUSH(run->arena, &run->passages,
          {lc_replay_frame_observed_path(level, kind, stops, count, run->arena),
           owner_of(run, level), run->clock.at_home});
}

// A guess that went round every loop would pass for an entry with no iterations.
bool lc_replay_frame_is_trustworthy(const struct lc_replay_frame *level) {
  bool ran_loop = false;
  for (size_t at = 0; at < level->stop_count; at++)
    ran_loop |= level->stops[at].iterations > 0;
  return !level->is_spoilt && (ran_loop || !level->is_guessed);
}

static void end_passage(struct lc_replay_state *run, const struct lc_replay_frame *level) {
  struct lc_owner *owner = owner_of(run, level);
  if (owner && !level->is_whole && !owner->first_end)
    owner->first_end = run->clock.at_home;
  if (!owner || !level->is_counted)
    return;
  owner->last_end = run->clock.at_home;
  if (!lc_replay_frame_is_trustworthy(level)) {
    owner->spoilt++;
    return;
  }
  owner->counted++;
  add_passage(run, level, level->holds_bound ? LC_OBSERVED_PATH_BOUND : LC_OBSERVED_PATH_WHOLE,
              level->stops, level->stop_count);
}

static struct lc_replay_frame *push_level(struct lc_replay_state *run,
                                          struct lc_replay_function *routine, uint32_t loop,
                                          bool is_under_way) {
  struct lc_replay_frame *level = run->top ? run->top + 1 : run->replayer->levels;
  level->routine = routine;
  level->loop = loop;
  level->is_under_way = is_under_way;
  begin_passage(run, level, !is_under_way);
  return run->top = level;
}

static void enter_loop(struct lc_replay_state *run, uint32_t loop, bool is_under_way) {
  struct lc_replay_frame *level = push_level(run, run->call->routine, loop, is_under_way);
  level->iterations = 1;
  level->has_forks = level->has_guessed = level->is_doubtful = false;
  level->is_bound = level->is_too_late = false;
  level->deadline = level->typical_count = 0;
  level->leapt = 0;
  level->typical = (struct lc_clock){0};
  lc_loop_steps_reset(&level->stride);
  if (!is_under_way)
    lc_loop_steps_see_header(&level->stride, &run->emulator);
}

// Enters the loops around `block` that are not open yet, from the outside in.
static void enter_loops(struct lc_replay_state *run, uint32_t block, bool are_under_way) {
  const struct lc_cfg *cfg = &run->call->routine->cfg;
  while (run->top->loop != cfg->blocks.items[block].loop) {
    uint32_t loop = cfg->blocks.items[block].loop;
    while (cfg->loops.items[loop].parent != run->top->loop)
      loop = cfg->loops.items[loop].parent;
    if (run->top == &run->replayer->levels[LC_MAX_LEVELS - 1]) {
      run->is_over = true;
      return;
    }
    enter_loop(run, loop, are_under_way);
  }
  run->call->block = block;
  run->call->op = 0;
  add_stop(run->top, (struct lc_path_node){cfg->blocks.items[block].range.start, 0});
}

// A loop that was not rotated runs its test once more than its body.
static bool leaves_before_body(struct lc_replay_state *run, const struct lc_replay_frame *level) {
  const struct lc_loop *loop = loop_of(level);
  const struct lc_block *blocks = level->routine->cfg.blocks.items;
  if (run->call->block != loop->header || loop->blocks.count < 2 || level->stride.has_open_exit)
    return false;
  LC_EACH (op, level->routine->ops[loop->header])
    if (op->insn.is_simd || op->insn.access.stores)
      return false;
  uint64_t bytes = 0;
  LC_EACH (block, loop->blocks)
    bytes += blocks[*block].range.end - blocks[*block].range.start;
  return 2 * (blocks[loop->header].range.end - blocks[loop->header].range.start) < bytes;
}

// The rows of a sparse matrix that follow a leap may have lost their bounds.
void lc_replay_state_lose_length(struct lc_replay_state *run, const struct lc_replay_frame *level) {
  for (const struct lc_replay_frame *outer = run->replayer->levels; outer < level; outer++)
    if (outer->loop != LC_NO_INDEX && outer->deadline && outer->iterations >= LONG_LEAP)
      return;
  run->is_unclocked = true;
}

static void take_reading(struct lc_replay_state *run, const struct lc_replay_frame *level) {
  LC_PUSH(run->arena, &run->readings,
          {level->routine, level->loop, level->iterations,
           level->stride.arrivals ? level->first_arrival : run->clock, level->typical, run->clock});
  run->is_unclocked |= level->is_too_late;
  struct lc_path_node stop = {address_of(level), level->iterations};
  if (owner_of(run, level - 1) && !level->is_doubtful && !level->is_too_late && !level->is_bound)
    add_passage(run, level - 1, LC_OBSERVED_PATH_REST, &stop, 1);
}

static void leave_loop(struct lc_replay_state *run) {
  struct lc_replay_frame *level = run->top--;
  end_passage(run, level);
  level->iterations -= leaves_before_body(run, level);
  level->is_doubtful |= level->is_bound && !level->deadline && !level->stride.test_count;
  if (level->is_bound || level->is_doubtful)
    lc_replay_state_lose_length(run, level);
  // What it counted or chose by guesses must not steer what follows.
  if (level->has_guessed && !level->deadline)
    lc_loop_steps_skip(&level->stride, &run->emulator, 0);
  if (level->is_under_way)
    take_reading(run, level);
  add_stop(run->top, (struct lc_path_node){address_of(level), level->iterations});
  run->top->is_spoilt |= level->is_doubtful;
  run->top->holds_bound |= level->is_bound;
}

static uint32_t arrivals_before_leap(const struct lc_replay_state *run,
                                     const struct lc_replay_frame *level) {
  bool is_home = level->routine == run->home, is_nest = holds_loops(level);
  bool hides_passages = is_home ? is_nest : level->typical.at_home > 0;
  if ((hides_passages && !run->hurries) || run->call->slots.has_overflowed)
    return UINT32_MAX;
  if (level->stride.has_open_exit && !level->is_bound)
    return run->hurries ? TO_SEARCH / (is_nest ? 64 : 1) : UINT32_MAX;
  if (!level->has_forks || is_nest)
    return TO_LEARN;
  return is_home && !run->hurries ? TO_COUNT_FORKS : TO_SEE_FORKS;
}

static void leap(struct lc_replay_state *run, struct lc_replay_frame *level) {
  uint64_t left = lc_loop_steps_iterations_left(&level->stride);
  uint32_t kept = holds_loops(level) ? LEFT_IN_NEST : LEFT_INNERMOST;
  if (left <= kept + 1)
    return;
  level->leapt = left - kept;
  level->is_too_late = !lc_loop_steps_skip(&level->stride, &run->emulator, level->leapt);
  level->is_bound |= level->stride.has_open_exit;
  level->iterations += level->leapt;
  level->deadline = level->stride.arrivals + kept + LEAP_SLACK;
  run->clock = lc_clock_plus(run->clock, (double)level->leapt, level->typical);
  if (!level->typical_count)
    lc_replay_state_lose_length(run, level);
}

// The iterations of a leap are taken to change evenly from those before it to the one after, which
// is exact for a triangular nest.
static void time_iteration(struct lc_replay_state *run, struct lc_replay_frame *level) {
  if (!level->is_whole || level->doubts_before != run->doubts)
    return;
  struct lc_clock excess =
      lc_clock_plus(lc_clock_plus(run->clock, -1, level->began), -1, level->typical);
  if (level->deadline)
    run->clock = lc_clock_plus(run->clock, (double)level->leapt / 2, excess);
  else
    level->typical = lc_clock_plus(level->typical, 1.0 / ++level->typical_count, excess);
  level->leapt = 0;
}

static void next_iteration(struct lc_replay_state *run, struct lc_replay_frame *level) {
  end_passage(run, level);
  time_iteration(run, level);
  if (!level->stride.arrivals)
    level->first_arrival = run->clock;
  level->iterations++;
  if (level->deadline) {
    run->is_over |= ++level->stride.arrivals > level->deadline;
  } else {
    lc_loop_steps_see_header(&level->stride, &run->emulator);
    if (level->stride.arrivals >= arrivals_before_leap(run, level))
      leap(run, level);
  }
  begin_passage(run, level, true);
}

void lc_replay_state_move(struct lc_replay_state *run, uint32_t block) {
  const struct lc_cfg *cfg = &run->call->routine->cfg;
  while (!lc_cfg_loop_holds(cfg, run->top->loop, block))
    leave_loop(run);
  if (run->top != run->call && loop_of(run->top)->header == block)
    next_iteration(run, run->top);
  enter_loops(run, block, false);
}

static void resume_call(struct lc_replay_state *run, struct lc_replay_frame *call) {
  run->call = call;
  run->emulator.bias = call->bias;
  run->emulator.slots = &call->slots;
}

void lc_replay_state_enter_call(struct lc_replay_state *run, struct lc_replay_function *routine,
                                uint64_t bias, uint32_t block, bool is_under_way) {
  struct lc_replay_frame *call = push_level(run, routine, LC_NO_INDEX, is_under_way);
  call->bias = bias;
  call->slots.count = 0;
  call->slots.has_overflowed = false;
  resume_call(run, call);
  enter_loops(run, block, is_under_way);
}

void lc_replay_state_leave_call(struct lc_replay_state *run) {
  while (run->top != run->call)
    leave_loop(run);
  end_passage(run, run->call);
  if (run->call == run->replayer->levels) {
    run->top = run->call = NULL;
    return;
  }
  struct lc_replay_frame *call = --run->top;
  while (call->loop != LC_NO_INDEX)
    call--;
  resume_call(run, call);
}

void lc_replay_state_abandon(struct lc_replay_state *run) {
  for (const struct lc_replay_frame *level = run->top; level && level > run->replayer->levels;
       level--)
    if (level->loop != LC_NO_INDEX && owner_of(run, level - 1) && level->stride.has_open_exit &&
        level->stride.arrivals > TO_COUNT_FORKS)
      add_passage(run, level - 1, LC_OBSERVED_PATH_CUT,
                  &(struct lc_path_node){address_of(level), level->iterations}, 1);
}
