// Counts the ballots on the factors of an instance's loops. The clearest result then serves as a
// witness for the other copies, and each factor is split into width, interleave and unroll.
#include "base/text.h"
#include "match/factor_evidence.h"
#include "match/op_count.h"
#include "match/steps.h"

// A winner needs this much weight, and this much more than the next.
static const double min_weight = 1.9, min_lead = 0.5;
// To be sure, it needs this much, and twice the next; from a lone witness, three times the next.
static const double sure_weight = 4;

struct tally {
  uint32_t factor, rival;
  double weight, rival_weight;
  unsigned witnesses;
};

static struct tally count_votes(const struct lc_factor_evidence *evidence) {
  struct tally tally = {0};
  LC_EACH (vote, *evidence) {
    struct tally own = {.factor = vote->factor};
    LC_EACH (other, *evidence)
      if (other->factor == vote->factor) {
        own.weight += other->weight;
        own.witnesses++;
      }
    if (own.weight > tally.weight) {
      own.rival = tally.factor;
      own.rival_weight = tally.weight;
      tally = own;
    } else if (own.factor != tally.factor && own.weight > tally.rival_weight) {
      tally.rival = own.factor;
      tally.rival_weight = own.weight;
    }
  }
  return tally;
}

static double lead_of(struct tally tally) {
  return tally.weight - tally.rival_weight;
}

static bool is_decided(struct tally tally) {
  return tally.weight >= min_weight && lead_of(tally) >= min_lead;
}

static bool is_sure(struct tally tally) {
  return tally.weight >= sure_weight && tally.weight >= 2 * tally.rival_weight &&
         (tally.witnesses > 1 || tally.weight >= 3 * tally.rival_weight);
}

static const char *reasons_for(struct lc_match *match, const struct lc_factor_evidence *evidence,
                               uint32_t factor) {
  struct lc_strings reasons = {0};
  LC_EACH (vote, *evidence)
    if (vote->factor == factor)
      LC_PUSH(match->arena, &reasons, vote->reason);
  return lc_strings_join(match->arena, &reasons, "; ");
}

// With nothing known of the statement's types, as after a parse error, most witnesses take
// a lane for an iteration: they would all err alike on an array of pairs.
static bool rests_on_lanes(const struct lc_binary_loop *binary_loop,
                           const struct lc_factor_evidence *evidence, uint32_t factor) {
  const struct lc_source_loop *source = binary_loop->instance->source;
  LC_EACH (vote, *evidence)
    if (vote->factor == factor && vote->witness == LC_FACTOR_SIGNAL_COUNTER && source->step.known)
      return false;
  return factor > 1 && !source->accesses.count && !binary_loop->instance->decisions.count;
}

static void announce(struct lc_match *match, struct lc_binary_loop *binary_loop,
                     const struct lc_factor_evidence *evidence) {
  struct tally tally = count_votes(evidence);
  binary_loop->shape.factor = is_decided(tally) ? tally.factor : 0;
  if (!is_decided(tally))
    lc_binary_loop_add_evidence(match, binary_loop, LC_CONFIDENCE_MEDIUM, "factor unknown: %s",
                                tally.rival ? "the evidence conflicts"
                                            : "there is too little evidence");
  if (tally.factor)
    lc_binary_loop_add_evidence(match, binary_loop,
                                is_sure(tally) &&
                                        !rests_on_lanes(binary_loop, evidence, tally.factor)
                                    ? LC_CONFIDENCE_HIGH
                                    : LC_CONFIDENCE_MEDIUM,
                                "%s %u: %s", is_decided(tally) ? "factor" : "for", tally.factor,
                                reasons_for(match, evidence, tally.factor));
  if (tally.rival && !is_sure(tally))
    lc_binary_loop_add_evidence(match, binary_loop, LC_CONFIDENCE_MEDIUM, "for %u instead: %s",
                                tally.rival, reasons_for(match, evidence, tally.rival));
}

// Whether the vectorizer's remark describes this copy rather than its epilogue or its fallback.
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
  struct lc_op_counts works = lc_binary_loop_op_count(match, binary_loop, &scratch);
  uint32_t most = 0;
  LC_EACH (work, works)
    if (work->is_packed)
      most =
          LC_MAX(most, (binary_loop->shape.factor * work->per_iteration + work->instructions - 1) /
                           work->instructions);
  while (lanes > 1 && (binary_loop->shape.factor % lanes || (most && lanes >= 2 * most)))
    lanes = lanes % 2 ? 1 : lanes / 2;
  return lanes;
}

static void split(const struct lc_match *match, struct lc_binary_loop *binary_loop) {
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
  struct lc_factor_evidence *ballots =
      LC_NEW(match->arena, struct lc_factor_evidence, instance->loops.count);
  struct lc_binary_loop *clearest = NULL;
  struct tally best = {0};
  for (size_t at = 0; at < instance->loops.count; at++) {
    struct lc_binary_loop *binary_loop = &match->binary_loops[instance->loops.items[at]];
    binary_loop->shape.is_packed = lc_binary_loop_lanes(match, binary_loop) != 1;
    if (!binary_loop->wraps_sibling)
      ballots[at] = lc_factor_evidence_of(match, binary_loop);
    struct tally tally = count_votes(&ballots[at]);
    if (is_decided(tally) && lead_of(tally) > lead_of(best)) {
      best = tally;
      clearest = binary_loop;
      clearest->shape.factor = tally.factor;
    }
  }
  for (size_t at = 0; at < instance->loops.count; at++) {
    struct lc_binary_loop *binary_loop = &match->binary_loops[instance->loops.items[at]];
    if (binary_loop->wraps_sibling) {
      lc_binary_loop_add_evidence(
          match, binary_loop, LC_CONFIDENCE_MEDIUM,
          "factor unknown: a loop inside it runs the same statement's iterations");
      continue;
    }
    if (clearest && binary_loop != clearest && !is_sure(count_votes(&ballots[at])))
      lc_factor_evidence_add_sibling(&ballots[at], match, binary_loop, clearest);
    announce(match, binary_loop, &ballots[at]);
    split(match, binary_loop);
  }
}
