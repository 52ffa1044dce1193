// Decodes a function in full, and finds where its calls really go, however they were compiled and
// linked.
#pragma once

#include "flow/code.h"

// The target of each call and tail call becomes an address that lc_image_callee can name, or 0 for
// a call through a pointer. A call of a thunk becomes the indirect call that the thunk stands for.
struct lc_code lc_code_decode(struct lc_image *image, const struct lc_cfg *cfg,
                              struct lc_decoder *decoder, struct lc_arena *arena);
