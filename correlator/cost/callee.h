// A call's cost is that of its callee's code, spliced into the caller's trace. That is exact for a
// function without loops. For any other callee the part that is left out gets an interval.
#pragma once

#include "base/map.h"
#include "cost/function_paths.h"
#include "cost/libraries.h"
#include "cpu/cpu.h"

// How much of a callee the spliced traces show.
enum lc_callee_kind {
  LC_CALLEE_UNSEEN,   // nothing: it is huge, in another module, or reached through a pointer
  LC_CALLEE_LOOPS,    // not its loops; if it is small, one path through the rest
  LC_CALLEE_BRANCHES, // some of its paths
  LC_CALLEE_WHOLE,
  LC_CALLEE_KIND_COUNT,
};

// The callees that one thread has decoded.
struct lc_callees {
  struct lc_image *image;
  const struct lc_loop_index *loop_index;
  const struct lc_cpu *cpu;
  const struct lc_profile_module *profile; // or NULL
  struct lc_decoder *decoder;
  // If set, the callees are the math functions in these, and not the module's own functions.
  struct lc_libraries *libraries;
  LC_ARRAY(struct lc_callees *) in_libraries;
  const struct lc_library *library; // of one of those
  struct lc_map by_function;        // each is decoded when it is first needed
  size_t held_steps;                // in their paths
  struct lc_arena arena;            // of those
  struct lc_map by_symbol;          // the module's functions, or the libraries'; filled when needed
  struct lc_arena symbol_arena;
};

void lc_callees_deinit(struct lc_callees *callees);

// Forgets the callees if they take much memory. No trace with spliced callees may be in use.
void lc_callees_trim(struct lc_callees *callees);

// NULL if the callee is not known, or is another module's.
const struct lc_function *lc_function_called(struct lc_callees *callees,
                                             const struct lc_trace_insn *call);
// The trace with each callee after its call, once for each of up to `most` combinations of their
// paths. There are none if it calls nothing that can be spliced. arguments.h gives the callees'
// accesses their addresses.
struct lc_weighted_paths lc_callees_splice(struct lc_callees *callees, const struct lc_trace *trace,
                                           size_t most, struct lc_arena *arena);
// Of the call at `at` in a trace that lc_callees_splice returned.
enum lc_callee_kind lc_callee_kind_at(struct lc_callees *callees, const struct lc_trace *trace,
                                      size_t at);

// Whether the instruction calls a function, or jumps to one.
static inline bool lc_trace_insn_calls(const struct lc_trace_insn *traced) {
  return lc_insn_is_call(traced->insn) || traced->callee;
}
