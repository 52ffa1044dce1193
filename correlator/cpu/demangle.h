// Symbols as their authors wrote them.
#pragma once

#include "base/arena.h"

// "ns::f(int)" for "_ZN2ns1fEi". A symbol that is not mangled is returned as it is; so is NULL.
const char *lc_demangle(const char *symbol, struct lc_arena *arena);
