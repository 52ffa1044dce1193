#include "diff/trip_inference.h"

#include <math.h>

enum { MIN_SAMPLES = 3, COUNTS = 16, MAX_SHORT_ROW = 64 };
static const double min_share_of_time = 0.1;

struct estimate {
  double mean; // NaN if there is none
  uint64_t samples;
};

// Where a profile has samples but no trip counts, as perf's has, the time in a loop's tails still
// tells. If remainders are spread evenly, an entry leaves half a main iteration to the tails, so
// their share of the iterations gives the mean count.
static struct estimate estimate_from(const struct lc_source_loop_result *loop) {
  const struct lc_loop_result *main = lc_widest_main(loop);
  struct estimate estimate = {NAN, 0};
  if (!main || loop->profile.fallback_seconds > 0 ||
      loop->profile.peel_seconds + loop->profile.tail_seconds <
          min_share_of_time * loop->profile.seconds)
    return estimate;
  double all = 0, left_over = 0;
  LC_EACH (binary_loop, loop->loops) {
    const struct lc_loop_activity *activity = &(*binary_loop)->profile.activity;
    double iterations =
        activity->seconds * (*binary_loop)->shape.factor / (*binary_loop)->cost.cycles;
    bool is_main = (*binary_loop)->roles & LC_ROLE_MAIN;
    all += iterations;
    left_over += is_main ? 0 : iterations;
    estimate.samples += is_main ? 0 : activity->samples;
  }
  if (estimate.samples >= MIN_SAMPLES && left_over > 0)
    estimate.mean = main->shape.factor / 2.0 * all / left_over;
  return estimate;
}

static void estimate_from_tails(struct lc_member *member, struct lc_arena *arena) {
  if (!member->pair->base || !member->pair->new || lc_member_trip_count(member, LC_SIDE_NEW))
    return;
  struct estimate best = {NAN, 0};
  double widest = 1;
  LC_EACH_SIDE (side) {
    const struct lc_source_loop_result *loop = lc_member_loop(member, side);
    struct estimate estimate = estimate_from(loop);
    if (estimate.mean > 0 && estimate.samples > best.samples)
      best = estimate;
    widest = fmax(widest, lc_widest_main(loop) ? lc_widest_main(loop)->shape.factor : 1);
  }
  if (!(best.mean >= 1))
    return;
  // An odd spacing meets every remainder.
  double span = fmin(widest, 2 * best.mean - 1), count = fmin(floor(span), COUNTS);
  uint64_t spacing = (uint64_t)(span / count) | 1;
  uint64_t first = (uint64_t)fmax(1, best.mean - (count - 1) * (double)spacing / 2);
  struct lc_trips *trips = &member->inferred_trips;
  trips->basis = LC_TRIPS_ESTIMATED;
  for (uint64_t at = 0; at < (uint64_t)count; at++) {
    LC_PUSH(arena, trips, {first + at * spacing, 1 / count});
    trips->mean += (double)LC_LAST(*trips).trip_count / count;
  }
}

// Inlining can give a loop a constant trip count that its statement does not show, and the loop is
// then unrolled fully. If the other side kept the loop, the count is how many times the straight
// code does the work of one of its iterations.
static void count_unrolled(struct lc_member *member, struct lc_arena *arena) {
  enum lc_side rolled = lc_member_runs(member, LC_SIDE_BASE) ? LC_SIDE_BASE : LC_SIDE_NEW;
  enum lc_side unrolled = lc_side_other(rolled);
  const struct lc_source_loop_result *loop = lc_member_loop(member, rolled);
  const struct lc_source_loop_result *straight = lc_member_loop(member, unrolled);
  if (!lc_member_runs(member, rolled) || !straight || straight->fate != LC_FATE_UNROLLED ||
      loop->has_constant_trip_count || straight->has_constant_trip_count ||
      loop->profile.trips.mean > 0)
    return;
  for (enum lc_amount kind = 0; kind < LC_AMOUNT_COUNT; kind++) {
    double count = round(member->work[unrolled].amounts[kind] / member->work[rolled].amounts[kind]);
    if (!(count >= 1 && count < UINT32_MAX))
      continue;
    // Folded constants blur the count, so one that the user gave stands if it is near.
    double given = (double)loop->trip_count;
    if (given <= count / 2 || given >= 2 * count)
      lc_trips_fix(&member->inferred_trips, (uint64_t)count, arena);
    return;
  }
}

// A loop along a short row never reaches its steady state, and most run to the row's end.
static void assume_whole_rows(struct lc_member *member, struct lc_arena *arena) {
  uint64_t length =
      LC_MAX(member->work[LC_SIDE_BASE].row_length, member->work[LC_SIDE_NEW].row_length);
  if (!length || length > MAX_SHORT_ROW || lc_member_trip_count(member, LC_SIDE_NEW))
    return;
  lc_trips_fix(&member->inferred_trips, length, arena);
  member->has_assumed_trips = true;
}

void lc_member_infer_trips(struct lc_member *member, struct lc_arena *arena) {
  count_unrolled(member, arena);
  estimate_from_tails(member, arena);
  assume_whole_rows(member, arena);
}
