// Which calls never return. That matters to loops: the code after such a call belongs to some other
// path through the function, and an edge into it would close cycles that never run.
#pragma once

#include "flow/sweep.h"

struct lc_noreturn {
  bool *functions;            // for each of the module's own
  LC_ARRAY(uint64_t) imports; // the stubs and GOT slots of other modules' functions, ascending
  struct lc_noreturn_search *search; // that goes on as calls are met; NULL if it is complete
};

// `sweeps` are those of all the image's functions. Any thread may apply the result.
struct lc_noreturn lc_noreturn_find(const struct lc_image *image, const struct lc_sweep *sweeps,
                                    struct lc_arena *arena);
// For one thread, where sweeping all functions would take too long. A callee is swept once, when a
// call of it is first in doubt.
struct lc_noreturn lc_noreturn_find_lazily(const struct lc_image *image, struct lc_decoder *decoder,
                                           struct lc_arena *arena);
// Turns the sweep's calls that never return into traps.
void lc_noreturn_apply(const struct lc_noreturn *noreturn, struct lc_sweep *sweep);
