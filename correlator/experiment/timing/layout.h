// Links copies of a variant's module with the same instructions at other addresses.
#pragma once

#include "experiment/variant.h"

// Links the variant's layouts, unless it has them. It must have been analysed. Fails, with the
// reason, if it cannot be linked again, or if a link takes longer than `max_seconds`.
LC_MUST_CHECK struct lc_error *lc_variant_lay_out(struct lc_variant *variant, double max_seconds);
