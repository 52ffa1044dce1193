// Each build of a project gets a copy of its folder, so that the user's stays as it is.
#include "run/builds/project.h"

#include "base/file.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { OPEN_FOLDERS = 16 };

struct lc_error *lc_copy_into(struct lc_bench *bench, const struct lc_strings *paths,
                              const char *folder) {
  LC_SCRATCH(scratch);
  const char *log = lc_path_resolve(&scratch, bench->folder, "copy.log");
  struct lc_job job = {.output = log, .errors = log};
  LC_TRY(lc_shell_split("cp -a --reflink=auto --", &scratch, &job.words));
  LC_EACH (path, *paths)
    LC_PUSH(&scratch, &job.words, *path);
  LC_PUSH(&scratch, &job.words, folder);
  struct lc_ending ending = {0};
  if (paths->count)
    LC_TRY(lc_job_run(&job, &ending));
  if (ending.wait_status) {
    lc_bench_record_failure(bench, &job);
    return lc_error_format("cannot copy the sources; see above, or set TMPDIR to a larger disk");
  }
  remove(log);
  return NULL;
}

// What follows `folder` in `path`; NULL if it does not lie within.
static const char *within(const char *path, const char *folder) {
  size_t length = strlen(folder) - lc_text_equal(folder, "/");
  return !strncmp(path, folder, length) && path[length] == '/' ? path + length + 1 : NULL;
}

// All but the history, and the bench's own folder if that lies within.
// NOLINTNEXTLINE(misc-no-recursion): only down to the bench's folder
static struct lc_error *copy_tree(struct lc_bench *bench, const char *from, const char *to) {
  LC_SCRATCH(scratch);
  DIR *folder = mkdir(to, 0777) == 0 ? opendir(from) : NULL;
  if (!folder)
    return lc_error_format("cannot copy %s to %s: %s", from, to, strerror(errno));
  struct lc_strings paths = {0};
  const char *above_bench = NULL;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    const char *path = lc_path_resolve(&scratch, from, entry->d_name);
    if (lc_words_contain(". .. .git", entry->d_name, strlen(entry->d_name)))
      continue;
    if (within(bench->folder, path))
      above_bench = path;
    else if (!lc_text_equal(path, bench->folder))
      LC_PUSH(&scratch, &paths, path);
  }
  closedir(folder);
  if (above_bench)
    LC_TRY(copy_tree(bench, above_bench, lc_path_resolve(&scratch, to, lc_path_name(above_bench))));
  return lc_copy_into(bench, &paths, to);
}

static void backdate(const char *path) {
  const struct timespec long_ago[] = {{.tv_sec = 1}, {.tv_sec = 1}};
  utimensat(AT_FDCWD, path, long_ago, AT_SYMLINK_NOFOLLOW);
}

static int backdate_object(const char *path, const struct stat *status, int kind,
                           struct FTW *place) {
  (void)status, (void)place;
  const char *suffix = strrchr(path, '.');
  if (kind == FTW_F && suffix && lc_words_contain(".o .lo .obj .a .so", suffix, strlen(suffix)))
    backdate(path);
  return 0;
}

// What an earlier build left is made to look stale. Deleting it would lose what no rule makes.
static void outdate_products(const struct lc_program *build, struct lc_arena *arena) {
  nftw(build->tree, backdate_object, OPEN_FOLDERS, FTW_PHYS);
  const char *module = lc_path_real(arena, build->path);
  if (module && within(module, build->tree))
    backdate(module);
}

static struct lc_error *edit_copy(const struct lc_program *build, const char *home,
                                  const struct lc_tweak *change, struct lc_arena *arena) {
  const char *relative = within(change->at.file, home);
  const char *copy = relative ? lc_path_resolve(arena, build->tree, relative) : NULL;
  // A linked folder may lead back to the user's files.
  const char *real = copy ? lc_path_real(arena, copy) : NULL;
  if (!real || !within(real, build->tree))
    return lc_error_format("%s is not among the project's files", change->at.file);
  return lc_tweak_source(change, real, real);
}

// "g++-12" for "gcc-12"; the compiler itself if it is no such name.
static const char *cxx_of(const char *compiler, struct lc_arena *arena) {
  static const char *const names[][2] = {{"clang", "clang++"}, {"gcc", "g++"}};
  const char *name = lc_path_name(compiler);
  for (size_t i = 0; i < LC_COUNT_OF(names) && !strstr(name, "++"); i++) {
    const char *at = strstr(name, names[i][0]);
    if (at)
      return lc_arena_printf(arena, "%.*s%s%s", (int)(at - compiler), compiler, names[i][1],
                             at + strlen(names[i][0]));
  }
  return lc_text_equal(compiler, "cc") ? "c++" : compiler;
}

struct lc_error *lc_project_prepare(struct lc_program *build, struct lc_bench *bench,
                                    const struct lc_tweak *change, struct lc_strings *flags,
                                    struct lc_job *job) {
  struct lc_arena *arena = bench->arena;
  const char *given = bench->setup->project_folders[build->side];
  const char *home = lc_path_real(arena, given ? given : ".");
  if (!home || !lc_is_folder(home) || lc_text_equal(home, bench->folder))
    return lc_error_format("%s holds no project; name the folder to build in", given ? given : ".");
  build->tree = lc_path_resolve(arena, build->folder, "tree");
  const char *module = lc_path_resolve(arena, home, bench->setup->module);
  if (!within(module, home))
    return lc_error_format("%s is outside the project; give --module a path within it", module);
  build->path = lc_path_resolve(arena, build->tree, within(module, home));
  LC_TRY(copy_tree(bench, home, build->tree));
  outdate_products(build, arena);
  if (change->pragma)
    LC_TRY(edit_copy(build, home, change, arena));
  else // so that loops are named by the user's files
    LC_PUSH(arena, flags, lc_arena_printf(arena, "-fdebug-prefix-map=%s=%s", build->tree, home));

  const char *compiler = bench->toolchains[build->side].compiler;
  const char *all_flags = lc_shell_join(flags, arena);
  const char *words[] = {"env",
                         lc_arena_printf(arena, "CC=%s", compiler),
                         lc_arena_printf(arena, "CXX=%s", cxx_of(compiler, arena)),
                         lc_arena_printf(arena, "CFLAGS=%s", all_flags),
                         lc_arena_printf(arena, "CXXFLAGS=%s", all_flags),
                         "sh",
                         "-c",
                         bench->setup->build_command};
  for (size_t i = 0; i < LC_COUNT_OF(words); i++)
    LC_PUSH(arena, &job->words, words[i]);
  job->folder = build->tree;
  return NULL;
}
