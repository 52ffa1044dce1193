// Reads what `perf record` wrote.
#pragma once

#include "image/image.h"
#include "profile/types.h"

// Opens the modules that the samples name, to turn their offsets into addresses. A module with no
// build-id counts as changed if it is younger than `written`. `path` is for messages.
LC_MUST_CHECK struct lc_error *lc_perf_data_parse(const char *path, struct lc_bytes bytes,
                                                  double written, struct lc_arena *arena,
                                                  struct lc_recording *out);
