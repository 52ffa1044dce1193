// Merges recordings one at a time. The modules' lists grow by appending; whenever they have doubled
// they are condensed and moved to a fresh arena, so memory follows the distinct addresses.
#include "profile/profile.h"

#include "base/file.h"
#include "base/map.h"
#include "base/position.h"
#include "base/text.h"
#include "profile/core_shares.h"
#include "profile/files.h"
#include "profile/nests.h"
#include "profile/recording.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MIN_ITEMS_TO_CONDENSE = 16384, MAX_MODULES = 16384 };

struct merger {
  struct lc_profile *profile;
  struct lc_arena lists; // of the modules
  size_t condensed_items;
  struct lc_strings hosts;
  struct lc_map ranks; // those that were met
  int32_t expected_ranks;
  double hertz_sum, hertz_count;
  struct lc_notes *notes;
};

// A build is one module wherever each host has it.
static bool is_same_module(const struct lc_profile_module *a, const struct lc_profile_module *b) {
  return a->is_unplaced == b->is_unplaced && lc_text_equal(a->build_id, b->build_id) &&
         (a->build_id || lc_text_equal(a->path, b->path));
}

// Returns the count of modules if `wanted` is not among them.
static size_t index_of(const struct lc_profile *profile, const struct lc_profile_module *wanted) {
  size_t at = 0;
  while (at < profile->modules.count && !is_same_module(&profile->modules.items[at], wanted))
    at++;
  return at;
}

static void condense(struct merger *merger) {
  struct lc_arena fresh = {0};
  LC_EACH (module, merger->profile->modules) {
    lc_profile_module_condense(module);
    struct lc_profile_module old = *module;
    *module = (struct lc_profile_module){old.path, old.build_id, old.is_unplaced, old.sample_count,
                                         .seconds = old.seconds};
    lc_profile_module_append(module, &old, &fresh);
  }
  lc_arena_deinit(&merger->lists);
  merger->lists = fresh;
}

static size_t count_items(const struct lc_profile *profile) {
  size_t count = 0;
  LC_EACH (module, profile->modules) {
    LC_EACH (nest, module->nests)
      count += lc_nest_rows(nest);
    count += module->samples.count + module->calls.count + module->rates.count +
             module->trip_errors.count + module->branches.count + module->exits.count +
             module->dispatch.count + module->memory.count + module->observed_paths.count;
  }
  return count;
}

// Returns each module's index in the profile.
static size_t *add_modules(struct merger *merger, const struct lc_recording *recording,
                           struct lc_arena *scratch) {
  struct lc_profile *profile = merger->profile;
  size_t *indices = LC_NEW(scratch, size_t, recording->modules.count), *index = indices;
  LC_EACH (module, recording->modules) {
    *index = index_of(profile, module);
    if (*index == profile->modules.count)
      LC_PUSH(&profile->arena, &profile->modules,
              {.path = lc_arena_strdup(&profile->arena, module->path),
               .build_id = lc_arena_strdup(&profile->arena, module->build_id),
               .is_unplaced = module->is_unplaced});
    lc_profile_module_append(&profile->modules.items[*index++], module, &merger->lists);
  }
  return indices;
}

static const char *add_host(struct merger *merger, const char *host) {
  LC_EACH (known, merger->hosts)
    if (lc_text_equal(*known, host))
      return *known;
  struct lc_arena *arena = &merger->profile->arena;
  LC_PUSH(arena, &merger->hosts, lc_arena_strdup(arena, host));
  return LC_LAST(merger->hosts);
}

static void add_rank(struct merger *merger, int32_t rank) {
  bool *is_met = lc_map_get(&merger->profile->arena, &merger->ranks, &rank, sizeof rank, 1);
  merger->profile->rank_count += rank != LC_NO_RANK && !*is_met;
  *is_met = true;
}

static bool starts_process(const struct lc_recording *recording,
                           const struct lc_recorded_thread *thread) {
  return thread == recording->threads.items || thread[-1].pid != thread->pid;
}

