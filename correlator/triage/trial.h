// A trial builds one side again with a change, and sees what that does to a loop that got slower.
#pragma once

#include "experiment/build/variant.h"

// What a triage's verdicts rest on.
enum lc_basis {
  LC_BASIS_LOOP_TIMES,
  LC_BASIS_RUN_TIMES, // and the model, as there are no samples
  LC_BASIS_MODEL,     // as the CPU in question is not the host's
};

enum lc_trial_outcome {
  LC_TRIAL_FAILED,    // the changed build does not compile or run
  LC_TRIAL_NO_EFFECT, // the loop's code did not change as predicted
  LC_TRIAL_GAP_STAYS,
  LC_TRIAL_UNCLEAR,    // the gap closed in part or grew, or noise hides it
  LC_TRIAL_MOVES_BOTH, // the change does as much to the other build
  LC_TRIAL_GAP_CLOSED,
};

struct lc_trial {
  const struct lc_pair *pair;
  enum lc_side side;
  struct lc_variant_change change;
  // Both are NULL if it only undoes a difference between the flags, which predicts nothing.
  const struct lc_experiment *experiment;
  const char *cause;

  const char *name; // of its folder
  enum lc_trial_outcome outcome;
  double trait_before, trait_after; // NaN if not known
  // The loop's, new / base: as built, with the change, and with the change on both sides. NaN if
  // not taken.
  double ratio_before, ratio_after, ratio_both;
  double run_ratio_after; // the whole run's
  bool changes_output;
  const char *proof; // the sentence that a cause may cite, or NULL
};

// The two builds as the user gave them.
struct lc_variant_pair {
  struct lc_workspace *workspace;
  struct lc_variant *builds[LC_SIDE_COUNT];
  enum lc_basis basis;
};

// Fills in the trial from `outcome` on. Only trouble that should end the triage is an error.
LC_MUST_CHECK struct lc_error *lc_trial_run(struct lc_trial *trial,
                                            const struct lc_variant_pair *variants);
// "gap-closed", ...
const char *lc_trial_outcome_name(enum lc_trial_outcome outcome);
// The share of the gap that the change closed, in ratios; over 1 if it reversed.
double lc_trial_closed(const struct lc_trial *trial);
// Whether it was timed, and the gap stayed or grew.
bool lc_trial_leaves_gap(const struct lc_trial *trial);
