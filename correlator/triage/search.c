// The search is greedy. It takes the three worst loops, and tests each one's causes in diff's order
// until one is confirmed. If that experiment changed the base, or changed the program's results, it
// is no workaround, so the search goes on: first with the other experiments that change the new
// build, then by undoing each flag in which the builds differ.
//
// By default a loop gets 5 timed trials, and 20 builds in all, as a build whose code did not change
// as predicted is not timed.
#include "triage/search.h"

#include "base/text.h"

#include "experiment/build/change.h"
#include "triage/passes/search.h"
#include "triage/trial.h"

#include <math.h>
#include <string.h>

enum { MAX_LOOPS = 3, BUILDS_PER_TIMED_TRIAL = 4 };

// A loop that lost less than this part of what the worst one did gets no trials.
static const double lesser_loss = 0.1;
static const double fully_within = 0.15; // of the gap

static bool has_budget(const struct lc_triage *triage, const struct lc_pair *pair) {
  unsigned built = 0, timed = 0, most = triage->options.max_experiments;
  LC_EACH (trial, triage->trials) {
    built += trial->pair == pair;
    timed += trial->pair == pair && !isnan(trial->ratio_after);
  }
  return timed < most && built < BUILDS_PER_TIMED_TRIAL * most;
}

// A change that the user can make without a second thought.
static bool is_harmless(const struct lc_trial *trial) {
  return !trial->changes_output && !(trial->experiment && trial->experiment->changes_results);
}

// Lower is better: harmless, then for one loop only, then not by taking out a pass.
static int cost_of(const struct lc_trial *trial) {
  return 4 * !is_harmless(trial) + 2 * !trial->change.pragma + !!trial->removal;
}

const struct lc_trial *lc_triage_workaround(const struct lc_triage *triage,
                                            const struct lc_pair *pair) {
  const struct lc_trial *best = NULL;
  LC_EACH (trial, triage->trials)
    if (trial->pair == pair && trial->side == LC_SIDE_NEW &&
        !(trial->removal && trial->removal->is_internal) && trial->outcome >= LC_TRIAL_MOVES_BOTH &&
        (!best || cost_of(trial) < cost_of(best)))
      best = trial;
  return best;
}

static bool wants_workaround(const struct lc_triage *triage, const struct lc_pair *pair) {
  const struct lc_trial *found = lc_triage_workaround(triage, pair);
  return !found || !is_harmless(found);
}

static const char *proof_of(const struct lc_triage *triage, const struct lc_trial *trial) {
  struct lc_arena *arena = triage->workspace.arena;
  const char *control =
      isnan(trial->ratio_both)
          ? ""
          : lc_arena_printf(arena, " (%.2f with both builds changed)", trial->ratio_both);
  return lc_arena_printf(arena,
                         "With %s in the %s build, %s goes from %.3g to %.3g, and the %s ratio "
                         "from %.2f to %.2f%s.%s",
                         lc_build_change_describe(&trial->change, arena), lc_side_name(trial->side),
                         lc_trait_name(trial->experiment->trait), trial->trait_before,
                         trial->trait_after,
                         triage->basis == LC_BASIS_MODEL ? "modelled" : "measured",
                         trial->ratio_before, trial->ratio_after, control,
                         trial->changes_output ? " The program's output changes too." : "");
}

// The latest that made this change, or NULL.
static const struct lc_trial *find_trial(const struct lc_triage *triage, const struct lc_pair *pair,
                                         const struct lc_experiment *experiment) {
  const struct lc_trial *found = NULL;
  LC_EACH (trial, triage->trials)
    if (trial->pair == pair && trial->side == experiment->side &&
        lc_text_equal(trial->change.flags, experiment->flags) &&
        lc_text_equal(trial->change.pragma, experiment->pragma))
      found = trial;
  return found;
}

static bool is_worth_trying(const struct lc_triage *triage, const struct lc_pair *pair,
                            const struct lc_experiment *experiment) {
  if (triage->basis == LC_BASIS_MODEL && experiment->flags && strstr(experiment->flags, "=native"))
    return false; // the host's instructions say nothing about another CPU
  // A change that missed one cause's prediction may yet meet another's.
  const struct lc_trial *earlier = find_trial(triage, pair, experiment);
  return has_budget(triage, pair) &&
         (!earlier || (earlier->outcome == LC_TRIAL_NO_EFFECT && !isnan(earlier->trait_after)));
}

static bool is_stronger(const struct lc_trial *a, const struct lc_trial *b) {
  return !b || (b->changes_output && !a->changes_output);
}

// Anything that slows the base narrows the gap, so a cause that is brought in must not overshoot.
static bool closes_fully(const struct lc_trial *trial) {
  double left = 1 - lc_trial_closed(trial);
  return (trial->side == LC_SIDE_BASE ? fabs(left) : left) <= fully_within;
}

static bool is_of(const struct lc_trial *trial, const struct lc_pair *pair,
                  const struct lc_cause *cause) {
  // A transformation's experiments are first tried for its effect.
  bool is_shared = cause->is_transformation && trial->experiment &&
                   lc_experiments_have(&cause->experiments, trial->experiment);
  return trial->pair == pair && (is_shared || lc_text_equal(trial->cause, cause->name));
}

