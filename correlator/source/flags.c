// An allow-list. Each flag that passes is written anew, joined to its value, so that no value can
// be taken for a flag.
#include "source/flags.h"

#include "base/text.h"

#include <string.h>

static const char plain_flags[] =
    "-ansi -pthread -nostdinc -nostdinc++ -stdlib=libc++ -stdlib=libstdc++ -O -O0 -O1 -O2 -O3 -Os "
    "-Oz -Og -Ofast -fsigned-char -funsigned-char -fshort-enums -fshort-wchar -fpack-struct "
    "-fms-extensions -fgnu89-inline -ffreestanding -fno-builtin -ffast-math -fno-fast-math "
    "-fno-math-errno -fexceptions -fno-exceptions -frtti -fno-rtti -fchar8_t -fno-char8_t "
    "-fno-operator-names -fno-access-control -fenable-matrix -fblocks -fpic -fPIC -fpie -fPIE "
    "-trigraphs";
static const char *const machine_prefixes[] = {
    "-march=",  "-mcpu=",   "-mavx",    "-msse",
    "-mssse3",  "-mfma",    "-mf16c",   "-mbmi",
    "-mpopcnt", "-mlzcnt",  "-maes",    "-mpclmul",
    "-mno-avx", "-mno-sse", "-mno-fma", "-msve-vector-bits="};
static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-.=:";

enum value { TEXT, FOLDER, HEADER, LANGUAGE, TARGET, UNWANTED };

// These have a value, joined to them or in the next argument.
static const struct option {
  const char *name;
  enum value value;
} options[] = {
    {"-D", TEXT},          {"-U", TEXT},           {"-I", FOLDER},
    {"-isystem", FOLDER},  {"-iquote", FOLDER},    {"-idirafter", FOLDER},
    {"-isysroot", FOLDER}, {"--sysroot=", FOLDER}, {"-include-pch", UNWANTED},
    {"-include", HEADER},  {"-imacros", HEADER},   {"-x", LANGUAGE},
    {"--target=", TARGET}, {"-target", TARGET},    {"-o", UNWANTED},
    {"-mllvm", UNWANTED},  {"-Xlinker", UNWANTED}, {"-Xassembler", UNWANTED},
};

struct picker {
  struct lc_parse_flags flags;
  const char *folder;
  const struct lc_sources *sources;
  struct lc_arena *arena;
};

static bool is_name(const char *text) {
  return *text && !text[strspn(text, name_characters)];
}

static const char *locate(const struct picker *picker, const char *path) {
  path = lc_path_resolve(picker->arena, picker->folder, path);
  return picker->sources ? lc_sources_locate(picker->sources, path, picker->arena)
                         : lc_path_absolute(picker->arena, path);
}

static void add(struct picker *picker, const char *name, const char *value) {
  LC_PUSH(picker->arena, &picker->flags.general,
          lc_arena_printf(picker->arena, "%s%s", name, value));
}

// Past the driver, which would load a precompiled header that it finds beside the file. A header
// that is not in the build's folder is looked for on the include path.
static void add_header(struct picker *picker, const char *name, const char *value) {
  const char *path = locate(picker, value);
  if (!lc_file_time(path) && (*value == '/' || strstr(value, "..")))
    return;
  add(picker, "-Xclang", "");
  add(picker, name, lc_file_time(path) ? path : lc_arena_printf(picker->arena, "./%s", value));
}

static void pick_valued(struct picker *picker, const struct option *option, const char *value) {
  if ((option->value == TEXT && !strpbrk(value, "\r\n")) ||
      (option->value == LANGUAGE && lc_words_contain("c c++", value, strlen(value))))
    add(picker, option->name, value);
  else if (option->value == FOLDER)
    add(picker, option->name, locate(picker, value));
  else if (option->value == HEADER)
    add_header(picker, option->name, value);
  else if (option->value == TARGET && is_name(value))
    picker->flags.target = value;
}

static void pick_plain(struct picker *picker, const char *argument) {
  struct lc_parse_flags *flags = &picker->flags;
  if (!is_name(argument))
    return;
  if (lc_words_contain(plain_flags, argument, strlen(argument)) ||
      lc_text_starts_with(argument, "-std="))
    add(picker, argument, "");
  for (size_t i = 0; i < LC_COUNT_OF(machine_prefixes); i++)
    if (lc_text_starts_with(argument, machine_prefixes[i]))
      LC_PUSH(picker->arena, &flags->machine, argument);
  if (lc_text_starts_with(argument, "-mcpu=") || lc_text_starts_with(argument, "-march=")) {
    const char *cpu = strchr(argument, '=') + 1;
    if (!lc_text_starts_with(cpu, "armv") && !lc_text_equal(cpu, "native"))
      flags->cpu = lc_arena_strndup(picker->arena, cpu, strcspn(cpu, "+"));
  }
  flags->dialect.openmp |=
      lc_text_equal(argument, "-fopenmp") || lc_text_starts_with(argument, "-fopenmp=");
  flags->dialect.openmp_simd |= lc_text_equal(argument, "-fopenmp-simd");
}

struct lc_parse_flags lc_parse_flags_pick(struct lc_strings arguments, const char *folder,
                                          const struct lc_sources *sources,
                                          struct lc_arena *arena) {
  struct picker picker = {.folder = folder, .sources = sources, .arena = arena};
  for (size_t i = 0; i < arguments.count; i++) {
    const char *argument = arguments.items[i];
    const struct option *option = options, *end = options + LC_COUNT_OF(options);
    while (option < end && !lc_text_starts_with(argument, option->name))
      option++;
    if (option == end) {
      pick_plain(&picker, argument);
      continue;
    }
    const char *value = argument + strlen(option->name);
    while (!*value && i + 1 < arguments.count && lc_text_equal(arguments.items[i + 1], "-Xclang"))
      i++; // CMake names a precompiled header's source as `-Xclang -include -Xclang FILE`
    if (!*value && i + 1 < arguments.count)
      value = arguments.items[++i];
    if (*value)
      pick_valued(&picker, option, value);
  }
  return picker.flags;
}
