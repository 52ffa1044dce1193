// Answers questions from the units' tables, and builds those on first use. Once a table is
// published, reading it takes no lock.
#include "base/text.h"
#include "image/debug_internal.h"

struct lc_debug *lc_debug_create(struct lc_image *image) {
  struct lc_debug *debug = LC_NEW(&image->arena, struct lc_debug, 1);
  debug->image = image;
  debug->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  return debug;
}

void lc_debug_destroy(struct lc_debug *debug) {
  LC_EACH (unit, debug->units)
    lc_arena_deinit(&(*unit)->arena);
  LC_EACH (handle, debug->handles)
    dwarf_end(*handle);
  lc_debug_forget_units(debug);
  lc_debug_forget_split_files(debug);
  lc_arena_deinit(&debug->arena);
}

static void run_once(struct lc_debug *debug, atomic_bool *is_done,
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
  run_once(image->debug, &image->debug->is_loaded, lc_debug_load);
  return image->debug;
}

bool lc_debug_is_present(const struct lc_debug *debug) {
  return debug->unit_map.count;
}

static const struct lc_unit *describe(struct lc_debug *debug, struct lc_debug_unit *unit) {
  pthread_mutex_lock(&debug->lock);
  lc_debug_describe(debug, unit);
  pthread_mutex_unlock(&debug->lock);
  return &unit->description;
}

static struct lc_sequences live_sequences(const struct lc_debug *debug,
                                          const struct lc_debug_unit *unit,
                                          struct lc_arena *arena) {
  struct lc_sequences all = {0}, live = {0};
  if (!lc_line_program_run(&unit->lines, &all, arena))
    lc_notes_add(debug->image->notes, "a line table in %s is damaged; build it again",
                 unit->dwarf->file->path);
  LC_EACH (sequence, all)
    if (lc_image_is_code(debug->image, sequence->range.start))
      LC_PUSH(arena, &live, *sequence);
  return live;
}

static struct lc_position position_of(const struct lc_debug_unit *unit, const struct lc_row *row) {
  const char *file = lc_unit_file_path(unit, row->file);
  return file ? (struct lc_position){file, row->line, row->column} : (struct lc_position){0};
}

struct ranked_sequence {
  uint64_t rank;
  struct lc_sequence *sequence;
};

// After code folding, several sequences cover one function. The one that starts nearest below the
// scope's declaration must win, or lines and scopes would speak of different functions.
static void map_sequences(struct lc_debug_unit *unit) {
  LC_SCRATCH(scratch);
  struct lc_unit_tables *tables = &unit->tables;
  LC_ARRAY(struct ranked_sequence) ranked = {0};
  LC_EACH (sequence, tables->sequences) {
    const struct lc_scope *scope = lc_address_map_find(&tables->scope_map, sequence->range.start);
    while (scope && scope->caller)
      scope = scope->caller;
    struct lc_position start = position_of(unit, sequence->items);
    uint64_t distance = UINT32_MAX;
    if (scope && lc_text_equal(scope->declared.file, start.file))
      distance = start.line - scope->declared.line;
    LC_PUSH(&scratch, &ranked, (struct ranked_sequence){distance << 32 | ranked.count, sequence});
  }
  LC_SORT(ranked, lc_address_compare);
  struct lc_address_map map = {0};
  LC_EACH (item, ranked)
    lc_address_map_add(&map, item->sequence->range, item->sequence, &scratch);
  tables->sequence_map = lc_address_map_seal(&map, &unit->arena);
}

