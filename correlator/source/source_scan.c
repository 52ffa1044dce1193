// Scans the sources in parallel. Their loops then go into one unit, where a header's loops are
// those of the first source that includes it.
#include "source/source_scan.h"

#include "base/parallel.h"
#include "base/text.h"
#include "source/scan.h"

static const char extensions[] = "c cc cp cpp cppm cxx c++ C CPP h hh hpp hxx i ii";

struct job {
  const char *path;
  struct lc_parse_flags flags;
  struct lc_arena arena;
  struct lc_ast_pass_result result;
  struct lc_error *error;
};

struct jobs {
  LC_ARRAY_FIELDS(struct job);
};

static void add_job(struct jobs *jobs, const struct lc_source_scan *request, const char *path,
                    const struct lc_compile_command *command, struct lc_arena *arena) {
  struct job job = {.path = path};
  if (command)
    job.flags = lc_parse_flags_of_command(command, NULL, arena);
  struct lc_parse_flags added = lc_parse_flags_pick(request->flags, NULL, NULL, arena);
  lc_strings_append(arena, &job.flags.general, added.general);
  lc_strings_append(arena, &job.flags.features, added.features);
  job.flags.dialect.openmp |= added.dialect.openmp;
  job.flags.macros_guessed |= added.macros_guessed;
  job.flags.features_guessed |= added.features_guessed;
  if (added.lost_file)
    job.flags.lost_file = added.lost_file;
  if (added.target)
    job.flags.target = added.target;
  LC_PUSH(arena, jobs, job);
}

static struct lc_error *plan_jobs(const struct lc_source_scan *request, struct lc_notes *notes,
                                  struct lc_arena *arena, struct jobs *jobs) {
  struct lc_compile_commands all = {0};
  if (request->build_folder)
    LC_TRY(lc_compile_commands_read(request->build_folder, arena, &all));
  if (!request->paths.count)
    LC_EACH (command, all)
      if (lc_path_has_extension(command->path, extensions))
        add_job(jobs, request, command->path, command, arena);
  const char *latest_database = NULL;
  LC_EACH (given, request->paths) {
    const char *path = lc_path_absolute(arena, *given);
    if (lc_is_folder(path))
      return lc_error_format("%s is a folder; name sources, or a build folder with -p", *given);
    if (!lc_path_has_extension(path, extensions) && !lc_strings_contain(&request->flags, "-x"))
      return lc_error_format("%s is not named like C or C++; if it is, add `-- -x c`", *given);
    const char *database = lc_compile_commands_find(lc_path_folder(arena, path), arena);
    if (!request->build_folder && database && !lc_text_equal(database, latest_database))
      lc_notes_absorb(notes, lc_compile_commands_read(latest_database = database, arena, &all));
    add_job(jobs, request, *given, lc_compile_commands_for(&all, path).items, arena);
  }
  return NULL;
}

static void scan_one(void *context, size_t item, unsigned worker) {
  (void)worker;
  struct job *job = &((struct jobs *)context)->items[item];
  job->error = lc_scan_file(job->path, &job->flags, &job->arena, &job->result);
}

static const char *absolute_name(void *arena, const char *file) {
  return lc_path_absolute(arena, file);
}

// Adds the loops of files that are not yet in `files`. Parents are kept as distances, because the
// array moves as it grows.
static void merge_loops(struct lc_source_unit *unit, struct lc_strings *files,
                        struct lc_indices *parents, struct lc_source_unit *all,
                        struct lc_arena *arena) {
  bool *keep = LC_NEW(arena, bool, unit->loops.count);
  LC_EACH (loop, unit->loops)
    keep[loop - unit->loops.items] = !loop->in_system_header;
  lc_source_unit_arrange(unit, keep, arena);
  lc_source_unit_rename(unit, absolute_name, arena, arena);
  bool is_new = false;
  LC_EACH (loop, unit->loops) {
    if (loop == unit->loops.items || !lc_text_equal(loop[-1].at.file, loop->at.file)) {
      is_new = !lc_strings_contain(files, loop->at.file);
      if (is_new)
        LC_PUSH(arena, files, loop->at.file);
    }
    if (!is_new)
      continue;
    bool has_parent = loop->parent && lc_text_equal(loop->parent->at.file, loop->at.file);
    LC_PUSH(arena, parents, has_parent ? loop - loop->parent : 0);
    LC_PUSH(arena, &all->loops, *loop);
  }
}

struct lc_error *lc_source_scan_run(const struct lc_source_scan *request, struct lc_notes *notes,
                                    struct lc_arena *arena, struct lc_source_unit *out) {
  struct jobs jobs = {0};
  LC_TRY(plan_jobs(request, notes, arena, &jobs));
  lc_parallel_for(jobs.count, lc_parallel_workers(), scan_one, &jobs);

  *out = (struct lc_source_unit){.origin = LC_SOURCE_FROM_SCAN};
  struct lc_error *error = NULL;
  struct lc_strings files = {0};
  struct lc_indices parents = {0};
  LC_EACH (job, jobs) {
    if (job->error && request->paths.count && !error)
      error = job->error;
    else
      lc_notes_absorb(notes, job->error);
    if (job->flags.lost_file)
      lc_notes_add(notes, "cannot read the flags in %s, so what a macro could alter is unknown",
                   job->flags.lost_file);
    if (job->result.first_error)
      lc_notes_add(notes,
                   "loops may be missing or lack their steps: %s; give the build's flags "
                   "with -p or after --",
                   job->result.first_error);
    merge_loops(&job->result.unit, &files, &parents, out, arena);
    lc_arena_adopt(arena, &job->arena);
  }
  lc_source_unit_link(out, parents, arena);
  return error;
}
