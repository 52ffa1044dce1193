// What the files behind debug.h share. A unit is read in three steps, each on first use: the
// ranges of its code, its description, and its tables.
#pragma once

#include "base/map.h"
#include "image/internal.h"
#include "image/line_program.h"
#include "image/scope.h"

#include <stdatomic.h>

struct lc_unit_tables {
  struct lc_address_map scope_map; // to the innermost scope
  struct lc_sequences sequences;   // of live code
  struct lc_address_map sequence_map;
};

struct lc_debug_unit {
  const struct lc_dwarf *dwarf;
  Dwarf_Die root;
  bool has_code; // that the linker kept

  bool is_described;
  struct lc_unit description;
  struct lc_line_program lines;
  // Where its functions are: in a split unit, under another root, and relative to a base.
  Dwarf_Die entries;
  uint64_t base;
  // False for what link-time optimization or dwz put together from other units.
  bool has_source;

  pthread_mutex_t lock; // held while the tables are built, and taken before the debug's
  atomic_bool has_tables;
  struct lc_unit_tables tables;
  struct lc_arena arena;
};

struct lc_debug {
  struct lc_image *image;
  pthread_mutex_t lock; // guards libdw, the image's pool, and all below that changes once loaded
  struct lc_arena arena;
  atomic_bool is_loaded;
  LC_ARRAY(Dwarf *) handles;
  LC_ARRAY(struct lc_debug_unit *) units; // compilation units, without dwz's partial ones
  struct lc_address_map unit_map;
  const char *link_folder;                      // where GCC's link-time optimization ran, or NULL
  struct lc_map units_by_handle, units_by_file; // to pointers to units
  struct lc_map split_files;                    // by path
  bool is_unreadable;                           // some unit is, and a note says so
  bool has_noted_split_error;
  struct lc_scope **nameless_scopes; // for each function
  atomic_bool has_folds;
  bool *is_folded; // for each function
};

// debug.c: each takes the locks that it needs.
void lc_debug_run_once(struct lc_debug *debug, atomic_bool *is_done,
                       void (*step)(struct lc_debug *));
const struct lc_unit *lc_debug_description(struct lc_debug *debug, struct lc_debug_unit *unit);
const struct lc_unit_tables *lc_debug_tables(struct lc_debug *debug, struct lc_debug_unit *unit);
// The sequences of a described unit that the linker kept.
struct lc_sequences lc_debug_live_sequences(const struct lc_debug *debug,
                                            const struct lc_debug_unit *unit,
                                            struct lc_arena *arena);
struct lc_position lc_row_position(const struct lc_debug_unit *unit, const struct lc_row *row);

// debug_units.c; the caller holds the debug's lock.
void lc_debug_load(struct lc_debug *debug);
LC_MUST_CHECK struct lc_error *lc_debug_begin(struct lc_debug *debug, struct lc_dwarf *dwarf);
void lc_debug_note_unreadable(const struct lc_debug *debug, const struct lc_dwarf *dwarf);
void lc_debug_describe(struct lc_debug *debug, struct lc_debug_unit *unit);
// The described unit behind a handle of libdw's, or NULL.
struct lc_debug_unit *lc_debug_unit_of(struct lc_debug *debug, Dwarf_CU *handle);
// The unit whose main file is `path`, else the first that includes it, else NULL.
const struct lc_unit *lc_debug_unit_compiling(struct lc_debug *debug, const char *path);
// The file with that number in the unit's line table, or NULL.
const char *lc_unit_file_path(const struct lc_debug_unit *unit, uint64_t number);
// Adds the entry's ranges that the linker kept, and says whether there are any.
bool lc_debug_map_ranges(const struct lc_debug *debug, Dwarf_Die *die, uint64_t base, void *value,
                         struct lc_address_map *map, struct lc_arena *arena);

// split_units.c: sets a skeleton's `entries` and `base`. The caller holds the debug's lock.
LC_MUST_CHECK struct lc_error *lc_debug_join_split_unit(struct lc_debug *debug,
                                                        struct lc_debug_unit *skeleton);

// scopes.c: fills the tables' scopes from the entries, and the gaps that the sequences leave. The
// caller holds both locks.
void lc_debug_read_scopes(struct lc_debug *debug, struct lc_debug_unit *unit);
