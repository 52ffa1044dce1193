// Finds the loop at a position by binary search. A unit's loops are sorted by where they start, and
// each points at the loop around it. The loop at a position is therefore the last that starts
// before it, or one of the loops around that. With an outer loop on lines 10 to 20 and an inner one
// on lines 11 to 15, the search for line 16 finds the inner loop, which has ended, and so answers
// with the outer.
#include "source/loop.h"

#include "base/assert.h"
#include "base/text.h"

#include <string.h>
#include <zlib.h>

static int compare_positions(struct lc_position a, struct lc_position b) {
  int by_file = a.file == b.file ? 0 : strcmp(a.file, b.file);
  return by_file ? by_file : lc_position_compare(a, b);
}

// Loops that one macro wrote share a position, and keep their order.
static int compare_loops(const void *left, const void *right) {
  const struct lc_source_loop *a = *(const struct lc_source_loop *const *)left;
  const struct lc_source_loop *b = *(const struct lc_source_loop *const *)right;
  int by_position = compare_positions(a->start, b->start);
  return by_position ? by_position : LC_COMPARE(a, b);
}

static const struct lc_source_loop *innermost_spanning(const struct lc_source_loop *loop,
                                                       struct lc_position at) {
  while (loop &&
         !(lc_text_equal(loop->at.file, at.file) && lc_position_compare(at, loop->end) <= 0))
    loop = loop->enclosing;
  return loop;
}

void lc_source_unit_arrange(struct lc_source_unit *unit, const bool *keep, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  const struct lc_source_loop *old = unit->loops.items;
  LC_ARRAY(const struct lc_source_loop *) order = {0};
  LC_EACH (loop, unit->loops)
    if (!keep || keep[loop - old])
      LC_PUSH(&scratch, &order, loop);
  LC_SORT(order, compare_loops);

  struct lc_source_loop **moved = LC_NEW(&scratch, struct lc_source_loop *, unit->loops.count);
  struct lc_source_loop *loops = LC_NEW(arena, struct lc_source_loop, order.count);
  for (size_t i = 0; i < order.count; i++) {
    struct lc_source_loop *loop = moved[order.items[i] - old] = &loops[i];
    *loop = *order.items[i];
    loop->parent = loop->parent ? moved[loop->parent - old] : NULL;
    loop->enclosing = innermost_spanning(i ? loop - 1 : NULL, loop->at);
  }
  unit->loops.items = loops;
  unit->loops.count = unit->loops.capacity = order.count;
}

void lc_source_unit_link(struct lc_source_unit *unit, struct lc_indices parents,
                         struct lc_arena *arena) {
  LC_ASSERT(parents.count == unit->loops.count);
  for (size_t i = 0; i < parents.count; i++) {
    LC_ASSERT(parents.items[i] <= i);
    unit->loops.items[i].parent =
        parents.items[i] ? &unit->loops.items[i - parents.items[i]] : NULL;
  }
  lc_source_unit_arrange(unit, NULL, arena);
}

// Most positions are in the same file as the one before, and a renamer may have to ask the disk.
struct renaming {
  lc_file_renamer *rename;
  void *context;
  const char *latest_file, *latest_name;
};

static void rename_file(struct renaming *renaming, struct lc_position *at) {
  if (!lc_text_equal(at->file, renaming->latest_file))
    renaming->latest_name = renaming->rename(renaming->context, at->file);
  renaming->latest_file = at->file;
  at->file = renaming->latest_name;
}

static void rename_loop(struct renaming *renaming, struct lc_source_loop *loop) {
  rename_file(renaming, &loop->at);
  loop->start.file = loop->body.file = loop->end.file = loop->at.file;
  LC_EACH (access, loop->accesses)
    rename_file(renaming, &access->at);
  LC_EACH (decision, loop->decisions)
    rename_file(renaming, &decision->at);
  LC_EACH (instantiation, loop->instantiations)
    rename_loop(renaming, instantiation);
}

void lc_source_unit_rename(struct lc_source_unit *unit, lc_file_renamer *rename, void *context,
                           struct lc_arena *arena) {
  struct renaming renaming = {.rename = rename, .context = context};
  LC_EACH (loop, unit->loops)
    rename_loop(&renaming, loop);
  lc_source_unit_arrange(unit, NULL, arena);
}

// A loop that starts at the position counts as less, so that the search ends after it.
static int compare_start(const void *item, const void *at) {
  const struct lc_source_loop *loop = item;
  return compare_positions(loop->start, *(const struct lc_position *)at) <= 0 ? -1 : 1;
}

const struct lc_source_loop *lc_source_unit_loop_at(const struct lc_source_unit *unit,
                                                    struct lc_position at) {
  if (!at.file || !at.line)
    return NULL;
  struct lc_position latest = {at.file, at.line, at.column ? at.column : UINT32_MAX};
  size_t after = LC_LOWER_BOUND(unit->loops, &latest, compare_start);
  return innermost_spanning(after ? &unit->loops.items[after - 1] : NULL, at);
}

// Compilers name the parts and clones of a function by a suffix, such as ".omp_outlined".
uint32_t lc_linkage_hash(const char *linkage_name) {
  return crc32(0, (const Bytef *)linkage_name, strcspn(linkage_name, "."));
}

struct lc_source_loop lc_source_loop_instantiated(const struct lc_source_loop *loop,
                                                  const char *linkage_name) {
  struct lc_source_loop result = *loop;
  if (!linkage_name || !loop->instantiations.count)
    return result;
  uint32_t hash = lc_linkage_hash(linkage_name);
  LC_EACH (instantiation, loop->instantiations) {
    if (instantiation->linkage_hash != hash)
      continue;
    result.counter = instantiation->counter;
    result.step = instantiation->step;
    result.first = instantiation->first;
    result.limit = instantiation->limit;
    result.trip_count = instantiation->trip_count;
    result.accesses = instantiation->accesses;
  }
  return result;
}

static bool constants_agree(struct lc_constant a, struct lc_constant b) {
  return a.known == b.known && (!a.known || a.value == b.value);
}

bool lc_source_loop_agrees(const struct lc_source_loop *a, const struct lc_source_loop *b) {
  if (!constants_agree(a->step, b->step) || !constants_agree(a->first, b->first) ||
      !constants_agree(a->limit, b->limit) || !constants_agree(a->trip_count, b->trip_count) ||
      a->accesses.count != b->accesses.count)
    return false;
  for (size_t i = 0; i < a->accesses.count; i++) {
    const struct lc_source_access *x = &a->accesses.items[i], *y = &b->accesses.items[i];
    if (x->element_bytes != y->element_bytes || x->stride != y->stride ||
        x->stride_bytes != y->stride_bytes || x->is_store != y->is_store)
      return false;
  }
  return true;
}

void lc_source_loop_forget(struct lc_source_loop *loop) {
  loop->counter = NULL;
  loop->step = loop->first = loop->limit = loop->trip_count = (struct lc_constant){0};
  loop->accesses.count = loop->instantiations.count = 0;
}
