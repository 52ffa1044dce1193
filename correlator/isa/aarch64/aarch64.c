// The AArch64 decoder, with NEON and SVE. LLVM decodes the word, and its names for the opcode and
// the registers say what they are. Each name is parsed once, on first use. This file has registers
// and elements; opcodes.c, memory.c and effects.c have the rest.
#include "isa/aarch64/aarch64.h"

#include <ctype.h>
#include <string.h>

// What the names mean, by LLVM's numbers. The first full decode allocates the arrays.
struct state {
  struct lc_a64_opcode **opcodes;
  struct lc_a64_register *registers;
};

static void init(struct lc_decoder *decoder) {
  decoder->abi = (struct lc_abi){
      .stack_pointer = LC_A64_SP, .frame_pointer = LC_A64_FP, .third_argument = LC_REG_GENERAL + 2};
  struct lc_regs *clobbered = &decoder->abi.call_clobbered;
  lc_regs_add_range(clobbered, LC_REG_GENERAL, 19);
  lc_regs_add(clobbered, LC_A64_LR);
  lc_regs_add_range(clobbered, LC_REG_VECTOR, 8); // d8 to d15 survive
  lc_regs_add_range(clobbered, LC_REG_VECTOR + 16, LC_REG_COUNT - LC_REG_VECTOR - 16);
  decoder->state = LC_NEW(&decoder->arena, struct state, 1);
}

