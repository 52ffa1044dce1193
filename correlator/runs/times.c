// Works out how long each row took in each run.
//
// Threads run side by side, so a row takes as long as its busiest thread. But the largest of many
// counts is high by chance alone. So the excess over the mean is shrunk by the share of the
// threads' variance that sampling explains, as in James and Stein's estimator. Two threads with 110
// and 90 samples vary by 200, of which chance explains 100, so the row takes 100 + 10 / 2 samples.
// With 200 and 0 it takes 199.5.
#include "runs/rows.h"
#include "runs/steps.h"

// A row is serial if all threads together have at most this many times the busiest one's time.
static const double max_serial_threads = 1.15;

struct reader {
  const struct lc_run *run;
  size_t at;                              // its place among the runs
  LC_ARRAY(struct lc_row_time *) sampled; // by the thread that is being read
  struct lc_arena *scratch;
};

static void add_sample(struct reader *reader, struct lc_runs_row *row, double seconds) {
  if (!row)
    return;
  struct lc_row_time *time = &row->times[reader->at];
  if (!time->threads.current)
    LC_PUSH(reader->scratch, &reader->sampled, time);
  time->threads.current += seconds;
}

static void read_thread(void *context, const struct lc_profile_thread *thread) {
  struct reader *reader = context;
  for (size_t index = 0; index < reader->run->modules.count; index++) {
    const struct lc_run_module *module = &reader->run->modules.items[index];
    LC_EACH (sample, thread->samples[index]) {
      struct lc_sample_span span =
          lc_sample_span_of(module, (struct lc_range){sample->address, sample->address + 1});
      if (span.first >= span.end)
        continue;
      const struct lc_sample_rows *rows = &module->rows[span.first];
      add_sample(reader, rows->function, sample->seconds);
      add_sample(reader, rows->loop, sample->seconds);
      add_sample(reader, rows->region, sample->seconds);
    }
  }
  LC_EACH (place, reader->sampled) {
    struct lc_row_time *time = *place;
    time->threads.sum += time->threads.current;
    time->threads.squares += time->threads.current * time->threads.current;
    time->threads.max = fmax(time->threads.max, time->threads.current);
    time->threads.current = 0;
  }
  reader->sampled.count = 0;
}

// The threads' variance over that which chance alone would give; 0 if they are even.
static double dispersion_of(const struct lc_row_time *time, const struct lc_run *run) {
  double workers = run->workers, mean = time->threads.sum / workers;
  if (run->workers == 1 || time->threads.max <= mean)
    return 0;
  double variance = (time->threads.squares - workers * mean * mean) / (workers - 1);
  return variance / (mean * lc_seconds_per_sample(run));
}

// The most that chance gives: a quantile of chi-squared over its degrees of freedom, by Wilson and
// Hilferty's approximation.
static double max_chance_dispersion(const struct lc_run *run) {
  double variance = 2.0 / (9 * LC_MAX(run->workers - 1, 1));
  return pow(1 - variance + LC_SAMPLING_ERRORS * sqrt(variance), 3);
}

// A loop may have more time than its own samples, which is taken to spread as those do. Threads
// wait in a runtime while others work, so there the mean counts.
static void estimate(const struct lc_runs_row *row, struct lc_row_time *time,
                     const struct lc_run *run) {
  if (row->kind != LC_ROW_LOOP)
    time->cpu_seconds = time->threads.sum;
  double workers = run->workers, mean = time->cpu_seconds / workers;
  double dispersion = lc_category_is_runtime(row->category) ? 0 : dispersion_of(time, run);
  double real = dispersion > 1 ? 1 - 1 / dispersion : 0; // the share that is not chance
  double most = real ? time->threads.max * time->cpu_seconds / time->threads.sum : mean;
  time->seconds = (1 - real) * mean + real * most;
  double variance =
      lc_seconds_per_sample(run) *
      ((1 - real) * ((1 - real) * mean + 2 * real * most) / workers + real * real * most);
  time->samples = variance > 0 ? time->seconds * time->seconds / variance : 0;
  double serial_threads = run->workers > run->processes ? LC_MAX(run->processes, 1) : 1;
  time->is_uneven = dispersion > max_chance_dispersion(run);
  time->is_serial =
      time->is_uneven && time->cpu_seconds <= max_serial_threads * serial_threads * most;
}

struct lc_error *lc_runs_add_times(struct lc_runs *runs) {
  LC_SCRATCH(scratch);
  const struct lc_runs_rows *const lists[] = {&runs->functions, &runs->regions, &runs->loops};
  for (size_t at = 0; at < runs->recordings.count; at++) {
    const struct lc_run *run = runs->recordings.items[at];
    struct reader reader = {run, at, .scratch = &scratch};
    LC_TRY(lc_profile_each_thread(&run->profile, read_thread, &reader));
    for (size_t index = 0; index < LC_COUNT_OF(lists); index++)
      LC_EACH (row, *lists[index])
        estimate(*row, &(*row)->times[at], run);
  }
  return NULL;
}
