#include "sampler/replay/stats.h"

#include "profile/observed_path.h"
#include "profile/tally.h"
#include "sampler/ring.h"

#include <math.h>

enum { MIN_SAMPLES_PER_PAIR = 8 };
// A loop with this share of its function's instructions has about that share of its time.
static const double min_dominant_part = 0.8;

static size_t stratum_of(const struct lc_replay_function *routine, uint32_t block) {
  uint32_t loop = routine->cfg.blocks.items[block].loop;
  return loop == LC_NO_INDEX ? routine->cfg.loops.count : lc_outermost_loop(&routine->cfg, loop);
}

struct lc_stratum *lc_replay_stats_add_sample(struct lc_replay_stats *stats,
                                              struct lc_replay_function *routine, uint32_t block,
                                              uint64_t time) {
  if (!routine->strata) {
    routine->strata = LC_NEW(stats->arena, struct lc_stratum, routine->cfg.loops.count + 1);
    LC_PUSH(stats->arena, &stats->routines, routine);
  }
  routine->samples[block]++;
  struct lc_stratum *stratum = &routine->strata[stratum_of(routine, block)];
  stratum->waiting++;
  stratum->samples_since_pair++;
  if (time > stratum->harvested_at)
    stratum->confirmed = stratum->totals;
  return stratum;
}

double lc_stratum_window(const struct lc_stratum *stratum) {
  return stratum->reaches ? exp(stratum->log_reach / stratum->reaches) : 0;
}

void lc_replay_stats_add(struct lc_replay_stats *stats, const struct lc_replay_function *routine,
                         struct lc_stratum *stratum, struct lc_replay_result sighting) {
  struct lc_replay_totals *totals = &stratum->totals;
  double samples = (double)stratum->waiting;
  stratum->replays++;
  stratum->waiting = 0;
  stratum->harvested_at = lc_event_now();
  if (sighting.reach > 0) {
    stratum->log_reach += log(sighting.reach);
    stratum->reaches++;
  }
  totals->samples += sighting.passages.count ? samples : 0;
  lc_observed_paths_condense(&sighting.passages);
  LC_EACH (passage, sighting.passages) {
    passage->weight *= samples;
    totals->has_whole_call |=
        passage->owner == routine->entry && lc_observed_path_is_complete(passage);
    lc_observed_paths_add(&totals->passages, passage, stats->arena);
  }
}

// A pair fails if it falls in a short entry or near the end of a long one, so a few failures say
// little. The wait grows with each try, which makes the tries grow as the root of the samples.
bool lc_stratum_is_due_for_pair(const struct lc_stratum *stratum) {
  return stratum->samples_since_pair >= MIN_SAMPLES_PER_PAIR + 2 * (uint64_t)stratum->pairs_tried;
}

void lc_replay_stats_add_speed(struct lc_replay_stats *stats, struct lc_stratum *stratum,
                               struct lc_speed speed) {
  stratum->samples_since_pair = 0;
  stratum->pairs_tried++;
  if (!speed.part) {
    stratum->pairs_failed++;
    return;
  }
  stratum->pairs_failed = 0;
  stratum->harvested_at = lc_event_now();
  LC_PUSH(stats->arena, &stratum->totals.speeds, speed);
}

void lc_replay_stats_add_timed_entry(struct lc_replay_stats *stats, struct lc_stratum *stratum,
                                     struct lc_timed_entry lap) {
  struct lc_replay_totals *totals = &stratum->totals;
  stratum->harvested_at = lc_event_now();
  if (lap.passage.stops.count)
    lc_observed_paths_add(&totals->lap_passages, &lap.passage, stats->arena);
  totals->lap_length += lap.length;
}

void lc_replay_stats_add_branch(struct lc_replay_stats *stats, struct lc_mapped_file *file,
                                struct lc_branch branch) {
  struct lc_branches *branches = &file->module.branches;
  if (branches->count == branches->capacity)
    lc_branches_condense(branches);
  LC_PUSH(stats->arena, branches, branch);
}

// A speed is per second of the whole function. If the loop is a small part of that, their times
// tell how much faster it is per second of its own, unless the function has another life elsewhere.
static double rate_by_speeds(const struct lc_replay_totals *totals, uint32_t loop,
                             double share_of_time) {
  double sum = 0, count = 0;
  LC_EACH (speed, totals->speeds)
    if (speed->loop == loop &&
        (speed->part >= min_dominant_part || share_of_time > speed->part / 2)) {
      sum += speed->turns_per_second /
             (speed->part >= min_dominant_part ? speed->part : share_of_time);
      count++;
    }
  return sum / count;
}

static const struct lc_replay_totals *totals_of(const struct lc_stratum *stratum) {
  return stratum->confirmed.samples ? &stratum->confirmed : &stratum->totals;
}

// Laps stand in for the function's own passages where no replay saw a whole one.
static void add_passages(const struct lc_replay_function *routine,
                         const struct lc_replay_totals *totals, double seconds,
                         struct lc_observed_paths *out, struct lc_arena *arena) {
  bool uses_laps = totals->lap_length > 0 && !totals->has_whole_call;
  LC_EACH (passage, totals->passages)
    if (!uses_laps || passage->owner != routine->entry) {
      LC_PUSH(arena, out, *passage);
      LC_LAST(*out).weight *= seconds / totals->samples;
    }
  LC_EACH (passage, totals->lap_passages)
    if (uses_laps) {
      LC_PUSH(arena, out, *passage);
      LC_LAST(*out).weight = seconds / totals->lap_length;
    }
}

static void close_routine(const struct lc_replay_stats *stats,
                          const struct lc_replay_function *routine,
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
    add_passages(routine, totals_of(&routine->strata[at]), seconds[at], &module->passages,
                 stats->arena);
  for (uint32_t loop = 0; loop < cfg->loops.count; loop++) {
    uint32_t nest = lc_outermost_loop(cfg, loop);
    const struct lc_replay_totals *totals = totals_of(&routine->strata[nest]);
    double rate = rate_by_speeds(totals, loop, seconds[nest] / total);
    double own = rate > 0 ? lc_loop_seconds(samples, cfg, loop) : 0;
    if (own > 0)
      LC_PUSH(stats->arena, &module->paces, {lc_header_address(cfg, loop), rate * own, own});
  }
}

void lc_replay_stats_close(const struct lc_replay_stats *stats, struct lc_recording *recording) {
  LC_SCRATCH(scratch);
  struct lc_samples *samples = LC_NEW(&scratch, struct lc_samples, recording->modules.count);
  LC_EACH (thread, recording->threads)
    LC_EACH (at, thread->samples)
      LC_PUSH(&scratch, &samples[at->module], at->sample);
  for (size_t at = 0; at < recording->modules.count; at++)
    lc_samples_condense(&samples[at]);
  LC_EACH (routine, stats->routines) {
    uint32_t index = (*routine)->file->index;
    close_routine(stats, *routine, &samples[index], &recording->modules.items[index]);
  }
  LC_EACH (module, recording->modules)
    lc_profile_module_condense(module);
}
