// A loop's factor is decided here, in decide_factor. The factor is how many source iterations one
// iteration of the binary loop does.
//
// No single signal can be trusted. So factor_evidence.c collects candidates from several, each with
// a weight, and the factor with the largest total weight wins. For `a[i] = b[i] * 2.5f` with a
// `long i`, clang 19 with -O2 -mavx2 makes a main loop that gives these:
//
//   signal     what it sees                                          factor   weight
//   strides    a stream advances 128 bytes, and 4 in the source      32       6.5
//   repeats    the load, multiply and store each handle 32 floats    32       4
//   counter    it steps by 32, and by 1 in the source                32       1.75
//   elements   the slowest stream advances 32 elements of 4 bytes    32       1.25
//
// So the factor is 32, with a weight of 13.5 and no runner-up. `explain --verbose` prints these
// reasons. With too little weight, or a near tie, the factor is unknown.
//
// The loop with the clearest result is then evidence for its siblings. Last, each factor is
// split into vector width, interleave and unroll: here the width is 8, and a remark would
// tell the rest.
#include "match/factor.h"

#include "match/factor_evidence.h"
#include "match/op_count.h"

// A factor needs this much weight, and this much more than the runner-up.
static const double MIN_WEIGHT = 1.9, MIN_LEAD = 0.5;
// To be sure, it needs this much, and twice the runner-up's; from a lone signal, three times.
static const double SURE_WEIGHT = 4;

// All zeros where there are too few candidates.
struct ranking {
  struct lc_factor_candidate best, runner_up;
};

static struct ranking rank(const struct lc_factor_evidence *evidence) {
  struct ranking ranking = {0};
  LC_EACH (candidate, *evidence) {
    if (candidate->weight > ranking.best.weight)
      ranking = (struct ranking){*candidate, ranking.best};
    else if (candidate->weight > ranking.runner_up.weight)
      ranking.runner_up = *candidate;
  }
  return ranking;
}

// By how much the best candidate wins; 0 if that is too little to decide.
static double lead_of(struct ranking ranking) {
  double lead = ranking.best.weight - ranking.runner_up.weight;
  return ranking.best.weight >= MIN_WEIGHT && lead >= MIN_LEAD ? lead : 0;
}

static bool is_sure(struct ranking ranking) {
  double margin = __builtin_popcount(ranking.best.signals) > 1 ? 2 : 3;
  return ranking.best.weight >= LC_MAX(SURE_WEIGHT, margin * ranking.runner_up.weight);
}

// With nothing known of the statement's types, as after a parse error, most signals take a lane for
// an iteration. On an array of pairs they would all be wrong alike, so their agreement proves
// little.
static bool rests_on_lanes(const struct lc_instance *instance, struct lc_factor_candidate best) {
  bool counter_agrees = best.signals & 1U << LC_SIGNAL_COUNTER && instance->source->step.known;
  return best.factor > 1 && !counter_agrees && !instance->source->accesses.count &&
         !instance->decisions.count;
}

static void decide_factor(struct lc_match *match, struct lc_binary_loop *binary_loop,
                          struct ranking ranking) {
  bool is_decided = lead_of(ranking) > 0;
  binary_loop->shape.factor = is_decided ? ranking.best.factor : 0;

  if (!is_decided)
    lc_match_note(match, binary_loop, LC_CONFIDENCE_MEDIUM, "factor unknown: %s",
                  ranking.runner_up.factor ? "the evidence conflicts"
                                           : "there is too little evidence");
  bool is_certain = is_sure(ranking) && !rests_on_lanes(binary_loop->instance, ranking.best);
  if (ranking.best.factor)
    lc_match_note(match, binary_loop, is_certain ? LC_CONFIDENCE_HIGH : LC_CONFIDENCE_MEDIUM,
                  "%s %u: %s", is_decided ? "factor" : "for", ranking.best.factor,
                  ranking.best.reasons);
  if (ranking.runner_up.factor && !is_sure(ranking))
    lc_match_note(match, binary_loop, LC_CONFIDENCE_MEDIUM, "for %u instead: %s",
                  ranking.runner_up.factor, ranking.runner_up.reasons);
}

