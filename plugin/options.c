// The AST pass must see the source as the compiler does, so it gets the compiler's own arguments,
// less those that name the action, write a file, load code or turn OpenMP on. It also
// reads the headers of implicit modules as text, since it would otherwise build them into the
// cache.
#include "options.h"

#include "base/text.h"

#include <string.h>

static const char code_actions[] = "-emit-obj -S -emit-llvm -emit-llvm-bc";

// The options that are left out: with the argument after them, and by their beginning.
static const char dropped_with_value[] =
    "-o -load -plugin -add-plugin -mllvm -MT -dependency-file -dependency-dot -header-include-file "
    "-module-dependency-dir -serialize-diagnostic-file -diagnostic-log-file -opt-record-file "
    "-opt-record-passes -opt-record-format -ferror-limit -fopenmp-host-ir-file-path "
    "-fmodules-user-build-path";
static const char *const dropped_prefixes[] = {"-fopenmp",
                                               "-fnoopenmp",
                                               "-fno-openmp",
                                               "-fpass-plugin",
                                               "-fmodules-reduced-bmi",
                                               "-fexperimental-modules-reduced-bmi",
                                               "-fmodule-output",
                                               "-fmodules-cache-path",
                                               "-fmodules-validate-once",
                                               "-dump-",
                                               "-W",
                                               "-R",
                                               "-ftime-",
                                               "-stats-file",
                                               "-print-stats",
                                               "-verify",
                                               "-H",
                                               "--show-includes",
                                               "-sys-header-deps",
                                               "-MP",
                                               "-disable-free",
                                               "-clear-ast-before-backend"};

static bool is_among(const char *argument, const char *words) {
  return lc_words_contain(words, argument, strlen(argument));
}

static bool has_argument(const struct lc_compilation *compilation, const char *words) {
  for (size_t i = 0; i < compilation->argument_count; i++)
    if (is_among(compilation->arguments[i], words))
      return true;
  return false;
}

// How many arguments, from this one on, the AST pass must not get.
static size_t count_dropped(const char *argument, bool builds_modules) {
  if (builds_modules &&
      is_among(argument,
               "-fmodules -fimplicit-module-maps -fmodules-decluse -fmodules-strict-decluse"))
    return 1;
  if (is_among(argument, dropped_with_value) || lc_text_starts_with(argument, "-plugin-arg-"))
    return 2;
  for (size_t i = 0; i < LC_COUNT_OF(dropped_prefixes); i++)
    if (lc_text_starts_with(argument, dropped_prefixes[i]))
      return 1;
  return is_among(argument, code_actions) || is_among(argument, "-v");
}

static const char *value_after(const char *argument, const char *prefix) {
  return lc_text_starts_with(argument, prefix) ? argument + strlen(prefix) : NULL;
}

static void note_argument(struct lc_options *options, const char *previous, const char *argument,
                          struct lc_arena *arena) {
  const char *folder = value_after(argument, "-fdebug-compilation-dir=");
  const char *map = value_after(argument, "-fdebug-prefix-map=");
  options->reads_syntax_trees |= is_among(argument, "-include-pch") ||
                                 lc_text_starts_with(argument, "-fmodule-file=") ||
                                 lc_text_starts_with(argument, "-fprebuilt-module-path=");
  options->makes_code |= is_among(argument, code_actions);
  options->dialect.openmp |= is_among(argument, "-fopenmp");
  options->dialect.openmp_simd |= is_among(argument, "-fopenmp-simd");
  if (is_among(previous, "-triple"))
    options->triple = argument;
  else if (is_among(previous, "-target-cpu"))
    options->cpu = argument;
  else if (folder)
    options->folder = folder;
  else if (map)
    LC_PUSH(arena, &options->prefix_maps, map);
}

// NULL for one that does not steer the optimizer.
static const char *driver_spelling(const char *argument, struct lc_arena *arena) {
  static const char *const kept_prefixes[] = {
      "-O", "-ffp-contract=", "-fveclib=", "-flto=", "-mprefer-vector-width="};
  for (size_t i = 0; i < LC_COUNT_OF(kept_prefixes); i++)
    if (lc_text_starts_with(argument, kept_prefixes[i]))
      return argument;
  if (is_among(argument, "-ffast-math -ffinite-math-only -freciprocal-math -fopenmp -fopenmp-simd "
                         "-fno-unroll-loops"))
    return argument;
  if (is_among(argument, "+avx +avx2 +avx512f +fma -avx -avx2 -avx512f -fma"))
    return lc_arena_printf(arena, "-m%s%s", *argument == '-' ? "no-" : "", argument + 1);
  return is_among(argument, "-mreassociate") ? "-fassociative-math" : NULL;
}

