// Files that a binary or a build names, which may be anything: only regular ones are read.
#pragma once

#include "base/error.h"

#include <stdbool.h>

struct lc_text {
  const char *bytes; // ends with a zero byte
  size_t size;
};

LC_MUST_CHECK struct lc_error *lc_file_read(const char *path, struct lc_arena *arena,
                                            struct lc_text *out);
// When it was last written, in seconds; 0 if there is no such regular file.
double lc_file_time(const char *path);
bool lc_is_folder(const char *path);
// Whether both exist and are one file, by whatever names.
bool lc_is_same_file(const char *path, const char *other);
// Resolved against the current folder.
char *lc_path_absolute(struct lc_arena *arena, const char *path);
// With links followed; NULL if there is no such file.
char *lc_path_real(struct lc_arena *arena, const char *path);
char *lc_path_folder(struct lc_arena *arena, const char *path);
// The last component, less its last extension.
char *lc_path_stem(struct lc_arena *arena, const char *path);
// What the paths all start with, without half a number or a last separator: "out/clang" for
// out/clang-10.json and out/clang-11.json, and "out" for out/fft.json and out/lu.json.
char *lc_paths_common_start(struct lc_arena *arena, const struct lc_strings *paths);
// `extensions` are separated by spaces, and have no dots.
bool lc_path_has_extension(const char *path, const char *extensions);
// By its extension: in a language that is compiled, or in assembly.
bool lc_path_is_source(const char *path);
// Whether a header is the system's, for when there are no -isystem flags to tell.
bool lc_path_is_installed(const char *path);
// What follows `folder` in `path`: "" for the folder itself, and NULL if the path is not within it.
const char *lc_path_within(const char *path, const char *folder);
// The path, and each place that symbolic links lead to from there. The last need not exist. Links
// among their folders are resolved.
struct lc_strings lc_link_chain(struct lc_arena *arena, const char *path);

#define LC_FORTRAN_EXTENSIONS "f for ftn fpp f77 f90 f95 f03 f08 F FOR FTN FPP F77 F90 F95 F03 F08"
