// Versions are alternatives. With a profile each counts by the iterations that it took, which are
// its seconds over its modelled cycles per iteration. Without one, the run-time checks pass and the
// main loops are equally likely. The parts of a distributed loop are no alternatives: each takes
// every iteration.
#include "cost/versions.h"

#include <math.h>

enum evidence { BY_PROFILE, BY_OUTER_ROLE, BY_OWN_ROLE, EVIDENCE_COUNT };

static const struct lc_copy *loop_around(const struct lc_match *match, const struct lc_copy *copy) {
  uint32_t around = match->code->cfg->loops.items[copy->body.loop].parent;
  return around == LC_NO_INDEX ? NULL : &match->copies[around];
}

// The time that it ran the bulk, with that of its peels and tails.
static double seconds_of(const struct lc_match *match, const struct lc_copy *version,
                         double own_seconds, struct lc_role_seconds seconds) {
  if (!(version->roles & LC_ROLE_MAIN))
    return version->roles & LC_ROLE_FALLBACK ? fmin(own_seconds, seconds.fallback) : 0;
  if (seconds.main > 0)
    return own_seconds * (1 + seconds.peels_and_tails / seconds.main);
  // Entries that are too short for any main loop reach a tail that several of them share.
  return version == lc_instance_main(match, version->instance) ? seconds.peels_and_tails : 0;
}

static double weight_of(const struct lc_match *match, const struct lc_copy *copy,
                        const struct lc_timed_loop *timed, struct lc_role_seconds seconds,
                        enum evidence evidence) {
  if (copy->wraps_copy)
    return 0;
  if (evidence == BY_PROFILE && timed->cycles > 0)
    return seconds_of(match, copy, timed->activity.seconds, seconds) * copy->shape.factor /
           timed->cycles;
  if (evidence == BY_PROFILE || !(copy->roles & LC_ROLE_MAIN))
    return 0;
  // A copy in the tail of an outer loop is main too, but runs little.
  const struct lc_copy *around = loop_around(match, copy);
  return evidence == BY_OWN_ROLE || !around || !around->roles || around->roles & LC_ROLE_MAIN;
}

double *lc_version_shares(const struct lc_match *match, const struct lc_instance *instance,
                          const struct lc_timed_loop *timed, struct lc_role_seconds seconds,
                          struct lc_arena *arena) {
  bool is_distributed = instance->transformations & LC_DISTRIBUTED;
  double *shares = LC_NEW(arena, double, instance->loops.count), total = 0;
  enum evidence best = is_distributed ? BY_OUTER_ROLE : BY_PROFILE;
  for (enum evidence evidence = best; evidence < EVIDENCE_COUNT && total == 0; evidence++)
    for (size_t at = 0; at < instance->loops.count; at++) {
      uint32_t loop = instance->loops.items[at];
      shares[at] = weight_of(match, &match->copies[loop], &timed[loop], seconds, evidence);
      total += shares[at];
    }
  for (size_t at = 0; at < instance->loops.count && total > 0 && !is_distributed; at++)
    shares[at] /= total;
  return shares;
}

double lc_unroll_and_jam_factor(const struct lc_match *match, const struct lc_copy *copy) {
  const struct lc_copy *around = loop_around(match, copy);
  if (!around || around->instance == copy->instance)
    return 1;
  double siblings = 0;
  LC_EACH (loop, copy->instance->loops)
    siblings += loop_around(match, &match->copies[*loop]) == around &&
                match->copies[*loop].roles & LC_ROLE_MAIN;
  return fmax(1, floor(around->shape.factor / fmax(siblings, 1)));
}

const struct lc_copy *lc_instance_host(const struct lc_match *match,
                                       const struct lc_instance *instance) {
  LC_EACH (at, instance->insns) {
    uint32_t loop = match->code->cfg->blocks.items[match->code->block_of[*at]].loop;
    if (loop != LC_NO_INDEX && match->copies[loop].roles & LC_ROLE_MAIN &&
        !lc_instance_holds(instance, match->copies[loop].instance))
      return &match->copies[loop];
  }
  return NULL;
}
