// What a loop would cost if something about it were different. docs/metrics.md defines each case.
#pragma once

#include "model/model.h"
#include "model/widening.h"

enum lc_whatif {
  LC_WHATIF_NO_SCALAR_INTEGER,
  LC_WHATIF_FP_VECTORIZED,
  LC_WHATIF_FULLY_VECTORIZED,
  LC_WHATIF_ONLY_FP_ARITHMETIC,
  LC_WHATIF_NO_DEPENDENCY,
  LC_WHATIF_NEXT_BOTTLENECK,
  LC_WHATIF_COUNT,
};

struct lc_whatif_name {
  const char *key;   // in JSON
  const char *label; // completes "if ..."
};

extern const struct lc_whatif_name lc_whatif_names[LC_WHATIF_COUNT];

// One path of a loop, and the thread's tools for its CPU.
struct lc_whatif_subject {
  const struct lc_cpu *cpu;
  struct lc_model *model;
  struct lc_decoder *decoder;
  const struct lc_trace *trace;
  const struct lc_timing *timing; // what lc_model_loop gave for the trace
};

// Cycles for the work of one iteration of the trace, never more than it takes now. NaN if the case
// does not apply, or if the trace has a call, whose cost is not known.
double lc_whatif_cycles(const struct lc_whatif_subject *subject, enum lc_whatif whatif);

// The cycles of the longest recurrence that is no counter or reduction. Vectors do nothing for it.
double lc_serial_recurrence(struct lc_model *model, const struct lc_trace *trace,
                            struct lc_arena *arena);

// What limits a path with wider vectors, in cycles for the work of one iteration as it is now. Both
// are NaN if nothing can be widened.
struct lc_wide_bounds {
  unsigned factor;   // so many iterations become one
  double throughput; // of the front end and the ports
  double serial;     // lc_serial_recurrence
};

struct lc_wide_bounds lc_whatif_widened(const struct lc_whatif_subject *subject,
                                        struct lc_widening how);

// `ignored` has a bit for each bottleneck to leave out.
double lc_largest_bound(const struct lc_timing *timing, unsigned ignored);
// Whether this is one of the resources that limit the loop: its bound is within 1% of the largest.
bool lc_timing_is_limited_by(const struct lc_timing *timing, enum lc_bottleneck bottleneck);
