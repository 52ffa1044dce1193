// The reproducer must be read by the clang that has the regression, and no clang reads the IR of a
// later LLVM, such as the one that loopcorr links. llvm-extract is often not installed. But every
// version prints a module alike: a variable or a declaration takes one line, a definition ends with
// a line "}", and a global is referred to as @name. So extraction is a search for what is
// reachable:
//
//   @table = internal global [8 x i32] zeroinitializer       kept, and made external
//   define internal i32 @sum() { ... @table ... }            the root; made external
//   define i32 @main() { ... @sum ... @table ... }           dropped
//
// An internal variable that only dropped functions write would be folded to its initial value, and
// an internal function that nothing calls would be deleted. Hence both become external.
#include "triage/reproducer/ir_text.h"

#include "base/text.h"

#include <regex.h>
#include <string.h>

static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789$._-";

// A global's text, or a line between globals.
struct entity {
  const char *symbol; // NULL for such a line
  const char *text;
  bool is_reached;
};

struct entities {
  LC_ARRAY_FIELDS(struct entity);
};

// Finds the next @name outside strings, and moves `*text` past it. NULL if there is none.
static const char *next_global(const char **text, struct lc_arena *arena) {
  for (const char *at = *text; (at = strpbrk(at, "@\"")); at++) {
    if (*at == '"') {
      at = strchr(at + 1, '"');
      if (!at)
        return NULL;
      continue;
    }
    bool is_quoted = at[1] == '"';
    const char *name = at + 1 + is_quoted;
    size_t length = is_quoted ? strcspn(name, "\"") : strspn(name, name_characters);
    *text = name + length + (is_quoted && name[length]);
    return lc_arena_strndup(arena, name, length);
  }
  return NULL;
}

static struct entities split(const char *module, struct lc_arena *arena) {
  struct entities entities = {0};
  for (const char *at = module, *end; *at; at = end + (*end != '\0')) {
    const char *closing = lc_text_starts_with(at, "define ") ? strstr(at, "\n}\n") : NULL;
    end = closing ? closing + strlen("\n}") : strchrnul(at, '\n');
    struct entity entity = {.text = lc_arena_strndup(arena, at, end - at)};
    const char *rest = entity.text;
    if (closing || *at == '@' || lc_text_starts_with(at, "declare "))
      entity.symbol = next_global(&rest, arena);
    LC_PUSH(arena, &entities, entity);
  }
  return entities;
}

static bool is_definition(const struct entity *entity) {
  return entity->symbol && lc_text_starts_with(entity->text, "define ");
}

bool lc_ir_defines(const char *module, const char *symbol) {
  LC_SCRATCH(scratch);
  struct entities entities = split(module, &scratch);
  LC_EACH (entity, entities)
    if (is_definition(entity) && lc_text_equal(entity->symbol, symbol))
      return true;
  return false;
}

const char *lc_ir_function_at(const char *module, struct lc_position at, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct entities entities = split(module, &scratch);
  const char *pattern =
      lc_arena_printf(&scratch, "!DILocation(line: %u, column: %u,", at.line, at.column);
  LC_EACH (location, entities) {
    if (*location->text != '!' || !strstr(location->text, pattern))
      continue;
    int length = (int)strcspn(location->text, " ");
    const char *last = lc_arena_printf(&scratch, "!dbg %.*s\n", length, location->text);
    const char *inner = lc_arena_printf(&scratch, "!dbg %.*s,", length, location->text);
    LC_EACH (entity, entities)
      if (is_definition(entity) && (strstr(entity->text, last) || strstr(entity->text, inner)))
        return lc_arena_strdup(arena, entity->symbol);
  }
  return NULL;
}

