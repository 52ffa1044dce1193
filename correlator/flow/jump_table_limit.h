// Finds how many entries a jump table has, from what the code shows of its index.
#pragma once

#include "flow/slice.h"

struct lc_index_limit {
  uint32_t count;  // the index is below this; 0 if nothing is known
  bool is_guarded; // a comparison sets the limit, so the table is exactly that long
};

struct lc_index_limit lc_index_limit_at(struct lc_slicer *slicer, lc_reg index,
                                        struct lc_point point);