// Whether the vectorizer's remark describes this loop rather than its epilogue or its fallback.
static bool describes(const struct lc_decision *decision, const struct lc_shape *shape,
                      uint32_t lanes) {
  uint32_t product = decision->width * decision->interleave;
  return decision->kind == LC_DECISION_VECTORIZED && !decision->scalable && product &&
         (decision->width > 1) == shape->is_packed && shape->factor % product == 0 &&
         (shape->factor == product || !lanes || decision->width == lanes);
}

// Lanes may also hold different statements of one iteration, as after SLP vectorization. Then an
// operation takes more instructions than its lanes would need.
static uint32_t iterations_per_vector(const struct lc_match *match,
                                      const struct lc_binary_loop *binary_loop, uint32_t lanes) {
  LC_SCRATCH(scratch);
  struct lc_op_counts ops = lc_binary_loop_op_count(match, binary_loop, &scratch);
  uint32_t factor = binary_loop->shape.factor, most = 0;
  LC_EACH (op, ops)
    if (op->is_packed)
      most = LC_MAX(most, (factor * op->per_iteration + op->instructions - 1) / op->instructions);
  while (lanes > 1 && (factor % lanes || (most && lanes >= 2 * most)))
    lanes = lanes % 2 ? 1 : lanes / 2;
  return lanes;
}

static void split_factor(const struct lc_match *match, struct lc_binary_loop *binary_loop) {
  struct lc_shape *shape = &binary_loop->shape;
  uint32_t lanes = lc_binary_loop_lanes(match, binary_loop);
  shape->vector_width = shape->is_packed ? 0 : 1;
  if (!shape->factor)
    return;
  bool was_interleaved = false;
  LC_EACH (decision, binary_loop->instance->decisions) {
    was_interleaved |= decision->kind == LC_DECISION_VECTORIZED && decision->width == 1;
    if (describes(decision, shape, lanes)) {
      shape->vector_width = decision->width;
      shape->interleave = decision->interleave;
      shape->unroll = shape->factor / (decision->width * decision->interleave);
      return;
    }
  }
  lanes = iterations_per_vector(match, binary_loop, lanes);
  shape->vector_width = lanes;
  // GCC never interleaves. Clang's remarks would have said so, where there are any.
  const struct lc_unit *unit = binary_loop->instance->scope->unit;
  bool cannot_be_interleaved =
      (unit && lc_unit_is_gcc(unit)) ||
      (binary_loop->instance->decisions.count && !shape->is_packed && !was_interleaved);
  if (lanes && (shape->factor == lanes || cannot_be_interleaved)) {
    shape->interleave = 1;
    shape->unroll = shape->factor / lanes;
  }
}

void lc_match_factors(struct lc_match *match, const struct lc_instance *instance) {
  struct lc_factor_evidence *evidence =
      LC_NEW(match->arena, struct lc_factor_evidence, instance->loops.count);
  struct lc_binary_loop *clearest = NULL;
  double largest_lead = 0;
  for (size_t at = 0; at < instance->loops.count; at++) {
    struct lc_binary_loop *binary_loop = &match->binary_loops[instance->loops.items[at]];
    binary_loop->shape.is_packed = lc_binary_loop_lanes(match, binary_loop) != 1;
    if (!binary_loop->wraps_sibling)
      evidence[at] = lc_factor_evidence_collect(match, binary_loop);
    struct ranking ranking = rank(&evidence[at]);
    if (lead_of(ranking) > largest_lead) {
      largest_lead = lead_of(ranking);
      clearest = binary_loop;
      clearest->shape.factor = ranking.best.factor;
    }
  }
  for (size_t at = 0; at < instance->loops.count; at++) {
    struct lc_binary_loop *binary_loop = &match->binary_loops[instance->loops.items[at]];
    if (binary_loop->wraps_sibling) {
      lc_match_note(match, binary_loop, LC_CONFIDENCE_MEDIUM,
                    "factor unknown: a loop inside it runs the same statement's iterations");
      continue;
    }
    if (clearest && binary_loop != clearest && !is_sure(rank(&evidence[at])))
      lc_factor_evidence_add_sibling(&evidence[at], match, binary_loop, clearest);
    decide_factor(match, binary_loop, rank(&evidence[at]));
    split_factor(match, binary_loop);
    const struct lc_shape *shape = &binary_loop->shape;
    LC_ASSERT(!shape->unroll ||
              shape->factor == shape->vector_width * shape->interleave * shape->unroll);
  }
}
