// Runs builds: once to study them, then in turns to time them.
#pragma once

#include "experiment/build/variant.h"

// Runs it for its paths and trip counts, then analyses it. If the kernel refuses to sample, the
// bench goes on without, and says so.
LC_MUST_CHECK struct lc_error *lc_program_study(struct lc_program *build, struct lc_bench *bench,
                                                struct lc_notes *notes);

struct lc_race {
  struct lc_program **builds;
  size_t build_count;
  // It ends at the most rounds, or from the usual ones on when it is settled or its seconds are
  // over. Long runs that are settled end it sooner.
  unsigned usual_rounds, most_rounds;
  double seconds;
  bool (*is_settled)(void *context);
  void *context;
};

// In a round each build runs once, all on one CPU unless the program is parallel. The builds' runs
// are replaced.
LC_MUST_CHECK struct lc_error *lc_race_run(const struct lc_race *race, struct lc_bench *bench);
