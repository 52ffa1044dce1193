// The plugin data: one frame per translation unit, in the section .loopcorr. docs/plugin-format.md
// has the format.
#pragma once

#include "source/plugin_data_rows.h"

// A frame that is still compressed.
struct lc_plugin_data_frame {
  uint32_t name_hash; // lc_plugin_data_hash of the last component of the unit's path
  uint32_t inflated_size, size;
  const uint8_t *bytes;
};

struct lc_plugin_data_frames {
  LC_ARRAY_FIELDS(struct lc_plugin_data_frame);
  bool some_damaged, some_newer; // and therefore left out
};

uint32_t lc_plugin_data_hash(const char *text);
struct lc_buffer lc_plugin_data_write(const struct lc_plugin_data *data, struct lc_arena *arena);
struct lc_plugin_data_frames lc_plugin_data_frames(const uint8_t *section, size_t size,
                                                   struct lc_arena *arena);
// False if the frame is damaged.
LC_MUST_CHECK bool lc_plugin_data_read(const struct lc_plugin_data_frame *frame,
                                       struct lc_arena *arena, struct lc_plugin_data *out);
