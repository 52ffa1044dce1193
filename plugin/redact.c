#include "redact.h"

#include "base/text.h"
#include "source/spelling.h"

#include <string.h>

static bool is_number_or_keyword(const char *text, size_t length) {
  return strspn(text, "0123456789 ,") >= length ||
         lc_words_contain("enable disable full assume_safety static dynamic guided", text, length);
}

// "#pragma omp for private(i, j) collapse(2)" gives "#pragma omp for private(...) collapse(2)".
static const char *without_variables(const char *pragma, struct lc_arena *arena) {
  struct lc_strings pieces = {0};
  for (const char *open; (open = strchr(pragma, '('));) {
    const char *inside = open + 1, *close = lc_closing_parenthesis(open);
    bool stays = is_number_or_keyword(inside, close - inside);
    LC_PUSH(arena, &pieces, lc_arena_strndup(arena, pragma, (stays ? close : inside) - pragma));
    LC_PUSH(arena, &pieces, stays ? "" : "...");
    pragma = close;
  }
  LC_PUSH(arena, &pieces, pragma);
  return lc_strings_join(arena, &pieces, "");
}

static void drop_text(struct lc_source_loop *loop, struct lc_arena *arena) {
  loop->text = NULL;
  if (loop->counter)
    loop->counter = "";
  LC_EACH (access, loop->accesses)
    access->array = NULL;
  LC_EACH (pragma, loop->pragmas)
    pragma->text = without_variables(pragma->text, arena);
  LC_EACH (instantiation, loop->instantiations)
    drop_text(instantiation, arena);
}

void lc_source_unit_redact(struct lc_source_unit *unit, bool keep_text, struct lc_arena *arena) {
  LC_EACH (loop, unit->loops) {
    if (!keep_text)
      drop_text(loop, arena);
    else if (loop->text)
      loop->text = lc_line_without_comments(loop->text, arena);
    // GVN prints types, whose names may hold a lambda's.
    LC_EACH (decision, loop->decisions)
      decision->message = lc_name_without_paths(decision->message, arena);
  }
}
