// One side of a group, as plain figures per iteration of its primary. The verdict comes from these
// alone, whether they were worked out from the code or read from a saved result.
#pragma once

#include "diff/function_cache.h"
#include "diff/pair_group.h"

struct lc_marked_trace {
  struct lc_weighted_trace weighted;
  const uint32_t *marks; // for each instruction
  struct lc_map ablated; // ablation.c's timings of it, by what was taken out
};

enum { LC_TRIED_LENGTHS = 3 };

struct lc_side_summary {
  struct lc_cost_summary cost;    // its members' together
  const struct lc_member *member; // the one that takes most, and whose shape `cost` has
  bool is_unrolled;               // the primary, fully
  bool is_library_call;           // the primary was replaced by one

  // What `cost` leaves out, in cycles.
  struct lc_interval hidden; // in callees, or parts of them, that the model does not see
  struct lc_strings hidden_callees;
  // More than `hidden`, if the string operations of unknown length are short, middling or long.
  double by_length[LC_TRIED_LENGTHS];
  double inner_cycles;          // in loops inside it that are judged by themselves
  bool guesses_inner;           // the trip count of one of those is not known
  struct lc_interval rescaling; // the error in moving saved cycles to another trip count
  double call_cycles[LC_CALL_PATTERN_COUNT]; // of a function; one of them is `cost`'s

  // With a profile.
  bool is_scaled;           // its factor is not known, and `cost` rests on one that fits the times
  struct lc_traits sampled; // the seconds of the instructions that count towards each trait

  // Only a side with code has these.
  struct lc_marked_insns listing;          // of its hottest trace
  LC_ARRAY(struct lc_marked_trace) traces; // valid until the function cache is cleared
  struct lc_function_cache *cache;
};

// If the base was saved by the first release, the cycles and counts of both sides come from the
// results of the binary loops alone, which is all that it saved.
struct lc_side_summary lc_summarize_side(struct lc_function_cache *cache,
                                         const struct lc_pair_group *group, enum lc_side side,
                                         struct lc_arena *arena);
// Sets the side's `listing`. Every call with one cache must pass the same arena.
void lc_side_list_hottest(struct lc_side_summary *side, bool is_function, struct lc_arena *arena);
// The cycles of one entry to the group if its primary had this trip count; NaN for a saved result.
double lc_side_cycles_at(struct lc_function_cache *cache, const struct lc_pair_group *group,
                         enum lc_side side, uint64_t trip_count);
