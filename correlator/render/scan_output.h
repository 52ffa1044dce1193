// The loops that the AST pass found, for `loopcorr scan`.
#pragma once

#include "render/format/terminal.h"
#include "source/loop.h"

// The loops of all units, each once, ordered by file and position.
void lc_print_scan(const struct lc_terminal *terminal, const struct lc_source_unit *loops);
void lc_json_print_scan(FILE *file, const struct lc_source_unit *loops);
