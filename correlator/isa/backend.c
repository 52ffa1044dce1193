#include "isa/backend.h"

#include "base/assert.h"

struct lc_mc *lc_decoder_mc(struct lc_decoder *decoder) {
  if (!decoder->mc)
    decoder->mc = lc_mc_create(decoder->arch, NULL);
  return decoder->mc;
}

void lc_add_effect(struct lc_insn *insn, enum lc_effect_kind kind, struct lc_operand to,
                   struct lc_operand a, struct lc_operand b) {
  LC_ASSERT(insn->effect_count < LC_MAX_EFFECTS); // the most is a pair of loads that writes back
  if (a.kind != LC_OPERAND_NONE && (kind == LC_EFFECT_COPY || b.kind != LC_OPERAND_NONE))
    insn->effects[insn->effect_count++] = (struct lc_effect){kind, to, a, b, {0}};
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
