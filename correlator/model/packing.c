// All work in vector registers is packable. Work in general registers is too, unless it is a lea,
// control flow, the loop's compare, or writes a register that an address or that compare uses. So
// in a scalar `a[i] += 3`, the add to memory is packable, and the counter's add, cmp and jne are
// not.
#include "model/packing.h"

bool lc_insn_is_fp_arithmetic(const struct lc_insn *insn) {
  return insn->is_float && insn->operation >= LC_OP_ADD_SUB && insn->operation <= LC_OP_MIN_MAX;
}

// A load that broadcasts takes no shuffle unit; one into a single lane does.
bool lc_insn_is_shuffle(const struct lc_insn *insn) {
  if (insn->operation == LC_OP_SHUFFLE)
    return insn->is_simd && !insn->access.is_broadcast;
  return insn->operation == LC_OP_MOVE && insn->access.loads && insn->lanes == 1 &&
         !insn->access.is_masked && lc_reg_is_vector(lc_regs_next(insn->reads, LC_REG_VECTOR - 1));
}

// False for a no-op, a fence or vzeroupper.
static bool touches_data(const struct lc_insn *insn) {
  return lc_regs_next(insn->writes, LC_REG_NONE) || insn->access.stores;
}

bool lc_trace_insn_is_scalar_integer(const struct lc_trace_insn *traced) {
  const struct lc_insn *insn = traced->insn;
  return !insn->is_simd && !traced->controls_loop && insn->operation != LC_OP_CONTROL &&
         touches_data(insn);
}

bool lc_trace_insn_only_counts(const struct lc_trace_insn *traced) {
  const struct lc_insn *insn = traced->insn;
  const struct lc_effect *effect = &insn->effects[0];
  return traced->controls_loop ||
         (insn->effect_count == 1 && !lc_insn_moves_data(insn) &&
          (effect->kind == LC_EFFECT_ADD || effect->kind == LC_EFFECT_SUB) &&
          effect->b.kind == LC_OPERAND_IMMEDIATE && effect->a.reg == effect->to.reg);
}

static struct lc_regs control_registers(const struct lc_trace *trace) {
  struct lc_regs control = {0};
  LC_EACH (traced, *trace) {
    lc_regs_add(&control, traced->insn->access.base);
    lc_regs_add(&control, traced->insn->access.index);
    if (traced->controls_loop)
      control = lc_regs_union(control, traced->insn->reads);
  }
  return control;
}

static bool has_member(struct lc_regs regs, bool (*is_wanted)(lc_reg)) {
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(regs, reg));)
    if (is_wanted(reg))
      return true;
  return false;
}

static bool is_packable(const struct lc_trace_insn *traced, struct lc_regs control) {
  const struct lc_insn *insn = traced->insn;
  if (insn->is_simd) { // but not if it only works on masks
    struct lc_regs used = lc_regs_union(insn->reads, insn->writes);
    return has_member(used, lc_reg_is_vector) || lc_regs_have(used, LC_REG_X87);
  }
  return lc_trace_insn_is_scalar_integer(traced) && insn->operation != LC_OP_ADDRESS &&
         !has_member(lc_regs_common(insn->writes, control), lc_reg_is_general);
}

// Scalar code copies, clears and negates with whole-register instructions too.
static bool proves_vectors(const struct lc_trace_insn *traced) {
  const struct lc_insn *insn = traced->insn;
  if (insn->lanes < 2 || !insn->is_typeless)
    return insn->lanes > 1 && !insn->is_zero_idiom;
  bool stays = traced->address.evolution == LC_EVOLUTION_CONSTANT && traced->address.advance == 0;
  return lc_insn_moves_data(insn) && !stays;
}

struct lc_packing *lc_packing_of(const struct lc_trace *trace, struct lc_arena *arena) {
  struct lc_regs control = control_registers(trace);
  bool has_vectors = false;
  unsigned scalar_bits = 0;
  LC_EACH (traced, *trace) {
    has_vectors |= proves_vectors(traced);
    if (traced->insn->is_float && !traced->insn->is_typeless)
      scalar_bits = LC_MAX(scalar_bits, traced->insn->element_bits);
  }

  struct lc_packing *packings = LC_NEW(arena, struct lc_packing, trace->count);
  LC_EACH (traced, *trace) {
    const struct lc_insn *insn = traced->insn;
    bool holds_scalar = insn->is_typeless && !has_vectors && scalar_bits;
    packings[traced - trace->items] =
        (struct lc_packing){.is_packable = is_packable(traced, control),
                            .lanes = holds_scalar ? 1 : insn->lanes,
                            .element_bits = holds_scalar ? scalar_bits : insn->element_bits};
  }
  return packings;
}
