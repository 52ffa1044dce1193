// Builds a program two ways, times and profiles both, diffs them, and tests the causes.
#pragma once

#include "experiment/timing/paired_times.h"
#include "triage/trial.h"

struct lc_trials {
  LC_ARRAY_FIELDS(struct lc_trial);
};

struct lc_triage {
  struct lc_workspace workspace;
  struct lc_variant builds[LC_SIDE_COUNT];
  enum lc_basis basis;
  const char *host_cpu; // LLVM's name, or NULL
  bool has_same_code;

  size_t rounds;
  struct lc_estimate whole, wall; // the first is of CPU time, and decides
  enum lc_verdict whole_verdict;
  double modelled_ratio; // of the whole run; NaN without samples
  struct lc_outside outside;
  struct lc_output_difference output;

  struct lc_diff diff;
  struct lc_estimate *loop_times; // for each of the diff's pairs
  struct lc_trials trials;        // in the order that they ran
};

// Whether or not this fails, the triage must be deinitialized. If a build or a run failed, the
// workspace says how.
LC_MUST_CHECK struct lc_error *lc_triage_run(struct lc_triage *triage, const struct lc_setup *setup,
                                             struct lc_arena *arena, struct lc_notes *notes);
void lc_triage_deinit(struct lc_triage *triage);

// The smallest change to the new build that closed the pair's gap, or NULL.
const struct lc_trial *lc_triage_workaround(const struct lc_triage *triage,
                                            const struct lc_pair *pair);
// gate.c: whether the run, or a loop that matters, slowed by more than so many percent.
bool lc_triage_exceeds(const struct lc_triage *triage, double percent);

// judgement.c: sets `diff`, `loop_times` and `modelled_ratio`.
LC_MUST_CHECK struct lc_error *lc_triage_judge(struct lc_triage *triage,
                                               const struct lc_paired_times *times);
// inquiry.c: runs the trials, and sets each cause's `confirmed` and `proof`.
LC_MUST_CHECK struct lc_error *lc_triage_search(struct lc_triage *triage);
