// The words in which a match is reported.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum lc_role {
  LC_ROLE_MAIN = 1,     // runs the bulk when the run-time checks pass
  LC_ROLE_PEEL = 2,     // runs a bounded number of iterations before a main or fallback loop
  LC_ROLE_TAIL = 4,     // or after one
  LC_ROLE_FALLBACK = 8, // runs the bulk when a run-time check fails
};

enum lc_confidence { LC_CONFIDENCE_LOW, LC_CONFIDENCE_MEDIUM, LC_CONFIDENCE_HIGH };

enum lc_fate { LC_FATE_UNKNOWN, LC_FATE_LOOP, LC_FATE_UNROLLED, LC_FATE_LIBCALL, LC_FATE_DELETED };

enum lc_transformation {
  LC_INTERCHANGED = 1,
  LC_DISTRIBUTED = 2,
  LC_FUSED = 4,
  LC_UNSWITCHED = 8,
  LC_CLONED = 16,    // its function has a copy for each of several targets
  LC_COLLAPSED = 32, // one binary loop runs two statements of a nest
};

enum lc_check_kind {
  LC_CHECK_OTHER, // of a condition in the source, as unswitching leaves
  LC_CHECK_COUNT, // whether there are enough iterations
  LC_CHECK_OVERFLOW,
  LC_CHECK_STRIDE,
  LC_CHECK_ALIAS,
};

// The factor is how many source iterations one binary iteration does; factor.c decides it.
// factor = vector_width * interleave * unroll. Each is 0 where it is not known.
struct lc_shape {
  uint32_t factor, vector_width, interleave, unroll;
  bool is_packed; // it has instructions that work on several elements at once
};

// Each takes one value or flag, and gives the word that JSON uses.
const char *lc_role_name(enum lc_role role);
const char *lc_confidence_name(enum lc_confidence confidence);
const char *lc_fate_name(enum lc_fate fate);
const char *lc_transformation_name(enum lc_transformation transformation);
const char *lc_check_name(enum lc_check_kind kind);
