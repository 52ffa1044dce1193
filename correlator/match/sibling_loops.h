// Siblings are the binary loops of one instance. This says which of them can run after which.
#pragma once

#include "match/result.h"

// A set of members, a bit for each.
typedef uint64_t lc_members;
enum { LC_MAX_SIBLINGS = 64 };

struct lc_sibling_loops {
  struct lc_match *match;
  size_t count;
  struct lc_binary_loop *members[LC_MAX_SIBLINGS]; // in the order of their headers' blocks
  // The blocks from the last that dominates all members up to the last member's header, and for
  // each, the members that it leads to without taking a back edge.
  uint32_t first_block, last_block;
  lc_members *leads_to;
  // For each member, those that do the same part of the statement's work. Loop distribution gives
  // the parts to different loops.
  lc_members alike[LC_MAX_SIBLINGS];
};

// NULL if the instance has too many loops. Those that wrap another are left out.
struct lc_sibling_loops *lc_sibling_loops_of(struct lc_match *match,
                                             const struct lc_instance *instance,
                                             struct lc_arena *arena);

static inline bool lc_members_have(lc_members members, size_t member) {
  return members >> member & 1;
}

lc_members lc_siblings_reached_from(const struct lc_sibling_loops *siblings, uint32_t block);
// Whether `later` can run after `earlier`, to go on with the same work.
bool lc_sibling_follows(const struct lc_sibling_loops *siblings, size_t earlier, size_t later);
