#include "flow/cfg.h"

bool lc_cfg_dominates(const struct lc_cfg *cfg, uint32_t dominator, uint32_t block) {
  const struct lc_block *above = &cfg->blocks.items[dominator];
  return cfg->blocks.items[block].rank - above->rank < above->dominated;
}

bool lc_cfg_loop_holds(const struct lc_cfg *cfg, uint32_t loop, uint32_t block) {
  return loop == LC_NO_INDEX ||
         block - cfg->loops.items[loop].header < cfg->loops.items[loop].blocks.count;
}

static int compare_ranges(const void *a, const void *b) {
  return LC_COMPARE(((const struct lc_range *)a)->start, ((const struct lc_range *)b)->start);
}

struct lc_ranges lc_cfg_loop_ranges(const struct lc_cfg *cfg, uint32_t loop,
                                    struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_ranges pieces = {0}, joined = {0};
  LC_EACH (block, cfg->loops.items[loop].blocks)
    LC_PUSH(&scratch, &pieces, cfg->blocks.items[*block].range);
  LC_SORT(pieces, compare_ranges);
  LC_EACH (piece, pieces) {
    if (joined.count && LC_LAST(joined).end == piece->start)
      LC_LAST(joined).end = piece->end;
    else
      LC_PUSH(arena, &joined, *piece);
  }
  return joined;
}
