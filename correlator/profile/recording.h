// Reads and writes one profile file.
#pragma once

#include "profile/types.h"

#include <stdio.h>

// Reads our format or perf's.
LC_MUST_CHECK struct lc_error *lc_recording_read(const char *path, struct lc_arena *arena,
                                                 struct lc_recording *out);
// Returns false if the file is no profile.
bool lc_recording_try_read(const char *path, struct lc_arena *arena, struct lc_recording *out);
void lc_recording_print(const struct lc_recording *recording, FILE *file);
