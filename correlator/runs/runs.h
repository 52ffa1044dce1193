// Several profiled runs side by side: the time of each function, loop and parallel region in each,
// what changed in their code, and what keeps more threads from paying. It is plain data, and a
// figure that is not known is NaN. docs/runs.md defines each.
#pragma once

#include "diff/pair.h"
#include "report/report.h"

enum { LC_MAX_RECORDINGS = 100 };

// How the work grows with the workers. There is no scaling if all runs have equally many.
enum lc_scaling { LC_SCALING_NONE, LC_SCALING_STRONG, LC_SCALING_WEAK };

// Where the time goes that perfect scaling would save.
enum lc_loss {
  LC_LOSS_SERIAL,
  LC_LOSS_IMBALANCE,
  LC_LOSS_NEW_CODE, // that the base never ran
  LC_LOSS_BANDWIDTH,
  LC_LOSS_MORE_WORK,
  LC_LOSS_MORE_CPU_TIME, // for no reason that is known
  LC_LOSS_RUNTIME,
  LC_LOSS_KERNEL,
  LC_LOSS_IDLE,
  LC_LOSS_COUNT,
  LC_LOSS_NONE = LC_LOSS_COUNT,
};

// A time against the base run's.
struct lc_time_ratio {
  double ratio;
  struct lc_interval interval; // that the noise allows; NaN if nothing tells it
  enum lc_verdict verdict;

  // In a scaling series.
  double efficiency; // percent
  struct lc_interval efficiency_interval;
  enum lc_verdict against_ideal;              // of the time, against that of perfect scaling
  double lost_seconds, losses[LC_LOSS_COUNT]; // the first is their sum
  enum lc_loss limit;                         // the largest, if the loss is beyond doubt
};

// Iterations over the base's.
struct lc_work_ratio {
  double ratio;
  double error; // the logarithm of the factor that it may be off by, 19 times in 20
};

// How a time varies between the recordings of a run.
struct lc_spread {
  double freedom; // its degrees; 0 if the time was recorded once, or is 0
  double squares; // the sum over the recordings of (time / mean - 1)^2
};

// What one row took in one run: the mean over its recordings.
struct lc_row_time {
  double cpu_seconds; // of all threads; NaN if the run does not tell
  double seconds;     // of the busiest thread, less what chance adds to that
  double samples;     // that many would make `seconds` as exact as it is
  bool is_uneven;     // its threads differ by more than chance
  bool is_serial;     // one thread of each process has nearly all of it
  struct lc_spread spread;
  struct lc_time_ratio change;

  const struct lc_hot_loop *hot; // a loop's hottest instance, or NULL
  const struct lc_pair *pair;    // with the base's code, if that is of another build; or NULL
  const struct lc_diff *diff;    // that has a loop's pair
  const struct lc_cause *cause;  // the pair's first, if that speaks of the change that was measured
  const char *doubt;             // why the times cannot be set against each other, or NULL
  struct lc_work_ratio work;     // of a loop

  // Over the threads that were read so far, and of the one that is being read.
  struct {
    double sum, squares, max, current;
  } threads;
};

enum lc_row_kind { LC_ROW_FUNCTION, LC_ROW_LOOP, LC_ROW_REGION };

// A function, a loop or a parallel region, in all runs.
struct lc_runs_row {
  enum lc_row_kind kind;
  const char *name;     // "relax", "ams.c:3672" or "(OpenMP)"
  const char *function; // that holds a loop or a region, or NULL
  const char *module;   // its file name in the first run that has it; or NULL
  enum lc_category category;
  uint32_t id; // its place in its list, from 1
  struct lc_row_time
      *times; // for each recording; once they are pooled, a run has the mean of its own

  // Of a loop: the rows that have its time too, and that of the loop around it. Each may be NULL.
  struct lc_runs_row *holder, *region, *outer;

  size_t telling_run; // in which it differs most from the base; in a scaling series, the last
  double weight;      // what its list is ordered by
  bool stands_out;    // some run differs beyond doubt from the base, or from perfect scaling
};

