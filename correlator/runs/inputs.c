// Reads each recording's profile, finds the builds that it ran, and makes its report. Then it names
// the runs and puts them in order.
#include "base/file.h"
#include "base/map.h"
#include "base/text.h"
#include "diff/changes.h"
#include "profile/recording.h"
#include "report/assemble.h"
#include "report/recordings.h"
#include "runs/steps.h"

#include <string.h>

enum { LONGEST_LABEL = 12 };

// Builds

static const char **slot_of(struct lc_map *paths, const char *build_id, struct lc_arena *arena) {
  return (const char **)lc_map_get(arena, paths, build_id, strlen(build_id), sizeof(char *));
}

static bool is_in_place(const struct lc_profile_module *module) {
  struct lc_error *error = lc_profile_check_module(module);
  lc_error_destroy(error);
  return !error;
}

// Where each build that ran can be read, by its id: at a path that the user names, or else where
// any run found it.
static struct lc_error *find_builds(struct lc_runs *runs, const struct lc_strings *moved,
                                    struct lc_map *paths) {
  LC_EACH (run, runs->recordings)
    LC_EACH (module, (*run)->profile.modules) {
      const char **path = module->build_id ? slot_of(paths, module->build_id, &runs->arena) : NULL;
      if (path && !*path && is_in_place(module))
        *path = module->path;
    }
  LC_EACH (path, *moved) {
    const char *build_id = lc_binary_read(*path, &runs->arena).build_id;
    if (!build_id)
      return lc_error_format("%s is no program or library that can be read", *path);
    if (!lc_map_find(*paths, build_id, strlen(build_id)))
      return lc_error_format("no run has samples in %s as it is built now; --module takes a copy "
                             "of a build that ran",
                             *path);
    *slot_of(paths, build_id, &runs->arena) = *path;
  }
  return NULL;
}

static struct lc_strings moved_modules(const struct lc_run *run, struct lc_map *paths,
                                       struct lc_arena *arena) {
  struct lc_strings moved = {0};
  LC_EACH (module, run->profile.modules) {
    const char *path = module->build_id ? *slot_of(paths, module->build_id, arena) : NULL;
    if (path && !module->is_unplaced && !is_in_place(module))
      LC_PUSH(arena, &moved, path);
  }
  return moved;
}

// One recording

static uint32_t missing_ranks(const struct lc_profile *profile) {
  LC_SCRATCH(scratch);
  struct lc_recording first;
  if (!profile->rank_count || !lc_recording_try_read(profile->paths.items[0], &scratch, &first))
    return 0;
  return (uint32_t)LC_MAX(0, (int64_t)first.rank_count - profile->rank_count);
}

static struct lc_error *add_report(struct lc_run *run, struct lc_module_options options,
                                   struct lc_strings moved, struct lc_notes *notes) {
  if (!(run->profile.seconds > 0))
    return lc_error_format("%s has no samples; record a run that computes for longer",
                           run->profile.paths.items[0]);
  options.profile = &run->profile;
  LC_TRY(lc_report_init_as_is(&run->report, &options, &moved, run->is_repeat, notes));
  const struct lc_balance *balance = &run->report.balance;
  run->missing_ranks = missing_ranks(&run->profile);
  if (!run->workers)
    run->workers = (uint32_t)LC_MAX(balance->team_size, 1);
  LC_EACH (process, balance->processes)
    run->processes += process->is_in_team;
  run->seconds = run->profile.wall_seconds > 0 ? run->profile.wall_seconds : balance->max_seconds;
  run->samples = run->profile.sample_count;
  run->cpu_seconds = run->profile.seconds;
  run->busiest_seconds = balance->max_seconds;
  run->kernel_seconds = run->report.sampled_share < 1 ? run->profile.system_seconds : 0;
  return NULL;
}

// Repeats

static int compare_times(const void *left, const void *right) {
  const struct lc_run *a = *(struct lc_run *const *)left, *b = *(struct lc_run *const *)right;
  if (a->profile.wall_seconds != b->profile.wall_seconds)
    return LC_COMPARE(a->profile.wall_seconds, b->profile.wall_seconds);
  return strcmp(a->profile.paths.items[0], b->profile.paths.items[0]);
}

// A copy would pass for a repeat that does not vary at all.
static struct lc_error *check_differ(const struct lc_profile *a, const struct lc_profile *b) {
  if (a->started != b->started || a->wall_seconds != b->wall_seconds ||
      a->sample_count != b->sample_count)
    return NULL;
  return lc_error_format("%s and %s are the same recording; leave one out", a->paths.items[0],
                         b->paths.items[0]);
}

static struct lc_run *add_recording(struct lc_runs *runs, const struct lc_run_input *input) {
  struct lc_run *run = LC_NEW(&runs->arena, struct lc_run, 1);
  *run = (struct lc_run){input->name, .workers = input->workers};
  LC_PUSH(&runs->arena, &runs->recordings, run);
  return run;
}

