// This is cluster sampling. The entries of one replay follow each other and may be alike, as the
// rows of a triangle are, so a replay is one observation however many it saw. Ten replays that each
// see a mean near 27 make that mean sure; ten that see 5, 80, 190 and so on do not.
#include "sampler/replay/trip_tally.h"

#include "profile/observed_path.h"

#include <math.h>

// Replays that all agree may have missed a phase with other counts, which are imagined to be off by
// this share.
static const double unseen_deviation = 0.5;
// The logarithm of the factor that a guessed bound may be off by.
static const double guess_errors[LC_GUESS_KINDS] = {[LC_GUESS_BY_WATCH] = 0.4,
                                                    [LC_BLIND_GUESS] = 2};

// Likewise, of how often a loop runs that a guessed branch leads to.
static const double guard_errors[LC_GUESS_KINDS] = {[LC_GUESS_BY_WATCH] = 0.15,
                                                    [LC_BLIND_GUESS] = 1};
static const double max_bounds = 0.05;

struct lc_trip_tally {
  struct lc_ratio mean;
  uint64_t first; // trip count
  bool varies;
  double entries[LC_GUESS_KINDS], guarded[LC_GUESS_KINDS];
  struct lc_ratio per_parent; // its iterations in one of the loop around it
  double bound_iterations;    // those of them that may be mere upper bounds
  double by_time;             // the sum of the replays' ratios, each times its iterations
  struct lc_inexact each;     // what comes of the last three
  struct lc_inexact confirmed_each;
};

static double mean_error(const double *entries, const double *errors) {
  double count = 0, error = 0;
  for (int guess = 0; guess < LC_GUESS_KINDS; guess++) {
    count += entries[guess];
    error += entries[guess] * errors[guess];
  }
  return error / fmax(count, 1);
}

// A watched branch is guessed both ways. If the count stayed the same, it does not depend on that.
static double guess_error(const struct lc_trip_tally *tally) {
  if (!tally->varies && tally->entries[LC_GUESS_BY_WATCH])
    return 0;
  return mean_error(tally->entries, guess_errors);
}

// On a coarse grid the loop around has short iterations, and speeds may miss those. Its count then
// goes with the mean over time, and else with the mean over iterations. The difference is an error.
static void add_per_parent(struct lc_trip_tally *tally, double iterations, double parent) {
  const struct lc_ratio *ratio = &tally->per_parent;
  lc_ratio_add(&tally->per_parent, iterations, parent);
  tally->by_time += iterations * iterations / parent;
  tally->each = lc_no_value;
  if (!(tally->bound_iterations < max_bounds * ratio->y))
    return;
  double mean = ratio->y / ratio->x, of_means = log(tally->by_time / ratio->y / mean);
  double guesses = hypot(guess_error(tally), mean_error(tally->guarded, guard_errors));
  tally->each = (struct lc_inexact){
      mean, hypot(hypot(lc_ratio_error(ratio, unseen_deviation), guesses), of_means)};
}

static uint32_t loop_at(const struct lc_replay_function *function, uint64_t address) {
  return function->cfg.blocks.items[lc_replay_function_block_at(function, address)].loop;
}

void lc_trip_tally_add(struct lc_replay_function *function, const struct lc_observed_paths *paths,
                       const struct lc_owner *owners) {
  LC_SCRATCH(scratch);
  const struct lc_cfg *cfg = &function->cfg;
  if (!function->tallies)
    function->tallies = LC_NEW(function->owner->arena, struct lc_trip_tally, cfg->loops.count);
  double *entries = LC_NEW(&scratch, double, cfg->loops.count);
  double *iterations = LC_NEW(&scratch, double, cfg->loops.count);
  double *own_paths = LC_NEW(&scratch, double, cfg->loops.count);
  LC_EACH (path, *paths) {
    if (!lc_observed_path_is_complete(path))
      continue;
    if (path->nodes.count && path->owner != function->entry)
      own_paths[loop_at(function, path->nodes.items[0].address)] += path->weight;
    LC_EACH (node, path->nodes) {
      if (!node->iterations)
        continue;
      uint32_t loop = loop_at(function, node->address);
      struct lc_trip_tally *tally = &function->tallies[loop];
      entries[loop] += path->weight;
      iterations[loop] += path->weight * (double)node->iterations;
      if (path->kind == LC_OBSERVED_PATH_BOUND)
        tally->bound_iterations += path->weight * (double)node->iterations;
      if (!tally->first)
        tally->first = node->iterations;
      tally->varies |= node->iterations != tally->first;
    }
  }
  for (uint32_t loop = 0; loop < cfg->loops.count; loop++) {
    struct lc_trip_tally *tally = &function->tallies[loop];
    uint32_t parent = cfg->loops.items[loop].parent;
    if (entries[loop] > 0)
      lc_ratio_add(&tally->mean, iterations[loop], entries[loop]);
    for (int guess = 0; owners && guess < LC_GUESS_KINDS; guess++) {
      tally->entries[guess] += owners[loop + 1].entries[guess];
      tally->guarded[guess] += owners[loop + 1].guarded[guess];
    }
    if (parent != LC_NO_INDEX && own_paths[parent] > 0)
      add_per_parent(tally, iterations[loop], own_paths[parent]);
  }
}

double lc_trip_tally_mean(struct lc_loop_ref loop) {
  const struct lc_trip_tally *tallies = loop.function->tallies;
  return tallies ? tallies[loop.loop].mean.y / tallies[loop.loop].mean.x : NAN;
}

struct lc_inexact lc_trip_tally_per_parent(struct lc_loop_ref loop) {
  const struct lc_trip_tally *tallies = loop.function->tallies;
  return tallies && tallies[loop.loop].each.value ? tallies[loop.loop].each : lc_no_value;
}

void lc_trip_tally_confirm(struct lc_loop_ref loop) {
  struct lc_trip_tally *tallies = loop.function->tallies;
  if (!tallies)
    return;
  tallies[loop.loop].confirmed_each = tallies[loop.loop].each;
  LC_EACH (child, loop.function->cfg.loops.items[loop.loop].children)
    lc_trip_tally_confirm((struct lc_loop_ref){loop.function, *child});
}

struct lc_inexact lc_trip_tally_confirmed_per_parent(struct lc_loop_ref loop) {
  const struct lc_trip_tally *tallies = loop.function->tallies;
  if (tallies && tallies[loop.loop].confirmed_each.value)
    return tallies[loop.loop].confirmed_each;
  struct lc_inexact each = lc_trip_tally_per_parent(loop);
  return (struct lc_inexact){each.value, fmax(each.error, LC_MAX_RATE_ERROR)};
}

void lc_trip_tally_finish(const struct lc_replay_function *function, struct lc_trip_errors *out) {
  for (uint32_t loop = 0; function->tallies && loop < function->cfg.loops.count; loop++) {
    const struct lc_trip_tally *tally = &function->tallies[loop];
    if (tally->mean.count)
      LC_PUSH(function->owner->arena, out,
              {lc_header_address(&function->cfg, loop), (uint64_t)tally->mean.count,
               lc_ratio_error(&tally->mean, unseen_deviation), guess_error(tally)});
  }
}
