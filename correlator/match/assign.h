// Decides which instance each binary loop belongs to.
#pragma once

#include "match/result.h"

void lc_match_assign(struct lc_match *match);
