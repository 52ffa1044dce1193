// The files that a compiler writes besides the program.
#pragma once

#include "experiment/build/workspace.h"

// Changes the flags so that all of them go into `folder`, where the program is written. The
// compiler runs in the user's folder, which is where many would go otherwise.
struct lc_strings lc_side_files_redirect(const struct lc_workspace *workspace, enum lc_side side,
                                         const struct lc_strings *flags, const char *folder);
