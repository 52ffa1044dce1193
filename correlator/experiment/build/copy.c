// cp makes the copy, and then each way back to the user's files is closed. With /p copied to /t:
//
//   /t/lib -> /p/out/lib     leads into the project, and is turned to /t/out/lib
//   /t/out -> /scratch/out   leads out of it, and is replaced by a copy of that folder
//   /t/Makefile              has /p and /scratch/out replaced by /t and /t/out in its text
//
// Sources keep their text, as their checksums and strings are part of the program.
#include "experiment/build/copy.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKED_GIB = 4, MAX_SCRIPT_BYTES = 64 << 20, SNIFFED_BYTES = 512 };

struct link {
  const char *original, *copy;
};

struct copier {
  struct lc_workspace *workspace;
  struct lc_path_map *map;
  LC_ARRAY(struct link) links;
  struct lc_strings files; // of the copy
  struct lc_arena *arena;
};

static struct lc_error *copy_error(const char *path) {
  return lc_error_format("cannot copy the project: %s: %s", path, strerror(errno));
}

static struct lc_error *make_link(const char *target, const char *path) {
  if (symlink(target, path) != 0)
    return copy_error(path);
  return NULL;
}

static struct lc_error *run_cp(struct lc_workspace *workspace, const struct lc_strings *paths,
                               const char *to) {
  LC_SCRATCH(scratch);
  const char *log = lc_path_resolve(&scratch, workspace->folder, "copy.log");
  struct lc_job job = {.output = log, .errors = log};
  LC_TRY(lc_shell_split("cp -a --reflink=auto --", &scratch, &job.words));
  lc_strings_append(&scratch, &job.words, *paths);
  LC_PUSH(&scratch, &job.words, to);
  struct lc_exit_info exit_info = {0};
  if (paths->count)
    LC_TRY(lc_job_run(&job, &exit_info));
  if (exit_info.wait_status) {
    lc_workspace_record_failure(workspace, &job);
    return lc_error_format("cannot copy the sources; see above, or set TMPDIR to a larger disk");
  }
  remove(log);
  return NULL;
}

struct lc_error *lc_copy_to(struct lc_workspace *workspace, const char *from, const char *to) {
  LC_SCRATCH(scratch);
  const char *real = lc_path_real(&scratch, from);
  if (!real)
    return copy_error(from);
  return run_cp(workspace, &(struct lc_strings){&real, 1, 1}, to);
}

// A mapping of the path, or else of something within it; NULL if there is none.
static const struct lc_path_mapping *mapping_within(const struct lc_path_map *map,
                                                    const char *path) {
  const struct lc_path_mapping *found = NULL;
  LC_EACH (mapping, *map)
    if (lc_text_equal(mapping->from, path) || (!found && lc_path_within(mapping->from, path)))
      found = mapping;
  return found;
}

// All but the history, the workspace's own folder, and what has a copy already.
// NOLINTNEXTLINE(misc-no-recursion): only down to what is mapped
static struct lc_error *copy_folder(struct copier *copier, const char *from, const char *to) {
  struct lc_strings names = {0}, paths = {0};
  if (!lc_folder_list(from, copier->arena, &names))
    return copy_error(from);
  if (mkdir(to, 0777) != 0)
    return copy_error(to);
  LC_EACH (name, names) {
    const char *path = lc_path_resolve(copier->arena, from, *name);
    const char *copy = lc_path_resolve(copier->arena, to, *name);
    if (lc_text_equal(*name, ".git") || lc_text_equal(path, copier->workspace->folder))
      continue;
    const struct lc_path_mapping *mapping = mapping_within(copier->map, path);
    if (!mapping || !lc_text_equal(path, lc_path_real(copier->arena, path)))
      LC_PUSH(copier->arena, &paths, path);
    else if (!lc_text_equal(mapping->from, path))
      LC_TRY(copy_folder(copier, path, copy));
    else
      LC_TRY(make_link(mapping->to, copy));
  }
  return run_cp(copier->workspace, &paths, to);
}

