// How a loop walks its arrays, and what the L1 model of cost/cache.h makes of that.
#pragma once

#include "advice/gain.h"
#include "cost/cache.h"
#include "model/strides.h"

// What limits a loop whose arrays do not stay in L1, and have to stream through it.
struct lc_streaming {
  enum lc_tristate is_needed; // by the trip counts of the loop and of the one around it
  double max_gain;            // that an edit to its instructions can bring then; may be infinite
};

struct lc_streaming lc_streaming_of(const struct lc_rule_context *context);
// `max_gain` if the arrays are known to stream, else infinite.
double lc_gain_limit(const struct lc_rule_context *context);

// The conflict misses of a walk down the columns of a matrix.
struct lc_conflict {
  const struct lc_stream_traffic *worst; // the stream with the fewest sets; NULL if none conflicts
  // Per source iteration, now and with padded rows. NaN if the CPU's model lacks the figures.
  double cycles, padded_cycles;
};

struct lc_conflict lc_conflict_of(const struct lc_rule_context *context);

// Whether the loop around this one moves the access on by less than a cache line.
bool lc_is_revisited(const struct lc_rule_context *context, const struct lc_trace_insn *traced);
// Whether some access skips elements from one source iteration to the next, even if others take
// them. Vectors then need shuffles, which a widened loop is modelled without.
bool lc_walks_with_gaps(const struct lc_rule_context *context);
bool lc_has_gaps(const struct lc_source_access *access);

// An edit that makes the accesses with these kinds of stride consecutive.
void lc_make_consecutive(const struct lc_rule_context *context, struct lc_trace *trace,
                         enum lc_stride first, enum lc_stride last);
// The gain of such an edit, which also removes these blockers of vectorization.
double lc_gain_by_consecutive(const struct lc_rule_context *context, lc_edit_fn *edit,
                              unsigned removed);
