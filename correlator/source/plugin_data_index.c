// A frame belongs to the unit with its path and its producer. One source that was compiled twice
// into a module, with other macros or flags, has two frames that DWARF cannot tell apart. Then only
// what holds for both is kept, and the decisions for functions that just one of them defines.
#include "source/plugin_data_index.h"

#include "base/text.h"
#include "source/remark.h"

#include <string.h>

enum { MAX_TWINS = 64 };

struct records {
  LC_ARRAY_FIELDS(struct lc_plugin_data);
};

static int compare_frames(const void *left, const void *right) {
  const struct lc_plugin_data_frame *a = left, *b = right;
  if (a->name_hash != b->name_hash || a->size != b->size)
    return a->name_hash != b->name_hash ? LC_COMPARE(a->name_hash, b->name_hash)
                                        : LC_COMPARE(a->size, b->size);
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

static const struct lc_plugin_data_frame *first_named(const struct lc_plugin_data_frames *index,
                                                      uint32_t name_hash) {
  size_t low = 0, high = index->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (index->items[middle].name_hash < name_hash)
      low = middle + 1;
    else
      high = middle;
  }
  return index->items + low;
}

static struct records read_matching(const struct lc_plugin_data_frames *index,
                                    const struct lc_unit *unit, struct lc_notes *notes,
                                    struct lc_arena *arena) {
  struct records records = {0};
  uint32_t name_hash = lc_plugin_data_hash(lc_path_name(unit->path));
  const struct lc_plugin_data_frame *first = first_named(index, name_hash),
                                    *end = index->items + index->count;
  for (const struct lc_plugin_data_frame *frame = first;
       frame < end && frame->name_hash == name_hash; frame++) {
    if (frame > first && compare_frames(frame - 1, frame) == 0)
      continue;
    LC_SCRATCH(scratch);
    struct lc_plugin_data record;
    if (!lc_plugin_data_read(frame, &scratch, &record))
      note_damage(notes);
    else if (lc_text_equal(record.unit.path, unit->path) && records.count <= MAX_TWINS &&
             (!unit->producer.text ||
              record.producer_hash == lc_plugin_data_hash(unit->producer.text)) &&
             lc_plugin_data_read(frame, arena, &record))
      LC_PUSH(arena, &records, record);
  }
  return records;
}

static bool another_defines(const struct records *twins, const struct lc_plugin_data *own,
                            const char *function) {
  uint32_t hash = function ? lc_linkage_hash(function) : 0;
  LC_EACH (twin, *twins)
    LC_EACH (symbol, twin->symbols)
      if (twin != own && *symbol == hash)
        return true;
  return !function;
}

static void keep_own_decisions(const struct records *twins, const struct lc_plugin_data *own) {
  LC_EACH (loop, own->unit.loops) {
    size_t kept = 0;
    LC_EACH (decision, loop->decisions)
      if (!another_defines(twins, own, decision->function))
        loop->decisions.items[kept++] = *decision;
    loop->decisions.count = kept;
  }
}

static void merge(struct lc_source_unit *unit, const struct lc_source_unit *twin,
                  struct lc_arena *arena) {
  struct lc_source_unit known = *unit;
  LC_ARRAY(struct lc_source_loop) added = {0};
  LC_EACH (loop, twin->loops) {
    struct lc_source_loop *same = (struct lc_source_loop *)lc_source_unit_loop_at(&known, loop->at);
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
  if (!lc_text_equal(unit->cpu, twin->cpu))
    unit->cpu = NULL;
  if (!lc_text_equal(unit->flags, twin->flags))
    unit->flags = NULL;
}

struct lc_source_unit *lc_plugin_data_unit(const struct lc_plugin_data_frames *index,
                                           const struct lc_unit *unit, struct lc_notes *notes,
                                           struct lc_arena *arena) {
  struct records twins =
      index->count ? read_matching(index, unit, notes, arena) : (struct records){0};
  if (!twins.count || twins.count > MAX_TWINS)
    return NULL;
  if (twins.count > 1)
    LC_EACH (twin, twins)
      keep_own_decisions(&twins, twin);
  for (size_t i = 1; i < twins.count; i++)
    merge(&twins.items[0].unit, &twins.items[i].unit, arena);
  return &twins.items[0].unit;
}
