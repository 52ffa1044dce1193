#include "fixture.h"

#include "base/text.h"
#include "image/cursor.h"

static uint64_t read_at(const struct lc_image *image, uint64_t address, unsigned size) {
  uint64_t value = 0;
  assert_true(lc_image_read(image, address, size, &value));
  return value;
}

// The address that the rel32 at the end of an x86 instruction points at.
static uint64_t relative_target(const struct lc_image *image, uint64_t end) {
  return end + lc_sign_extend(read_at(image, end - 4, 4), 32);
}

static void assembly_symbols_become_functions(void **state) {
  struct fixture *fixture = *state;
  fixture_write("k.s", ".globl bare\n"
                       "bare: call helper\n"
                       "again: dec %edi; jnz again; ret\n"
                       "helper: ret\n"
                       ".globl __sized; .weak sized\n"
                       ".type __sized, @function; .type sized, @function\n"
                       "__sized: sized: nop\n"
                       ".globl inner\n"
                       "inner: ret\n"
                       ".size __sized, .-__sized\n"
                       ".section .text.nameless, \"ax\"\n"
                       "1: jmp 1b\n");
  fixture_run("gcc -c k.s");
  const struct lc_functions *functions = lc_image_functions(fixture_open(fixture, "k.o"));
  assert_int_equal(functions->count, 4);
  assert_int_equal(fixture_code(fixture, "bare").end, fixture_code(fixture, "helper").start);
  assert_string_equal(functions->items[2].symbol, "sized");
  assert_string_equal(functions->items[2].aliases.items[0], "__sized");
  assert_null(functions->items[3].symbol);
  uint64_t inner = fixture_code(fixture, "sized").end - 1;
  assert_string_equal(lc_image_callee(fixture->image, inner), "inner");
  assert_int_equal(lc_image_shown_address(fixture->image, inner), 12);
  assert_int_equal(lc_image_shown_address(fixture->image, functions->items[3].parts.items[0].end),
                   2);
}

static void calls_are_named_under_every_linkage(void **state) {
  static const char *const links[] = {
      "-c", "-fuse-ld=bfd", "-fuse-ld=gold", "-fuse-ld=lld", "-Wl,-z,ibtplt", "-no-pie", "-static",
  };
  struct fixture *fixture = *state;
  fixture_write("k.s", ".globl main; main: call strlen@PLT; call *abort@GOTPCREL(%rip)\n"
                       ".section .note.GNU-stack\n");
  for (size_t at = 0; at < LC_COUNT_OF(links); at++) {
    fixture_run("gcc -Wa,-mrelax-relocations=no %s k.s -o k", links[at]);
    struct lc_image *image = fixture_open(fixture, "k");
    uint64_t start = fixture_code(fixture, "main").start, stub = relative_target(image, start + 5);
    assert_string_equal(lc_image_callee(image, stub), "strlen");
    assert_null(lc_image_function_at(image, stub));
    assert_string_equal(lc_image_callee(image, relative_target(image, start + 11)), "abort");
  }
}

