// A group is the pairs that must be judged together, because on some side they share machine code:
// a loop and those that were unrolled into it, replaced by a call in it, fused or interchanged with
// it. Most groups are one pair.
#pragma once

#include "diff/pair.h"

// Stands for a trip count that nothing tells.
enum { LC_MANY_TRIPS = 1000 };

struct lc_members {
  LC_ARRAY_FIELDS(struct lc_member *);
};

struct lc_member {
  struct lc_pair *pair;
  struct lc_pair_group *group;
  // On each side: the statement around it, the member whose binary loop is around its own, and the
  // members that it is around in that sense.
  struct lc_member *parent[LC_SIDE_COUNT], *around[LC_SIDE_COUNT];
  struct lc_members inside[LC_SIDE_COUNT];
  // As counted in one side's straight code, or estimated from samples; else without items.
  struct lc_trips inferred_trips;
  bool has_assumed_trips; // those are the length of its rows, which it may run past
  struct lc_source_work work[LC_SIDE_COUNT];
};

struct lc_pair_group {
  const struct lc_diff *diff;
  struct lc_members members;
  struct lc_member *primary;        // it gets the verdict and causes; costs are per iteration of it
  bool is_reordered;                // its binary loops nest in another order on the two sides
  struct lc_comparison *comparison; // NULL if only one build has the primary
  enum lc_call_pattern call_pattern; // that a function is costed with
};

struct lc_pair_groups {
  LC_ARRAY_FIELDS(struct lc_pair_group *);
};

// The pairs must stay where they are for as long as the groups are used.
struct lc_pair_groups lc_pair_groups_of(struct lc_diff *diff, struct lc_arena *arena);

static inline const struct lc_source_loop_result *lc_member_loop(const struct lc_member *member,
                                                                 enum lc_side side) {
  return lc_pair_loop(member->pair, side);
}

// Whether it has binary loops of its own.
static inline bool lc_member_runs(const struct lc_member *member, enum lc_side side) {
  return lc_member_loop(member, side) && lc_member_loop(member, side)->loops.count;
}

// Whether `outer` is a statement around `inner`.
bool lc_member_holds(const struct lc_member *outer, const struct lc_member *inner);
// Whether, on this side, `inner` is entered once for each iteration of `outer`.
bool lc_member_repeats(const struct lc_member *outer, const struct lc_member *inner,
                       enum lc_side side);

// The trip count to compare it at, which may be known from the other side only; 0 if unknown.
uint64_t lc_member_trip_count(const struct lc_member *member, enum lc_side side);
// The same, with LC_MANY_TRIPS for an unknown one.
double lc_member_trips(const struct lc_member *member, enum lc_side side);
// The distribution to cost it over; without items for the steady state.
struct lc_trips lc_member_trip_counts(const struct lc_member *member, enum lc_side side,
                                      struct lc_arena *arena);

// Whether it is costed with its guards and tails. Only an innermost loop is, and both sides must be
// costed in the same way.
bool lc_member_has_entry_plan(const struct lc_member *member);
