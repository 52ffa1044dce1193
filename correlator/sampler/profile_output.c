#include "sampler/profile_output.h"

#include "base/file.h"
#include "base/text.h"
#include "profile/files.h"
#include "profile/recording.h"

#include <string.h>
#include <sys/stat.h>

enum { EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127 }; // from a shell, env or the loader

// A run that fails within this CPU time, and this share of the earlier run's, never got going.
static const double start_seconds = 1, start_share = 0.25;

static bool has_content(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size;
}

// A file's name may be a whole argument, or a part, as in --in=FILE and sh -c 'solver <FILE'.
static struct lc_strings files_named(struct lc_strings command, struct lc_arena *arena) {
  struct lc_strings names = {0};
  LC_EACH (word, command) {
    LC_PUSH(arena, &names, *word);
    if (strchr(*word, '='))
      LC_PUSH(arena, &names, strchr(*word, '=') + 1);
    lc_strings_append(arena, &names, lc_strings_split(arena, *word, " \t\n=,:;@<>|&()'\""));
  }
  return names;
}

// In `record -o test -- make test`, the argument names a file only once the profile is there.
static bool is_profile_of(const char *path, struct lc_strings command, struct lc_arena *arena) {
  struct lc_recording earlier;
  bool is_same =
      lc_recording_try_read(path, arena, &earlier) && earlier.command.count == command.count;
  for (size_t i = 0; is_same && i < command.count; i++)
    is_same = lc_text_equal(earlier.command.items[i], command.items[i]);
  return is_same;
}

struct lc_error *lc_profile_output_init(struct lc_output *output, const char *path,
                                        const struct lc_job *job, int32_t rank) {
  LC_SCRATCH(scratch);
  if (rank != LC_NO_RANK)
    path = lc_rank_path(path, rank, &scratch);
  struct lc_strings inputs = files_named(job->words, &scratch);
  bool is_named = false;
  LC_EACH (name, inputs)
    is_named = is_named || lc_is_same_file(path, *name);
  if (is_named && is_profile_of(path, job->words, &scratch))
    inputs.count = 0;
  if (job->is_interactive)
    LC_PUSH(&scratch, &inputs, "/dev/stdin");
  LC_TRY(lc_output_init(output, path, &inputs));
  // The user did not name this file, which may be a manual page or a part of the input.
  if (rank != LC_NO_RANK && has_content(path) &&
      !lc_recording_try_read(path, &scratch, &(struct lc_recording){0}))
    return lc_error_format("will not overwrite %s, which is no profile; give -o another name",
                           path);
  return NULL;
}

static double sampled_seconds(const struct lc_recording *recording) {
  double seconds = 0;
  LC_EACH (thread, recording->threads)
    LC_EACH (recorded, thread->samples)
      seconds += recorded->sample.seconds;
  return seconds;
}

bool lc_profile_output_should_stay(const struct lc_output *output,
                                   const struct lc_recording *recording) {
  int status = recording->exit_status;
  double seconds = sampled_seconds(recording);
  if (!status || seconds >= start_seconds || output->stream || !has_content(output->path))
    return false;
  LC_SCRATCH(scratch);
  struct lc_recording earlier;
  if (!lc_recording_try_read(output->path, &scratch, &earlier))
    return !seconds;
  if (status == EXIT_CANNOT_EXECUTE || status == EXIT_NOT_FOUND)
    seconds = 0;
  return seconds < start_share * sampled_seconds(&earlier);
}
