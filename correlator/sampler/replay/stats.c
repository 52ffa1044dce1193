#include "sampler/replay/stats.h"

#include "profile/observed_path.h"
#include "profile/tally.h"
#include "sampler/ring.h"

#include <math.h>

// A loop with this share of its function's instructions has about that share of its time.
static const double least_dominant_part = 0.8;

static size_t stratum_of(const struct lc_routine *routine, uint32_t block) {
  uint32_t loop = routine->cfg.blocks.items[block].loop;
  return loop == LC_NO_INDEX ? routine->cfg.loops.count : lc_outermost_loop(&routine->cfg, loop);
}

struct lc_stratum *lc_logbook_add_sample(struct lc_logbook *logbook, struct lc_routine *routine,
                                         uint32_t block, uint64_t time) {
  if (!routine->strata) {
    routine->strata = LC_NEW(logbook->arena, struct lc_stratum, routine->cfg.loops.count + 1);
    LC_PUSH(logbook->arena, &logbook->routines, routine);
  }
  routine->samples[block]++;
  struct lc_stratum *stratum = &routine->strata[stratum_of(routine, block)];
  stratum->waiting++;
  if (time > stratum->harvested_at)
    stratum->confirmed = stratum->harvest;
  return stratum;
}

double lc_stratum_window(const struct lc_stratum *stratum) {
  return stratum->reaches ? exp(stratum->log_reach / stratum->reaches) : 0;
}

void lc_logbook_add(struct lc_logbook *logbook, const struct lc_routine *routine,
                    struct lc_stratum *stratum, struct lc_sighting sighting,
                    struct lc_speed speed) {
  struct lc_harvest *harvest = &stratum->harvest;
  double samples = (double)stratum->waiting;
  stratum->replays++;
  stratum->waiting = 0;
  stratum->harvested_at = lc_event_now();
  if (sighting.reach > 0) {
    stratum->log_reach += log(sighting.reach);
    stratum->reaches++;
  }
  if (speed.part)
    LC_PUSH(logbook->arena, &harvest->speeds, speed);
  harvest->samples += sighting.passages.count ? samples : 0;
  lc_passages_condense(&sighting.passages);
  LC_EACH (passage, sighting.passages) {
    passage->weight *= samples;
    harvest->has_whole_call |= passage->owner == routine->entry && lc_passage_is_complete(passage);
    lc_passages_add(&harvest->passages, passage, logbook->arena);
  }
}

void lc_logbook_add_lap(struct lc_logbook *logbook, struct lc_stratum *stratum, struct lc_lap lap) {
  struct lc_harvest *harvest = &stratum->harvest;
  stratum->harvested_at = lc_event_now();
  if (lap.passage.stops.count)
    lc_passages_add(&harvest->lap_passages, &lap.passage, logbook->arena);
  harvest->lap_length += lap.length;
}

void lc_logbook_add_branch(struct lc_logbook *logbook, struct lc_mapped_file *file,
                           struct lc_branch branch) {
  struct lc_branches *branches = &file->module.branches;
  if (branches->count == branches->capacity)
    lc_branches_condense(branches);
  LC_PUSH(logbook->arena, branches, branch);
}

// A speed is per second of the whole function. If the loop is a small part of that, their times
// tell how much faster it is per second of its own, unless the function has another life elsewhere.
static double rate_by_speeds(const struct lc_harvest *harvest, uint32_t loop,
                             double share_of_time) {
  double sum = 0, count = 0;
  LC_EACH (speed, harvest->speeds)
    if (speed->loop == loop &&
        (speed->part >= least_dominant_part || share_of_time > speed->part / 2)) {
      sum += speed->turns_per_second /
             (speed->part >= least_dominant_part ? speed->part : share_of_time);
      count++;
    }
  return sum / count;
}

static const struct lc_harvest *harvest_of(const struct lc_stratum *stratum) {
  return stratum->confirmed.samples ? &stratum->confirmed : &stratum->harvest;
}

// Laps stand in for the function's own passages where no replay saw a whole one.
static void add_passages(const struct lc_routine *routine, const struct lc_harvest *harvest,
                         double seconds, struct lc_passages *out, struct lc_arena *arena) {
  bool uses_laps = harvest->lap_length > 0 && !harvest->has_whole_call;
  LC_EACH (passage, harvest->passages)
    if (!uses_laps || passage->owner != routine->entry) {
      LC_PUSH(arena, out, *passage);
      LC_LAST(*out).weight *= seconds / harvest->samples;
    }
  LC_EACH (passage, harvest->lap_passages)
    if (uses_laps) {
      LC_PUSH(arena, out, *passage);
      LC_LAST(*out).weight = seconds / harvest->lap_length;
    }
}

static void close_routine(const struct lc_logbook *logbook, const struct lc_routine *routine,
                          const struct lc_samples *samples, struct lc_profile_module *module) {
  LC_SCRATCH(scratch);
  const struct lc_cfg *cfg = &routine->cfg;
  double *seconds = LC_NEW(&scratch, double, cfg->loops.count + 1), total = 0;
  for (uint32_t block = 0; block < cfg->blocks.count; block++) {
    struct lc_range range = cfg->blocks.items[block].range;
    double within = lc_samples_within(samples, range.start, range.end).seconds;
    seconds[stratum_of(routine, block)] += within;
    total += within;
  }
  for (uint32_t at = 0; at <= cfg->loops.count; at++)
    add_passages(routine, harvest_of(&routine->strata[at]), seconds[at], &module->passages,
                 logbook->arena);
  for (uint32_t loop = 0; loop < cfg->loops.count; loop++) {
    uint32_t nest = lc_outermost_loop(cfg, loop);
    const struct lc_harvest *harvest = harvest_of(&routine->strata[nest]);
    double rate = rate_by_speeds(harvest, loop, seconds[nest] / total);
    double own = rate > 0 ? lc_loop_seconds(samples, cfg, loop) : 0;
    if (own > 0)
      LC_PUSH(logbook->arena, &module->paces, {lc_header_address(cfg, loop), rate * own, own});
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
