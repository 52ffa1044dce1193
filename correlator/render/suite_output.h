// The text and the JSON of `compare`.
#pragma once

#include "diff/suite.h"
#include "render/json.h"
#include "render/page.h"

void lc_print_suite(const struct lc_page *page, const struct lc_suite *suite);
json_t *lc_json_suite(const struct lc_suite *suite);
