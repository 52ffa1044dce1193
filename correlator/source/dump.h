// --debug=source: a unit's loop statements, with their accesses, pragmas and decisions.
#pragma once

#include "source/loop.h"

#include <stdio.h>

// `unit` is NULL if nothing is known of it.
void lc_source_unit_dump(FILE *file, const struct lc_source_unit *unit);
