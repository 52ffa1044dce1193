// The text and the JSON of `diff`.
#pragma once

#include "diff/diff.h"
#include "render/json.h"
#include "render/page.h"

// Pairs with the same shape and speed are only counted, unless `shows_all`.
void lc_print_diff(const struct lc_page *page, const struct lc_diff *diff, bool shows_all);
json_t *lc_json_diff(const struct lc_diff *diff);
