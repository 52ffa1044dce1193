// What keeps a compiler from vectorizing a scalar loop.
#pragma once

#include "advice/rule_context.h"

enum lc_blocker {
  LC_BLOCKER_OTHER = 1 << 0, // the compiler gives a reason that has no known fix
  LC_BLOCKER_CALL = 1 << 1,
  LC_BLOCKER_SCATTER = 1 << 2, // a store whose address does not follow from the counter
  LC_BLOCKER_RECURRENCE = 1 << 3,
  LC_BLOCKER_IN_PLACE = 1 << 4, // it reads and writes one array, at an unknown distance
  LC_BLOCKER_EXIT = 1 << 5,
  LC_BLOCKER_BRANCHES = 1 << 6,
  LC_BLOCKER_RELOAD = 1 << 7,    // a bound, a pointer or a sum is kept in memory
  LC_BLOCKER_FORBIDDEN = 1 << 8, // by a pragma
  LC_BLOCKER_ERRNO = 1 << 9,
  LC_BLOCKER_EXTREME = 1 << 10,         // an FP minimum or maximum
  LC_BLOCKER_CONDITIONAL_SUM = 1 << 11, // in FP
  LC_BLOCKER_ORDER = 1 << 12,           // of an FP sum or product
  LC_BLOCKER_OVERLAP = 1 << 13,
  LC_BLOCKER_COST = 1 << 14,
  LC_BLOCKER_OFF = 1 << 15,  // the flags hold the vectorizer back
  LC_BLOCKER_STEP = 1 << 16, // it has one exit, but a step that varies
};

struct lc_blockers {
  unsigned all;       // of enum lc_blocker
  const char *remark; // the compiler's own words, or NULL
};

struct lc_blockers lc_blockers_of(const struct lc_rule_context *context);

// Whether the loop carries an FP sum or product in a register, so that regrouping changes its
// result.
bool lc_reduces_floats(const struct lc_rule_context *context);
// Whether the pragma asks for vectors.
bool lc_is_vector_pragma(const struct lc_pragma *pragma);
// An access to one fixed place outside the stack frame, through a pointer.
bool lc_trace_insn_revisits_memory(const struct lc_trace_insn *traced);
