// Tells whether two versions of clang differ in the IR or in code generation.
#pragma once

#include "triage/passes/probe.h"

// Leaves `*crossing` as it is if the builds cannot be crossed, or the result is neither's.
LC_MUST_CHECK struct lc_error *lc_cross_versions(struct lc_prober probers[LC_SIDE_COUNT],
                                                 enum lc_crossing *crossing);