// Lists the links and files. Folders are made writable, so that the copy can be changed and
// removed. NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static struct lc_error *list_copy(struct copier *copier, const char *original, const char *copy) {
  struct stat status;
  if (lstat(copy, &status) != 0)
    return copy_error(copy);
  if (S_ISLNK(status.st_mode))
    LC_PUSH(copier->arena, &copier->links, {original, copy});
  if (S_ISREG(status.st_mode))
    LC_PUSH(copier->arena, &copier->files, copy);
  if (!S_ISDIR(status.st_mode))
    return NULL;
  chmod(copy, status.st_mode | S_IRWXU);
  struct lc_strings names = {0};
  if (!lc_folder_list(copy, copier->arena, &names))
    return copy_error(copy);
  LC_EACH (name, names)
    LC_TRY(list_copy(copier, lc_path_resolve(copier->arena, original, *name),
                     lc_path_resolve(copier->arena, copy, *name)));
  return NULL;
}

static bool is_too_large(const char *path) {
  FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
  if (!walk)
    return false;
  int64_t room = (int64_t)MAX_LINKED_GIB << 30;
  for (const FTSENT *file; room >= 0 && (file = fts_read(walk));)
    if (file->fts_info == FTS_F)
      room -= file->fts_statp->st_blocks * S_BLKSIZE;
  fts_close(walk);
  return room < 0;
}

// Devices, the system's files and what is read-only need no copy, even where root could write them.
static bool could_be_overwritten(const char *path, struct lc_arena *arena) {
  if (lc_text_matches(
          lc_arena_printf(arena, "%s/", path),
          "/usr/bin/* /usr/include/* /usr/lib/* /usr/lib64/* /usr/share/* /etc/* /proc/* /sys/*"))
    return false;
  struct stat status;
  return stat(path, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) &&
         (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) && access(path, W_OK) == 0;
}

static struct lc_error *copy_linked(struct copier *copier, struct link link, const char *target) {
  if (is_too_large(target))
    return lc_error_format("%s leads to over %d GiB, which every build would get a copy of; if "
                           "it is only read, say so with `chmod a-w %s`",
                           link.original, MAX_LINKED_GIB, lc_shell_quote(target, copier->arena));
  if (lc_is_folder(target))
    LC_TRY(copy_folder(copier, target, link.copy));
  else
    LC_TRY(lc_copy_to(copier->workspace, target, link.copy));
  struct lc_arena *arena = copier->workspace->arena;
  lc_path_map_add(copier->map, lc_arena_strdup(arena, target), lc_arena_strdup(arena, link.copy),
                  arena);
  return list_copy(copier, target, link.copy);
}

static struct lc_error *redirect_link(struct copier *copier, struct link link) {
  struct lc_strings chain = lc_link_chain(copier->arena, link.original);
  const char *mapped = NULL, *target = NULL;
  for (size_t i = 1; i < chain.count && !mapped; i++) {
    target = lc_path_resolve(copier->arena, NULL, chain.items[i]);
    mapped = lc_path_map_apply(copier->map, target, copier->arena);
  }
  if (!target) // copy_folder made it
    return NULL;
  if (unlink(link.copy) != 0)
    return copy_error(link.copy);
  if (mapped)
    return make_link(mapped, link.copy);
  target = lc_path_real(copier->arena, link.original);
  if (!target) // a build would create it among the user's files
    return NULL;
  if (could_be_overwritten(target, copier->arena))
    return copy_linked(copier, link, target);
  return make_link(target, link.copy);
}

// Links to folders go first, since others may lead into those. The list grows meanwhile.
static struct lc_error *redirect_links(struct copier *copier) {
  for (size_t i = 0; i < copier->links.count; i++)
    if (lc_is_folder(copier->links.items[i].original))
      LC_TRY(redirect_link(copier, copier->links.items[i]));
  LC_EACH (link, copier->links)
    if (!lc_is_folder(link->original))
      LC_TRY(redirect_link(copier, *link));
  return NULL;
}

