// Lists the causes of a verdict, each with its evidence and the experiments that would test it.
#pragma once

#include "diff/comparison.h"

// Sets the lead's causes, for the verdict that it has by now.
void lc_nest_diagnose(const struct lc_nest *nest, struct lc_situation situation,
                      struct lc_arena *arena);
