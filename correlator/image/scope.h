// A node of the inline tree.
#pragma once

#include "base/position.h"
#include "base/unit.h"

// A function as compiled out of line, or one inlined instance of a function. Equal scopes are one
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
