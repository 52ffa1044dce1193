// --debug=cost: a source loop's cycles, and the weighted traces that they come from.
#pragma once

#include "cost/source_cost.h"

#include <stdio.h>

void lc_source_cost_dump(FILE *file, const struct lc_instance *instance,
                         const struct lc_source_cost *cost);
