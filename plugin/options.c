// The front pass must see the source as the compiler does, so it gets the compiler's own arguments,
// less those that name the action, write a file, load code or turn OpenMP on.
#include "options.h"

#include "base/text.h"

#include <string.h>

static const char code_actions[] = "-emit-obj -S -emit-llvm -emit-llvm-bc";

// The options that are left out: with the argument after them, and by their beginning.
static const char dropped_with_value[] =
    "-o -load -plugin -add-plugin -mllvm -MT -dependency-file -dependency-dot -header-include-file "
    "-module-dependency-dir -serialize-diagnostic-file -diagnostic-log-file -opt-record-file "
    "-opt-record-passes -opt-record-format -ferror-limit -fopenmp-host-ir-file-path";
static const char *const dropped_prefixes[] = {"-fopenmp",
                                               "-fnoopenmp",
                                               "-fno-openmp",
                                               "-fpass-plugin",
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

// How many arguments, from this one on, the front pass must not get.
static size_t count_dropped(const char *argument) {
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
  bool sets_errno = false, vectorizes = false;
  for (size_t i = 0; i < compilation->argument_count; i++) {
    const char *flag = driver_spelling(compilation->arguments[i], arena);
    if (flag)
      LC_PUSH(arena, &flags, flag);
    sets_errno |= is_among(compilation->arguments[i], "-fmath-errno");
    vectorizes |= is_among(compilation->arguments[i], "-vectorize-loops");
  }
  if (!sets_errno)
    LC_PUSH(arena, &flags, "-fno-math-errno");
  if (!vectorizes)
    LC_PUSH(arena, &flags, "-fno-vectorize");
  return lc_strings_join(arena, &flags, " ");
}

// libclang refuses a file that the driver would not preprocess.
static const char *driver_language(const char *language) {
  return is_among(language, "cpp-output c-cpp-output") ? "c"
         : is_among(language, "c++-cpp-output")        ? "c++"
                                                       : language;
}

// libclang takes a driver's flags. These keep the driver from adding defaults of its own.
static struct lc_strings driver_flags(const struct lc_options *options, const char *language,
                                      const char *predefines, struct lc_arena *arena) {
  const char *fixed[] = {"-nostdinc", "-fno-exceptions",  "-fno-pic", "-fsigned-char",
                         "-target",   options->triple,    "-x",       driver_language(language),
                         "-Xclang",   "-fno-validate-pch"};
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

struct lc_options lc_options_read(const struct lc_compilation *compilation,
                                  struct lc_arena *arena) {
  struct lc_options options = {.triple = ""};
  struct lc_strings kept = {0};
  const char *previous = "", *language = "c";
  for (size_t i = 0, dropping = 0; i < compilation->argument_count; i++) {
    const char *argument = lc_arena_strdup(arena, compilation->arguments[i]);
    if (!dropping) {
      note_argument(&options, previous, argument, arena);
      dropping = is_among(argument, "-x") ? 3 : count_dropped(argument); // the input follows -x
    } else if (is_among(previous, "-x")) {
      language = argument;
    }
    if (dropping)
      dropping--;
    else
      LC_PUSH(arena, &kept, argument);
    previous = argument;
  }
  options.flags = optimizer_flags(compilation, &options, arena);
  options.front = (struct lc_front_input){
      .path =
          is_among(compilation->path, "-") ? "<stdin>" : lc_arena_strdup(arena, compilation->path),
      .flags = driver_flags(&options, language, compilation->predefines, arena),
      .text = compilation->text,
      .text_size = compilation->text_size,
      .openmp = options.dialect.openmp};
  LC_EACH (argument, kept) {
    LC_PUSH(arena, &options.front.flags, "-Xclang");
    LC_PUSH(arena, &options.front.flags, *argument);
  }
  return options;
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

const char *lc_options_debug_path(const struct lc_options *options, const char *path,
                                  struct lc_arena *arena) {
  return lc_path_resolve(arena, remap(options, options->folder, arena),
                         remap(options, path, arena));
}
