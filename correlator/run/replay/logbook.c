#include "run/replay/logbook.h"

#include "profile/passage.h"
#include "profile/tally.h"

#include <math.h>

static const double least_paced_share = 0.8;

static size_t stratum_of(const struct lc_routine *routine, uint32_t block) {
  uint32_t loop = routine->cfg.blocks.items[block].loop;
  return loop == LC_NO_INDEX ? routine->cfg.loops.count : lc_outermost_loop(&routine->cfg, loop);
}

struct lc_stratum *lc_logbook_stratum(struct lc_logbook *logbook, struct lc_routine *routine,
                                      uint32_t block) {
  if (!routine->strata) {
    routine->strata = LC_NEW(logbook->arena, struct lc_stratum, routine->cfg.loops.count + 1);
    LC_PUSH(logbook->arena, &logbook->routines, routine);
  }
  return &routine->strata[stratum_of(routine, block)];
}

void lc_logbook_add(struct lc_logbook *logbook, const struct lc_routine *routine,
                    struct lc_stratum *stratum, struct lc_passages passages, double pace) {
  double samples = (double)stratum->waiting;
  stratum->replays++;
  stratum->waiting = 0;
  if (!isnan(pace)) {
    stratum->pace_sum += pace * samples;
    stratum->paced += samples;
  }
  stratum->replayed += passages.count ? samples : 0;
  lc_passages_condense(&passages);
  LC_EACH (passage, passages) {
    passage->weight *= samples;
    stratum->has_whole_call |= passage->owner == routine->entry && lc_passage_is_complete(passage);
    lc_passages_add(&stratum->passages, passage, logbook->arena);
  }
}

void lc_logbook_add_lap(struct lc_logbook *logbook, struct lc_stratum *stratum,
                        const struct lc_lap *lap) {
  if (lap->passage.stops.count)
    lc_passages_add(&stratum->laps, &lap->passage, logbook->arena);
  stratum->lap_sums.length += lap->length;
  stratum->lap_sums.turns += lap->turns;
  stratum->lap_sums.in_loop += lap->in_loop;
  stratum->lap_sums.seconds += lap->seconds;
  stratum->timed_laps += lap->turns > 0;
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

// Instructions per second; NaN if unknown. A lap's replay sees only the first and last turns of a
// nest, which may be unlike the rest, so their length comes from the other replays.
static double pace_of(const struct lc_logbook *logbook, const struct lc_routine *routine,
                      size_t index) {
  const struct lc_stratum *stratum = &routine->strata[index];
  const struct lc_lap *laps = &stratum->lap_sums;
  if (stratum->paced && stratum->replayed)
    return stratum->pace_sum / stratum->paced;
  if (!stratum->timed_laps || laps->seconds < logbook->shortest_lap * stratum->timed_laps)
    return NAN;
  uint64_t owner = lc_loop_owner(lc_header_address(&routine->cfg, (uint32_t)index));
  double turns = 0;
  LC_EACH (passage, stratum->passages)
    turns += passage->owner == owner && lc_passage_is_complete(passage) ? passage->weight : 0;
  return (turns > 0 ? laps->turns * stratum->replayed / turns : laps->in_loop) / laps->seconds;
}

// Laps stand in for the function's own passages where no replay saw a whole one.
static void close_stratum(const struct lc_routine *routine, const struct lc_stratum *stratum,
                          double seconds, double pace, struct lc_passages *out,
                          struct lc_arena *arena) {
  bool uses_laps = stratum->lap_sums.length > 0 && !stratum->has_whole_call;
  size_t first = out->count;
  LC_EACH (passage, stratum->passages)
    if (!uses_laps || passage->owner != routine->entry) {
      passage->weight /= stratum->replayed;
      LC_PUSH(arena, out, *passage);
    }
  LC_EACH (lap, stratum->laps)
    if (uses_laps) {
      lap->weight = 1 / stratum->lap_sums.length;
      LC_PUSH(arena, out, *lap);
    }
  for (size_t at = first; at < out->count; at++) {
    out->items[at].weight *= seconds;
    out->items[at].runs = out->items[at].weight * pace;
  }
}

// A whole call holds all the function's loops, so its runs are right only if all strata add theirs.
// The few that have no pace borrow the mean of the others; NaN if they are not few.
static double pace_of_calls(const struct lc_logbook *logbook, const struct lc_routine *routine,
                            const struct lc_sample *sums) {
  double seconds = 0, paced_seconds = 0, instructions = 0;
  for (size_t at = 0; at <= routine->cfg.loops.count; at++) {
    double pace = pace_of(logbook, routine, at);
    if (!routine->strata[at].has_whole_call)
      continue;
    seconds += sums[at].seconds;
    paced_seconds += isnan(pace) ? 0 : sums[at].seconds;
    instructions += isnan(pace) ? 0 : sums[at].seconds * pace;
  }
  return paced_seconds > least_paced_share * seconds ? instructions / paced_seconds : NAN;
}

static void close_routine(const struct lc_logbook *logbook, const struct lc_routine *routine,
                          const struct lc_samples *samples, struct lc_profile_module *module) {
  LC_SCRATCH(scratch);
  const struct lc_sample *sums = samples_by_stratum(routine, samples, &scratch);
  double borrowed = pace_of_calls(logbook, routine, sums);
  for (uint32_t at = 0; at <= routine->cfg.loops.count; at++) {
    const struct lc_stratum *stratum = &routine->strata[at];
    double pace = pace_of(logbook, routine, at);
    if (stratum->has_whole_call && (isnan(pace) || isnan(borrowed)))
      pace = borrowed;
    if (!isnan(pace) && sums[at].count && at < routine->cfg.loops.count)
      LC_PUSH(logbook->arena, &module->paced,
              {lc_header_address(&routine->cfg, at), sums[at].count, sums[at].seconds});
    close_stratum(routine, stratum, sums[at].seconds, isnan(pace) ? 0 : pace, &module->passages,
                  logbook->arena);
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
    close_routine(logbook, *routine, &samples[index], &recording->modules.items[index]);
  }
  LC_EACH (module, recording->modules)
    lc_profile_module_condense(module);
}
