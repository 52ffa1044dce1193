// Lists the causes of a verdict, each with its evidence and the experiments that would test it.
#pragma once

#include "diff/comparison.h"

// Sets the primary's causes, for the verdict that it has by now.
void lc_pair_group_diagnose(const struct lc_pair_group *group, struct lc_experiment_input input,
                            struct lc_arena *arena);
