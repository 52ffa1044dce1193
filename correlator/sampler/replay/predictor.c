// Prediction by partial matching, which the TAGE predictors of current cores approximate. An
// outcome is looked up with the last 0, 1, 2, 4, ... 32 outcomes of all branches, and the longest
// of these contexts that has given one outcome twice decides. For TTTN repeated, the context NTTT
// has been followed by N twice after 12 outcomes, and nothing is missed from then on. A branch that
// repeats the test of the one before it is predicted by a context of length 1.
//
// Where that does no better than chance explains, the outcomes are taken to be independent. A
// two-bit counter then misses pq / (1 - 2pq) of them: 0.5 for a coin, and 0.11 if p is 0.1. This
// varies far less than a count of misses does, which matters with only 48 hits of a breakpoint.
#include "sampler/replay/predictor.h"

#include <math.h>

// A prediction counts only with so many outcomes before it, since a core never starts cold.
enum { MIN_HISTORY = 8 };
// While the predictor is learning, all but the later predictions are dropped; at most about twice
// so many.
enum { MAX_LEARNING = 1024, MIN_SCORE = 8 };
static const double standard_deviations = 3;
static const uint64_t multiplier = UINT64_C(0x9e3779b97f4a7c15);

static uint64_t mix(uint64_t value) {
  value *= multiplier;
  return (value ^ value >> 32) * multiplier;
}

static struct lc_history_sum sum_before(const struct lc_history *history, uint32_t outcomes) {
  return history->sums[(history->count - outcomes) % LC_COUNT_OF(history->sums)];
}

struct lc_contexts lc_contexts_of(const struct lc_history *history) {
  struct lc_contexts contexts = {.outcomes = history->count, .now = sum_before(history, 0)};
  for (unsigned at = 0; at < LC_CONTEXTS; at++)
    contexts.before[at] = sum_before(history, 1U << at);
  return contexts;
}

// Returns what the context predicted, and then trains it. One that is new has no confidence.
static struct lc_predictor_entry consult(struct lc_predictor *predictor, uint64_t context,
                                         uint16_t outcome) {
  uint64_t hash = mix(context);
  struct lc_predictor_entry *entry = &predictor->entries[hash >> 48], before = *entry;
  struct lc_predictor_entry fresh = {.tag = hash >> 32 & 0x3fff, .outcome = outcome};
  if (before.tag != fresh.tag)
    before = (struct lc_predictor_entry){.outcome = (uint16_t)~outcome};
  if (before.outcome == outcome)
    entry->confidence += entry->confidence < 3;
  else if (before.confidence)
    entry->confidence--;
  else
    *entry = fresh;
  return before;
}

static void score(struct lc_outcomes *outcomes, bool is_missed) {
  if (outcomes->earlier.predicted < MAX_LEARNING &&
      outcomes->later.predicted >= 2 * outcomes->earlier.predicted + MIN_SCORE) {
    outcomes->earlier = outcomes->later;
    outcomes->later = (struct lc_predictor_score){0};
  }
  outcomes->later.predicted++;
  outcomes->later.missed += is_missed;
}

// The hash of a history is a polynomial, so that of its end is the difference of two sums.
void lc_predict(struct lc_predictor *predictor, struct lc_history *history,
                const struct lc_contexts *contexts, struct lc_outcomes *outcomes, uint64_t outcome,
                uint64_t branches) {
  // By its offset, so that collisions do not depend on where the memory was mapped.
  uint64_t site = mix((uintptr_t)outcomes - (uintptr_t)predictor), power = multiplier;
  uint16_t actual = (uint16_t)(mix(outcome) >> 48);
  uint16_t predicted = consult(predictor, site, actual).outcome;
  struct lc_history_sum now = sum_before(history, 0);
  for (unsigned at = 0; at < LC_CONTEXTS && 1U << at <= contexts->outcomes; at++) {
    struct lc_history_sum then = contexts->before[at];
    if (now.branches - then.branches + branches > LC_BRANCH_HISTORY)
      break;
    struct lc_predictor_entry entry =
        consult(predictor, site + contexts->now.hash - then.hash * power, actual);
    if (entry.confidence)
      predicted = entry.outcome;
    power *= power;
  }
  if (contexts->outcomes >= MIN_HISTORY)
    score(outcomes, predicted != actual);
  history->sums[++history->count % LC_COUNT_OF(history->sums)] =
      (struct lc_history_sum){now.hash * multiplier + mix(site + outcome), now.branches + branches};
}

static double rate_if_independent(double taken, double not_taken) {
  double runs = taken + not_taken;
  double variance = runs > 1 ? taken * not_taken / runs / (runs - 1) : 0; // pq, without bias
  return variance < 0.25 ? variance / (1 - 2 * variance) : 0.5;
}

struct lc_branch lc_outcomes_tally(const struct lc_outcomes *outcomes, uint64_t address) {
  uint64_t predicted = outcomes->earlier.predicted + outcomes->later.predicted;
  uint64_t missed = outcomes->earlier.missed + outcomes->later.missed;
  uint64_t not_taken = outcomes->directions[0], taken = outcomes->directions[1];
  if (!taken && !not_taken)
    return (struct lc_branch){address, outcomes->earlier.predicted > MIN_SCORE ? predicted : 0,
                              .missed = missed};
  double rate = rate_if_independent((double)taken, (double)not_taken);
  double expected = rate * (double)predicted;
  if ((double)missed < expected - standard_deviations * sqrt(expected * (1 - rate)))
    rate = (double)missed / (double)predicted;
  return (struct lc_branch){address, taken, not_taken,
                            (uint64_t)llround(rate * (double)(taken + not_taken))};
}
