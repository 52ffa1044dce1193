// The AST pass must see the source as the compiler does, so it gets the compiler's own arguments,
// each behind -Xclang. Left out are those that name the action, write a file, load code or turn
// OpenMP on. The pass also reads the headers of implicit modules as text, since it would otherwise
// build them into the cache.
#include "options.h"

#include "base/text.h"

#include <string.h>

static const char code_actions[] = "-emit-obj -S -emit-llvm -emit-llvm-bc";

// The options that the AST pass must not get, with the argument after them and alone.
static const char dropped_with_value[] =
    "-o -load -plugin -add-plugin -plugin-arg-* -mllvm -MT -dependency-file -dependency-dot "
    "-header-include-file -module-dependency-dir -serialize-diagnostic-file -diagnostic-log-file "
    "-opt-record-file -opt-record-passes -opt-record-format -ferror-limit "
    "-fopenmp-host-ir-file-path -fmodules-user-build-path";
static const char dropped_alone[] =
    "-fopenmp* -fnoopenmp* -fno-openmp* -fpass-plugin* -fmodules-reduced-bmi* "
    "-fexperimental-modules-reduced-bmi* -fmodule-output* -fmodules-cache-path* "
    "-fmodules-validate-once* -dump-* -W* -R* -ftime-* -stats-file* -print-stats* -verify* -v -H* "
    "--show-includes* -sys-header-deps* -MP* -disable-free* -clear-ast-before-backend*";
static const char module_options[] =
    "-fmodules -fimplicit-module-maps -fmodules-decluse -fmodules-strict-decluse";
// Those that steer the optimizer, and that the driver spells as the front end does.
static const char optimizer_options[] =
    "-O* -ffp-contract=* -fveclib=* -flto=* -mprefer-vector-width=* -ffast-math "
    "-ffinite-math-only -freciprocal-math -fopenmp -fopenmp-simd -fno-unroll-loops";

static bool has_argument(const struct lc_compilation *compilation, const char *words) {
  for (size_t i = 0; i < compilation->argument_count; i++)
    if (lc_text_matches(compilation->arguments[i], words))
      return true;
  return false;
}

// How many arguments, from this one on, the AST pass must not get.
static size_t count_dropped(const char *argument, bool builds_modules) {
  if (lc_text_equal(argument, "-x")) // its language follows, and then the input
    return 3;
  if (lc_text_matches(argument, dropped_with_value))
    return 2;
  return lc_text_matches(argument, dropped_alone) || lc_text_matches(argument, code_actions) ||
         (builds_modules && lc_text_matches(argument, module_options));
}

static void note_argument(struct lc_options *options, const char *previous, const char *argument,
                          struct lc_arena *arena) {
  const char *folder = lc_text_after(argument, "-fdebug-compilation-dir=");
  const char *map = lc_text_after(argument, "-fdebug-prefix-map=");
  options->reads_syntax_trees |=
      lc_text_matches(argument, "-include-pch -fmodule-file=* -fprebuilt-module-path=*");
  options->makes_code |= lc_text_matches(argument, code_actions);
  options->dialect.openmp |= lc_text_equal(argument, "-fopenmp");
  options->dialect.openmp_simd |= lc_text_equal(argument, "-fopenmp-simd");
  if (lc_text_equal(previous, "-triple"))
    options->triple = argument;
  else if (lc_text_equal(previous, "-target-cpu"))
    options->cpu = argument;
  else if (folder)
    options->folder = folder;
  else if (map)
    LC_PUSH(arena, &options->prefix_maps, map);
}

// NULL for one that does not steer the optimizer.
static const char *driver_spelling(const char *argument, struct lc_arena *arena) {
  if (lc_text_matches(argument, optimizer_options))
    return argument;
  if (lc_text_matches(argument, "+avx +avx2 +avx512f +fma -avx -avx2 -avx512f -fma"))
    return lc_arena_printf(arena, "-m%s%s", *argument == '-' ? "no-" : "", argument + 1);
  return lc_text_equal(argument, "-mreassociate") ? "-fassociative-math" : NULL;
}

static const char *optimizer_flags(const struct lc_compilation *compilation,
                                   const struct lc_options *options, struct lc_arena *arena) {
  struct lc_strings flags = {0};
  const char *cpu_flag = lc_text_starts_with(options->triple, "x86") ? "-march=" : "-mcpu=";
  if (options->cpu)
    LC_PUSH(arena, &flags, lc_arena_printf(arena, "%s%s", cpu_flag, options->cpu));
  for (size_t i = 0; i < compilation->argument_count; i++) {
    const char *flag = driver_spelling(compilation->arguments[i], arena);
    if (flag)
      LC_PUSH(arena, &flags, flag);
  }
  if (!has_argument(compilation, "-fmath-errno"))
    LC_PUSH(arena, &flags, "-fno-math-errno");
  if (!has_argument(compilation, "-vectorize-loops"))
    LC_PUSH(arena, &flags, "-fno-vectorize");
  return lc_strings_join(arena, &flags, " ");
}

// Remarks turn on the tracking of locations too, but that leaves nothing in the object.
static enum lc_debug_level debug_level(const struct lc_compilation *compilation) {
  if (has_argument(compilation, "-debug-info-kind=constructor -debug-info-kind=limited "
                                "-debug-info-kind=standalone -debug-info-kind=unused-types"))
    return has_argument(compilation, "-split-dwarf-file") ? LC_DEBUG_LINES : LC_DEBUG_FULL;
  bool has_lines = has_argument(compilation, "-debug-info-kind=line-tables-only");
  return has_lines ? LC_DEBUG_LINES : LC_DEBUG_NONE;
}

