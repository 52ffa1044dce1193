#include "flow/cfg.h"

bool lc_cfg_dominates(const struct lc_cfg *cfg, uint32_t dominator, uint32_t block) {
  const struct lc_block *above = &cfg->blocks.items[dominator];
  return cfg->blocks.items[block].rank - above->rank < above->dominated;
}

bool lc_cfg_loop_holds(const struct lc_cfg *cfg, uint32_t loop, uint32_t block) {
  return loop == LC_NO_INDEX ||
         block - cfg->loops.items[loop].header < cfg->loops.items[loop].blocks.count;
}

bool lc_cfg_is_header(const struct lc_cfg *cfg, uint32_t block) {
  uint32_t loop = cfg->blocks.items[block].loop;
  return loop != LC_NO_INDEX && cfg->loops.items[loop].header == block;
}

bool lc_cfg_exits_at(const struct lc_cfg *cfg, uint32_t loop, uint32_t block) {
  const struct lc_block *from = &cfg->blocks.items[block];
  LC_EACH (to, from->successors)
    if (!lc_cfg_loop_holds(cfg, loop, *to) && !cfg->blocks.items[*to].is_landing_pad)
      return true;
  // A branch with one successor may be a conditional tail call.
  return from->control == LC_CONTROL_BRANCH && from->successors.count < 2;
}

void lc_blocks_add_predecessors(struct lc_block *blocks, size_t count, struct lc_arena *arena) {
  for (uint32_t i = 0; i < count; i++)
    LC_EACH (successor, blocks[i].successors)
      LC_PUSH(arena, &blocks[*successor].predecessors, i);
}

struct lc_ranges lc_cfg_loop_ranges(const struct lc_cfg *cfg, uint32_t loop,
                                    struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_ranges ranges = {0}, joined = {0};
  LC_EACH (block, cfg->loops.items[loop].blocks)
    LC_PUSH(&scratch, &ranges, cfg->blocks.items[*block].range);
  LC_SORT(ranges, lc_compare_uint64);
  LC_EACH (range, ranges) {
    if (joined.count && LC_LAST(joined).end == range->start)
      LC_LAST(joined).end = range->end;
    else
      LC_PUSH(arena, &joined, *range);
  }
  return joined;
}
