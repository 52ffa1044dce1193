// Sources are compiled where they lie, by one command. A project is copied, and built in the copy.
// Either way the only flags added are -g and those that record the compiler's decisions, which
// leave the code as it is.
#include "experiment/build/variant.h"

#include "analysis/analysis.h"
#include "base/file.h"
#include "base/text.h"
#include "experiment/build/copy.h"
#include "experiment/build/project.h"
#include "experiment/build/side_files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static void append(struct lc_strings *words, const struct lc_strings *more, size_t first,
                   size_t end, struct lc_arena *arena) {
  for (size_t i = first; i < end; i++)
    LC_PUSH(arena, words, more->items[i]);
}

// A pragma goes into a copy of its file. The sources beside that are copied too, so that they
// include the copy if it is a header.
static struct lc_error *copy_sources(const struct lc_variant *build, struct lc_workspace *workspace,
                                     const struct lc_variant_change *change,
                                     struct lc_strings *words) {
  struct lc_arena *arena = workspace->arena;
  const char *edited = lc_path_absolute(arena, change->at.file);
  const char *home = lc_path_folder(arena, edited);
  LC_TRY(lc_variant_change_source(change, edited,
                                  lc_path_resolve(arena, build->folder, lc_path_name(edited))));
  bool is_header = true;
  LC_EACH (source, workspace->setup->sources)
    is_header &= !lc_text_equal(lc_path_absolute(arena, *source), edited);
  LC_EACH (source, workspace->setup->sources) {
    const char *path = lc_path_absolute(arena, *source);
    const char *copy = lc_path_resolve(arena, build->folder, lc_path_name(path));
    bool is_beside = is_header && lc_text_equal(lc_path_folder(arena, path), home);
    if (is_beside)
      LC_TRY(lc_copy_to(workspace, path, copy));
    LC_PUSH(arena, words, is_beside || lc_text_equal(path, edited) ? copy : *source);
  }
  LC_PUSH(arena, words, lc_arena_printf(arena, "-iquote%s", build->folder));
  LC_PUSH(arena, words, lc_arena_printf(arena, "-I%s", build->folder));
  LC_PUSH(arena, words, lc_arena_printf(arena, "-iquote%s", home));
  return NULL;
}

// The sources come before the flags, as libraries must follow them; but after a -x.
static size_t place_of_sources(const struct lc_strings *flags) {
  for (size_t i = 0; i < flags->count; i++)
    if (lc_text_starts_with(flags->items[i], "-x"))
      return LC_MIN(i + 1 + lc_text_equal(flags->items[i], "-x"), flags->count);
  return 0;
}

static struct lc_error *prepare_sources(struct lc_variant *build, struct lc_workspace *workspace,
                                        const struct lc_variant_change *change,
                                        const struct lc_strings *given, struct lc_job *job) {
  struct lc_strings flags = lc_side_files_redirect(workspace, build->side, given, build->folder);
  struct lc_arena *arena = workspace->arena;
  const struct lc_toolchain *toolchain = &workspace->toolchains[build->side];
  const struct lc_strings *sources = &workspace->setup->sources;
  struct lc_strings *words = &job->words;
  build->path = lc_path_resolve(arena, build->folder, "program");
  append(words, &toolchain->compiler_words, 0, toolchain->compiler_words.count, arena);
  append(words, &flags, 0, place_of_sources(&flags), arena);
  if (change->pragma)
    LC_TRY(copy_sources(build, workspace, change, words));
  else
    append(words, sources, 0, sources->count, arena);
  append(words, &flags, place_of_sources(&flags), flags.count, arena);
  LC_PUSH(arena, words, "-o");
  LC_PUSH(arena, words, build->path);
  return NULL;
}

static struct lc_error *compile(const struct lc_variant *build, struct lc_workspace *workspace,
                                struct lc_job *job) {
  job->output = job->errors = lc_path_resolve(workspace->arena, build->folder, "build.log");
  double time_before = lc_file_time(build->path);
  struct lc_exit_info exit_info;
  LC_TRY(lc_job_run(job, &exit_info));
  const char *fault = lc_exit_info_fault(&exit_info, workspace->arena);
  if (fault) {
    lc_workspace_record_failure(workspace, job);
    return lc_error_format("the %s build %s; its command and output are above", build->name, fault);
  }
  if (!lc_file_time(build->path) && !build->tree)
    return lc_error_format("the %s build wrote no program; take -E or the like out of its flags",
                           build->name);
  workspace->failure.is_of_program = !lc_file_time(build->path); // as when make -k ignores an error
  if (!lc_file_time(build->path))
    return lc_error_format("the %s build left no file %s; name the program or library to look at "
                           "with --module",
                           build->name, workspace->setup->module);
  const char *real = lc_path_real(workspace->arena, build->path);
  if (!real || !lc_path_within(real, build->folder))
    return lc_error_format("the %s build's %s is a link to %s; make --build compile it in the "
                           "folder that it runs in",
                           build->name, lc_path_name(build->path), real ? real : "another file");
  if (lc_file_time(build->path) == time_before)
    return lc_error_format("the %s build left %s as it was; make --build rebuild all, as with "
                           "'make -B' or 'make clean all'",
                           build->name, workspace->setup->module);
  return NULL;
}

