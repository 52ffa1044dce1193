#include "run/replay/logbook.h"

#include "profile/tally.h"

#include <math.h>

// Strata with no pace of their own borrow their function's, if they are a small part of it.
static const double least_paced_share = 0.8;

static size_t stratum_of(const struct lc_routine *routine, uint32_t block) {
  const struct lc_cfg *cfg = &routine->cfg;
  uint32_t loop = cfg->blocks.items[block].loop;
  while (loop != LC_NO_INDEX && cfg->loops.items[loop].parent != LC_NO_INDEX)
    loop = cfg->loops.items[loop].parent;
  return loop == LC_NO_INDEX ? cfg->loops.count : loop;
}

struct lc_stratum *lc_logbook_stratum(struct lc_logbook *logbook, struct lc_routine *routine,
                                      uint32_t block) {
  if (!routine->strata) {
    routine->strata = LC_NEW(logbook->arena, struct lc_stratum, routine->cfg.loops.count + 1);
    LC_PUSH(logbook->arena, &logbook->routines, routine);
  }
  return &routine->strata[stratum_of(routine, block)];
}

void lc_logbook_add(struct lc_logbook *logbook, struct lc_stratum *stratum,
                    struct lc_passages passages, double pace) {
  double samples = (double)stratum->waiting;
  stratum->replays++;
  stratum->waiting = 0;
  if (!isnan(pace)) {
    stratum->pace_sum += pace * samples;
    stratum->paced += samples;
  }
  if (!passages.count)
    return;
  stratum->replayed += samples;
  lc_passages_condense(&passages);
  LC_EACH (passage, passages)
    passage->weight *= samples;
  struct lc_profile_module kept = {.passages = stratum->passages};
  lc_profile_module_append(&kept, &(struct lc_profile_module){.passages = passages},
                           logbook->arena);
  stratum->passages = kept.passages;
}

void lc_logbook_add_branch(struct lc_logbook *logbook, struct lc_mapped_file *file,
                           struct lc_branch branch) {
  struct lc_branches *branches = &file->module.branches;
  if (branches->count == branches->capacity)
    lc_branches_condense(branches);
  LC_PUSH(logbook->arena, branches, branch);
}

// For each stratum.
static struct lc_sample *samples_by_stratum(const struct lc_routine *routine,
                                            const struct lc_samples *samples,
                                            struct lc_arena *arena) {
  struct lc_sample *sums = LC_NEW(arena, struct lc_sample, routine->cfg.loops.count + 1);
  for (uint32_t block = 0; block < routine->cfg.blocks.count; block++) {
    struct lc_range range = routine->cfg.blocks.items[block].range;
    struct lc_sample within = lc_samples_within(samples, range.start, range.end);
    sums[stratum_of(routine, block)].count += within.count;
    sums[stratum_of(routine, block)].seconds += within.seconds;
  }
  return sums;
}

static void close_routine(const struct lc_routine *routine, const struct lc_samples *samples,
                          struct lc_profile_module *module, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  const struct lc_sample *sums = samples_by_stratum(routine, samples, &scratch);
  struct lc_sample all = {.address = routine->entry};
  double paced_seconds = 0, instructions = 0;
  for (size_t at = 0; at <= routine->cfg.loops.count; at++) {
    const struct lc_stratum *stratum = &routine->strata[at];
    all.count += sums[at].count;
    all.seconds += sums[at].seconds;
    if (stratum->paced && stratum->replayed) {
      paced_seconds += sums[at].seconds;
      instructions += sums[at].seconds * stratum->pace_sum / stratum->paced;
    }
  }
  bool is_paced = paced_seconds > least_paced_share * all.seconds;
  if (is_paced)
    LC_PUSH(arena, &module->paced, all);
  for (size_t at = 0; at <= routine->cfg.loops.count; at++) {
    const struct lc_stratum *stratum = &routine->strata[at];
    double pace = !is_paced        ? 0
                  : stratum->paced ? stratum->pace_sum / stratum->paced
                                   : instructions / paced_seconds;
    LC_EACH (passage, stratum->passages) {
      passage->weight *= sums[at].seconds / stratum->replayed;
      passage->runs = passage->weight * pace;
      LC_PUSH(arena, &module->passages, *passage);
    }
  }
}

void lc_logbook_close(const struct lc_logbook *logbook, struct lc_recording *recording) {
  LC_SCRATCH(scratch);
  struct lc_samples *samples = LC_NEW(&scratch, struct lc_samples, recording->modules.count);
  LC_EACH (thread, recording->threads)
    LC_EACH (at, thread->samples)
      LC_PUSH(&scratch, &samples[at->module], at->sample);
  for (size_t at = 0; at < recording->modules.count; at++)
    lc_samples_condense(&samples[at]);
  LC_EACH (routine, logbook->routines) {
    uint32_t index = (*routine)->file->index;
    close_routine(*routine, &samples[index], &recording->modules.items[index], logbook->arena);
  }
  LC_EACH (module, recording->modules)
    lc_profile_module_condense(module);
}
