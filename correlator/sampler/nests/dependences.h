// Finds the loads that read what a store of their loop, or of the one around it, has just written.
#pragma once

#include "reuse/nest.h"
#include "sampler/nests/trace.h"

// Sets the `dependence` of the nest's accesses, which are in the order of the trace's.
void lc_find_dependences(const struct lc_address_trace *trace, struct lc_nest *nest);
