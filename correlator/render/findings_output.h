// Findings, as text and as JSON.
#pragma once

#include "analysis/result.h"
#include "render/json.h"
#include "render/page.h"

// "What would help", for the loops of one instance. Prints nothing if there is nothing to gain.
void lc_print_findings(const struct lc_page *page, const struct lc_loop_results *loops,
                       bool verbose);
json_t *lc_json_findings(const struct lc_findings *findings);
