// From a compiler's remarks to the decisions of source loops.
#pragma once

#include "source/loop.h"

// Whether any remark of this LLVM pass can become a decision.
bool lc_llvm_pass_matters(const char *pass, size_t length);
// Adds a remark, given its pass, name, message, position, function and `applied`, unless it says
// nothing of a loop. Its strings are copied. Remarks must come in the order that LLVM made them.
void lc_decisions_add_llvm(struct lc_decisions *decisions, struct lc_decision remark,
                           struct lc_arena *arena);

// Gives each decision to the loop that it is about, but for repeats and excess detail. A
// position that GCC gave for another loop is corrected in `decisions`.
void lc_source_unit_attach(struct lc_source_unit *unit, struct lc_decisions decisions,
                           struct lc_arena *arena);
// Adds a decision on the same terms to those of one loop.
void lc_decisions_add_new(struct lc_decisions *decisions, const struct lc_decision *decision,
                          struct lc_arena *arena);
// Whether it says that a loop was vectorized, or why it was not.
bool lc_decision_is_of_vectorizer(const struct lc_decision *decision);
// Where only lines are known: whether one of `decisions` stands at the line of an inner loop.
bool lc_decision_is_of_outer_loop(const struct lc_decisions *decisions,
                                  const struct lc_decision *decision);
