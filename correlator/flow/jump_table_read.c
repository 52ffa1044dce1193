// Reads a table's entries. Where no guard gives its length, the entries must tell where it ends.
// That is plain for addresses, which other data does not hold by chance. But any offset may point
// at an instruction, so a table of offsets is trusted only as far as it finds code that needs a way
// in, and from there while it points where other jumps go.
#include "flow/jump_table.h"

enum { LONGEST_UNGUARDED_TABLE = 1 << 16 };

static bool read_target(const struct lc_image *image, const struct lc_jump_table *table,
                        uint32_t index, uint64_t *target) {
  uint64_t entry, sign = UINT64_C(1) << (8 * table->entry_bytes - 1);
  if (!lc_image_read(image, table->address + (uint64_t)index * table->entry_bytes,
                     table->entry_bytes, &entry))
    return false;
  *target = table->origin + ((table->is_signed ? (entry ^ sign) - sign : entry) << table->shift);
  return true;
}

static bool may_be_entry(const struct lc_jump_table *table, const struct lc_sweep *sweep,
                         uint64_t target) {
  if (table->is_guarded || lc_sweep_instruction_at(sweep, target) != LC_NO_INDEX)
    return true;
  // A case that cannot happen points just past the function.
  if (!lc_sweep_span_at(sweep, target) && lc_sweep_span_at(sweep, target - 1))
    return true;
  // In a stripped file, a cold part may pass for another function.
  return !table->origin && (table->limit || lc_image_function_at(sweep->image, target));
}

static int compare_offsets(const void *a, const void *b) {
  return LC_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void drop_repeats(struct lc_jump_targets *targets) {
  LC_SORT(*targets, compare_offsets);
  size_t kept = 0;
  LC_EACH (offset, *targets)
    if (!kept || *offset != targets->items[kept - 1])
      targets->items[kept++] = *offset;
  targets->count = kept;
}

struct lc_jump_targets lc_jump_table_read(const struct lc_jump_table *table, uint64_t room,
                                          const struct lc_sweep *sweep,
                                          struct lc_known_targets known, struct lc_arena *arena) {
  uint64_t count = table->limit ? table->limit : LONGEST_UNGUARDED_TABLE, target;
  if (!table->is_guarded)
    count = LC_MIN(count, room / table->entry_bytes);
  struct lc_jump_targets targets = {0};
  size_t needed = 0;
  uint32_t index = 0;
  for (; index < count && read_target(sweep->image, table, index, &target) &&
         may_be_entry(table, sweep, target);
       index++) {
    // A table that holds the entry point is one of functions, and the jump a tail call.
    uint32_t offset = lc_sweep_instruction_at(sweep, target);
    if (offset == LC_NO_INDEX ||
        (!table->origin && target == sweep->function->parts.items[0].start))
      continue;
    LC_PUSH(arena, &targets, offset);
    bool extends =
        needed + 1 == targets.count && table->entry_bytes > 1 && lc_bits_have(known.labels, offset);
    if (extends || lc_bits_have(known.unclaimed, offset))
      needed = targets.count;
    lc_bits_remove(known.unclaimed, offset);
  }
  // Sound entries right up to the limit or the next table are no accident, unless any byte would
  // pass for one and the limit is only that of the index's type.
  bool is_whole = index == count && (table->entry_bytes > 1 || count <= UINT8_MAX);
  if (table->origin && !table->is_guarded && !is_whole) {
    targets.may_lack_some = needed < targets.count;
    targets.count = needed;
  }
  drop_repeats(&targets);
  LC_EACH (offset, targets)
    lc_bits_add(known.labels, *offset);
  return targets;
}
