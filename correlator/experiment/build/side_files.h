// The files that a compiler writes besides the program.
#pragma once

#include "experiment/variant.h"

// Changes the flags so that all of them go into `folder`. The compiler runs in the user's folder,
// which is where many would go otherwise.
struct lc_strings lc_side_files_redirect(const struct lc_variant *variant, const char *folder,
                                         struct lc_strings flags);
