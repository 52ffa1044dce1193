// Picks from a compiler's command line what is safe to give to libclang. clang's table of options
// takes the line apart, and its driver, within libclang, works out what the options mean: that
// -ffast-math defines __FAST_MATH__, or which of two flags wins. A path gets through only as a
// folder or a header to read. Each option is written anew as one word, so that no value can be
// taken for an option.
//
// For a compiler that ran in /build:
//
//   cc -O2 --define-macro A -I ../src -fplugin=a.so -MF a.d -c a.c
//
// gives the general flags -DA and -I/src, and the feature -O2.
#include "source/flags.h"

#include "base/text.h"
#include "source/driver_options.h"
#include "source/response_files.h"

#include <string.h>

static const char folder_options[] =
    "-I -isystem -iquote -idirafter -cxx-isystem -stdlib++-isystem "
    "-isysroot --sysroot= --embed-dir=";

// Only these may have a value, because that of any other feature may name a file.
static const char features_with_values[] =
    "-O -Ofast -std= -stdlib= -march= -mcpu= -msve-vector-bits= -mbranch-protection= "
    "-fpack-struct= -fmax-type-align= -fnew-alignment= -fsanitize= -fno-sanitize= -ffp-model= "
    "-ffp-eval-method= -fcf-protection= -fgnuc-version= -fbracket-depth= -ftemplate-depth= "
    "-fconstexpr-depth= -fconstexpr-steps=";
// Features that read or write files of their own, print, start tools, or hide loops from libclang.
static const char unwanted_features[] =
    "*module* *pch* *plugin* *lto* *offload* *cuda* *hip* *sycl* *gpu* *open* *profile* *coverage* "
    "*trace* *dump* *report* *print* *stats* *record* *crash* *driver* *delayed* *objc* *apinotes*";
static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-.,=";

struct picker {
  struct lc_parse_flags flags;
  const char *folder;
  const struct lc_sources *sources;
  struct lc_arena *arena;
  struct lc_strings for_preprocessor, for_frontend;
  bool is_forwarded, has_header, has_precompiled_header;
};

static bool consists_of(const char *text, const char *characters) {
  return !text[strspn(text, characters)];
}

static const char *locate(const struct picker *picker, const char *path) {
  path = lc_path_resolve(picker->arena, picker->folder, path);
  if (picker->sources)
    return lc_sources_locate(picker->sources, path, picker->arena);
  return lc_path_absolute(picker->arena, path);
}

static void add(struct picker *picker, struct lc_strings *list, const char *name,
                const char *value) {
  const char *prefix = picker->is_forwarded ? "-Xclang=" : "";
  LC_PUSH(picker->arena, list, lc_arena_printf(picker->arena, "%s%s%s", prefix, name, value));
}

// The header goes straight to the front end, because the driver would load a precompiled header
// that it finds beside the file. One that is not in the build's folder is looked for on the include
// path.
static void add_header(struct picker *picker, const char *name, const char *value) {
  const char *path = locate(picker, value);
  picker->has_header = true;
  if (!lc_file_time(path) && (*value == '/' || strstr(value, ".."))) {
    picker->flags.macros_guessed = true;
    return;
  }
  if (!lc_file_time(path))
    path = lc_arena_printf(picker->arena, "./%s", value);
  LC_PUSH(picker->arena, &picker->flags.general,
          lc_arena_printf(picker->arena, "-Xclang=%s%s", name, path));
}

// A definition ends at a line break.
static void add_macro(struct picker *picker, const char *name, const char *value) {
  size_t length = strcspn(value, "\r\n");
  if (length)
    add(picker, &picker->flags.general, name, lc_arena_strndup(picker->arena, value, length));
}

static bool is_safe_feature(const struct lc_driver_option *option) {
  if (!option->written || lc_text_equal(option->value, "help") ||
      !consists_of(option->written, name_characters))
    return false;
  if (lc_text_matches(option->name, features_with_values) || lc_text_equal(option->name, "-ansi"))
    return true;
  return option->is_feature && !option->value && !lc_text_matches(option->name, unwanted_features);
}

// libclang is not told of OpenMP, as it does not look inside the directives.
static void pick_feature(struct picker *picker, const struct lc_driver_option *option) {
  struct lc_parse_flags *flags = &picker->flags;
  if (lc_text_matches(option->name, "-fopenmp -fopenmp= -fno-openmp"))
    flags->dialect.openmp = !lc_text_equal(option->name, "-fno-openmp");
  if (lc_text_matches(option->name, "-fopenmp-simd -fno-openmp-simd"))
    flags->dialect.openmp_simd = lc_text_equal(option->name, "-fopenmp-simd");
  if (!is_safe_feature(option))
    return;
  add(picker, &flags->features, option->written, "");
  if (!lc_text_matches(option->name, "-march= -mcpu=") || !option->value)
    return;
  // The build may have run on another host.
  if (lc_text_starts_with(option->value, "native"))
    flags->features_guessed |= picker->sources != NULL;
  else if (!lc_text_starts_with(option->value, "armv"))
    flags->cpu = lc_arena_strndup(picker->arena, option->value, strcspn(option->value, "+"));
}

// For a GPU target, the driver would run a tool to find out which GPU the host has.
static bool is_safe_target(const char *triple) {
  return consists_of(triple, name_characters) && !lc_text_matches(triple, "*amdgcn* *nvptx*");
}