struct lc_error *lc_variant_build(struct lc_variant *build, struct lc_workspace *workspace,
                                  const char *name, enum lc_side side,
                                  const struct lc_variant_change *change) {
  struct lc_arena *arena = workspace->arena;
  const struct lc_toolchain *toolchain = &workspace->toolchains[side];
  *build = (struct lc_variant){
      name, side, .folder = lc_path_resolve(arena, workspace->folder, name),
      .run_command = workspace->setup->run_command, .arguments = workspace->setup->arguments};
  if (mkdir(build->folder, 0777) != 0)
    return lc_error_format("cannot make %s: %s", build->folder, strerror(errno));
  struct lc_strings flags = {0};
  LC_TRY(lc_variant_change_flags(change, &toolchain->flags, arena, &flags));
  build->command = lc_arena_printf(arena, "%s%s%s", toolchain->compiler, flags.count ? " " : "",
                                   lc_shell_join(&flags, arena));
  LC_PUSH(arena, &flags, "-g");
  if (toolchain->recording.flag)
    LC_PUSH(arena, &flags, toolchain->recording.flag);
  // Each step of the build gets the other's flags too, which -Werror would not let pass.
  if (lc_variant_change_steers_lto(change) && toolchain->recording.is_clang)
    LC_PUSH(arena, &flags, "-Qunused-arguments");
  struct lc_job job = {0};
  LC_TRY(workspace->setup->build_command
             ? lc_project_prepare(build, workspace, change, &flags, &job)
             : prepare_sources(build, workspace, change, &flags, &job));
  return compile(build, workspace, &job);
}

void lc_variant_deinit(struct lc_variant *build) {
  lc_result_deinit(&build->result);
  lc_module_deinit(&build->module);
  lc_profile_deinit(&build->profile);
}

struct lc_job lc_variant_job(const struct lc_variant *build, const struct lc_setup *setup,
                             struct lc_arena *arena) {
  struct lc_job job = {.folder = build->tree,
                       .output = lc_path_resolve(arena, build->folder, "stdout"),
                       .errors = lc_path_resolve(arena, build->folder, "stderr"),
                       .time_limit = setup->time_limit};
  if (build->run_command || build->environment.count)
    LC_PUSH(arena, &job.words, "env");
  append(&job.words, &build->environment, 0, build->environment.count, arena);
  const char *through_shell[] = {lc_arena_printf(arena, "PROGRAM=%s", build->path), "sh", "-c",
                                 build->run_command, "sh"};
  for (size_t i = 0; build->run_command && i < LC_COUNT_OF(through_shell); i++)
    LC_PUSH(arena, &job.words, through_shell[i]);
  if (!build->run_command)
    LC_PUSH(arena, &job.words, build->path);
  append(&job.words, &build->arguments, 0, build->arguments.count, arena);
  return job;
}

struct lc_error *lc_variant_analyse(struct lc_variant *build, struct lc_workspace *workspace,
                                    struct lc_notes *notes) {
  struct lc_module_options options = workspace->setup->analysis;
  options.cpu = options.cpu ? options.cpu : "native";
  options.profile = workspace->samples ? &build->profile : NULL;
  options.sources.remark_paths = (struct lc_strings){0};
  if (!workspace->toolchains[build->side].recording.has_plugin)
    LC_PUSH(workspace->arena, &options.sources.remark_paths, build->folder);
  LC_TRY(lc_module_init(&build->module, build->path, &options, notes));
  LC_TRY(lc_analyse_module(&build->module, &build->result));
  if (build->result.loops.count && !build->result.source_loops.count)
    return lc_error_format("the %s build has no source lines; %s", build->name,
                           build->tree ? "make --build use $CFLAGS, and not strip"
                                       : "take -s out of its flags");
  lc_attribution_init(&build->sheet, &build->result, workspace->arena);
  return NULL;
}

static bool have_same_code(const struct lc_image *a, const struct lc_image *b) {
  if (lc_image_functions(a)->count != lc_image_functions(b)->count)
    return false;
  LC_EACH (function, *lc_image_functions(a))
    LC_EACH (part, function->parts) {
      struct lc_bytes left = lc_image_bytes(a, part->start), right = lc_image_bytes(b, part->start);
      size_t size = LC_MIN(part->end - part->start, left.size);
      if (right.size < size || (size && memcmp(left.data, right.data, size) != 0))
        return false;
    }
  return true;
}

struct lc_error *lc_variants_are_alike(const struct lc_variant *a, const struct lc_variant *b,
                                       bool *are_alike) {
  LC_CLEANUP(lc_notes_deinit) struct lc_notes ignored;
  lc_notes_init(&ignored);
  struct lc_image *image;
  LC_TRY(lc_image_open(b->path, &(struct lc_image_options){0}, &ignored, &image));
  *are_alike = have_same_code(a->module.image, image);
  lc_image_close(image);
  return NULL;
}
