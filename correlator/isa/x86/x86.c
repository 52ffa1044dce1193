// The x86-64 decoder, on Zydis. A brief takes only the instruction's head, from heads.c. A full
// decode looks the mnemonic up in two tables, once each, and then fills in the instruction part by
// part: elements.c, operands.c and effects.c. This file has conditions and names.
#include "isa/x86/x86.h"

#include "isa/x86/heads.h"

#include <string.h>

struct state {
  ZydisDecoder full;
  struct lc_x86_heads heads;
  // Filled on first use.
  struct lc_opcode_family families[ZYDIS_MNEMONIC_MAX_VALUE + 1];
  const struct lc_x86_form *forms[ZYDIS_MNEMONIC_MAX_VALUE + 1];
  const char *features[ZYDIS_ISA_SET_MAX_VALUE + 1]; // "" for none
};

static void init(struct lc_decoder *decoder) {
  struct state *state = decoder->state = LC_NEW(&decoder->arena, struct state, 1);
  ZydisDecoderInit(&state->full, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  lc_x86_heads_init(&state->heads);

  decoder->abi = (struct lc_abi){.stack_pointer = LC_X86_RSP,
                                 .frame_pointer = LC_X86_RBP,
                                 .third_argument = lc_x86_reg(ZYDIS_REGISTER_RDX)};
  struct lc_regs *clobbered = &decoder->abi.call_clobbered;
  lc_regs_add_range(clobbered, LC_X86_RAX, 3); // rax, rcx and rdx
  lc_regs_add_range(clobbered, LC_X86_RSI, 6); // through r11
  lc_regs_add_range(clobbered, LC_REG_VECTOR, LC_REG_COUNT - LC_REG_VECTOR);
}

static bool decode_brief(struct lc_decoder *decoder, const uint8_t *bytes, size_t size,
                         uint64_t address, struct lc_insn_brief *brief) {
  struct state *state = decoder->state;
  struct lc_x86_head head;
  if (!lc_x86_head_at(&state->heads, bytes, size, &head))
    return false;
  *brief = lc_x86_brief_of(&head, bytes, address);
  return true;
}

// By the low four bits of the opcode. The names are objdump's: Zydis says jnz and jnle.
static const struct {
  enum lc_condition condition;
  const char *jump, *move, *set;
} conditions[16] = {
#define CONDITION(name, suffix) {LC_CONDITION_##name, "j" suffix, "cmov" suffix, "set" suffix}
    CONDITION(OTHER, "o"),          CONDITION(NOT_OTHER, "no"),     CONDITION(BELOW, "b"),
    CONDITION(ABOVE_EQUAL, "ae"),   CONDITION(EQUAL, "e"),          CONDITION(NOT_EQUAL, "ne"),
    CONDITION(BELOW_EQUAL, "be"),   CONDITION(ABOVE, "a"),          CONDITION(LESS, "s"),
    CONDITION(GREATER_EQUAL, "ns"), CONDITION(OTHER, "p"),          CONDITION(NOT_OTHER, "np"),
    CONDITION(LESS, "l"),           CONDITION(GREATER_EQUAL, "ge"), CONDITION(LESS_EQUAL, "le"),
    CONDITION(GREATER, "g"),
#undef CONDITION
};

static void describe_condition(const ZydisDecodedInstruction *info, struct lc_insn *insn) {
  unsigned code = info->opcode & 15;
  if (insn->brief.control == LC_CONTROL_BRANCH && info->opcode < 0x90) // not loop or jrcxz
    insn->mnemonic = conditions[code].jump;
  else if (info->meta.category == ZYDIS_CATEGORY_CMOV)
    insn->mnemonic = conditions[code].move;
  else if (info->meta.category == ZYDIS_CATEGORY_SETCC)
    insn->mnemonic = conditions[code].set;
  else
    return;
  insn->condition = conditions[code].condition;
}

static void describe_repetition(struct lc_decoder *decoder, const ZydisDecodedInstruction *info,
                                struct lc_insn *insn) {
  if (!(info->attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE)))
    return;
  insn->repeat_count = lc_x86_reg(ZYDIS_REGISTER_RCX);
  insn->mnemonic = lc_arena_printf(&decoder->arena, LC_REPEAT_PREFIX "%s", insn->mnemonic);
}

