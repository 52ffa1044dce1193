// Resolves indirect jumps by iterating to a fixed point. A table's targets start new blocks, and
// their edges may lead to the address of another table. So the function is cut again until no more
// tables are found: a switch inside a case of another switch may take two rounds. If code is still
// unreachable after that, unreached_blocks.c guesses which jump goes there.
//
// In a threaded interpreter each of n handlers jumps to all n. For 100 handlers that is 10,000
// edges and 100 nested loops. So jumps that share a table go through the first of them, their
// leader, as LLVM sends all computed gotos through one indirectbr. That leaves 199 edges and one
// dispatch.
#include "flow/jumps.h"

#include "base/integer.h"
#include "flow/jump_table.h"
#include "flow/unreached_blocks.h"

enum { MAX_ROUNDS = 8, MAX_UNGUARDED_ENTRIES = 1 << 16 };

struct jump {
  uint32_t offset;
  uint64_t from_entry; // wraps around, so that a cold part before the entry comes last
  bool has_table;
  struct lc_jump_table table;
  struct lc_indices targets; // offsets in the sweep, ascending
  bool may_lack_targets;
  const struct jump *leader; // another jump that stands for this one, or NULL
};

struct resolver {
  const struct lc_sweep *sweep;
  struct lc_decoder *decoder;
  struct lc_cfg_draft draft;
  struct lc_bits labels;       // the instructions that some jump is known to lead to
  struct lc_bits unreached;    // those that nothing is known to lead to
  LC_ARRAY(struct jump) jumps; // in the order of the draft's, which every cut keeps
  struct lc_arena *arena;
};

// Reading a table

static bool read_target(const struct lc_image *image, const struct lc_jump_table *table,
                        uint32_t index, uint64_t *target) {
  uint64_t entry;
  if (!lc_image_read(image, table->address + (uint64_t)index * table->entry_bytes,
                     table->entry_bytes, &entry))
    return false;
  if (table->is_signed)
    entry = (uint64_t)lc_sign_extend(entry, 8U * table->entry_bytes);
  *target = table->origin + (entry << table->shift);
  return true;
}

static bool may_be_entry(const struct lc_jump_table *table, const struct lc_sweep *sweep,
                         uint64_t target) {
  if (table->limit.is_guarded || lc_sweep_instruction_at(sweep, target) != LC_NO_INDEX)
    return true;
  // A case that cannot happen points just past the function.
  if (!lc_sweep_span_at(sweep, target) && lc_sweep_span_at(sweep, target - 1))
    return true;
  // In a stripped file, a cold part may pass for another function.
  return !table->origin && (table->limit.count || lc_image_function_at(sweep->image, target));
}

static void drop_repeats(struct lc_indices *targets) {
  LC_SORT(*targets, lc_compare_uint32);
  size_t kept = 0;
  LC_EACH (offset, *targets)
    if (!kept || *offset != targets->items[kept - 1])
      targets->items[kept++] = *offset;
  targets->count = kept;
}

// `room` is how many bytes there are before the function's next table.
//
// Where no guard gives a table's length, its entries must tell where it ends. That is easy for
// addresses, which other data does not hold by chance. But any offset may point at an instruction.
// So a table of offsets is trusted up to its last entry that points at otherwise unreached code,
// and beyond that for as long as it points where other jumps go.
static void read_table(struct resolver *resolver, struct jump *jump, uint64_t room) {
  const struct lc_sweep *sweep = resolver->sweep;
  const struct lc_jump_table *table = &jump->table;
  uint64_t count = table->limit.count ? table->limit.count : MAX_UNGUARDED_ENTRIES, target;
  if (!table->limit.is_guarded)
    count = LC_MIN(count, room / table->entry_bytes);
  struct lc_indices targets = {0};
  size_t trusted = 0;
  uint32_t index = 0;
  for (; index < count && read_target(sweep->image, table, index, &target) &&
         may_be_entry(table, sweep, target);
       index++) {
    // A table that holds the entry point is one of functions, and the jump a tail call.
    uint32_t offset = lc_sweep_instruction_at(sweep, target);
    if (offset == LC_NO_INDEX ||
        (!table->origin && target == sweep->function->parts.items[0].start))
      continue;
    bool extends = trusted == targets.count && table->entry_bytes > 1 &&
                   lc_bits_have(resolver->labels, offset);
    LC_PUSH(resolver->arena, &targets, offset);
    if (extends || lc_bits_have(resolver->unreached, offset))
      trusted = targets.count;
    lc_bits_remove(resolver->unreached, offset);
  }
  // Valid entries right up to the limit or the next table are no accident, unless any byte would
  // pass for one and the limit is only that of the index's type.
  bool is_whole = index == count && (table->entry_bytes > 1 || count <= UINT8_MAX);
  jump->may_lack_targets =
      table->origin && !table->limit.is_guarded && !is_whole && trusted < targets.count;
  if (jump->may_lack_targets)
    targets.count = trusted;
  drop_repeats(&targets);
  LC_EACH (offset, targets)
    lc_bits_add(resolver->labels, *offset);
  jump->targets = targets;
}

// Resolving all jumps