// libclang refuses a file that the driver would not preprocess.
static const char *driver_language(const char *language, struct lc_arena *arena) {
  const char *suffix = strstr(language, "-cpp-output");
  if (suffix)
    return lc_arena_strndup(arena, language, suffix - language);
  return lc_text_equal(language, "cpp-output") ? "c" : language;
}

// libclang takes a driver's flags. These keep the driver from adding defaults of its own, and from
// searching for GCC.
static struct lc_strings driver_flags(const struct lc_options *options, const char *language,
                                      const char *predefines, struct lc_arena *arena) {
  static const char fixed[] =
      "-nostdinc -fno-exceptions -fno-pic -fsigned-char -fno-implicit-modules "
      "-Xclang -fno-validate-pch --cuda-host-only -nogpuinc -nogpulib --gcc-toolchain=/dev/null";
  struct lc_strings flags = lc_strings_split(arena, fixed, " ");
  LC_PUSH(arena, &flags, lc_arena_printf(arena, "--target=%s", options->triple));
  LC_PUSH(arena, &flags, lc_arena_printf(arena, "-x%s", driver_language(language, arena)));
  static const char definition[] = "#define _OPENMP ";
  const char *version = strstr(predefines, definition);
  long date = version ? strtol(version + strlen(definition), NULL, 10) : 0;
  if (version)
    LC_PUSH(arena, &flags, lc_arena_printf(arena, "-D_OPENMP=%ld", date));
  return flags;
}

static const char *remap(const struct lc_options *options, const char *path,
                         struct lc_arena *arena) {
  for (size_t i = options->prefix_maps.count; path && i-- > 0;) {
    const char *map = options->prefix_maps.items[i];
    size_t length = strcspn(map, "=");
    if (map[length] && strncmp(path, map, length) == 0)
      return lc_arena_printf(arena, "%s%s", map + length + 1, path + length);
  }
  return path;
}

// A module is often compiled in two steps, of which the second gets only a syntax tree, and none of
// the preprocessor's flags. The AST pass then parses an empty file that loads the tree.
static void load_syntax_tree(struct lc_ast_pass_input *input, bool is_cxx, struct lc_arena *arena) {
  const char *flags[] = {is_cxx ? "-std=gnu++20" : "-std=gnu17", "-Xclang", "-include-pch",
                         "-Xclang", input->path};
  for (size_t i = 0; i < LC_COUNT_OF(flags); i++)
    LC_PUSH(arena, &input->flags, flags[i]);
  input->path = "<empty>";
  input->text = "";
  input->text_size = 0;
}

struct lc_options lc_options_read(const struct lc_compilation *compilation,
                                  struct lc_arena *arena) {
  struct lc_options options = {.triple = "", .debug_level = debug_level(compilation)};
  bool builds_modules = !has_argument(compilation, "-fno-implicit-modules");
  struct lc_strings kept = {0};
  const char *previous = "", *language = "c";
  for (size_t i = 0, dropping = 0; i < compilation->argument_count; i++) {
    const char *argument = lc_arena_strdup(arena, compilation->arguments[i]);
    if (!dropping) {
      note_argument(&options, previous, argument, arena);
      dropping = count_dropped(argument, builds_modules);
    } else if (lc_text_equal(previous, "-x")) {
      language = argument;
    } else if (lc_text_equal(previous, "-plugin-arg-loopcorr") &&
               lc_text_after(argument, "timeout=")) {
      options.timeout = strtoul(lc_text_after(argument, "timeout="), NULL, 10);
    } else if (lc_text_equal(previous, "-plugin-arg-loopcorr") &&
               lc_text_after(argument, "skip=")) {
      options.skipped_pass = lc_text_after(argument, "skip=");
    }
    if (dropping)
      dropping--;
    else
      LC_PUSH(arena, &kept, argument);
    previous = argument;
  }
  options.flags = optimizer_flags(compilation, &options, arena);
  options.folder = remap(&options, options.folder, arena);
  options.path =
      lc_text_equal(compilation->path, "-") ? "<stdin>" : lc_arena_strdup(arena, compilation->path);
  bool is_syntax_tree = lc_text_equal(language, "ast");
  options.reads_syntax_trees |= is_syntax_tree;
  if (is_syntax_tree)
    language = compilation->is_cxx ? "c++" : "c";
  options.ast_input = (struct lc_ast_pass_input){
      .path = options.path,
      .flags = driver_flags(&options, language, compilation->predefines, arena),
      .text = compilation->text,
      .text_size = compilation->text_size,
      .openmp = options.dialect.openmp,
      .skips_freeing = true,
      .next_exported = compilation->next_exported};
  if (is_syntax_tree)
    load_syntax_tree(&options.ast_input, compilation->is_cxx, arena);
  LC_EACH (argument, kept) {
    LC_PUSH(arena, &options.ast_input.flags, "-Xclang");
    LC_PUSH(arena, &options.ast_input.flags, *argument);
  }
  return options;
}

const char *lc_options_debug_path(const struct lc_options *options, const char *path,
                                  struct lc_arena *arena) {
  return lc_path_resolve(arena, options->folder, remap(options, path, arena));
}
