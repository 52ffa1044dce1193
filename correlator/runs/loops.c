// Gives each sample in a loop to a row of the loops. Within one build a loop is known by its id,
// and has the time that its report gives it. paired_loops.c makes the rows that span several
// builds.
#include "base/text.h"
#include "runs/paired_loops.h"
#include "runs/steps.h"

// Only the runs of its build tell its time.
static struct lc_runs_row *add_row(struct lc_runs *runs, const struct lc_run_module *module) {
  struct lc_runs_row *row = lc_rows_add(
      runs, &runs->loops,
      (struct lc_runs_row){LC_ROW_LOOP, .module = lc_path_name(module->reported->profiled->path),
                           .category = module->reported->category});
  for (size_t run = 0; run < runs->recordings.count; run++) {
    const struct lc_run_module *other = module->group->in_run[run];
    if (!other || !other->reported->analysed ||
        !lc_text_equal(lc_build_key(other), lc_build_key(module)))
      row->times[run].cpu_seconds = NAN;
  }
  return row;
}

// A loop's ranges hold its children, whose samples are their own. `depths` has, for each sampled
// address, one more than the depth of the loop that it counts for so far.
static void place_samples(const struct lc_run_module *module, const struct lc_loop_result *loop,
                          struct lc_runs_row *row, uint32_t *depths) {
  LC_EACH (range, loop->ranges) {
    struct lc_sample_span span = lc_sample_span_of(module, *range);
    for (size_t at = span.first; at < span.end; at++)
      if (depths[at] <= loop->depth) {
        depths[at] = loop->depth + 1;
        module->rows[at].loop = row;
      }
  }
}

// `paired` and `own` have the rows by lc_loop_key.
static void add_module(struct lc_runs *runs, size_t at, const struct lc_run_module *module,
                       struct lc_map *paired, struct lc_map *own) {
  LC_SCRATCH(scratch);
  uint32_t *depths = LC_NEW(&scratch, uint32_t, module->reported->profiled->samples.count);
  struct lc_runs_row **by_id =
      LC_NEW(&scratch, struct lc_runs_row *, module->reported->analysed->loop_index.loops.count);
  LC_EACH (hot, runs->recordings.items[at]->report.hot_loops) {
    if (hot->module != module->reported)
      continue;
    const char *key = lc_loop_key(module, &hot->loops, &scratch);
    struct lc_runs_row *row = *lc_row_slot(paired, key, &runs->arena);
    if (!row) {
      struct lc_runs_row **slot = lc_row_slot(own, key, &runs->arena);
      row = *slot = *slot ? *slot : add_row(runs, module);
      row->times[at].cpu_seconds += hot->profile.seconds;
    }
    if (!row->times[at].hot)
      row->times[at].hot = hot;
    LC_EACH (loop, hot->loops) {
      place_samples(module, *loop, row, depths);
      by_id[(*loop)->id] = row;
    }
  }
  LC_EACH (loop, module->reported->summary.loops) {
    struct lc_runs_row *row = by_id[(*loop)->id];
    if (row && !row->outer && (*loop)->parent != LC_NO_ID && by_id[(*loop)->parent] != row)
      row->outer = by_id[(*loop)->parent];
  }
  for (size_t index = 0; index < module->reported->profiled->samples.count; index++)
    if (module->rows[index].loop && !module->rows[index].loop->holder)
      module->rows[index].loop->holder = module->rows[index].function;
}

// As the first run's report has it.
static void name_row(struct lc_runs *runs, struct lc_runs_row *row) {
  for (size_t run = 0; run < runs->recordings.count; run++) {
    const struct lc_hot_loop *hot = row->times[run].hot;
    if (!hot)
      continue;
    row->name = hot->name;
    if (hot->holder->symbol)
      row->function = lc_source_function_name(hot->holder->symbol, &runs->arena);
    return;
  }
}

struct lc_error *lc_runs_add_loops(struct lc_runs *runs) {
  struct lc_map paired = {0}, own = {0};
  LC_EACH (group, runs->groups)
    if ((*group)->has_many_builds)
      LC_TRY(lc_runs_pair_loops(runs, *group, &paired));
  for (size_t at = 0; at < runs->recordings.count; at++)
    LC_EACH (module, runs->recordings.items[at]->modules)
      if (module->reported->analysed)
        add_module(runs, at, module, &paired, &own);
  LC_EACH (row, runs->loops)
    name_row(runs, *row);
  return NULL;
}
