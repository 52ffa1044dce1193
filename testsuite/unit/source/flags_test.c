#include "unit.h"

#include "base/text.h"
#include "source/compilation_database.h"
#include "source/flags.h"

static struct lc_parse_flags pick(const char *line, struct lc_arena *arena) {
  struct lc_compile_command command = {.folder = "/build",
                                       .arguments = lc_command_line_split(line, arena)};
  return lc_parse_flags_of_command(&command, NULL, arena);
}

static void assert_picks(const char *line, const char *expected) {
  LC_SCRATCH(arena);
  struct lc_parse_flags flags = pick(line, &arena);
  LC_EACH (flag, flags.features)
    LC_PUSH(&arena, &flags.general, *flag);
  assert_string_equal(lc_strings_join(&arena, &flags.general, "|"), expected);
}

static bool is_guessed(const char *line) {
  LC_SCRATCH(arena);
  return pick(line, &arena).macros_guessed;
}

static void flags_that_affect_parsing_pass(void **state) {
  (void)state;
  assert_picks("cc -O2 -D 'A=b c' -I ../my\\ src -std=gnu99 -march=znver3 -c a.c",
               "-DA=b c|-I/my src|-O2|-std=gnu99|-march=znver3");
  assert_picks("cc -fpack-struct=2 -fno-signed-char -mavx512vl -O -Ofast -ffp-model=fast",
               "-fpack-struct=2|-fno-signed-char|-mavx512vl|-O|-Ofast|-ffp-model=fast");
  assert_picks("cc -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang config.h",
               "-Xclang=-include./config.h");
}

static void every_spelling_means_the_same(void **state) {
  (void)state;
  assert_picks("cc --define-macro A --undefine-macro=B --include-directory x --std c11 --std=c17",
               "-DA|-UB|-I/build/x|-std=c11|-std=c17");
  assert_picks("cc -Xclang -DC -Wp,-DA,-U,B -Xpreprocessor -D -Xpreprocessor E -UA",
               "-UA|-Xclang=-DA|-Xclang=-UB|-Xclang=-DE|-Xclang=-DC");
}

static void a_value_is_not_taken_for_a_flag(void **state) {
  (void)state;
  assert_picks("cc -MT -DA -Xlinker -O1 --param -DB -mllvm -O2 -fipa-pta -D", "");
  assert_picks("env -u -DA ccache gcc-12 -DB", "-DB");
  assert_picks("cc -D -fplugin=a.so", "-D-fplugin=a.so");
}

static void flags_that_load_or_write_do_not_pass(void **state) {
  (void)state;
  assert_picks("cc -fplugin=a.so -fpass-plugin=a.so -Xclang -load -Xclang a.so -B dir", "");
  assert_picks("cc -o a.o -MD -MF a.d -MJ a.json -Wp,-MD,a.d -save-temps -ftime-trace -x ir", "");
  assert_picks("cc -fmodules -Xclang -fmodules -fmodules-cache-path=1 --serialize-diagnostics a",
               "");
  assert_picks("cc -include /dev/stdin --offload-arch=native -fprofile-list=a", "");
}

static void flags_that_cannot_be_seen_are_guessed(void **state) {
  (void)state;
  assert_false(is_guessed("env A=1 distcc /usr/bin/x86_64-linux-gnu-g++-12 -c a.cc"));
  assert_false(is_guessed("mpicc -c a.c"));
  assert_true(is_guessed("./compile.sh -c a.cc"));
  assert_true(is_guessed("cc @gone.rsp"));
  assert_true(is_guessed("clang --config site.cfg"));
  assert_true(is_guessed("cc $CFLAGS -c a.c"));
  assert_true(is_guessed("cc -specs=hardened"));
  assert_true(is_guessed("clang -include-pch a.pch"));
}

static void a_response_file_escapes_within_single_quotes(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  assert_string_equal(lc_response_file_split("'it\\'s'", &arena).items[0], "it's");
  assert_string_equal(lc_command_line_split("'a\\b'", &arena).items[0], "a\\b");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(flags_that_affect_parsing_pass),
                                     cmocka_unit_test(every_spelling_means_the_same),
                                     cmocka_unit_test(a_value_is_not_taken_for_a_flag),
                                     cmocka_unit_test(flags_that_load_or_write_do_not_pass),
                                     cmocka_unit_test(a_response_file_escapes_within_single_quotes),
                                     cmocka_unit_test(flags_that_cannot_be_seen_are_guessed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
