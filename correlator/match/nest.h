// Finds the instance that each instruction comes from.
#pragma once

#include "match/result.h"

void lc_match_nest(struct lc_match *match, struct lc_catalog *catalog);