// Replaces each match of an extended regular expression, in which ^ and $ match at every line.
static const char *replace_all(const char *text, const char *pattern, const char *replacement,
                               struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  regex_t expression;
  lc_check_allocation(regcomp(&expression, pattern, REG_EXTENDED | REG_NEWLINE) ? NULL
                                                                                : &expression);
  struct lc_strings kept = {0};
  regoff_t start = 0, size = (regoff_t)strlen(text);
  for (regmatch_t match = {0, size}; !regexec(&expression, text, 1, &match, REG_STARTEND);
       match = (regmatch_t){start, size}) {
    LC_PUSH(&scratch, &kept, lc_arena_strndup(&scratch, text + start, match.rm_so - start));
    start = match.rm_eo;
  }
  LC_PUSH(&scratch, &kept, text + start);
  regfree(&expression);
  return lc_strings_join(arena, &kept, replacement);
}

static int compare_symbols(const void *a, const void *b) {
  return strcmp((*(struct entity *const *)a)->symbol, (*(struct entity *const *)b)->symbol);
}

static void mark_reached(struct entities *entities, const char *root, struct lc_arena *arena) {
  LC_ARRAY(struct entity *) globals = {0};
  LC_EACH (entity, *entities)
    if (entity->symbol)
      LC_PUSH(arena, &globals, entity);
  LC_SORT(globals, compare_symbols);
  struct lc_strings worklist = {0};
  LC_PUSH(arena, &worklist, root);
  while (worklist.count) {
    const struct entity *key = &(struct entity){.symbol = worklist.items[--worklist.count]};
    struct entity **found =
        (struct entity **)LC_SEARCH(globals, (const void *)&key, compare_symbols);
    if (!found || (*found)->is_reached)
      continue;
    (*found)->is_reached = true;
    const char *rest = (*found)->text;
    for (const char *symbol; (symbol = next_global(&rest, arena));)
      LC_PUSH(arena, &worklist, symbol);
  }
}

static const char *made_external(const struct entity *entity, bool is_root,
                                 struct lc_arena *arena) {
  if (is_root) {
    const char *text =
        replace_all(entity->text, "^define (internal|private) ", "define dso_local ", arena);
    return replace_all(text, "^define (linkonce|linkonce_odr|available_externally) ",
                       "define weak_odr ", arena);
  }
  const char *linkage = *entity->text == '@' ? strstr(entity->text, " = internal ") : NULL;
  if (!linkage ||
      lc_text_matches(linkage, "?=?internal?constant* ?=?internal?*unnamed_addr?constant*"))
    return entity->text;
  return lc_arena_printf(arena, "%.*s = dso_local %s", (int)(linkage - entity->text), entity->text,
                         linkage + strlen(" = internal "));
}

const char *lc_ir_extract(const char *module, const char *symbol, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct entities entities = split(module, &scratch);
  mark_reached(&entities, symbol, &scratch);
  struct lc_strings kept = {0};
  LC_EACH (entity, entities)
    if (entity->is_reached)
      LC_PUSH(&scratch, &kept,
              made_external(entity, lc_text_equal(entity->symbol, symbol), &scratch));
    else if (!entity->symbol && !lc_text_starts_with(entity->text, "module asm"))
      LC_PUSH(&scratch, &kept, entity->text);
  LC_PUSH(&scratch, &kept, "");
  return replace_all(lc_strings_join(&scratch, &kept, "\n"), "@main\\(", "@" LC_RENAMED_MAIN "(",
                     arena);
}

const char *lc_ir_without_cpu(const char *module, struct lc_arena *arena) {
  return replace_all(module, " \"(target-cpu|target-features|tune-cpu)\"=\"[^\"]*\"", "", arena);
}

// LLVM strips debug info of an unknown version, and the version is among the module's flags.
const char *lc_ir_without_debug_info(const char *module, struct lc_arena *arena) {
  return replace_all(module, "^!llvm\\.(module\\.flags|ident|linker\\.options) = .*\n", "", arena);
}

const char *lc_ir_without_comments(const char *module, struct lc_arena *arena) {
  const char *text = replace_all(module, "^(;|source_filename = ).*\n|  +; preds = .*", "", arena);
  return replace_all(text + strspn(text, "\n"), "\n\n\n+", "\n\n", arena);
}
