// The text and the JSON of `compare`.
#pragma once

#include "render/format/json.h"
#include "render/format/terminal.h"
#include "suite/suite.h"

void lc_print_suite(const struct lc_terminal *terminal, const struct lc_suite *suite);
json_t *lc_json_suite(const struct lc_suite *suite);
