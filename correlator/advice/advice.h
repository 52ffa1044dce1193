// Runs the rules of rules/rules.def on one binary loop.
#pragma once

#include "advice/finding.h"
#include "advice/rule_context.h"

// A finding about the source loop as a whole belongs to its main loop.
struct lc_findings lc_advise(const struct lc_advice_input *input, struct lc_arena *arena);
// For qsort: the order of lc_findings.
int lc_finding_compare(const void *left, const void *right);
