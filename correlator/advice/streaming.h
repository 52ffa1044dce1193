// What limits a loop whose arrays do not stay in L1, and have to stream through it.
#pragma once

#include "advice/rule_context.h"

struct lc_streaming {
  enum lc_tristate is_needed; // by the sizes of the loop and of the one around it
  double max_gain;            // that an edit to its instructions can bring then; may be infinite
};

struct lc_streaming lc_streaming_of(const struct lc_rule_context *context);
// `max_gain` if the arrays are known to stream, else infinite.
double lc_gain_limit(const struct lc_rule_context *context);
