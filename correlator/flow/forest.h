// Orders a graph's blocks, and finds its loops.
#pragma once

#include "flow/cfg.h"

// Copies the blocks that `entry` reaches, in their final order, and finds their loops. Only the
// successors of `blocks` need be set. The result lacks what lc_cfg_add_dominators adds.
struct lc_cfg lc_cfg_arrange(const struct lc_block *blocks, size_t count, uint32_t entry,
                             struct lc_arena *arena);
