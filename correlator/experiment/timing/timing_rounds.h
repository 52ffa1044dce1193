// Runs builds: once to study them, then in turns to time them.
#pragma once

#include "experiment/build/variant.h"

// Runs it for its paths and trip counts, then analyses it. If the kernel refuses to sample, the
// workspace goes on without, and says so.
LC_MUST_CHECK struct lc_error *lc_variant_profile(struct lc_variant *build,
                                                  struct lc_workspace *workspace,
                                                  struct lc_notes *notes);

struct lc_timing_rounds {
  struct lc_variant **builds;
  size_t build_count;
  // It ends at the most rounds, or from the usual ones on when it is settled or its seconds are
  // over. Long runs that are settled end it sooner.
  unsigned usual_rounds, max_rounds;
  double seconds;
  bool (*is_settled)(void *context);
  void *context;
};

// In a round each build runs once, all on one CPU unless the program is parallel. The builds' runs
// are replaced.
LC_MUST_CHECK struct lc_error *lc_timing_rounds_run(const struct lc_timing_rounds *race,
                                                    struct lc_workspace *workspace);
