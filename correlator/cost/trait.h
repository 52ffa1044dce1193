// A trait is a figure that describes a loop's code. Counts and cycles are per source iteration.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum lc_trait {
#define TRAIT(NAME, key, is_additive) LC_TRAIT_##NAME,
#include "cost/traits.def"
#undef TRAIT
  LC_TRAIT_COUNT,
};

// NaN where a figure is not known.
struct lc_traits {
  double of[LC_TRAIT_COUNT];
};

// The key in JSON: "vector_width", ...
const char *lc_trait_name(enum lc_trait trait);
// Whether it is a count or cycles, which add up over a loop's parts. The others describe a shape.
bool lc_trait_is_additive(enum lc_trait trait);
