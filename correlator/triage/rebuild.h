// Builds a side again with a change for one loop, and compiles no more than that takes.
#pragma once

#include "experiment/build/unit.h"

// The unit to which the change can be confined, or NULL if it needs a whole build or there is no
// other unit. `loop` is of `variant`.
struct lc_build_unit *lc_unit_to_rebuild(struct lc_variant *variant,
                                         const struct lc_source_loop_result *loop,
                                         const struct lc_build_change *change);
