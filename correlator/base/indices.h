// Short lists of indices, used as sets.
#pragma once

#include "base/array.h"

static inline bool lc_indices_contain(const struct lc_indices *indices, uint32_t index) {
  LC_EACH (listed, *indices)
    if (*listed == index)
      return true;
  return false;
}

static inline void lc_indices_add_new(struct lc_indices *indices, uint32_t index,
                                      struct lc_arena *arena) {
  if (!lc_indices_contain(indices, index))
    LC_PUSH(arena, indices, index);
}
