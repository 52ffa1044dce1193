// What a closer look at a nest found, as plain data. Verdicts and causes come from this alone.
// Cycles and counts are per source iteration of the nest's lead.
#pragma once

#include "diff/nest.h"
#include "diff/reading.h"

struct lc_marked_insn {
  const char *text;
  uint32_t marks; // a bit for each trait that it counts towards
};

// What a callee without loops is taken to cost at most, if the model does not see it.
enum { LC_MOST_CALLEE_CYCLES = 100 };

// From the least to the most that something can plausibly cost.
struct lc_cycle_span {
  double least, most;
};

// One side of a nest. What is not known is NaN or NULL.
struct lc_portrait {
  double cycles;               // of the instructions that the model sees
  double steady_cycles;        // without guards and tails
  double inner_cycles;         // of loops inside it that are judged by themselves
  bool guesses_inner;          // the trip count of one of those is not known
  struct lc_cycle_span hidden; // in callees that the model does not see
  struct lc_strings callees, hidden_callees, unmodelled;

  struct lc_traits traits;
  double without[LC_CAUSE_COUNT]; // `cycles` without what a cause is about
  double without_control;         // without counters and exit tests
  double without_all;             // without all of those, which leaves the choice of instructions
  double in_fallbacks;            // a share of the iterations
  double loads;                   // those from the stack aside
  double misses;                  // mispredicted branches
  double miss_cycles;             // that the cache's misses may take, if its data cannot fit L1
  bool counted_misses;            // by a profile; else they are what coins would give

  // Of its hottest path.
  LC_ARRAY(struct lc_marked_insn) listing;
  const char *limit;
  const char *stall_resource;
  uint32_t loop_factor;             // of the binary loop
  uint32_t loop_width;              // likewise; 1 if the loop vectorizer left it alone
  unsigned vector_bits;             // 0 if it is scalar
  unsigned access_bytes;            // the least that a vector or FP access to an array moves
  struct lc_cycle_span path_spread; // from a result: its best and worst path, as shares of `cycles`
  const struct lc_member *member;   // whose loop it is
  struct lc_cycle_span advances;    // the least and most bytes that a stream moves in its iteration
  uint64_t stride_bytes;            // the largest per source iteration; 0 if it is variable
  struct lc_position branch;        // the first on data
  bool has_fma, has_float_arithmetic, has_wide_unaligned_access, has_prefetch;
  bool is_jammed;       // an outer loop was vectorized or unrolled around it
  bool is_straight;     // the lead was fully unrolled
  bool is_library_call; // or replaced by a call
  bool is_weighed;      // a profile chose among its paths
};

struct lc_study {
  struct lc_portrait sides[LC_SIDE_COUNT];
  // The cycles of each side where corresponding paths compare best and worst for the new one.
  double best_case[LC_SIDE_COUNT], worst_case[LC_SIDE_COUNT];
  bool is_open_ended; // the verdict is unknown for a cost that may be of any size
  bool rests_on_l1;   // the data does not fit, and the verdict might be another for that
  uint64_t flip_trip_count;
  enum lc_verdict flipped_verdict;
};

// study.c: `readers` has one for each side. It may choose another lead.
void lc_nest_study(struct lc_nest *nest, struct lc_reader *readers, struct lc_arena *arena);

struct lc_workload;
// portrait.c: `unit` is the lead's iterations in the workload.
struct lc_portrait lc_portrait_of(struct lc_reader *reader, const struct lc_nest *nest,
                                  enum lc_side side, const struct lc_workload *workload,
                                  double unit, struct lc_arena *arena);
// outline.c: the little that a result tells without its code.
struct lc_portrait lc_portrait_from_result(const struct lc_nest *nest, enum lc_side side,
                                           double unit, struct lc_arena *arena);
// outline.c: adds what only the code shows, where the other side has none.
void lc_portrait_fill_in(struct lc_portrait *outline, const struct lc_portrait *full);
// unrolled.c: sets `inferred_trips`, if only one side has a loop and nothing tells its count.
void lc_member_count_unrolled(struct lc_member *member, struct lc_reader *readers,
                              struct lc_arena *arena);
// trips.c: likewise, if a profile has samples in its tails but no counts.
void lc_member_estimate_trips(struct lc_member *member, struct lc_arena *arena);
// paths.c: sets the best and the worst case.
void lc_study_paths(struct lc_study *study, const struct lc_workload *workloads,
                    const double *units);

// paths.c: the same for outlines, which know just their best and worst paths.
void lc_study_path_spreads(struct lc_study *study);

// verdict.c: sets the lead's ratio, verdict and doubt.
void lc_nest_judge(const struct lc_nest *nest, const struct lc_diff *diff, struct lc_arena *arena);
extern const char lc_time_both[], lc_overflows_l1[]; // something to run, and a reason
// witness.c: where nobody timed the lead, adds its caveats, and may set `measured` or a doubt.
void lc_nest_hear_witnesses(const struct lc_nest *nest, const struct lc_diff *diff,
                            struct lc_arena *arena);
// diagnosis.c: sets the lead's causes, for the verdict that it has by now.
void lc_nest_diagnose(const struct lc_nest *nest, struct lc_situation situation,
                      struct lc_arena *arena);

// The two sides of a nest that is being explained.
struct lc_contrast {
  const struct lc_nest *nest;
  enum lc_side slower;
  const struct lc_portrait *slow, *fast;
};

// diagnosis.c: whether a recurrence limits the slower side, and is longer than the other's.
bool lc_contrast_is_chained(const struct lc_contrast *contrast);
// evidence.c: fills in the cause's evidence and instructions.
void lc_cause_describe(struct lc_cause *cause, const struct lc_contrast *contrast,
                       struct lc_arena *arena);
// changes.c: what differs in a pair's shape, in its build, and in its nest's remarks.
void lc_pair_note_changes(struct lc_pair *pair, struct lc_arena *arena);
void lc_nest_note_remarks(const struct lc_nest *nest, struct lc_arena *arena);

// How an instance's unit was compiled. `command` is NULL unless the caller knows more than the
// module does.
struct lc_producer lc_producer_of_loop(const struct lc_result *result,
                                       const struct lc_source_loop_result *loop,
                                       const char *command, struct lc_arena *arena);
struct lc_strings lc_producer_changes(const struct lc_producer *base, const struct lc_producer *new,
                                      struct lc_arena *arena);

// time.c: sets the lead's seconds and coverage.
void lc_nest_note_time(const struct lc_nest *nest, const struct lc_diff *diff);
