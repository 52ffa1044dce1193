// Backward slicing: from an instruction to those that computed its inputs, decoding only the blocks
// on the way. It serves to find jump tables, and so works on a draft that still lacks their edges.
#pragma once

#include "flow/blocks.h"
#include "flow/code.h"

struct lc_decoded_block {
  struct lc_insns insns;
  struct lc_regs writes; // of them all, and of their callees
  bool is_ready;
};

struct lc_slicer {
  const struct lc_cfg_draft *draft; // with predecessors
  struct lc_decoder *decoder;
  struct lc_decoded_block *decoded;
  // Searches give up when this runs out, which bounds their time on any input.
  int64_t steps_left;
  uint32_t *last_search, searches; // which search last came to each block
  uint32_t *queue;
  struct lc_arena *arena;
};

// Just before the instruction with this index in a block.
struct lc_point {
  uint32_t block, index;
};

// A register, or memory as an instruction names it. All zeros is nowhere.
struct lc_place {
  bool is_memory;
  lc_reg reg, index; // of memory, `reg` is the base
  int64_t displacement;
};

struct lc_writer {
  struct lc_point point;
  const struct lc_insn *insn;
  const struct lc_effect *effect; // NULL if it is none that we follow
};

enum { LC_MAX_WRITERS = 4 };

struct lc_writers {
  struct lc_writer items[LC_MAX_WRITERS];
  size_t count;
};

struct lc_slicer lc_slicer_create(const struct lc_cfg_draft *draft, struct lc_decoder *decoder,
                                  struct lc_arena *arena);
const struct lc_insns *lc_slicer_block(struct lc_slicer *slicer, uint32_t block);

struct lc_place lc_place_of(const struct lc_insn *insn, const struct lc_operand *operand);
bool lc_place_equal(struct lc_place a, struct lc_place b);
bool lc_place_is_stack_slot(const struct lc_slicer *slicer, struct lc_place place);

// Whether the instruction changes the place, and if so by which effect.
bool lc_slicer_writes(const struct lc_slicer *slicer, const struct lc_insn *insn,
                      struct lc_place place, const struct lc_effect **effect);
// The nearest few instructions whose value for `place` may reach `point`, calls left out.
struct lc_writers lc_slicer_writers(struct lc_slicer *slicer, struct lc_place place,
                                    struct lc_point point);
