#include "fixture.h"

#include "base/parallel.h"
#include "base/text.h"

#include <string.h>

// When the linker drops `unused`, its rows at address 0 reach over the live code.
static void write_program(void) {
  fixture_write("bump.h", "extern volatile int sink;\n"
                          "static inline __attribute__((always_inline)) void bump(int by) {\n"
                          "  sink += by;\n"
                          "}\n");
  fixture_write("work.c", "#include \"bump.h\"\n"
                          "#define TEN(x) x x x x x x x x x x\n"
                          "__attribute__((noinline)) void work(int n) {\n"
                          "  for (int i = 0; i < n; i++)\n"
                          "    bump(i);\n"
                          "}\n"
                          "void unused(void) { TEN(TEN(TEN(bump(1);))) }\n");
  fixture_write("main.c", "volatile int sink; void work(int);\n"
                          "int main(int count, char **words) { work(count); }\n");
}

static bool is_at(struct lc_position at, const char *file, uint32_t line) {
  return at.file && at.line == line && lc_path_ends_with(at.file, file);
}

// The first location in the function with that line, or an empty one.
static struct lc_location locate_line(struct fixture *fixture, const char *symbol, const char *file,
                                      uint32_t line) {
  struct lc_range code = fixture_code(fixture, symbol);
  for (uint64_t address = code.start; address < code.end; address++) {
    struct lc_location location = lc_debug_locate(lc_image_debug(fixture->image), address);
    if (is_at(location.at, file, line))
      return location;
  }
  return (struct lc_location){0};
}

static bool knows_inlined_call(struct fixture *fixture) {
  const struct lc_scope *scope = locate_line(fixture, "work", "bump.h", 3).scope;
  return scope && lc_text_equal(scope->name, "bump") && is_at(scope->call, "work.c", 5) &&
         scope->caller && lc_text_equal(scope->caller->name, "work") && !scope->caller->caller &&
         lc_path_ends_with(scope->unit->path, "work.c") &&
         lc_text_equal(scope->unit->path, scope->call.file) &&
         scope->unit->producer.language == LC_LANGUAGE_C &&
         !locate_line(fixture, "work", "work.c", 7).scope;
}

#define LINK " main.c work.c -o k"
#define COLLECT " -ffunction-sections -Wl,--gc-sections"
#define SPLIT " -gsplit-dwarf -c main.c work.c && gcc main.o work.o -o k"
#define DETACH " && objcopy --only-keep-debug k k.debug && objcopy -g "
#define BY_BUILD_ID "$(readelf -n k | sed -n 's|.*Build ID: \\(..\\)|\\1/|p')"

static void every_format_gives_the_inline_tree(void **state) {
  static const char *const builds[] = {
      "gcc -gdwarf-2" LINK,
      "gcc -g1" LINK,
      "gcc -g -gdwarf64" LINK,
      "gcc -g" COLLECT LINK,
      "gcc -g -gz=zlib-gnu" LINK,
      "gcc -g -flto" LINK,
      "gcc -g -flto -ffile-prefix-map=\"$PWD\"=. -c main.c work.c && gcc -g main.o work.o -o k",
      "gcc -gdwarf-4" SPLIT,
      "gcc -gdwarf-4" SPLIT " && dwp -e k && rm *.dwo",
      "gcc -g -gz -c main.c work.c && ar rc k main.o work.o",
      "gcc -g" LINK DETACH "--add-gnu-debuglink=k.debug k",
      "gcc -g -Wl,--build-id=none" LINK DETACH "--add-gnu-debuglink=k.debug k",
      "gcc -g" LINK DETACH "k && install -D k.debug store/.build-id/" BY_BUILD_ID ".debug",
      "gcc -g" LINK " && cp k twin && dwz -m shared.debug k twin",
      "gcc -g" LINK " && cp k twin && dwz -5 -m supplement.debug k twin",
      "clang-19 -gline-tables-only" LINK,
      "clang-19 -gdwarf-4 -fuse-ld=gold" COLLECT LINK,
      "clang-19 -g -fuse-ld=lld -z dead-reloc-in-nonalloc='.debug_*=0xffffffffffffffff'" COLLECT
          LINK,
      "clang-19 -g -flto=thin -fuse-ld=lld" LINK,
      "clang-19 -g" LINK " && objcopy --compress-debug-sections=zstd k",
      "clang-19 -g" SPLIT,
      "clang-19 -g" SPLIT " && llvm-dwp-19 -e k -o k.dwp && rm *.dwo",
      "clang-19 -g --target=aarch64-linux-gnu -ffunction-sections -c work.c -o k",
  };
  struct fixture *fixture = *state;
  LC_PUSH(&fixture->arena, &fixture->options.debug_folders, "store");
  write_program();
  for (size_t at = 0; at < LC_COUNT_OF(builds); at++) {
    fixture_run("rm -rf k k.* *.dwo store && %s", builds[at]);
    fixture_open(fixture, "k");
    if (!knows_inlined_call(fixture) || fixture->notes.messages.count)
      fail_msg("wrong after: %s", builds[at]);
  }
}

