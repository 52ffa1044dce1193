// The machine code of some functions, in a form that can be compared between builds.
#pragma once

#include "image/image.h"

struct lc_listing {
  const char *text; // without padding and addresses, so it is the same wherever the code lies
  struct lc_strings kinds; // sorted; one for each instruction, without its registers and constants
};

// A symbol that the image lacks adds nothing.
LC_MUST_CHECK struct lc_error *lc_listing_of(const struct lc_image *image,
                                             const struct lc_strings *symbols,
                                             struct lc_arena *arena, struct lc_listing *listing);
// How many instructions of one have no counterpart of their kind in the other.
size_t lc_listing_distance(const struct lc_listing *a, const struct lc_listing *b);
