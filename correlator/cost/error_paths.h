// Compilers inline a square root or a complex product, test the result, and call the library only
// for a domain error or a NaN. Ordinary data never takes those paths.
#pragma once

#include "flow/body.h"

// For each of the function's blocks, whether it is such a call in this body, or a test that only
// leads to one. NULL if there is none.
bool *lc_error_blocks_of(const struct lc_code *code, const struct lc_body *body,
                         struct lc_arena *arena);
// Odds for lc_body_paths that keep a sample of paths out of those blocks.
double *lc_odds_without_errors(const struct lc_cfg *cfg, const bool *is_error_block,
                               struct lc_arena *arena);
// The operation whose errors this routine handles; LC_OP_OTHER if it is no such routine.
enum lc_operation lc_operation_checked_by(const char *routine);
