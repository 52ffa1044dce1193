// A table's targets start new blocks, and their edges may lead to the address of another table, so
// the function is cut again until no more tables are found. If code is then still unreachable, and
// a jump is left that is not a tail call, that jump is guessed to go there.
//
// In a threaded interpreter each of n handlers jumps to all n. Taken as it stands that is n * n
// edges and n nested loops, so jumps with the same targets go through the first of them instead.
#include "flow/jumps.h"

#include "flow/jump_table.h"
#include "flow/noreturn.h"
#include "flow/unreached_blocks.h"

enum { MAX_ROUNDS = 8 };

struct jump {
  uint32_t offset;
  uint64_t from_entry; // wraps around, so that a cold part before the entry comes last
  bool has_table;
  struct lc_jump_table table;
  struct lc_jump_targets targets;
  const struct jump *hub; // another jump that stands for this one, or NULL
};

struct resolver {
  const struct lc_loop_index *loop_index;
  const struct lc_sweep *sweep;
  struct lc_decoder *decoder;
  struct lc_draft draft;
  struct lc_bits labels;
  struct jump *jumps; // in the order of the draft's, which every cut keeps
  size_t jump_count;
  struct lc_arena *arena;
};

static int compare_tables(const struct lc_jump_table *a, const struct lc_jump_table *b) {
  if (a->address != b->address)
    return LC_COMPARE(a->address, b->address);
  if (a->origin != b->origin)
    return LC_COMPARE(a->origin, b->origin);
  return LC_COMPARE(a->is_guarded ? a->limit : 0, b->is_guarded ? b->limit : 0);
}

static int compare_jumps(const void *a, const void *b) {
  const struct jump *first = *(const struct jump *const *)a,
                    *second = *(const struct jump *const *)b;
  int order = compare_tables(&first->table, &second->table);
  return order ? order : LC_COMPARE(first->from_entry, second->from_entry);
}

// The instructions that neither a branch nor the one before leads to.
static struct lc_bits find_unclaimed(const struct resolver *resolver) {
  const struct lc_sweep *sweep = resolver->sweep;
  struct lc_bits unclaimed = lc_bits_create(resolver->arena, sweep->size);
  LC_EACH (transfer, sweep->transfers) {
    if (lc_control_is_call(transfer->control)
            ? !lc_transfer_never_returns(resolver->loop_index, transfer)
            : lc_control_falls_through(transfer->control))
      continue;
    uint32_t end = transfer->offset + transfer->length;
    for (uint32_t offset = end; offset <= end + transfer->padding; offset++)
      if (!lc_bits_have(sweep->labels, offset))
        lc_bits_add(unclaimed, offset);
  }
  return unclaimed;
}

// Reads each table once, and labels its targets.
static void read_tables(struct resolver *resolver) {
  LC_ARRAY(struct jump *) sorted = {0};
  for (size_t i = 0; i < resolver->jump_count; i++)
    if (resolver->jumps[i].has_table)
      LC_PUSH(resolver->arena, &sorted, &resolver->jumps[i]);
  LC_SORT(sorted, compare_jumps);

  resolver->labels = lc_bits_copy(resolver->arena, resolver->sweep->labels, resolver->sweep->size);
  struct lc_known_targets known = {resolver->labels, find_unclaimed(resolver)};
  for (size_t i = 0, next_table = 0; i < sorted.count;) {
    struct jump *hub = sorted.items[i++];
    uint64_t address = hub->table.address;
    while (next_table < sorted.count && sorted.items[next_table]->table.address <= address)
      next_table++;
    hub->hub = NULL;
    uint64_t room =
        next_table < sorted.count ? sorted.items[next_table]->table.address - address : UINT64_MAX;
    hub->targets = lc_jump_table_read(&hub->table, room, resolver->sweep, known, resolver->arena);
    for (; i < sorted.count && !compare_tables(&hub->table, &sorted.items[i]->table); i++) {
      sorted.items[i]->hub = hub;
      lc_bits_add(resolver->labels, hub->offset);
    }
  }
}

static void add_edges(struct resolver *resolver) {
  struct lc_draft *draft = &resolver->draft;
  for (size_t i = 0; i < resolver->jump_count; i++) {
    const struct jump *jump = &resolver->jumps[i];
    struct lc_indices *successors = &draft->blocks.items[draft->indirect_jumps.items[i]].successors;
    if (jump->hub) {
      LC_PUSH(resolver->arena, successors, draft->block_at[jump->hub->offset]);
      continue;
    }
    LC_EACH (target, jump->targets)
      LC_PUSH(resolver->arena, successors, draft->block_at[*target]);
  }
}

// Returns whether it found any that were not known.
static bool find_tables(struct resolver *resolver) {
  LC_SCRATCH(scratch);
  struct lc_slicer slicer = lc_slicer_create(&resolver->draft, resolver->decoder, &scratch);
  bool found = false;
  for (size_t i = 0; i < resolver->jump_count; i++) {
    struct jump *jump = &resolver->jumps[i];
    if (jump->has_table)
      continue;
    // However many steps the jumps before it took, each may look at its surroundings.
    slicer.steps_left = LC_MAX(slicer.steps_left, 1000);
    uint32_t block = resolver->draft.indirect_jumps.items[i];
    uint64_t address = resolver->draft.blocks.items[block].last;
    jump->offset = lc_sweep_instruction_at(resolver->sweep, address);
    jump->from_entry = address - resolver->sweep->function->parts.items[0].start;
    jump->has_table = lc_jump_table_find(&slicer, block, &jump->table);
    found |= jump->has_table;
  }
  return found;
}

struct lc_draft lc_draft_create(const struct lc_loop_index *loop_index,
                                const struct lc_sweep *sweep, struct lc_decoder *decoder,
                                struct lc_arena *arena) {
  struct resolver resolver = {loop_index, sweep, decoder,
                              lc_draft_cut(loop_index, sweep, sweep->labels, arena),
                              .arena = arena};
  struct lc_draft *draft = &resolver.draft;
  resolver.jump_count = draft->indirect_jumps.count;
  if (!resolver.jump_count || draft->entry == LC_NO_INDEX)
    return *draft;
  resolver.jumps = LC_NEW(arena, struct jump, resolver.jump_count);
  lc_blocks_link_back(draft->blocks.items, draft->blocks.count, arena);
  for (int round = 0; round < MAX_ROUNDS && find_tables(&resolver); round++) {
    read_tables(&resolver);
    *draft = lc_draft_cut(loop_index, sweep, resolver.labels, arena);
    add_edges(&resolver);
    lc_blocks_link_back(draft->blocks.items, draft->blocks.count, arena);
  }

  struct lc_indices open = {0};
  for (size_t i = 0; i < resolver.jump_count; i++) {
    const struct jump *jump = &resolver.jumps[i];
    if (!jump->hub && (!jump->targets.count || jump->targets.may_lack_some))
      LC_PUSH(arena, &open, draft->indirect_jumps.items[i]);
  }
  lc_draft_guess_targets(draft, open, decoder, arena);
  return *draft;
}
