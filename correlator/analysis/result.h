// What an analysis found: plain data that every renderer reads. It borrows from its module, which
// must stay open. Addresses are as objdump shows them, and a figure that is not known is NaN.
#pragma once

#include "advice/finding.h"
#include "advice/issues.h"
#include "analysis/module.h"
#include "cost/entry_cost.h"
#include "cost/source_work.h"
#include "cost/summary.h"
#include "match/terms.h"
#include "model/metrics.h"
#include "model/whatif.h"

#define LC_NO_ID UINT32_MAX
#define LC_NEVER UINT64_MAX

enum { LC_MIN_MEASURED_SAMPLES = 20 }; // with fewer, a measured time is off by a quarter

// Appends an instruction's addresses, and joins them to the last range if they follow it.
void lc_ranges_extend(struct lc_ranges *ranges, const struct lc_image *image,
                      const struct lc_insn *insn, struct lc_arena *arena);

struct lc_path_result {
  double cycles;
  double weight; // its share of the iterations, by the profile
  enum lc_bottleneck bottleneck;
  const char *limit; // the bottleneck in detail, such as "dependency: vaddsd on xmm0"

  struct lc_ranges ranges; // in the order that they run
  struct lc_metrics metrics;
};

// What an iteration is made of, as the mean over the paths. It lets a saved result be compared with
// another build.
struct lc_mix {
  double micro_ops, loads, stack_accesses, gathers, shuffles, divisions, branches, calls;
  double blocked_loads; // that a recent store cannot be forwarded to
  double chain_cycles, false_chain_cycles, stall_cycles;
  double placement_cycles; // lost because the code lies across cache lines
};

struct lc_call_result {
  const char *symbol, *name; // NULL if the callee is not known; the second is demangled
  bool is_own;               // the callee is a function of this module
  bool counts;               // it is no jump out of the loop, nor only on an error path
};

// Per binary iteration.
struct lc_cost_result {
  double cycles; // the mean over the paths, as the profile weighs them if `has_profile_weights`
  bool has_profile_weights;
  double min_cycles, max_cycles;
  enum lc_bottleneck bottleneck; // of the path nearest to the mean, as is `limit`
  const char *limit;
  size_t path_count;
  bool paths_are_sample;
  LC_ARRAY(struct lc_call_result) calls; // each costs what an empty function would
  struct lc_strings unmodelled;          // instructions that the CPU's model lacks
  struct lc_mix mix;
};

// Whether the cycles leave out a callee or an instruction.
bool lc_cost_is_partial(const struct lc_cost_result *cost);

struct lc_listed_insn {
  uint64_t address;
  const char *text;
  struct lc_position at;
  struct lc_trace_insn_timing timing;
  uint64_t samples; // a sample tends to land just after the instruction that was slow
};

struct lc_listed_insns {
  LC_ARRAY_FIELDS(struct lc_listed_insn);
};

// Only `explain` and `report` work this out.
struct lc_loop_detail {
  LC_ARRAY(struct lc_path_result) paths;
  struct lc_timing
      timing; // of the path nearest to the mean; without the timings of its instructions
  struct lc_metrics metrics; // over all its own instructions; those per cycle are of that path
  double whatif_cycles[LC_WHATIF_COUNT]; // the mean over the paths
  struct lc_listed_insns listing;
  struct lc_strings evidence;
  struct lc_issues issues;
  struct lc_findings findings;
};

struct lc_check_result {
  enum lc_check_kind kind;
  uint64_t address;
};

// What the profile says of a binary loop, children excluded. All zeros without a profile.
struct lc_loop_profile {
  bool is_present;
  double coverage; // percent of all samples
  struct lc_loop_activity activity;
  double measured_cycles; // per binary iteration, at the profile's clock rate
  struct lc_interval measured_interval;
};

