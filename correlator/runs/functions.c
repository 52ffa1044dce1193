// Gives each sample to a row of the functions. A row is a function as it was written: its clones
// and the bodies of its OpenMP regions count for it, since each compiler names those in its own
// way. Each parallel runtime is one row, whichever library provides it.
//
// Builds differ in what they inline. If one calls `norm` and another inlines it in `solve`, time
// would seem to have moved from `norm` to `solve`. So between builds, a function that has samples
// of its own in any run also gets those of its inlined copies, in all runs.
#include "analysis/whole_function.h"
#include "base/text.h"
#include "image/debug.h"
#include "report/steps.h"
#include "runs/rows.h"
#include "runs/steps.h"

#include <inttypes.h>
#include <string.h>

struct namer {
  struct lc_runs *runs;
  struct lc_map rows;     // by key
  struct lc_map homonyms; // by name
  struct lc_map by_scope; // the rows of functions that are somewhere out of line
  struct lc_arena *scratch;
};

// Static functions of several files may share a name.
struct homonym {
  const struct lc_run *run; // that was read last
  const char *file;         // of the function in that run
  bool is_shared;
};

// Where it is written; without debug info, its module.
static const char *file_of(const struct lc_report_function *function) {
  const struct lc_report_module *module = function->module;
  const char *file = NULL;
  if (module->analysed)
    file = lc_function_position(module->image, lc_image_function_at(module->image, function->entry))
               .file;
  return lc_path_name(file ? file : module->profiled->path);
}

static struct homonym *homonym_of(struct namer *namer, const char *name) {
  return lc_map_get(namer->scratch, &namer->homonyms, name, strlen(name), sizeof(struct homonym));
}

static void find_homonyms(struct namer *namer, const struct lc_run *run) {
  LC_EACH (function, run->report.functions) {
    if (!(*function)->symbol)
      continue;
    struct homonym *homonym =
        homonym_of(namer, lc_source_function_name((*function)->symbol, namer->scratch));
    const char *file = file_of(*function);
    homonym->is_shared |= homonym->run == run && !lc_text_equal(homonym->file, file);
    homonym->run = run;
    homonym->file = file;
  }
}

// `group` is set if the row is of that module alone.
static struct lc_runs_row *row_named(struct namer *namer, const struct lc_module_group *group,
                                     struct lc_runs_row row) {
  const char *key = lc_arena_printf(namer->scratch, "%p %s", (const void *)group, row.name);
  struct lc_runs_row **slot = lc_row_slot(&namer->rows, key, namer->scratch);
  if (!*slot)
    *slot = lc_rows_add(namer->runs, &namer->runs->functions, row);
  return *slot;
}

static const char *group_name(const struct lc_module_group *group) {
  struct lc_run_module *const *module = group->in_run;
  while (!*module)
    module++;
  return lc_path_name((*module)->reported->profiled->path);
}

static struct lc_runs_row *row_of(struct namer *namer, const struct lc_module_group *group,
                                  const struct lc_report_function *function) {
  struct lc_arena *arena = &namer->runs->arena;
  struct lc_runs_row row = {LC_ROW_FUNCTION, .module = group_name(group),
                            .category = function->category};
  if (lc_category_is_runtime(function->category)) {
    row.name = lc_arena_printf(arena, "(%s)", lc_category_names[function->category].label);
    row.module = NULL;
    return row_named(namer, NULL, row);
  }
  if (function->symbol && !group->is_opaque) {
    row.name = lc_source_function_name(function->symbol, arena);
    if (homonym_of(namer, row.name)->is_shared)
      row.name = lc_arena_printf(arena, "%s of %s", row.name, file_of(function));
    return row_named(namer, NULL, row);
  }
  if (*row.module == '[')
    row.name = row.module;
  else if (group->is_opaque)
    row.name = lc_arena_printf(arena, "(all of %s)", row.module);
  else if (function->entry && !group->has_many_builds)
    row.name = lc_arena_printf(arena, "(at 0x%" PRIx64 " in %s)", function->entry, row.module);
  else
    row.name = lc_arena_printf(arena, "(the rest of %s)", row.module);
  return row_named(namer, group, row);
}