struct lc_runs_rows {
  LC_ARRAY_FIELDS(struct lc_runs_row *);
};

// One program or library, as each run has it.
struct lc_module_group {
  struct lc_run_module **in_run; // for each recording; NULL if it has no samples in it
  bool has_many_builds;
  bool is_opaque; // some run does not tell its functions, so only its total is compared
};

// The rows that the samples at one address count for. Only the function is never NULL.
struct lc_sample_rows {
  struct lc_runs_row *function, *loop, *region;
};

struct lc_run_module {
  const struct lc_report_module *reported;
  struct lc_module_group *group;
  struct lc_sample_rows *rows; // for each of its sampled addresses
  struct lc_result whole;      // its functions, and the loops to pair, once they are needed
};

// A run that was recorded several times has the profile of the recording with the median time.
struct lc_run {
  const char *name;  // as the user gave it
  const char *label; // short, and unlike the other runs'
  struct lc_profile profile;
  struct lc_report report;
  LC_ARRAY(struct lc_run_module) modules; // as in the profile
  LC_ARRAY(struct lc_run *) repeats;      // its other recordings
  bool is_repeat;                         // then its report has only the times
  size_t index;                           // among the recordings

  uint32_t workers;       // the threads of all ranks that share the work
  uint32_t processes;     // that those are in
  uint32_t missing_ranks; // whose files were not given
  uint64_t samples;       // of all recordings

  // Means over the recordings.
  double seconds;          // on the wall clock
  double cpu_seconds;      // that were sampled
  double busiest_seconds;  // of one thread
  double kernel_seconds;   // by its own accounts, unless it was sampled
  struct lc_spread spread; // of the wall time

  struct lc_work_ratio work; // of its loops
  double ideal_ratio;        // of its time to the base's, if it scaled perfectly
  struct lc_time_ratio change;
  struct lc_strings build_changes; // in the compiler and its flags
};

// Something that puts the comparison in doubt.
struct lc_runs_warning {
  const char *key, *text;
};

struct lc_runs {
  LC_ARRAY_FIELDS(struct lc_run *);     // the base first; a scaling series by its workers
  LC_ARRAY(struct lc_run *) recordings; // the runs in their order, then the repeats; it owns them
  double threshold;                     // percent
  enum lc_scaling scaling;
  bool is_scaling_assumed; // neither the user nor the loops' iterations told which it is
  LC_ARRAY(struct lc_module_group *) groups;
  bool has_many_builds; // of some module of the user's
  // Those that stand out come first. The regions are with the functions that lie in none, and are
  // left out if no run is parallel.
  struct lc_runs_rows functions, loops, regions;
  LC_ARRAY(struct lc_runs_warning) warnings;
  struct lc_arena arena;
};

static inline size_t lc_recording_count(const struct lc_run *run) {
  return run->repeats.count + 1;
}

// Whether the noise between recordings is known, for a run against the base.
static inline bool lc_knows_noise(const struct lc_runs *runs, size_t at) {
  return runs->items[0]->repeats.count || runs->items[at]->repeats.count;
}

static inline bool lc_is_change(enum lc_verdict verdict) {
  return verdict == LC_VERDICT_SLOWER || verdict == LC_VERDICT_FASTER;
}

// Whether it differs from `expected` by over `factor`, and by three standard errors.
static inline bool lc_work_differs(struct lc_work_ratio work, double expected, double factor) {
  double distance = fabs(log(work.ratio / expected));
  return distance > log(factor) && distance > 1.5 * work.error;
}

// NaN if it rests on too few samples to be worth reading.
static inline double lc_sampled_efficiency(const struct lc_row_time *time) {
  return time->samples >= LC_MIN_MEASURED_SAMPLES ? time->change.efficiency : NAN;
}

static inline double lc_seconds_per_sample(const struct lc_run *run) {
  return run->cpu_seconds / (double)run->samples;
}

// The least of a run's wall time that enough samples stand for.
static inline double lc_least_measured_seconds(const struct lc_run *run) {
  return LC_MIN_MEASURED_SAMPLES * lc_seconds_per_sample(run) / run->workers;
}
