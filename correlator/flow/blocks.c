// Finds basic blocks by their leaders. A block starts at a label, at the start of a part of the
// function, and after any transfer of control other than a plain call. So this loop is two blocks:
//
//   0: xor %eax, %eax     block 0, successor 1
//   2: call f             block 1, because the branch labels offset 2
//   7: jne 2              its successors are itself, then whatever follows
//
// A branch may go to a block that is not made yet. So successors are first stored as offsets, and
// turned into block indices at the end.
#include "flow/blocks.h"

static void add_successor(struct lc_block *block, struct lc_arrival arrival,
                          struct lc_arena *arena) {
  block->meets_undecodable |= arrival.skips_bytes;
  bool is_repeat = block->successors.count && block->successors.items[0] == arrival.offset;
  if (arrival.offset != LC_NO_INDEX && !is_repeat)
    LC_PUSH(arena, &block->successors, arrival.offset);
}

// `transfer` is the block's last instruction, or NULL if that is none.
static void add_block(struct lc_cfg_draft *draft, const struct lc_code_span *span, uint32_t start,
                      uint32_t end, const struct lc_transfer *transfer, struct lc_arena *arena) {
  const struct lc_sweep *sweep = draft->sweep;
  uint32_t last = transfer ? transfer->offset : end - 1;
  while (!lc_bits_have(sweep->starts, last))
    last--;
  struct lc_block block = {
      .range = {lc_code_span_address(span, start), lc_code_span_address(span, end)},
      .last = lc_code_span_address(span, last),
      .control = transfer ? transfer->control : LC_CONTROL_NEXT};
  if (transfer && lc_control_is_direct_jump(block.control))
    add_successor(&block, lc_sweep_arrive(sweep, transfer->target), arena);
  if (lc_control_falls_through(block.control))
    add_successor(&block, lc_sweep_resume(sweep, span, end), arena);
  if (transfer)
    add_successor(&block, (struct lc_arrival){.offset = transfer->pad}, arena);

  draft->block_at[start] = (uint32_t)draft->blocks.count;
  if (transfer && block.control == LC_CONTROL_INDIRECT_JUMP && !transfer->target)
    LC_PUSH(arena, &draft->indirect_jumps, draft->block_at[start]);
  LC_PUSH(arena, &draft->blocks, block);
}

static void add_blocks(struct lc_cfg_draft *draft, struct lc_bits leaders, struct lc_arena *arena) {
  const struct lc_sweep *sweep = draft->sweep;
  size_t next = 0; // the first transfer that no block has passed
  LC_EACH (span, sweep->spans)
    for (uint32_t start = span->start, end; start < span->end; start = end) {
      end = lc_bits_next(leaders, start + 1, span->end);
      const struct lc_transfer *last = NULL;
      for (; next < sweep->transfers.count && sweep->transfers.items[next].offset < end; next++)
        if (sweep->transfers.items[next].offset + sweep->transfers.items[next].length == end)
          last = &sweep->transfers.items[next];
      if (lc_bits_have(sweep->starts, start))
        add_block(draft, span, start, end, last, arena);
    }
}

struct lc_cfg_draft lc_draft_cut(const struct lc_sweep *sweep, struct lc_bits labels,
                                 struct lc_arena *arena) {
  struct lc_bits leaders = lc_bits_copy(arena, labels, sweep->size);
  LC_EACH (transfer, sweep->transfers)
    if (!lc_control_is_call(transfer->control) || transfer->pad != LC_NO_INDEX)
      lc_bits_add(leaders, transfer->offset + transfer->length);
  struct lc_cfg_draft draft = {
      .sweep = sweep, .entry = LC_NO_INDEX, .block_at = LC_NEW(arena, uint32_t, sweep->size)};
  // Growing the array would copy every block, which slows the loop index measurably.
  draft.blocks.capacity = sweep->spans.count;
  for (size_t word = 0; word <= sweep->size / 64; word++)
    draft.blocks.capacity += (size_t)__builtin_popcountll(leaders.words[word]);
  draft.blocks.items = LC_NEW(arena, struct lc_block, draft.blocks.capacity);
  add_blocks(&draft, leaders, arena);
  if (!draft.blocks.count)
    return draft;

  LC_EACH (block, draft.blocks)
    LC_EACH (successor, block->successors)
      *successor = draft.block_at[*successor];
  LC_EACH (transfer, sweep->transfers)
    if (transfer->pad != LC_NO_INDEX)
      draft.blocks.items[draft.block_at[transfer->pad]].is_landing_pad = true;
  struct lc_arrival entry = lc_sweep_arrive(sweep, sweep->function->parts.items[0].start);
  if (entry.offset != LC_NO_INDEX) {
    draft.entry = draft.block_at[entry.offset];
    draft.blocks.items[draft.entry].meets_undecodable |= entry.skips_bytes;
  }
  return draft;
}
