// A frame belongs to the unit with its path and its producer. One source that was compiled twice
// into a module, with other macros or flags, has two frames that DWARF cannot tell apart. These
// variants are merged, and only what holds for both is kept. If a loop has 4 trips in one and 8 in
// the other, it keeps its position and loses its counter and accesses. A decision is kept if only
// its own variant defines the function that it names.
#include "source/plugin_data_index.h"

#include "base/text.h"
#include "source/remark.h"

#include <string.h>

enum { MAX_VARIANTS = 64 };

struct variants {
  LC_ARRAY_FIELDS(struct lc_plugin_data);
};

static int compare_frames(const void *left, const void *right) {
  const struct lc_plugin_data_frame *a = left, *b = right;
  if (a->name_hash != b->name_hash)
    return LC_COMPARE(a->name_hash, b->name_hash);
  if (a->size != b->size || !a->size)
    return LC_COMPARE(a->size, b->size);
  return memcmp(a->bytes, b->bytes, a->size);
}

static void note_damage(struct lc_notes *notes) {
  lc_notes_add(notes, "part of the plugin's record is damaged and was skipped; rebuild to get "
                      "the compiler's decisions for every unit");
}

struct lc_plugin_data_frames lc_plugin_data_index(const uint8_t *section, size_t size,
                                                  struct lc_notes *notes, struct lc_arena *arena) {
  struct lc_plugin_data_frames frames = lc_plugin_data_frames(section, size, arena);
  LC_SORT(frames, compare_frames);
  if (frames.some_damaged)
    note_damage(notes);
  if (frames.some_newer)
    lc_notes_add(notes, "part of the plugin's record is from a newer release of loopcorr and was "
                        "skipped; update loopcorr to read it");
  return frames;
}

static struct variants read_matching(const struct lc_plugin_data_frames *index,
                                     const struct lc_unit *unit, struct lc_notes *notes,
                                     struct lc_arena *arena) {
  struct variants variants = {0};
  struct lc_plugin_data_frame key = {.name_hash = lc_plugin_data_hash(lc_path_name(unit->path))};
  for (size_t i = LC_LOWER_BOUND(*index, &key, compare_frames);
       i < index->count && index->items[i].name_hash == key.name_hash; i++) {
    const struct lc_plugin_data_frame *frame = &index->items[i];
    if (i && compare_frames(frame - 1, frame) == 0)
      continue;
    LC_SCRATCH(scratch);
    struct lc_plugin_data data;
    if (!lc_plugin_data_read(frame, &scratch, &data))
      note_damage(notes);
    else if (lc_text_equal(data.unit.path, unit->path) && variants.count <= MAX_VARIANTS &&
             (!unit->producer.text ||
              data.producer_hash == lc_plugin_data_hash(unit->producer.text)) &&
             lc_plugin_data_read(frame, arena, &data))
      LC_PUSH(arena, &variants, data);
  }
  return variants;
}

static bool another_defines(const struct variants *variants, const struct lc_plugin_data *own,
                            const char *function) {
  uint32_t hash = function ? lc_linkage_hash(function) : 0;
  LC_EACH (variant, *variants)
    LC_EACH (symbol, variant->symbols)
      if (variant != own && *symbol == hash)
        return true;
  return !function;
}

static void keep_own_decisions(const struct variants *variants, const struct lc_plugin_data *own) {
  LC_EACH (loop, own->unit.loops) {
    size_t kept = 0;
    LC_EACH (decision, loop->decisions)
      if (!another_defines(variants, own, decision->function))
        loop->decisions.items[kept++] = *decision;
    loop->decisions.count = kept;
  }
}

static void merge(struct lc_source_unit *unit, const struct lc_source_unit *variant,
                  struct lc_arena *arena) {
  LC_ARRAY(struct lc_source_loop) added = {0};
  LC_EACH (loop, variant->loops) {
    struct lc_source_loop *same = (struct lc_source_loop *)lc_source_unit_loop_at(unit, loop->at);
    if (!same || !lc_position_equal(same->at, loop->at)) {
      LC_PUSH(arena, &added, *loop);
      continue;
    }
    if (!lc_source_loop_agrees(same, loop))
      lc_source_loop_forget(same);
    same->instantiations.count = 0;
    LC_EACH (decision, loop->decisions)
      lc_decisions_add_new(&same->decisions, decision, arena);
  }
  LC_EACH (loop, added)
    LC_PUSH(arena, &unit->loops, *loop);
  LC_EACH (loop, unit->loops)
    loop->parent = NULL;
  lc_source_unit_arrange(unit, NULL, arena);
  LC_EACH (loop, unit->loops)
    loop->parent = loop->enclosing;
  if (!lc_text_equal(unit->cpu, variant->cpu))
    unit->cpu = NULL;
  if (!lc_text_equal(unit->flags, variant->flags))
    unit->flags = NULL;
}

struct lc_source_unit *lc_plugin_data_unit(const struct lc_plugin_data_frames *index,
                                           const struct lc_unit *unit, struct lc_notes *notes,
                                           struct lc_arena *arena) {
  struct variants variants = read_matching(index, unit, notes, arena);
  if (!variants.count || variants.count > MAX_VARIANTS)
    return NULL;
  if (variants.count > 1)
    LC_EACH (variant, variants)
      keep_own_decisions(&variants, variant);
  for (size_t i = 1; i < variants.count; i++)
    merge(&variants.items[0].unit, &variants.items[i].unit, arena);
  return &variants.items[0].unit;
}
