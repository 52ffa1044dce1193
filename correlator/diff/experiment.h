// An experiment is a change to one build that should take a cause out of the slower side, or bring
// it into the faster one. This stage only proposes them.
//
// To run one: build `side` again with the change, diff that against the other side,
// and give the loop's traits before and after to lc_experiment_took_effect. The
// cause is confirmed if it did, and the measured gap closed.
#pragma once

#include "advice/build_info.h"
#include "diff/cause.h"

#include <stdbool.h>

struct lc_experiment {
  enum lc_side side; // the build to change
  bool is_remedy;    // it changes the slower side, so it is a workaround if it succeeds
  // One of these two is set.
  const char *flags;  // to append, separated by spaces; for linking too
  const char *pragma; // a line to put before the loop statement, in a copy of the source
  // The same for the other side's compiler and LTO mode; empty if that cannot be asked.
  struct lc_build_change control;
  bool changes_results; // it lets the compiler round otherwise, or assume more

  // The prediction.
  enum lc_trait trait;
  bool trait_rises;
};

// Most telling first: remedies before the others, and the narrowest change first.
struct lc_experiments {
  LC_ARRAY_FIELDS(struct lc_experiment);
};

bool lc_experiment_took_effect(const struct lc_experiment *experiment,
                               const struct lc_traits *before, const struct lc_traits *after);

// What experiments are proposed from.
struct lc_experiment_input {
  enum lc_side slower;
  struct lc_build_info builds[LC_SIDE_COUNT];
  const struct lc_traits *traits; // for each side

  bool has_fma[LC_SIDE_COUNT];
};

struct lc_experiments lc_experiments_for(enum lc_cause_kind kind,
                                         const struct lc_experiment_input *input,
                                         struct lc_arena *arena);
