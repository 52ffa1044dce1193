// Decides the roles of an instance's binary loops, and whether it is multi-versioned.
#pragma once

#include "match/result.h"

void lc_match_roles(struct lc_match *match, struct lc_instance *instance);
