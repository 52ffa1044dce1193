// --debug=match: each binary loop of a function, with its source line, its factor and the evidence.
#pragma once

#include "match/match.h"

#include <stdio.h>

void lc_match_dump(FILE *file, const struct lc_match *match);
