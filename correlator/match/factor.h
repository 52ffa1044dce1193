// Decides the factor of each of an instance's binary loops, and so sets their `shape`.
#pragma once

#include "match/result.h"

void lc_match_factors(struct lc_match *match, const struct lc_instance *instance);