static void add_threads(struct merger *merger, const struct lc_recording *recording,
                        const size_t *indices) {
  struct lc_profile *profile = merger->profile;
  const char *host = add_host(merger, recording->machine.host);
  LC_EACH (thread, recording->threads) {
    if (starts_process(recording, thread)) {
      LC_PUSH(&profile->arena, &profile->processes,
              {thread->rank, thread->pid, host, lc_arena_strdup(&profile->arena, thread->name),
               .wall_seconds = recording->wall_seconds});
      add_rank(merger, thread->rank);
    }
    LC_LAST(profile->processes).thread_count++;
    profile->thread_count++;
    LC_EACH (at, thread->samples) {
      struct lc_profile_module *module = &profile->modules.items[indices[at->module]];
      LC_PUSH(&merger->lists, &module->samples, at->sample);
      module->sample_count += at->sample.count;
      module->seconds += at->sample.seconds;
      LC_LAST(profile->processes).seconds += at->sample.seconds;
    }
  }
}

static void take_first_run(struct lc_profile *profile, const struct lc_recording *recording) {
  struct lc_profile_machine *machine = &profile->machine;
  *machine = recording->machine;
  machine->core_kinds.count = 0;
  const char **texts[] = {&machine->host, &machine->kernel, &machine->architecture, &machine->cpu,
                          &machine->cpu_title};
  for (size_t at = 0; at < LC_COUNT_OF(texts); at++)
    *texts[at] = lc_arena_strdup(&profile->arena, *texts[at]);
  LC_EACH (word, recording->command)
    LC_PUSH(&profile->arena, &profile->command, lc_arena_strdup(&profile->arena, *word));
  profile->started = recording->started;
  profile->wall_seconds = recording->wall_seconds;
}

static void add_run(struct merger *merger, const struct lc_recording *recording) {
  struct lc_profile *profile = merger->profile;
  if (!profile->paths.count)
    take_first_run(profile, recording);
  if (lc_text_equal(profile->machine.cpu_title, recording->machine.cpu_title))
    LC_EACH (kind, recording->machine.core_kinds)
      lc_machine_add_core(&profile->machine, *kind, &profile->arena);
  else
    lc_notes_add(merger->notes, "the profiles come from different CPUs; the first one's counts");
  if (!profile->exit_status)
    profile->exit_status = recording->exit_status;
  profile->wall_seconds = fmax(profile->wall_seconds, recording->wall_seconds);
  profile->user_seconds += recording->user_seconds;
  profile->system_seconds += recording->system_seconds;
  profile->lost_samples += recording->lost_samples;
  profile->moves += recording->moves;
  profile->huge_page_share +=
      (recording->huge_page_share - profile->huge_page_share) / (double)(profile->paths.count + 1);
  profile->has_call_chains |= recording->has_call_chains;
  profile->has_trip_counts |= recording->has_trip_counts;
  if (recording->machine.hertz > 0) {
    merger->hertz_sum += recording->machine.hertz;
    merger->hertz_count++;
    profile->machine.hertz_error =
        fmax(profile->machine.hertz_error, recording->machine.hertz_error);
  }
  add_rank(merger, recording->rank);
}

// For a set of rank files, `run_size` is the number of ranks that the first of them states. For
// other files it is NULL.
static struct lc_error *add_file(struct merger *merger, const char *path, int32_t *run_size) {
  struct lc_profile *profile = merger->profile;
  LC_SCRATCH(scratch);
  struct lc_recording recording;
  LC_TRY(lc_recording_read(path, &scratch, &recording));
  if (run_size && !*run_size)
    *run_size = recording.rank_count;
  if (run_size && recording.rank_count != *run_size) {
    lc_notes_add(merger->notes,
                 "left out the rank files of a run with %d ranks, since the first is from one "
                 "with %d",
                 recording.rank_count, *run_size);
    return NULL;
  }
  if (profile->modules.count + recording.modules.count > MAX_MODULES)
    return lc_error_format("%s brings the modules to more than %d; record fewer programs at once",
                           path, MAX_MODULES);
  merger->expected_ranks = LC_MAX(merger->expected_ranks, recording.rank_count);
  LC_EACH (note, recording.notes)
    lc_notes_add(merger->notes, "%s", *note);
  add_run(merger, &recording);
  add_threads(merger, &recording, add_modules(merger, &recording, &scratch));
  LC_PUSH(&profile->arena, &profile->paths, path);
  if (count_items(profile) > 2 * merger->condensed_items + MIN_ITEMS_TO_CONDENSE) {
    condense(merger);
    merger->condensed_items = count_items(profile);
  }
  return NULL;
}

static struct lc_error *add_files(struct merger *merger, const struct lc_strings *paths) {
  LC_EACH (path, *paths) {
    struct lc_strings files = {0};
    bool are_ranks;
    int32_t run_size = 0;
    LC_TRY(lc_profile_files(*path, &merger->profile->arena, &files, &are_ranks));
    LC_EACH (file, files)
      if (!lc_strings_contain(&merger->profile->paths, *file))
        LC_TRY(add_file(merger, *file, are_ranks ? &run_size : NULL));
  }
  return NULL;
}

