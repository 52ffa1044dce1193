// The member `comparable` of a source loop in the JSON of `loops`. diff/saved/comparable.c reads it
// back.
#pragma once

#include "analysis/result.h"
#include "render/format/json.h"

json_t *lc_json_comparable(const struct lc_source_loop_result *loop);
