#include "flow/blocks.h"

#include "flow/noreturn.h"

// How a block ends.
struct ending {
  const struct lc_code_span *span;
  uint32_t offset;                    // just after it
  const struct lc_transfer *transfer; // or NULL
};

struct cutter {
  const struct lc_loop_index *loop_index;
  struct lc_draft draft;
  struct lc_bits starts; // of blocks
  struct ending *endings;
  struct lc_arena *arena;
};

static bool ends_block(const struct lc_loop_index *loop_index, const struct lc_transfer *transfer) {
  return !lc_control_is_call(transfer->control) || transfer->pad != LC_NO_INDEX ||
         lc_transfer_never_returns(loop_index, transfer);
}

// Returns how many there are.
static size_t mark_starts(struct cutter *cutter) {
  const struct lc_sweep *sweep = cutter->draft.sweep;
  LC_EACH (span, sweep->spans)
    lc_bits_add(cutter->starts, span->start);
  LC_EACH (transfer, sweep->transfers)
    if (ends_block(cutter->loop_index, transfer))
      lc_bits_add(cutter->starts, transfer->offset + transfer->length);
  size_t count = 0;
  for (size_t word = 0; word <= sweep->size / 64; word++)
    count += (size_t)__builtin_popcountll(cutter->starts.words[word]);
  return count;
}

static void add_block(struct cutter *cutter, uint32_t start, struct ending ending) {
  struct lc_draft *draft = &cutter->draft;
  uint32_t last = ending.transfer ? ending.transfer->offset : ending.offset - 1;
  while (!lc_bits_have(draft->sweep->starts, last))
    last--;
  enum lc_control control = ending.transfer ? ending.transfer->control : LC_CONTROL_NEXT;
  if (lc_control_is_call(control) && lc_transfer_never_returns(cutter->loop_index, ending.transfer))
    control = LC_CONTROL_TRAP;

  uint32_t index = (uint32_t)draft->blocks.count++;
  if (control == LC_CONTROL_INDIRECT_JUMP && !ending.transfer->target)
    LC_PUSH(cutter->arena, &draft->indirect_jumps, index);
  draft->block_at[start] = index;
  cutter->endings[index] = ending;
  struct lc_block *block = &draft->blocks.items[index];
  block->range.start = lc_code_span_address(ending.span, start);
  block->range.end = lc_code_span_address(ending.span, ending.offset);
  block->last = lc_code_span_address(ending.span, last);
  block->control = control;
}

static void add_blocks(struct cutter *cutter) {
  const struct lc_sweep *sweep = cutter->draft.sweep;
  size_t next_transfer = 0;
  LC_EACH (span, sweep->spans) {
    for (uint32_t start = span->start, end; start < span->end; start = end) {
      end = lc_bits_next(cutter->starts, start + 1, span->end);
      struct ending ending = {span, end, NULL};
      for (; next_transfer < sweep->transfers.count; next_transfer++) {
        const struct lc_transfer *transfer = &sweep->transfers.items[next_transfer];
        if (transfer->offset >= end)
          break;
        if (transfer->offset + transfer->length == end)
          ending.transfer = transfer;
      }
      if (lc_bits_have(sweep->starts, start))
        add_block(cutter, start, ending);
    }
  }
}

// The block has room for two.
static void add_successor(const struct lc_draft *draft, struct lc_block *block,
                          struct lc_arrival arrival) {
  block->meets_undecodable |= arrival.skips_bytes;
  if (arrival.offset == LC_NO_INDEX)
    return;
  uint32_t successor = draft->block_at[arrival.offset];
  if (!block->successors.count || block->successors.items[0] != successor)
    block->successors.items[block->successors.count++] = successor;
}

static struct lc_arrival fall_through(const struct lc_sweep *sweep, struct ending ending) {
  uint32_t next = lc_bits_next(sweep->starts, ending.offset, ending.span->end);
  return (struct lc_arrival){ending.span, next < ending.span->end ? next : LC_NO_INDEX,
                             next != ending.offset};
}

static void add_successors(struct lc_draft *draft, struct lc_block *block, struct ending ending) {
  if (ending.transfer && lc_control_is_direct_jump(block->control))
    add_successor(draft, block, lc_sweep_arrive(draft->sweep, ending.transfer->target));
  if (lc_control_falls_through(block->control))
    add_successor(draft, block, fall_through(draft->sweep, ending));
  if (ending.transfer && ending.transfer->pad != LC_NO_INDEX) {
    add_successor(draft, block, (struct lc_arrival){.offset = ending.transfer->pad});
    draft->blocks.items[draft->block_at[ending.transfer->pad]].is_landing_pad = true;
  }
}

struct lc_draft lc_draft_cut(const struct lc_loop_index *loop_index, const struct lc_sweep *sweep,
                             struct lc_bits labels, struct lc_arena *arena) {
  struct cutter cutter = {.loop_index = loop_index,
                          .draft = {.sweep = sweep, .entry = LC_NO_INDEX},
                          .starts = lc_bits_copy(arena, labels, sweep->size),
                          .arena = arena};
  struct lc_draft *draft = &cutter.draft;
  draft->blocks.capacity = mark_starts(&cutter);
  draft->blocks.items = LC_NEW(arena, struct lc_block, draft->blocks.capacity);
  draft->block_at = LC_NEW(arena, uint32_t, sweep->size);
  cutter.endings = LC_NEW(arena, struct ending, draft->blocks.capacity);
  add_blocks(&cutter);

  uint32_t *successors = LC_NEW(arena, uint32_t, 2 * draft->blocks.count);
  for (size_t i = 0; i < draft->blocks.count; i++) {
    draft->blocks.items[i].successors = (struct lc_indices){&successors[2 * i], .capacity = 2};
    add_successors(draft, &draft->blocks.items[i], cutter.endings[i]);
  }
  struct lc_arrival entry = lc_sweep_arrive(sweep, sweep->function->parts.items[0].start);
  if (entry.offset != LC_NO_INDEX) {
    draft->entry = draft->block_at[entry.offset];
    draft->blocks.items[draft->entry].meets_undecodable |= entry.skips_bytes;
  }
  return *draft;
}

void lc_blocks_link_back(struct lc_block *blocks, size_t count, struct lc_arena *arena) {
  size_t edges = 0;
  for (size_t i = 0; i < count; i++) {
    edges += blocks[i].successors.count;
    LC_EACH (successor, blocks[i].successors)
      blocks[*successor].predecessors.capacity++;
  }
  uint32_t *room = LC_NEW(arena, uint32_t, edges);
  for (size_t i = 0; i < count; i++) {
    blocks[i].predecessors.items = room;
    room += blocks[i].predecessors.capacity;
  }
  for (uint32_t i = 0; i < count; i++) {
    LC_EACH (successor, blocks[i].successors) {
      struct lc_indices *predecessors = &blocks[*successor].predecessors;
      predecessors->items[predecessors->count++] = i;
    }
  }
}
