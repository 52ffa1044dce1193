// --debug=diff: the cycles of a group's two sides, its doubts, and the ranking of its causes.
#pragma once

#include "diff/comparison.h"

#include <stdio.h>

void lc_comparison_dump(FILE *file, const struct lc_pair_group *group);
