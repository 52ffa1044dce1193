// Each unit that is asked for gets an entry with a lock and an arena of its own, so that several
// units can load at once.
#include "source/catalog.h"

#include "base/text.h"
#include "source/plugin_data_index.h"
#include "source/remark.h"
#include "source/remark_search.h"

#include <uthash.h>

struct entry {
  const struct lc_unit *unit;
  pthread_mutex_t lock;
  struct lc_arena arena;
  bool is_loaded;
  struct lc_source_unit *loops;
  struct lc_remarks remarks; // from files
  UT_hash_handle hh;
};

struct database {
  struct lc_compile_commands commands;
  UT_hash_handle hh;
};

struct lc_catalog {
  struct lc_catalog_options options;
  struct lc_notes *notes;
  struct lc_plugin_data_frames frames;
  struct lc_sources sources;
  struct lc_remark_search remarks;
  struct lc_compile_commands given_commands;

  pthread_mutex_t lock; // guards what follows
  struct lc_arena arena;
  struct entry *entries;
  struct database *databases;
  enum lc_tristate uses_openmp;
};

static struct lc_error *init(struct lc_catalog *catalog, const struct lc_catalog_options *options) {
  const char *module = options->module_path ? options->module_path : "";
  catalog->frames = lc_plugin_data_index(options->plugin_data, options->plugin_data_size,
                                         catalog->notes, &catalog->arena);
  LC_TRY(lc_sources_init(&catalog->sources, module, options->source_maps, catalog->notes));
  LC_TRY(
      lc_remark_search_init(&catalog->remarks, module, options->remark_paths, &catalog->sources));
  if (options->build_folder)
    LC_TRY(
        lc_compile_commands_read(options->build_folder, &catalog->arena, &catalog->given_commands));
  return NULL;
}

struct lc_error *lc_catalog_create(const struct lc_catalog_options *options, struct lc_notes *notes,
                                   struct lc_catalog **out) {
  struct lc_catalog *catalog = lc_check_allocation(malloc(sizeof *catalog));
  *catalog =
      (struct lc_catalog){.options = *options, .notes = notes, .lock = PTHREAD_MUTEX_INITIALIZER};
  struct lc_error *error = init(catalog, options);
  if (error)
    lc_catalog_destroy(catalog);
  else
    *out = catalog;
  return error;
}

void lc_catalog_destroy(struct lc_catalog *catalog) {
  if (!catalog)
    return;
  for (struct entry *entry = catalog->entries; entry; entry = entry->hh.next)
    lc_arena_deinit(&entry->arena);
  HASH_CLEAR(hh, catalog->entries);
  HASH_CLEAR(hh, catalog->databases);
  lc_remark_search_deinit(&catalog->remarks);
  lc_sources_deinit(&catalog->sources);
  lc_arena_deinit(&catalog->arena);
  free(catalog);
}

static const struct lc_compile_commands *database_at(struct lc_catalog *catalog, const char *path) {
  pthread_mutex_lock(&catalog->lock);
  struct database *database;
  HASH_FIND_STR(catalog->databases, path, database);
  if (!database) {
    database = LC_NEW(&catalog->arena, struct database, 1);
    path = lc_arena_strdup(&catalog->arena, path);
    lc_notes_absorb(catalog->notes,
                    lc_compile_commands_read(path, &catalog->arena, &database->commands));
    HASH_ADD_KEYPTR(hh, catalog->databases, path, strlen(path), database);
  }
  pthread_mutex_unlock(&catalog->lock);
  return &database->commands;
}

// The database is the user's, or one above the module, or one above the folder of the compiler.
static struct lc_compile_commands commands_for(struct lc_catalog *catalog,
                                               const struct lc_unit *unit) {
  LC_SCRATCH(scratch);
  const char *located = lc_sources_locate(&catalog->sources, unit->path, &scratch);
  const char *folders[] = {
      catalog->sources.module_folder,
      lc_sources_locate(&catalog->sources, unit->folder ? unit->folder : ".", &scratch)};
  struct lc_compile_commands found = {0};
  for (size_t i = 0; i < LC_COUNT_OF(folders) && !found.count; i++) {
    const char *path =
        catalog->options.build_folder ? NULL : lc_compile_commands_find(folders[i], &scratch);
    const struct lc_compile_commands *all =
        path ? database_at(catalog, path) : &catalog->given_commands;
    found = lc_compile_commands_for(all, unit->path);
    if (!found.count)
      found = lc_compile_commands_for(all, located);
  }
  return found;
}

