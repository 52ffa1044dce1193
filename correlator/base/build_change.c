#include "base/build_change.h"

#include <string.h>

static const char AND[] = ", and ";

bool lc_build_change_is_empty(struct lc_build_change change) {
  return !change.edit && !change.flags && !change.pragma && !change.without;
}

bool lc_build_change_is_flags_only(struct lc_build_change change) {
  return (change.flags || change.without) && !change.edit && !change.pragma;
}

static const char *joined(const char *first, const char *separator, const char *second,
                          struct lc_arena *arena) {
  if (!first)
    return second;
  if (!second || strcmp(first, second) == 0)
    return first;
  return lc_arena_printf(arena, "%s%s%s", first, separator, second);
}

struct lc_build_change lc_build_change_join(struct lc_build_change first,
                                            struct lc_build_change second, struct lc_arena *arena) {
  struct lc_build_change both = second.pragma ? second : first;
  both.edit = joined(first.edit, AND, second.edit, arena);
  both.flags = joined(first.flags, " ", second.flags, arena);
  both.without = second.without ? second.without : first.without;
  return both;
}

struct lc_build_change lc_build_change_copy(struct lc_build_change change, struct lc_arena *arena) {
  change.edit = lc_arena_strdup(arena, change.edit);
  change.flags = lc_arena_strdup(arena, change.flags);
  change.pragma = lc_arena_strdup(arena, change.pragma);
  change.without = lc_arena_strdup(arena, change.without);
  change.at.file = lc_arena_strdup(arena, change.at.file);
  return change;
}

const char *lc_build_change_text(struct lc_build_change change, struct lc_arena *arena) {
  if (change.without && change.flags)
    change.flags = lc_arena_printf(arena, "%s for %s", change.flags, change.without);
  else if (change.without)
    change.flags = lc_arena_printf(arena, "no %s", change.without);
  return joined(joined(change.edit, AND, change.flags, arena), AND, change.pragma, arena);
}
