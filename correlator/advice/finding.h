// A finding is an edit that would make a source loop faster.
#pragma once

#include "base/array.h"
#include "base/build_change.h"

struct lc_finding {
  const char *kind;   // such as "not-vectorized"; a static string
  const char *reason; // what is wrong, with its figures: whole sentences, as is the caveat
  struct lc_build_change change; // for the compiler that built this code
  const char *action;            // that in words, perhaps with an alternative
  const char *caveat;            // what the user must check or accept first, or NULL
  // The modelled speedup of the whole source loop, all its binary loops together and nested loops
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
