#include "experiment/build/change.h"
#include "process/shell.h"
#include "unit.h"

static struct lc_strings words_of(const char *text, struct lc_arena *arena) {
  struct lc_strings words = {0};
  assert_null(lc_shell_split(text, arena, &words));
  return words;
}

static void quoting_undoes_splitting(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_strings words = words_of("cc  -DNAME='\"a b\"' \"it's\" ''", &arena);
  assert_int_equal(words.count, 4);
  assert_string_equal(words.items[1], "-DNAME=\"a b\"");
  assert_string_equal(lc_shell_join(&words, &arena), "cc '-DNAME=\"a b\"' 'it'\\''s' ''");
  struct lc_error *error = lc_shell_split("cc $(true)", &arena, &words);
  assert_non_null(error);
  lc_error_destroy(error);
}

static void each_difference_is_undone_in_place(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_strings new = words_of("-Os -mllvm -a=1 -march=znver3 -lm", &arena);
  struct lc_strings base = words_of("-O2 -march=x86-64 -I dir -lm", &arena);
  static const char *const expected[][2] = {
      {"-O2 for -Os", "-O2 -mllvm -a=1 -march=znver3 -lm"},
      {"no -mllvm -a=1", "-Os -march=znver3 -lm"},
      {"-march=x86-64 for -march=znver3", "-Os -mllvm -a=1 -march=x86-64 -lm"},
      {"-I dir", "-Os -mllvm -a=1 -march=znver3 -lm -I dir"}};
  struct lc_build_changes changes = lc_build_changes_towards(&new, &base, &arena);
  assert_int_equal(changes.count, LC_COUNT_OF(expected));
  for (size_t i = 0; i < LC_COUNT_OF(expected); i++) {
    struct lc_strings flags = {0};
    assert_null(lc_build_change_apply_flags(&changes.items[i], &new, &arena, &flags));
    assert_string_equal(lc_build_change_describe(&changes.items[i], &arena), expected[i][0]);
    assert_string_equal(lc_shell_join(&flags, &arena), expected[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(quoting_undoes_splitting),
      cmocka_unit_test(each_difference_is_undone_in_place),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
