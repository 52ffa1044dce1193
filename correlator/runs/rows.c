#include "runs/rows.h"

#include "base/text.h"
#include "cpu/demangle.h"

#include <string.h>

// Noise that goes this far past the threshold could hide a real change.
static const double same_within = 10; // percent

struct lc_runs_row *lc_rows_add(struct lc_runs *runs, struct lc_runs_rows *rows,
                                struct lc_runs_row row) {
  row.times = LC_NEW(&runs->arena, struct lc_row_time, runs->recordings.count);
  LC_PUSH(&runs->arena, rows, lc_arena_copy(&runs->arena, &row, 1, sizeof row));
  return LC_LAST(*rows);
}

struct lc_runs_row **lc_row_slot(struct lc_map *map, const char *key, struct lc_arena *arena) {
  return (struct lc_runs_row **)lc_map_get(arena, map, key, strlen(key),
                                           sizeof(struct lc_runs_row *));
}

const char *lc_build_key(const struct lc_run_module *module) {
  const struct lc_profile_module *profiled = module->reported->profiled;
  return profiled->build_id ? profiled->build_id : profiled->path;
}

struct lc_sample_span lc_sample_span_of(const struct lc_run_module *module, struct lc_range range) {
  struct lc_samples samples = module->reported->profiled->samples;
  return (struct lc_sample_span){LC_LOWER_BOUND(samples, &range.start, lc_compare_uint64),
                                 LC_LOWER_BOUND(samples, &range.end, lc_compare_uint64)};
}

struct lc_sample_rows *lc_rows_of_function(const struct lc_run_module *module, uint32_t function) {
  LC_EACH (part, lc_image_functions(module->reported->image)->items[function].parts) {
    struct lc_sample_span span = lc_sample_span_of(module, *part);
    if (span.first < span.end)
      return &module->rows[span.first];
  }
  return NULL;
}

// Up to clang 16, a region's symbol does not name its function: .omp_outlined..2
const char *lc_source_function_name(const char *symbol, struct lc_arena *arena) {
  size_t length = strcspn(symbol, ".");
  return length ? lc_demangle(lc_arena_strndup(arena, symbol, length), arena) : "(OpenMP regions)";
}

const char *lc_loop_key(const struct lc_run_module *module, const struct lc_loop_results *loops,
                        struct lc_arena *arena) {
  return lc_arena_printf(arena, "%s %u", lc_build_key(module), loops->items[0]->id);
}

enum lc_verdict lc_sampled_verdict(double ratio, struct lc_interval interval, double samples,
                                   double threshold) {
  if (samples < LC_MIN_MEASURED_SAMPLES)
    return LC_VERDICT_UNKNOWN;
  enum lc_verdict verdict = lc_verdict_within(ratio, threshold);
  if (verdict == LC_VERDICT_SAME) {
    double noise = sqrt(interval.high / interval.low);
    return noise <= 1 + (threshold + same_within) / 100 ? verdict : LC_VERDICT_UNKNOWN;
  }
  return interval.low > 1 || interval.high < 1 ? verdict : LC_VERDICT_UNKNOWN;
}

enum lc_verdict lc_wall_verdict(const struct lc_time_ratio *change, double expected,
                                double threshold) {
  struct lc_interval interval = {change->interval.low / expected, change->interval.high / expected};
  if (isnan(interval.low))
    return lc_verdict_within(change->ratio / expected, threshold);
  return lc_sampled_verdict(change->ratio / expected, interval, INFINITY, threshold);
}

bool lc_row_is_kernel(const struct lc_runs_row *row) {
  return lc_text_equal(row->name, "[kernel]");
}
