// Tells the reuses of gathers from those of other loads, for cores that prefetch them differently.
#pragma once

#include "cost/source_cost.h"
#include "reuse/nest.h"
#include "reuse/reuse.h"

// `reuses` has those of each of the nest's accesses.
void lc_mark_gathers(const struct lc_cpu *cpu, const struct lc_source_cost *cost,
                     const struct lc_nest *nest, struct lc_reuses *reuses);
