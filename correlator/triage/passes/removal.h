// The ways to take one pass out of a build.
#pragma once

#include "advice/build_info.h"
#include "experiment/workspace.h"
#include "triage/pass.h"

enum lc_pass_role {
  LC_PASS_VECTORIZER,
  LC_PASS_TRANSFORM,
  LC_PASS_ENABLER, // many others rely on it, so that almost any code gets worse without it
};

struct lc_removals {
  LC_ARRAY_FIELDS(struct lc_removal);
};

struct lc_removal {
  const char *pass;
  enum lc_pass_stage stage;
  enum lc_pass_role role;
  const char *flags;
  bool needs_plugin;
  struct lc_removals instances; // of a pass that GCC runs several times: each alone, the last first
};

// In the order of preference. There are none for a compiler that is neither clang nor GCC.
struct lc_removals lc_removals_of(const struct lc_build_info *build,
                                  const struct lc_toolchain *toolchain, struct lc_arena *arena);
// What does the same in another build, of which these are the removals; or NULL.
const struct lc_removal *lc_removals_find_like(const struct lc_removals *removals,
                                               const struct lc_removal *removal);
