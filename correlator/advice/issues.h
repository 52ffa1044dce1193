// A binary loop's issues are all that may make it hard to tune, whether or not they cost time.
#pragma once

#include "cost/loop_cost.h"

struct lc_issue {
  const char *kind;  // such as "indirect-access"; a static string, as are the next two
  const char *title; // "indirect accesses"
  const char *group; // "computation", "control flow" or "data access"
  unsigned count;    // of the instructions, streams or paths; 1 if there is nothing to count
  unsigned points;   // for all of them: roughly, how much they stand in the way of tuning
};

// The most points first.
struct lc_issues {
  LC_ARRAY_FIELDS(struct lc_issue);
};

struct lc_issues lc_issues_of(const struct lc_cpu *cpu, const struct lc_binary_loop *binary_loop,
                              const struct lc_loop_cost *loop_cost, bool is_innermost,
                              struct lc_arena *arena);
// "hinders" if it stands in the vectorizer's way, "slows" if it makes vector code poor, or NULL.
const char *lc_issue_effect_on_vectorization(const struct lc_issue *issue);
