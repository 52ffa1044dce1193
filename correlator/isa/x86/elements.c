// Finds the type, size and number of the elements that an x86 instruction works on. Zydis gives
// these for each operand. The instruction has the widest elements among them, and the fewest.
//
// `vcvtps2pd %xmm1, %ymm0` reads four elements of 32 bits and writes four of 64, so it has 4 lanes
// of 64 bits. `vaddsd (%rax), %xmm1, %xmm0` reads one element from memory, so it has 1 lane.
#include "isa/x86/x86.h"

static bool holds_floats(const ZydisDecodedOperand *operand) {
  return operand->element_type >= ZYDIS_ELEMENT_TYPE_FLOAT16 &&
         operand->element_type <= ZYDIS_ELEMENT_TYPE_FLOAT80;
}

static unsigned width_of(ZydisRegister reg) {
  return ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, reg);
}

static void describe_widest_register(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  for (unsigned at = 0; at < x86->info.operand_count; at++) {
    const ZydisDecodedOperand *operand = &x86->all[at];
    lc_reg reg = lc_x86_operand_reg(operand);
    if (reg == LC_REG_NONE || operand->encoding == ZYDIS_OPERAND_ENCODING_MASK)
      continue;
    insn->is_simd |= !lc_reg_is_general(reg);
    if (operand->visibility != ZYDIS_OPERAND_VISIBILITY_HIDDEN || reg == LC_REG_X87)
      insn->register_bits = LC_MAX(insn->register_bits, width_of(operand->reg.value));
  }
}

// A gather's indices are as wide as its name says: qword for the odd opcodes.
static unsigned index_count(const struct lc_x86_insn *x86, const ZydisDecodedOperand *memory) {
  return width_of(memory->mem.index) / (x86->info.opcode & 1 ? 64 : 32);
}

static void count_elements(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  unsigned bits = 0;
  unsigned lanes = 64;
  for (unsigned at = 0; at < x86->operand_count; at++) {
    const ZydisDecodedOperand *operand = x86->operands[at];
    lc_reg reg = lc_x86_operand_reg(operand);
    bool is_memory = operand->type == ZYDIS_OPERAND_TYPE_MEMORY;
    if (lc_reg_is_general(reg)) {
      lanes = 1;
      if (insn->operation == LC_OP_CONVERT)
        bits = LC_MAX(bits, operand->size);
    } else if (is_memory && operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB) {
      lanes = LC_MIN(lanes, index_count(x86, operand));
    } else if (lc_reg_is_vector(reg) || reg == LC_REG_X87 ||
               (is_memory && x86->info.avx.broadcast.mode == ZYDIS_BROADCAST_MODE_INVALID)) {
      // Zydis calls some whole registers and 128-bit lanes one element.
      unsigned size = LC_MIN(operand->element_size, 64);
      insn->is_float |= holds_floats(operand);
      if (!bits || !lc_x86_has(x86, LC_X86_WHOLE))
        bits = LC_MAX(bits, size);
      lanes = LC_MIN(lanes, size ? operand->size / size : 1);
    }
  }
  insn->element_bits = (uint8_t)bits;
  insn->lanes = (uint8_t)lanes;
}

static void describe_scalar(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  insn->lanes = 1;
  insn->element_bits = x86->info.operand_width;
  if (x86->info.meta.isa_ext == ZYDIS_ISA_EXT_X87 ||
      x86->info.meta.isa_set == ZYDIS_ISA_SET_SSE3X87)
    insn->is_float = insn->is_simd;
  if (insn->is_float)
    insn->element_bits = 80;
}

void lc_x86_describe_elements(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  describe_widest_register(x86, insn);
  insn->is_typeless = lc_x86_has(x86, LC_X86_TYPELESS);
  if (insn->is_simd && insn->register_bits != 80)
    count_elements(x86, insn);
  if (!insn->element_bits || x86->info.meta.category == ZYDIS_CATEGORY_KMASK) {
    describe_scalar(x86, insn);
    return;
  }
  insn->is_float |= lc_x86_has(x86, LC_X86_MERGES);
  if (x86->family.traits >= LC_X86_BYTE)
    insn->element_bits = (uint8_t)(x86->family.traits / LC_X86_BYTE * 8);
  if (lc_x86_has(x86, LC_X86_SINGLE))
    insn->lanes = 1;
  else if (lc_x86_has(x86, LC_X86_WHOLE))
    insn->lanes = (uint8_t)(insn->register_bits / insn->element_bits);
}
