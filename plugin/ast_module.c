#include "ast_module.h"

lc_ast_pass_fn *const lc_ast_module_entry = lc_ast_pass_run;