static const struct lc_unit_tables *tables_of(struct lc_debug *debug, struct lc_debug_unit *unit) {
  if (unit->has_tables)
    return &unit->tables;
  pthread_mutex_lock(&unit->lock);
  if (!unit->has_tables) {
    describe(debug, unit);
    unit->tables.sequences = live_sequences(debug, unit, &unit->arena);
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
  const struct lc_unit_tables *tables = tables_of(debug, unit);
  struct lc_location location = {.scope = lc_address_map_find(&tables->scope_map, address)};
  const struct lc_sequence *sequence = lc_address_map_find(&tables->sequence_map, address);
  if (sequence && location.scope) {
    // Of several rows at one address, only the last has any code.
    const struct lc_row *row = &sequence->items[LC_RANK(*sequence, address) - 1];
    location.at = position_of(unit, row);
    location.discriminator = row->discriminator;
    location.is_statement = row->is_statement;
  }
  return location;
}

static struct lc_range intersect(struct lc_range a, struct lc_range b) {
  return (struct lc_range){LC_MAX(a.start, b.start), LC_MIN(a.end, b.end)};
}

static void add_rows(const struct lc_debug_unit *unit, const struct lc_sequence *sequence,
                     struct lc_range range, struct lc_line_rows *rows, struct lc_arena *arena) {
  size_t at = range.start ? LC_RANK(*sequence, range.start - 1) : 0;
  for (; at < sequence->count && sequence->items[at].address < range.end; at++) {
    const struct lc_row *row = &sequence->items[at];
    uint64_t end = at + 1 < sequence->count ? row[1].address : sequence->range.end;
    LC_PUSH(arena, rows,
            (struct lc_line_row){{row->address, end}, position_of(unit, row), row->is_statement});
  }
}

struct lc_line_rows lc_debug_rows(struct lc_debug *debug, struct lc_range range,
                                  struct lc_arena *arena) {
  struct lc_line_rows rows = {0};
  struct lc_address_map units = lc_address_map_slice(&debug->unit_map, range);
  LC_EACH (unit, units) {
    struct lc_range share = intersect(range, unit->range);
    struct lc_address_map sequences =
        lc_address_map_slice(&tables_of(debug, unit->value)->sequence_map, share);
    LC_EACH (sequence, sequences)
      add_rows(unit->value, sequence->value, intersect(share, sequence->range), &rows, arena);
  }
  return rows;
}

// Linkers keep the rows of a folded function, even when they discard its entries. Copies of one
// inline function also meet at one address, but start on the same line.
static void find_folds(struct lc_debug *debug) {
  LC_SCRATCH(scratch);
  const struct lc_functions *functions = &debug->image->functions;
  struct lc_position *starts = LC_NEW(&scratch, struct lc_position, functions->count);
  debug->is_folded = LC_NEW(&debug->arena, bool, functions->count);
  LC_EACH (unit, debug->units) {
    LC_SCRATCH(rows);
    lc_debug_describe(debug, *unit);
    struct lc_sequences sequences = live_sequences(debug, *unit, &rows);
    LC_EACH (sequence, sequences) {
      const struct lc_function *function =
          lc_image_function_at(debug->image, sequence->range.start);
      if (!function || function->parts.items[0].start != sequence->range.start)
        continue;
      size_t index = function - functions->items;
      struct lc_position start = position_of(*unit, sequence->items);
      debug->is_folded[index] |=
          starts[index].file && start.file &&
          (start.line != starts[index].line ||
           strcmp(lc_path_name(start.file), lc_path_name(starts[index].file)) != 0);
      starts[index] = start;
    }
  }
}

// A constructor's variants (C1, C2), and likewise a destructor's, are one function under two names.
static bool is_same_structor(const char *a, const char *b) {
  size_t at = 0;
  while (a[at] && a[at] == b[at])
    at++;
  return lc_text_starts_with(a, "_Z") && at && a[at] && b[at] && strchr("CD", a[at - 1]) &&
         strchr("12", a[at]) && strchr("12", b[at]) && strcmp(a + at + 1, b + at + 1) == 0;
}

bool lc_debug_is_folded(struct lc_debug *debug, const struct lc_function *function) {
  // Spares most functions a pass over every line table.
  const struct lc_strings *aliases = &function->aliases;
  if (!aliases->count ||
      (aliases->count == 1 && is_same_structor(function->symbol, aliases->items[0])))
    return false;
  run_once(debug, &debug->has_folds, find_folds);
  return debug->is_folded[function - debug->image->functions.items];
}

static bool names_file(struct lc_debug *debug, struct lc_debug_unit *unit, const char *file) {
  const struct lc_unit *description = describe(debug, unit);
  LC_EACH (named, description->files)
    if (lc_path_ends_with(named->path, file))
      return true;
  return false;
}

struct lc_units lc_debug_units_naming(struct lc_debug *debug, const char *file,
                                      struct lc_arena *arena) {
  struct lc_units units = {0};
  LC_EACH (unit, debug->units)
    if (names_file(debug, *unit, file) && (*unit)->has_source)
      LC_PUSH(arena, &units, &(*unit)->description);
  return units;
}

static void mark_function_at(const struct lc_image *image, uint64_t address, bool *is_marked) {
  const struct lc_function *function = lc_image_function_at(image, address);
  if (function)
    is_marked[function - image->functions.items] = true;
}

static struct lc_indices marked_functions(const struct lc_image *image, const bool *is_marked,
                                          struct lc_arena *arena) {
  struct lc_indices indices = {0};
  for (uint32_t at = 0; at < image->functions.count; at++)
    if (is_marked[at])
      LC_PUSH(arena, &indices, at);
  return indices;
}

struct lc_indices lc_debug_functions_at(struct lc_debug *debug, const char *file,
                                        uint32_t first_line, uint32_t last_line,
                                        struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  bool *is_marked = LC_NEW(&scratch, bool, debug->image->functions.count);
  LC_EACH (unit, debug->units) {
    if (!names_file(debug, *unit, file))
      continue;
    const struct lc_unit_tables *tables = tables_of(debug, *unit);
    LC_EACH (sequence, tables->sequences)
      LC_EACH (row, *sequence) {
        struct lc_position at = position_of(*unit, row);
        if (at.file && at.line >= first_line && at.line <= last_line &&
            lc_path_ends_with(at.file, file))
          mark_function_at(debug->image, row->address, is_marked);
      }
  }
  return marked_functions(debug->image, is_marked, arena);
}

static bool is_within_inlined(const struct lc_scope *scope, const char *name) {
  for (; scope->caller; scope = scope->caller)
    if (lc_text_equal(scope->name, name) || lc_text_equal(scope->linkage_name, name))
      return true;
  return false;
}

struct lc_indices lc_debug_functions_inlining(struct lc_debug *debug, const char *name,
                                              struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  bool *is_marked = LC_NEW(&scratch, bool, debug->image->functions.count);
  LC_EACH (unit, debug->units) {
    const struct lc_unit_tables *tables = tables_of(debug, *unit);
    LC_EACH (span, tables->scope_map)
      if (is_within_inlined(span->value, name))
        mark_function_at(debug->image, span->range.start, is_marked);
  }
  return marked_functions(debug->image, is_marked, arena);
}
