// clang's table of options takes the line apart, and its driver, within libclang, works out what
// the options mean: that -ffast-math defines __FAST_MATH__, or which of two flags wins. This file
// only decides what is safe to hand over. A path gets through as a folder or a header to read, and
// in no other way. Each option is written anew as one word, so that no value can be taken for one.
#include "source/flags.h"

#include "base/text.h"
#include "source/driver_options.h"
#include "source/response_files.h"

#include <fnmatch.h>
#include <string.h>

enum use {
  PLAIN,    // passes as it is
  MACRO,    // a definition
  FOLDER,   // passes with its path located
  HEADER,   // likewise
  LANGUAGE, // passes if it is C or C++
  TARGET,
  FORWARDED,     // its value is for the front end
  PRECOMPILED,   // stands for a header
  HIDES_MACROS,  // brings flags that cannot be seen
  HIDES_FEATURE, // likewise
};

static const struct {
  const char *names;
  enum use use;
} uses[] = {
    {"-pthread -undef -nostdinc -nostdinc++ -nostdlibinc", PLAIN},
    {"-D -U", MACRO},
    {"-I -isystem -iquote -idirafter -cxx-isystem -stdlib++-isystem -isysroot --sysroot= "
     "--embed-dir=",
     FOLDER},
    {"-include -imacros", HEADER},
    {"-x", LANGUAGE},
    {"--target=", TARGET},
    {"-Wp, -Xpreprocessor -Xclang", FORWARDED},
    {"-include-pch", PRECOMPILED},
    {"-specs= -specs -Xarch_host", HIDES_MACROS},
    {"-target-cpu -target-feature", HIDES_FEATURE},
};

// Any other feature's value may name a file.
static const char features_with_values[] =
    "-O -Ofast -std= -stdlib= -march= -mcpu= -msve-vector-bits= -mbranch-protection= "
    "-fpack-struct= -fmax-type-align= -fnew-alignment= -fsanitize= -fno-sanitize= -ffp-model= "
    "-ffp-eval-method= -fcf-protection= -fgnuc-version= -fbracket-depth= -ftemplate-depth= "
    "-fconstexpr-depth= -fconstexpr-steps=";
// Features that read or write files of their own, print, start tools, or hide loops from libclang.
static const char *const unwanted_features[] = {
    "module", "pch",    "plugin",  "lto",      "offload", "cuda", "hip",     "sycl",
    "gpu",    "open",   "profile", "coverage", "trace",   "dump", "report",  "print",
    "stats",  "record", "crash",   "driver",   "delayed", "objc", "apinotes"};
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

static bool is_among(const char *name, const char *names) {
  return lc_words_contain(names, name, strlen(name));
}

static bool consists_of(const char *text, const char *characters) {
  return !text[strspn(text, characters)];
}

static const char *locate(const struct picker *picker, const char *path) {
  path = lc_path_resolve(picker->arena, picker->folder, path);
  return picker->sources ? lc_sources_locate(picker->sources, path, picker->arena)
                         : lc_path_absolute(picker->arena, path);
}

static void add(struct picker *picker, struct lc_strings *list, const char *name,
                const char *value) {
  LC_PUSH(picker->arena, list,
          lc_arena_printf(picker->arena, "%s%s%s", picker->is_forwarded ? "-Xclang=" : "", name,
                          value));
}

// Past the driver, which would load a precompiled header that it finds beside the file. A header
// that is not in the build's folder is looked for on the include path.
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

static void forward(struct picker *picker, const struct lc_driver_option *option) {
  struct lc_arena *arena = picker->arena;
  if (lc_text_equal(option->name, "-Xclang"))
    LC_PUSH(arena, &picker->for_frontend, option->value);
  else if (lc_text_equal(option->name, "-Xpreprocessor"))
    LC_PUSH(arena, &picker->for_preprocessor, option->value);
  else
    for (char *rest = lc_arena_strdup(arena, option->value), *word; (word = strsep(&rest, ","));)
      LC_PUSH(arena, &picker->for_preprocessor, word);
}

