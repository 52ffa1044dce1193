// Each orphan is given to one jump alone, the nearest before it that is already reachable. Giving
// it to all would make a loop of two switches in a row.
#include "flow/unreached_blocks.h"

#include "flow/slice.h"

struct adoption {
  struct lc_draft *draft;
  struct lc_slicer slicer;
  bool *is_reached, *is_open; // by block
  uint32_t *pending;
  struct lc_arena *arena;
};

static void reach(struct adoption *adoption, uint32_t start) {
  adoption->is_reached[start] = true;
  adoption->pending[0] = start;
  for (uint32_t pending = 1; pending;) {
    uint32_t block = adoption->pending[--pending];
    LC_EACH (successor, adoption->draft->blocks.items[block].successors) {
      if (!adoption->is_reached[*successor])
        adoption->pending[pending++] = *successor;
      adoption->is_reached[*successor] = true;
    }
  }
}

// Whether the block takes the frame down before its jump.
static bool is_tail_call(struct lc_slicer *slicer, uint32_t block) {
  const struct lc_decoded_block *decoded = lc_slicer_block(slicer, block);
  lc_reg stack_pointer = lc_decoder_abi(slicer->decoder)->stack_pointer;
  for (size_t i = decoded->count; i--;) {
    const struct lc_insn *insn = &decoded->items[i];
    const struct lc_effect *effect;
    if (lc_control_is_call(insn->brief.control))
      return false;
    if (lc_slicer_writes(slicer, insn, (struct lc_place){.reg = stack_pointer}, &effect))
      return !insn->access.stores && !(effect && effect->kind == LC_EFFECT_SUB);
  }
  return false;
}

static bool is_filler(struct lc_slicer *slicer, uint32_t block) {
  LC_EACH (insn, *lc_slicer_block(slicer, block))
    if (!insn->brief.is_padding && insn->brief.control != LC_CONTROL_TRAP)
      return false;
  return true;
}

// Blocks that have predecessors are orphans only if they are still unreached after the others have
// been adopted, as when a case starts with a loop.
static void adopt(struct adoption *adoption, uint32_t jump, bool with_predecessors) {
  struct lc_block *blocks = adoption->draft->blocks.items;
  for (uint32_t i = 0; i < adoption->draft->blocks.count; i++) {
    if (!adoption->is_reached[i] && (with_predecessors || !blocks[i].predecessors.count) &&
        !is_filler(&adoption->slicer, i)) {
      LC_PUSH(adoption->arena, &blocks[jump].successors, i);
      blocks[jump].guesses_targets = true;
      reach(adoption, i);
    }
    if (adoption->is_open[i] && adoption->is_reached[i])
      jump = i;
  }
}

void lc_draft_guess_targets(struct lc_draft *draft, struct lc_indices jumps,
                            struct lc_decoder *decoder, struct lc_arena *arena) {
  if (!jumps.count)
    return;
  LC_SCRATCH(scratch);
  size_t count = draft->blocks.count;
  struct adoption adoption = {draft,
                              lc_slicer_create(draft, decoder, &scratch),
                              LC_NEW(&scratch, bool, count),
                              LC_NEW(&scratch, bool, count),
                              LC_NEW(&scratch, uint32_t, count),
                              arena};
  reach(&adoption, draft->entry);
  uint32_t first = LC_NO_INDEX;
  LC_EACH (jump, jumps) {
    adoption.is_open[*jump] = !is_tail_call(&adoption.slicer, *jump);
    if (adoption.is_open[*jump] && adoption.is_reached[*jump])
      first = LC_MIN(first, *jump);
  }
  if (first != LC_NO_INDEX) {
    adopt(&adoption, first, false);
    adopt(&adoption, first, true);
  }
}
