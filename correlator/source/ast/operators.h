// Tells which operator a node applies.
#pragma once

#include "source/ast/node.h"

enum lc_operator lc_node_operator(struct lc_parse *parse, const struct lc_node *node);
bool lc_call_is_operator(CXCursor call);
