// The code of the math functions that a profiled run called in shared libraries.
#pragma once

#include "flow/loop_index.h"
#include "profile/profile.h"

struct lc_library {
  const struct lc_profile_module *profile;
  struct lc_image *image; // NULL unless the file at its path is the build that ran
  struct lc_loop_index loop_index;
  bool is_indexed;
};

// For one thread. The libraries are opened when a function is first asked for.
struct lc_libraries {
  const struct lc_profile *profile;
  const struct lc_profile_module *caller; // which is none of them
  LC_ARRAY(struct lc_library) opened;
  struct lc_notes notes; // nobody asked about these files, so they are dropped
  struct lc_arena arena;
};

void lc_libraries_deinit(struct lc_libraries *libraries);

struct lc_library_function {
  struct lc_library *library; // with its loops indexed
  const struct lc_function *function;
};

// The function that ran for calls of the symbol; all zeros if that is not known.
struct lc_library_function lc_libraries_find(struct lc_libraries *libraries, const char *symbol,
                                             struct lc_decoder *decoder);
// The function that the ifunc behind a call's target chose; NULL if it is none, or none ran.
const struct lc_function *lc_library_ifunc_choice(const struct lc_library *library, uint64_t target,
                                                  struct lc_decoder *decoder);