static int compare_modules(const void *left, const void *right) {
  const struct lc_profile_module *a = left, *b = right;
  return a->seconds != b->seconds ? LC_COMPARE(b->seconds, a->seconds) : strcmp(a->path, b->path);
}

static void add_totals(struct merger *merger) {
  struct lc_profile *profile = merger->profile;
  LC_SORT(profile->modules, compare_modules);
  LC_EACH (module, profile->modules) {
    profile->seconds += module->seconds;
    profile->sample_count += module->sample_count;
  }
  profile->host_count = (uint32_t)merger->hosts.count;
  profile->machine.hertz = merger->hertz_count ? merger->hertz_sum / merger->hertz_count : NAN;
  if (profile->rank_count < (uint32_t)merger->expected_ranks)
    lc_notes_add(merger->notes, "the profile has only %u of the run's %d ranks",
                 profile->rank_count, merger->expected_ranks);
  if (profile->lost_samples > profile->sample_count / 100)
    lc_notes_add(merger->notes,
                 "%" PRIu64 " samples were lost, which may skew the shares; record at a lower "
                 "frequency, or raise `ulimit -l`",
                 profile->lost_samples);
}

struct lc_error *lc_profile_read(struct lc_profile *profile, const struct lc_strings *paths,
                                 struct lc_notes *notes) {
  *profile = (struct lc_profile){0};
  struct merger merger = {.profile = profile, .notes = notes};
  struct lc_error *error = add_files(&merger, paths);
  condense(&merger);
  lc_arena_adopt(&profile->arena, &merger.lists);
  add_totals(&merger);
  return error;
}

void lc_profile_deinit(struct lc_profile *profile) {
  lc_arena_deinit(&profile->arena);
}

static struct lc_error *changed(const char *path) {
  return lc_error_format("%s changed while it was being read; try again", path);
}

// `processes` counts those that were visited so far.
static struct lc_error *visit_file(const struct lc_profile *profile, const char *path,
                                   size_t *processes, lc_thread_visitor *visit, void *context) {
  LC_SCRATCH(file_arena);
  struct lc_recording recording;
  LC_TRY(lc_recording_read(path, &file_arena, &recording));
  size_t *indices = LC_NEW(&file_arena, size_t, recording.modules.count);
  for (size_t at = 0; at < recording.modules.count; at++) {
    indices[at] = index_of(profile, &recording.modules.items[at]);
    if (indices[at] == profile->modules.count)
      return changed(path);
  }
  LC_EACH (thread, recording.threads) {
    *processes += starts_process(&recording, thread);
    if (*processes > profile->processes.count)
      return changed(path);
    LC_SCRATCH(scratch);
    struct lc_samples *samples = LC_NEW(&scratch, struct lc_samples, profile->modules.count);
    double seconds = 0;
    LC_EACH (at, thread->samples) {
      LC_PUSH(&scratch, &samples[indices[at->module]], at->sample);
      seconds += at->sample.seconds;
    }
    // Two paths may hold one build.
    for (size_t at = 0; at < recording.modules.count; at++)
      lc_samples_condense(&samples[indices[at]]);
    visit(context, &(struct lc_profile_thread){&profile->processes.items[*processes - 1],
                                               thread->tid, seconds, samples});
  }
  return NULL;
}

struct lc_error *lc_profile_each_thread(const struct lc_profile *profile, lc_thread_visitor *visit,
                                        void *context) {
  size_t processes = 0;
  LC_EACH (path, profile->paths)
    LC_TRY(visit_file(profile, *path, &processes, visit, context));
  return NULL;
}

struct lc_error *lc_profile_find_module(const struct lc_profile *profile, const char *path,
                                        const struct lc_profile_module **out) {
  LC_SCRATCH(scratch);
  const char *build_id = lc_binary_read(path, &scratch).build_id;
  const char *real = lc_path_real(&scratch, path), *name = lc_path_name(real ? real : path);
  const struct lc_profile_module *found = NULL;
  LC_EACH (module, profile->modules)
    if ((build_id && lc_text_equal(module->build_id, build_id)) ||
        (!found && lc_text_equal(lc_path_name(module->path), name)))
      found = module;
  *out = found;
  if (!found)
    return NULL;
  return lc_profile_check_build(found, path);
}
