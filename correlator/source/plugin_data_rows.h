// What the plugin knows of one translation unit, and its encoding as rows. A frame of the plugin
// data holds these rows, compressed.
#pragma once

#include "base/error.h"
#include "source/loop.h"

struct lc_plugin_data {
  struct lc_source_unit unit;
  uint32_t producer_hash;    // lc_plugin_data_hash of DW_AT_producer
  struct lc_indices symbols; // lc_linkage_hash of each function that held a loop
};

struct lc_buffer {
  LC_ARRAY_FIELDS(uint8_t);
};

struct lc_buffer lc_rows_write(const struct lc_plugin_data *data, struct lc_arena *arena);
// False if the rows are damaged, or too many.
LC_MUST_CHECK bool lc_rows_read(struct lc_buffer rows, struct lc_arena *arena,
                                struct lc_plugin_data *out);
