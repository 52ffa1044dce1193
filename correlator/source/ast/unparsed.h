// Finds loops by their tokens alone.
#pragma once

#include "source/ast/loops.h"

// Adds the loops of a file that errors kept out of the syntax tree.
void lc_file_find_unparsed_loops(struct lc_parse *parse, CXFile file, struct lc_found_loops *found);
