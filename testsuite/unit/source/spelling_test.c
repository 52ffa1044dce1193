#include "unit.h"

#include "source/spelling.h"

static void comments_go_and_literals_stay(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"  for (;;) { // why", "  for (;;) {"},
      {"for (/* none */;;) /* to be", "for (;;)"},
      {"continued */ while (x)", " while (x)"},
      {"while (a */* b */ c)", "while (a * c)"},
      {"while (puts(\"\\\"//\")) // why", "while (puts(\"\\\"//\"))"},
      {"while (c != '\"') // \"why\"", "while (c != '\"')"},
      {"while (i < 1'000) // it's so", "while (i < 1'000)"}};
  LC_SCRATCH(scratch);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    assert_string_equal(lc_line_without_comments(cases[i][0], &scratch), cases[i][1]);
}

static void names_lose_their_paths(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"(unnamed struct at /a (old)/b.c:2:3)::fill", "(unnamed struct)::fill"},
      {"Pair<(lambda at /a.h:1:2), (anonymous union at b.h:3:4)>",
       "Pair<(lambda), (anonymous union)>"},
      {"(anonymous namespace)::f (seen at a.c:1:2)", "(anonymous namespace)::f (seen at a.c:1:2)"}};
  LC_SCRATCH(scratch);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    assert_string_equal(lc_name_without_paths(cases[i][0], &scratch), cases[i][1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(comments_go_and_literals_stay),
                                     cmocka_unit_test(names_lose_their_paths)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
