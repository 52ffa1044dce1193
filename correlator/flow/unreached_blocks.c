// Each unreached block is given to one jump alone: the nearest before it that is already reachable.
// Take two switches in a row whose tables were not found, laid out as jump 1, its cases, jump 2,
// its cases. Each jump gets its own cases. If every jump got every case, the second could go back
// to the first one's cases, and that would be a false loop.
#include "flow/unreached_blocks.h"

#include "flow/slice.h"

struct search {
  struct lc_cfg_draft *draft;
  struct lc_slicer slicer;
  bool *is_reached, *is_unresolved; // by block
  uint32_t *pending;
  struct lc_arena *arena;
};

static void reach(struct search *search, uint32_t start) {
  search->is_reached[start] = true;
  search->pending[0] = start;
  for (uint32_t pending = 1; pending;) {
    uint32_t block = search->pending[--pending];
    LC_EACH (successor, search->draft->blocks.items[block].successors) {
      if (!search->is_reached[*successor])
        search->pending[pending++] = *successor;
      search->is_reached[*successor] = true;
    }
  }
}

// Whether the block takes the frame down before its jump.
static bool is_tail_call(struct lc_slicer *slicer, uint32_t block) {
  const struct lc_insns *decoded = lc_slicer_block(slicer, block);
  lc_reg stack_pointer = lc_decoder_abi(slicer->decoder)->stack_pointer;
  for (size_t i = decoded->count; i--;) {
    const struct lc_insn *insn = &decoded->items[i];
    const struct lc_effect *effect;
    if (lc_insn_is_call(insn))
      return false;
    if (lc_slicer_writes(slicer, insn, (struct lc_place){.reg = stack_pointer}, &effect))
      return !insn->access.stores && !(effect && effect->kind == LC_EFFECT_SUB);
  }
  return false;
}

static bool is_padding(struct lc_slicer *slicer, uint32_t block) {
  LC_EACH (insn, *lc_slicer_block(slicer, block))
    if (!insn->brief.is_padding && insn->brief.control != LC_CONTROL_TRAP)
      return false;
  return true;
}

// A block that has predecessors is taken only in a second pass, if it is still unreached by then,
// as when a case starts with a loop.
static void assign_blocks(struct search *search, uint32_t jump, bool with_predecessors) {
  struct lc_block *blocks = search->draft->blocks.items;
  for (uint32_t i = 0; i < search->draft->blocks.count; i++) {
    if (!search->is_reached[i] && (with_predecessors || !blocks[i].predecessors.count) &&
        !is_padding(&search->slicer, i)) {
      LC_PUSH(search->arena, &blocks[jump].successors, i);
      blocks[jump].guesses_targets = true;
      reach(search, i);
    }
    if (search->is_unresolved[i] && search->is_reached[i])
      jump = i;
  }
}

void lc_draft_guess_targets(struct lc_cfg_draft *draft, struct lc_indices jumps,
                            struct lc_decoder *decoder, struct lc_arena *arena) {
  if (!jumps.count)
    return;
  LC_SCRATCH(scratch);
  size_t count = draft->blocks.count;
  struct search search = {draft,
                          lc_slicer_create(draft, decoder, &scratch),
                          LC_NEW(&scratch, bool, count),
                          LC_NEW(&scratch, bool, count),
                          LC_NEW(&scratch, uint32_t, count),
                          arena};
  reach(&search, draft->entry);
  uint32_t first = LC_NO_INDEX;
  LC_EACH (jump, jumps) {
    search.is_unresolved[*jump] = !is_tail_call(&search.slicer, *jump);
    if (search.is_unresolved[*jump] && search.is_reached[*jump])
      first = LC_MIN(first, *jump);
  }
  if (first != LC_NO_INDEX) {
    assign_blocks(&search, first, false);
    assign_blocks(&search, first, true);
  }
}