// Inlined copies

static bool splits_inlined(const struct lc_run_module *module) {
  return module->reported->analysed && module->group->has_many_builds && !module->group->is_opaque;
}

// GCC gives no linkage name to a static function, so a function is also known by its plain name and
// its file. That does not tell one lambda from another.
static const char *plain_key(const struct lc_scope *scope, struct lc_arena *arena) {
  if (!scope->name || lc_text_starts_with(scope->name, "operator"))
    return NULL;
  return lc_arena_printf(arena, "%s\n%s", scope->name,
                         scope->declared.file ? lc_path_name(scope->declared.file) : "");
}

static bool is_mangled(const struct lc_scope *scope) {
  return !lc_text_equal(scope->linkage_name, scope->name);
}

static void note_out_of_line(struct namer *namer, const struct lc_report_function *function,
                             struct lc_runs_row *row) {
  const struct lc_scope *scope =
      lc_debug_locate(lc_image_debug(function->module->image), function->entry).scope;
  while (scope && scope->caller)
    scope = scope->caller;
  if (scope && is_mangled(scope))
    *lc_row_slot(&namer->by_scope, scope->linkage_name, namer->scratch) = row;
  const char *key = scope ? plain_key(scope, namer->scratch) : NULL;
  if (key)
    *lc_row_slot(&namer->by_scope, key, namer->scratch) = row;
}

// The innermost inlined function at the address that has a row, or NULL.
static struct lc_runs_row *inlined_row(const struct namer *namer, struct lc_image *image,
                                       uint64_t address) {
  LC_SCRATCH(scratch);
  const struct lc_scope *scope = lc_debug_locate(lc_image_debug(image), address).scope;
  for (; scope && scope->caller; scope = scope->caller) {
    const char *key = is_mangled(scope) ? scope->linkage_name : plain_key(scope, &scratch);
    struct lc_runs_row **row =
        key ? (struct lc_runs_row **)lc_map_find(namer->by_scope, key, strlen(key)) : NULL;
    if (row)
      return *row;
  }
  return NULL;
}

static void place_samples(struct namer *namer, struct lc_run_module *module) {
  const struct lc_samples *samples = &module->reported->profiled->samples;
  const struct lc_report_function *last = NULL;
  struct lc_runs_row *row = NULL;
  for (size_t at = 0; at < samples->count; at++) {
    const struct lc_report_function *function =
        *lc_report_function_at(module->reported, samples->items[at].address);
    if (function != last) {
      row = row_of(namer, module->group, function);
      if (function->symbol && splits_inlined(module))
        note_out_of_line(namer, function, row);
    }
    last = function;
    module->rows[at].function = row;
  }
}

static void move_inlined_samples(const struct namer *namer, struct lc_run_module *module) {
  const struct lc_samples *samples = &module->reported->profiled->samples;
  for (size_t at = 0; at < samples->count; at++) {
    struct lc_runs_row *row =
        inlined_row(namer, module->reported->image, samples->items[at].address);
    if (row)
      module->rows[at].function = row;
  }
}

void lc_runs_add_functions(struct lc_runs *runs) {
  LC_SCRATCH(scratch);
  struct namer namer = {runs, .scratch = &scratch};
  LC_EACH (run, runs->recordings)
    find_homonyms(&namer, *run);
  LC_EACH (run, runs->recordings)
    LC_EACH (module, (*run)->modules)
      place_samples(&namer, module);
  LC_EACH (run, runs->recordings)
    LC_EACH (module, (*run)->modules)
      if (splits_inlined(module))
        move_inlined_samples(&namer, module);
}
