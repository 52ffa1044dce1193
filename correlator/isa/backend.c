#include "isa/backend.h"

void lc_add_effect(struct lc_insn *insn, enum lc_effect_kind kind, struct lc_operand to,
                   struct lc_operand a, struct lc_operand b) {
  bool has_sources =
      a.kind != LC_OPERAND_NONE && (kind == LC_EFFECT_COPY || b.kind != LC_OPERAND_NONE);
  if (has_sources && insn->effect_count < LC_MAX_EFFECTS)
    insn->effects[insn->effect_count++] =
        (struct lc_effect){.kind = kind, .to = to, .a = a, .b = b};
}

void lc_add_copy(struct lc_insn *insn, struct lc_operand to, struct lc_operand from) {
  if (to.kind != LC_OPERAND_NONE)
    lc_add_effect(insn, LC_EFFECT_COPY, to, from, (struct lc_operand){0});
}

void lc_add_compare(struct lc_insn *insn, struct lc_operand a, struct lc_operand b) {
  lc_add_effect(insn, LC_EFFECT_COMPARE, lc_register(LC_REG_FLAGS, a.bits), a, b);
}

void lc_add_merge(struct lc_insn *insn, lc_reg reg) {
  if (!lc_regs_have(insn->reads, reg))
    insn->merges = reg;
  lc_regs_add(&insn->reads, reg);
}
