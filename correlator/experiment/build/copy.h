// A copy of a project that does not lead back to it, by a link or by a path in one of its files.
#pragma once

#include "experiment/build/path_map.h"
#include "experiment/workspace.h"

// Makes `tree`. `map` has the spellings of `project` itself, and gains what links lead to.
LC_MUST_CHECK struct lc_error *lc_copy_project(struct lc_workspace *workspace, const char *project,
                                               const char *tree, struct lc_path_map *map);
// Makes a command's or a script's paths lead into the copy.
LC_MUST_CHECK struct lc_error *lc_copy_redirect(const struct lc_workspace *workspace,
                                                const struct lc_path_map *map, const char **text,
                                                struct lc_arena *arena);
// Copies a file or a folder, with its times and the links within it.
LC_MUST_CHECK struct lc_error *lc_copy_to(struct lc_workspace *workspace, const char *from,
                                          const char *to);
// Makes a file look stale. Deleting it would lose what no rule makes.
void lc_backdate(const char *path);
