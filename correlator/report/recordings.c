// A run has each rank once, so a file is of the nth recording if it is the nth with its rank.
// Having no rank counts as a rank too. So a.0, a.1, b.0 and b.1 are two recordings, and so are two
// files with no rank.
#include "report/recordings.h"

#include "base/map.h"
#include "profile/recording.h"
#include "report/category.h"

// perf knows no ranks, so time in MPI is the only sign that its files are those of one run.
static bool has_ranks_of_perf(const struct lc_profile *profile) {
  bool uses_mpi = false;
  LC_EACH (module, profile->modules)
    uses_mpi |= module->sample_count && lc_module_category(module->path) == LC_CATEGORY_MPI;
  return uses_mpi && !profile->rank_count && !profile->has_trip_counts;
}

// Then the files need not be read again.
static bool is_plainly_one(const struct lc_profile *profile) {
  size_t files = profile->paths.count;
  return files == 1 || (files == profile->rank_count && files == profile->processes.count) ||
         has_ranks_of_perf(profile);
}

// A file that was recorded around the launcher has several ranks, of which the last stands for it.
static int32_t rank_of(const struct lc_recording *file) {
  int32_t rank = file->rank;
  LC_EACH (thread, file->threads)
    rank = LC_MAX(rank, thread->rank);
  return rank;
}

struct lc_error *lc_recordings_find(const struct lc_profile *profile, struct lc_arena *arena,
                                    struct lc_recordings *out) {
  *out = (struct lc_recordings){0};
  if (is_plainly_one(profile)) {
    LC_PUSH(arena, out, profile->paths);
    while (out->of_thread.count < profile->thread_count)
      LC_PUSH(arena, &out->of_thread, 0);
    return NULL;
  }
  struct lc_map files_by_rank = {0};
  LC_EACH (path, profile->paths) {
    LC_SCRATCH(scratch);
    struct lc_recording file;
    LC_TRY(lc_recording_read(*path, &scratch, &file));
    int32_t rank = rank_of(&file);
    uint32_t *earlier = lc_map_get(arena, &files_by_rank, &rank, sizeof rank, sizeof *earlier);
    while (out->count <= *earlier)
      LC_PUSH(arena, out, {0});
    LC_PUSH(arena, &out->items[*earlier], lc_arena_strdup(arena, *path));
    for (size_t at = 0; at < file.threads.count; at++)
      LC_PUSH(arena, &out->of_thread, *earlier);
    ++*earlier;
  }
  return NULL;
}
