// The paths through a function, from its entry to a return or a tail call.
#pragma once

#include "flow/code.h"
#include "flow/trace.h"
#include "profile/types.h"

enum { LC_MAX_FUNCTION_PATHS = 8 };

struct lc_weighted_path {
  struct lc_trace trace;
  double weight;
};

// The weights add up to 1.
struct lc_weighted_paths {
  LC_ARRAY_FIELDS(struct lc_weighted_path);
  bool is_guess; // no profile gave the weights, so each branch was taken for a coin
};

struct lc_function_paths {
  struct lc_weighted_paths paths; // none if it never returns
  bool is_partial; // they are a blind sample, or one of them goes on in code that is not known
};

// Returns are left out, since the model's figure for a call includes its return. A function with
// loops has one path, which steps over them. `profile` may be NULL. The result needs no `code`.
struct lc_function_paths lc_function_paths_of(const struct lc_code *code,
                                              const struct lc_profile_module *profile,
                                              struct lc_arena *arena);
