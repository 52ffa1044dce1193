// Pools the recordings of each run. So far each had its times as a run of its own; now the run gets
// their mean and their spread. What is said of the code stays that of the run's own recording.
#include "base/text.h"
#include "runs/rows.h"
#include "runs/steps.h"

// A run and its repeats, by their places among the runs.
struct pool {
  size_t places[LC_MAX_RECORDINGS], count;
};

// A mean of unlike runs would be of neither, and their difference would pass for noise.
static struct lc_error *check_alike(const struct lc_runs *runs, size_t at, size_t repeat_at) {
  const struct lc_run *run = runs->items[at], *repeat = runs->items[repeat_at];
  const char *paths[] = {run->profile.paths.items[0], repeat->profile.paths.items[0]};
  LC_EACH (group, runs->groups) {
    const struct lc_run_module *own = (*group)->in_run[at], *other = (*group)->in_run[repeat_at];
    if (own && other && own->reported->category == LC_CATEGORY_USER &&
        !lc_text_equal(lc_build_key(own), lc_build_key(other)))
      return lc_error_format("%s and %s ran different builds of %s, so they cannot be pooled; put "
                             "`vs` between them",
                             paths[0], paths[1], lc_path_name(own->reported->path));
  }
  if (run->workers != repeat->workers)
    return lc_error_format("%s and %s have %u and %u workers, so they cannot be pooled; put `vs` "
                           "between them, or give the number with --workers",
                           paths[0], paths[1], run->workers, repeat->workers);
  return NULL;
}

static void spread_add(struct lc_spread *spread, double value, double mean,
                       const struct pool *pool) {
  if (!(mean > 0))
    return;
  spread->freedom = (double)pool->count - 1;
  spread->squares += pow(value / mean - 1, 2);
}

static void pool_row(struct lc_row_time *times, const struct pool *pool) {
  double count = (double)pool->count, cpu_seconds = 0, seconds = 0, variance = 0;
  size_t uneven = 0, serial = 0;
  for (size_t at = 0; at < pool->count; at++) {
    const struct lc_row_time *time = &times[pool->places[at]];
    cpu_seconds += time->cpu_seconds / count;
    seconds += time->seconds / count;
    variance += time->samples ? pow(time->seconds / count, 2) / time->samples : 0;
    uneven += time->is_uneven;
    serial += time->is_serial;
  }
  struct lc_row_time *mean = &times[pool->places[0]];
  for (size_t at = 0; at < pool->count; at++)
    spread_add(&mean->spread, times[pool->places[at]].seconds, seconds, pool);
  mean->cpu_seconds = cpu_seconds;
  mean->seconds = seconds;
  mean->samples = variance > 0 ? seconds * seconds / variance : 0;
  mean->is_uneven = 2 * uneven >= pool->count;
  mean->is_serial = 2 * serial >= pool->count;
}

static void pool_run(struct lc_run *run, const struct pool *pool) {
  double count = (double)pool->count, own_seconds = run->seconds;
  LC_EACH (repeat, run->repeats) {
    run->samples += (*repeat)->samples;
    run->seconds += (*repeat)->seconds;
    run->cpu_seconds += (*repeat)->cpu_seconds;
    run->busiest_seconds += (*repeat)->busiest_seconds;
    run->kernel_seconds += (*repeat)->kernel_seconds;
  }
  run->seconds /= count;
  run->cpu_seconds /= count;
  run->busiest_seconds /= count;
  run->kernel_seconds /= count;
  spread_add(&run->spread, own_seconds, run->seconds, pool);
  LC_EACH (repeat, run->repeats)
    spread_add(&run->spread, (*repeat)->seconds, run->seconds, pool);
}

struct lc_error *lc_runs_pool(struct lc_runs *runs) {
  const struct lc_runs_rows *const lists[] = {&runs->functions, &runs->regions, &runs->loops};
  LC_EACH (recording, runs->recordings)
    runs->count -= (*recording)->is_repeat;
  size_t next_repeat = runs->count;
  for (size_t at = 0; at < runs->count; at++) {
    struct pool pool = {{at}, 1};
    while (pool.count < lc_recording_count(runs->items[at])) {
      LC_TRY(check_alike(runs, at, next_repeat));
      pool.places[pool.count++] = next_repeat++;
    }
    if (pool.count == 1)
      continue;
    pool_run(runs->items[at], &pool);
    for (size_t index = 0; index < LC_COUNT_OF(lists); index++)
      LC_EACH (row, *lists[index])
        pool_row((*row)->times, &pool);
  }
  return NULL;
}
