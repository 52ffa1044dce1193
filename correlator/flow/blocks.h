// Cuts a sweep into basic blocks and joins them, before anything is known of what is reachable.
#pragma once

#include "flow/sweep.h"

// A control-flow graph under construction.
struct lc_cfg_draft {
  const struct lc_sweep *sweep;
  LC_ARRAY(struct lc_block) blocks; // by address; without predecessors
  uint32_t entry;                   // or LC_NO_INDEX
  uint32_t *block_at;               // by offset, for those where a block starts
  struct lc_indices indirect_jumps; // the blocks that end in one, except through a fixed slot
};

// Blocks also start at `labels`, which includes the sweep's own. Indirect jumps get no successors.
struct lc_cfg_draft lc_draft_cut(const struct lc_sweep *sweep, struct lc_bits labels,
                                 struct lc_arena *arena);
