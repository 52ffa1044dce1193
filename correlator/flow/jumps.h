// Gives indirect jumps their successors.
#pragma once

#include "flow/blocks.h"

// The function's blocks with all their edges.
struct lc_cfg_draft lc_draft_create(const struct lc_sweep *sweep, struct lc_decoder *decoder,
                                    struct lc_arena *arena);
