// Finds an instance's peels and tails that are not loops.
#pragma once

#include "match/result.h"

void lc_match_remainders(struct lc_match *match, struct lc_instance *instance);
