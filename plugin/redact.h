// Takes out of a unit what its object must not hold.
#pragma once

#include "source/loop.h"

// Comments always go. Without `keep_text`, so do the lines of source and the names of variables.
void lc_source_unit_redact(struct lc_source_unit *unit, bool keep_text, struct lc_arena *arena);
