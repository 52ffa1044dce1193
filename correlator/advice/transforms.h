// The compiler transformations that more than one rule predicts, and the analyses behind them.
#pragma once

#include "advice/gain.h"

lc_edit_fn lc_promote_spills, lc_fuse_multiply_adds;
lc_edit_fn lc_delete_integer_divisions, lc_delete_index_arithmetic;
// Makes it another FP operation on as many elements, in a register of at least 128 bits.
void lc_replace_operation(const struct lc_rule_context *context, struct lc_trace_insn *traced,
                          enum lc_operation operation);

bool lc_is_spill(const struct lc_trace_insn *traced);
bool lc_divides_integers(const struct lc_trace_insn *traced);
// Whether it is a division by a loop-invariant value.
bool lc_has_fixed_divisor(const struct lc_trace *trace, const struct lc_trace_insn *traced);
// The addition that alone uses this product, or NULL.
struct lc_trace_insn *lc_sole_adder(const struct lc_trace *trace, struct lc_trace_insn *multiply);
// For each instruction, whether it works out an address, other than by stepping a counter.
bool *lc_find_index_arithmetic(const struct lc_rule_context *context, const struct lc_trace *trace);
