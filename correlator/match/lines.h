// Gives an instance to each of `loops` that has none, by the line table alone.
#pragma once

#include "match/result.h"

void lc_match_assign_by_lines(struct lc_match *match, struct lc_indices loops);