static const char *optimizer_flags(const struct lc_compilation *compilation,
                                   const struct lc_options *options, struct lc_arena *arena) {
  struct lc_strings flags = {0};
  if (options->cpu)
    LC_PUSH(arena, &flags,
            lc_arena_printf(arena, "-m%s=%s",
                            lc_text_starts_with(options->triple, "x86") ? "arch" : "cpu",
                            options->cpu));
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
  return has_argument(compilation, "-debug-info-kind=line-tables-only") ? LC_DEBUG_LINES
                                                                        : LC_DEBUG_NONE;
}

// libclang refuses a file that the driver would not preprocess.
static const char *driver_language(const char *language, struct lc_arena *arena) {
  const char *suffix = strstr(language, "-cpp-output");
  if (suffix)
    return lc_arena_strndup(arena, language, suffix - language);
  return is_among(language, "cpp-output") ? "c" : language;
}

// libclang takes a driver's flags. These keep the driver from adding defaults of its own.
static struct lc_strings driver_flags(const struct lc_options *options, const char *language,
                                      const char *predefines, struct lc_arena *arena) {
  const char *fixed[] = {"-nostdinc",
                         "-fno-exceptions",
                         "-fno-pic",
                         "-fsigned-char",
                         "-target",
                         options->triple,
                         "-x",
                         driver_language(language, arena),
                         "-Xclang",
                         "-fno-validate-pch",
                         "-fno-implicit-modules",
                         "--cuda-host-only",
                         "-nogpuinc",
                         "-nogpulib"};
  struct lc_strings flags = {0};
  for (size_t i = 0; i < LC_COUNT_OF(fixed); i++)
    LC_PUSH(arena, &flags, fixed[i]);
  static const char definition[] = "#define _OPENMP ";
  const char *version = strstr(predefines, definition);
  if (version)
    LC_PUSH(
        arena, &flags,
        lc_arena_printf(arena, "-D_OPENMP=%ld", strtol(version + strlen(definition), NULL, 10)));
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
static void load_syntax_tree(struct lc_ast_pass_input *front, bool is_cxx, struct lc_arena *arena) {
  const char *flags[] = {is_cxx ? "-std=gnu++20" : "-std=gnu17", "-Xclang", "-include-pch",
                         "-Xclang", front->path};
  for (size_t i = 0; i < LC_COUNT_OF(flags); i++)
    LC_PUSH(arena, &front->flags, flags[i]);
  front->path = "<empty>";
  front->text = "";
  front->text_size = 0;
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
      // The input follows -x and its language.
      dropping = is_among(argument, "-x") ? 3 : count_dropped(argument, builds_modules);
    } else if (is_among(previous, "-x")) {
      language = argument;
    } else if (is_among(previous, "-plugin-arg-loopcorr") && value_after(argument, "timeout=")) {
      options.timeout = strtoul(value_after(argument, "timeout="), NULL, 10);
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
      is_among(compilation->path, "-") ? "<stdin>" : lc_arena_strdup(arena, compilation->path);
  bool is_syntax_tree = is_among(language, "ast");
  options.reads_syntax_trees |= is_syntax_tree;
  if (is_syntax_tree)
    language = compilation->is_cxx ? "c++" : "c";
  options.front = (struct lc_ast_pass_input){
      .path = options.path,
      .flags = driver_flags(&options, language, compilation->predefines, arena),
      .text = compilation->text,
      .text_size = compilation->text_size,
      .openmp = options.dialect.openmp,
      .next_exported = compilation->next_exported};
  if (is_syntax_tree)
    load_syntax_tree(&options.front, compilation->is_cxx, arena);
  LC_EACH (argument, kept) {
    LC_PUSH(arena, &options.front.flags, "-Xclang");
    LC_PUSH(arena, &options.front.flags, *argument);
  }
  return options;
}

const char *lc_options_debug_path(const struct lc_options *options, const char *path,
                                  struct lc_arena *arena) {
  return lc_path_resolve(arena, options->folder, remap(options, path, arena));
}
