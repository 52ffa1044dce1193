#include "base/error.h"
#include "base/memo.h"
#include "base/position.h"
#include "base/text.h"
#include "unit.h"

static void arrays_keep_their_items_as_they_grow(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_indices squares = {0};
  for (uint32_t at = 0; at < 10000; at++)
    LC_PUSH(&arena, &squares, at * at);
  uint32_t expected = 0;
  LC_EACH (square, squares) {
    assert_int_equal(*square, expected * expected);
    expected++;
  }
  assert_int_equal(expected, 10000);
}

static void paths_resolve_without_the_file_system(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  assert_string_equal(lc_path_resolve(&arena, "/a/build", "../src/./k.c"), "/a/src/k.c");
  assert_string_equal(lc_path_resolve(&arena, "/a", "/usr//include/k.h"), "/usr/include/k.h");
  assert_string_equal(lc_path_resolve(&arena, ".", "../../k.c"), "../../k.c");
  assert_string_equal(lc_path_resolve(&arena, NULL, "/../k.c"), "/k.c");
  assert_string_equal(lc_path_resolve(&arena, NULL, "./"), ".");
}

static void a_path_ends_with_whole_components(void **state) {
  (void)state;
  assert_true(lc_path_ends_with("/a/b/ams.c", "b/ams.c"));
  assert_true(lc_path_ends_with("ams.c", "ams.c"));
  assert_false(lc_path_ends_with("/a/params.c", "ams.c"));
}

static void the_closest_string_needs_the_fewest_edits(void **state) {
  (void)state;
  const char *names[] = {"skylake", "znver3", "znver5"};
  struct lc_strings strings = {names, LC_COUNT_OF(names), LC_COUNT_OF(names)};
  assert_string_equal(lc_strings_closest(&strings, "Zen5"), "znver5");
  assert_string_equal(lc_strings_closest(&strings, "skylak"), "skylake");
}

static void a_note_is_kept_once(void **state) {
  (void)state;
  LC_CLEANUP(lc_notes_deinit) struct lc_notes notes;
  lc_notes_init(&notes);
  lc_notes_add(&notes, "%s changed", "k.c");
  lc_notes_absorb(&notes, lc_error_format("k.c changed"));
  lc_notes_absorb(&notes, NULL);
  assert_int_equal(notes.messages.count, 1);
}

static void patterns_match_whole_texts(void **state) {
  (void)state;
  assert_true(lc_text_matches("-O2", "-g -O*") && lc_text_matches("-g", "-g -O*"));
  assert_false(lc_text_matches("-g3", "-g -O*") || lc_text_matches("", "-g -O*"));
}

static const void *copy_and_count(void *calls, const void *key, struct lc_arena *arena) {
  ++*(int *)calls;
  return lc_arena_strdup(arena, key);
}

static void a_memo_computes_each_key_once(void **state) {
  (void)state;
  struct lc_memo memo = {0};
  int calls = 0;
  for (int at = 0; at < 1000; at++) {
    LC_SCRATCH(scratch);
    const char *key = lc_arena_printf(&scratch, "%03d", at % 500);
    assert_string_equal(lc_memo_get(&memo, copy_and_count, &calls, key, 4), key);
  }
  assert_int_equal(calls, 500);
  lc_arena_deinit(&memo.arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arrays_keep_their_items_as_they_grow),
      cmocka_unit_test(paths_resolve_without_the_file_system),
      cmocka_unit_test(a_path_ends_with_whole_components),
      cmocka_unit_test(the_closest_string_needs_the_fewest_edits),
      cmocka_unit_test(a_note_is_kept_once),
      cmocka_unit_test(patterns_match_whole_texts),
      cmocka_unit_test(a_memo_computes_each_key_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
