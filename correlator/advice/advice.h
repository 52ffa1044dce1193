// Findings about one binary loop: what costs it time, and the edit that would help.
#pragma once

#include "model/timed_loop.h"

struct lc_finding {
  const char *kind;   // such as "not-vectorized"; a static string
  const char *reason; // what is wrong, with its figures
  const char *action; // the pragma, flag or edit, for the compiler that built this code
  double gain;        // the modelled speedup of the source loop; NaN if the model cannot tell
};

// The largest gain first.
struct lc_findings {
  LC_ARRAY_FIELDS(struct lc_finding);
};

struct lc_subject {
  const struct lc_cpu *cpu;
  struct lc_model *model;
  struct lc_decoder *decoder;
  const struct lc_match *match;
  const struct lc_copy *copy;
  // For each of the function's loops; filled in for this one and the others of its instance.
  const struct lc_timed_loop *timed;
  uint64_t trip_count; // of the source loop; 0 if unknown
};

struct lc_findings lc_advise(const struct lc_subject *subject, struct lc_arena *arena);
