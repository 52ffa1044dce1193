// The registers and the memory that an x86 instruction reads and writes, as a core sees them:
// a write that may not happen, or that leaves part of a register, also reads it.
#include "isa/x86/x86.h"

#include <string.h>

enum {
  STATUS_FLAGS =
      ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_AF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_SF | ZYDIS_CPUFLAG_OF,
};

lc_reg lc_x86_reg(ZydisRegister reg) {
  switch (ZydisRegisterGetClass(reg)) {
  case ZYDIS_REGCLASS_GPR8:
    return lc_x86_reg(ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg));
  case ZYDIS_REGCLASS_GPR16:
  case ZYDIS_REGCLASS_GPR32:
  case ZYDIS_REGCLASS_GPR64:
    return (lc_reg)(LC_REG_GENERAL + ZydisRegisterGetId(reg));
  case ZYDIS_REGCLASS_XMM:
  case ZYDIS_REGCLASS_YMM:
  case ZYDIS_REGCLASS_ZMM:
    return (lc_reg)(LC_REG_VECTOR + ZydisRegisterGetId(reg));
  case ZYDIS_REGCLASS_MASK:
    return (lc_reg)(LC_REG_MASK + ZydisRegisterGetId(reg));
  case ZYDIS_REGCLASS_X87:
  case ZYDIS_REGCLASS_MMX:
    return LC_REG_X87;
  default:
    return LC_REG_NONE;
  }
}

lc_reg lc_x86_operand_reg(const ZydisDecodedOperand *operand) {
  return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? lc_x86_reg(operand->reg.value)
                                                      : LC_REG_NONE;
}

// A call and its return undo each other's work on the stack, so neither shows any.
static bool is_call_or_return(const struct lc_x86_insn *x86) {
  return x86->info.meta.category == ZYDIS_CATEGORY_CALL ||
         x86->info.meta.category == ZYDIS_CATEGORY_RET;
}

static bool is_push_or_pop(const struct lc_x86_insn *x86) {
  return x86->info.meta.category == ZYDIS_CATEGORY_PUSH ||
         x86->info.meta.category == ZYDIS_CATEGORY_POP;
}

// `push (%rax)` has two memory operands. The one that appears in assembly comes first, and counts.
static const ZydisDecodedOperand *memory_operand(const struct lc_x86_insn *x86) {
  unsigned count =
      is_call_or_return(x86) ? x86->info.operand_count_visible : x86->info.operand_count;
  for (unsigned at = 0; at < count; at++)
    if (x86->all[at].type == ZYDIS_OPERAND_TYPE_MEMORY)
      return &x86->all[at];
  return NULL;
}

static void describe_address(const struct lc_x86_insn *x86, const ZydisDecodedOperand *memory,
                             struct lc_insn *insn) {
  struct lc_access *access = &insn->access;
  access->base = lc_x86_reg(memory->mem.base);
  access->index = lc_x86_reg(memory->mem.index);
  access->scale = access->index ? memory->mem.scale : 0;
  access->displacement = memory->mem.disp.value;
  access->is_thread_local =
      memory->mem.segment == ZYDIS_REGISTER_FS || memory->mem.segment == ZYDIS_REGISTER_GS;
  if (ZydisRegisterGetClass(memory->mem.base) == ZYDIS_REGCLASS_IP)
    access->displacement =
        (int64_t)(insn->address + x86->info.length + (uint64_t)access->displacement);
  if (x86->info.meta.category == ZYDIS_CATEGORY_PUSH &&
      memory->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN)
    access->displacement = -(memory->size / 8);
}

void lc_x86_describe_access(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  const ZydisDecodedOperand *memory = memory_operand(x86);
  if (!memory || insn->operation == LC_OP_NOP)
    return;
  describe_address(x86, memory, insn);
  if (memory->mem.type == ZYDIS_MEMOP_TYPE_AGEN)
    return;

  struct lc_access *access = &insn->access;
  access->prefetches = x86->info.meta.category == ZYDIS_CATEGORY_PREFETCH ||
                       x86->info.meta.category == ZYDIS_CATEGORY_PREFETCHWT1;
  access->loads = !access->prefetches && (memory->actions & ZYDIS_OPERAND_ACTION_MASK_READ);
  access->stores = memory->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
  access->is_locked =
      x86->info.attributes & ZYDIS_ATTRIB_HAS_LOCK || x86->info.mnemonic == ZYDIS_MNEMONIC_XCHG;
  access->is_gather = memory->mem.type == ZYDIS_MEMOP_TYPE_VSIB;
  access->bytes = memory->size / 8 * (access->is_gather ? insn->lanes : 1);
  if (access->prefetches)
    access->bytes = LC_PREFETCH_BYTES;
  access->is_masked = lc_x86_is_masked(x86) || access->is_gather || lc_x86_has(x86, LC_X86_MASKED);
  access->is_broadcast = x86->info.avx.broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID ||
                         (lc_x86_has(x86, LC_X86_BROADCASTS) && memory->size < insn->register_bits);
  bool is_sse = x86->info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY && access->bytes == 16;
  access->needs_alignment =
      lc_x86_has(x86, LC_X86_ALIGNED) || (is_sse && !lc_x86_has(x86, LC_X86_UNALIGNED));
}

