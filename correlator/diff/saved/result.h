// The saved JSON of `loops`, read back as a result, so that a CI job needs no base binary. Its
// module has a path and a CPU, but no image.
#pragma once

#include "analysis/result.h"

// Whether the file looks like JSON rather than a module. False if it cannot be read.
bool lc_saved_result_is_at(const char *path);

// `name` is for messages. Whether or not this fails, the result must be deinitialized; the caller
// gives it its module.
LC_MUST_CHECK struct lc_error *lc_saved_result_parse(const char *bytes, size_t size,
                                                     const char *name, struct lc_result *result,
                                                     const char **cpu);
