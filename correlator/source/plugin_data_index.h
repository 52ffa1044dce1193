// Finds a DWARF unit's loops in a module's plugin data.
#pragma once

#include "base/unit.h"
#include "source/plugin_data.h"

// Sorted for look-up. What is wrong with the section becomes a note.
struct lc_plugin_data_frames lc_plugin_data_index(const uint8_t *section, size_t size,
                                                  struct lc_notes *notes, struct lc_arena *arena);
// NULL if the unit has no plugin data.
struct lc_source_unit *lc_plugin_data_unit(const struct lc_plugin_data_frames *index,
                                           const struct lc_unit *unit, struct lc_notes *notes,
                                           struct lc_arena *arena);