static void pick_listed(struct picker *picker, const struct lc_driver_option *option,
                        enum use use) {
  struct lc_parse_flags *flags = &picker->flags;
  const char *name = option->name, *value = option->value ? option->value : "";
  if (use != PLAIN && !*value)
    return;
  switch (use) {
  case PLAIN:
    add(picker, &flags->general, name, "");
    break;
  case MACRO: // ends at a line break
    if (strcspn(value, "\r\n"))
      add(picker, &flags->general, name,
          lc_arena_strndup(picker->arena, value, strcspn(value, "\r\n")));
    break;
  case FOLDER:
    add(picker, &flags->general, name, *value == '=' ? value : locate(picker, value));
    break;
  case HEADER:
    add_header(picker, name, value);
    break;
  case LANGUAGE:
    if (is_among(value, "c c++") && !picker->is_forwarded)
      add(picker, &flags->general, name, value);
    break;
  case TARGET: // for a GPU, the driver would run a tool to find out which
    if (consists_of(value, name_characters) && !strstr(value, "amdgcn") && !strstr(value, "nvptx"))
      flags->target = value;
    break;
  case FORWARDED:
    forward(picker, option);
    break;
  case PRECOMPILED:
    picker->has_precompiled_header = true;
    break;
  case HIDES_MACROS:
    flags->macros_guessed = true;
    break;
  case HIDES_FEATURE:
    flags->features_guessed = true;
    break;
  }
}

static bool is_safe_feature(const struct lc_driver_option *option) {
  if (!option->written || lc_text_equal(option->value, "help") ||
      !consists_of(option->written, name_characters))
    return false;
  if (is_among(option->name, features_with_values) || lc_text_equal(option->name, "-ansi"))
    return true;
  if (option->group != LC_DRIVER_FEATURE || option->value)
    return false;
  for (size_t i = 0; i < LC_COUNT_OF(unwanted_features); i++)
    if (strstr(option->name, unwanted_features[i]))
      return false;
  return true;
}

// libclang is not told of OpenMP, as it does not look inside the directives.
static void pick_feature(struct picker *picker, const struct lc_driver_option *option) {
  struct lc_parse_flags *flags = &picker->flags;
  if (is_among(option->name, "-fopenmp -fopenmp= -fno-openmp"))
    flags->dialect.openmp = !lc_text_equal(option->name, "-fno-openmp");
  if (is_among(option->name, "-fopenmp-simd -fno-openmp-simd"))
    flags->dialect.openmp_simd = lc_text_equal(option->name, "-fopenmp-simd");
  if (!is_safe_feature(option))
    return;
  add(picker, &flags->features, option->written, "");
  if (!is_among(option->name, "-march= -mcpu=") || !option->value)
    return;
  // The build may have run on another host.
  if (lc_text_starts_with(option->value, "native"))
    flags->features_guessed |= picker->sources != NULL;
  else if (!lc_text_starts_with(option->value, "armv"))
    flags->cpu = lc_arena_strndup(picker->arena, option->value, strcspn(option->value, "+"));
}

static void pick_option(struct picker *picker, const struct lc_driver_option *option) {
  if (!option->name) { // an input, unless it is for a shell to expand
    if (*option->value == '$' || *option->value == '`')
      picker->flags.macros_guessed = picker->flags.features_guessed = true;
    return;
  }
  for (size_t i = 0; i < LC_COUNT_OF(uses); i++)
    if (is_among(option->name, uses[i].names)) {
      pick_listed(picker, option, uses[i].use);
      return;
    }
  pick_feature(picker, option);
}

static void pick_all(struct picker *picker, struct lc_strings words) {
  struct lc_driver_options options =
      lc_driver_options_parse(words, picker->is_forwarded, picker->arena);
  LC_EACH (option, options)
    pick_option(picker, option);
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

// MPI's wrappers count, as they add only folders; and so does distcc, before the real one.
static bool is_compiler(const char *word) {
  static const char *const patterns[] = {"*cc",      "*cc[-.]*", "*CC",    "*++",
                                         "*++[-.]*", "*cxx",     "*cxx.*", "*clang",
                                         "*clang-*", "*icx",     "*icpx",  "*icpc"};
  for (size_t i = 0; i < LC_COUNT_OF(patterns); i++)
    if (fnmatch(patterns[i], lc_path_name(word), 0) == 0)
      return *word != '-' && !strchr(word, '=') && !lc_text_ends_with(word, ".cc") &&
             !lc_text_ends_with(word, ".cxx") && !lc_text_ends_with(word, ".sh");
  return false;
}

struct lc_parse_flags lc_parse_flags_of_command(const struct lc_compile_command *command,
                                                const struct lc_sources *sources,
                                                struct lc_arena *arena) {
  struct lc_strings words = command->arguments;
  size_t launchers = 0;
  bool is_edited = false; // clang takes changes to its line from the environment
  for (; launchers < words.count && !is_compiler(words.items[launchers]); launchers++)
    is_edited |= lc_text_starts_with(words.items[launchers], "CCC_OVERRIDE_OPTIONS=");
  bool is_script = launchers == words.count; // which may add any flag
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
