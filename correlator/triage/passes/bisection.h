// The last resort, for a clang that cannot skip every pass: to cut its pipeline short.
#pragma once

#include "triage/passes/probe.h"

// Sets `*found` to a probe that stops just before the pass that opens the gap, or to NULL.
LC_MUST_CHECK struct lc_error *lc_bisect(struct lc_prober *prober, struct lc_pass_probe **found);
