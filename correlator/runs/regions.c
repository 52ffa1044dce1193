// Divides a parallel run into its OpenMP regions and the functions that lie in none, so that serial
// code is told from parallel code even within one function.
//
// A compiler moves a region's body into a function of its own. Samples do not tell who called a
// function, so the call graph decides what else belongs to the region: each function that is
// reached from that body alone. This is a forward data-flow problem, in which two different owners
// meet in none. If regions A and B call f, and only A calls g, then g is A's and f stands by
// itself.
//
// A region is known by the line of its directive. Between builds, whose lines may differ, it is
// known by the hottest of its loops that are paired.
#include "analysis/whole_function.h"
#include "base/text.h"
#include "runs/rows.h"
#include "runs/steps.h"

#include <string.h>

enum { UNREACHED = UINT32_MAX - 1, NO_OWNER = UINT32_MAX };

// clang's, GCC's, and those of LLVM's OpenMPIRBuilder, which flang uses.
static const char body_symbols[] = "*.omp_outlined* .omp_task_entry* *._omp_fn.* *..omp_par*";

// The regions of one build.
struct build {
  uint32_t *owners; // for each function, the body that it belongs to; NULL if there is no body
  struct lc_runs_row **rows; // for each body
};

struct finder {
  struct lc_runs *runs;
  struct lc_map builds, by_position;
  struct lc_map by_function; // the row that stands for each function's row, outside of regions
  struct lc_arena *scratch;
};

static bool is_body(const struct lc_image *image, uint32_t function) {
  return lc_text_matches(lc_image_functions(image)->items[function].symbol, body_symbols);
}

static uint32_t *owners_in(const struct lc_result *whole, struct lc_arena *arena) {
  const struct lc_image *image = whole->module->image;
  uint32_t *owners = LC_NEW(arena, uint32_t, whole->functions.count);
  struct lc_indices pending = {0};
  for (uint32_t at = 0; at < whole->functions.count; at++)
    owners[at] = NO_OWNER;
  LC_EACH (function, whole->functions)
    LC_EACH (callee, function->callees)
      owners[*callee] = UNREACHED;
  for (uint32_t at = 0; at < whole->functions.count; at++) {
    if (is_body(image, at))
      owners[at] = at;
    if (owners[at] != UNREACHED)
      LC_PUSH(arena, &pending, at);
  }
  while (pending.count) {
    uint32_t caller = pending.items[--pending.count];
    LC_EACH (callee, whole->functions.items[caller].callees) {
      uint32_t *owner = &owners[*callee];
      if (*owner == *callee || *owner == owners[caller] || *owner == NO_OWNER)
        continue;
      *owner = *owner == UNREACHED ? owners[caller] : NO_OWNER;
      LC_PUSH(arena, &pending, *callee);
    }
  }
  return owners;
}

static struct lc_error *find_build(struct finder *finder, struct lc_run_module *module,
                                   struct build **out) {
  const struct lc_module *analysed = module->reported->analysed;
  const char *key = lc_build_key(module);
  struct build *build = *out =
      lc_map_get(finder->scratch, &finder->builds, key, strlen(key), sizeof *build);
  if (build->rows || !analysed || module->group->is_opaque)
    return NULL;
  uint32_t count = (uint32_t)lc_image_functions(analysed->image)->count, first = 0;
  build->rows = LC_NEW(finder->scratch, struct lc_runs_row *, count);
  while (first < count && !is_body(analysed->image, first))
    first++;
  if (first == count)
    return NULL;
  module->whole.module = analysed;
  if (!module->whole.functions.count)
    LC_TRY(lc_add_whole_functions(&module->whole));
  build->owners = owners_in(&module->whole, finder->scratch);
  return NULL;
}

// UNREACHED or NO_OWNER if the address is in no region.
static uint32_t body_at(const struct build *build, const struct lc_run_module *module,
                        uint64_t address) {
  const struct lc_image *image = module->reported->image;
  const struct lc_function *function =
      build->owners && image ? lc_image_function_at(image, address) : NULL;
  return function ? build->owners[function - lc_image_functions(image)->items] : NO_OWNER;
}

