// An experiment is a change to one build that should take a cause out of the slower side, or bring
// it into the faster one. This stage only proposes them.
//
// To run one: build `side` again with the change, diff that against the other side, and give
// the loop's traits before and after to lc_experiment_took_effect. The cause is confirmed if it
// did, and the measured gap closed.
#pragma once

#include "advice/recipe.h"
#include "base/side.h"
#include "cost/summary.h"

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

// Whether one of them makes the same change to the same side.
bool lc_experiments_have(const struct lc_experiments *experiments,
                         const struct lc_experiment *experiment);
bool lc_experiment_took_effect(const struct lc_experiment *experiment,
                               const struct lc_traits *before, const struct lc_traits *after);

// What experiments are proposed from.
struct lc_experiment_input {
  enum lc_side slower;
  struct lc_build_info builds[LC_SIDE_COUNT];
  const struct lc_cost_summary *costs[LC_SIDE_COUNT];
  bool lies_in_no_loop; // the gap is in a function's straight-line code, which takes no pragma
};

enum lc_direction { LC_NO_DIRECTION, LC_FALLS, LC_RISES };
// A request's argument that depends on the loop.
enum lc_experiment_number { LC_NO_NUMBER, LC_OTHER_UNROLL, LC_OTHER_WIDTH, LC_HALF_WIDTH };
// On the side to change.
enum lc_experiment_condition {
  LC_FOR_SLOWER = 1, // these two hold whatever the traits are
  LC_FOR_FASTER = 2,
  LC_CLANG_ONLY = 4,
  LC_GCC_ONLY = 8,
  LC_IF_UNROLLED = 16,
  LC_IF_VECTORIZED = 32, // by the loop vectorizer
  LC_IF_NOT_VECTORIZED = 64,
  LC_IF_FMA = 128,
  LC_IF_MATH = 256,          // it calls, divides or takes roots
  LC_IF_STRING_CALL = 512,   // of memset or its kin
  LC_CHANGES_RESULTS = 1024, // always met; it goes into the experiment
};

// A request to the compiler that moves a trait.
struct lc_experiment_rule {
  enum lc_trait trait;
  enum lc_direction direction;
  enum lc_request request;
  const char *argument;
  enum lc_experiment_number number;
  unsigned conditions;
};

#define LC_LOWER(TRAIT, REQUEST) LC_TRAIT_##TRAIT, LC_FALLS, .request = LC_REQUEST_##REQUEST
#define LC_RAISE(TRAIT, REQUEST) LC_TRAIT_##TRAIT, LC_RISES, .request = LC_REQUEST_##REQUEST

enum { LC_MAX_EXPERIMENTS = 12 };

// `rules` has LC_MAX_EXPERIMENTS items, and those that are not used are all zeros.
struct lc_experiments lc_experiments_for(const struct lc_experiment_rule *rules,
                                         const struct lc_experiment_input *input,
                                         struct lc_arena *arena);
