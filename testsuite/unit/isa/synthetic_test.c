// A synthetic instruction must decode to one of the kind that was asked for.
#include "isa/isa.h"
#include "unit.h"

static void check_synthetic(struct lc_decoder *decoder, struct lc_synthetic_insn synthetic) {
  LC_SCRATCH(arena);
  const struct lc_insn *insn = lc_insn_synthesize(decoder, synthetic, &arena);
  assert_non_null(insn);
  assert_int_equal(insn->operation, synthetic.operation);
  assert_int_equal(insn->lanes * insn->element_bits, synthetic.lanes * synthetic.element_bits);
  assert_int_equal(insn->access.loads, synthetic.loads);
  assert_int_equal(insn->access.stores, synthetic.stores);
  if (synthetic.operation >= LC_OP_ADD_SUB && synthetic.operation <= LC_OP_SQRT) {
    assert_int_equal(insn->is_float, synthetic.is_float);
    assert_int_equal(insn->element_bits, synthetic.element_bits);
  }
}

static void check_width(enum lc_arch arch, unsigned bits) {
  static const enum lc_operation floats[] = {
      LC_OP_MOVE,    LC_OP_ADD_SUB, LC_OP_MUL,        LC_OP_FMA,
      LC_OP_DIV,     LC_OP_SQRT,    LC_OP_RECIPROCAL, LC_OP_RECIPROCAL_SQRT,
      LC_OP_MIN_MAX, LC_OP_LOGIC,   LC_OP_SHUFFLE,    LC_OP_CONVERT};
  static const enum lc_operation integers[] = {LC_OP_ADD_SUB, LC_OP_MUL, LC_OP_FMA, LC_OP_MIN_MAX,
                                               LC_OP_SHIFT};
  struct lc_decoder *decoder;
  assert_null(lc_decoder_create(arch, bits, &decoder));
  for (unsigned size = 32; size <= 64; size *= 2) {
    for (size_t at = 0; at < LC_COUNT_OF(floats); at++)
      check_synthetic(
          decoder, (struct lc_synthetic_insn){floats[at], true, size, bits / size, false, false});
    check_synthetic(decoder,
                    (struct lc_synthetic_insn){LC_OP_MOVE, false, size, bits / size, true, false});
    check_synthetic(decoder,
                    (struct lc_synthetic_insn){LC_OP_MOVE, false, size, bits / size, false, true});
  }
  for (size_t at = 0; at < LC_COUNT_OF(integers); at++)
    check_synthetic(decoder,
                    (struct lc_synthetic_insn){integers[at], false, 32, bits / 32, false, false});
  check_synthetic(decoder, (struct lc_synthetic_insn){LC_OP_MOVE, false, 64, 1, true, false});
  check_synthetic(decoder, (struct lc_synthetic_insn){LC_OP_MOVE, false, 64, 1, false, true});
  lc_decoder_destroy(decoder);
}

static void every_width_has_its_instructions(void **state) {
  (void)state;
  for (unsigned bits = 128; bits <= 512; bits *= 2) {
    check_width(LC_ARCH_X86_64, bits);
    check_width(LC_ARCH_AARCH64, bits);
  }
}

static void x86_has_no_vector_integer_division(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_decoder *decoder;
  assert_null(lc_decoder_create(LC_ARCH_X86_64, 0, &decoder));
  struct lc_synthetic_insn synthetic = {.operation = LC_OP_DIV, .element_bits = 32, .lanes = 8};
  assert_null(lc_insn_synthesize(decoder, synthetic, &arena));
  lc_decoder_destroy(decoder);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_width_has_its_instructions),
                                     cmocka_unit_test(x86_has_no_vector_integer_division)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
