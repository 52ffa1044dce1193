// Gives each cause its share of the modelled gap, and puts the causes in order.
#pragma once

#include "diff/comparison.h"

// The group must have its verdict, and its sides their traces.
struct lc_ranking lc_rank_causes(const struct lc_pair_group *group, struct lc_arena *arena);
