// What a compiler holds just before a pass and just after it.
#pragma once

#include "triage/pass.h"
#include "triage/reproducer/input.h"

struct lc_pass_dumps {
  const char *before, *after; // NULL if the pass changes nothing, or cannot be printed
  const char *extension;
};

// `folder` is for temporary files.
LC_MUST_CHECK struct lc_error *lc_pass_dumps_take(const struct lc_standalone *input,
                                                  const struct lc_pass_result *pass,
                                                  const char *folder, struct lc_arena *arena,
                                                  struct lc_pass_dumps *dumps);
