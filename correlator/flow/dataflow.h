// Data flow: one symbolic run through a function, which gives every address and every branch's test
// as a value.
#pragma once

#include "flow/dataflow_result.h"

struct lc_dataflow *lc_dataflow_evaluate(const struct lc_code *code, enum lc_escape escape,
                                         struct lc_arena *arena);
