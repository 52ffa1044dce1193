#include "advice/transforms.h"

#include "model/packing.h"

bool lc_is_spill(const struct lc_trace_insn *traced) {
  return traced->address.on_stack && lc_trace_insn_moves_data(traced);
}

void lc_promote_spills(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    if (lc_is_spill(traced))
      lc_edit_promote_to_register(&context->editor, traced);
}

void lc_replace_operation(const struct lc_rule_context *context, struct lc_trace_insn *traced,
                          enum lc_operation operation) {
  unsigned bits = traced->insn->element_bits, min_lanes = 128 / LC_MAX(bits, 8U);
  lc_edit_replace(&context->editor, traced, operation, bits,
                  LC_MAX(traced->insn->lanes, min_lanes));
}

struct lc_trace_insn *lc_sole_adder(const struct lc_trace *trace, struct lc_trace_insn *multiply) {
  lc_reg product = lc_regs_next(multiply->insn->writes, LC_REG_NONE);
  struct lc_trace_insn *adder = NULL;
  if (multiply->insn->operation != LC_OP_MUL || !multiply->insn->is_float ||
      !lc_reg_is_vector(product))
    return NULL;
  for (struct lc_trace_insn *traced = multiply + 1; traced < trace->items + trace->count;
       traced++) {
    if (lc_regs_have(traced->insn->reads, product)) {
      if (adder || traced->insn->operation != LC_OP_ADD_SUB || !traced->insn->is_float ||
          traced->insn->lanes != multiply->insn->lanes)
        return NULL;
      adder = traced;
    }
    if (lc_regs_have(traced->insn->writes, product))
      break;
  }
  return adder;
}

// A multiplication with a memory operand leaves its load behind.
void lc_fuse_multiply_adds(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace) {
    struct lc_trace_insn *adder = lc_sole_adder(trace, traced);
    if (!adder)
      continue;
    lc_replace_operation(context, adder, LC_OP_FMA);
    if (traced->insn->access.loads && !adder->insn->access.loads) {
      lc_edit_clone(&context->editor, adder)->access = traced->insn->access;
      adder->address = traced->address;
      lc_replace_operation(context, adder, LC_OP_FMA);
    } else if (traced->insn->access.loads) {
      const struct lc_insn *old = traced->insn; // a chain still runs through its factor
      lc_edit_replace(&context->editor, traced, LC_OP_MOVE, old->element_bits, old->lanes)->reads =
          old->reads;
      continue;
    }
    lc_edit_bypass(&context->editor, traced);
  }
}

bool lc_has_fixed_divisor(const struct lc_trace *trace, const struct lc_trace_insn *traced) {
  if (traced->insn->operation != LC_OP_DIV)
    return false;
  const struct lc_trace_insn *source =
      traced->insn->divisor ? lc_trace_writer(trace, traced, traced->insn->divisor) : traced;
  if (!source)
    return true;
  LC_EACH (other, *trace)
    if (other->insn->access.stores && other->address.base == source->address.base &&
        other->address.offset == source->address.offset)
      return false;
  return source->insn->access.loads && lc_address_is_invariant(&source->address) &&
         (source == traced || source->insn->operation == LC_OP_MOVE ||
          source->insn->access.is_broadcast);
}

bool lc_divides_integers(const struct lc_trace_insn *traced) {
  return traced->insn->operation == LC_OP_DIV && !traced->insn->is_float;
}

void lc_delete_integer_divisions(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    if (lc_divides_integers(traced))
      lc_edit_delete(&context->editor, traced);
}

// This is a backward slice from the address registers. The first pass finds what crosses the back
// edge.
bool *lc_find_index_arithmetic(const struct lc_rule_context *context,
                               const struct lc_trace *trace) {
  bool *found = LC_NEW(context->arena, bool, trace->count);
  struct lc_regs wanted = {0};
  for (int pass = 0; pass < 2; pass++)
    for (size_t at = trace->count; at--;) {
      const struct lc_trace_insn *traced = &trace->items[at];
      const struct lc_insn *insn = traced->insn;
      found[at] = lc_regs_next(lc_regs_common(wanted, insn->writes), LC_REG_NONE) &&
                  lc_trace_insn_is_scalar_integer(traced) && !lc_trace_insn_moves_data(traced) &&
                  !lc_trace_insn_only_counts(traced);
      wanted = lc_regs_without(wanted, insn->writes);
      if (found[at])
        wanted = lc_regs_union(wanted, insn->reads);
      if (found[at] || (lc_trace_insn_moves_data(traced) &&
                        traced->address.evolution != LC_EVOLUTION_INDIRECT)) {
        lc_regs_add(&wanted, insn->access.base);
        lc_regs_add(&wanted, insn->access.index);
      }
    }
  return found;
}

void lc_delete_index_arithmetic(const struct lc_rule_context *context, struct lc_trace *trace) {
  const bool *found = lc_find_index_arithmetic(context, trace);
  LC_EACH (traced, *trace)
    if (found[traced - trace->items])
      lc_edit_delete(&context->editor, traced);
}
