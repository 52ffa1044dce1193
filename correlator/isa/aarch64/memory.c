// AArch64's loads and stores: the address, the size, the step of the base register, and for general
// registers the copies that they make. The base is always in bits 5 to 9, an index in 16 to 20.
#include "isa/aarch64/aarch64.h"

#include <string.h>

// What a load or store of one register or a pair moves.
struct transfer {
  unsigned bytes, count; // of each register, and how many
  bool is_signed;
  unsigned register_bits;
};

static int64_t last_immediate(const struct lc_a64_insn *a64) {
  return a64->mc.operands[a64->mc.operand_count - 1].value;
}

// The register, or list of them, that is loaded or stored.
static struct lc_a64_register data_of(const struct lc_a64_insn *a64) {
  for (unsigned at = 0; at < a64->mc.operand_count; at++)
    if (a64->registers[at].first >= LC_REG_VECTOR)
      return a64->registers[at];
  return (struct lc_a64_register){.count = 1};
}

static void add_copies(const struct lc_a64_insn *a64, struct transfer transfer,
                       struct lc_insn *insn) {
  insn->access.bytes = (uint16_t)(transfer.bytes * transfer.count);
  if (lc_a64_bit(a64->word, 26) || insn->access.loads == insn->access.stores)
    return; // of vector registers, atomic, or a prefetch
  insn->register_bits = insn->element_bits = (uint8_t)transfer.register_bits;
  for (unsigned at = 0; at < transfer.count; at++) {
    struct lc_operand memory = lc_memory(transfer.bytes * 8, at * transfer.bytes);
    memory.is_signed = transfer.is_signed;
    if (insn->access.loads)
      lc_add_copy(insn, lc_a64_destination(a64->word, at * 10, transfer.register_bits), memory);
    else
      lc_add_copy(insn, memory, lc_a64_source(a64->word, at * 10, memory.bits));
  }
}

static void write_back(struct lc_insn *insn, struct lc_operand step) {
  struct lc_operand base = lc_register(insn->access.base, 64);
  insn->writes_back = base.reg;
  lc_add_effect(insn, LC_EFFECT_ADD, base, base, step);
}

// `mode` is 1 to step the base after the access, 3 to step it before, and even to leave it alone.
static void apply_offset(struct lc_insn *insn, unsigned mode, int64_t offset) {
  insn->access.displacement = mode == 1 ? 0 : offset;
  if (mode & 1)
    write_back(insn, lc_immediate(offset));
}

static void apply_index(uint32_t word, unsigned bytes, struct lc_access *access) {
  access->index = lc_a64_source(word, 16, 64).reg;
  if (access->index)
    access->scale = lc_a64_bit(word, 12) ? (uint8_t)bytes : 1;
  access->index_is_32_bits = !lc_a64_bit(word, 13);
  access->index_is_signed = access->index_is_32_bits && lc_a64_bit(word, 15);
}

static void describe_single(const struct lc_a64_insn *a64, struct lc_insn *insn) {
  uint32_t word = a64->word;
  bool is_vector = lc_a64_bit(word, 26);
  bool is_atomic = insn->access.loads && insn->access.stores;
  bool high_opc = lc_a64_bit(word, 23) && !is_atomic;
  unsigned bytes = is_vector && high_opc ? 16 : 1U << lc_a64_field(word, 31, 30);
  bool is_signed = high_opc && bytes < 8;
  bool is_64 = is_signed ? !lc_a64_bit(word, 22) : bytes == 8;
  add_copies(a64, (struct transfer){bytes, 1, is_signed, is_64 ? 64 : 32}, insn);
  if (lc_a64_field(word, 29, 28) == 1) // ldapur, stlur
    insn->access.displacement = last_immediate(a64);
  else if (lc_a64_bit(word, 24))
    insn->access.displacement = (int64_t)lc_a64_field(word, 21, 10) * bytes;
  else if (!lc_a64_bit(word, 21))
    apply_offset(insn, lc_a64_field(word, 11, 10), lc_a64_signed_field(word, 20, 12));
  else if (lc_a64_field(word, 11, 10) == 2)
    apply_index(word, bytes, &insn->access);
}

static void describe_pair(const struct lc_a64_insn *a64, struct lc_insn *insn) {
  unsigned opc = lc_a64_field(a64->word, 31, 30);
  unsigned bytes = 4U << (lc_a64_bit(a64->word, 26) ? LC_MIN(opc, 2) : opc >= 2);
  add_copies(a64, (struct transfer){bytes, 2, opc == 1, opc ? 64 : 32}, insn);
  apply_offset(insn, lc_a64_field(a64->word, 24, 23),
               lc_a64_signed_field(a64->word, 21, 15) * bytes);
}

