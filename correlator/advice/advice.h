// What is wrong with one binary loop. Its issues are all the blemishes that it has, whether or not
// they cost time. Its findings are the edits that would make its source loop faster.
#pragma once

#include "base/build_change.h"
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

struct lc_finding {
  const char *kind;   // such as "not-vectorized"; a static string
  const char *reason; // what is wrong, with its figures: whole sentences, as is the caveat
  struct lc_build_change change; // for the compiler that built this code
  const char *action;            // that in words, perhaps with an alternative
  const char *caveat;            // what the user must check or accept first, or NULL
  // The modelled speedup of the whole source loop, all its copies together and nested loops
  // excluded; NaN if the model cannot tell. The gains of several findings do not multiply.
  double gain;
  bool is_upper_bound; // the action is an aim rather than an exact edit, and may reach less
  bool changes_rounding;
  bool saves_memory_time;    // the gain is in cache misses, which the loop's cycles leave out
  bool saves_mispredictions; // it is on the loop's cycles and the profile's mispredictions together
};

// The largest gain first, and last those with no gain known.
struct lc_findings {
  LC_ARRAY_FIELDS(struct lc_finding);
};

struct lc_advice_input {
  const struct lc_cpu *cpu;
  struct lc_model *model;
  struct lc_decoder *decoder;
  const struct lc_match *match;
  const struct lc_binary_loop *binary_loop;
  // For each of the function's loops; filled in for this one and the others of its instance.
  const struct lc_loop_cost *loop_cost;
  uint64_t trip_count;          // of the source loop; 0 if unknown
  const struct lc_trips *trips; // their distribution in a profile, or NULL
  double fallback_share;        // of the source loop's time in that profile; NaN without one
  struct lc_debug *debug;
  struct lc_catalog *catalog;
};

struct lc_issues lc_issues_of(const struct lc_advice_input *input, struct lc_arena *arena);
// "hinders" if it stands in the vectorizer's way, "slows" if it makes vector code poor, or NULL.
const char *lc_issue_effect_on_vectorization(const struct lc_issue *issue);
// A finding about the source loop as a whole belongs to its main loop.
struct lc_findings lc_advise(const struct lc_advice_input *input, struct lc_arena *arena);
// For qsort: the order of lc_findings.
int lc_finding_compare(const void *left, const void *right);
