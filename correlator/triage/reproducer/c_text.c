// The text is split into its declarations at file scope, and a declaration is kept if a kept one
// uses a name that it declares. No parser is needed, as libclang would refuse some of GCC's
// headers. A name is declared if it stands
//
//   outside all brackets, and before none of * or another name     size_t strlen(const char *);
//   after "(*", within no other brackets                           void (*handler)(int);
//   within the braces of an enum                                   enum { ROWS = 8 };
//
// These rules keep too much rather than too little, and the result is compiled before it is used.
// `static` is taken from the function, which nothing calls now, and from variables, which might
// otherwise be folded to their initial values.
#include "triage/reproducer/c_text.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char suffixes[] = "__attribute__ __asm__ __asm asm";
static const char keywords[] = "__attribute__ __asm__ __asm asm __typeof__ typeof _Alignas struct "
                               "union enum void char short int long float double unsigned const";

struct token {
  char *start;
  size_t length;
};

struct declaration {
  LC_ARRAY(struct token) tokens;
  struct lc_strings declared, used;
  bool has_parameters, is_kept;
};

struct declarations {
  LC_ARRAY_FIELDS(struct declaration);
};

static bool is_word(char character) {
  return isalnum((unsigned char)character) || character == '_' || character == '$' ||
         character & 0x80;
}

static bool is_among(struct token token, const char *words) {
  return lc_words_contain(words, token.start, token.length);
}

// The first at or after `at`, directives aside. Its length is 0 at the end.
static struct token next_token(char *at) {
  while (isspace((unsigned char)*at) || *at == '#')
    at = *at == '#' ? strchrnul(at, '\n') : at + 1;
  char *end = at;
  while (is_word(*end))
    end++;
  if (end == at && (*at == '"' || *at == '\''))
    for (end++; *end && *end != *at; end++)
      end += *end == '\\' && end[1];
  return (struct token){at, end - at + (*end && !is_word(*at))};
}

static void collect_names(struct declaration *declaration, struct lc_arena *arena) {
  int depth = 0;
  bool is_enum = false;
  LC_EACH (token, declaration->tokens) {
    depth += is_among(*token, "( [ {") - is_among(*token, ") ] }");
    is_enum |= !depth && is_among(*token, "enum");
    if (!is_word(*token->start) || is_among(*token, keywords))
      continue;
    struct token next = next_token(token->start + token->length);
    bool is_type = *next.start == '*' || (is_word(*next.start) && !is_among(next, suffixes));
    bool is_pointer = depth == 1 && token >= declaration->tokens.items + 2 &&
                      is_among(token[-2], "(") && is_among(token[-1], "*");
    bool is_enumerator = is_enum && depth == 1 && is_among(token[-1], "{ ,");
    const char *name = lc_arena_strndup(arena, token->start, token->length);
    LC_PUSH(arena, &declaration->used, name);
    if ((!depth && !is_type) || is_pointer || is_enumerator)
      LC_PUSH(arena, &declaration->declared, name);
    declaration->has_parameters |= !depth && *next.start == '(';
  }
}

// A declaration ends with ";", or with the "}" of a function's body.
static struct declarations split(char *source, struct lc_arena *arena) {
  struct declarations all = {0};
  struct declaration current = {0};
  int depth = 0;
  bool is_body = false, is_initialized = false;
  for (struct token token = next_token(source); token.length;
       token = next_token(token.start + token.length)) {
    is_initialized |= !depth && *token.start == '=';
    if (!depth && *token.start == '{') {
      collect_names(&current, arena);
      is_body = current.has_parameters && !is_initialized;
    }
    depth += is_among(token, "( [ {") - is_among(token, ") ] }");
    LC_PUSH(arena, &current.tokens, token);
    if (depth || !(*token.start == ';' || is_body))
      continue;
    collect_names(&current, arena);
    LC_PUSH(arena, &all, current);
    current = (struct declaration){0};
    is_body = is_initialized = false;
  }
  return all;
}

static bool keep_declarations_of(struct declarations *all, const char *root,
                                 struct lc_arena *arena) {
  struct lc_strings needed = {0};
  LC_PUSH(arena, &needed, root);
  for (size_t next = 0; next < needed.count; next++)
    LC_EACH (declaration, *all) {
      if (declaration->is_kept || !lc_strings_contain(&declaration->declared, needed.items[next]))
        continue;
      declaration->is_kept = true;
      LC_EACH (name, declaration->used)
        if (!lc_strings_contain(&needed, *name))
          LC_PUSH(arena, &needed, *name);
    }
  return needed.count > 1;
}

static void make_external(const struct declaration *declaration) {
  LC_EACH (token, declaration->tokens) {
    if (is_among(*token, "{ ="))
      return;
    if (is_among(*token, "static inline __inline __inline__"))
      memset(token->start, ' ', token->length);
  }
}

// With the pragmas between its tokens, which would not compile at file scope.
static void erase(const struct declaration *declaration) {
  if (!declaration->tokens.count)
    return;
  const struct token *last = &LC_LAST(declaration->tokens);
  for (char *at = declaration->tokens.items->start; at < last->start + last->length; at++)
    if (*at != '\n')
      *at = ' ';
}

const char *lc_c_extract(const char *source, const char *function, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  char *text = lc_arena_strdup(arena, source);
  struct declarations all = split(text, &scratch);
  if (!keep_declarations_of(&all, function, &scratch))
    return NULL;
  LC_EACH (declaration, all)
    if (!declaration->is_kept)
      erase(declaration);
    else if (!declaration->has_parameters || lc_strings_contain(&declaration->declared, function))
      make_external(declaration);
  return text;
}
