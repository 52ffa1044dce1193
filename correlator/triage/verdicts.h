// Gives each pair of loops one verdict, from its times and from the model.
#pragma once

#include "triage/result.h"

// Sets `diff`, `loop_times` and `modelled_ratio`.
LC_MUST_CHECK struct lc_error *lc_triage_set_verdicts(struct lc_triage *triage,
                                                      const struct lc_paired_times *times);
