// Writes the reproducer of the worst loop.
#pragma once

#include "triage/reproducer/folder.h"
#include "triage/result.h"

// The folder that the options ask for.
struct lc_reproducer_folder lc_reproducer_folder_of(const struct lc_triage_options *options);
// Sets `triage->reproducer`. If none can be made, a note says why.
LC_MUST_CHECK struct lc_error *lc_triage_reproduce(struct lc_triage *triage);
