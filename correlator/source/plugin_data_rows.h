// The content of a record's frame, before compression.
#pragma once

#include "source/plugin_data.h"

struct lc_buffer lc_rows_write(const struct lc_plugin_data *record, struct lc_arena *arena);
LC_MUST_CHECK bool lc_rows_read(struct lc_buffer rows, struct lc_arena *arena,
                                struct lc_plugin_data *out);
