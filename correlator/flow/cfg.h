// A function's control-flow graph: its blocks, dominators and loop forest. It is built from
// lc_insn_brief alone, so that the loop index and the full analysis see the same loops.
#pragma once

#include "image/image.h"
#include "isa/isa.h"

#define LC_NO_INDEX UINT32_MAX

struct lc_block {
  struct lc_range range;
  uint64_t last;           // the address of its last instruction
  enum lc_control control; // of that instruction; a call that never returns is a trap
  // Without repeats. A branch has its target first and its fall-through second, where they differ
  // and both are within the function. A call ends a block only if it never returns or has a landing
  // pad, which comes last. Of several indirect jumps with the same targets, as in a threaded
  // interpreter, one has them as successors and the others have that one.
  struct lc_indices successors, predecessors;
  bool is_landing_pad;
  bool meets_undecodable; // bytes that are no instruction were skipped on the way out of it
  bool guesses_targets;   // it ends in an indirect jump whose table was not found
  uint32_t dominator;     // the immediate one; LC_NO_INDEX for the entry
  uint32_t loop;          // the innermost, or LC_NO_INDEX
  // Its preorder number in the dominator tree, and the size of its subtree. So the blocks that it
  // dominates have the ranks [rank, rank + dominated).
  uint32_t rank, dominated;
};

struct lc_loop {
  uint64_t address; // of its header
  uint32_t header;  // a block
  uint32_t parent;  // or LC_NO_INDEX
  uint32_t depth;   // 1 for an outermost loop
  bool is_irreducible;
  struct lc_indices blocks;   // consecutive, from the header on; its children's included
  struct lc_indices children; // by header address
};

struct lc_cfg {
  const struct lc_function *function;
  // The reachable blocks in reverse postorder, so only a loop's back edges go backwards. The entry
  // is first, and has predecessors if a loop starts there. A function without a single instruction
  // has no blocks.
  LC_ARRAY(struct lc_block) blocks;
  LC_ARRAY(struct lc_loop) loops; // by header address
  bool is_incomplete; // it has undecodable bytes, or an indirect jump whose targets are a guess
};

// In constant time. A block dominates itself.
bool lc_cfg_dominates(const struct lc_cfg *cfg, uint32_t dominator, uint32_t block);
// Whether the block is in the loop or one of its children. LC_NO_INDEX is the whole function.
bool lc_cfg_loop_holds(const struct lc_cfg *cfg, uint32_t loop, uint32_t block);

bool lc_cfg_is_header(const struct lc_cfg *cfg, uint32_t block);
// Whether the block has an edge that leaves the loop, other than by an exception.
bool lc_cfg_exits_at(const struct lc_cfg *cfg, uint32_t loop, uint32_t block);

// Sets each block's predecessors, in ascending order, from the successors of all.
void lc_blocks_add_predecessors(struct lc_block *blocks, size_t count, struct lc_arena *arena);

struct lc_ranges {
  LC_ARRAY_FIELDS(struct lc_range);
};
// The loop's addresses, children included: ascending, with neighbours joined.
struct lc_ranges lc_cfg_loop_ranges(const struct lc_cfg *cfg, uint32_t loop,
                                    struct lc_arena *arena);
