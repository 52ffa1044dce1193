// Edits turn a loop's path into the one that would run after some advice was taken.
#pragma once

#include "advice/rule_context.h"

// It changes the steps of `trace`, a copy, with the functions below.
typedef void lc_edit(const struct lc_rule_context *context, struct lc_trace *trace);

// The edited path, less what was dropped and the integer work that served only that.
struct lc_trace lc_edit_apply(const struct lc_rule_context *context, lc_edit *edit,
                              const struct lc_trace *trace);

// Gives the step its own instruction, which may then be changed.
struct lc_insn *lc_trace_insn_own(const struct lc_rule_context *context,
                                  struct lc_trace_insn *traced);
// What read its result then waits for nothing, unless the step only updated that register.
void lc_trace_insn_drop(const struct lc_rule_context *context, struct lc_trace_insn *traced);
// Makes it a copy that costs nothing, so that chains still run through it.
void lc_trace_insn_bypass(const struct lc_rule_context *context, struct lc_trace_insn *traced);
void lc_trace_drop_if(const struct lc_rule_context *context, struct lc_trace *trace,
                      bool (*test)(const struct lc_trace_insn *));
// Takes its memory operand from a register instead. A plain load or store is dropped.
void lc_trace_insn_unload(const struct lc_rule_context *context, struct lc_trace_insn *traced);
// Makes it another operation on the same registers, at least 128 bits wide.
struct lc_insn *lc_trace_insn_become(const struct lc_rule_context *context,
                                     struct lc_trace_insn *traced, enum lc_operation operation,
                                     unsigned element_bits, unsigned lanes);
// Of each kind of instruction that passes the test, keeps the first `kept` in `among`.
void lc_trace_thin(const struct lc_rule_context *context, struct lc_trace *trace,
                   bool (*test)(const struct lc_trace_insn *), unsigned kept, unsigned among);

// The step before `traced` that last wrote `reg`, going round the loop; NULL if none does.
struct lc_trace_insn *lc_trace_writer(const struct lc_trace *trace,
                                      const struct lc_trace_insn *traced, lc_reg reg);
