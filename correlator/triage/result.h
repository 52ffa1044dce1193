// What a triage is asked, and what it finds.
#pragma once

#include "diff/diff.h"
#include "triage/paired_verdict.h"
#include "triage/pass.h"
#include "triage/passes/removal.h"
#include "triage/reproducer.h"

struct lc_triage_options {
  const char *command_line; // that asks for all this
  struct lc_workspace_options workspace;
  struct lc_toolchain toolchains[LC_SIDE_COUNT];
  struct lc_diff_options selection;
  double threshold; // percent
  bool by_model;
  bool no_pass;             // do not search for the pass
  unsigned max_experiments; // that are timed for each loop; 0 for none
  const char *reproducer;   // a folder to write it to, or NULL
  unsigned max_reductions;  // smaller versions of its IR that the model tests
};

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

// One experiment that was carried out, for one loop.
struct lc_trial {
  const struct lc_pair *pair;
  enum lc_side side;
  struct lc_build_change change;
  // Both are NULL if it takes out a pass, or only undoes a difference between the flags. Neither
  // predicts anything.
  const struct lc_experiment *experiment;
  const char *cause;
  // If it takes out a pass: how, and how from the other side, or NULL if that cannot be done.
  const struct lc_removal *removal, *control;
  struct lc_build_unit *units[LC_SIDE_COUNT]; // to take it out of; NULL for the whole build

  const char *name; // of its folder
  const char *unit; // the source file that alone was compiled with the change, or NULL
  enum lc_trial_outcome outcome;
  double trait_before, trait_after; // NaN if not known
  // The loop's, new / base: as built, with the change, and with the change on both sides. NaN if
  // not taken.
  double ratio_before, ratio_after, ratio_both;
  double run_ratio_after; // the whole run's
  bool changes_output;
  const char *proof; // the sentence that a cause may cite, or NULL
};

// What the layouts showed of the whole run, or of a loop.
struct lc_placement_effect {
  struct lc_estimate as_built;
  bool is_cause; // of the whole gap between the builds as they were linked
};

struct lc_placement {
  size_t rounds; // over layouts; 0 if the builds were timed only as they were linked
  struct lc_placement_effect whole;
  struct lc_placement_effect *loops; // for each of the diff's pairs; NULL without such rounds
  const char *obstacle;              // why there are no layouts though they were wanted, or NULL
  bool leaves_doubt;                 // the whole run's verdict is unknown for lack of them
};

struct lc_triage {
  struct lc_triage_options options;
  struct lc_workspace workspace;
  struct lc_variant variants[LC_SIDE_COUNT];
  enum lc_basis basis;
  const char *host_cpu; // LLVM's name, or NULL
  bool has_same_code;

  size_t rounds; // of the builds as they were linked
  struct lc_placement placement;
  struct lc_estimate whole, wall; // the first is of CPU time, and decides
  enum lc_verdict whole_verdict;
  double modelled_ratio; // of the whole run; NaN without samples
  struct lc_outside outside;
  struct lc_output_difference output;

  struct lc_diff diff;
  struct lc_estimate *loop_times;   // for each of the diff's pairs
  LC_ARRAY(struct lc_trial) trials; // in the order that they ran
  struct lc_reproducer reproducer;
  struct lc_pass_result pass; // of the worst loop
};
