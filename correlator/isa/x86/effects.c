// The scalar integer arithmetic of x86 instructions, as effects. An instruction that is not listed
// here has none, which leaves what it writes unknown.
#include "isa/x86/x86.h"

static bool is_high_byte(const ZydisDecodedOperand *operand) {
  return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && operand->reg.value >= ZYDIS_REGISTER_AH &&
         operand->reg.value <= ZYDIS_REGISTER_BH;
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
  return lc_reg_is_general(reg) && !is_high_byte(operand) ? lc_register(reg, operand->size)
                                                          : (struct lc_operand){0};
}

// The first operand becomes a function of the last two, of which it may be one.
static void add_binary(const struct lc_x86_insn *x86, struct lc_insn *insn,
                       enum lc_effect_kind kind, bool is_signed) {
  if (x86->operand_count < 2 || is_high_byte(x86->operands[0]))
    return;
  struct lc_operand a = operand_at(x86, x86->operand_count - 2);
  struct lc_operand b = operand_at(x86, x86->operand_count - 1);
  bool is_shift = kind == LC_EFFECT_SHIFT_LEFT || kind == LC_EFFECT_SHIFT_RIGHT;
  if (is_shift && b.kind == LC_OPERAND_IMMEDIATE)
    b.value &= a.bits == 64 ? 63 : 31;
  lc_add_effect(insn, kind, operand_at(x86, 0), is_signed ? lc_signed(a) : a, b);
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

static void add_moves(const struct lc_x86_insn *x86, struct lc_insn *insn, struct lc_operand first,
                      struct lc_operand second) {
  switch (x86->info.mnemonic) {
  case ZYDIS_MNEMONIC_XCHG:
    lc_add_copy(insn, first, second);
    lc_add_copy(insn, second, first);
    break;
  case ZYDIS_MNEMONIC_MOV:
  case ZYDIS_MNEMONIC_MOVZX:
  case ZYDIS_MNEMONIC_LEA:
    lc_add_copy(insn, first, second);
    break;
  case ZYDIS_MNEMONIC_MOVSX:
  case ZYDIS_MNEMONIC_MOVSXD:
  case ZYDIS_MNEMONIC_CBW:
  case ZYDIS_MNEMONIC_CWDE:
  case ZYDIS_MNEMONIC_CDQE:
    lc_add_copy(insn, first, lc_signed(second));
    break;
  case ZYDIS_MNEMONIC_MOVD:
  case ZYDIS_MNEMONIC_MOVQ:
  case ZYDIS_MNEMONIC_VMOVD:
  case ZYDIS_MNEMONIC_VMOVQ:
    add_move_between_files(x86, insn);
    break;
  case ZYDIS_MNEMONIC_PUSH:
  case ZYDIS_MNEMONIC_POP:
    add_stack_step(x86, insn, x86->info.mnemonic == ZYDIS_MNEMONIC_PUSH);
    break;
  case ZYDIS_MNEMONIC_LEAVE:
    lc_add_copy(insn, lc_register(LC_X86_RBP, 64), lc_memory(64, 0));
    lc_add_effect(insn, LC_EFFECT_ADD, lc_register(LC_X86_RSP, 64), lc_register(LC_X86_RBP, 64),
                  lc_immediate(8));
    break;
  default:
    break;
  }
}

static void add_sums(const struct lc_x86_insn *x86, struct lc_insn *insn, struct lc_operand first,
                     struct lc_operand second) {
  switch (x86->info.mnemonic) {
  case ZYDIS_MNEMONIC_ADD:
    lc_add_effect(insn, LC_EFFECT_ADD, first, first, second);
    break;
  case ZYDIS_MNEMONIC_SUB:
    lc_add_effect(insn, LC_EFFECT_SUB, first, first, second);
    lc_add_compare(insn, first, second);
    break;
  case ZYDIS_MNEMONIC_INC:
    lc_add_effect(insn, LC_EFFECT_ADD, first, first, lc_immediate(1));
    break;
  case ZYDIS_MNEMONIC_DEC:
    lc_add_effect(insn, LC_EFFECT_SUB, first, first, lc_immediate(1));
    break;
  case ZYDIS_MNEMONIC_NEG:
    lc_add_effect(insn, LC_EFFECT_SUB, first, lc_immediate(0), first);
    break;
  default:
    break;
  }
}

static void add_bitwise(const struct lc_x86_insn *x86, struct lc_insn *insn,
                        struct lc_operand first, struct lc_operand second) {
  switch (x86->info.mnemonic) {
  case ZYDIS_MNEMONIC_AND:
    add_binary(x86, insn, LC_EFFECT_AND, false);
    break;
  case ZYDIS_MNEMONIC_OR:
    add_binary(x86, insn, LC_EFFECT_OR, false);
    break;
  case ZYDIS_MNEMONIC_XOR:
    add_binary(x86, insn, LC_EFFECT_XOR, false);
    break;
  case ZYDIS_MNEMONIC_NOT:
    lc_add_effect(insn, LC_EFFECT_SUB, first, lc_immediate(-1), first);
    break;
  case ZYDIS_MNEMONIC_SHL:
  case ZYDIS_MNEMONIC_SHLX:
    add_binary(x86, insn, LC_EFFECT_SHIFT_LEFT, false);
    break;
  case ZYDIS_MNEMONIC_SHR:
  case ZYDIS_MNEMONIC_SHRX:
    add_binary(x86, insn, LC_EFFECT_SHIFT_RIGHT, false);
    break;
  case ZYDIS_MNEMONIC_SAR:
  case ZYDIS_MNEMONIC_SARX:
    add_binary(x86, insn, LC_EFFECT_SHIFT_RIGHT, true);
    break;
  case ZYDIS_MNEMONIC_CDQ:
  case ZYDIS_MNEMONIC_CQO:
    lc_add_effect(insn, LC_EFFECT_SHIFT_RIGHT, first, lc_signed(second),
                  lc_immediate(second.bits - 1));
    break;
  default:
    break;
  }
}

static void add_comparison(const struct lc_x86_insn *x86, struct lc_insn *insn,
                           struct lc_operand first, struct lc_operand second) {
  if (x86->info.mnemonic == ZYDIS_MNEMONIC_CMP)
    lc_add_compare(insn, first, second);
  else if (x86->info.mnemonic == ZYDIS_MNEMONIC_TEST && first.reg && first.reg == second.reg)
    lc_add_compare(insn, first, lc_immediate(0));
  else if (x86->info.mnemonic == ZYDIS_MNEMONIC_TEST)
    lc_add_effect(insn, LC_EFFECT_AND, (struct lc_operand){0}, first, second);
}

static bool is_bit_manipulation(ZydisMnemonic mnemonic) {
  static const ZydisMnemonic listed[] = {
      ZYDIS_MNEMONIC_ANDN,   ZYDIS_MNEMONIC_BEXTR, ZYDIS_MNEMONIC_BLSI, ZYDIS_MNEMONIC_BLSR,
      ZYDIS_MNEMONIC_BSF,    ZYDIS_MNEMONIC_BSR,   ZYDIS_MNEMONIC_BZHI, ZYDIS_MNEMONIC_LZCNT,
      ZYDIS_MNEMONIC_POPCNT, ZYDIS_MNEMONIC_ROL,   ZYDIS_MNEMONIC_ROR,  ZYDIS_MNEMONIC_RORX,
      ZYDIS_MNEMONIC_TZCNT};
  for (size_t at = 0; at < LC_COUNT_OF(listed); at++)
    if (listed[at] == mnemonic)
      return true;
  return false;
}

// One with a single source has it as both `a` and `b`.
static void add_bit_manipulation(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  if (x86->operand_count == 2 && !(x86->operands[0]->actions & ZYDIS_OPERAND_ACTION_READ))
    lc_add_effect(insn, LC_EFFECT_NAMED, operand_at(x86, 0), operand_at(x86, 1),
                  operand_at(x86, 1));
  else
    add_binary(x86, insn, LC_EFFECT_NAMED, false);
}

void lc_x86_describe_effects(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  struct lc_operand first = operand_at(x86, 0);
  struct lc_operand second = operand_at(x86, 1);
  if (insn->is_zero_idiom)
    lc_add_copy(insn, first, lc_immediate(0));
  else if (is_bit_manipulation(x86->info.mnemonic))
    add_bit_manipulation(x86, insn);
  else if (insn->operation == LC_OP_MOVE || insn->operation == LC_OP_ADDRESS)
    add_moves(x86, insn, first, second);
  else if (insn->operation == LC_OP_ADD_SUB)
    add_sums(x86, insn, first, second);
  else if (insn->operation == LC_OP_LOGIC || insn->operation == LC_OP_SHIFT)
    add_bitwise(x86, insn, first, second);
  else if (insn->operation == LC_OP_COMPARE)
    add_comparison(x86, insn, first, second);
  else if (x86->info.mnemonic == ZYDIS_MNEMONIC_IMUL)
    add_binary(x86, insn, LC_EFFECT_MUL, false);
  else if (x86->info.meta.category == ZYDIS_CATEGORY_CMOV)
    lc_add_effect(insn, LC_EFFECT_SELECT, first, second, first);
  else if (x86->info.meta.category == ZYDIS_CATEGORY_SETCC && first.kind != LC_OPERAND_NONE)
    lc_add_effect(insn, LC_EFFECT_SELECT, first, lc_immediate(1), lc_immediate(0));
}