// clang does not record -fopenmp, but what it builds with that flag names its run-time library.
static bool uses_openmp(struct lc_catalog *catalog) {
  static const char prefix[] = "__kmpc_";
  pthread_mutex_lock(&catalog->lock);
  if (catalog->uses_openmp == LC_UNKNOWN) {
    LC_SCRATCH(scratch);
    struct lc_text module = {"", 0};
    lc_error_destroy(lc_file_read(catalog->remarks.module_path, &scratch, &module));
    catalog->uses_openmp =
        memmem(module.bytes, module.size, prefix, strlen(prefix)) ? LC_YES : LC_NO;
  }
  pthread_mutex_unlock(&catalog->lock);
  return catalog->uses_openmp == LC_YES;
}

static void load(struct lc_catalog *catalog, struct entry *entry) {
  const struct lc_unit *unit = entry->unit;
  struct lc_arena *arena = &entry->arena;
  entry->loops = lc_plugin_data_unit(&catalog->frames, unit, catalog->notes, arena);
  bool is_recorded = entry->loops;
  struct lc_scan_context context = {.sources = &catalog->sources,
                                    .module_path = catalog->remarks.module_path,
                                    .arch = catalog->options.arch,
                                    .line_table = catalog->options.line_table};
  if (!is_recorded)
    context.commands = commands_for(catalog, unit);
  if (!is_recorded && !catalog->options.no_scan &&
      (unit->producer.language == LC_LANGUAGE_C || unit->producer.language == LC_LANGUAGE_CXX)) {
    context.module_uses_openmp =
        !unit->producer.flags.count && !lc_unit_is_gcc(unit) && uses_openmp(catalog);
    entry->loops = lc_scan_unit(unit, &context, arena);
  }
  entry->remarks =
      lc_remark_search_unit(&catalog->remarks, unit, context.commands, is_recorded, arena);
  if (entry->loops)
    lc_source_unit_attach(entry->loops, entry->remarks.decisions, arena);
}

static const struct entry *loaded_entry(struct lc_catalog *catalog, const struct lc_unit *unit) {
  pthread_mutex_lock(&catalog->lock);
  struct entry *entry;
  HASH_FIND_PTR(catalog->entries, &unit, entry);
  if (!entry) {
    entry = LC_NEW(&catalog->arena, struct entry, 1);
    *entry = (struct entry){.unit = unit, .lock = PTHREAD_MUTEX_INITIALIZER};
    HASH_ADD_PTR(catalog->entries, unit, entry);
  }
  pthread_mutex_unlock(&catalog->lock);
  pthread_mutex_lock(&entry->lock);
  if (!entry->is_loaded && unit && unit->path)
    load(catalog, entry);
  entry->is_loaded = true;
  pthread_mutex_unlock(&entry->lock);
  return entry;
}

const struct lc_source_unit *lc_catalog_unit(struct lc_catalog *catalog,
                                             const struct lc_unit *unit) {
  return loaded_entry(catalog, unit)->loops;
}

struct lc_decisions lc_catalog_decisions_at(struct lc_catalog *catalog, const struct lc_unit *unit,
                                            struct lc_position at, struct lc_arena *arena) {
  const struct entry *entry = loaded_entry(catalog, unit);
  struct lc_decisions found = {0};
  LC_EACH (decision, entry->remarks.decisions)
    if (decision->at.line == at.line && lc_text_equal(decision->at.file, at.file) &&
        !lc_decision_is_of_outer_loop(&entry->remarks.decisions, decision))
      lc_decisions_add_new(&found, decision, arena);
  return found;
}

bool lc_catalog_asked_for_remarks(struct lc_catalog *catalog, const struct lc_unit *unit) {
  return loaded_entry(catalog, unit)->remarks.were_asked_for;
}

const char *lc_catalog_line_text(struct lc_catalog *catalog, const struct lc_unit *unit,
                                 struct lc_position at, struct lc_arena *arena) {
  if (unit)
    LC_EACH (file, unit->files)
      if (lc_text_equal(file->path, at.file))
        return lc_sources_line(&catalog->sources, file, at.line, arena);
  return NULL;
}
