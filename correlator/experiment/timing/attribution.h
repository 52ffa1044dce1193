// Attributes the samples of each run to a variant's source loops, without analysing it again.
#pragma once

#include "analysis/result.h"

enum { LC_SAMPLES_PER_SECOND = 2000 };

// A source loop in the forest of its function.
struct lc_loop_node {
  const struct lc_source_loop_result *loop;
  const struct lc_loop_node *parent; // of the source loop around it, or NULL
};

struct lc_attribution {
  const struct lc_module *module;
  LC_ARRAY(struct lc_loop_node) nodes; // by function
};

// Time that belongs to no loop: in a function of the module, or in another module.
struct lc_overhead {
  const char *name;
  bool is_module;
  double seconds;
};

struct lc_overheads {
  LC_ARRAY_FIELDS(struct lc_overhead);
};

struct lc_timed_run {
  double seconds, wall_seconds; // the first is CPU time
  double *loop_seconds;         // for each node, nested loops excluded
  double *function_seconds;     // for each of the module's functions, its loops included
  struct lc_overheads overheads;
};

// A stretch of code, and where the variant itself has it.
struct lc_moved_code {
  uint64_t end; // first, to be sorted by
  uint64_t start, original;
};

// A copy of a variant's module, with the same instructions at other addresses.
struct lc_layout {
  const char *path;
  struct lc_strings environment;        // the variant's, and a variable that moves the stack
  LC_ARRAY(struct lc_moved_code) moves; // by address
};

// Where the variant has the code that is at `address` in the layout; 0 if that is in no function.
uint64_t lc_layout_original(const struct lc_layout *layout, uint64_t address);

void lc_attribution_init(struct lc_attribution *attribution, const struct lc_result *result,
                         struct lc_arena *arena);
// The index of the loop's node; the loop must be of the attribution's result.
size_t lc_attribution_find(const struct lc_attribution *attribution,
                           const struct lc_source_loop_result *loop);
// Fills in all but its two times. The run is of the layout, unless that is NULL.
LC_MUST_CHECK struct lc_error *lc_attribution_add_run(const struct lc_attribution *attribution,
                                                      const struct lc_layout *layout,
                                                      const struct lc_profile *profile,
                                                      struct lc_arena *arena,
                                                      struct lc_timed_run *run);
// Adds the time to the entry with that name.
void lc_overheads_add(struct lc_overheads *overheads, struct lc_overhead overhead,
                      struct lc_arena *arena);