static void missing_information_leaves_a_note(void **state) {
  static const struct {
    const char *build, *note;
    bool has_lines;
  } cases[] = {
      {"gcc" LINK, "building with -g gives source lines and roles", false},
      {"gcc -g" LINK DETACH "--add-gnu-debuglink=k.debug k && rm k.debug", "k.debug is missing",
       false},
      {"gcc -g" LINK DETACH "--add-gnu-debuglink=k.debug k && gcc -gdwarf-4" LINK ".debug",
       "k.debug is from another build", false},
      {"clang-19 -g" SPLIT " && rm *.dwo", "work.dwo is missing", true},
      {"clang-19 -g" SPLIT " && cp main.dwo work.dwo", "work.dwo is from another build", true},
  };
  struct fixture *fixture = *state;
  write_program();
  for (size_t at = 0; at < LC_COUNT_OF(cases); at++) {
    fixture_run("%s", cases[at].build);
    struct lc_debug *debug = lc_image_debug(fixture_open(fixture, "k"));
    assert_int_equal(lc_debug_is_present(debug), cases[at].has_lines);
    assert_int_equal(locate_line(fixture, "work", "bump.h", 3).scope != NULL, cases[at].has_lines);
    if (!fixture_has_note(fixture, cases[at].note))
      fail_msg("no note says: %s", cases[at].note);
  }
}

static void debuginfod_is_used_only_when_asked(void **state) {
  struct fixture *fixture = *state;
  write_program();
  fixture_run("gcc -g" LINK DETACH "k && install -D k.debug "
              "server/buildid/$(echo " BY_BUILD_ID " | tr -d /)/debuginfo");
  setenv("DEBUGINFOD_URLS", lc_arena_printf(&fixture->arena, "file://%s/server", fixture->folder),
         1);
  setenv("DEBUGINFOD_CACHE_PATH", lc_arena_printf(&fixture->arena, "%s/cache", fixture->folder), 1);
  assert_false(lc_debug_is_present(lc_image_debug(fixture_open(fixture, "k"))));
  fixture->options.use_debuginfod = true;
  fixture_open(fixture, "k");
  assert_true(knows_inlined_call(fixture));
}

static void only_the_last_row_at_an_address_covers_it(void **state) {
  struct fixture *fixture = *state;
  fixture_write("k.s", ".file 1 \"k.c\"; .globl f\n"
                       "f: .loc 1 10 2; .loc 1 11 3 is_stmt 0 discriminator 7; nop\n"
                       ".loc 1 12 4; ret\n");
  fixture_run("gcc -c k.s");
  struct lc_debug *debug = lc_image_debug(fixture_open(fixture, "k.o"));
  struct lc_range code = fixture_code(fixture, "f");
  struct lc_location first = lc_debug_locate(debug, code.start);
  assert_true(is_at(first.at, "k.c", 11) && first.at.column == 3 && !first.is_statement);
  assert_int_equal(first.discriminator, 7);
  assert_true(is_at(lc_debug_locate(debug, code.end - 1).at, "k.c", 12));
}

static void folded_functions_keep_one_function_s_lines(void **state) {
  static const char *const linkers[] = {"lld", "gold"};
  struct fixture *fixture = *state;
  fixture_write("k.c", "int first(int x) { return 7 * x; }\n"
                       "int second(int x) { return 7 * x; }\n"
                       "int main(void) { return 0; }\n"
                       "int synonym(void) __attribute__((alias(\"main\")));\n");
  for (size_t at = 0; at < LC_COUNT_OF(linkers); at++) {
    fixture_run("clang-19 -O1 -g -ffunction-sections -fuse-ld=%s -Wl,--icf=all k.c -o k",
                linkers[at]);
    struct lc_debug *debug = lc_image_debug(fixture_open(fixture, "k"));
    assert_true(lc_debug_is_folded(debug, fixture_find(fixture, "first")));
    assert_false(lc_debug_is_folded(debug, fixture_find(fixture, "main")));
    struct lc_location location = lc_debug_locate(debug, fixture_code(fixture, "first").start);
    assert_int_equal(location.at.line, location.scope->declared.line);
  }
}

