// The whole-program report: where a profiled run spent its time, and what would pay. It is plain
// data that borrows from its profile. Coverage is a percentage of all sampled time, and a figure
// that is not known is NaN. docs/report.md defines each.
#pragma once

#include "analysis/quotation.h"
#include "report/category.h"

#include <math.h>

enum { LC_MAX_ACTIONS = 5, LC_MAX_NAMED_LOOPS = 3, LC_BUCKET_COUNT = 8 };

// How a function was compiled, as far as its module tells.
struct lc_build_facts {
  const char *compiler; // NULL without debug info
  const char *flags;    // those that bear on speed; NULL if the compiler did not record them
  const char *target;   // the CPU; NULL if it is not known
  enum lc_tristate is_optimized, is_specialized, keeps_frame_pointer;
  bool has_decisions;
  struct lc_producer producer;
};

struct lc_report_module {
  const struct lc_profile_module *profiled;
  const char *path; // where it is now
  enum lc_category category;
  double coverage;
  const char *label;          // for anchors; NULL unless its loops were analysed
  unsigned namesakes;         // hotter modules with the same label
  struct lc_image *image;     // NULL if the file that ran is not at hand
  struct lc_module *analysed; // NULL unless its loops were analysed; then it owns the image
  struct lc_result summary, detail;
  // For each of the image's functions, NULL if it has no samples; then for the code in none.
  struct lc_report_function **functions;
};

struct lc_hot_loops {
  LC_ARRAY_FIELDS(const struct lc_hot_loop *);
};

struct lc_report_function {
  const struct lc_report_module *module;
  const char *symbol, *name; // NULL if it has none
  uint64_t entry;            // 0 for the rest of a module, which lies in no known function
  enum lc_category category;
  struct lc_build_facts build;
  uint64_t samples;
  double seconds, coverage;
  double loop_coverage;      // NaN unless its module was analysed
  uint32_t thread_count;     // of those that were sampled in it
  double max_seconds;        // of one thread
  double thread_seconds;     // of the thread that is being read
  struct lc_hot_loops loops; // the hottest first
};

// What a loop's time goes to: the parts of its account, and what is measured beyond them.
enum lc_part {
  LC_PART_CORE,
  LC_PART_MEMORY,
  LC_PART_BRANCHES,
  LC_PART_CALLS,
  LC_PART_SHARING,
  LC_PART_UNEXPLAINED,
  LC_PART_COUNT
};

extern const char *const lc_part_names[LC_PART_COUNT];

// A sampled instance of a source loop, or a binary loop whose source is unknown.
struct lc_hot_loop {
  const struct lc_report_module *module;
  const struct lc_source_loop_result *source_loop; // or NULL
  struct lc_loop_results loops;
  const char *name; // "ams.c:3672", "stl_algo.h:1867 via main.cpp:9" or "loop 12 of exec"
  const char *function;
  const struct lc_report_function *holder;
  const char *anchor; // names it in a link, and no other loop of the report
  // Without a source loop, a binary iteration counts as one. With few samples it has no speed.
  struct lc_source_loop_profile profile;
  struct lc_account account;
  double cycles[LC_PART_COUNT]; // per iteration; with no account, only the first and the last
  double explained_share;       // of its measured cycles

  // Only for the hottest.
  bool has_detail;
  unsigned points;
  struct lc_source_lines lines;
};

static inline bool lc_has_account(const struct lc_hot_loop *hot) {
  return !isnan(hot->account.cycles);
}

// What it waits for, by its account; the core if nothing, or if it has no account.
static inline enum lc_part lc_wait_of(const struct lc_hot_loop *hot) {
  if (hot->account.limit == LC_LIMITED_BY_BRANCHES)
    return LC_PART_BRANCHES;
  return hot->account.limit == LC_LIMITED_BY_CORE ? LC_PART_CORE : LC_PART_MEMORY;
}

// Its part of the time that was measured for its nest, which counts in place of its own; or NaN.
static inline double lc_joint_cycles(const struct lc_hot_loop *hot) {
  return hot->profile.joint.loop_count ? lc_cycles_to_account_for(&hot->profile, &hot->account)
                                       : NAN;
}

// Then what limits it is not known, whatever the model says.
static inline bool lc_is_mostly_unexplained(const struct lc_hot_loop *hot) {
  return hot->explained_share < 0.5;
}

// "exec-376", for the binary loop with that id. It is the same in every report of a build.
const char *lc_anchor_of(const struct lc_report_module *module, uint32_t id,
                         struct lc_arena *arena);

// One of its binary loops.
struct lc_hot_binary_loop {
  const struct lc_hot_loop *hot;
  const struct lc_loop_result *loop;
};

struct lc_action {
  const char *kind;          // a finding's, or one about the whole program
  struct lc_hot_loops loops; // one for each statement that it concerns, the largest gain first
  const char *subject;       // if it is about something else, which those loops call; or NULL
  const char *action;
  const char *reason, *caveat; // whole sentences about the first loop; the caveat may be NULL
  double coverage;             // of what it concerns
  double gain;                 // of the first loop, as its finding has it; 0 if it comes from none
  double speedup;              // of the whole program
  size_t rank; // among the actions, by what it is likely to be worth; the first is 0
  bool is_upper_bound, changes_rounding;
};

