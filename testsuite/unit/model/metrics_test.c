#include "base/text.h"
#include "model/counted_loop.h"
#include "model/metrics.h"
#include "model/metrics_table.h"
#include "unit.h"

#include <math.h>

#define assert_figure(figure, expected) assert_true(fabs((figure) - (expected)) < 0.01)

static struct lc_metrics x86_metrics(const char *body, int step) {
  LISTING(listing, LC_ARCH_X86_64, "znver5");
  struct lc_trace trace = counted_loop(&listing, body, step);
  return lc_metrics_of(&trace, listing.cpu);
}

static void a_vector_built_from_scalars_is_poorly_vectorized(void **state) {
  (void)state;
  struct lc_metrics metrics =
      x86_metrics("mov (%rbx,%rax,8), %rcx;   vmovsd (%rsi,%rcx,8), %xmm1\n"
                  "mov 8(%rbx,%rax,8), %rcx;  vmovhpd (%rsi,%rcx,8), %xmm1, %xmm1\n"
                  "mov 16(%rbx,%rax,8), %rcx; vmovsd (%rsi,%rcx,8), %xmm2\n"
                  "mov 24(%rbx,%rax,8), %rcx; vmovhpd (%rsi,%rcx,8), %xmm2, %xmm2\n"
                  "vinsertf128 $1, %xmm2, %ymm1, %ymm1; vfmadd231pd (%rdi,%rax,8), %ymm1, %ymm0",
                  4);
  assert_figure(metrics.instructions, 13);
  assert_figure(metrics.loads, 9);
  assert_figure(metrics.bytes_loaded, 96);
  assert_figure(metrics.flop_fma, 4);
  assert_figure(metrics.flop, 8);
  assert_figure(metrics.shuffles, 3);
  assert_figure(metrics.scalar_integer, 4);
  assert_figure(metrics.vectorization_ratio[LC_WORK_ALL], 33.33);
  assert_figure(metrics.vectorization_ratio[LC_WORK_LOAD], 20);
  assert_figure(metrics.vector_efficiency[LC_WORK_ALL], 20.83);
  assert_figure(metrics.vector_efficiency[LC_WORK_FMA], 50);
  assert_figure(metrics.vectorization_ratio[LC_WORK_FLOAT], 100.0 / 3);
  assert_true(isnan(metrics.vectorization_ratio[LC_WORK_INTEGER])); // its integers are addresses
  assert_true(isnan(metrics.vectorization_ratio[LC_WORK_STORE]));
  assert_figure(metrics.streams[LC_STRIDE_UNIT], 2);
  assert_figure(metrics.streams[LC_STRIDE_INDIRECT], 1);
  assert_figure(metrics.array_access_efficiency, 66.67);
  assert_figure(metrics.general_registers, 6);
  assert_figure(metrics.vector_registers_128, 1);
  assert_figure(metrics.vector_registers_256, 2);
}

static void whole_register_moves_do_not_make_scalar_code_vectorized(void **state) {
  (void)state;
  struct lc_metrics metrics =
      x86_metrics("pxor %xmm1, %xmm1; cvtsi2ss (%rdi,%rax,4), %xmm1\n"
                  "movaps %xmm1, %xmm2; andps (%rsi), %xmm2; addss %xmm2, %xmm0",
                  1);
  assert_figure(metrics.vectorization_ratio[LC_WORK_ALL], 0);
  assert_figure(metrics.vector_efficiency[LC_WORK_ALL], 6.25);
  assert_figure(metrics.conversions, 1);
}

static void a_stride_is_one_if_the_accesses_together_leave_no_gap(void **state) {
  (void)state;
  struct lc_metrics metrics = x86_metrics(
      "addsd -8(%rdi,%rax,8), %xmm0; addsd (%rdi,%rax,8), %xmm0\n" // both halves of each pair
      "addsd (%rsi,%rax,8), %xmm0; addsd 16(%rsi,%rax,8), %xmm0\n" // one half, twice
      "addpd 8(%rdx,%rax,8), %xmm1; addsd (%rbx), %xmm0\n"
      "addsd 8(%rsp), %xmm0; movsd %xmm0, 8(%rsp); addsd 16(%rsp), %xmm0",
      -2);
  assert_figure(metrics.streams[LC_STRIDE_UNIT], 2);
  assert_figure(metrics.streams[LC_STRIDE_CONSTANT], 1);
  assert_figure(metrics.streams[LC_STRIDE_ZERO], 1);
  assert_figure(metrics.stack_references, 2);
  assert_figure(metrics.stack_loads, 2);
  assert_figure(metrics.stack_stores, 1);
}

static void sve_counts_by_the_vector_length_of_the_cpu(void **state) {
  (void)state;
  LISTING(listing, LC_ARCH_AARCH64, "neoverse-v1");
  struct lc_trace trace =
      counted_loop(&listing,
                   "ld1w z0.s, p0/z, [x1, x0, lsl 2]; fmla z1.s, p0/m, z0.s, z0.s\n"
                   "fsqrt z0.s, p0/m, z0.s; st1w z0.s, p0, [x2, x0, lsl 2]\n"
                   "whilelo p0.s, x0, x3",
                   8);
  struct lc_metrics metrics = lc_metrics_of(&trace, listing.cpu);
  assert_figure(metrics.bytes_stored, 32);
  assert_figure(metrics.flop_sqrt, 8);
  assert_figure(metrics.expensive_fp, 1);
  assert_figure(metrics.arithmetic_intensity, 24.0 / 64);
  assert_figure(metrics.vector_efficiency[LC_WORK_ALL], 100);
  assert_true(isnan(metrics.flop_per_cycle));
  lc_metrics_set_cycles(&metrics, listing.cpu, 4);
  assert_figure(metrics.flop_per_cycle, 6);
  assert_figure(metrics.bytes_per_cycle, 16);
  assert_figure(metrics.percent_of_peak, 100 * 3.0 / 16); // floats are half as dear as doubles
}

static void the_table_reaches_each_metric_under_a_key_of_its_own(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_metrics metrics = x86_metrics("vmovups %ymm0, (%rdi,%rax,4)", 8);
  struct lc_strings keys = {0};
  LC_EACH (metric, lc_metric_table) {
    assert_false(lc_strings_contain(&keys, metric->key));
    LC_PUSH(&arena, &keys, metric->key);
    if (lc_text_equal(metric->key, "vector_efficiency_store"))
      assert_figure(lc_metric_value(metric, &metrics), 50);
  }
  assert_true(lc_strings_contain(&keys, "vector_efficiency_store"));
  assert_int_equal(keys.count, sizeof metrics / sizeof(double) - 1); // all but flop_as_double
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_vector_built_from_scalars_is_poorly_vectorized),
      cmocka_unit_test(whole_register_moves_do_not_make_scalar_code_vectorized),
      cmocka_unit_test(a_stride_is_one_if_the_accesses_together_leave_no_gap),
      cmocka_unit_test(sve_counts_by_the_vector_length_of_the_cpu),
      cmocka_unit_test(the_table_reaches_each_metric_under_a_key_of_its_own),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
