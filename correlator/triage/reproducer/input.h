// A compiler's input that needs no other file, and the command that compiles it.
#pragma once

#include "experiment/build/unit.h"

struct lc_standalone {
  const char *text;          // NULL if there is none
  const char *extension;     // "ll", or for GCC "i" or "ii"
  struct lc_strings command; // the compiler, and the flags that steer its optimizer and back end
};

bool lc_standalone_is_ir(const struct lc_standalone *input);
// The unit of `function`, with line tables. `folder` is for temporary files. A unit that cannot be
// had is an error.
LC_MUST_CHECK struct lc_error *lc_standalone_of(struct lc_variant *variant, uint32_t function,
                                                const char *folder, struct lc_standalone *input);
// Appends those of the flags that belong in its command.
void lc_standalone_add_flags(struct lc_standalone *input, const struct lc_strings *flags,
                             struct lc_arena *arena);

// Writes the text to STEM.EXTENSION in `folder`, and compiles it there with more flags, which are
// for the shell. What the compiler prints is left in `*printed`, if that is not NULL.
LC_MUST_CHECK struct lc_error *lc_standalone_compile(const struct lc_standalone *input,
                                                     const char *folder, const char *stem,
                                                     const char *flags, const char **printed,
                                                     struct lc_arena *arena);
// Has the compiler print its IR again, which drops the types and metadata that nothing uses.
LC_MUST_CHECK struct lc_error *lc_standalone_reprint(struct lc_standalone *input,
                                                     const char *folder, struct lc_arena *arena);
// Takes out the debug info and the paths.
LC_MUST_CHECK struct lc_error *lc_standalone_strip(struct lc_standalone *input, const char *folder,
                                                   struct lc_arena *arena);

// The first of the dumps of -print-before and -print-after in `*log`, which moves past it. NULL if
// there is none.
const char *lc_ir_dump_next(const char **log, bool *is_before, struct lc_arena *arena);
