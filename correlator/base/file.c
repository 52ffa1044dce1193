#include "base/file.h"

#include "base/position.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 1 << 30, MAX_LINKS = 40 };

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

char *lc_paths_common_start(struct lc_arena *arena, const struct lc_strings *paths) {
  char *start = lc_arena_strdup(arena, paths->items[0]);
  size_t length = 0;
  LC_EACH (path, *paths) {
    for (length = 0; start[length] && start[length] == (*path)[length];)
      length++;
    while (length && isdigit((unsigned char)start[length - 1]) &&
           isdigit((unsigned char)(*path)[length]))
      length--;
    start[length] = '\0';
  }
  while (length && strchr("/-_. ", start[length - 1]))
    start[--length] = '\0';
  return start;
}

bool lc_path_has_extension(const char *path, const char *extensions) {
  const char *dot = strrchr(lc_path_name(path), '.');
  return dot && lc_words_contain(extensions, dot + 1, strlen(dot + 1));
}

bool lc_path_is_source(const char *path) {
  return lc_path_has_extension(path, "c h i cc cp cpp cxx c++ C CPP ii hh hpp hxx h++ H tcc tpp "
                                     "ipp inl inc def cppm ccm cxxm ixx m mm cu cuh hip cl ispc "
                                     "s S asm ll rs go zig swift " LC_FORTRAN_EXTENSIONS);
}

bool lc_path_is_installed(const char *path) {
  return lc_text_matches(path, "/usr/include/* /usr/*/include/* */include/c++/* */lib/clang/*");
}

const char *lc_path_within(const char *path, const char *folder) {
  size_t length = strlen(folder) - lc_text_equal(folder, "/");
  if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
    return NULL;
  return path + length + (path[length] == '/');
}

// "link/.." is not the folder that holds the link, so the file system has to be asked.
static const char *with_real_folder(struct lc_arena *arena, const char *path) {
  const char *name = lc_path_name(path);
  const char *folder =
      lc_path_real(arena, lc_arena_printf(arena, "%.*s.", (int)(name - path), path));
  return folder ? lc_path_resolve(arena, folder, name) : path;
}

struct lc_strings lc_link_chain(struct lc_arena *arena, const char *path) {
  struct lc_strings chain = {0};
  for (;;) {
    path = with_real_folder(arena, path);
    LC_PUSH(arena, &chain, path);
    char text[PATH_MAX];
    ssize_t length = readlink(path, text, sizeof text);
    if (length <= 0 || chain.count > MAX_LINKS)
      return chain;
    int kept = *text == '/' ? 0 : (int)(lc_path_name(path) - path);
    path = lc_arena_printf(arena, "%.*s%.*s", kept, path, (int)length, text);
  }
}