// A space in the new path could turn `rm -r /p/out` against another folder.
struct lc_error *lc_copy_redirect(const struct lc_workspace *workspace,
                                  const struct lc_path_map *map, const char **text,
                                  struct lc_arena *arena) {
  const char *before = *text;
  *text = lc_path_map_rewrite(map, before, arena);
  if (*text == before)
    return NULL;
  LC_EACH (mapping, *map)
    if (strpbrk(mapping->to, " \t\n\"'`\\$&|;<>()*?[#") && strstr(*text, mapping->to))
      return lc_error_format("the project's own path has to be replaced by %s, which a script "
                             "would misread; give %s a path without spaces or quotes",
                             mapping->to, workspace->options->keep ? "--keep" : "TMPDIR");
  return NULL;
}

// CMake reads $CC and $CFLAGS only for entries that its cache lacks.
static const char *forget_compilers(const char *cache, struct lc_arena *arena) {
  static const char entries[] = "CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_C_FLAGS CMAKE_CXX_FLAGS "
                                "CMAKE_C_COMPILER_AR CMAKE_CXX_COMPILER_AR CMAKE_C_COMPILER_RANLIB "
                                "CMAKE_CXX_COMPILER_RANLIB CMAKE_PLATFORM_INFO_INITIALIZED";
  struct lc_strings lines = lc_strings_split(arena, cache, "\n");
  LC_EACH (line, lines)
    if (lc_words_contain(entries, *line, strcspn(*line, ":")))
      *line = lc_arena_printf(arena, "FORMER_%s", *line);
  return lc_strings_join(arena, &lines, "\n");
}

static bool starts_as_text(const char *path) {
  char start[SNIFFED_BYTES];
  FILE *file = fopen(path, "rbe");
  if (!file)
    return false;
  size_t size = fread(start, 1, sizeof start, file);
  fclose(file);
  return !memchr(start, '\0', size);
}

static struct lc_error *set_text(const char *path, const char *text, mode_t mode) {
  if (chmod(path, mode | S_IWUSR) != 0)
    return copy_error(path);
  return lc_file_write(path, text);
}

static struct lc_error *redirect_file(const struct copier *copier, const char *path) {
  LC_SCRATCH(scratch);
  struct stat status;
  if (lc_path_is_source(path) || stat(path, &status) != 0 || status.st_size > MAX_SCRIPT_BYTES ||
      !starts_as_text(path))
    return NULL;
  struct lc_text old;
  LC_TRY(lc_file_read(path, &scratch, &old));
  const char *text = old.bytes;
  if (strlen(text) != old.size)
    return NULL;
  LC_TRY(lc_copy_redirect(copier->workspace, copier->map, &text, &scratch));
  if (lc_path_ends_with(path, "CMakeCache.txt")) // its new date makes CMake configure again
    return set_text(path, forget_compilers(text, &scratch), status.st_mode);
  if (text == old.bytes)
    return NULL;
  LC_TRY(set_text(path, text, status.st_mode));
  utimensat(AT_FDCWD, path, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
  return NULL;
}

void lc_backdate(const char *path) {
  const struct timespec long_ago[] = {{.tv_sec = 1}, {.tv_sec = 1}};
  utimensat(AT_FDCWD, path, long_ago, AT_SYMLINK_NOFOLLOW);
}

struct lc_error *lc_copy_project(struct lc_workspace *workspace, const char *project,
                                 const char *tree, struct lc_path_map *map) {
  LC_SCRATCH(scratch);
  struct copier copier = {workspace, map, .arena = &scratch};
  // It may lie within the project, and must be neither copied nor mapped.
  LC_PUSH(workspace->arena, map, {workspace->folder, workspace->folder});
  LC_TRY(copy_folder(&copier, project, tree));
  LC_TRY(list_copy(&copier, project, tree));
  LC_TRY(redirect_links(&copier));
  LC_EACH (file, copier.files)
    if (lc_path_has_extension(*file, "o lo obj a so"))
      lc_backdate(*file);
    else
      LC_TRY(redirect_file(&copier, *file));
  return NULL;
}