// A loop with the short loops inside it and the math functions that they call, taken together, as
// samples cannot tell them apart.
struct lc_joint_time {
  unsigned loop_count; // 0 if the loop stands alone
  struct lc_position outermost;
  double measured_cycles, account_cycles; // per iteration of the outermost
  bool has_calls;
};

// What it says of a source loop, nested loops excluded.
struct lc_source_loop_profile {
  bool is_present;
  double coverage, seconds; // of its binary loops; if it has none, of its instructions
  uint64_t samples;
  // Those seconds by role. A loop that is both tail and fallback counts as what it ran as.
  double main_seconds, peel_seconds, tail_seconds, fallback_seconds;
  double guard_seconds;  // in its guards and remainders, which count for the loop around it
  double callee_seconds; // in other modules, such as the memset that replaced it
  double callee_cycles;  // those per iteration, if its account has the calls; else 0
  bool counts_trips;     // the profile was recorded with trip counts, unlike perf's
  struct lc_trips trips;
  double measured_cycles;               // per source iteration, guards included
  struct lc_interval measured_interval; // it holds the truth about 19 times in 20; NaN if unknown
  struct lc_joint_time joint;
};

// The cycles per iteration to hold the loop's account against: the measured ones, or its part of a
// joint time. NaN with too few samples, or too wide an interval.
double lc_cycles_to_account_for(const struct lc_source_loop_profile *profile,
                                const struct lc_account *account);

struct lc_loop_result {
  uint32_t id, parent; // LC_NO_ID for an outermost loop
  uint32_t depth;
  bool is_innermost, is_irreducible;
  const char *function; // demangled; NULL if it has no symbol
  const char *member;   // of an archive, or NULL
  uint64_t header;
  struct lc_ranges ranges;

  struct lc_source_loop_result *source_loop; // or NULL
  unsigned roles;                            // of enum lc_role
  struct lc_shape shape;
  LC_ARRAY(struct lc_check_result) checks;
  enum lc_confidence match_confidence;
  enum lc_confidence confidence; // also lowered by what the model lacks

  struct lc_cost_result cost;
  struct lc_loop_profile profile;
  struct lc_loop_detail *detail; // or NULL
  bool is_selected; // the user asked for it, and not just for another loop of its instance
};

struct lc_loop_results {
  LC_ARRAY_FIELDS(struct lc_loop_result *);
};

// The findings of one instance's loops, each kind once: exact edits first, then bounds, then the
// rest.
struct lc_findings lc_findings_of_loops(const struct lc_loop_results *loops,
                                        struct lc_arena *arena);

struct lc_call_site {
  struct lc_position at;
  const char *callee;
};

struct lc_pragma_result {
  struct lc_pragma pragma;
  enum lc_tristate honored;
};

struct lc_remainder_result {
  enum lc_role role;
  uint32_t loop_id;
  bool is_masked;
  uint32_t max_iterations;
  struct lc_ranges ranges; // none if the loop masks its own last iteration
};

// What a diff needs of a source loop, so that it can do without the loop's code.
struct lc_comparable {
  struct lc_cost_summary summary; // by LC_COMPARED_COST, at the loop's own trip counts
  struct lc_source_work work;
};

// What one iteration of a source loop does, in the mean, nested loops excluded.
struct lc_iteration_work {
  double flop, flop_as_double;       // as in lc_metrics
  double bytes;                      // that its instructions load and store
  struct lc_transfer_time transfers; // all zeros if it has no account
};

// Adds code that runs so many times in an iteration.
void lc_iteration_work_add(struct lc_iteration_work *work, const struct lc_metrics *metrics,
                           double runs);

// One instance of a source loop.
struct lc_source_loop_result {
  struct lc_position at;
  uint32_t first_line, last_line;
  bool is_statement; // else it is known from the line table alone
  // It stands for a whole function, and an iteration is a call. It has no instance and no loops.
  bool is_function;
  bool in_system_header;
  bool is_shared_out;   // by an OpenMP directive
  const char *text;     // its first line, or NULL
  const char *function; // that holds the code; or, if none is left, that it was written in
  const char *written_in;
  LC_ARRAY(struct lc_call_site) inlined_at; // from the innermost call outwards

