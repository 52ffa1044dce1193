// Source text and names, less what tells of their author or of the machine that built them.
#pragma once

#include "base/arena.h"

// Also without the blanks at its end. The line may start or end within a comment.
const char *lc_line_without_comments(const char *line, struct lc_arena *arena);
// clang names a type that has no name by its place, whatever prefix map is given:
// "(unnamed struct at /home/me/grid.cpp:2:3)::fill" gives "(unnamed struct)::fill".
const char *lc_name_without_paths(const char *name, struct lc_arena *arena);