static void nested_functions_have_no_caller(void **state) {
  struct fixture *fixture = *state;
  fixture_write("k.f90", "module m\ncontains\nsubroutine outer(x)\ncall inner()\ncontains\n"
                         "subroutine inner()\nx = 2 * x\nend subroutine\nend subroutine\nend\n");
  fixture_run("gfortran -g -c k.f90");
  fixture_open(fixture, "k.o");
  const struct lc_scope *scope = locate_line(fixture, "inner.0", "k.f90", 7).scope;
  assert_true(scope && !scope->caller && scope->unit->producer.language == LC_LANGUAGE_FORTRAN &&
              lc_text_equal(scope->name, "inner"));

  fixture_write("k.cpp", "extern \"C\" void f(int *p, int n) {\n"
                         "  auto clear = [p](int i) __attribute__((always_inline)) {\n"
                         "    p[i] = 0; };\n"
                         "#pragma omp parallel for\n"
                         "  for (int i = 0; i < n; i++) clear(i);\n"
                         "}\n");
  fixture_run("g++ -g -fopenmp -c k.cpp");
  fixture_open(fixture, "k.o");
  scope = locate_line(fixture, "f._omp_fn.0", "k.cpp", 3).scope;
  assert_true(scope && !scope->is_artificial && is_at(scope->call, "k.cpp", 5) &&
              !scope->caller->is_artificial && !scope->caller->caller);
}

static void the_source_leads_to_units_and_functions(void **state) {
  struct fixture *fixture = *state;
  write_program();
  fixture_run("clang-19 -g" LINK);
  struct lc_debug *debug = lc_image_debug(fixture_open(fixture, "k"));
  struct lc_units units = lc_debug_units_naming(debug, "bump.h", &fixture->arena);
  assert_int_equal(units.count, 1);
  assert_string_equal(units.items[0]->folder, fixture->folder);
  assert_int_equal(units.items[0]->producer.family, LC_COMPILER_CLANG);
  const struct lc_unit_file *header = &LC_LAST(units.items[0]->files);
  assert_true(header->has_md5);
  fixture_run("md5sum '%s' | grep -q '^%02x.*%02x '", header->path, header->md5[0],
              header->md5[15]);

  struct lc_indices found = lc_debug_functions_at(debug, "work.c", 4, 5, &fixture->arena);
  assert_int_equal(found.count, 1);
  assert_string_equal(lc_image_functions(fixture->image)->items[found.items[0]].symbol, "work");
  assert_int_equal(lc_debug_functions_inlining(debug, "bump", &fixture->arena).count, 2);
  assert_int_equal(lc_debug_functions_inlining(debug, "work", &fixture->arena).count, 0);
}

struct loop_index {
  struct lc_image *image;
  uint64_t start;
  struct lc_location found[4096];
};

static void locate_one(void *context, size_t item, unsigned worker) {
  (void)worker;
  struct loop_index *loop_index = context;
  loop_index->found[item] =
      lc_debug_locate(lc_image_debug(loop_index->image), loop_index->start + item);
}

static void threads_see_the_same_tables(void **state) {
  struct fixture *fixture = *state;
  write_program();
  fixture_run("gcc -g" LINK);
  struct loop_index *loop_index = LC_NEW(&fixture->arena, struct loop_index, 1);
  loop_index->image = fixture_open(fixture, "k");
  loop_index->start = fixture_code(fixture, "main").start;
  lc_parallel_for(LC_COUNT_OF(loop_index->found), 8, locate_one, loop_index);
  for (size_t at = 0; at < LC_COUNT_OF(loop_index->found); at++) {
    struct lc_location alone =
        lc_debug_locate(lc_image_debug(fixture->image), loop_index->start + at);
    assert_non_null(alone.scope);
    assert_ptr_equal(alone.scope, loop_index->found[at].scope);
    assert_true(lc_position_equal(alone.at, loop_index->found[at].at));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(every_format_gives_the_inline_tree),
      FIXTURE_TEST(missing_information_leaves_a_note),
      FIXTURE_TEST(debuginfod_is_used_only_when_asked),
      FIXTURE_TEST(only_the_last_row_at_an_address_covers_it),
      FIXTURE_TEST(folded_functions_keep_one_function_s_lines),
      FIXTURE_TEST(nested_functions_have_no_caller),
      FIXTURE_TEST(the_source_leads_to_units_and_functions),
      FIXTURE_TEST(threads_see_the_same_tables),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
