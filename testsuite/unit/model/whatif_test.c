#include "model/counted_loop.h"
#include "model/whatif.h"
#include "unit.h"

#include <math.h>

#define assert_near(figure, expected) assert_true(fabs((figure) / (expected) - 1) < 0.05)

struct outcome {
  double now, stalls, cycles[LC_WHATIF_COUNT];
};

static struct outcome try_on(enum lc_arch arch, const char *cpu, const char *body, int step) {
  LISTING(listing, arch, cpu);
  struct lc_trace trace = counted_loop(&listing, body, step);
  struct lc_timing timing = lc_model_loop(listing.model, &trace, &listing.arena);
  struct lc_whatif_subject subject = {listing.cpu, listing.model, listing.decoder, &trace, &timing};
  struct outcome outcome = {.now = timing.cycles, .stalls = timing.stall_cycles};
  for (enum lc_whatif whatif = 0; whatif < LC_WHATIF_COUNT; whatif++)
    outcome.cycles[whatif] = lc_whatif_cycles(&subject, whatif);
  return outcome;
}

static struct outcome try_x86(const char *cpu, const char *body, int step) {
  return try_on(LC_ARCH_X86_64, cpu, body, step);
}

static double gain_of_vectors(const char *cpu, const char *body, int step) {
  struct outcome outcome = try_x86(cpu, body, step);
  return outcome.now / outcome.cycles[LC_WHATIF_FULLY_VECTORIZED];
}

// The same loop, written with full vectors, is the measure.
static void widening_costs_what_the_wide_loop_does(void **state) {
  (void)state;
  const char *scalar = "vmovsd (%rdi,%rax,8), %xmm0; vdivsd (%rsi,%rax,8), %xmm0, %xmm0\n"
                       "vmovsd %xmm0, (%rdx,%rax,8)";
  const char *wide = "vmovupd (%rdi,%rax,8), %zmm0; vdivpd (%rsi,%rax,8), %zmm0, %zmm0\n"
                     "vmovupd %zmm0, (%rdx,%rax,8)";
  const char *cpus[] = {"skylake-avx512", "znver4", "znver5"};
  for (size_t at = 0; at < LC_COUNT_OF(cpus); at++) {
    struct outcome vectors = try_x86(cpus[at], wide, 8);
    assert_near(try_x86(cpus[at], scalar, 1).cycles[LC_WHATIF_FULLY_VECTORIZED], vectors.now / 8);
    assert_near(vectors.cycles[LC_WHATIF_FULLY_VECTORIZED], vectors.now);
  }
  assert_true(gain_of_vectors("skylake-avx512", scalar, 1) < 2.1); // its divider is 128 bits wide
}

static void aarch64_widens_to_neon_or_sve(void **state) {
  (void)state;
  const char *scalar = "ldr d0, [x1, x0]; fsqrt d0, d0; str d0, [x2, x0]";
  const char *neon = "ldr q0, [x1, x0]; fsqrt v0.2d, v0.2d; str q0, [x2, x0]";
  const char *sve = "ld1d z0.d, p0/z, [x1, x0, lsl 3]; fsqrt z0.d, p0/m, z0.d\n"
                    "st1d z0.d, p0, [x2, x0, lsl 3]";
  const struct {
    const char *cpu, *wide;
    int step, lanes;
  } cases[] = {{"neoverse-n1", neon, 16, 2}, {"neoverse-v1", sve, 4, 4}};
  for (size_t at = 0; at < LC_COUNT_OF(cases); at++) {
    struct outcome narrow = try_on(LC_ARCH_AARCH64, cases[at].cpu, scalar, 8);
    struct outcome wide = try_on(LC_ARCH_AARCH64, cases[at].cpu, cases[at].wide, cases[at].step);
    double without_stalls = (narrow.now - narrow.stalls) / narrow.now;
    assert_near(narrow.cycles[LC_WHATIF_FULLY_VECTORIZED] * without_stalls,
                (wide.now - wide.stalls) / cases[at].lanes);
  }
}

static void a_reduction_shrinks(void **state) {
  (void)state;
  const char *reductions[] = {
      "vmovsd (%rdi,%rax,8), %xmm1; vfmadd231sd (%rsi,%rax,8), %xmm1, %xmm0",
      "vmovsd (%rdi,%rax,8), %xmm1; vfmadd213sd %xmm0, %xmm2, %xmm1; vmovapd %xmm1, %xmm0",
      "vmulsd (%rdi,%rax,8), %xmm0, %xmm0",
      "vmovsd (%rsi), %xmm0; vaddsd (%rdi,%rax,8), %xmm0, %xmm0; vmovsd %xmm0, (%rsi)",
  };
  for (size_t at = 0; at < LC_COUNT_OF(reductions); at++)
    assert_near(gain_of_vectors("znver5", reductions[at], 1), 8);
}