static bool decode_operands(const struct state *state, const uint8_t *bytes, size_t size,
                            struct lc_x86_insn *x86) {
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&state->full, bytes, size, &x86->info, x86->all)))
    return false;
  x86->operand_count = 0;
  for (unsigned at = 0; at < x86->info.operand_count_visible; at++)
    if (x86->all[at].encoding != ZYDIS_OPERAND_ENCODING_MASK)
      x86->operands[x86->operand_count++] = &x86->all[at];
  return true;
}

static bool decode(struct lc_decoder *decoder, size_t size, struct lc_insn *insn) {
  struct state *state = decoder->state;
  struct lc_x86_insn x86;
  if (!decode_operands(state, insn->bytes, size, &x86))
    return false;
  ZydisMnemonic mnemonic = x86.info.mnemonic;
  if (!state->forms[mnemonic]) {
    state->forms[mnemonic] = lc_x86_form(mnemonic);
    state->families[mnemonic] = lc_x86_family(mnemonic);
  }
  x86.form = state->forms[mnemonic];
  x86.family = state->families[mnemonic];
  // movsd and cmpsd also name string instructions, which run for as long as a register says.
  if (x86.info.meta.category == ZYDIS_CATEGORY_STRINGOP)
    x86.family = lc_x86_family(ZYDIS_MNEMONIC_INVALID);

  struct lc_x86_head head = lc_x86_head_of(&x86.info);
  insn->brief = lc_x86_brief_of(&head, insn->bytes, insn->address);
  insn->mnemonic = ZydisMnemonicGetString(mnemonic);
  insn->operation = x86.family.operation;
  describe_condition(&x86.info, insn);
  lc_x86_describe_elements(&x86, insn);
  lc_x86_describe_access(&x86, insn);
  lc_x86_describe_registers(&x86, insn);
  lc_x86_describe_effects(&x86, insn);
  describe_repetition(decoder, &x86.info, insn);
  return true;
}

// The last letter of a condition's name tells: js, cmovno, setp.
static uint16_t tested_flag_of(const struct lc_insn *insn) {
  static const uint16_t flags[UINT8_MAX + 1] = {
      ['s'] = LC_FLAG_SIGN, ['o'] = LC_FLAG_OVERFLOW, ['p'] = LC_FLAG_PARITY};
  if (!lc_regs_have(insn->reads, LC_REG_FLAGS))
    return 0;
  return flags[(uint8_t)insn->mnemonic[strlen(insn->mnemonic) - 1]];
}

static bool leaves_vectors(const struct lc_insn *insn) {
  if (!insn->is_simd)
    return false;
  bool is_on_stack = insn->access.base == LC_X86_RSP || insn->access.base == LC_X86_RBP;
  return insn->access.is_gather || lc_regs_have(insn->writes, LC_REG_FLAGS) ||
         lc_reg_is_general(lc_regs_next(insn->writes, LC_REG_NONE)) ||
         (insn->access.stores && is_on_stack && strstr(insn->mnemonic, "movdq"));
}

static struct lc_semantics semantics(struct lc_decoder *decoder, struct lc_insn *insn) {
  (void)decoder;
  return (struct lc_semantics){tested_flag_of(insn), .leaves_vectors = leaves_vectors(insn)};
}

static bool vector_effect(struct lc_decoder *decoder, const struct lc_insn *insn,
                          struct lc_vector_effect *effect) {
  struct lc_x86_insn x86;
  return decode_operands(decoder->state, insn->bytes, insn->brief.length, &x86) &&
         lc_x86_vector_effect(&x86, insn, effect);
}

