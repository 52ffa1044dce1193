#include "sampler/replay/watch.h"

// As early as a replay can start that reaches the loop: after the last call on the way to it.
uint64_t lc_watch_address_before(struct lc_replay_functions *routines,
                                 struct lc_replay_function *routine, uint32_t loop) {
  const struct lc_cfg *cfg = &routine->cfg;
  uint64_t start = 0;
  for (uint32_t block = cfg->blocks.items[cfg->loops.items[loop].header].dominator;
       block != LC_NO_INDEX; block = cfg->blocks.items[block].dominator) {
    uint64_t after_call = lc_replay_function_last_call(routines, routine, block);
    struct lc_range range = cfg->blocks.items[block].range;
    if (cfg->blocks.items[block].loop != LC_NO_INDEX || after_call == range.end) {
      if (after_call)
        break;
    } else if (after_call) {
      return after_call;
    } else {
      start = range.start;
    }
  }
  return start;
}

void lc_watch_add_outcomes(struct lc_watch *watch, const struct lc_perf_events *hits) {
  struct lc_outcomes *outcomes = &watch->outcomes;
  LC_EACH (hit, *hits) {
    struct lc_flags flags = {(uint32_t)lc_cursor_fixed(&hit->registers, 8), .known = UINT32_MAX};
    enum lc_branch_direction outcome = lc_flags_decide(flags, &outcomes->branch->insn);
    if (!hit->registers.failed && outcome != LC_UNDECIDED && outcomes->count < LC_MAX_OUTCOMES)
      outcomes->taken[outcomes->count++] = outcome == LC_TAKEN;
  }
}

struct lc_branch lc_watch_tally(struct lc_watch *watch) {
  struct lc_branch seen = lc_outcomes_tally(&watch->outcomes);
  watch->outcomes.branch->watched.taken += seen.taken;
  watch->outcomes.branch->watched.not_taken += seen.not_taken;
  return seen;
}
