// The loops that the AST pass found, for `loopcorr scan`.
#pragma once

#include "render/format/terminal.h"
#include "source/loop.h"

// The loops of all units, each once, ordered by file and position.
void lc_render_scan_text(const struct lc_terminal *terminal, const struct lc_source_unit *loops);
void lc_render_scan_json(FILE *file, const struct lc_source_unit *loops);
