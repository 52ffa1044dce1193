// libclang shows a macro's definition but not its expansion, so macros are expanded here. Arguments
// are substituted, `#` makes strings, and the result is scanned again. Pasting with ## is left
// undone, as no pragma needs it. After `#define PRAGMA(x) _Pragma(#x)`, the text `PRAGMA(unroll 4)`
// becomes
// `_Pragma("unroll 4")`.
#include "source/ast/tokens.h"

#include "base/text.h"

#include <string.h>

enum { MAX_EXPANSION_DEPTH = 16, MAX_EXPANSION_WORK = 1 << 16 };

struct macro {
  CXCursor definition; // the latest
  bool is_redefined, is_expanding;
};

struct expander {
  struct lc_parse *parse;
  struct lc_arena *arena;
  unsigned depth, work;
};

struct arguments {
  LC_ARRAY_FIELDS(struct lc_tokens);
};

static struct macro *find_macro(struct lc_parse *parse, const char *name) {
  return lc_map_find(parse->macros, name, strlen(name));
}

void lc_macros_define(struct lc_parse *parse, CXCursor definition) {
  const char *name = lc_string_keep(&parse->scratch, clang_getCursorSpelling(definition));
  struct macro *macro =
      lc_map_get(&parse->scratch, &parse->macros, name, strlen(name), sizeof *macro);
  macro->is_redefined = macro->definition.kind == CXCursor_MacroDefinition;
  macro->definition = definition;
}

CXCursor lc_macros_find(struct lc_parse *parse, const char *name) {
  const struct macro *macro = find_macro(parse, name);
  return macro ? macro->definition : clang_getNullCursor();
}

static struct lc_tokens read_range(struct lc_parse *parse, CXSourceRange range,
                                   struct lc_arena *arena) {
  CXToken *raw;
  unsigned count, previous_end = 0, end = lc_location_offset(clang_getRangeEnd(range)).offset;
  clang_tokenize(parse->unit, range, &raw, &count);
  struct lc_tokens tokens = {0};
  for (unsigned i = 0; i < count; i++) {
    struct lc_offset at = lc_location_offset(clang_getTokenLocation(parse->unit, raw[i]));
    if (clang_getTokenKind(raw[i]) == CXToken_Comment || at.offset >= end)
      continue;
    const char *text = lc_string_keep(arena, clang_getTokenSpelling(parse->unit, raw[i]));
    const char *unspliced = lc_skip_blanks(text); // a token may start with a backslash and newline
    LC_PUSH(arena, &tokens, {unspliced, at.offset != previous_end, at});
    previous_end = at.offset + strlen(text);
  }
  clang_disposeTokens(parse->unit, raw, count);
  return tokens;
}

struct lc_tokens lc_tokens_read(struct lc_parse *parse, struct lc_offset from, unsigned to,
                                struct lc_arena *arena) {
  return read_range(parse,
                    clang_getRange(clang_getLocationForOffset(parse->unit, from.file, from.offset),
                                   clang_getLocationForOffset(parse->unit, from.file, to)),
                    arena);
}

char *lc_tokens_join(struct lc_tokens tokens, struct lc_arena *arena) {
  struct lc_strings pieces = {0};
  LC_EACH (token, tokens) {
    if (token->follows_space && pieces.count)
      LC_PUSH(arena, &pieces, " ");
    LC_PUSH(arena, &pieces, token->text);
  }
  return lc_strings_join(arena, &pieces, "");
}

static bool is_at(struct lc_tokens tokens, size_t index, const char *text) {
  return index < tokens.count && strcmp(tokens.items[index].text, text) == 0;
}

// Splits the list that opens at `*index` into at most `limit` items, and moves to its `)`.
static struct arguments split_list(struct lc_arena *arena, struct lc_tokens tokens, size_t *index,
                                   size_t limit) {
  struct arguments list = {0};
  LC_PUSH(arena, &list, {0});
  for (int depth = 0; ++*index < tokens.count;) {
    depth += is_at(tokens, *index, "(") - is_at(tokens, *index, ")");
    if (depth < 0)
      break;
    if (depth == 0 && is_at(tokens, *index, ",") && list.count < limit)
      LC_PUSH(arena, &list, {0});
    else
      LC_PUSH(arena, &LC_LAST(list), tokens.items[*index]);
  }
  return list;
}

