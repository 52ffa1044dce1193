// The x86-64 decoder, on Zydis. An outline takes only Zydis's minimal mode, which leaves the
// operands alone. This file has control flow and names; its neighbours describe the rest.
#include "isa/x86/x86.h"

#include "base/array.h"

struct state {
  ZydisDecoder minimal, full;
  // Filled on first use.
  struct lc_opcode_family families[ZYDIS_MNEMONIC_MAX_VALUE + 1];
  const char *features[ZYDIS_ISA_SET_MAX_VALUE + 1]; // "" for none
};

static void init(void *opaque, unsigned vector_bits) {
  (void)vector_bits;
  struct state *state = opaque;
  ZydisDecoderInit(&state->full, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  state->minimal = state->full;
  ZydisDecoderEnableMode(&state->minimal, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
}

static enum lc_control control_of(const ZydisDecodedInstruction *info) {
  bool is_direct = info->raw.imm[0].is_relative;
  switch (info->mnemonic) {
  case ZYDIS_MNEMONIC_JMP:
    return is_direct ? LC_CONTROL_JUMP : LC_CONTROL_INDIRECT_JUMP;
  case ZYDIS_MNEMONIC_CALL:
    return is_direct ? LC_CONTROL_CALL : LC_CONTROL_INDIRECT_CALL;
  case ZYDIS_MNEMONIC_RET:
  case ZYDIS_MNEMONIC_IRETQ:
  case ZYDIS_MNEMONIC_SYSRET:
    return LC_CONTROL_RETURN;
  case ZYDIS_MNEMONIC_UD0:
  case ZYDIS_MNEMONIC_UD1:
  case ZYDIS_MNEMONIC_UD2:
  case ZYDIS_MNEMONIC_INT3:
  case ZYDIS_MNEMONIC_HLT:
    return LC_CONTROL_TRAP;
  default:
    return is_direct ? LC_CONTROL_BRANCH : LC_CONTROL_NEXT;
  }
}

static struct lc_insn_brief brief_of(const ZydisDecodedInstruction *info, uint64_t address) {
  struct lc_insn_brief brief = {.length = info->length,
                                .control = control_of(info),
                                // lld fills the gaps between functions with int3.
                                .is_padding = info->mnemonic == ZYDIS_MNEMONIC_NOP ||
                                              info->mnemonic == ZYDIS_MNEMONIC_INT3};
  bool is_indirect =
      brief.control == LC_CONTROL_INDIRECT_JUMP || brief.control == LC_CONTROL_INDIRECT_CALL;
  bool is_rip_relative = info->raw.modrm.mod == 0 && info->raw.modrm.rm == 5;
  if (info->raw.imm[0].is_relative)
    brief.target = address + info->length + info->raw.imm[0].value.u;
  else if (is_indirect && is_rip_relative)
    brief.target = address + info->length + (uint64_t)info->raw.disp.value;
  return brief;
}

static bool decode_brief(void *opaque, const uint8_t *bytes, size_t size, uint64_t address,
                         struct lc_insn_brief *brief) {
  const struct state *state = opaque;
  ZydisDecodedInstruction info;
  if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&state->minimal, NULL, bytes, size, &info)))
    return false;
  *brief = brief_of(&info, address);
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

static bool decode(void *opaque, size_t size, struct lc_insn *insn) {
  struct state *state = opaque;
  struct lc_x86_insn x86;
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&state->full, insn->bytes, size, &x86.info, x86.all)))
    return false;
  x86.operand_count = 0;
  for (unsigned at = 0; at < x86.info.operand_count_visible; at++)
    if (x86.all[at].encoding != ZYDIS_OPERAND_ENCODING_MASK)
      x86.operands[x86.operand_count++] = &x86.all[at];
  if (!state->families[x86.info.mnemonic].patterns)
    state->families[x86.info.mnemonic] = lc_x86_family(x86.info.mnemonic);
  // movsd and cmpsd also name string instructions, which run for as long as a register says.
  x86.family = x86.info.meta.category == ZYDIS_CATEGORY_STRINGOP
                   ? lc_x86_family(ZYDIS_MNEMONIC_INVALID)
                   : state->families[x86.info.mnemonic];

  insn->brief = brief_of(&x86.info, insn->address);
  insn->mnemonic = ZydisMnemonicGetString(x86.info.mnemonic);
  insn->operation = x86.family.operation;
  describe_condition(&x86.info, insn);
  lc_x86_describe_elements(&x86, insn);
  lc_x86_describe_access(&x86, insn);
  lc_x86_describe_registers(&x86, insn);
  lc_x86_describe_effects(&x86, insn);
  return true;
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
};

static const char *extension(void *opaque, const struct lc_insn *insn) {
  struct state *state = opaque;
  ZydisDecodedInstruction info;
  // Compilers use tzcnt for any CPU, since an old one runs it as bsf.
  if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&state->minimal, NULL, insn->bytes,
                                                insn->brief.length, &info)) ||
      info.mnemonic == ZYDIS_MNEMONIC_TZCNT)
    return NULL;
  const char **feature = &state->features[info.meta.isa_set];
  for (size_t at = 0; !*feature && at < LC_COUNT_OF(extensions); at++)
    if (lc_name_matches(ZydisISASetGetString(info.meta.isa_set), extensions[at].sets))
      *feature = extensions[at].feature;
  if (!*feature)
    *feature = "";
  return **feature ? *feature : NULL;
}

static const char *reg_name(lc_reg reg, unsigned bits) {
  if (reg == LC_REG_NONE || reg >= LC_REG_FLAGS)
    return reg == LC_REG_FLAGS   ? "flags"
           : reg == LC_REG_CARRY ? "carry"
           : reg == LC_REG_X87   ? "st"
                                 : "none";
  int named;
  if (reg >= LC_REG_MASK)
    named = ZYDIS_REGISTER_K0 + reg - LC_REG_MASK;
  else if (reg >= LC_REG_VECTOR)
    named = lc_x86_vector_register(reg - LC_REG_VECTOR, bits);
  else if (bits == 8)
    named = reg < LC_X86_RSP ? ZYDIS_REGISTER_AL + reg - LC_X86_RAX
                             : ZYDIS_REGISTER_SPL + reg - LC_X86_RSP;
  else
    named = reg - LC_X86_RAX +
            (bits == 16   ? ZYDIS_REGISTER_AX
             : bits == 32 ? ZYDIS_REGISTER_EAX
                          : ZYDIS_REGISTER_RAX);
  return ZydisRegisterGetString((ZydisRegister)named);
}

static struct lc_abi abi(void) {
  struct lc_abi result = {.stack_pointer = LC_X86_RSP, .frame_pointer = LC_X86_RBP};
  lc_regs_add_range(&result.call_clobbered, LC_X86_RAX, 3);
  lc_regs_add_range(&result.call_clobbered, LC_X86_RSI, 6); // through r11
  lc_regs_add_range(&result.call_clobbered, LC_REG_VECTOR, LC_REG_COUNT - LC_REG_VECTOR);
  return result;
}

const struct lc_backend lc_x86_backend = {.state_size = sizeof(struct state),
                                          .init = init,
                                          .brief = decode_brief,
                                          .decode = decode,
                                          .extension = extension,
                                          .encode = lc_x86_encode,
                                          .reg_name = reg_name,
                                          .abi = abi};
