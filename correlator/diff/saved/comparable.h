// Reads the member `comparable` of a saved source loop.
#pragma once

#include "analysis/result.h"

#include <jansson.h>

void lc_saved_read_comparable(struct lc_source_loop_result *loop, const json_t *object,
                              struct lc_arena *arena);