// Only its files tell how many recordings a run has. If it has several, they are read again, each
// by itself.
static struct lc_error *read_run(struct lc_runs *runs, const struct lc_run_input *input,
                                 struct lc_notes *notes) {
  LC_CLEANUP(lc_profile_deinit) struct lc_profile whole;
  struct lc_recordings found;
  LC_TRY(lc_profile_read(&whole, &input->paths, notes));
  LC_TRY(lc_recordings_find(&whole, &runs->arena, &found));
  size_t first = runs->recordings.count;
  if (first + found.count > LC_MAX_RECORDINGS)
    return lc_error_format("%s brings the recordings to more than %d; give fewer", input->name,
                           LC_MAX_RECORDINGS);
  if (found.count == 1) {
    add_recording(runs, input)->profile = whole;
    whole = (struct lc_profile){0};
  } else {
    LC_EACH (paths, found)
      LC_TRY(lc_profile_read(&add_recording(runs, input)->profile, paths, notes));
  }
  struct lc_run **recordings = &runs->recordings.items[first];
  qsort((void *)recordings, found.count, sizeof *recordings, compare_times);
  for (size_t at = 1; at < found.count; at++)
    LC_TRY(check_differ(&recordings[at - 1]->profile, &recordings[at]->profile));
  struct lc_run *median = recordings[(found.count - 1) / 2];
  for (size_t at = 0; at < found.count; at++) {
    recordings[at]->is_repeat = recordings[at] != median;
    if (recordings[at]->is_repeat)
      LC_PUSH(&runs->arena, &median->repeats, recordings[at]);
  }
  LC_PUSH(&runs->arena, runs, median);
  return NULL;
}

// All runs

// "gcc" for runs/gcc.profile, and for gcc/loopcorr.profile if `by_folder`.
static const char *short_name(const char *name, bool by_folder, struct lc_arena *arena) {
  const char *path = lc_path_resolve(arena, NULL, name);
  if (by_folder)
    return lc_path_name(lc_path_folder(arena, path));
  return lc_path_has_extension(path, "profile prof data") ? lc_path_stem(arena, path)
                                                          : lc_path_name(path);
}

static bool try_labels(struct lc_runs *runs, bool by_folder) {
  struct lc_strings labels = {0};
  LC_EACH (run, *runs) {
    const char *label = (*run)->label = short_name((*run)->name, by_folder, &runs->arena);
    if (strlen(label) > LONGEST_LABEL || !label[strspn(label, ".")] ||
        lc_strings_contain(&labels, label))
      return false;
    LC_PUSH(&runs->arena, &labels, label);
  }
  return true;
}

static void label_runs(struct lc_runs *runs) {
  if (try_labels(runs, false) || try_labels(runs, true))
    return;
  for (size_t at = 0; at < runs->count; at++)
    runs->items[at]->label = lc_arena_printf(&runs->arena, "#%zu", at + 1);
}

static void move_back(struct lc_runs *runs, size_t from, size_t to) {
  struct lc_run *run = runs->items[from];
  memmove((void *)&runs->items[to + 1], (void *)&runs->items[to], (from - to) * sizeof run);
  runs->items[to] = run;
}

// A shell lists t1 t16 t2 t4. Runs with equally many workers keep their order.
static void sort_by_workers(struct lc_runs *runs) {
  for (size_t from = 1; from < runs->count; from++) {
    size_t to = from;
    while (to && runs->items[to - 1]->workers > runs->items[from]->workers)
      to--;
    move_back(runs, from, to);
  }
}

static struct lc_error *choose_base(struct lc_runs *runs, const char *base) {
  struct lc_strings names = {0};
  for (size_t at = 0; at < runs->count; at++) {
    const struct lc_run *run = runs->items[at];
    if (lc_text_equal(base, run->name) || lc_text_equal(base, run->label)) {
      move_back(runs, at, 0);
      return NULL;
    }
    LC_PUSH(&runs->arena, &names, run->name);
  }
  return lc_error_format("there is no run '%s'; --base takes one of %s", base,
                         lc_strings_join(&runs->arena, &names, ", "));
}

static void place_recording(struct lc_runs *runs, struct lc_run *recording) {
  recording->index = runs->recordings.count;
  LC_PUSH(&runs->arena, &runs->recordings, recording);
}

static void order_recordings(struct lc_runs *runs) {
  runs->recordings.count = 0;
  LC_EACH (run, *runs)
    place_recording(runs, *run);
  LC_EACH (run, *runs)
    LC_EACH (repeat, (*run)->repeats) {
      (*repeat)->label = (*repeat)->profile.paths.items[0];
      place_recording(runs, *repeat);
    }
}

struct lc_error *lc_runs_read(struct lc_runs *runs, const struct lc_runs_options *options,
                              struct lc_notes *notes) {
  LC_EACH (input, options->inputs)
    LC_TRY(read_run(runs, input, notes));
  struct lc_map paths = {0};
  LC_TRY(find_builds(runs, &options->moved, &paths));
  LC_EACH (run, runs->recordings)
    LC_TRY(add_report(*run, options->module, moved_modules(*run, &paths, &runs->arena), notes));
  sort_by_workers(runs);
  label_runs(runs);
  if (options->base)
    LC_TRY(choose_base(runs, options->base));
  LC_EACH (run, *runs)
    (*run)->build_changes = lc_producer_changes(&runs->items[0]->report.build.producer,
                                                &(*run)->report.build.producer, &runs->arena);
  order_recordings(runs);
  return NULL;
}