// A cause is refuted if it was taken out or brought in to no avail, and no trial says otherwise.
// Where trials disagree, only a gap that closed fully confirms it.
static void update_confirmation(struct lc_triage *triage, const struct lc_pair *pair,
                                struct lc_cause *cause) {
  struct lc_trial *proof = NULL, *refutation = NULL;
  bool is_contested = false, is_open = false;
  LC_EACH (trial, triage->trials)
    is_contested |= is_of(trial, pair, cause) && lc_trial_leaves_gap(trial);
  LC_EACH (trial, triage->trials) {
    if (!is_of(trial, pair, cause))
      continue;
    bool closes = trial->outcome == LC_TRIAL_GAP_CLOSED;
    is_open |= closes || trial->outcome == LC_TRIAL_UNCLEAR;
    if (trial->outcome == LC_TRIAL_GAP_STAYS)
      refutation = trial;
    if (closes && (!is_contested || closes_fully(trial)) && is_stronger(trial, proof))
      proof = trial;
  }
  cause->confirmed = proof ? LC_YES : LC_UNKNOWN;
  if (!proof && refutation && !is_open) {
    cause->confirmed = LC_NO;
    proof = refutation;
  }
  cause->proof = NULL;
  if (proof)
    cause->proof = proof->proof = proof_of(triage, proof);
}

static struct lc_error *test_cause(struct lc_triage *triage, const struct lc_pair *pair,
                                   struct lc_cause *cause, bool is_explained) {
  if (cause->is_transformation)
    update_confirmation(triage, pair, cause);
  LC_EACH (experiment, cause->experiments) {
    bool is_wanted = !(is_explained || cause->confirmed == LC_YES) ||
                     (experiment->is_remedy && wants_workaround(triage, pair));
    if (!is_wanted || !is_worth_trying(triage, pair, experiment))
      continue;
    struct lc_build_change change = {.flags = experiment->flags, .pragma = experiment->pragma};
    struct lc_trial trial = {pair, experiment->side, change, experiment, .cause = cause->name};
    LC_TRY(lc_trial_add(triage, trial));
    update_confirmation(triage, pair, cause);
  }
  return NULL;
}

// With one difference, undoing it only gives the base build back.
static struct lc_error *try_flags(struct lc_triage *triage, const struct lc_pair *pair) {
  const struct lc_toolchain *base = &triage->options.toolchains[LC_SIDE_BASE];
  const struct lc_toolchain *new = &triage->options.toolchains[LC_SIDE_NEW];
  struct lc_build_changes changes =
      lc_build_changes_towards(&new->flags, &base->flags, triage->workspace.arena);
  if (changes.count == 1 && lc_text_equal(base->compiler, new->compiler))
    return NULL;
  LC_EACH (change, changes)
    if (wants_workaround(triage, pair) && has_budget(triage, pair))
      LC_TRY(lc_trial_add(triage, (struct lc_trial){pair, LC_SIDE_NEW, .change = *change}));
  return NULL;
}

// A confirmed cause passes those before it that were refuted, or that the model only suspected.
static void promote_confirmed(struct lc_causes *causes) {
  for (size_t i = 1; i < causes->count; i++)
    for (size_t at = i; at && causes->items[at].confirmed == LC_YES; at--) {
      struct lc_cause before = causes->items[at - 1];
      if (at == 1 && causes->items[at].is_transformation)
        break;
      if (before.confirmed == LC_YES || (before.confirmed == LC_UNKNOWN && !isnan(before.share)))
        break;
      causes->items[at - 1] = causes->items[at];
      causes->items[at] = before;
    }
}

// The experiments that remain are shown as advice, so those that ran are dropped.
static void drop_tried(struct lc_triage *triage, const struct lc_pair *pair,
                       struct lc_cause *cause) {
  struct lc_experiments left = {0};
  LC_EACH (experiment, cause->experiments)
    if (!find_trial(triage, pair, experiment))
      LC_PUSH(triage->workspace.arena, &left, *experiment);
  cause->experiments = left;
}

static struct lc_error *investigate(struct lc_triage *triage, struct lc_pair *pair) {
  bool is_explained = false;
  LC_EACH (cause, pair->causes) {
    LC_TRY(test_cause(triage, pair, cause, is_explained));
    is_explained |= cause->confirmed == LC_YES;
    drop_tried(triage, pair, cause);
  }
  promote_confirmed(&pair->causes);
  LC_TRY(try_flags(triage, pair));
  if (triage->pass.pair || triage->options.no_pass || !triage->options.max_experiments)
    return NULL;
  return lc_pass_search(triage, pair);
}

// Experiments on one instance of a statement do the same to the others.
static bool was_investigated(const struct lc_triage *triage, const struct lc_pair *pair) {
  LC_EACH (trial, triage->trials)
    if (lc_position_equal(trial->pair->new->at, pair->new->at))
      return true;
  return false;
}

struct lc_error *lc_triage_search(struct lc_triage *triage) {
  const struct lc_pair *worst = triage->diff.pairs.items;
  unsigned investigated = 0;
  LC_EACH (pair, triage->diff.pairs) {
    bool is_minor = pair != worst && (pair->seconds_lost < lesser_loss * worst->seconds_lost ||
                                      (pair->is_exempt && isnan(pair->coverage)));
    if (pair->verdict == LC_VERDICT_SLOWER && !pair->never_ran && !pair->judged_with &&
        pair->sides && !is_minor && !was_investigated(triage, pair) && investigated++ < MAX_LOOPS)
      LC_TRY(investigate(triage, pair));
  }
  return NULL;
}
