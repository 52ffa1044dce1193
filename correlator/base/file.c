#include "base/file.h"

#include "base/position.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 1 << 30 };

struct lc_error *lc_file_read(const char *path, struct lc_arena *arena, struct lc_text *out) {
  struct stat status;
  if (stat(path, &status) != 0)
    return lc_error_format("cannot read %s: %s", path, strerror(errno));
  if (!S_ISREG(status.st_mode) || status.st_size > MAX_FILE_BYTES)
    return lc_error_format("cannot read %s: it is not a regular file of at most 1 GiB", path);
  FILE *file = fopen(path, "rbe");
  if (!file)
    return lc_error_format("cannot read %s: %s", path, strerror(errno));
  char *bytes = LC_NEW(arena, char, status.st_size + 1);
  *out = (struct lc_text){bytes, fread(bytes, 1, status.st_size, file)};
  fclose(file);
  return NULL;
}

double lc_file_time(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return 0;
  // Reproducible builds date their files to the epoch.
  return LC_MAX(status.st_mtim.tv_sec + status.st_mtim.tv_nsec * 1e-9, 1);
}

bool lc_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool lc_is_same_file(const char *path, const char *other) {
  struct stat a, b;
  return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

char *lc_path_absolute(struct lc_arena *arena, const char *path) {
  char *folder = getcwd(NULL, 0);
  char *absolute = lc_path_resolve(arena, folder, path);
  free(folder);
  return absolute;
}

char *lc_path_real(struct lc_arena *arena, const char *path) {
  char real[PATH_MAX];
  return lc_arena_strdup(arena, realpath(path, real));
}

char *lc_path_folder(struct lc_arena *arena, const char *path) {
  return lc_path_resolve(arena, path, "..");
}

char *lc_path_stem(struct lc_arena *arena, const char *path) {
  const char *name = lc_path_name(path), *dot = strrchr(name, '.');
  return lc_arena_strndup(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}
