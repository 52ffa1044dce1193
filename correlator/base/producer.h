// Which compiler made a unit, and with which flags, as DW_AT_producer tells.
#pragma once

#include "base/array.h"

#include <stdbool.h>

enum lc_language { LC_LANGUAGE_OTHER, LC_LANGUAGE_C, LC_LANGUAGE_CXX, LC_LANGUAGE_FORTRAN };

// Many of these generate code with LLVM, but only clang's own derivatives take its flags.
enum lc_compiler_family {
  LC_COMPILER_UNKNOWN,
  LC_COMPILER_CLANG, // also Apple's, AMD's and Arm's
  LC_COMPILER_GCC,   // in any language, and its link-time optimizer
  LC_COMPILER_FLANG,
  LC_COMPILER_INTEL, // icx has clang's front end, but a loop optimizer and defaults of its own
  LC_COMPILER_NVIDIA,
  LC_COMPILER_RUSTC,
  LC_COMPILER_SWIFTC,
  LC_COMPILER_ZIG,
  LC_COMPILER_LDC,
  LC_COMPILER_ISPC,
  LC_COMPILER_GO,
  LC_COMPILER_ASSEMBLER,
};

enum lc_lto { LC_LTO_NONE, LC_LTO_FULL, LC_LTO_THIN };

// All zeros is a compiler of which nothing is known.
struct lc_producer {
  const char *text; // the whole attribute, or NULL
  const char *name; // without its flags: "GNU C17 12.2.0"; NULL with no text
  enum lc_compiler_family family;
  const char *version; // of a clang or a GCC, as it gives it: "12.2.0"; or NULL
  unsigned major;      // of the LLVM or GCC release that it is built on; 0 if unknown
  enum lc_language language;
  struct lc_strings flags; // the arguments of its command; none if they are not known
  enum lc_lto lto;         // none, too, if the flags are not known
};

// `text` may be NULL, and must outlive the result. `language` is that of DW_AT_language.
struct lc_producer lc_producer_parse(const char *text, enum lc_language language,
                                     struct lc_arena *arena);
// Replaces the flags by those of a command line that is known from elsewhere.
void lc_producer_set_flags(struct lc_producer *producer, const char *line, struct lc_arena *arena);

// Whether it is a clang or a GCC. No other compiler is told a flag or a pragma.
bool lc_producer_takes_known_flags(const struct lc_producer *producer);
// What follows `prefix` in the last flag that starts with it, or NULL.
const char *lc_producer_flag_value(const struct lc_producer *producer, const char *prefix);
// Whether the last flag among `on` and `off`, each a list of words, is one of `on`.
bool lc_producer_has_flag(const struct lc_producer *producer, const char *on, const char *off);
