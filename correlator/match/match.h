// Matches one function's binary loops to source loops, and says what each is for. Roles and factors
// come from the machine code; the source and the compiler's remarks are witnesses among others.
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

// One copy of a source loop, by the scope that it was inlined into.
struct lc_instance {
  const struct lc_source_loop *source;
  bool is_from_lines; // no statement is known, so `source` is just a position from the line table
  const struct lc_scope *scope;
  struct lc_instance *parent;
  uint32_t index; // among the match's instances; LC_NO_INDEX if too little is left to be one
  LC_ARRAY(struct lc_instance *) children;
  struct lc_indices insns; // those from its own text, nested loops excluded
  struct lc_indices loops; // its binary loops, in the order that they run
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
  struct lc_body body;
  struct lc_instance *instance; // NULL without debug info
  bool wraps_sibling;           // a loop inside it has the same instance, as under OpenMP
  unsigned roles;               // of enum lc_role; 0 if unknown
  struct lc_shape shape;
  LC_ARRAY(struct lc_check) checks;  // of a fallback
  struct lc_indices peels_and_tails; // of a main or fallback loop: its peel and tail loops

  enum lc_confidence confidence; // the lowest of those in its source, its factor and its roles
  struct lc_strings evidence;
};

struct lc_match {
  const struct lc_code *code;
  struct lc_dataflow *flow;            // NULL if the function has no binary loop
  struct lc_binary_loop *binary_loops; // for each of the function's loops
  LC_ARRAY(struct lc_instance *) instances;
  struct lc_instance **instance_of; // for each instruction: the innermost, or NULL
  struct lc_arena *arena;
};

struct lc_match lc_match_function(const struct lc_code *code, struct lc_catalog *catalog,
                                  struct lc_arena *arena);

// Of an instance's main loops, the one with the largest factor; NULL if it has none.
const struct lc_binary_loop *lc_instance_main(const struct lc_match *match,
                                              const struct lc_instance *instance);
// Whether `inner` is `outer` or lies within it.
bool lc_instance_holds(const struct lc_instance *outer, const struct lc_instance *inner);
// Where an instruction stands in the instance's own function: at the call, if it was inlined there.
struct lc_position lc_instance_position(const struct lc_instance *instance,
                                        struct lc_location location);
// What became of a source loop by the compiler's remarks alone.
enum lc_fate lc_fate_by_decisions(const struct lc_decisions *decisions);