static const struct lc_tokens *argument_for(struct arguments parameters, struct arguments arguments,
                                            const char *name) {
  if (strcmp(name, "__VA_ARGS__") == 0)
    name = "...";
  for (size_t i = 0; i < arguments.count; i++)
    if (is_at(parameters.items[i], 0, name))
      return &arguments.items[i];
  return NULL;
}

static void expand(struct expander *expander, struct lc_tokens tokens, struct lc_tokens *output);

// The replacement for the macro that `tokens` names at `*index`, which moves past its arguments.
static struct lc_tokens substitute(struct expander *expander, CXCursor macro,
                                   struct lc_tokens tokens, size_t *index) {
  struct lc_arena *arena = expander->arena;
  struct lc_tokens text = read_range(expander->parse, clang_getCursorExtent(macro), arena);
  struct lc_tokens result = {0};
  struct arguments parameters = {0}, arguments = {0};
  size_t at = 0;
  if (is_at(text, 1, "(") && !text.items[1].follows_space) {
    if (!is_at(tokens, *index + 1, "(")) {
      LC_PUSH(arena, &result, tokens.items[*index]);
      return result;
    }
    at++, ++*index;
    parameters = split_list(arena, text, &at, SIZE_MAX);
    arguments = split_list(arena, tokens, index, parameters.count);
  }
  while (++at < text.count) {
    bool quotes = is_at(text, at, "#") && at + 1 < text.count;
    struct lc_token token = text.items[at += quotes];
    const struct lc_tokens *argument = argument_for(parameters, arguments, token.text);
    size_t first = result.count;
    if (argument && quotes)
      token.text = lc_arena_printf(arena, "\"%s\"", lc_tokens_join(*argument, arena));
    if (argument && !quotes)
      expand(expander, *argument, &result);
    else
      LC_PUSH(arena, &result, token);
    if (first < result.count)
      result.items[first].follows_space = token.follows_space;
  }
  return result;
}

static CXCursor definition_at(struct lc_parse *parse, const struct macro *macro,
                              struct lc_token use) {
  if (!macro->is_redefined)
    return macro->definition;
  CXCursor found = clang_getCursorReferenced(clang_getCursor(
      parse->unit, clang_getLocationForOffset(parse->unit, use.at.file, use.at.offset)));
  bool fits = found.kind == CXCursor_MacroDefinition &&
              lc_string_is_among(clang_getCursorSpelling(found), use.text);
  return fits ? found : macro->definition;
}

static void expand(struct expander *expander, struct lc_tokens tokens, struct lc_tokens *output) {
  expander->depth++;
  for (size_t i = 0; i < tokens.count && ++expander->work < MAX_EXPANSION_WORK; i++) {
    struct lc_token use = tokens.items[i];
    struct macro *macro = find_macro(expander->parse, use.text);
    if (!macro || macro->is_expanding || expander->depth > MAX_EXPANSION_DEPTH) {
      LC_PUSH(expander->arena, output, use);
      continue;
    }
    struct lc_tokens replacement =
        substitute(expander, definition_at(expander->parse, macro, use), tokens, &i);
    LC_EACH (token, replacement)
      token->at = use.at;
    if (replacement.count)
      replacement.items[0].follows_space = use.follows_space;
    macro->is_expanding = true;
    expand(expander, replacement, output);
    macro->is_expanding = false;
  }
  expander->depth--;
}

struct lc_tokens lc_tokens_expand(struct lc_parse *parse, struct lc_tokens tokens,
                                  struct lc_arena *arena) {
  struct lc_tokens output = {0};
  expand(&(struct expander){.parse = parse, .arena = arena}, tokens, &output);
  return output;
}
