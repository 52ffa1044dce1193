// Looks an address up in three sealed maps: its unit, then the unit's innermost scope and line
// sequence there. A unit's tables are built on first use, by double-checked locking, so reading
// them afterwards takes no lock.
#include "image/debug.h"

#include "base/text.h"
#include "image/debug_internal.h"

// Its locks and those of its units start as zeros, which on Linux is an unlocked mutex.
struct lc_debug *lc_debug_create(struct lc_image *image) {
  struct lc_debug *debug = LC_NEW(&image->arena, struct lc_debug, 1);
  debug->image = image;
  return debug;
}

void lc_debug_destroy(struct lc_debug *debug) {
  LC_EACH (unit, debug->units)
    lc_arena_deinit(&(*unit)->arena);
  LC_EACH (handle, debug->handles)
    dwarf_end(*handle);
  lc_arena_deinit(&debug->arena);
}

void lc_debug_run_once(struct lc_debug *debug, atomic_bool *is_done,
                       void (*step)(struct lc_debug *)) {
  if (*is_done)
    return;
  pthread_mutex_lock(&debug->lock);
  if (!*is_done)
    step(debug);
  *is_done = true;
  pthread_mutex_unlock(&debug->lock);
}

struct lc_debug *lc_image_debug(struct lc_image *image) {
  lc_debug_run_once(image->debug, &image->debug->is_loaded, lc_debug_load);
  return image->debug;
}

bool lc_debug_is_present(const struct lc_debug *debug) {
  return debug->unit_map.count;
}

const struct lc_unit *lc_debug_description(struct lc_debug *debug, struct lc_debug_unit *unit) {
  pthread_mutex_lock(&debug->lock);
  lc_debug_describe(debug, unit);
  pthread_mutex_unlock(&debug->lock);
  return &unit->description;
}

struct lc_sequences lc_debug_live_sequences(const struct lc_debug *debug,
                                            const struct lc_debug_unit *unit,
                                            struct lc_arena *arena) {
  struct lc_sequences all = {0}, live = {0};
  if (!lc_line_program_run(&unit->lines, &all, arena))
    lc_debug_note_unreadable(debug, unit->dwarf);
  LC_EACH (sequence, all)
    if (lc_image_is_code(debug->image, sequence->range.start))
      LC_PUSH(arena, &live, *sequence);
  return live;
}

struct lc_position lc_row_position(const struct lc_debug_unit *unit, const struct lc_row *row) {
  const char *file = lc_unit_file_path(unit, row->file);
  return file ? (struct lc_position){file, row->line, row->column} : (struct lc_position){0};
}

struct ranked_sequence {
  uint64_t rank; // first, so that lc_compare_uint64 sorts by it
  struct lc_sequence *sequence;
};

// After code folding, several sequences cover one function. The one that starts nearest below the
// scope's declaration must win, or lines and scopes would describe different functions.
static void map_sequences(struct lc_debug_unit *unit) {
  LC_SCRATCH(scratch);
  struct lc_unit_tables *tables = &unit->tables;
  LC_ARRAY(struct ranked_sequence) ranked = {0};
  LC_EACH (sequence, tables->sequences) {
    const struct lc_scope *scope = lc_address_map_find(&tables->scope_map, sequence->range.start);
    while (scope && scope->caller)
      scope = scope->caller;
    struct lc_position start = lc_row_position(unit, sequence->items);
    uint64_t distance = UINT32_MAX;
    if (scope && lc_text_equal(scope->declared.file, start.file))
      distance = start.line - scope->declared.line;
    LC_PUSH(&scratch, &ranked, (struct ranked_sequence){distance << 32 | ranked.count, sequence});
  }
  LC_SORT(ranked, lc_compare_uint64);
  struct lc_address_map map = {0};
  LC_EACH (item, ranked)
    lc_address_map_add(&map, item->sequence->range, item->sequence, &scratch);
  tables->sequence_map = lc_address_map_seal(&map, &unit->arena);
}

const struct lc_unit_tables *lc_debug_tables(struct lc_debug *debug, struct lc_debug_unit *unit) {
  if (unit->has_tables)
    return &unit->tables;
  pthread_mutex_lock(&unit->lock);
  if (!unit->has_tables) {
    lc_debug_description(debug, unit);
    unit->tables.sequences = lc_debug_live_sequences(debug, unit, &unit->arena);
    pthread_mutex_lock(&debug->lock);
    lc_debug_read_scopes(debug, unit);
    pthread_mutex_unlock(&debug->lock);
    map_sequences(unit);
    unit->has_tables = true;
  }
  pthread_mutex_unlock(&unit->lock);
  return &unit->tables;
}

struct lc_location lc_debug_locate(struct lc_debug *debug, uint64_t address) {
  struct lc_debug_unit *unit = lc_address_map_find(&debug->unit_map, address);
  if (!unit)
    return (struct lc_location){0};
  const struct lc_unit_tables *tables = lc_debug_tables(debug, unit);
  struct lc_location location = {.scope = lc_address_map_find(&tables->scope_map, address)};
  const struct lc_sequence *sequence = lc_address_map_find(&tables->sequence_map, address);
  if (sequence && location.scope) {
    // Of several rows at one address, only the last has any code.
    const struct lc_row *row = &sequence->items[LC_RANK(*sequence, address) - 1];
    location.at = lc_row_position(unit, row);
    location.discriminator = row->discriminator;
    location.is_statement = row->is_statement;
  }
  return location;
}