static int compare_tables(const struct lc_jump_table *a, const struct lc_jump_table *b) {
  if (a->address != b->address)
    return LC_COMPARE(a->address, b->address);
  if (a->origin != b->origin)
    return LC_COMPARE(a->origin, b->origin);
  return LC_COMPARE(a->limit.is_guarded * a->limit.count, b->limit.is_guarded * b->limit.count);
}

static int compare_jumps(const void *a, const void *b) {
  const struct jump *first = *(const struct jump *const *)a,
                    *second = *(const struct jump *const *)b;
  int order = compare_tables(&first->table, &second->table);
  return order ? order : LC_COMPARE(first->from_entry, second->from_entry);
}

// The instructions that neither a branch nor the one before leads to.
static struct lc_bits find_unreached(const struct resolver *resolver) {
  const struct lc_sweep *sweep = resolver->sweep;
  struct lc_bits unreached = lc_bits_create(resolver->arena, sweep->size);
  LC_EACH (transfer, sweep->transfers) {
    if (lc_control_falls_through(transfer->control))
      continue;
    uint32_t end = transfer->offset + transfer->length;
    for (uint32_t offset = end; offset <= end + transfer->padding; offset++)
      if (!lc_bits_have(sweep->labels, offset))
        lc_bits_add(unreached, offset);
  }
  return unreached;
}

// Reads each table once, and labels its targets.
static void read_tables(struct resolver *resolver) {
  LC_ARRAY(struct jump *) sorted = {0};
  LC_EACH (jump, resolver->jumps)
    if (jump->has_table)
      LC_PUSH(resolver->arena, &sorted, jump);
  LC_SORT(sorted, compare_jumps);

  resolver->labels = lc_bits_copy(resolver->arena, resolver->sweep->labels, resolver->sweep->size);
  resolver->unreached = find_unreached(resolver);
  for (size_t i = 0, next_table = 0; i < sorted.count;) {
    struct jump *leader = sorted.items[i++];
    uint64_t address = leader->table.address;
    while (next_table < sorted.count && sorted.items[next_table]->table.address <= address)
      next_table++;
    leader->leader = NULL;
    uint64_t room =
        next_table < sorted.count ? sorted.items[next_table]->table.address - address : UINT64_MAX;
    read_table(resolver, leader, room);
    for (; i < sorted.count && !compare_tables(&leader->table, &sorted.items[i]->table); i++) {
      sorted.items[i]->leader = leader;
      lc_bits_add(resolver->labels, leader->offset);
    }
  }
}

static uint32_t block_of(const struct resolver *resolver, const struct jump *jump) {
  LC_ASSERT(resolver->draft.indirect_jumps.count == resolver->jumps.count);
  return resolver->draft.indirect_jumps.items[jump - resolver->jumps.items];
}

static void add_edges(struct resolver *resolver) {
  struct lc_cfg_draft *draft = &resolver->draft;
  LC_EACH (jump, resolver->jumps) {
    struct lc_indices *successors = &draft->blocks.items[block_of(resolver, jump)].successors;
    if (jump->leader)
      LC_PUSH(resolver->arena, successors, draft->block_at[jump->leader->offset]);
    else
      LC_EACH (target, jump->targets)
        LC_PUSH(resolver->arena, successors, draft->block_at[*target]);
  }
  lc_blocks_add_predecessors(draft->blocks.items, draft->blocks.count, resolver->arena);
}

// Returns whether it found any that were not known.
static bool find_tables(struct resolver *resolver) {
  LC_SCRATCH(scratch);
  struct lc_slicer slicer = lc_slicer_create(&resolver->draft, resolver->decoder, &scratch);
  bool found = false;
  LC_EACH (jump, resolver->jumps) {
    if (jump->has_table)
      continue;
    // However many steps the jumps before it took, each may look at its surroundings.
    slicer.steps_left = LC_MAX(slicer.steps_left, 1000);
    jump->has_table = lc_jump_table_find(&slicer, block_of(resolver, jump), &jump->table);
    found |= jump->has_table;
  }
  return found;
}

struct lc_cfg_draft lc_draft_create(const struct lc_sweep *sweep, struct lc_decoder *decoder,
                                    struct lc_arena *arena) {
  struct resolver resolver = {sweep, decoder, lc_draft_cut(sweep, sweep->labels, arena),
                              .arena = arena};
  struct lc_cfg_draft *draft = &resolver.draft;
  if (!draft->indirect_jumps.count || draft->entry == LC_NO_INDEX)
    return *draft;
  LC_EACH (block, draft->indirect_jumps) {
    uint64_t address = draft->blocks.items[*block].last;
    LC_PUSH(arena, &resolver.jumps,
            {.offset = lc_sweep_instruction_at(sweep, address),
             .from_entry = address - sweep->function->parts.items[0].start});
  }
  add_edges(&resolver);
  for (int round = 0; round < MAX_ROUNDS && find_tables(&resolver); round++) {
    read_tables(&resolver);
    *draft = lc_draft_cut(sweep, resolver.labels, arena);
    add_edges(&resolver);
  }

  struct lc_indices unresolved = {0};
  LC_EACH (jump, resolver.jumps)
    if (!jump->leader && (!jump->targets.count || jump->may_lack_targets))
      LC_PUSH(arena, &unresolved, block_of(&resolver, jump));
  lc_draft_guess_targets(draft, unresolved, decoder, arena);
  return *draft;
}
