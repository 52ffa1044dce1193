#include "render/format/english.h"

#include "base/text.h"

const char *lc_plural(double count) {
  return count == 1 ? "" : "s";
}

const char *lc_wording_list(const struct lc_strings *items, struct lc_arena *arena) {
  if (items->count < 2)
    return items->count ? items->items[0] : "";
  struct lc_strings head = {items->items, items->count - 1, 0};
  return lc_arena_printf(arena, "%s and %s", lc_strings_join(arena, &head, ", "), LC_LAST(*items));
}

const char *lc_wording_optional(const char *format, const char *text, struct lc_arena *arena) {
  return text && *text ? lc_arena_printf(arena, format, text) : "";
}
