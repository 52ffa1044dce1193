// The compiler pass behind a slower loop, and how it was shown.
#pragma once

#include "diff/diff.h"

enum lc_pass_stage { LC_PASS_IR, LC_PASS_CODEGEN };

// Where two versions of clang differ, by a build with one's optimizer and the other's back end.
enum lc_crossing { LC_CROSSING_UNKNOWN, LC_CROSSING_IR, LC_CROSSING_CODEGEN };

// The pass without which one build's loop runs as the other's does.
struct lc_pass_result {
  const struct lc_pair *pair; // NULL if there was no search
  // As -passes= or -stop-after= spell it, or GCC's -fdisable-tree- or -fdisable-rtl-. NULL if no
  // pass was shown; then only the function and the search are described.
  const char *name;
  enum lc_pass_stage stage;
  enum lc_side side; // in which it acts: the new build is slow by it, or the base fast

  // The function that it acts on, which has the loop or is called by it.
  const char *symbol, *function; // as the linker and as the user spell it
  const char *unit;              // the path of the source file that is compiled; NULL if not known

  struct lc_build_change change; // flags that take the pass out of that side
  bool is_internal;              // they would not do the same in a build of the user's
  bool is_bisected;              // the later passes on the IR were taken out with it
  // The loop's, new / base: as built, without the pass, and without it on both sides. NaN if not
  // taken.
  double ratio_before, ratio_after, ratio_both;
  double run_ratio_after; // the whole run's

  // The search.
  enum lc_crossing crossing;
  size_t passes_tried[LC_SIDE_COUNT];
  size_t versions;    // of the function's code, that their removal gave
  bool is_cut_short;  // by its limits
  bool has_same_code; // in both builds, so that there was nothing to look for
};
