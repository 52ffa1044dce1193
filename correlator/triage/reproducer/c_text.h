// Cuts preprocessed C down to one function.
#pragma once

#include "base/arena.h"

// The function with the declarations that it needs; NULL if there is no such function. Directives
// stay, and every line keeps its number.
const char *lc_c_extract(const char *source, const char *function, struct lc_arena *arena);
