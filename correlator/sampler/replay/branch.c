// Most branches follow from the flags. One that tests floating-point data or a skipped call's
// result is guessed, by what breakpoints and samples have shown of it; what a guess may have
// falsified is marked, and never counted.
#include "sampler/replay/state.h"

// Arrivals after which a loop with no exit that can be decided is left.
enum { TO_GIVE_UP = 5 };

struct fork {
  struct lc_op *branch;
  uint32_t sides[2]; // blocks, by outcome; LC_NO_INDEX for another function
};

static uint32_t next_random(struct lc_replayer *replayer) {
  replayer->random = replayer->random * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(replayer->random >> 33);
}

static bool leaves(const struct lc_replay_frame *level, uint32_t block) {
  return block == LC_NO_INDEX || !lc_cfg_loop_holds(&level->routine->cfg, level->loop, block);
}

// Positive if only this side leads to some samples, negative if only it leads to some code and that
// has none.
static int evidence_for(const struct lc_replay_function *routine, uint32_t side) {
  const struct lc_cfg *cfg = &routine->cfg;
  if (side == LC_NO_INDEX || cfg->blocks.items[side].predecessors.count > 1)
    return 0;
  for (uint32_t block = side; block < cfg->blocks.count; block++)
    if (routine->samples[block] && lc_cfg_dominates(cfg, side, block))
      return 1;
  return -1;
}

static bool guess(struct lc_replay_state *run, const struct fork *fork) {
  const struct lc_branch *watched = &fork->branch->watched;
  if (watched->taken + watched->not_taken)
    return next_random(run->replayer) % (watched->taken + watched->not_taken) < watched->taken;
  const struct lc_replay_function *routine = run->call->routine;
  int lead = evidence_for(routine, fork->sides[LC_TAKEN]) -
             evidence_for(routine, fork->sides[LC_NOT_TAKEN]);
  return lead ? lead > 0 : next_random(run->replayer) & 1;
}

static void note_outcome(struct lc_replay_state *run, struct lc_op *branch,
                         enum lc_branch_direction outcome) {
  if (run->hurries || run->call->routine != run->home || run->top == run->call)
    return;
  if (branch->replay != run->replayer->replays) {
    branch->replay = run->replayer->replays;
    branch->fork = (uint32_t)run->sighting.forks.count;
    LC_PUSH(run->arena, &run->sighting.forks, LC_NEW(run->arena, struct lc_outcomes, 1));
  }
  struct lc_outcomes *outcomes = run->sighting.forks.items[branch->fork];
  outcomes->branch = branch;
  outcomes->was_undecided |= outcome == LC_UNDECIDED;
  if (outcome != LC_UNDECIDED && outcomes->count < LC_MAX_OUTCOMES)
    outcomes->taken[outcomes->count++] = outcome == LC_TAKEN;
}

// Stays while a counted exit bounds the loop, or while the loops inside it are being counted.
static bool gives_up(struct lc_replay_state *run, struct lc_op *branch) {
  struct lc_replay_frame *level = run->top;
  bool is_lost = run->emulator.flags.stamp == LC_STAMP_LOST;
  bool holds_more =
      level->routine->cfg.loops.items[level->loop].children.count || level->routine != run->home;
  bool is_hopeless = level->stride.arrivals >= TO_GIVE_UP && !level->stride.test_count &&
                     (run->hurries || !holds_more);
  if (!is_lost)
    note_outcome(run, branch, LC_UNDECIDED);
  level->is_bound = true;
  lc_replay_state_lose_length(run, level);
  if (level->deadline || (!is_lost && !is_hopeless))
    return false;
  level->is_doubtful = true;
  run->doubts++;
  return true;
}

static bool decide_exit(struct lc_replay_state *run, const struct fork *fork,
                        enum lc_branch_direction outcome, bool exit_side) {
  for (struct lc_replay_frame *level = run->top;
       level != run->call && leaves(level, fork->sides[exit_side]); level--)
    if (!level->deadline)
      lc_loop_steps_see_exit(&level->stride, fork->branch, run->emulator.flags);
  if (outcome != LC_UNDECIDED)
    return outcome == LC_TAKEN;
  return gives_up(run, fork->branch) ? exit_side : !exit_side;
}

static bool decide_fork(struct lc_replay_state *run, const struct fork *fork,
                        enum lc_branch_direction outcome) {
  struct lc_replay_frame *level = run->top;
  bool is_lost = outcome == LC_UNDECIDED && run->emulator.flags.stamp == LC_STAMP_LOST;
  level->has_forks = true;
  if (!is_lost && (level == run->call || !level->deadline))
    note_outcome(run, fork->branch, outcome);
  if (outcome != LC_UNDECIDED)
    return outcome == LC_TAKEN;
  level->is_guessed = level->has_guessed = true;
  level->is_spoilt |= is_lost;
  run->doubts += is_lost;
  return guess(run, fork);
}

bool lc_replay_state_branch(struct lc_replay_state *run, struct lc_op *branch) {
  const struct lc_replay_function *routine = run->call->routine;
  const struct lc_block *block = &routine->cfg.blocks.items[run->call->block];
  struct fork fork = {branch, {LC_NO_INDEX, LC_NO_INDEX}};
  LC_EACH (to, block->successors)
    fork.sides[routine->cfg.blocks.items[*to].range.start == branch->insn.brief.target] = *to;
  enum lc_branch_direction outcome = lc_flags_decide(run->emulator.flags, &branch->insn);
  if (run->top != run->call)
    for (int side = 0; side < 2; side++)
      if (leaves(run->top, fork.sides[side]))
        return decide_exit(run, &fork, outcome, side);
  return decide_fork(run, &fork, outcome);
}
