// Whatever the bytes, a decoder gives an instruction that later stages can trust, or none.
#include "isa/semantics.h"
#include "unit.h"

static uint64_t next_random(uint64_t *seed) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return *seed ^ *seed >> 29;
}

static void check_sane(const struct lc_insn *insn) {
  assert_true(insn->lanes >= 1 && insn->element_bits >= 8);
  assert_int_equal(lc_regs_next(insn->reads, LC_REG_COUNT - 1), LC_REG_NONE);
  assert_int_equal(lc_regs_next(insn->writes, LC_REG_COUNT - 1), LC_REG_NONE);
  assert_true(!insn->merges || lc_regs_have(insn->reads, insn->merges));
  assert_true(!insn->writes_back || lc_regs_have(insn->writes, insn->writes_back));
  for (unsigned at = 0; at < insn->effect_count; at++) {
    struct lc_operand to = insn->effects[at].to;
    assert_true(to.kind != LC_OPERAND_REGISTER || lc_regs_have(insn->writes, to.reg));
    assert_true(to.kind != LC_OPERAND_MEMORY || insn->access.stores);
  }
}

static void decode_random_bytes(enum lc_arch arch) {
  struct lc_decoder *decoder;
  assert_null(lc_decoder_create(arch, 256, &decoder));
  uint64_t seed = 1;
  unsigned decoded = 0;
  for (unsigned round = 0; round < 100000; round++) {
    uint64_t words[2] = {next_random(&seed), next_random(&seed)};
    const uint8_t *bytes = (const uint8_t *)words;
    struct lc_insn insn;
    struct lc_insn_brief brief;
    if (!lc_decode(decoder, bytes, sizeof words, 0x1000, &insn))
      continue;
    decoded++;
    check_sane(&insn);
    // A brief may come from the cache of earlier ones, and a full decode never does.
    assert_true(lc_decode_brief(decoder, bytes, sizeof words, 0x1000, &brief));
    assert_int_equal(brief.length, insn.brief.length);
    assert_int_equal(brief.control, insn.brief.control);
    assert_int_equal(brief.target, insn.brief.target);
    assert_int_equal(brief.is_padding, insn.brief.is_padding);
    assert_false(lc_decode_brief(decoder, bytes, brief.length - 1U, 0x1000, &brief));
  }
  assert_true(decoded > 20000);
  lc_decoder_destroy(decoder);
}

// What the emulator's arrays and shifts rely on.
static bool is_sane_on_vectors(const struct lc_insn *insn, const struct lc_vector_effect *effect) {
  const struct lc_vector_operand operands[] = {effect->to, effect->a,    effect->b,
                                               effect->c,  effect->mask, effect->otherwise};
  for (size_t at = 0; at < LC_COUNT_OF(operands); at++)
    if (operands[at].bytes > LC_VECTOR_BYTES || operands[at].reg >= LC_REG_FLAGS ||
        (operands[at].reg && !lc_reg_is_general(operands[at].reg) &&
         operands[at].reg < LC_REG_VECTOR))
      return false;
  for (size_t at = 0; at < effect->to.bytes; at++)
    if (effect->sources[at] > LC_ZERO_BYTE)
      return false;
  bool has_lanes = effect->kind != LC_VECTOR_SHUFFLE || effect->mask.kind;
  if (!effect->lane_bytes || (has_lanes && effect->lane_bytes > 8))
    return false;
  if (effect->kind == LC_VECTOR_GATHER || effect->kind == LC_VECTOR_COMPARE)
    return insn->lanes * effect->lane_bytes <= LC_VECTOR_BYTES;
  return true;
}

// Random bytes seldom start as vector instructions do, so the starts of SSE, VEX and EVEX are
// forced on them, with the bits that are mostly unused.
static void any_vector_instruction_is_safe(void **state) {
  (void)state;
  static const struct {
    uint32_t mask, bits;
  } starts[] = {
      {0xff, 0x0f},         {0xffff, 0x0f66},        {0xffff, 0x0ff3}, {0xffffff, 0x380f66},
      {0xffffff, 0x3a0f66}, {0x781cff, 0x7800c4},    {0x1cff, 0xc4},   {0xff, 0xc5},
      {0xffff, 0x0ff2},     {0x087c0cff, 0x087c0062}};
  LC_SCRATCH(scratch);
  struct lc_decoder *decoder;
  assert_null(lc_decoder_create(LC_ARCH_X86_64, 512, &decoder));
  uint64_t seed = 1;
  unsigned described = 0;
  for (unsigned round = 0; round < 200000; round++) {
    size_t start = LC_MIN(round % 14, LC_COUNT_OF(starts) - 1);
    uint64_t words[2] = {next_random(&seed), next_random(&seed)};
    words[0] = (words[0] & ~(uint64_t)starts[start].mask) | starts[start].bits;
    struct lc_insn insn;
    if (!lc_decode(decoder, (const uint8_t *)words, sizeof words, 0x1000, &insn))
      continue;
    const struct lc_vector_effect *effect = lc_insn_vector_effect(decoder, &insn, &scratch);
    described += effect != NULL;
    if (effect && !is_sane_on_vectors(&insn, effect))
      fail_msg("%s, in round %u", insn.mnemonic, round);
  }
  assert_true(described > 5000);
  lc_decoder_destroy(decoder);
}

static void any_bytes_are_safe(void **state) {
  (void)state;
  decode_random_bytes(LC_ARCH_X86_64);
  decode_random_bytes(LC_ARCH_AARCH64);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(any_bytes_are_safe),
                                     cmocka_unit_test(any_vector_instruction_is_safe)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