static uint64_t page_and_offset_target(const struct lc_image *image, uint64_t adrp_address) {
  uint64_t adrp = read_at(image, adrp_address, 4), add = read_at(image, adrp_address + 4, 4);
  uint64_t pages = lc_sign_extend((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);
  return ((adrp_address >> 12) + pages) << 12 | (add >> 10 & 0xfff);
}

static void aarch64_objects_read_as_if_linked(void **state) {
  static const char *const links[] = {"-c", "-shared"};
  struct fixture *fixture = *state;
  fixture_write("k.s", ".globl f; f: bl puts; adrp x0, table; add x0, x0, :lo12:table\n"
                       ".Lcase: ret\n"
                       ".data; .skip 0x5008; table: .quad .Lcase\n");
  for (size_t at = 0; at < LC_COUNT_OF(links); at++) {
    fixture_run("aarch64-linux-gnu-gcc %s k.s -o k", links[at]);
    struct lc_image *image = fixture_open(fixture, "k");
    assert_int_equal(lc_image_arch(image), LC_ARCH_AARCH64);
    uint64_t start = fixture_code(fixture, "f").start;
    uint64_t callee = start + 4 * lc_sign_extend(read_at(image, start, 4), 26);
    assert_string_equal(lc_image_callee(image, callee), "puts");
    assert_int_equal(read_at(image, page_and_offset_target(image, start + 4), 8), start + 12);
  }
}

static void archive_members_are_linked_to_each_other(void **state) {
  static const char *const modes[] = {"rc", "rcT"};
  struct fixture *fixture = *state;
  fixture_write("a.s", ".globl a; a: call b\n .section .loopcorr; .ascii \"one\"\n");
  fixture_write("a_member_with_a_long_name.s",
                ".globl b; b: ret\n .section .loopcorr; .ascii \"two\"\n");
  fixture_write("bitcode.o", "BC\xc0\xde.");
  fixture_run("gcc -c *.s && mkdir lib");
  for (size_t at = 0; at < LC_COUNT_OF(modes); at++) {
    fixture_run("rm -f lib/k.a && ar %sS lib/k.a a.o bitcode.o a_member*.o", modes[at]);
    struct lc_image *image = fixture_open(fixture, "lib/k.a");
    uint64_t callee = relative_target(image, fixture_code(fixture, "a").end);
    assert_int_equal(callee, fixture_code(fixture, "b").start);
    assert_true(
        lc_text_ends_with(fixture_find(fixture, "b")->member, "a_member_with_a_long_name.o"));
    assert_true(fixture_has_note(fixture, "bitcode.o) is LLVM bitcode"));
    assert_int_equal(lc_image_plugin_data(image).size, 6);
    assert_memory_equal(lc_image_plugin_data(image).data, "onetwo", 6);
  }
}

static const char cold_source[] =
    "__attribute__((cold)) void warn(int);\n"
    "static __attribute__((noinline)) int scan(int *p, int n) {\n"
    "  int sum = 0;\n"
    "  for (int i = 0; i < n; i++) { if (p[i] < 0) warn(i); sum += p[i]; }\n"
    "  return sum;\n"
    "}\n"
    "int ENTRY(int *p, int n) { return scan(p, n) + 1; }\n";

// Each function with two parts must be as in `expected`.
static size_t count_split_functions(const struct lc_image *image, struct lc_range expected[][2]) {
  size_t count = 0;
  const struct lc_functions *functions = lc_image_functions(image);
  LC_EACH (function, *functions)
    if (function->parts.count == 2 && count < 2) {
      if (!expected[count][0].end)
        memcpy(expected[count], function->parts.items, sizeof expected[count]);
      assert_memory_equal(expected[count], function->parts.items, sizeof expected[count]);
      assert_ptr_equal(lc_image_function_at(image, expected[count++][1].start), function);
    }
  return count;
}

static void cold_parts_join_their_own_function(void **state) {
  struct fixture *fixture = *state;
  struct lc_range parts[2][2] = {0};
  fixture_write("k.c", cold_source);
  fixture_run("gcc -O2 -fPIC -DENTRY=a -c k.c -o a.o && gcc -O2 -fPIC -DENTRY=b -c k.c -o b.o && "
              "gcc -shared a.o b.o -o k && strip k -o stripped && "
              "objcopy --rename-section .eh_frame=.hidden k no-unwind");
  assert_int_equal(count_split_functions(fixture_open(fixture, "k"), parts), 2);
  assert_true(parts[0][1].end <= parts[1][1].start); // in the order of their owners
  assert_null(fixture_find(fixture, "scan.cold"));
  assert_int_equal(count_split_functions(fixture_open(fixture, "stripped"), parts), 2);
  assert_int_equal(count_split_functions(fixture_open(fixture, "no-unwind"), parts), 2);
}

static void a_cold_function_that_is_called_stays_apart(void **state) {
  struct fixture *fixture = *state;
  fixture_write("k.s", ".globl f; .type f.cold.1, @function; .type f.cold.2, @function\n"
                       "f: call f.cold.1; jmp f.cold.2\n"
                       ".section .text.unlikely; f.cold.1: ret; f.cold.2: ret\n");
  fixture_run("gcc -c k.s");
  fixture_open(fixture, "k.o");
  assert_non_null(fixture_find(fixture, "f.cold.1"));
  assert_int_equal(fixture_find(fixture, "f")->parts.count, 2);
}

static void landing_pads_lie_in_their_function(void **state) {
  static const char *const compilers[] = {"g++ -c", "clang++-19 -shared -fPIC",
                                          "aarch64-linux-gnu-g++ -c"};
  struct fixture *fixture = *state;
  fixture_write("k.cpp", "void g(); extern \"C\" int f() {\n"
                         "  try { g(); } catch (...) { return 1; } return 0; }\n");
  for (size_t at = 0; at < LC_COUNT_OF(compilers); at++) {
    fixture_run("%s -O2 k.cpp -o k", compilers[at]);
    struct lc_image *image = fixture_open(fixture, "k");
    const struct lc_function *function = fixture_find(fixture, "f");
    struct lc_landing_pads pads = lc_image_landing_pads(image, function, &fixture->arena);
    assert_int_equal(pads.count, 1);
    assert_ptr_equal(lc_image_function_at(image, pads.items[0].pad), function);
    assert_in_range(pads.items[0].calls.end - pads.items[0].calls.start, 4, 5); // one call
    assert_true(pads.items[0].pad > pads.items[0].calls.end);
  }
}

static void an_error_names_its_cause(void **state) {
  static const struct {
    const char *command, *cause;
  } cases[] = {
      {"true", "No such file"},
      {"mkdir k", "is a directory"},
      {"mkfifo k", "is a pipe"},
      {"touch k", "is empty"},
      {"cp k.c k", "is not an ELF file"},
      {"echo '#!/bin/sh' > k", "is a script"},
      {"gzip < k.o > k", "is compressed"},
      {"clang-19 -flto -c k.c -o k", "is LLVM bitcode"},
      {"gcc -flto -c k.c -o k", "GCC's LTO bitcode"},
      {"clang-19 -m32 -c k.c -o k", "is 32-bit code"},
      {"clang-19 --target=riscv64 -c k.c -o k", "RISC-V"},
      {"{ head -c 16 k.o; printf '\\4'; tail -c +18 k.o; } > k", "is a core file"},
      {"head -c 40 k.o > k", "is truncated"},
      {"head -c -40 k.o > k", "is truncated"},
      {"ar rc k", "is an empty archive"},
      {"ar rc k k.o && truncate -s -9 k", "truncated or damaged archive"},
      {"objcopy --only-keep-debug k.o k", "debug info but no code"},
  };
  struct fixture *fixture = *state;
  fixture_write("k.c", "int f(void) { return 1; }\n");
  fixture_run("gcc -g -c k.c");
  for (size_t at = 0; at < LC_COUNT_OF(cases); at++) {
    fixture_run("rm -rf k && %s", cases[at].command);
    struct lc_error *error =
        lc_image_open("k", &fixture->options, &fixture->notes, &fixture->image);
    const char *message = error ? error->message : "no error";
    if (!strstr(message, cases[at].cause) || !strstr(message, "; "))
      fail_msg("%s: %s", cases[at].command, message);
    lc_error_destroy(error);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(assembly_symbols_become_functions),
      FIXTURE_TEST(calls_are_named_under_every_linkage),
      FIXTURE_TEST(aarch64_objects_read_as_if_linked),
      FIXTURE_TEST(archive_members_are_linked_to_each_other),
      FIXTURE_TEST(cold_parts_join_their_own_function),
      FIXTURE_TEST(a_cold_function_that_is_called_stays_apart),
      FIXTURE_TEST(landing_pads_lie_in_their_function),
      FIXTURE_TEST(an_error_names_its_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
