// Decides what became of a source loop.
#pragma once

#include "match/result.h"

// Returns false if the function holds too little of the loop to count as an instance.
bool lc_match_fate(struct lc_match *match, struct lc_instance *instance);
// By the remarks of the compiler alone.
enum lc_fate lc_fate_by_decisions(const struct lc_decisions *decisions);
