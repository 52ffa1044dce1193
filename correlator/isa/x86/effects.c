// The scalar integer arithmetic of x86 instructions, as effects. Most instructions write one
// function of two operands to their first, and are a row of the table below. The rest are in
// lc_x86_describe_effects. Any other instruction has no effect, so what it writes is unknown.
//
// `neg %rax` is the row {"neg", SUB, ZERO, FIRST}, which gives rax = 0 - rax.
#include "isa/x86/x86.h"

// Where an effect takes a source from. Operands are in Intel's order, the destination first. LEFT
// and RIGHT are the last two: FIRST and SECOND in `shl rax, 3`, but not in `shlx rax, rbx, rcx`.
enum source { NONE, FIRST, SECOND, LEFT, RIGHT, ZERO, ONE, MINUS_ONE, SIGN_BIT };

static const struct lc_x86_form {
  const char *mnemonics;
  enum lc_effect_kind kind;
  enum source a, b;
  bool is_signed; // applies to `a`
} forms[] = {
    {"mov movzx lea xchg", LC_EFFECT_COPY, SECOND, NONE, false},
    {"movsx movsxd cbw cwde cdqe", LC_EFFECT_COPY, SECOND, NONE, true},
    {"add", LC_EFFECT_ADD, FIRST, SECOND, false},
    {"sub", LC_EFFECT_SUB, FIRST, SECOND, false},
    {"inc", LC_EFFECT_ADD, FIRST, ONE, false},
    {"dec", LC_EFFECT_SUB, FIRST, ONE, false},
    {"neg", LC_EFFECT_SUB, ZERO, FIRST, false},
    {"not", LC_EFFECT_SUB, MINUS_ONE, FIRST, false},
    {"imul", LC_EFFECT_MUL, LEFT, RIGHT, false},
    {"and", LC_EFFECT_AND, FIRST, SECOND, false},
    {"or", LC_EFFECT_OR, FIRST, SECOND, false},
    {"xor", LC_EFFECT_XOR, FIRST, SECOND, false},
    {"shl shlx", LC_EFFECT_SHIFT_LEFT, LEFT, RIGHT, false},
    {"shr shrx", LC_EFFECT_SHIFT_RIGHT, LEFT, RIGHT, false},
    {"sar sarx", LC_EFFECT_SHIFT_RIGHT, LEFT, RIGHT, true},
    {"cdq cqo", LC_EFFECT_SHIFT_RIGHT, SECOND, SIGN_BIT, true},
    {"andn bextr bzhi rol ror rorx", LC_EFFECT_NAMED, LEFT, RIGHT, false},
    {"adc sbb", LC_EFFECT_NAMED, FIRST, SECOND, false},
    {"blsi blsr bsf bsr lzcnt popcnt tzcnt", LC_EFFECT_NAMED, SECOND, SECOND, false},
    {"cmov*", LC_EFFECT_SELECT, SECOND, FIRST, false},
    {"set? set?? setn[bl]e", LC_EFFECT_SELECT, ONE, ZERO, false},
    {"*", LC_EFFECT_COPY, NONE, NONE, false},
};

const struct lc_x86_form *lc_x86_form(ZydisMnemonic mnemonic) {
  const struct lc_x86_form *form = forms;
  while (!lc_text_matches(ZydisMnemonicGetString(mnemonic), form->mnemonics))
    form++;
  return form;
}

// Hidden operands count too, after the visible ones.
static struct lc_operand operand_at(const struct lc_x86_insn *x86, unsigned at) {
  if (at >= x86->info.operand_count)
    return (struct lc_operand){0};
  const ZydisDecodedOperand *operand = &x86->all[at];
  if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    return lc_immediate(lc_sign_extend(operand->imm.value.u, x86->info.operand_width));
  if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN)
    return (struct lc_operand){.kind = LC_OPERAND_ADDRESS, .bits = x86->info.address_width};
  if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
    return lc_memory(operand->size, 0);
  lc_reg reg = lc_x86_operand_reg(operand);
  bool is_high_byte =
      operand->reg.value >= ZYDIS_REGISTER_AH && operand->reg.value <= ZYDIS_REGISTER_BH;
  if (!lc_reg_is_general(reg) || is_high_byte)
    return (struct lc_operand){0};
  return lc_register(reg, operand->size);
}

