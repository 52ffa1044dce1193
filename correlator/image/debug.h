// An image's DWARF: for each address, its source position and the functions inlined there. A
// unit's tables are built on first use and never change afterwards; any thread may ask.
#pragma once

#include "image/address_map.h"
#include "image/image.h"
#include "image/scope.h"

struct lc_debug;

struct lc_location {
  struct lc_position at; // line 0 where the compiler gave none
  uint32_t discriminator;
  bool is_statement;
  const struct lc_scope *scope; // the innermost; NULL if there is no DWARF for the address
};

// The image owns the result, which is never NULL. With no usable DWARF every location is unknown,
// and the first call leaves a note that names the cause.
struct lc_debug *lc_image_debug(struct lc_image *image);

// Builds the tables of all units, on all cores. Threads that go through the functions in order
// would all wait for the same unit.
void lc_debug_read_all(struct lc_debug *debug);

bool lc_debug_is_present(const struct lc_debug *debug);
struct lc_location lc_debug_locate(struct lc_debug *debug, uint64_t address);

// Locates one instruction after another, and searches only for what differs from the last.
// All zeros but `debug` is a new one.
struct lc_locator {
  struct lc_debug *debug;
  struct lc_span unit, scope, sequence;
  size_t row; // in the sequence
};
struct lc_location lc_locator_move(struct lc_locator *locator, uint64_t address);

// Whether the linker folded several functions' code into this one, so that its lines are those of
// just one of them.
bool lc_debug_is_folded(struct lc_debug *debug, const struct lc_function *function);

// Every unit whose line table names a file that ends with the path components `file`.
struct lc_units {
  LC_ARRAY_FIELDS(const struct lc_unit *);
};
struct lc_units lc_debug_units_naming(struct lc_debug *debug, const char *file,
                                      struct lc_arena *arena);

// Indices into lc_image_functions, ascending, of the functions that have a row in the lines
// [first_line, last_line] of such a file. Units that do not name the file are not decoded.
struct lc_indices lc_debug_functions_at(struct lc_debug *debug, const char *file,
                                        uint32_t first_line, uint32_t last_line,
                                        struct lc_arena *arena);
// Likewise, the functions that hold an inlined instance of a function with this name.
struct lc_indices lc_debug_functions_inlining(struct lc_debug *debug, const char *name,
                                              struct lc_arena *arena);
