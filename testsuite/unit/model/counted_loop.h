// A listing as a loop, with what the flow stage would know of it.
#pragma once

#include "model/listing.h"

// Ends `body` with a step of the counter (rax or x0) by `step`, a compare and a branch. Accesses
// with the same base register are one stream.
struct lc_trace counted_loop(struct listing *listing, const char *body, int step);