static void add_form(const struct lc_x86_insn *x86, struct lc_insn *insn, struct lc_operand first,
                     struct lc_operand second) {
  const struct lc_x86_form *form = x86->form;
  if (form->a == NONE || first.kind == LC_OPERAND_NONE)
    return;
  // `imul rbx` has no LEFT, and so no effect.
  const struct lc_operand sources[] = {[FIRST] = first,
                                       [SECOND] = second,
                                       [LEFT] = operand_at(x86, x86->operand_count - 2),
                                       [RIGHT] = operand_at(x86, x86->operand_count - 1),
                                       [ZERO] = lc_immediate(0),
                                       [ONE] = lc_immediate(1),
                                       [MINUS_ONE] = lc_immediate(-1),
                                       [SIGN_BIT] = lc_immediate(second.bits - 1)};
  struct lc_operand a = sources[form->a], b = sources[form->b];
  a.is_signed |= form->is_signed;
  bool is_shift = form->kind == LC_EFFECT_SHIFT_LEFT || form->kind == LC_EFFECT_SHIFT_RIGHT;
  if (is_shift && b.kind == LC_OPERAND_IMMEDIATE)
    b.value &= a.bits == 64 ? 63 : 31;
  lc_add_effect(insn, form->kind, first, a, b);
}

static void add_stack_step(const struct lc_x86_insn *x86, struct lc_insn *insn, bool is_push) {
  struct lc_operand item = operand_at(x86, 0);
  struct lc_operand top = lc_memory(x86->info.operand_width, 0);
  struct lc_operand rsp = lc_register(LC_X86_RSP, 64);
  if (item.kind != LC_OPERAND_MEMORY)
    lc_add_copy(insn, is_push ? top : item, is_push ? item : top);
  if (is_push || item.reg != LC_X86_RSP)
    lc_add_effect(insn, LC_EFFECT_ADD, rsp, rsp, lc_immediate(top.bits / (is_push ? -8 : 8)));
}

static void add_move_between_files(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  lc_reg to = lc_x86_operand_reg(x86->operands[0]);
  lc_reg from = lc_x86_operand_reg(x86->operands[1]);
  if ((lc_reg_is_general(to) && lc_reg_is_vector(from)) ||
      (lc_reg_is_vector(to) && lc_reg_is_general(from)))
    lc_add_copy(insn, lc_register(to, insn->element_bits), lc_register(from, insn->element_bits));
}

void lc_x86_describe_effects(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  struct lc_operand first = operand_at(x86, 0), second = operand_at(x86, 1);
  if (insn->is_zero_idiom) {
    lc_add_copy(insn, first, lc_immediate(0));
    return;
  }
  add_form(x86, insn, first, second);
  ZydisMnemonic mnemonic = x86->info.mnemonic;
  if (mnemonic == ZYDIS_MNEMONIC_XCHG) {
    lc_add_copy(insn, second, first);
  } else if (mnemonic == ZYDIS_MNEMONIC_SUB || mnemonic == ZYDIS_MNEMONIC_CMP) {
    lc_add_compare(insn, first, second);
  } else if (mnemonic == ZYDIS_MNEMONIC_TEST && first.reg && first.reg == second.reg) {
    lc_add_compare(insn, first, lc_immediate(0));
  } else if (mnemonic == ZYDIS_MNEMONIC_TEST) {
    lc_add_effect(insn, LC_EFFECT_AND, (struct lc_operand){0}, first, second);
  } else if (mnemonic == ZYDIS_MNEMONIC_MOVD || mnemonic == ZYDIS_MNEMONIC_MOVQ ||
             mnemonic == ZYDIS_MNEMONIC_VMOVD || mnemonic == ZYDIS_MNEMONIC_VMOVQ) {
    add_move_between_files(x86, insn);
  } else if (mnemonic == ZYDIS_MNEMONIC_MULX) {
    // The high half comes last, since it wins if both go to one register.
    lc_add_effect(insn, LC_EFFECT_MUL, second, operand_at(x86, 2), operand_at(x86, 3));
    lc_add_effect(insn, LC_EFFECT_NAMED, first, operand_at(x86, 2), operand_at(x86, 3));
  } else if (mnemonic == ZYDIS_MNEMONIC_PUSH || mnemonic == ZYDIS_MNEMONIC_POP) {
    add_stack_step(x86, insn, mnemonic == ZYDIS_MNEMONIC_PUSH);
  } else if (mnemonic == ZYDIS_MNEMONIC_LEAVE) {
    struct lc_operand rbp = lc_register(LC_X86_RBP, 64);
    lc_add_copy(insn, rbp, lc_memory(64, 0));
    lc_add_effect(insn, LC_EFFECT_ADD, lc_register(LC_X86_RSP, 64), rbp, lc_immediate(8));
  }
}
