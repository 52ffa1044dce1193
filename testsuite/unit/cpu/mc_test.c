#include "cpu/demangle.h"
#include "cpu/mc/mc.h"
#include "unit.h"

static void aarch64_decodes_extensions_that_the_cpu_lacks(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_mc *mc = lc_mc_create(LC_ARCH_AARCH64, "neoverse-n1");
  assert_false(lc_mc_has_feature(mc, "sve"));
  assert_true(lc_mc_has_feature(mc, "neon"));
  struct lc_mc_insn insn;
  assert_true(lc_mc_decode(mc, (const uint8_t[]){0x20, 0x00, 0xe2, 0x65}, 4, &insn));
  assert_string_equal(lc_mc_opcode_name(mc, insn.opcode), "FMLA_ZPmZZ_D");
  assert_string_equal(lc_mc_text(mc, 0, &arena), "\tfmla\tz0.d, p0/m, z1.d, z2.d");
  assert_int_equal(insn.def_count, 1);
  assert_int_equal(insn.operands[2].tied_to, 0);
  assert_string_equal(lc_mc_register_name(mc, insn.operands[3].reg), "Z1");
  assert_false(lc_mc_decode(mc, (const uint8_t[]){0x20, 0x00}, 2, &insn));
  lc_mc_destroy(mc);
}

static void branch_targets_count_from_the_given_address(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_mc *mc = lc_mc_create(LC_ARCH_X86_64, NULL);
  struct lc_mc_insn insn;
  assert_true(lc_mc_decode(mc, (const uint8_t[]){0x75, 0xf0}, 2, &insn));
  assert_string_equal(lc_mc_text(mc, 0x1010, &arena), "\tjne\t0x1002");
  lc_mc_destroy(mc);
}

static void a_schedule_has_the_latency_and_the_late_input(void **state) {
  (void)state;
  struct lc_mc *mc = lc_mc_create(LC_ARCH_X86_64, "skylake");
  struct lc_mc_insn insn;
  const uint8_t imul_from_memory[] = {0x48, 0x0f, 0xaf, 0x07};
  assert_true(lc_mc_decode(mc, imul_from_memory, sizeof imul_from_memory, &insn));
  assert_true(insn.may_load);
  struct lc_mc_schedule schedule;
  assert_true(lc_mc_schedule(mc, &schedule));
  assert_int_equal(schedule.writes[0].latency, 8);
  assert_int_equal(schedule.advances[0].cycles, 5);
  assert_string_equal(lc_mc_resource(mc, schedule.uses[0].resource).name, "SKLPort1");
  lc_mc_destroy(mc);
}

static void only_mangled_symbols_change(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  assert_string_equal(lc_demangle("_ZN2ns1fEi", &arena), "ns::f(int)");
  assert_string_equal(lc_demangle("f", &arena), "f");
  assert_string_equal(lc_demangle("_Z", &arena), "_Z");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(aarch64_decodes_extensions_that_the_cpu_lacks),
      cmocka_unit_test(branch_targets_count_from_the_given_address),
      cmocka_unit_test(a_schedule_has_the_latency_and_the_late_input),
      cmocka_unit_test(only_mangled_symbols_change),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
