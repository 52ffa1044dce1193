// Each unit that is asked for gets an entry with a lock and an arena of its own, so that several
// units can load at once.
#include "source/catalog.h"

#include "source/recorded.h"

#include <uthash.h>

struct entry {
  const struct lc_unit *unit;
  pthread_mutex_t lock;
  struct lc_arena arena;
  bool is_loaded;
  struct lc_source_unit *loops;
  UT_hash_handle hh;
};

struct lc_catalog {
  struct lc_notes *notes;
  struct lc_frames frames;
  pthread_mutex_t lock; // guards what follows
  struct lc_arena arena;
  struct entry *entries;
};

struct lc_error *lc_catalog_create(const struct lc_catalog_options *options, struct lc_notes *notes,
                                   struct lc_catalog **out) {
  struct lc_catalog *catalog = *out = lc_check_allocation(malloc(sizeof *catalog));
  *catalog = (struct lc_catalog){.notes = notes, .lock = PTHREAD_MUTEX_INITIALIZER};
  catalog->frames =
      lc_recorded_index(options->record, options->record_size, notes, &catalog->arena);
  return NULL;
}

void lc_catalog_destroy(struct lc_catalog *catalog) {
  if (!catalog)
    return;
  for (struct entry *entry = catalog->entries; entry; entry = entry->hh.next)
    lc_arena_deinit(&entry->arena);
  HASH_CLEAR(hh, catalog->entries);
  lc_arena_deinit(&catalog->arena);
  free(catalog);
}

static struct entry *entry_for(struct lc_catalog *catalog, const struct lc_unit *unit) {
  pthread_mutex_lock(&catalog->lock);
  struct entry *entry;
  HASH_FIND_PTR(catalog->entries, &unit, entry);
  if (!entry) {
    entry = LC_NEW(&catalog->arena, struct entry, 1);
    *entry = (struct entry){.unit = unit, .lock = PTHREAD_MUTEX_INITIALIZER};
    HASH_ADD_PTR(catalog->entries, unit, entry);
  }
  pthread_mutex_unlock(&catalog->lock);
  return entry;
}

const struct lc_source_unit *lc_catalog_unit(struct lc_catalog *catalog,
                                             const struct lc_unit *unit) {
  if (!unit || !unit->path)
    return NULL;
  struct entry *entry = entry_for(catalog, unit);
  pthread_mutex_lock(&entry->lock);
  if (!entry->is_loaded)
    entry->loops = lc_recorded_unit(&catalog->frames, unit, catalog->notes, &entry->arena);
  entry->is_loaded = true;
  pthread_mutex_unlock(&entry->lock);
  return entry->loops;
}

struct lc_decisions lc_catalog_decisions_at(struct lc_catalog *catalog, const struct lc_unit *unit,
                                            struct lc_position at, struct lc_arena *arena) {
  (void)arena;
  const struct lc_source_unit *loops = lc_catalog_unit(catalog, unit);
  const struct lc_source_loop *loop = loops ? lc_source_unit_loop_at(loops, at) : NULL;
  return loop && loop->at.line == at.line ? loop->decisions : (struct lc_decisions){0};
}

const char *lc_catalog_line_text(struct lc_catalog *catalog, const struct lc_unit *unit,
                                 struct lc_position at, struct lc_arena *arena) {
  const struct lc_source_unit *loops = lc_catalog_unit(catalog, unit);
  const struct lc_source_loop *loop = loops ? lc_source_unit_loop_at(loops, at) : NULL;
  return loop && loop->at.line == at.line ? lc_arena_strdup(arena, loop->text) : NULL;
}
