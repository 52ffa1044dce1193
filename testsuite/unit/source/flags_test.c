#include "unit.h"

#include "base/text.h"
#include "source/commands.h"
#include "source/flags.h"

static void assert_picks(const char *line, const char *expected) {
  LC_SCRATCH(arena);
  struct lc_parse_flags flags =
      lc_parse_flags_pick(lc_command_line_split(line, &arena), "/build", NULL, &arena);
  LC_EACH (flag, flags.machine)
    LC_PUSH(&arena, &flags.general, *flag);
  assert_string_equal(lc_strings_join(&arena, &flags.general, "|"), expected);
}

static void flags_that_affect_parsing_pass(void **state) {
  (void)state;
  assert_picks("cc -O2 -D 'A=b c' -I ../my\\ src -std=gnu99 -march=znver3 -c a.c",
               "-O2|-DA=b c|-I/my src|-std=gnu99|-march=znver3");
  assert_picks("-Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang config.h",
               "-Xclang|-include./config.h");
}

static void flags_that_load_or_write_do_not(void **state) {
  (void)state;
  assert_picks("-fplugin=a.so -fpass-plugin=a.so -Xclang -load -Xclang a.so -mllvm -O2 -B dir", "");
  assert_picks("-o a.o -MD -MF a.d -Wp,-MD,a.d -save-temps -ftime-trace -fmodules -x ir", "");
  assert_picks("@flags --config a.cfg -include /dev/stdin -std=c99,x", "");
  assert_picks("-D -fplugin=a.so -I @flags", "-D-fplugin=a.so|-I/build/@flags");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(flags_that_affect_parsing_pass),
                                     cmocka_unit_test(flags_that_load_or_write_do_not)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
