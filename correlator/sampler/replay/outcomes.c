// A replay reads the program's memory milliseconds after its sample. Where a loop writes the data
// that it tests, as in `if (!seen[i]) seen[i] = true`, the replay finds all of it written, and the
// branch seems to go one way. So breakpoints spot-check the branches on data. Say replays had one
// taken in 1% of its runs, and a breakpoint sees 10 of 48. A binomial test rejects the 1%, and from
// then on only breakpoints count for that branch.
#include "sampler/replay/outcomes.h"

#include <math.h>

// A core remembers some thousands of outcomes. A branch that replays reach only after more still
// needs a few for its odds.
enum { MAX_SKIPPED_OUTCOMES = 4096, MIN_DIRECTIONS = 128 };
// Replays and watches are compared once each have seen so many.
enum { MIN_COMPARED = 32 };
// A branch is checked again when its replayed outcomes have grown by this factor.
static const double check_growth = 4;
// The slack keeps a rare outcome from rejecting a rate near 0.
static const double standard_deviations = 3, slack = 1.5;
// Replays and watches see different parts of the data, so their odds may differ by this factor.
static const double max_odds_ratio = 3;

// After a long skip a replay comes to the start of the same data again, every time. The predictor
// would learn that by heart, where a core has long forgotten it. So it would if it also saw a
// trace of addresses, which starts from the same sample.
static bool predicts(const struct lc_replay_state *state) {
  return !state->fast_forwards && !state->skips_nothing &&
         state->skipped_outcomes <= MAX_SKIPPED_OUTCOMES;
}

static void note_outcome(struct lc_replay_state *state, struct lc_op *op, uint64_t outcome) {
  if (!predicts(state))
    return;
  struct lc_contexts contexts = lc_contexts_of(&state->history);
  lc_predict(&state->replayer->predictor, &state->history, &contexts, &op->replayed, outcome, 1);
}

void lc_note_target(struct lc_replay_state *state, struct lc_op *jump, uint64_t target) {
  note_outcome(state, jump, target);
}

void lc_note_trip_count(struct lc_replay_state *state, const struct lc_replay_frame *frame) {
  if (predicts(state))
    lc_predict(&state->replayer->predictor, &state->history, &frame->contexts,
               &frame->function->trip_counts[frame->loop], frame->iterations, frame->iterations);
}

static bool can_compare(const struct lc_op *branch) {
  return lc_direction_count(&branch->watched) >= MIN_COMPARED &&
         lc_direction_count(&branch->replayed) >= MIN_COMPARED;
}

// A watch sees successive outcomes. Where those come in runs, as a low rate of misses shows, they
// vary as much as one outcome for each run would.
bool lc_is_misread(const struct lc_op *branch) {
  if (!can_compare(branch))
    return false;
  double hits = (double)lc_direction_count(&branch->watched);
  double taken = (double)branch->watched.directions[LC_TAKEN];
  struct lc_branch replayed = lc_outcomes_tally(&branch->replayed, 0);
  double runs = (double)lc_direction_count(&branch->replayed), rate = (double)replayed.taken / runs;
  double variance = rate * (1 - rate);
  double run_length = fmin(fmax(1, variance * runs / fmax((double)replayed.missed, 1)), hits);
  return fabs(taken - rate * hits) >
             standard_deviations * sqrt(hits * variance * run_length) + slack &&
         fabs(log(taken / (hits - taken) * (1 - rate) / rate)) > log(max_odds_ratio);
}

static bool needs_check(const struct lc_op *branch, struct lc_flags flags) {
  return (flags.is_from_vectors && !can_compare(branch)) || lc_is_misread(branch) ||
         (double)lc_direction_count(&branch->replayed) >=
             MIN_DIRECTIONS * pow(check_growth, branch->watches);
}

void lc_note_direction(struct lc_replay_state *state, struct lc_op *branch, struct lc_flags flags,
                       enum lc_branch_direction outcome) {
  bool is_own = !state->fast_forwards && state->call->function == state->sampled;
  bool is_beside_loops = state->top == state->call && state->sampled->cfg.loops.count;
  if (outcome != LC_UNDECIDED) {
    bool is_new = lc_direction_count(&branch->replayed) < MIN_DIRECTIONS;
    branch->replayed.directions[outcome] += predicts(state) || (is_own && is_new);
    note_outcome(state, branch, outcome);
  }
  if (!is_own || is_beside_loops || branch->listed_in == state->replayer->replays)
    return;
  if (outcome == LC_UNDECIDED || (flags.stamp && needs_check(branch, flags))) {
    branch->listed_in = state->replayer->replays;
    LC_PUSH(state->arena, &state->result.to_watch, branch);
  }
}

// Readers take an exit that has outcomes for one that the trip counts leave out.
const struct lc_outcomes *lc_trusted_outcomes(const struct lc_op *branch) {
  static const struct lc_outcomes none;
  if (branch->decided_exits > 0)
    return &none;
  bool has_more = lc_direction_count(&branch->watched) > lc_direction_count(&branch->replayed);
  return has_more || lc_is_misread(branch) ? &branch->watched : &branch->replayed;
}
