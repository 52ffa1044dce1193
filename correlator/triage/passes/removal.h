// The ways to take one pass out of a build.
#pragma once

#include "advice/build_info.h"
#include "experiment/build/relink.h"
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
  const char *implied_by; // a flag that does this and more, and so names no one pass; or NULL
  // If set, the flags only make this file of IR, which is then compiled with none. That takes out
  // the later passes on the IR too.
  const char *ir;
  bool is_internal;             // the flags would not do the same in the user's own build
  struct lc_removals instances; // of a pass that GCC runs several times: each alone, the last first
};

// In the order of preference. There are none for a compiler that is neither clang nor GCC.
struct lc_removals lc_removals_of(const struct lc_build_info *build,
                                  const struct lc_toolchain *toolchain, struct lc_arena *arena);
// Whether those of a clang include every pass on the IR as a whole.
bool lc_can_skip_any_pass(const struct lc_build_info *build, const struct lc_toolchain *toolchain);
// Without flags, for a pass of LLVM such as "LICMPass". Its `pass` is NULL unless the search knows
// it.
struct lc_removal lc_removal_of_class(const char *class_name);
// Compiles optimized IR as it is.
struct lc_relink_request lc_back_end_request(const char *ir);
// What does the same in another build, of which these are the removals; or NULL.
const struct lc_removal *lc_removals_find_like(const struct lc_removals *removals,
                                               const struct lc_removal *removal);