// With no line, it is known by its symbol within its build.
static struct lc_runs_row *row_at_position(struct finder *finder,
                                           const struct lc_run_module *module, uint32_t body) {
  struct lc_runs *runs = finder->runs;
  const struct lc_report_module *reported = module->reported;
  const struct lc_function *function = &lc_image_functions(reported->image)->items[body];
  struct lc_position at = lc_function_position(reported->image, function);
  struct lc_runs_row row = {LC_ROW_REGION, function->symbol,
                            lc_source_function_name(function->symbol, &runs->arena),
                            lc_path_name(reported->profiled->path), .category = reported->category};
  if (at.line && at.file)
    row.name = lc_arena_printf(&runs->arena, "%s:%u", lc_path_name(at.file), at.line);
  const char *key = lc_arena_printf(finder->scratch, "%s %s", row.name,
                                    at.line ? row.function : lc_build_key(module));
  struct lc_runs_row **slot = lc_row_slot(&finder->by_position, key, finder->scratch);
  if (!*slot)
    *slot = lc_rows_add(runs, &runs->regions, row);
  return *slot;
}

static struct lc_runs_row *row_outside(struct finder *finder, const struct lc_runs_row *function) {
  struct lc_runs_row **slot = (struct lc_runs_row **)lc_map_get(
      finder->scratch, &finder->by_function, (const void *)&function, sizeof(struct lc_runs_row *),
      sizeof(struct lc_runs_row *));
  if (!*slot)
    *slot = lc_rows_add(finder->runs, &finder->runs->regions, *function);
  return *slot;
}

// Gives the bodies of a new build the rows that earlier builds have for their loops.
static void follow_loops(struct finder *finder, const struct lc_run_module *module,
                         struct build *build) {
  const struct lc_samples *samples = &module->reported->profiled->samples;
  double *hottest =
      LC_NEW(finder->scratch, double, lc_image_functions(module->reported->image)->count);
  for (size_t at = 0; at < samples->count; at++) {
    uint32_t body = body_at(build, module, samples->items[at].address);
    const struct lc_runs_row *loop = module->rows[at].loop;
    if (body >= UNREACHED || !loop || !(loop->times[0].cpu_seconds > hottest[body]) ||
        (build->rows[body] && !hottest[body]))
      continue;
    if (loop->region && loop->region->kind == LC_ROW_REGION) {
      build->rows[body] = loop->region;
      hottest[body] = loop->times[0].cpu_seconds;
    }
  }
}

static struct lc_error *place_samples(struct finder *finder, struct lc_run_module *module) {
  struct build *build;
  LC_TRY(find_build(finder, module, &build));
  if (build->owners && module->reported->image && module != module->group->in_run[0])
    follow_loops(finder, module, build);
  const struct lc_samples *samples = &module->reported->profiled->samples;
  for (size_t at = 0; at < samples->count; at++) {
    struct lc_sample_rows *rows = &module->rows[at];
    uint32_t body = body_at(build, module, samples->items[at].address);
    if (body < UNREACHED && !build->rows[body])
      build->rows[body] = row_at_position(finder, module, body);
    if (body < UNREACHED)
      rows->region = build->rows[body];
    else if (!lc_category_is_runtime(rows->function->category))
      rows->region = row_outside(finder, rows->function);
    if (rows->loop && !rows->loop->region)
      rows->loop->region = rows->region;
  }
  return NULL;
}

struct lc_error *lc_runs_add_regions(struct lc_runs *runs) {
  LC_SCRATCH(scratch);
  struct finder finder = {runs, .scratch = &scratch};
  bool is_parallel = false;
  LC_EACH (run, runs->recordings)
    is_parallel |= (*run)->workers > 1;
  for (size_t at = 0; is_parallel && at < runs->recordings.count; at++)
    LC_EACH (module, runs->recordings.items[at]->modules)
      LC_TRY(place_samples(&finder, module));
  return NULL;
}
