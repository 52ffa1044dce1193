// The words in which a difference between two builds is told.
#pragma once

#include "base/array.h"

enum lc_side { LC_SIDE_BASE, LC_SIDE_NEW, LC_SIDE_COUNT };

static inline enum lc_side lc_side_other(enum lc_side side) {
  return side == LC_SIDE_BASE ? LC_SIDE_NEW : LC_SIDE_BASE;
}

// What ails the slower side, so it explains a gain too.
enum lc_cause_kind {
  LC_CAUSE_UNROLLING,
  LC_CAUSE_LOST_VECTORIZATION,
  LC_CAUSE_NARROWER_VECTORS,
  LC_CAUSE_SHORT_TRIP_COUNT,
  LC_CAUSE_RUNTIME_CHECK_FALLBACK,
  LC_CAUSE_DEPENDENCY_CHAIN,
  LC_CAUSE_FALSE_DEPENDENCY,
  LC_CAUSE_STORE_FORWARDING,
  LC_CAUSE_RELOAD,
  LC_CAUSE_GATHER_SCATTER,
  LC_CAUSE_SHUFFLE_OVERHEAD,
  LC_CAUSE_INSTRUCTION_SELECTION,
  LC_CAUSE_DIVISION,
  LC_CAUSE_SPILLS,
  LC_CAUSE_CALL_IN_LOOP,
  LC_CAUSE_MEMORY_STRIDE,
  LC_CAUSE_BRANCH_MISPREDICTION,
  LC_CAUSE_DENORMALS,
  LC_CAUSE_ALIGNMENT,
  LC_CAUSE_COUNT,
};

// A figure that describes one side's hot code. Counts and cycles are per source iteration.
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

// "lost-vectorization", ...
const char *lc_cause_name(enum lc_cause_kind kind);
// "vector_width", ...
const char *lc_trait_name(enum lc_trait trait);
// "base" or "new"
const char *lc_side_name(enum lc_side side);
