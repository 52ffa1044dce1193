// Cuts a sweep into blocks and joins them, before anything is known of what is reachable.
#pragma once

#include "flow/loop_index.h"
#include "flow/sweep.h"

struct lc_draft {
  const struct lc_sweep *sweep;
  LC_ARRAY(struct lc_block) blocks; // by address; without predecessors
  uint32_t entry;                   // or LC_NO_INDEX
  uint32_t *block_at;               // by offset, for those where a block starts
  struct lc_indices indirect_jumps; // the blocks that end in one, except through a fixed slot
};

// Blocks also start at `labels`, which holds the sweep's own. Indirect jumps get no successors.
struct lc_draft lc_draft_cut(const struct lc_loop_index *loop_index, const struct lc_sweep *sweep,
                             struct lc_bits labels, struct lc_arena *arena);

// Sets each block's predecessors, in ascending order, from the successors of all.
void lc_blocks_link_back(struct lc_block *blocks, size_t count, struct lc_arena *arena);
