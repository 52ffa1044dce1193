// Edits a module of LLVM IR as text, in the dialect of whichever clang printed it.
#pragma once

#include "base/position.h"

// What `main` is called in an extract.
#define LC_RENAMED_MAIN "original_main"

bool lc_ir_defines(const char *module, const char *symbol);
// The symbol of the first function that has code from this line and column, or NULL.
const char *lc_ir_function_at(const char *module, struct lc_position at, struct lc_arena *arena);
// The function, which must be defined, with the functions and variables that it refers to. What
// only other functions referred to is left for the compiler to drop.
const char *lc_ir_extract(const char *module, const char *symbol, struct lc_arena *arena);

// Without the attributes that would override -march.
const char *lc_ir_without_cpu(const char *module, struct lc_arena *arena);
// A compiler drops the debug info of the result as it reads it.
const char *lc_ir_without_debug_info(const char *module, struct lc_arena *arena);
// Without comments and the name of the source.
const char *lc_ir_without_comments(const char *module, struct lc_arena *arena);
