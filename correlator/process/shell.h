// Between a command's words and the text that a user types for them.
#pragma once

#include "base/error.h"

// Splits as a shell would, but runs no command.
LC_MUST_CHECK struct lc_error *lc_shell_split(const char *text, struct lc_arena *arena,
                                              struct lc_strings *words);
// Quoted where a shell needs it.
const char *lc_shell_quote(const char *word, struct lc_arena *arena);
const char *lc_shell_join(const struct lc_strings *words, struct lc_arena *arena);
// The absolute path of the program that a shell would run for this word, or NULL.
const char *lc_program_find(const char *word, struct lc_arena *arena);
