// Where a profile has samples but no trip counts, as perf's has, the time in a loop's tails still
// tells. If remainders are spread evenly, an entry leaves half a main iteration to the tails, so
// their share of the iterations gives the mean count.
#include "diff/study.h"

#include <math.h>

enum { FEWEST_SAMPLES = 3, COUNTS = 16 };
static const double least_share_of_time = 0.1;

struct estimate {
  double mean; // NaN if there is none
  uint64_t samples;
};

static struct estimate estimate_from(const struct lc_source_loop_result *loop) {
  const struct lc_loop_result *main = lc_widest_main(loop);
  struct estimate estimate = {NAN, 0};
  if (!main || loop->profile.fallback_seconds > 0 ||
      loop->profile.peel_seconds + loop->profile.tail_seconds <
          least_share_of_time * loop->profile.seconds)
    return estimate;
  double all = 0, left_over = 0;
  LC_EACH (copy, loop->loops) {
    const struct lc_loop_activity *activity = &(*copy)->profile.activity;
    double iterations = activity->seconds * (*copy)->shape.factor / (*copy)->cost.cycles;
    bool is_main = (*copy)->roles & LC_ROLE_MAIN;
    all += iterations;
    left_over += is_main ? 0 : iterations;
    estimate.samples += is_main ? 0 : activity->samples;
  }
  if (estimate.samples >= FEWEST_SAMPLES && left_over > 0)
    estimate.mean = main->shape.factor / 2.0 * all / left_over;
  return estimate;
}

void lc_member_estimate_trips(struct lc_member *member, struct lc_arena *arena) {
  if (!member->pair->base || !member->pair->new || lc_member_trip_count(member, LC_SIDE_NEW))
    return;
  struct estimate best = {NAN, 0};
  double widest = 1;
  LC_EACH_SIDE (side) {
    const struct lc_source_loop_result *loop = lc_member_loop(member, side);
    struct estimate estimate = estimate_from(loop);
    best = estimate.mean > 0 && estimate.samples > best.samples ? estimate : best;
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
