#pragma once

#include "match/result.h"

// Sets `owner_of`, and each instance's `lineless`. The binary loops must have their instances.
void lc_match_owners(struct lc_match *match);
