// A call's cost is that of its callee's code, spliced into the caller's trace. That is exact for a
// small function without branches. For any other callee the part that is left out gets an interval.
#pragma once

#include "base/map.h"
#include "flow/code.h"
#include "flow/loop_index.h"
#include "flow/trace.h"

// How much of a callee a spliced trace shows.
enum lc_callee_kind {
  LC_CALLEE_UNSEEN,   // nothing: it is large, in another module, or reached through a pointer
  LC_CALLEE_LOOPS,    // one way through it, without its loops
  LC_CALLEE_BRANCHES, // one of several ways through it
  LC_CALLEE_WHOLE,
  LC_CALLEE_KIND_COUNT,
};

// The callees that one thread has decoded.
struct lc_callees {
  struct lc_image *image;
  const struct lc_loop_index *loop_index;
  struct lc_decoder *decoder;
  struct lc_map by_function; // each is decoded when it is first needed
  struct lc_map imports;     // from a symbol to its function; NULL if that is another module's
  struct lc_arena arena;
};

// NULL if the callee is not known, or is another module's.
const struct lc_function *lc_function_called(struct lc_callees *callees,
                                             const struct lc_trace_insn *call);
// The trace with each small callee after its call. It is `trace` itself if there is none.
struct lc_trace lc_callees_splice(struct lc_callees *callees, const struct lc_trace *trace,
                                  struct lc_arena *arena);
// Of the call at `at` in a trace that lc_callees_splice returned.
enum lc_callee_kind lc_callee_kind_at(struct lc_callees *callees, const struct lc_trace *trace,
                                      size_t at);

// Whether the instruction calls a function, or jumps to one.
static inline bool lc_trace_insn_calls(const struct lc_trace_insn *traced) {
  return lc_insn_is_call(traced->insn) || traced->callee;
}
