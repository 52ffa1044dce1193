// Looks an address up in three sealed maps: its unit, then the unit's innermost scope and line
// sequence there. A unit's tables are built on first use, by double-checked locking, so reading
// them afterwards takes no lock.
#include "image/debug.h"

#include "base/parallel.h"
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

static void read_unit(void *context, size_t at, unsigned worker) {
  (void)worker;
  struct lc_debug *debug = context;
  if (debug->units.items[at]->has_code)
    lc_debug_tables(debug, debug->units.items[at]);
}

void lc_debug_read_all(struct lc_debug *debug) {
  lc_parallel_for(debug->units.count, lc_parallel_workers(), read_unit, debug);
}

// Returns whether it had to search.
static bool move_span(struct lc_span *span, const struct lc_address_map *map, uint64_t address) {
  if (lc_range_holds(span->range, address))
    return false;
  *span = lc_address_map_span(map, address);
  return true;
}

// Of several rows at one address, only the last has any code.
static size_t row_at(const struct lc_sequence *sequence, size_t last_row, uint64_t address) {
  enum { NEAR_ROWS = 16 };
  struct lc_sequence near = {.items = sequence->items + last_row,
                             .count = LC_MIN(sequence->count - last_row, NEAR_ROWS)};
  size_t rank = LC_RANK(near, address);
  return rank && rank < NEAR_ROWS ? last_row + rank - 1 : LC_RANK(*sequence, address) - 1;
}

struct lc_location lc_locator_move(struct lc_locator *locator, uint64_t address) {
  if (move_span(&locator->unit, &locator->debug->unit_map, address))
    locator->scope = locator->sequence = (struct lc_span){0};
  struct lc_debug_unit *unit = locator->unit.value;
  if (!unit)
    return (struct lc_location){0};
  const struct lc_unit_tables *tables = lc_debug_tables(locator->debug, unit);
  move_span(&locator->scope, &tables->scope_map, address);
  if (move_span(&locator->sequence, &tables->sequence_map, address))
    locator->row = 0;
  struct lc_location location = {.scope = locator->scope.value};
  const struct lc_sequence *sequence = locator->sequence.value;
  if (sequence && location.scope) {
    locator->row = row_at(sequence, locator->row, address);
    const struct lc_row *row = &sequence->items[locator->row];
    location.at = lc_row_position(unit, row);
    location.discriminator = row->discriminator;
    location.is_statement = row->is_statement;
  }
  return location;
}

struct lc_location lc_debug_locate(struct lc_debug *debug, uint64_t address) {
  return lc_locator_move(&(struct lc_locator){.debug = debug}, address);
}