static void pick_valued(struct picker *picker, const struct lc_driver_option *option) {
  struct lc_parse_flags *flags = &picker->flags;
  struct lc_arena *arena = picker->arena;
  const char *name = option->name, *value = option->value;
  if (lc_text_matches(name, "-D -U"))
    add_macro(picker, name, value);
  else if (lc_text_matches(name, folder_options))
    add(picker, &flags->general, name, *value == '=' ? value : locate(picker, value));
  else if (lc_text_matches(name, "-include -imacros"))
    add_header(picker, name, value);
  else if (lc_text_equal(name, "-x") && lc_text_matches(value, "c c++") && !picker->is_forwarded)
    add(picker, &flags->general, name, value);
  else if (lc_text_equal(name, "--target=") && is_safe_target(value))
    flags->target = value;
  else if (lc_text_equal(name, "-Xclang"))
    LC_PUSH(arena, &picker->for_frontend, value);
  else if (lc_text_equal(name, "-Xpreprocessor"))
    LC_PUSH(arena, &picker->for_preprocessor, value);
  else if (lc_text_equal(name, "-Wp,"))
    lc_strings_append(arena, &picker->for_preprocessor, lc_strings_split(arena, value, ","));
  else
    pick_feature(picker, option);
  picker->has_precompiled_header |= lc_text_equal(name, "-include-pch");
  // These bring flags that cannot be seen here.
  flags->macros_guessed |= lc_text_matches(name, "-specs= -specs -Xarch_host");
  flags->features_guessed |= lc_text_matches(name, "-target-cpu -target-feature");
}

static void pick_all(struct picker *picker, struct lc_strings words) {
  struct lc_driver_options options =
      lc_driver_options_parse(words, picker->is_forwarded, picker->arena);
  LC_EACH (option, options)
    if (!option
             ->name) { // an input file, unless it is a variable or a command for a shell to expand
      if (lc_text_matches(option->value, "[$`]*"))
        picker->flags.macros_guessed = picker->flags.features_guessed = true;
    } else if (lc_text_matches(option->name,
                               "-pthread -undef -nostdinc -nostdinc++ -nostdlibinc")) {
      add(picker, &picker->flags.general, option->name, "");
    } else if (option->value && *option->value) {
      pick_valued(picker, option);
    } else {
      pick_feature(picker, option);
    }
}

struct lc_parse_flags lc_parse_flags_pick(struct lc_strings words, const char *folder,
                                          const struct lc_sources *sources,
                                          struct lc_arena *arena) {
  struct lc_arguments expanded = lc_response_files_expand(words, folder, sources, arena);
  struct picker picker = {.flags = {.arguments = expanded.words,
                                    .macros_guessed = expanded.lost_file,
                                    .features_guessed = expanded.lost_file,
                                    .lost_file = expanded.lost_file},
                          .folder = folder,
                          .sources = sources,
                          .arena = arena};
  pick_all(&picker, expanded.words);
  picker.is_forwarded = true;
  pick_all(&picker, picker.for_preprocessor);
  pick_all(&picker, picker.for_frontend);
  picker.flags.macros_guessed |= picker.has_precompiled_header && !picker.has_header;
  return picker.flags;
}

// MPI's wrappers count as compilers, as they add only folders. So does distcc, whose first
// argument, the real compiler, then passes for an input file.
static bool is_compiler(const char *word) {
  return lc_text_matches(lc_path_name(word), "*cc *cc[-.]* *CC *++ *++[-.]* *cxx *cxx.* *clang "
                                             "*clang-* *icx *icpx *icpc") &&
         !lc_text_matches(word, "-* *=* *.cc *.cxx *.sh");
}

struct lc_parse_flags lc_parse_flags_of_command(const struct lc_compile_command *command,
                                                const struct lc_sources *sources,
                                                struct lc_arena *arena) {
  struct lc_strings words = command->arguments;
  size_t launchers = 0;
  bool is_edited = false; // clang takes changes to its line from the environment
  for (; launchers < words.count && !is_compiler(words.items[launchers]); launchers++)
    is_edited |= lc_text_starts_with(words.items[launchers], "CCC_OVERRIDE_OPTIONS=");
  bool is_script = launchers == words.count; // an unknown script may add any flag
  if (!is_script)
    words = (struct lc_strings){.items = words.items + launchers, .count = words.count - launchers};
  struct lc_parse_flags flags = lc_parse_flags_pick(words, command->folder, sources, arena);
  flags.macros_guessed |= is_script || is_edited;
  flags.features_guessed |= is_script || is_edited;
  return flags;
}

// Returns whether the lists were the same.
static bool keep_shared(struct lc_strings *flags, const struct lc_strings *others) {
  bool are_same = flags->count == others->count;
  size_t kept = 0;
  for (size_t i = 0; i < flags->count; i++) {
    are_same = are_same && lc_text_equal(flags->items[i], others->items[i]);
    if (lc_strings_contain(others, flags->items[i]))
      flags->items[kept++] = flags->items[i];
  }
  flags->count = kept;
  return are_same;
}

void lc_parse_flags_intersect(struct lc_parse_flags *flags, const struct lc_parse_flags *other) {
  flags->macros_guessed |= !keep_shared(&flags->general, &other->general) || other->macros_guessed;
  flags->features_guessed |= !keep_shared(&flags->features, &other->features) ||
                             other->features_guessed ||
                             flags->dialect.openmp != other->dialect.openmp;
  flags->dialect.openmp |= other->dialect.openmp;
  if (flags->features_guessed)
    flags->arguments = (struct lc_strings){0};
  if (!lc_text_equal(flags->cpu, other->cpu))
    flags->cpu = NULL;
}
