// The result of a match, which each of its steps fills in a part of.
#pragma once

#include "flow/body.h"
#include "match/terms.h"
#include "source/catalog.h"

// Code that finishes or starts a loop's iterations without being a loop.
struct lc_remainder {
  enum lc_role role; // peel or tail
  uint32_t loop;     // the main loop that it serves
  bool is_masked;
  uint32_t max_iterations; // 0 if unknown
  struct lc_indices insns; // none if the loop masks its own last iteration
};

// A source loop in one inlining context. A loop in a function that was inlined twice has two.
struct lc_instance {
  const struct lc_source_loop *source;
  bool is_from_lines; // no statement is known, so `source` is just a position from the line table
  const struct lc_scope *scope;
  struct lc_instance *parent;
  uint32_t index; // among the match's instances; LC_NO_INDEX if too little is left to be one
  LC_ARRAY(struct lc_instance *) children;
  struct lc_indices insns;    // those from its own text, nested loops excluded
  struct lc_indices lineless; // those without a line that set it up or finish it
  struct lc_indices loops;    // its binary loops, in the order that they run
  struct lc_decisions decisions;

  enum lc_fate fate;
  unsigned transformations; // of enum lc_transformation
  bool is_multi_versioned;
  const char *library_call;       // that replaced it
  const struct lc_instance *host; // whose binary loops run it, if it was fused or collapsed
  LC_ARRAY(struct lc_remainder) remainders;
};

// A branch that sends execution to a fallback.
struct lc_check {
  enum lc_check_kind kind;
  const struct lc_insn *branch;
};

// What one binary loop is.
struct lc_binary_loop {
  const struct lc_loop *cfg_loop;
  struct lc_body body;
  struct lc_instance *instance; // NULL without debug info
  bool wraps_sibling;           // a loop inside it has the same instance, as under OpenMP
  unsigned roles;               // of enum lc_role; 0 if unknown
  struct lc_shape shape;
  LC_ARRAY(struct lc_check) checks;  // of a fallback
  struct lc_indices peels_and_tails; // of a main or fallback loop: its peel and tail loops

  enum lc_confidence confidence; // the lowest of those in its source loop, factor and roles
  struct lc_strings evidence;
};

struct lc_match {
  const struct lc_code *code;
  struct lc_dataflow *flow;            // NULL if the function has no binary loop
  struct lc_binary_loop *binary_loops; // for each of the function's loops
  LC_ARRAY(struct lc_instance *) instances;
  struct lc_instance **instance_of; // for each instruction: the innermost, or NULL
  struct lc_instance **owner_of;    // the same, and for those in an instance's `lineless` that one
  struct lc_arena *arena;
};

// Of an instance's main loops, the one with the largest factor; NULL if it has none.
const struct lc_binary_loop *lc_instance_main(const struct lc_match *match,
                                              const struct lc_instance *instance);
// Whether `inner` is `outer` or lies within it.
bool lc_instance_holds(const struct lc_instance *outer, const struct lc_instance *inner);
// Where an instruction stands in a scope's own function: at the call, if it was inlined there. All
// zeros if it is outside the scope.
struct lc_position lc_scope_position(const struct lc_scope *scope, struct lc_location location);
// The same for an instance's scope, and all zeros in any file but its source loop's.
struct lc_position lc_instance_position(const struct lc_instance *instance,
                                        struct lc_location location);

// Whether a position is in the loop's pragmas, or the part of it that counts and tests.
bool lc_source_loop_controls_at(const struct lc_source_loop *loop, struct lc_position at);

// Adds to a loop's evidence, and lowers its confidence to what that evidence supports.
LC_PRINTF(4, 5)
void lc_match_note(const struct lc_match *match, struct lc_binary_loop *binary_loop,
                   enum lc_confidence confidence, const char *format, ...);

static inline struct lc_instance *lc_match_instance_of(const struct lc_match *match,
                                                       const struct lc_insn *insn) {
  return match->instance_of[lc_code_index(match->code, insn)];
}

static inline bool lc_scope_is_fortran(const struct lc_scope *scope) {
  return scope && scope->unit && scope->unit->producer.language == LC_LANGUAGE_FORTRAN;
}