static void any_other_recurrence_stays(void **state) {
  (void)state;
  const char *recurrences[] = {
      "vaddsd (%rdi,%rax,8), %xmm0, %xmm0; vmovsd %xmm0, (%rsi,%rax,8)", // a running sum
      "vfmadd213sd (%rdi,%rax,8), %xmm1, %xmm0",                         // Horner's rule
      "vmulsd %xmm1, %xmm0, %xmm0; vaddsd (%rdi,%rax,8), %xmm0, %xmm0",
      "vmovsd -8(%rdi,%rax,8), %xmm0; vaddsd %xmm1, %xmm0, %xmm0; vmovsd %xmm0, (%rdi,%rax,8)",
      "xor (%rdi,%rax,8), %rcx; imul %rdx, %rcx",
      "mov (%rcx), %rcx; vaddsd 8(%rcx), %xmm0, %xmm0",
  };
  for (size_t at = 0; at < LC_COUNT_OF(recurrences); at++)
    assert_near(gain_of_vectors("znver5", recurrences[at], 1), 1);
}

static void scattered_elements_are_still_loaded_one_by_one(void **state) {
  (void)state;
  const char *copy = "vmovsd (%rsi,%rax,8), %xmm0; vmovsd %xmm0, (%rdi,%rax,8)";
  const char *gather = "mov (%rdx,%rax,8), %rcx; vmovsd (%rsi,%rcx,8), %xmm0\n"
                       "vmovsd %xmm0, (%rdi,%rax,8)";
  assert_true(gain_of_vectors("znver5", copy, 1) > 4);
  assert_true(gain_of_vectors("znver5", gather, 1) < 2.5);
  assert_true(gain_of_vectors("znver5", copy, 16) < 2.5);
}

static void removing_a_step_makes_no_new_recurrence(void **state) {
  (void)state;
  struct outcome outcome = try_x86("znver3",
                                   "movsd (%rdi,%rax,8), %xmm0; mulsd %xmm1, %xmm0\n"
                                   "imul $3, %rax, %rcx; imul $5, %rax, %rdx; imul $7, %rax, %rsi",
                                   1);
  assert_near(outcome.now, 3);
  assert_near(outcome.cycles[LC_WHATIF_NO_SCALAR_INTEGER], 1);
  assert_near(outcome.cycles[LC_WHATIF_ONLY_FP_ARITHMETIC], 1);
  assert_near(outcome.cycles[LC_WHATIF_FP_VECTORIZED], 3);
  assert_near(outcome.cycles[LC_WHATIF_NO_DEPENDENCY], 3);
}

static void the_next_bound_takes_over(void **state) {
  (void)state;
  struct outcome outcome = try_x86("znver3", "vfmadd231sd (%rdi,%rax,8), %xmm1, %xmm0", 1);
  assert_near(outcome.now, 4);
  assert_near(outcome.cycles[LC_WHATIF_NO_DEPENDENCY], 1);
  assert_true(outcome.cycles[LC_WHATIF_NEXT_BOTTLENECK] <= 1);
  assert_near(outcome.cycles[LC_WHATIF_FP_VECTORIZED], 1);
}

static void nothing_is_promised_about_a_call(void **state) {
  (void)state;
  struct outcome outcome = try_x86("znver3", "vaddsd %xmm1, %xmm0, %xmm0; call *%rbx", 1);
  for (enum lc_whatif whatif = 0; whatif < LC_WHATIF_COUNT; whatif++)
    assert_true(isnan(outcome.cycles[whatif]));
}

static void a_loop_is_not_asked_to_drop_all_of_its_work(void **state) {
  (void)state;
  struct outcome outcome = try_x86("znver3", "xor (%rdi,%rax,8), %rcx; imul %rdx, %rcx", 1);
  assert_true(isnan(outcome.cycles[LC_WHATIF_NO_SCALAR_INTEGER]));
  assert_true(isnan(outcome.cycles[LC_WHATIF_ONLY_FP_ARITHMETIC]));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(widening_costs_what_the_wide_loop_does),
      cmocka_unit_test(aarch64_widens_to_neon_or_sve),
      cmocka_unit_test(a_reduction_shrinks),
      cmocka_unit_test(any_other_recurrence_stays),
      cmocka_unit_test(scattered_elements_are_still_loaded_one_by_one),
      cmocka_unit_test(removing_a_step_makes_no_new_recurrence),
      cmocka_unit_test(the_next_bound_takes_over),
      cmocka_unit_test(nothing_is_promised_about_a_call),
      cmocka_unit_test(a_loop_is_not_asked_to_drop_all_of_its_work),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
