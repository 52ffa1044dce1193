// --debug=flow: the shape of a function's control flow, on one line.
//
//   parse: loops (()[]) jumps 8 3? pads 2 never-returns
//
// A loop is a pair of brackets around its children, square if it is irreducible. Each indirect jump
// is its number of successors, with a question mark if they are a guess.
#pragma once

#include "flow/cfg.h"

#include <stdio.h>

// It sorts the blocks by address, so the graph is of no further use.
void lc_cfg_dump(FILE *file, struct lc_cfg *cfg, bool never_returns);
