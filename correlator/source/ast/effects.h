// The side effects of calls.
#pragma once

#include "source/ast/tree.h"

// Whether a call leaves alone every integer and pointer that its caller can see.
bool lc_call_is_harmless(struct lc_parse *parse, const struct lc_node *call);
// The tree of the function that a call is sure to reach, or NULL.
struct lc_tree *lc_call_target(struct lc_parse *parse, const struct lc_node *call);
