// A function's time is that of all its copies, and of the callees that the other build inlined into
// it. A callee that only one build inlined somewhere has no time of its own to compare.
//
// Say f takes 1 s in the base, which inlined g there. In the new build f takes 0.5 s and g 2 s, up
// from 0.25 s for its other callers. Then f counts 1 s against 2.25 s, and g is not timed.
#include "triage/function_times.h"

#include "base/indices.h"

#include <math.h>

// Inlining into a caller with less than this share of a callee's change cannot explain that.
static const double min_caller_share = 0.02;

struct builder {
  const struct lc_variant *const *variants;
  size_t rounds;
  struct lc_time_group *groups; // for each match
  const struct lc_function_matches *matches;
  bool *has_moved; // for each match
  struct lc_arena *arena;
};

static double seconds_of(const struct builder *builder, enum lc_side side, uint32_t function,
                         size_t round) {
  const double *seconds = builder->variants[side]->runs.items[round].function_seconds;
  return seconds ? seconds[function] : 0;
}

static double match_seconds(const struct builder *builder, enum lc_side side, uint32_t match,
                            size_t round) {
  double seconds = 0;
  LC_EACH (copy, builder->matches->items[match].copies[side])
    seconds += seconds_of(builder, side, *copy, round);
  return seconds;
}

static double total_seconds(const struct builder *builder, enum lc_side side, uint32_t match) {
  double seconds = 0;
  for (size_t round = 0; round < builder->rounds; round++)
    seconds += match_seconds(builder, side, match, round);
  return seconds;
}

struct callees {
  struct lc_indices unmatched; // functions that only this side has, and those that they call
  struct lc_indices matches;   // of the others
};

static void add_callees(const struct builder *builder, enum lc_side side, uint32_t function,
                        struct callees *callees, struct lc_arena *arena) {
  LC_EACH (callee, builder->variants[side]->result.functions.items[function].callees) {
    uint32_t match = builder->matches->of[side][*callee];
    if (match == LC_NO_INDEX)
      lc_indices_add_new(&callees->unmatched, *callee, arena);
    else
      lc_indices_add_new(&callees->matches, match, arena);
  }
}

static struct callees callees_of(const struct builder *builder, enum lc_side side, uint32_t match,
                                 struct lc_arena *arena) {
  struct callees callees = {0};
  LC_PUSH(arena, &callees.matches, match); // so that recursion is never on one side only
  LC_EACH (copy, builder->matches->items[match].copies[side])
    add_callees(builder, side, *copy, &callees, arena);
  for (size_t at = 0; at < callees.unmatched.count; at++)
    add_callees(builder, side, callees.unmatched.items[at], &callees, arena);
  return callees;
}

// `side` calls `callee` where the other inlined it.
static void charge_callee(const struct builder *builder, uint32_t caller, enum lc_side side,
                          uint32_t callee, double *seconds) {
  enum lc_side other = lc_side_other(side);
  double change = total_seconds(builder, side, callee) - total_seconds(builder, other, callee);
  if (!(change > 0) || total_seconds(builder, other, caller) < min_caller_share * change)
    return;
  builder->has_moved[callee] = true;
  for (size_t round = 0; round < builder->rounds; round++)
    seconds[round] += fmax(0, match_seconds(builder, side, callee, round) -
                                  match_seconds(builder, other, callee, round));
}

static void add_group(const struct builder *builder, uint32_t match) {
  LC_SCRATCH(scratch);
  size_t rounds = builder->rounds;
  struct lc_time_group *group = &builder->groups[match];
  struct callees callees[] = {callees_of(builder, LC_SIDE_BASE, match, &scratch),
                              callees_of(builder, LC_SIDE_NEW, match, &scratch)};
  LC_EACH_SIDE (side) {
    double *seconds = group->seconds[side] = LC_NEW(builder->arena, double, rounds);
    for (size_t round = 0; round < rounds; round++) {
      seconds[round] = match_seconds(builder, side, match, round);
      LC_EACH (callee, callees[side].unmatched)
        seconds[round] += seconds_of(builder, side, *callee, round);
    }
    LC_EACH (callee, callees[side].matches)
      if (!lc_indices_contain(&callees[lc_side_other(side)].matches, *callee))
        charge_callee(builder, match, side, *callee, seconds);
  }
  for (size_t round = 0; round < rounds; round++) {
    double base = group->seconds[LC_SIDE_BASE][round];
    group->nest_seconds += base / (double)rounds;
    group->lost += (group->seconds[LC_SIDE_NEW][round] - base) / (double)rounds;
  }
}

struct lc_time_group *lc_function_times(const struct lc_variant *const *variants,
                                        const struct lc_function_matches *matches,
                                        struct lc_arena *arena) {
  size_t count = matches->count;
  struct builder builder = {
      variants, variants[LC_SIDE_BASE]->runs.count, LC_NEW(arena, struct lc_time_group, count),
      matches,  LC_NEW(arena, bool, count),         arena};
  for (uint32_t match = 0; match < count; match++)
    if (total_seconds(&builder, LC_SIDE_BASE, match) + total_seconds(&builder, LC_SIDE_NEW, match) >
        0)
      add_group(&builder, match);
  for (uint32_t match = 0; match < count; match++)
    if (builder.has_moved[match])
      builder.groups[match] = (struct lc_time_group){0};
  return builder.groups;
}
