#include "base/producer.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void tells_families_apart(void **state) {
  (void)state;
  static const struct {
    const char *text;
    enum lc_compiler_family family;
    unsigned major;
  } cases[] = {
      {"Debian clang version 19.1.7 (3~deb12u1)", LC_COMPILER_CLANG, 19},
      {"clang version 22.0.0git /opt/flang /bin/clang -DWHO=ISPC", LC_COMPILER_CLANG, 22},
      {"AMD clang version 16.0.3 (CLANG: AOCC_4.1.0-Build#270 2023_07_10)", LC_COMPILER_CLANG, 16},
      {"Apple clang version 17.0.0 (clang-1700.0.13.3)", LC_COMPILER_CLANG, 0},
      {"Arm C/C++/Fortran Compiler version 21.0 (build number 879) (based on LLVM 11.0.0)",
       LC_COMPILER_CLANG, 11},
      {"clang based Intel(R) oneAPI DPC++/C++ Compiler 2024.2.1", LC_COMPILER_INTEL, 0},
      {"GNU C++17 12.2.0 -O2", LC_COMPILER_GCC, 12},
      {"GNU Fortran2008 14.1.1 20240522 (Red Hat 14.1.1-4) -O3", LC_COMPILER_GCC, 14},
      {"GNU Ada 13.2.0", LC_COMPILER_GCC, 13},
      {"GNU AS 2.40", LC_COMPILER_ASSEMBLER, 0},
      {"flang version 19.0.0", LC_COMPILER_FLANG, 0},
      {" F90 Flang - 1.5 2017-05-01", LC_COMPILER_FLANG, 0},
      {"clang LLVM (rustc version 1.80.0 (051478957 2024-07-21))", LC_COMPILER_RUSTC, 0},
      {"Swift version 5.10 (swift-5.10-RELEASE)", LC_COMPILER_SWIFTC, 0},
      {"zig 0.13.0", LC_COMPILER_ZIG, 0},
      {"LDC 1.36.0 (LLVM 17.0.6)", LC_COMPILER_LDC, 0},
      {"ispc version 1.20.0 (built on Apr 2023)", LC_COMPILER_ISPC, 0},
      {"nvc 24.3-0", LC_COMPILER_NVIDIA, 0},
      {"Go cmd/compile go1.22.1; regabi", LC_COMPILER_GO, 0},
      {"GNU", LC_COMPILER_UNKNOWN, 0},
      {"", LC_COMPILER_UNKNOWN, 0},
      {NULL, LC_COMPILER_UNKNOWN, 0},
  };
  LC_SCRATCH(arena);
  for (size_t at = 0; at < LC_COUNT_OF(cases); at++) {
    struct lc_producer producer = lc_producer_parse(cases[at].text, LC_LANGUAGE_C, &arena);
    assert_int_equal(producer.family, cases[at].family);
    assert_int_equal(producer.major, cases[at].major);
  }
  assert_int_equal(
      lc_producer_parse("AMD clang version 16.0.3", LC_LANGUAGE_FORTRAN, &arena).family,
      LC_COMPILER_FLANG);
}

static void reads_a_command_line(void **state) {
  (void)state;
  LC_SCRATCH(arena);
  struct lc_producer producer = lc_producer_parse(
      "clang version 19.1.7 (/src/llvm -dirty) /bin/clang -O1 -D A=\"b\\ c\" -flto=thin -O3",
      LC_LANGUAGE_C, &arena);
  assert_string_equal(producer.name, "clang version 19.1.7 (/src/llvm -dirty)");
  assert_string_equal(producer.version, "19.1.7");
  assert_int_equal(producer.flags.count, 5);
  assert_string_equal(producer.flags.items[2], "A=\"b c\"");
  assert_string_equal(lc_producer_flag_value(&producer, "-O"), "3");
  assert_false(lc_producer_has_flag(&producer, "-O1", "-O3"));
  assert_int_equal(producer.lto, LC_LTO_THIN);
  lc_producer_set_flags(&producer, "clang -flto -fno-lto -flto-jobs=2", &arena);
  assert_int_equal(producer.lto, LC_LTO_NONE);
  assert_int_equal(lc_producer_parse("GNU GIMPLE 12.2.0 -O2", LC_LANGUAGE_C, &arena).lto,
                   LC_LTO_FULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(tells_families_apart),
                                     cmocka_unit_test(reads_a_command_line)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