static void add_flags(struct lc_regs *regs, ZydisAccessedFlagsMask flags) {
  if (flags & ZYDIS_CPUFLAG_CF)
    lc_regs_add(regs, LC_REG_CARRY);
  if (flags & STATUS_FLAGS)
    lc_regs_add(regs, LC_REG_FLAGS);
}

// The operand that is there only for the part of the result that the instruction leaves alone.
static const ZydisDecodedOperand *merged_operand(const struct lc_x86_insn *x86,
                                                 const struct lc_insn *insn) {
  if (lc_x86_has(x86, LC_X86_MERGES))
    return x86->operands[x86->info.encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY];
  if (!x86->operand_count)
    return NULL;
  const ZydisDecodedOperand *first = x86->operands[0];
  bool is_partial = lc_reg_is_general(lc_x86_operand_reg(first)) && first->size < 32 &&
                    first->actions == ZYDIS_OPERAND_ACTION_WRITE;
  bool is_gather = insn->access.is_gather && insn->access.loads;
  return is_partial || is_gather || lc_x86_has(x86, LC_X86_MAY_KEEP) ? first : NULL;
}

static bool depends_on(const struct lc_x86_insn *x86, const ZydisDecodedOperand *operand) {
  if (operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE))
    return true;
  return x86->info.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY && operand->size < 128 &&
         lc_reg_is_vector(lc_x86_operand_reg(operand));
}

static bool is_implied(const struct lc_x86_insn *x86, const ZydisDecodedOperand *operand) {
  if (operand->encoding == ZYDIS_OPERAND_ENCODING_MASK)
    return !lc_x86_is_masked(x86);
  return operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
         lc_x86_operand_reg(operand) == LC_X86_RSP &&
         (is_call_or_return(x86) || is_push_or_pop(x86));
}

static void add_operands(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  const ZydisDecodedOperand *merged = merged_operand(x86, insn);
  for (unsigned at = 0; at < x86->info.operand_count; at++) {
    const ZydisDecodedOperand *operand = &x86->all[at];
    if (is_implied(x86, operand))
      continue;
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
      lc_regs_add(&insn->writes, lc_x86_operand_reg(operand));
    if (operand != merged && depends_on(x86, operand))
      lc_regs_add(&insn->reads, lc_x86_operand_reg(operand));
  }
  if (merged)
    lc_add_merge(insn, lc_x86_operand_reg(merged));
}

// Whether it has two sources that are one register, and a result that leaves nothing of the old.
static bool has_equal_sources(const struct lc_x86_insn *x86) {
  if (x86->operand_count < 2 || lc_x86_is_masked(x86))
    return false;
  const ZydisDecodedOperand *a = x86->operands[x86->operand_count - 2];
  const ZydisDecodedOperand *b = x86->operands[x86->operand_count - 1];
  lc_reg reg = lc_x86_operand_reg(a);
  return reg && lc_x86_operand_reg(b) && a->reg.value == b->reg.value &&
         (a->size >= 32 || !lc_reg_is_general(reg));
}

static bool copies_register(const struct lc_x86_insn *x86) {
  return lc_x86_has(x86, LC_X86_COPIES) && !lc_x86_is_masked(x86) &&
         lc_x86_operand_reg(x86->operands[0]) && lc_x86_operand_reg(x86->operands[1]) &&
         x86->operands[0]->size >= 32;
}

// The last digit in the name of an FMA says which operand is added. FMA4 adds its fourth, and dot
// products that accumulate add their destination.
static lc_reg addend_of(const struct lc_x86_insn *x86, const struct lc_insn *insn) {
  const char *digits = strpbrk(insn->mnemonic, "12");
  unsigned at = 0;
  if (x86->info.meta.category == ZYDIS_CATEGORY_VFMA && digits)
    at = (unsigned)(digits[2] - '1');
  else if (x86->info.meta.category == ZYDIS_CATEGORY_FMA4)
    at = 3;
  else if (!lc_text_matches(insn->mnemonic, "vpdp* vdpbf* vpmadd52*"))
    return LC_REG_NONE;
  return at < x86->operand_count ? lc_x86_operand_reg(x86->operands[at]) : LC_REG_NONE;
}

void lc_x86_describe_registers(const struct lc_x86_insn *x86, struct lc_insn *insn) {
  if (insn->operation == LC_OP_NOP)
    return;
  add_operands(x86, insn);
  const ZydisAccessedFlags *flags = x86->info.cpu_flags;
  if (flags) {
    add_flags(&insn->reads, flags->tested);
    add_flags(&insn->writes, flags->modified | flags->set_0 | flags->set_1 | flags->undefined);
  }
  if (is_push_or_pop(x86)) {
    insn->writes_back = LC_X86_RSP;
    lc_regs_add(&insn->writes, LC_X86_RSP);
  }
  if (lc_x86_has(x86, LC_X86_CANCELS | LC_X86_FILLS) && has_equal_sources(x86)) {
    // All ones depend on nothing either, but take a port to make.
    insn->is_zero_idiom = lc_x86_has(x86, LC_X86_CANCELS);
    insn->reads = (struct lc_regs){0};
    insn->operation = LC_OP_MOVE;
  }
  if (insn->operation == LC_OP_FMA)
    insn->addend = addend_of(x86, insn);
  if (insn->operation == LC_OP_DIV && x86->operand_count)
    insn->divisor = lc_x86_operand_reg(x86->operands[x86->operand_count - 1]);
  insn->is_register_move = copies_register(x86);
}
