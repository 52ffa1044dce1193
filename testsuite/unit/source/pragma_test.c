#include "unit.h"

#include "source/pragma.h"

// NOLINTBEGIN(bugprone-macro-parentheses): these are initializers
#define VECTORIZED(lanes, copies)                                                                  \
  {LC_DECISION_VECTORIZED, "loop-vectorize", "Vectorized",                                         \
   .applied = true,        .width = lanes,   .interleave = copies}
#define UNROLLED(copies)                                                                           \
  {LC_DECISION_UNROLLED, "loop-unroll", "PartialUnrolled", .applied = true, .count = copies}
#define FAILED(what)                                                                               \
  {LC_DECISION_PRAGMA_FAILED, "transform-warning", .name = "FailedRequested" what}
// NOLINTEND(bugprone-macro-parentheses)

static struct example {
  const char *text;
  enum lc_tristate expected;
  struct lc_outcome outcome;
  struct lc_decision decision;
} examples[] = {
    {"#pragma unroll 4", LC_UNKNOWN, {0}, {0}},
    {"#pragma unroll 4", LC_YES, {.factor = 4, .vector_width = 1}, {0}},
    {"#pragma unroll(4)", LC_NO, {0}, UNROLLED(2)},
    {"#pragma unroll 4 * N", LC_UNKNOWN, {0}, UNROLLED(4)},
    {"#pragma GCC unroll 8", LC_YES, {.factor = 32, .vector_width = 4}, {0}},
    {"#pragma GCC unroll 1", LC_NO, {.factor = 2, .vector_width = 1}, {0}},
    {"#pragma unroll", LC_YES, {.fully_unrolled = true}, {0}},
    {"#pragma nounroll", LC_YES, {.factor = 16, .vector_width = 4}, VECTORIZED(4, 4)},
    {"#pragma nounroll", LC_NO, {.fully_unrolled = true}, {0}},
    {"#pragma clang loop unroll(full)", LC_NO, {.factor = 1}, {0}},
    {"#pragma clang loop vectorize(enable)", LC_NO, {0}, FAILED("Vectorization")},
    {"#pragma clang loop vectorize(disable)", LC_YES, {.factor = 1, .vector_width = 1}, {0}},
    {"#pragma clang loop vectorize_width(8) interleave_count(2)", LC_YES, {0}, VECTORIZED(8, 2)},
    {"#pragma clang loop vectorize_width(8) interleave_count(2)", LC_NO, {0}, VECTORIZED(8, 1)},
    {"#pragma clang loop distribute(enable)", LC_NO, {0}, FAILED("Distribution")},
    {"#pragma omp simd reduction(+ : unroll)", LC_YES, {.factor = 4, .vector_width = 4}, {0}},
    {"#pragma omp simd simdlen(8)", LC_NO, {0}, VECTORIZED(4, 1)},
    {"#pragma omp parallel for", LC_UNKNOWN, {.factor = 1}, {0}},
    {"#pragma omp unroll partial(2)", LC_YES, {0}, UNROLLED(2)},
};

static void pragmas_are_judged_by_decisions_and_code(void **state) {
  (void)state;
  for (struct example *example = examples; example < examples + LC_COUNT_OF(examples); example++) {
    struct lc_decisions decisions = {.items = &example->decision,
                                     .count = !!example->decision.pass};
    enum lc_tristate answer =
        lc_pragma_honored(&(struct lc_pragma){example->text, 1}, &decisions, example->outcome);
    if (answer != example->expected)
      fail_msg("example %td, %s: got %d", example - examples, example->text, answer);
  }
}

static void openmp_directives_are_told_apart(void **state) {
  (void)state;
  assert_false(lc_pragma_concerns_loop("#pragma omp barrier"));
  assert_false(lc_pragma_concerns_loop("#pragma GCC diagnostic push"));
  assert_int_equal(lc_pragma_shared_levels("#pragma omp simd collapse(2)"), 0);
  assert_int_equal(lc_pragma_shared_levels("#pragma omp for private(i, j) collapse(3)"), 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(pragmas_are_judged_by_decisions_and_code),
                                     cmocka_unit_test(openmp_directives_are_told_apart)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
