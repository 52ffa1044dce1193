// One toolchain and several variants, as experiment.h describes. No time is asserted.
#include "experiment/experiment.h"
#include "unit.h"

#include <stdio.h>
#include <unistd.h>

enum { ROUNDS = 2 };

static void variants_of_one_toolchain_are_built_and_run_in_rounds(void **state) {
  (void)state;
  char path[] = "/tmp/variant-XXXXXX.c";
  int file = mkstemps(path, 2);
  assert_true(
      dprintf(file, "int printf(const char *, ...);\nint main(void) { printf(\"%%d\", N); }\n") >
      0);
  close(file);
  LC_SCRATCH(arena);
  LC_CLEANUP(lc_notes_deinit) struct lc_notes notes;
  lc_notes_init(&notes);
  struct lc_workspace_options options = {.no_profile = true, .analysis.cpu = "znver3"};
  LC_PUSH(&arena, &options.sources, path);
  struct lc_toolchain gcc = {.name = "cc", .command = "gcc -O1 -DN=1"};
  LC_CLEANUP(lc_workspace_deinit) struct lc_workspace workspace;
  assert_null(lc_workspace_init(&workspace, &options, &gcc, 1, &arena, &notes));

  const struct lc_build_change changes[] = {
      {0}, {.flags = "-DUNUSED"}, {.flags = "-DN=2", .without = "-DN=1"}};
  struct lc_variant plain, same, other, *variants[] = {&plain, &same, &other};
  for (size_t i = 0; i < LC_COUNT_OF(variants); i++) {
    assert_null(lc_variant_build(variants[i], &workspace, lc_arena_printf(&arena, "%zu", i), &gcc,
                                 &changes[i]));
    assert_null(lc_variant_profile(variants[i], &notes));
  }
  assert_string_equal(other.command, "gcc -O1 -DN=2");
  bool are_same;
  assert_null(lc_variants_have_same_code(&plain, &same, &are_same));
  assert_true(are_same);
  assert_null(lc_variants_have_same_code(&plain, &other, &are_same));
  assert_false(are_same);
  assert_int_equal(lc_program_outputs_compare(&plain.program_output, &other.program_output).line,
                   1);

  struct lc_timing_rounds timing = {variants, LC_COUNT_OF(variants), .max_rounds = ROUNDS};
  assert_null(lc_timing_rounds_run(&timing));
  for (size_t i = 0; i < LC_COUNT_OF(variants); i++) {
    assert_int_equal(variants[i]->runs.count, ROUNDS);
    lc_variant_deinit(variants[i]);
  }
  unlink(path);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(variants_of_one_toolchain_are_built_and_run_in_rounds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
