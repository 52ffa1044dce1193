// Pools the recordings of each run. So far each had its times as a run of its own; now the run gets
// their mean and their spread. What is said of the code stays that of the run's own recording.
#include "base/text.h"
#include "runs/rows.h"
#include "runs/steps.h"

// A run's own recording comes first.
static const struct lc_run *recording_of(const struct lc_run *run, size_t at) {
  return at ? run->repeats.items[at - 1] : run;
}

// A mean of unlike runs would be of neither, and their difference would pass for noise.
static struct lc_error *check_alike(const struct lc_runs *runs, const struct lc_run *run,
                                    const struct lc_run *repeat) {
  const char *paths[] = {run->profile.paths.items[0], repeat->profile.paths.items[0]};
  LC_EACH (group, runs->groups) {
    const struct lc_run_module *own = (*group)->in_run[run->index],
                               *other = (*group)->in_run[repeat->index];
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
                       const struct lc_run *run) {
  if (!(mean > 0))
    return;
  spread->freedom = (double)lc_recording_count(run) - 1;
  spread->squares += pow(value / mean - 1, 2);
}

static void pool_row(struct lc_row_time *times, const struct lc_run *run) {
  double count = (double)lc_recording_count(run), cpu_seconds = 0, seconds = 0, variance = 0;
  size_t uneven = 0, serial = 0;
  for (size_t at = 0; at < lc_recording_count(run); at++) {
    const struct lc_row_time *time = &times[recording_of(run, at)->index];
    cpu_seconds += time->cpu_seconds / count;
    seconds += time->seconds / count;
    variance += time->samples ? pow(time->seconds / count, 2) / time->samples : 0;
    uneven += time->is_uneven;
    serial += time->is_serial;
  }
  struct lc_row_time *mean = &times[run->index];
  for (size_t at = 0; at < lc_recording_count(run); at++)
    spread_add(&mean->spread, times[recording_of(run, at)->index].seconds, seconds, run);
  mean->cpu_seconds = cpu_seconds;
  mean->seconds = seconds;
  mean->samples = variance > 0 ? seconds * seconds / variance : 0;
  mean->is_uneven = 2 * uneven >= lc_recording_count(run);
  mean->is_serial = 2 * serial >= lc_recording_count(run);
}

static void pool_run(struct lc_run *run) {
  double count = (double)lc_recording_count(run), own_seconds = run->seconds;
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
  spread_add(&run->spread, own_seconds, run->seconds, run);
  LC_EACH (repeat, run->repeats)
    spread_add(&run->spread, (*repeat)->seconds, run->seconds, run);
}

struct lc_error *lc_runs_pool(struct lc_runs *runs) {
  const struct lc_runs_rows *const lists[] = {&runs->functions, &runs->regions, &runs->loops};
  LC_EACH (run, *runs) {
    if (!(*run)->repeats.count)
      continue;
    LC_EACH (repeat, (*run)->repeats)
      LC_TRY(check_alike(runs, *run, *repeat));
    pool_run(*run);
    for (size_t index = 0; index < LC_COUNT_OF(lists); index++)
      LC_EACH (row, *lists[index])
        pool_row((*row)->times, *run);
  }
  return NULL;
}
