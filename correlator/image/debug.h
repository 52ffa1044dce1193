// An image's DWARF: for each address, its source position and the functions inlined there. A
// unit's tables are built on first use and never change afterwards; any thread may ask.
#pragma once

#include "base/position.h"
#include "base/unit.h"
#include "image/image.h"

struct lc_debug;

// A function as compiled out of line, or one inlined copy of a function. Equal scopes are one
// object, so the pointer identifies an instance.
struct lc_scope {
  const struct lc_scope *caller; // NULL for the out-of-line function
  struct lc_position call;       // where `caller` calls it
  const char *name;              // NULL if DWARF has lines only
  const char *linkage_name;      // `name` where the language does not mangle
  struct lc_position declared;   // unknown for GCC's lambdas, and with clang's line tables only
  // The compiler wrote it, or it is an intrinsic's wrapper. Never a lambda or an OpenMP region.
  bool is_artificial;
  // The unit that its source was compiled in. Under LTO that may differ from its caller's.
  const struct lc_unit *unit;
};

struct lc_location {
  struct lc_position at; // line 0 where the compiler gave none
  uint32_t discriminator;
  bool is_statement;
  const struct lc_scope *scope; // the innermost; NULL if there is no DWARF for the address
};

// A row of the line table. GCC puts several at one address when a statement left no code of its
// own; such rows have an empty range.
struct lc_line_row {
  struct lc_range range;
  struct lc_position at;
  bool is_statement;
};

struct lc_line_rows {
  LC_ARRAY_FIELDS(struct lc_line_row);
};

// The image's own. Never NULL: with no usable DWARF every location is unknown, and the first call
// leaves a note that names the cause.
struct lc_debug *lc_image_debug(struct lc_image *image);

bool lc_debug_is_present(const struct lc_debug *debug);
struct lc_location lc_debug_locate(struct lc_debug *debug, uint64_t address);
// The rows that start within `range`, in the line program's order.
struct lc_line_rows lc_debug_rows(struct lc_debug *debug, struct lc_range range,
                                  struct lc_arena *arena);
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
// Likewise, the functions that hold an inlined copy of a function with this name.
struct lc_indices lc_debug_functions_inlining(struct lc_debug *debug, const char *name,
                                              struct lc_arena *arena);
