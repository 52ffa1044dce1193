// DW_AT_producer is free text: a compiler's name and version, and then perhaps its command line.
//
//   GNU C17 12.2.0 -mtune=generic -march=x86-64 -g -O3
//   GNU GIMPLE 12.2.0 -O2 -fltrans
//   Debian clang version 19.1.7 (3) /usr/lib/llvm-19/bin/clang -O3 -grecord-command-line a.c
//   Arm C/C++/Fortran Compiler version 21.0 (build number 879) (based on LLVM 11.0.0)
//   clang LLVM (rustc version 1.80.0 (051478957 2024-07-21))
//
// The family is told from the name alone, since a flag or a path may hold any word.
#include "base/producer.h"

#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

// The first pattern that matches counts, so those that also mention clang or GNU come first.
static const struct {
  const char *pattern;
  enum lc_compiler_family family;
} families[] = {
    {"*rustc version*", LC_COMPILER_RUSTC},
    {"*Swift version*", LC_COMPILER_SWIFTC},
    {"ispc*", LC_COMPILER_ISPC},
    {"*ISPC*", LC_COMPILER_ISPC},
    {"*Intel(R)*", LC_COMPILER_INTEL},
    {"*[Ff]lang *", LC_COMPILER_FLANG},
    {"*flang-new *", LC_COMPILER_FLANG},
    {"[Ff]lang", LC_COMPILER_FLANG},
    {"llvm-mc *", LC_COMPILER_ASSEMBLER},
    {"*clang version *", LC_COMPILER_CLANG},
    {"*(based on LLVM *", LC_COMPILER_CLANG},
    {"GNU AS *", LC_COMPILER_ASSEMBLER},
    {"NASM *", LC_COMPILER_ASSEMBLER},
    {"yasm *", LC_COMPILER_ASSEMBLER},
    {"GNU *", LC_COMPILER_GCC},
    {"nvc*", LC_COMPILER_NVIDIA},
    {"*nvfortran*", LC_COMPILER_NVIDIA},
    {"PG[CF]*", LC_COMPILER_NVIDIA},
    {"zig *", LC_COMPILER_ZIG},
    {"LDC *", LC_COMPILER_LDC},
    {"Go cmd/compile*", LC_COMPILER_GO},
};

static enum lc_compiler_family family_of(const char *name, enum lc_language language) {
  for (size_t row = 0; row < LC_COUNT_OF(families); row++) {
    if (fnmatch(families[row].pattern, name, 0) != 0)
      continue;
    // A vendor's Fortran compiler may go by the name of its clang.
    if (families[row].family == LC_COMPILER_CLANG && language == LC_LANGUAGE_FORTRAN)
      return LC_COMPILER_FLANG;
    return families[row].family;
  }
  return LC_COMPILER_UNKNOWN;
}

// The name ends at the first flag or path that is not in parentheses.
static size_t name_length(const char *text) {
  size_t at = 0;
  for (int depth = 0; text[at]; at++) {
    depth += (text[at] == '(') - (text[at] == ')');
    if (depth > 0 || text[at] != ' ')
      continue;
    if (text[at + 1] == '/' || (text[at + 1] == '-' && isgraph((unsigned char)text[at + 2])))
      break;
  }
  return at;
}

static const char *text_following(const char *text, const char *words) {
  const char *found = strstr(text, words);
  return found ? found + strlen(words) : NULL;
}

static const char *find_version(const struct lc_producer *producer) {
  const char *name = producer->name;
  if (producer->family == LC_COMPILER_GCC)
    return text_following(name + strlen("GNU "), " "); // the language comes first
  if (producer->family != LC_COMPILER_CLANG)
    return NULL;
  const char *base = text_following(name, "(based on LLVM ");
  return base && isdigit((unsigned char)*base) ? base : text_following(name, "clang version ");
}

static void read_version(struct lc_producer *producer, struct lc_arena *arena) {
  const char *version = find_version(producer);
  if (!version)
    return;
  producer->version = lc_arena_strndup(arena, version, strcspn(version, " )"));
  if (!lc_text_starts_with(producer->name, "Apple ")) // which numbers its releases after Xcode's
    producer->major = (unsigned)strtoul(version, NULL, 10);
}

// clang puts a backslash before each blank or backslash in an argument; nobody writes quotes.
static struct lc_strings split(const char *line, struct lc_arena *arena) {
  struct lc_strings words = {0};
  char *next = LC_NEW(arena, char, strlen(line) + 1);
  while (*(line += strspn(line, " "))) {
    LC_PUSH(arena, &words, next);
    while (*line && *line != ' ') {
      line += line[0] == '\\' && (line[1] == ' ' || line[1] == '\\');
      *next++ = *line++;
    }
    next++;
  }
  return words;
}

static enum lc_lto lto_of(const struct lc_producer *producer) {
  enum lc_lto lto = LC_LTO_NONE;
  LC_EACH (flag, producer->flags)
    if (lc_text_equal(*flag, "-flto=thin"))
      lto = LC_LTO_THIN;
    else if (lc_text_matches(*flag, "-flto -flto=*"))
      lto = LC_LTO_FULL;
    else if (lc_text_equal(*flag, "-fno-lto"))
      lto = LC_LTO_NONE;
  bool is_link_step = producer->name && lc_text_starts_with(producer->name, "GNU GIMPLE ");
  return is_link_step ? LC_LTO_FULL : lto;
}

void lc_producer_set_flags(struct lc_producer *producer, const char *line, struct lc_arena *arena) {
  struct lc_strings words = split(line, arena);
  producer->flags = (struct lc_strings){0};
  LC_EACH (word, words)
    if (word > words.items || **word == '-') // the first word may name the program
      LC_PUSH(arena, &producer->flags, *word);
  producer->lto = lto_of(producer);
}

struct lc_producer lc_producer_parse(const char *text, enum lc_language language,
                                     struct lc_arena *arena) {
  struct lc_producer producer = {.text = text, .language = language};
  if (!text)
    return producer;
  size_t length = name_length(text);
  producer.name = lc_arena_strndup(arena, text, length);
  producer.family = family_of(producer.name, language);
  read_version(&producer, arena);
  lc_producer_set_flags(&producer, text + length, arena);
  return producer;
}

bool lc_producer_takes_known_flags(const struct lc_producer *producer) {
  return producer->family == LC_COMPILER_CLANG || producer->family == LC_COMPILER_GCC;
}

const char *lc_producer_flag_value(const struct lc_producer *producer, const char *prefix) {
  for (size_t at = producer->flags.count; at--;)
    if (lc_text_starts_with(producer->flags.items[at], prefix))
      return producer->flags.items[at] + strlen(prefix);
  return NULL;
}

bool lc_producer_has_flag(const struct lc_producer *producer, const char *on, const char *off) {
  for (size_t at = producer->flags.count; at--;) {
    const char *flag = producer->flags.items[at];
    if (lc_words_contain(on, flag, strlen(flag)))
      return true;
    if (lc_words_contain(off, flag, strlen(flag)))
      return false;
  }
  return false;
}
