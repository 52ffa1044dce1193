// A table's targets start new blocks, and their edges may lead to the address of another table, so
// the function is cut again until no more tables are found. If code is then still unreachable, and
// a jump is left that is not a tail call, that jump is guessed to go there.
//
// In a threaded interpreter each of n handlers jumps to all n. Taken as it stands that is n * n
// edges and n nested loops, so jumps with the same targets go through the first of them instead.
#include "flow/jumps.h"

#include "flow/orphans.h"
#include "flow/table.h"

enum { MAX_ROUNDS = 8, LONGEST_UNGUARDED_TABLE = 1 << 16 };

struct jump {
  uint32_t offset;
  bool has_table;
  struct lc_jump_table table;
  bool may_lack_targets;
  struct lc_indices targets; // offsets, ascending
  const struct jump *hub;    // another jump that stands for this one, or NULL
};

struct resolver {
  const struct lc_survey *survey;
  const struct lc_sweep *sweep;
  struct lc_decoder *decoder;
  struct lc_draft draft;
  struct lc_bits labels;
  struct jump *jumps; // in the order of the draft's, which every cut keeps
  size_t jump_count;
  struct lc_arena *arena;
};

static bool read_target(const struct lc_image *image, const struct lc_jump_table *table,
                        uint32_t index, uint64_t *target) {
  uint64_t entry, sign = UINT64_C(1) << (8 * table->entry_bytes - 1);
  if (!lc_image_read(image, table->address + (uint64_t)index * table->entry_bytes,
                     table->entry_bytes, &entry))
    return false;
  *target = table->origin + ((table->is_signed ? (entry ^ sign) - sign : entry) << table->shift);
  return true;
}

static bool starts_block(const struct lc_draft *draft, uint32_t offset, uint64_t address) {
  return draft->blocks.items[draft->block_at[offset]].range.start == address;
}

// Whether an entry shows that a table of unknown length has ended before it.
static bool is_past_table(const struct resolver *resolver, const struct lc_jump_table *table,
                          uint64_t target) {
  const struct lc_sweep *sweep = resolver->sweep;
  // Other data does not hold this function's addresses by chance.
  if (!table->origin)
    return !table->limit && !lc_image_function_at(sweep->image, target) &&
           !lc_sweep_span_at(sweep, target - 1);
  // A case that cannot happen points just past the function.
  if (!lc_sweep_span_at(sweep, target))
    return !lc_sweep_span_at(sweep, target - 1);
  // Nearly any byte points at an instruction, so more is asked of narrow entries.
  uint32_t offset = lc_sweep_instruction_at(sweep, target);
  return offset == LC_NO_INDEX ||
         (table->entry_bytes < 4 && !starts_block(&resolver->draft, offset, target));
}

static int compare_offsets(const void *a, const void *b) {
  return LC_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

// `room` is how many bytes there are before the function's next table.
static void read_table(const struct resolver *resolver, struct jump *jump, uint64_t room) {
  const struct lc_sweep *sweep = resolver->sweep;
  const struct lc_jump_table *table = &jump->table;
  uint64_t count = table->limit ? table->limit : LONGEST_UNGUARDED_TABLE, target;
  if (!table->is_guarded)
    count = LC_MIN(count, room / table->entry_bytes);
  jump->may_lack_targets = !table->is_guarded && table->entry_bytes < 4;
  struct lc_indices all = {0};
  for (uint32_t i = 0; i < count && read_target(sweep->image, table, i, &target); i++) {
    if (!table->is_guarded && is_past_table(resolver, table, target))
      break;
    // A table that holds the entry point is one of functions, and the jump a tail call.
    uint32_t offset = lc_sweep_instruction_at(sweep, target);
    if (offset != LC_NO_INDEX && (table->origin || target != sweep->function->parts.items[0].start))
      LC_PUSH(resolver->arena, &all, offset);
  }
  LC_SORT(all, compare_offsets);
  jump->targets = (struct lc_indices){.items = all.items};
  LC_EACH (offset, all)
    if (!jump->targets.count || *offset != LC_LAST(jump->targets))
      jump->targets.items[jump->targets.count++] = *offset;
}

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
  return order ? order : LC_COMPARE(first->offset, second->offset);
}

// Reads each table once, and labels its targets.
static void read_tables(struct resolver *resolver) {
  LC_ARRAY(struct jump *) sorted = {0};
  for (size_t i = 0; i < resolver->jump_count; i++)
    if (resolver->jumps[i].has_table)
      LC_PUSH(resolver->arena, &sorted, &resolver->jumps[i]);
  LC_SORT(sorted, compare_jumps);

  resolver->labels = lc_bits_copy(resolver->arena, resolver->sweep->labels, resolver->sweep->size);
  for (size_t i = 0, next_table = 0; i < sorted.count;) {
    struct jump *hub = sorted.items[i++];
    uint64_t address = hub->table.address;
    while (next_table < sorted.count && sorted.items[next_table]->table.address <= address)
      next_table++;
    hub->hub = NULL;
    read_table(resolver, hub,
               next_table < sorted.count ? sorted.items[next_table]->table.address - address
                                         : UINT64_MAX);
    LC_EACH (target, hub->targets)
      lc_bits_add(resolver->labels, *target);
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
    jump->offset =
        lc_sweep_instruction_at(resolver->sweep, resolver->draft.blocks.items[block].last);
    jump->has_table = lc_jump_table_find(&slicer, block, &jump->table);
    found |= jump->has_table;
  }
  return found;
}

struct lc_draft lc_draft_create(const struct lc_survey *survey, const struct lc_sweep *sweep,
                                struct lc_decoder *decoder, struct lc_arena *arena) {
  struct resolver resolver = {survey, sweep, decoder,
                              lc_draft_cut(survey, sweep, sweep->labels, arena), .arena = arena};
  struct lc_draft *draft = &resolver.draft;
  resolver.jump_count = draft->indirect_jumps.count;
  if (!resolver.jump_count || draft->entry == LC_NO_INDEX)
    return *draft;
  resolver.jumps = LC_NEW(arena, struct jump, resolver.jump_count);
  lc_blocks_link_back(draft->blocks.items, draft->blocks.count, arena);
  for (int round = 0; round < MAX_ROUNDS && find_tables(&resolver); round++) {
    read_tables(&resolver);
    *draft = lc_draft_cut(survey, sweep, resolver.labels, arena);
    add_edges(&resolver);
    lc_blocks_link_back(draft->blocks.items, draft->blocks.count, arena);
  }

  struct lc_indices open = {0};
  for (size_t i = 0; i < resolver.jump_count; i++) {
    const struct jump *jump = &resolver.jumps[i];
    if (!jump->hub && (!jump->targets.count || jump->may_lack_targets))
      LC_PUSH(arena, &open, draft->indirect_jumps.items[i]);
  }
  lc_draft_guess_targets(draft, open, decoder, arena);
  return *draft;
}