static void describe_literal(const struct lc_a64_insn *a64, struct lc_insn *insn) {
  unsigned opc = lc_a64_field(a64->word, 31, 30);
  unsigned bytes = 4U << (lc_a64_bit(a64->word, 26) ? opc : opc == 1);
  add_copies(a64, (struct transfer){bytes, 1, opc == 2, opc ? 64 : 32}, insn);
  insn->access.base = LC_REG_NONE;
  insn->access.displacement =
      (int64_t)(insn->address + 4 * (uint64_t)lc_a64_signed_field(a64->word, 23, 5));
}

// ld1 to ld4 and their stores: whole registers, one lane of each, or one element for all lanes.
static void describe_structure(const struct lc_a64_insn *a64, struct lc_insn *insn) {
  struct lc_a64_register data = data_of(a64);
  unsigned lanes = insn->access.is_broadcast ? 1 : insn->lanes;
  insn->access.bytes = (uint16_t)(data.count * lanes * insn->element_bits / 8);
  struct lc_operand step = lc_a64_source(a64->word, 16, 64);
  if (lc_a64_bit(a64->word, 23))
    write_back(insn, step.reg ? step : lc_immediate(insn->access.bytes));
}

// The bytes that one element takes in memory, which may be fewer than in the register.
static unsigned sve_element_bytes(const struct lc_a64_insn *a64) {
  const char *name = a64->opcode->name;
  if (lc_text_matches(name, "LD1R[QO]_*"))
    return a64->opcode->element_bits / 8;
  return lc_a64_letter_bits(name[strcspn(name, "_") - 1]) / 8;
}

static unsigned sve_bytes(const struct lc_a64_insn *a64, const struct lc_insn *insn) {
  const char *name = a64->opcode->name;
  if (lc_a64_has(a64, LC_A64_TYPELESS)) // ldr and str, of a vector or a predicate
    return data_of(a64).bits / 8;
  if (lc_text_matches(name, "LD1R[QO]*")) // these repeat a quadword or an octaword
    return name[4] == 'Q' ? 16 : 32;
  if (insn->access.is_broadcast)
    return sve_element_bytes(a64);
  return data_of(a64).count * insn->lanes * sve_element_bytes(a64);
}

// After the predicate come the base, and an index or an immediate.
static void describe_sve(const struct lc_a64_insn *a64, struct lc_insn *insn) {
  struct lc_access *access = &insn->access;
  if (a64->mc.operand_count < 2)
    return;
  unsigned last = a64->mc.operand_count - 1;
  unsigned element_bytes = sve_element_bytes(a64);
  access->bytes = (uint16_t)sve_bytes(a64, insn);
  access->is_masked = !lc_a64_has(a64, LC_A64_TYPELESS);
  access->base = a64->registers[last - 1].first;
  access->index = a64->registers[last].first;
  access->is_gather = lc_reg_is_vector(access->base) || lc_reg_is_vector(access->index);
  access->displacement = last_immediate(a64) * (access->is_gather ? element_bytes : access->bytes);
  if (access->index)
    access->scale = !access->is_gather || strstr(a64->opcode->name, "SCALED") ? element_bytes : 1;
}

static void describe_group(const struct lc_a64_insn *a64, struct lc_insn *insn) {
  unsigned group = lc_a64_field(a64->word, 29, 28);
  if (lc_a64_is_sve(a64->word)) {
    describe_sve(a64, insn);
  } else if (group == 0 && lc_a64_bit(a64->word, 26)) {
    describe_structure(a64, insn);
  } else if (group == 0) { // exclusive and ordered
    unsigned bytes = 1U << lc_a64_field(a64->word, 31, 30);
    unsigned count = lc_a64_bit(a64->word, 21) && !lc_a64_bit(a64->word, 23) ? 2 : 1;
    add_copies(a64, (struct transfer){bytes, count, false, bytes == 8 ? 64 : 32}, insn);
  } else if (group == 1 && !lc_a64_bit(a64->word, 24)) {
    describe_literal(a64, insn);
  } else if (group == 2) {
    describe_pair(a64, insn);
  } else {
    describe_single(a64, insn);
  }
}

void lc_a64_describe_access(const struct lc_a64_insn *a64, struct lc_insn *insn) {
  const struct lc_a64_opcode *opcode = a64->opcode;
  if (!opcode->loads && !opcode->stores && !opcode->prefetches)
    return;
  insn->access = (struct lc_access){.loads = opcode->loads,
                                    .stores = opcode->stores,
                                    .prefetches = opcode->prefetches,
                                    .is_broadcast = lc_a64_has(a64, LC_A64_BROADCASTS),
                                    .base = lc_a64_reg_or_sp(a64->word, 5)};
  describe_group(a64, insn);
  if (insn->access.prefetches)
    insn->access.bytes = LC_PREFETCH_BYTES;
}
