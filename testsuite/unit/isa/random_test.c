// Whatever the bytes, a decoder gives an instruction that later stages can trust, or none.
#include "isa/isa.h"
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
    assert_true(lc_decode_brief(decoder, bytes, sizeof words, 0x1000, &brief));
    assert_int_equal(brief.length, insn.brief.length);
  }
  assert_true(decoded > 20000);
  lc_decoder_destroy(decoder);
}

static void any_bytes_are_safe(void **state) {
  (void)state;
  decode_random_bytes(LC_ARCH_X86_64);
  decode_random_bytes(LC_ARCH_AARCH64);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(any_bytes_are_safe)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
