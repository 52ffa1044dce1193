#pragma once

#include "flow/cfg.h"

// Finds each block's dominator, and which loops are irreducible.
void lc_cfg_add_dominators(struct lc_cfg *cfg);
