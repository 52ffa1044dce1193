// A trait is a figure that describes a loop's code. Counts and cycles are per source iteration.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum lc_trait {
  LC_TRAIT_FACTOR, // of a fully unrolled loop, its trip count
  LC_TRAIT_VECTOR_WIDTH,
  LC_TRAIT_UNROLL,      // factor / vector width
  LC_TRAIT_LEFT_OVER,   // the share of the iterations that scalar tails take
  LC_TRAIT_FALLBACKS,   // loops behind a run-time check
  LC_TRAIT_CHAIN,       // cycles of the longest recurrence
  LC_TRAIT_FALSE_CHAIN, // the same, if a false dependency closes it; else 0
  LC_TRAIT_STALLS,      // cycles
  LC_TRAIT_MICRO_OPS,
  LC_TRAIT_ARITHMETIC, // instructions
  LC_TRAIT_BLOCKED_LOADS,
  LC_TRAIT_RELOADS,
  LC_TRAIT_GATHERS, // and scatters
  LC_TRAIT_SHUFFLES,
  LC_TRAIT_DIVISIONS, // elements, square roots included
  LC_TRAIT_STACK_ACCESSES,
  LC_TRAIT_CALLS,
  LC_TRAIT_STRIDED_ACCESSES, // that touch a new cache line each time
  LC_TRAIT_BRANCHES,         // within the body
  LC_TRAIT_MISALIGNED_ACCESSES,
  LC_TRAIT_CODE_LINES,        // the cache lines that a binary iteration's code touches
  LC_TRAIT_FLUSHES_DENORMALS, // 1 if the program starts by turning them off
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