// The whole program's speedup if this loop and those before it were changed. The capped one leaves
// their unexplained time as it is.
struct lc_gain_step {
  struct lc_hot_binary_loop binary_loop;
  double speedup, capped_speedup;
};

struct lc_potential {
  const char *key, *label;             // the label completes "if ..."
  LC_ARRAY(struct lc_gain_step) steps; // the largest gain first
  double speedup, capped_speedup;
  size_t loops_for_80_percent;
};

struct lc_roofline_dot {
  const struct lc_hot_loop *hot;
  enum lc_level level; // whose bytes count
  double threads;      // that run the loop at once
  double intensity;    // FLOP per byte; infinite if it accesses none
  double rate, ceiling;
};

enum lc_ceiling_basis { LC_CEILINGS_BUILT_IN, LC_CEILINGS_MEASURED, LC_CEILINGS_FROM_FILE };
// Why a loop has no dot.
enum lc_omission {
  LC_OMITTED_NO_FLOP,
  LC_OMITTED_NO_SPEED,
  LC_OMITTED_NOT_ANALYSED,
  LC_OMISSION_COUNT,
};

// For the working threads of one host together, in GFLOP/s and GB/s.
struct lc_roofline {
  double threads;
  enum lc_ceiling_basis basis;
  double peak, single_peak; // the second only if a dot computes in less than double precision
  double bandwidths[LC_LEVEL_COUNT];
  LC_ARRAY(struct lc_roofline_dot) dots; // the hottest first
  struct {
    size_t count;
    double coverage;
  } omitted[LC_OMISSION_COUNT];
};

static inline bool lc_has_ceilings(const struct lc_roofline *roofline) {
  return roofline->peak > 0 || roofline->bandwidths[LC_LEVEL_MEMORY] > 0;
}

// A thread, or all threads of a process.
struct lc_worker {
  const struct lc_profile_process *process;
  uint32_t tid;                    // 0 for a process
  double seconds, runtime_seconds; // the latter is the part in OpenMP, MPI, TBB and pthreads
  double longest_seconds;          // of one of a process's threads
  bool is_in_team;
};

static inline double lc_worker_work(const struct lc_worker *worker) {
  return worker->seconds - worker->runtime_seconds;
}

// The most work first.
struct lc_workers {
  LC_ARRAY_FIELDS(struct lc_worker);
};

// The team is the threads that share the program's work, without helpers and launchers. Of several
// recordings, only the first counts.
struct lc_balance {
  size_t recordings;
  double wall_seconds;
  struct lc_workers threads, processes;
  size_t team_size;
  double max_seconds, mean_seconds; // of the team's threads
  double max_work, mean_work;       // the same, less their time in runtimes
  double min_work;
  double thread_imbalance;  // most work over mean work
  double process_imbalance; // likewise; NaN for one process
  double speedup_without_runtime, speedup_if_also_balanced;
  double activity;     // percent of the wall time that the team ran
  double affinity;     // percent of the samples on the same CPU as their thread's sample before
  double serial_share; // percent of the busiest thread's time in functions that few threads run
};

struct lc_quality_check {
  const char *key;
  bool is_about_code; // else about the experiment
  enum lc_tristate passed;
  const char *finding;
  const char *advice; // NULL if it passed
  bool is_warning;    // it failed, and that puts the whole report in doubt
};

// The functions or loops whose coverage is at least `least`, and below that of the bucket before.
struct lc_bucket {
  double least;
  size_t count;
  double coverage;
};

struct lc_report {
  const struct lc_profile *profile;
  LC_ARRAY(struct lc_report_module) modules; // as in the profile
  const struct lc_module *program;           // the hottest that was analysed, or NULL
  struct lc_build_facts build;               // of the hottest function that tells
  // Each with the hottest first.
  LC_ARRAY(struct lc_report_function *) functions;
  LC_ARRAY(struct lc_hot_loop) hot_loops;
  LC_ARRAY(struct lc_hot_binary_loop) binary_loops; // of all hot loops

  double kernel_coverage; // by the kernel's accounts, if it could not be sampled
  double sampled_share;   // of the CPU time: all of it, or all but the kernel's
  double categories[LC_CATEGORY_COUNT];
  struct lc_bucket function_buckets[LC_BUCKET_COUNT], loop_buckets[LC_BUCKET_COUNT];
  double loop_coverage, innermost_coverage;
  double tail_coverage, fallback_coverage; // a peel counts as a tail
  double measured_coverage;                // of the loops whose speed was measured
  double explained_share;                  // of their time
  double parts[LC_PART_COUNT];             // the coverage of each, in the loops with an account
  double shared_time; // the share of their time with another thread on the core; NaN if unknown
  double unaccounted_coverage; // of the other loops
  double waiting_coverage;     // NaN if those have most of the loops' time
  double flags_score, array_access_efficiency, vectorization_ratio; // percent
  struct lc_balance balance;
  struct lc_roofline roofline;

  LC_ARRAY(struct lc_action) actions; // the largest speedup first, and last those with none
  LC_ARRAY(struct lc_potential) potentials;
  LC_ARRAY(struct lc_quality_check) checks;
  struct lc_arena arena;
};

// Then its functions say more than its loops.
static inline bool lc_is_mostly_outside_loops(const struct lc_report *report) {
  return report->loop_coverage < 50;
}
