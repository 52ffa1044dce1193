// Each build of a project gets a copy of its folder, so that the user's stays as it is.
#include "experiment/build/project.h"

#include "base/file.h"
#include "base/producer.h"
#include "base/text.h"
#include "experiment/build/copy.h"
#include "experiment/build/provenance.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *given_folder(const struct lc_setup *setup, enum lc_side side) {
  return setup->project_folders[side] ? setup->project_folders[side] : ".";
}

// By its real path, and as the user's shell spells it.
static void map_folder(struct lc_path_map *map, const char *given, const char *tree,
                       struct lc_arena *arena) {
  const char *real = lc_path_real(arena, given);
  const char *spelled = lc_path_resolve(arena, getenv("PWD"), given);
  if (real)
    lc_path_map_add(map, real, tree, arena);
  if (*spelled == '/' && !lc_text_equal(spelled, real) && lc_is_same_file(spelled, given))
    lc_path_map_add(map, spelled, tree, arena);
}

// Both sides get the same commands, which may name either one's folder.
static struct lc_path_map map_of_both_sides(const struct lc_variant *build,
                                            const struct lc_workspace *workspace) {
  struct lc_path_map map = {0};
  LC_EACH (mapping, build->paths)
    LC_PUSH(workspace->arena, &map, *mapping);
  map_folder(&map, given_folder(workspace->setup, lc_side_other(build->side)), build->tree,
             workspace->arena);
  return map;
}

static struct lc_error *find_module(struct lc_variant *build, const struct lc_workspace *workspace,
                                    const struct lc_path_map *map) {
  struct lc_arena *arena = workspace->arena;
  const char *given = workspace->setup->module;
  const char *module = strchr("/~", *given) ? lc_path_resolve(arena, NULL, given)
                                            : lc_path_resolve(arena, build->home, given);
  struct lc_strings chain = lc_link_chain(arena, module);
  build->path = lc_path_map_apply(map, module, arena);
  if (!build->path)
    build->path = lc_path_map_apply(map, chain.items[0], arena);
  if (!build->path || !lc_path_within(build->path, build->tree))
    return lc_error_format("%s is outside the project; give --module a path within it", module);
  if (*given == '/')
    lc_path_map_add(&build->paths, module, build->path, arena);
  const char *real = lc_path_real(arena, build->path);
  if (real && !lc_path_within(real, build->tree))
    return lc_error_format("%s leads to %s, which is read-only or the system's; give --module a "
                           "file that --build makes",
                           given, real);
  if (real)
    lc_backdate(real);
  return NULL;
}

static struct lc_strings redirect_words(const struct lc_path_map *map,
                                        const struct lc_strings *words, struct lc_arena *arena) {
  struct lc_strings redirected = {0};
  LC_EACH (word, *words)
    LC_PUSH(arena, &redirected, lc_path_map_rewrite(map, *word, arena));
  return redirected;
}

// The run may read its input from the other side's folder, so that is left as it is.
static struct lc_error *redirect_run(struct lc_variant *build,
                                     const struct lc_workspace *workspace) {
  struct lc_arena *arena = workspace->arena;
  for (char **variable = environ; *variable; variable++) {
    const char *redirected = lc_path_map_rewrite(&build->paths, *variable, arena);
    if (redirected != *variable)
      LC_PUSH(arena, &build->environment, redirected);
  }
  build->arguments = redirect_words(&build->paths, &build->arguments, arena);
  if (!build->run_command)
    return NULL;
  return lc_copy_redirect(workspace, &build->paths, &build->run_command, arena);
}

static struct lc_error *edit_copy(const struct lc_variant *build,
                                  const struct lc_variant_change *change, struct lc_arena *arena) {
  const char *copy = lc_path_map_apply(&build->paths, change->at.file, arena);
  const char *real = copy ? lc_path_real(arena, copy) : NULL;
  if (!real || !lc_path_within(real, build->tree))
    return lc_error_format("%s is not among the project's files", change->at.file);
  return lc_variant_change_source(change, real, real);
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

// A makefile may link without $CFLAGS. Or it may use both, and LLVM 14 refuses a repeated option.
static const char *with_link_flags(const char *command, const struct lc_toolchain *toolchain,
                                   const struct lc_variant_change *change, struct lc_arena *arena) {
  if (!lc_variant_change_steers_lto(change) ||
      lc_producer_parse(toolchain->version, LC_LANGUAGE_C, arena).major < 15)
    return command;
  return lc_arena_printf(arena, "export LDFLAGS=\"$LDFLAGS -Qunused-arguments \"%s\n%s",
                         lc_shell_quote(change->flags, arena), command);
}

struct lc_error *lc_project_prepare(struct lc_variant *build, struct lc_workspace *workspace,
                                    const struct lc_variant_change *change,
                                    struct lc_strings *flags, struct lc_job *job) {
  struct lc_arena *arena = workspace->arena;
  const char *given = given_folder(workspace->setup, build->side);
  build->home = lc_path_real(arena, given);
  if (!build->home || !lc_is_folder(build->home) || lc_text_equal(build->home, workspace->folder))
    return lc_error_format("%s holds no project; name the folder to build in", given);
  build->tree = lc_path_resolve(arena, build->folder, "tree");
  map_folder(&build->paths, given, build->tree, arena);
  LC_TRY(lc_copy_project(workspace, build->home, build->tree, &build->paths));
  struct lc_path_map map = map_of_both_sides(build, workspace);
  LC_TRY(find_module(build, workspace, &map));
  LC_TRY(redirect_run(build, workspace));
  const char *command = workspace->setup->build_command;
  LC_TRY(lc_copy_redirect(workspace, &map, &command, arena));
  *flags = redirect_words(&map, flags, arena);
  if (change->pragma)
    LC_TRY(edit_copy(build, change, arena));
  else
    LC_PUSH(arena, flags, lc_provenance_flag(build, arena));

  struct stat status; // the file system may have a clock of its own
  if (utimensat(AT_FDCWD, build->folder, NULL, 0) == 0 && stat(build->folder, &status) == 0)
    build->copied = status.st_mtim.tv_sec + status.st_mtim.tv_nsec * 1e-9;

  const char *compiler = workspace->toolchains[build->side].compiler;
  const char *all_flags = lc_shell_join(flags, arena);
  LC_PUSH(arena, &job->words, "env");
  LC_EACH (variable, build->environment)
    LC_PUSH(arena, &job->words, *variable);
  const char *words[] = {
      lc_arena_printf(arena, "CC=%s", compiler),
      lc_arena_printf(arena, "CXX=%s", cxx_of(compiler, arena)),
      lc_arena_printf(arena, "CFLAGS=%s", all_flags),
      lc_arena_printf(arena, "CXXFLAGS=%s", all_flags),
      "sh",
      "-c",
      with_link_flags(command, &workspace->toolchains[build->side], change, arena)};
  for (size_t i = 0; i < LC_COUNT_OF(words); i++)
    LC_PUSH(arena, &job->words, words[i]);
  job->folder = build->tree;
  return NULL;
}