// Zydis's instruction sets, and LLVM's names for them. The first match counts.
static const struct {
  const char *sets, *feature;
} extensions[] = {
    {"SSE3 SSE3X87", "sse3"},
    {"SSSE3*", "ssse3"},
    {"SSE4", "sse4.1"},
    {"SSE42", "sse4.2"},
    {"SSE4A", "sse4a"},
    {"POPCNT", "popcnt"},
    {"LZCNT", "lzcnt"},
    {"MOVBE", "movbe"},
    {"BMI1", "bmi"},
    {"BMI2", "bmi2"},
    {"ADOX_ADCX", "adx"},
    {"AES AVXAES", "aes"},
    {"PCLMULQDQ", "pclmul"},
    {"SHA", "sha"},
    {"*VAES*", "vaes"},
    {"*VPCLMULQDQ*", "vpclmulqdq"},
    {"*GFNI*", "gfni"},
    {"AVX", "avx"},
    {"AVX2 AVX2GATHER", "avx2"},
    {"AVX_VNNI", "avxvnni"},
    {"F16C", "f16c"},
    {"FMA", "fma"},
    {"FMA4", "fma4"},
    {"XOP", "xop"},
    {"TBM", "tbm"},
    {"AVX512F_128 AVX512F_256", "avx512vl"},
    {"AVX512BW*", "avx512bw"},
    {"AVX512CD*", "avx512cd"},
    {"AVX512DQ*", "avx512dq"},
    {"AVX512_BF16*", "avx512bf16"},
    {"AVX512_BITALG*", "avx512bitalg"},
    {"AVX512_FP16*", "avx512fp16"},
    {"AVX512_IFMA*", "avx512ifma"},
    {"AVX512_VBMI2*", "avx512vbmi2"},
    {"AVX512_VBMI*", "avx512vbmi"},
    {"AVX512_VNNI*", "avx512vnni"},
    {"AVX512_VP2INTERSECT*", "avx512vp2intersect"},
    {"AVX512_VPOPCNTDQ*", "avx512vpopcntdq"},
    {"AVX512*", "avx512f"},
    {"AMX*", "amx-tile"},
    {"*", ""},
};

static const char *extension(struct lc_decoder *decoder, const struct lc_insn *insn) {
  struct state *state = decoder->state;
  struct lc_x86_head head;
  if (!lc_x86_head_at(&state->heads, insn->bytes, insn->brief.length, &head))
    return NULL;
  const char **feature = &state->features[head.isa_set];
  for (size_t at = 0; !*feature; at++)
    if (lc_text_matches(ZydisISASetGetString(head.isa_set), extensions[at].sets))
      *feature = extensions[at].feature;
  return **feature ? *feature : NULL;
}

static int general_register(int number, unsigned bits) {
  if (bits == 8) // Zydis lists ah to bh between bl and spl
    return number < 4 ? ZYDIS_REGISTER_AL + number : ZYDIS_REGISTER_SPL + number - 4;
  if (bits == 16)
    return ZYDIS_REGISTER_AX + number;
  return (bits == 32 ? ZYDIS_REGISTER_EAX : ZYDIS_REGISTER_RAX) + number;
}

static const char *reg_name(lc_reg reg, unsigned bits) {
  static const char *const special[LC_REG_COUNT] = {[LC_REG_NONE] = "none",
                                                    [LC_REG_FLAGS] = "flags",
                                                    [LC_REG_CARRY] = "carry",
                                                    [LC_REG_X87] = "st"};
  if (special[reg])
    return special[reg];
  if (lc_reg_is_general(reg))
    return ZydisRegisterGetString(general_register(reg - LC_REG_GENERAL, bits));
  if (lc_reg_is_vector(reg))
    return ZydisRegisterGetString(lc_x86_vector_register(reg - LC_REG_VECTOR, bits));
  return ZydisRegisterGetString(ZYDIS_REGISTER_K0 + reg - LC_REG_MASK);
}

const struct lc_backend lc_x86_backend = {init,          decode_brief, decode,    extension,
                                          lc_x86_encode, reg_name,     semantics, vector_effect};
