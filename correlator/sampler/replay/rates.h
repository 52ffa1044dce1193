// Turns the speeds of a nest into an iteration rate for each of its loops.
#pragma once

#include "sampler/replay/speed.h"

// The speeds whose two samples are taken to be in one entry.
struct lc_speeds lc_speeds_trusted(const struct lc_speeds *speeds, struct lc_arena *arena);

struct lc_nest_timing {
  const struct lc_cfg *cfg;
  const struct lc_timed_loops *timed;
  struct lc_speeds pairs, spans; // trusted
  const struct lc_samples *samples;
  double seconds_per_sample;
  double visits;       // how often a thread's sample was in the nest and its previous one was not
  double sample_count; // as the speeds' `taken_at` counts them
  double untrusted_pairs; // their share
};

// Of the timed loop with this index. It has no iterations if the speeds do not tell.
struct lc_iteration_rate lc_nest_rate(const struct lc_nest_timing *nest, size_t timed);
// For choosing among the rates of one loop. It is infinite if the rate has no iterations.
double lc_rate_total_error(struct lc_iteration_rate rate);
