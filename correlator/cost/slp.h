// Which packed instructions are the work of SLP vectorization, which packs like statements of
// straight-line code, rather than of loop vectorization, which packs iterations.
#pragma once

#include "match/match.h"

// Whether it is packed work that the compiler, and not an intrinsic in the source, asked for.
bool lc_insn_is_auto_vectorized(const struct lc_code *code, const struct lc_insn *insn);
// Whether such instructions in the loop's own body are SLP's.
bool lc_loop_is_left_to_slp(const struct lc_binary_loop *binary_loop);
