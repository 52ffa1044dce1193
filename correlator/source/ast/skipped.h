// Text that the preprocessor skipped because a macro was not defined.
#pragma once

#include "source/loop.h"

struct lc_parse;

// Lines that would have been compiled, had these macros been defined.
struct lc_skipped {
  struct lc_position first;
  uint32_t last_line;
  struct lc_strings macros;
};

struct lc_skipped_ranges {
  LC_ARRAY_FIELDS(struct lc_skipped);
};

void lc_skipped_collect(struct lc_parse *parse, struct lc_skipped_ranges *skipped);