  enum lc_fate fate;
  const char *library_call;
  unsigned transformations; // of enum lc_transformation
  bool is_multi_versioned;
  struct lc_loop_results loops; // in the order that they run
  // If it was fused or collapsed and has none: the statement whose binary loops run it, and their
  // ids.
  struct lc_position host;
  struct lc_indices host_loop_ids;
  LC_ARRAY(struct lc_remainder_result) remainders;
  struct lc_ranges lineless; // code without a line that sets it up or finishes it
  LC_ARRAY(struct lc_pragma_result) pragmas;
  struct lc_decisions decisions;

  // Over its own instructions, nested loops excluded: at `trip_count`, or if that is 0, in the
  // steady state. With a profile: over its trip counts, of which `trip_count` is the rounded mean,
  // and for the versions that ran.
  double cycles_per_iteration, insns_per_iteration;
  bool entries_wait, loads_wait; // as in its lc_source_cost
  uint64_t trip_count;
  bool has_constant_trip_count, has_measured_trip_count;
  struct lc_account account;      // of those cycles, and of what the caches and branches add
  struct lc_account *by_level;    // with its data in each level; NULL but in `explain` and `report`
  struct lc_iteration_work *work; // likewise
  // Only `explain` works these out, and for the widest main loop.
  LC_ARRAY(struct lc_entry_cost) by_trip_count;
  // The trip count from which it beats its scalar tail alone; LC_NEVER, or 0 if unknown.
  uint64_t break_even;

  struct lc_source_loop_profile profile;
  struct lc_comparable *comparable; // only `loops --json` works it out; NULL if it has no code

  uint32_t function_index, instance_index; // where the analysis finds it again
  uint32_t parent_index; // the instance_index of the statement around it, or LC_NO_INDEX
};

struct lc_source_loop_results {
  LC_ARRAY_FIELDS(struct lc_source_loop_result *);
};

// Of a source loop's main loops, the one with the largest factor; NULL if it has none.
const struct lc_loop_result *lc_widest_main(const struct lc_source_loop_result *source_loop);
// Short entries overlap, and so hide part of a recurrence. This is the loop's cycles per iteration
// over those of its fastest binary loop, if a recurrence limits that and they are fewer; else 1.
double lc_share_left_by_overlap(const struct lc_source_loop_result *source_loop);

struct lc_function_result {
  // `at` is where it is declared, and `written_in` is its name without the suffix of a clone.
  struct lc_source_loop_result whole;
  bool has_loops; // binary ones
  // With loops, it has these two only if there is a profile.
  uint64_t fingerprint;      // of its code, wherever that was linked
  struct lc_indices callees; // the module's functions that it calls or jumps to
  struct lc_indices callers; // those that have it among their callees
  // Only of a leaf with samples.
  struct lc_source_loop_results calling_loops;
  bool is_recursive;
};

// All zeros is empty.
struct lc_result {
  const struct lc_module *module;
  struct lc_source_loop_results source_loops;
  struct lc_loop_results loops;
  LC_ARRAY(struct lc_function_result) functions; // by index; only if it was analysed to compare
  bool has_sampled_pointer_call;                 // in some loop; set with the functions
  struct lc_arena arena;

  // If it was read from JSON.
  const char *saved_by;    // the release that wrote it; NULL for the first
  bool had_model_file;     // for its CPU
  uint32_t model_checksum; // of that file; the first release saved none
};

void lc_result_deinit(struct lc_result *result);

// Whether it was saved by the first release, whose source loops have no `comparable`.
static inline bool lc_result_lacks_comparables(const struct lc_result *result) {
  return !result->module->image && !result->saved_by;
}
