// Finds where calls really go, however they were compiled and linked.
#pragma once

#include "flow/code.h"

// Rewrites the outline of each call and tail call. Its target becomes an address that
// lc_image_callee can name, or 0 for a call through a pointer. A call of a thunk becomes the
// indirect call that the thunk stands for.
void lc_code_resolve_calls(struct lc_code *code, struct lc_decoder *decoder);
