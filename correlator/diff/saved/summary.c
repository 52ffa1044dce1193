// Without code, an entry is priced by its binary loops alone. They take what they can, the widest
// first: of 27 iterations, a main loop of factor 16 takes 16, a tail of factor 4 takes 8, and a
// scalar tail 3.
#include "diff/saved/summary.h"

#include "analysis/mix.h"
#include "base/text.h"
#include "cost/summary_fields.h"

#include <math.h>

enum { CALL_CYCLES = 4, MAX_GUARD_CYCLES = 10, MAX_WINDOW_OPS = 512 };

// However well entries overlap, their instructions must still be dispatched.
static const double max_hidden_share = 0.8;

// The tail with the largest factor below that of `loop`, or NULL.
static const struct lc_loop_result *next_tail(const struct lc_loop_result *loop) {
  const struct lc_loop_result *next = NULL;
  LC_EACH (tail, loop->source_loop->loops)
    if ((*tail)->roles & LC_ROLE_TAIL && (*tail)->shape.factor &&
        (*tail)->shape.factor < loop->shape.factor &&
        (!next || (*tail)->shape.factor > next->shape.factor))
      next = *tail;
  return next;
}

static double cycles_per_iteration(const struct lc_loop_result *loop) {
  return (loop->cost.cycles - loop->cost.mix.placement_cycles) / loop->shape.factor;
}

// Scales the steady cycles to these trip counts, and sets the share that scalar code takes.
static void add_tails(struct lc_cost_summary *summary, const struct lc_loop_result *main,
                      const struct lc_trips *trips) {
  double cycles = 0, in_vectors = 0;
  LC_EACH (trip, *trips) {
    uint64_t left = trip->trip_count;
    const struct lc_loop_result *loop = main;
    do {
      double share = trip->share * (double)(left - left % loop->shape.factor) / trips->mean;
      left %= loop->shape.factor;
      cycles += share * cycles_per_iteration(loop);
      in_vectors += loop == main || loop->shape.vector_width > 1 ? share : 0;
    } while ((loop = next_tail(loop)));
  }
  summary->cycles = summary->steady_cycles;
  summary->traits.of[LC_TRAIT_LEFT_OVER] = 0;
  if (trips->count) {
    summary->cycles *= cycles > 0 ? cycles / cycles_per_iteration(main) : NAN;
    summary->traits.of[LC_TRAIT_LEFT_OVER] = fmax(0, 1 - in_vectors);
  }
}

// Straight-line code costs the same per entry, whatever the trip count is said to be.
static struct lc_cost_summary spread_over(const struct lc_cost_summary *summary, double saved_count,
                                          double trip_count, struct lc_arena *arena) {
  double scale = fmax(saved_count, 1) / trip_count;
  struct lc_cost_summary spread = lc_summary_scaled(summary, scale, arena);
  spread.traits.of[LC_TRAIT_FACTOR] /= scale;
  spread.traits.of[LC_TRAIT_UNROLL] /= scale;
  return spread;
}

// Guards are left out, and tails are priced by themselves. Entries that fit the core's window also
// overlap, which hides their recurrences and stalls.
static struct lc_interval error_of_split(const struct lc_cost_summary *summary, double trip_count) {
  const double *traits = summary->traits.of;
  double in_tails = fabs(summary->cycles - summary->steady_cycles);
  double overlap = fmin(1, MAX_WINDOW_OPS / (trip_count * traits[LC_TRAIT_MICRO_OPS]));
  double hidden = in_tails + overlap * (traits[LC_TRAIT_CHAIN] + traits[LC_TRAIT_STALLS]);
  return (struct lc_interval){-fmin(hidden, max_hidden_share * summary->cycles),
                              in_tails + MAX_GUARD_CYCLES / trip_count};
}

struct lc_cost_summary lc_saved_summary_at(const struct lc_source_loop_result *loop,
                                           const struct lc_trips *trips, struct lc_interval *error,
                                           struct lc_arena *arena) {
  struct lc_cost_summary summary = loop->comparable->summary;
  double saved_count =
      loop->has_measured_trip_count ? loop->profile.trips.mean : (double)loop->trip_count;
  if (!loop->loops.count)
    return spread_over(&summary, saved_count, trips->mean, arena);
  const struct lc_loop_result *main = lc_widest_main(loop);
  if (saved_count == fmax(trips->mean, 0) || !main || !main->shape.factor || !main->is_innermost)
    return summary;
  add_tails(&summary, main, trips);
  if (trips->count)
    *error = error_of_split(&summary, trips->mean);
  return summary;
}

// A figure of the mix stands for the trait of the same name.
static void add_mix(struct lc_cost_summary *summary, const struct lc_mix *mix, double runs) {
  for (const struct lc_mix_key *key = lc_mix_keys; key->name; key++)
    for (enum lc_trait trait = 0; trait < LC_TRAIT_COUNT; trait++)
      if (lc_text_equal(key->name, lc_trait_name(trait)))
        summary->traits.of[trait] = runs * lc_mix_figure(mix, key);
  summary->loads = runs * mix->loads;
  summary->mispredictions = runs * mix->branches / 2;
}

// The cheapest paths of two builds are taken to do the same, and so are the dearest.
static void add_extreme_paths(struct lc_cost_summary *summary, const struct lc_cost_result *cost,
                              struct lc_arena *arena) {
  if (cost->has_profile_weights || !(cost->min_cycles < cost->max_cycles))
    return;
  LC_PUSH(arena, &summary->paths, {{1}, summary->cycles * (cost->min_cycles / cost->cycles - 1)});
  LC_PUSH(arena, &summary->paths, {{2}, summary->cycles * (cost->max_cycles / cost->cycles - 1)});
}

struct lc_cost_summary lc_summary_by_binary_loops(const struct lc_source_loop_result *loop,
                                                  const struct lc_trips *trips,
                                                  struct lc_arena *arena) {
  struct lc_cost_summary summary = lc_unknown_summary();
  const struct lc_loop_result *main = lc_widest_main(loop);
  if (loop->fate == LC_FATE_LIBCALL && loop->library_call && !main) {
    summary.cycles = summary.steady_cycles = CALL_CYCLES / trips->mean;
    LC_PUSH(arena, &summary.calls, {loop->library_call, LC_CALLEE_UNSEEN, .runs = 1 / trips->mean});
  } else if (!loop->loops.count) {
    summary.cycles = summary.steady_cycles = loop->cycles_per_iteration;
  }
  if (!main || !main->shape.factor)
    return summary;

  double *traits = summary.traits.of, factor = main->shape.factor;
  traits[LC_TRAIT_FACTOR] = summary.loop_factor = factor;
  traits[LC_TRAIT_VECTOR_WIDTH] = summary.loop_width = fmax(main->shape.vector_width, 1);
  traits[LC_TRAIT_UNROLL] = factor / summary.loop_width;
  summary.is_loop = true;
  summary.limit = main->cost.limit;
  summary.unmodelled = main->cost.unmodelled;
  summary.steady_cycles = cycles_per_iteration(main);
  add_tails(&summary, main, trips);
  add_mix(&summary, &main->cost.mix, 1 / factor);
  add_extreme_paths(&summary, &main->cost, arena);
  double runs = traits[LC_TRAIT_CALLS] / (double)main->cost.calls.count;
  LC_EACH (call, main->cost.calls)
    if (call->counts)
      LC_PUSH(arena, &summary.calls, {call->name, LC_CALLEE_UNSEEN, .runs = runs});
  return summary;
}
