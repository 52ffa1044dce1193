// What a profile adds to a loop, as JSON and as text.
#pragma once

#include "analysis/result.h"
#include "render/json.h"
#include "render/page.h"

// Members for a loop's object.
json_t *lc_json_loop_profile(const struct lc_loop_result *loop);
json_t *lc_json_source_loop_profile(const struct lc_source_loop_profile *profile);
