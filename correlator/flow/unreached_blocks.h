// A compiler leaves next to no dead code, so a block that nothing reaches is the target of some
// indirect jump. Without it, its loops and any loop around the jump would be lost.
#pragma once

#include "flow/blocks.h"

// `jumps` are the blocks, ascending, whose targets are unknown. The draft has predecessors, and
// they are not brought up to date.
void lc_draft_guess_targets(struct lc_cfg_draft *draft, struct lc_indices jumps,
                            struct lc_decoder *decoder, struct lc_arena *arena);
