// How a build compiled its files: compile_commands.json.
#pragma once

#include "base/error.h"

struct lc_compile_command {
  const char *path, *folder;
  const char *output; // the object file, or NULL
  struct lc_strings arguments;
};

// Ordered by path.
struct lc_compile_commands {
  LC_ARRAY_FIELDS(struct lc_compile_command);
};

// `path` is the file, or the folder that holds it.
LC_MUST_CHECK struct lc_error *lc_compile_commands_read(const char *path, struct lc_arena *arena,
                                                        struct lc_compile_commands *out);
// The file in `folder` or the nearest folder above it, or NULL.
const char *lc_compile_commands_find(const char *folder, struct lc_arena *arena);
struct lc_compile_commands lc_compile_commands_for(const struct lc_compile_commands *commands,
                                                   const char *path);
// Splits a command line at blanks, minding quotes and backslashes. Nothing is expanded.
struct lc_strings lc_command_line_split(const char *line, struct lc_arena *arena);
// The same, but a backslash escapes within single quotes too, as GCC and clang read such a file.
struct lc_strings lc_response_file_split(const char *text, struct lc_arena *arena);