static uint32_t word_at(const uint8_t *bytes) {
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static bool decode_brief(struct lc_decoder *decoder, const uint8_t *bytes, size_t size,
                         uint64_t address, struct lc_insn_brief *brief) {
  (void)decoder;
  if (size < 4)
    return false;
  *brief = lc_a64_brief(word_at(bytes), address);
  return true;
}

// `name` is one member of a list, such as the "Q1" of "Q0_Q1".
static lc_reg member_named(const char *name, unsigned vector_bits, uint16_t *bits) {
  if (lc_text_equal(name, "NZCV"))
    return LC_REG_FLAGS;
  if (lc_text_matches(name, "SP WSP LR FP")) {
    *bits = *name == 'W' ? 32 : 64;
    if (strchr("SW", *name))
      return LC_A64_SP;
    return *name == 'F' ? LC_A64_FP : LC_A64_LR;
  }
  lc_reg file = strchr("WX", *name) ? LC_REG_GENERAL : LC_REG_VECTOR;
  *bits = *name == 'Z' ? vector_bits : lc_a64_letter_bits(*name);
  if (*name == 'P') {
    file = LC_REG_MASK;
    *bits = vector_bits / 8;
  }
  const char *number = name + 1 + lc_text_starts_with(name, "PN");
  return isdigit((unsigned char)*number) ? (lc_reg)(file + strtoul(number, NULL, 10)) : LC_REG_NONE;
}

static struct lc_a64_register register_of(struct lc_decoder *decoder, unsigned number) {
  struct lc_a64_register *reg = &((struct state *)decoder->state)->registers[number];
  if (reg->count || !number)
    return *reg;
  char *rest = lc_arena_strdup(&decoder->arena, lc_mc_register_name(decoder->mc, number));
  for (const char *name; (name = strsep(&rest, "_"));) {
    lc_reg member = member_named(name, decoder->vector_bits, &reg->bits);
    lc_regs_add(&reg->members, member);
    if (!reg->count++)
      reg->first = member;
  }
  return *reg;
}

static bool decode_with_llvm(struct lc_decoder *decoder, const uint8_t *bytes,
                             struct lc_a64_insn *a64) {
  struct lc_mc *mc = lc_decoder_mc(decoder);
  struct state *state = decoder->state;
  if (!state->opcodes) {
    state->opcodes = LC_NEW(&decoder->arena, struct lc_a64_opcode *, lc_mc_opcode_count(mc));
    state->registers = LC_NEW(&decoder->arena, struct lc_a64_register, lc_mc_register_count(mc));
  }
  if (!lc_mc_decode(mc, bytes, 4, &a64->mc))
    return false;
  struct lc_a64_opcode **opcode = &state->opcodes[a64->mc.opcode];
  if (!*opcode) {
    *opcode = LC_NEW(&decoder->arena, struct lc_a64_opcode, 1);
    **opcode = lc_a64_opcode_named(lc_mc_opcode_name(mc, a64->mc.opcode));
  }
  a64->opcode = *opcode;
  a64->word = word_at(bytes);
  a64->vector_bits = decoder->vector_bits;
  for (unsigned at = 0; at < a64->mc.operand_count; at++)
    a64->registers[at] = register_of(decoder, a64->mc.operands[at].reg);
  return true;
}

// Only LLVM's printer knows which alias of an opcode people use.
static const char *mnemonic_of(struct lc_decoder *decoder, struct lc_a64_opcode *opcode) {
  LC_SCRATCH(scratch);
  const char *text = lc_mc_text(decoder->mc, 0, &scratch);
  text += strspn(text, " \t");
  const char *mnemonic = lc_arena_strndup(&scratch, text, strcspn(text, " \t"));
  LC_EACH (known, opcode->mnemonics)
    if (lc_text_equal(*known, mnemonic))
      return *known;
  LC_PUSH(&decoder->arena, &opcode->mnemonics, lc_arena_strdup(&decoder->arena, mnemonic));
  return LC_LAST(opcode->mnemonics);
}

static enum lc_condition condition_of(const struct lc_a64_insn *a64,
                                      const struct lc_insn_brief *brief) {
  // eq, hs, mi, vs, hi, ge, gt, al. The lowest bit of a code negates it.
  static const enum lc_condition conditions[] = {
      LC_CONDITION_EQUAL, LC_CONDITION_ABOVE_EQUAL,   LC_CONDITION_LESS,    LC_CONDITION_OTHER,
      LC_CONDITION_ABOVE, LC_CONDITION_GREATER_EQUAL, LC_CONDITION_GREATER, LC_CONDITION_OTHER};
  bool tests_flags = brief->control == LC_CONTROL_BRANCH && a64->word >> 24 == 0x54;
  if (!tests_flags && !lc_a64_has(a64, LC_A64_CONDITIONAL))
    return LC_CONDITION_OTHER;
  unsigned code = tests_flags ? lc_a64_field(a64->word, 3, 0) : lc_a64_field(a64->word, 15, 12);
  return code & 1 ? lc_condition_negate(conditions[code / 2]) : conditions[code / 2];
}

static void describe_elements(const struct lc_a64_insn *a64, struct lc_insn *insn) {
  unsigned data_bits = 0; // of the widest register that holds elements
  for (unsigned at = 0; at < a64->mc.operand_count; at++) {
    const struct lc_a64_register *reg = &a64->registers[at];
    insn->is_simd |= reg->first >= LC_REG_VECTOR && reg->first < LC_REG_FLAGS;
    insn->register_bits = LC_MAX(insn->register_bits, reg->bits);
    if (lc_reg_is_vector(reg->first) || insn->operation == LC_OP_CONVERT)
      data_bits = LC_MAX(data_bits, reg->bits);
  }
  // The width of an access is that of its data, not that of the registers of its address.
  if (data_bits && (a64->opcode->loads || a64->opcode->stores || a64->opcode->prefetches))
    insn->register_bits = data_bits;

  unsigned bits = a64->opcode->element_bits;
  unsigned lanes = a64->opcode->lanes;
  if (!insn->is_simd) {
    bits = insn->register_bits ? insn->register_bits : 64;
    lanes = 1;
  } else if (!bits) {
    bits = data_bits ? data_bits : 64;
    lanes = bits / LC_MIN(bits, 64);
  } else if (!lanes) {
    lanes = a64->vector_bits / LC_MIN(bits, 64);
  }
  insn->element_bits = (uint8_t)LC_MIN(bits, 64);
  insn->lanes = lc_a64_has(a64, LC_A64_SINGLE) ? 1 : (uint8_t)LC_MIN(lanes, UINT8_MAX);
  insn->is_float = a64->opcode->is_float && insn->is_simd;
  insn->is_typeless = lc_a64_has(a64, LC_A64_TYPELESS);
}

// SVE's `fsqrt z0.d, p0/m, z1.d` lists z0 again before the predicate, for its inactive lanes. An
// instruction that computes with its destination lists it after.
static lc_reg merged_register(const struct lc_a64_insn *a64, const struct lc_insn *insn) {
  bool merges = a64->mc.operand_count > 3 && a64->mc.operands[1].tied_to == 0 &&
                lc_reg_is_vector(a64->registers[1].first) &&
                a64->registers[2].first >= LC_REG_MASK && insn->operation != LC_OP_SELECT;
  return merges ? a64->registers[1].first : LC_REG_NONE;
}

static void describe_operands(const struct lc_a64_insn *a64, struct lc_insn *insn) {
  // The address comes last, and its registers belong to the access.
  lc_reg base = insn->access.base;
  lc_reg index = insn->access.index;
  lc_reg merged = merged_register(a64, insn);
  for (unsigned at = a64->mc.operand_count; at-- > 0;) {
    const struct lc_a64_register *reg = &a64->registers[at];
    if (at < a64->mc.def_count)
      insn->writes = lc_regs_union(insn->writes, reg->members);
    else if (index && reg->first == index)
      index = LC_REG_NONE;
    else if (base && reg->first == base)
      base = LC_REG_NONE;
    else if (at != 1 || !merged)
      insn->reads = lc_regs_union(insn->reads, reg->members);
  }
  lc_add_merge(insn, merged);
}

static void recognize_vector_move(const struct lc_a64_insn *a64, struct lc_insn *insn) {
  lc_reg source = lc_regs_next(insn->reads, LC_REG_NONE);
  if (lc_a64_has(a64, LC_A64_COPIES) && !lc_regs_next(insn->reads, source)) {
    insn->operation = LC_OP_MOVE;
    insn->is_register_move = true;
  }
  insn->is_zero_idiom |= lc_text_starts_with(a64->opcode->name, "MOVI") &&
                         a64->mc.operands[1].value == 0 && !strstr(a64->opcode->name, "msl");
}

// The scalar forms and SVE's mad name it last. The others accumulate in their destination.
static lc_reg addend_of(const struct lc_a64_insn *a64) {
  if (lc_text_matches(a64->opcode->name, "*rrr *MAD_ZP* *MSB_ZP*"))
    return a64->registers[a64->mc.operand_count - 1].first;
  return lc_text_matches(a64->opcode->name, "FRECPS* FRSQRTS*") ? LC_REG_NONE
                                                                : a64->registers[0].first;
}

static bool decode(struct lc_decoder *decoder, size_t size, struct lc_insn *insn) {
  struct lc_a64_insn a64;
  if (size < 4 || !decode_with_llvm(decoder, insn->bytes, &a64))
    return false;
  insn->brief = lc_a64_brief(a64.word, insn->address);
  insn->mnemonic = mnemonic_of(decoder, a64.opcode);
  insn->operation = a64.opcode->family->operation;
  insn->condition = condition_of(&a64, &insn->brief);
  describe_elements(&a64, insn);
  lc_a64_describe_access(&a64, insn);
  describe_operands(&a64, insn);
  LC_EACH (reg, a64.mc.implicit_defs)
    insn->writes = lc_regs_union(insn->writes, register_of(decoder, *reg).members);
  LC_EACH (reg, a64.mc.implicit_uses)
    if (register_of(decoder, *reg).first == LC_REG_FLAGS)
      lc_regs_add(&insn->reads, LC_REG_FLAGS);
  lc_a64_describe_effects(&a64, insn);
  recognize_vector_move(&a64, insn);
  if (a64.opcode->shifts_operand)
    insn->operand_shift = (uint8_t)lc_a64_field(a64.word, 15, 10);
  if (insn->operation == LC_OP_FMA)
    insn->addend = addend_of(&a64);
  if (insn->operation == LC_OP_DIV) // SVE's reversed forms divide by their destination
    insn->divisor =
        a64.registers[strstr(a64.opcode->name, "DIVR") ? 0 : a64.mc.operand_count - 1].first;
  return true;
}

static const char *extension(struct lc_decoder *decoder, const struct lc_insn *insn) {
  struct lc_a64_insn a64;
  if (!decode_with_llvm(decoder, insn->bytes, &a64))
    return NULL;
  return lc_a64_extension(a64.opcode, a64.word);
}

static struct lc_semantics semantics(struct lc_decoder *decoder, struct lc_insn *insn) {
  return lc_a64_semantics(decoder, word_at(insn->bytes), insn);
}

#define TEN(stem)                                                                                  \
  stem "0", stem "1", stem "2", stem "3", stem "4", stem "5", stem "6", stem "7", stem "8", stem "9"
#define NAMES(letter, last) {TEN(letter), TEN(letter "1"), TEN(letter "2"), letter "30", last}

// A vector of 128 bits may be SVE's too, but is called by its NEON name.
static const char *reg_name(lc_reg reg, unsigned bits) {
  static const char *const general[][32] = {NAMES("w", "wsp"), NAMES("x", "sp")};
  static const char *const vector[][32] = {NAMES("b", "b31"), NAMES("h", "h31"), NAMES("s", "s31"),
                                           NAMES("d", "d31"), NAMES("v", "v31"), NAMES("z", "z31")};
  static const char *const predicates[] = {TEN("p"), TEN("p1")};
  if (lc_reg_is_general(reg))
    return general[bits > 32 || !bits][reg - LC_REG_GENERAL];
  if (lc_reg_is_vector(reg))
    return vector[(bits > 8) + (bits > 16) + (bits > 32) + (bits > 64) + (bits > 128)]
                 [reg - LC_REG_VECTOR];
  if (reg >= LC_REG_MASK && reg < LC_REG_FLAGS)
    return predicates[reg - LC_REG_MASK];
  return reg == LC_REG_FLAGS ? "flags" : "none";
}

const struct lc_backend lc_aarch64_backend = {init,          decode_brief, decode,    extension,
                                              lc_a64_encode, reg_name,     semantics, NULL};
