#include "base/array.h"
#include "base/libfunc.h"
#include "unit.h"

static void symbols_lead_to_their_scalar_function(void **state) {
  (void)state;
  static const struct {
    const char *symbol, *scalar;
    unsigned element_bits, lanes;
  } cases[] = {
      {"sin", "sin", 64, 1},
      {"erf", "erf", 64, 1},
      {"erff", "erff", 32, 1},
      {"sinf64", "sin", 64, 1},
      {"sinf32", "sinf", 32, 1},
      {"sinf32x", "sin", 64, 1},
      {"__sin_fma", "sin", 64, 1},
      {"__expf_finite", "expf", 32, 1},
      {"__ieee754_exp_fma", "exp", 64, 1},
      {"_ZGVdN4v_sin", "sin", 64, 4},
      {"_ZGVeN16vv_powf", "powf", 32, 16},
      {"_ZGVbN2v___exp_finite", "exp", 64, 2},
      {"_ZGVsNxvl8l8_sincos", "sincos", 64, 0},
      {"_ZGVbN4vu__Z5scalefi", "_Z5scalefi", 0, 4},
      {"__svml_exp2", "exp", 64, 2},
      {"__svml_exp22", "exp2", 64, 2},
      {"__svml_log102", "log10", 64, 2},
      {"__svml_log2f16", "log2f", 32, 16},
      {"__svml_sin4_ha", "sin", 64, 4},
      {"vmldLn2", "log", 64, 2},
      {"vmlsLog104", "log10f", 32, 4},
      {"vmldAtan2", "atan", 64, 2},
      {"amd_vrs8_expf", "expf", 32, 8},
      {"__vrd2_log2", "log2", 64, 2},
      {"armpl_vatan2q_f32", "atan2f", 32, 4},
      {"armpl_svsinh_f64_x", "sinh", 64, 0},
      {"Sleef_sind4_u10avx2", "sin", 64, 4},
      {"Sleef_erffx_u10sve", "erff", 32, 0},
      // These only look alike.
      {"single", "single", 0, 1},
      {"log_message", "log_message", 0, 1},
      {"vprintf", "vprintf", 0, 1},
      {"_ZGVZ4mainE5table", "_ZGVZ4mainE5table", 0, 1},
      {"_ZGV", "_ZGV", 0, 1},
  };
  for (size_t at = 0; at < LC_COUNT_OF(cases); at++) {
    struct lc_libfunc function = lc_libfunc_of(cases[at].symbol);
    assert_string_equal(function.scalar, cases[at].scalar);
    assert_int_equal(function.element_bits, cases[at].element_bits);
    assert_int_equal(function.lanes, cases[at].lanes);
    assert_int_equal(function.is_vector, cases[at].lanes != 1);
  }
}

static void only_scalar_forms_are_among_names(void **state) {
  (void)state;
  assert_true(lc_libfunc_is_among("__sqrtf_finite", "sqrt sqrtf"));
  assert_false(lc_libfunc_is_among("__svml_sqrt4", "sqrt sqrtf"));
  assert_false(lc_libfunc_is_among(NULL, "sqrt sqrtf"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(symbols_lead_to_their_scalar_function),
      cmocka_unit_test(only_scalar_forms_are_among_names),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
