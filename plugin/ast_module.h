// The AST pass is a library of its own, which only the child process loads. So a unit without loops
// does not pay for relocating libclang, and no compilation waits for that.
#pragma once

#include "source/ast/ast_pass.h"

typedef __typeof__(lc_ast_pass_run) lc_ast_pass_fn;

__attribute__((visibility("default"))) extern lc_ast_pass_fn *const lc_ast_module_entry;
