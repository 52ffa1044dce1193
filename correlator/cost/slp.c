// Code that is in no loop can only have been packed by SLP. In a loop, the lanes tell: if a vector
// holds the x, y, z and w of one iteration, the match gives the loop a vector width of 1, as its
// factor did not grow with the lanes. SLP can also pack the copies of a body that was unrolled
// first. That looks like a vectorized loop, and only remarks tell the two apart.
#include "cost/slp.h"

// Scalar code uses packed moves, logic, blends and conversions too: to copy a struct, to negate, to
// select, to avoid a false dependency.
static bool is_packed_work(const struct lc_insn *insn) {
  if (!insn->is_simd || insn->is_zero_idiom || insn->is_register_move)
    return false;
  if (insn->operation == LC_OP_SHUFFLE)
    return true;
  return insn->lanes > 1 && !insn->is_typeless && insn->operation >= LC_OP_ADD_SUB &&
         insn->operation <= LC_OP_SHIFT;
}

bool lc_insn_is_auto_vectorized(const struct lc_code *code, const struct lc_insn *insn) {
  const struct lc_scope *scope = lc_code_location(code, insn).scope;
  return is_packed_work(insn) && !(scope && scope->is_artificial);
}

bool lc_loop_is_left_to_slp(const struct lc_binary_loop *binary_loop) {
  bool has_slp_remark = false;
  LC_EACH (decision, binary_loop->instance->decisions) {
    if (decision->kind == LC_DECISION_VECTORIZED && (decision->width != 1 || decision->scalable))
      return false;
    has_slp_remark |= decision->kind == LC_DECISION_SLP && decision->applied;
  }
  // An outer loop also holds the broadcasts and the final reductions of its inner loops.
  return has_slp_remark ||
         (binary_loop->shape.vector_width == 1 && !binary_loop->cfg_loop->children.count);
}
