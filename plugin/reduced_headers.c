// Most of a parse goes into declarations and function bodies that the unit never uses. libclang can
// skip all bodies or none, and no declaration, so the dead tokens are replaced by blanks. That
// keeps every directive, and every other token in its line and column:
//
//   Box(int n) : size(n) { check(); }   becomes   Box(int n) ;
#include "reduced_headers.h"

#include "liveness.h"

static void blank(char *text, const struct lc_outline_token *token) {
  for (char *at = text + token->start; at < text + token->end; at++)
    if (*at != '\n' && *at != '\r')
      *at = ' ';
}

struct lc_header_texts lc_reduced_headers(const struct lc_outline *outline,
                                          struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  const enum lc_liveness *liveness = lc_liveness_of(outline, &scratch);
  char **copies = LC_NEW(&scratch, char *, outline->files.count);
  struct lc_header_texts headers = {0};
  const struct lc_outline_token *blanked = NULL; // last; all tokens of a macro have the same text
  LC_EACH (token, outline->tokens) {
    if (liveness[token - outline->tokens.items] == LC_TOKEN_LIVE)
      continue;
    const struct lc_outline_file *file = &outline->files.items[token->file];
    if (!copies[token->file]) {
      copies[token->file] = lc_arena_copy(arena, file->text, file->size + 1, 1);
      LC_PUSH(arena, &headers, {file->path, {copies[token->file], file->size}});
    }
    if (!blanked || blanked->file != token->file || blanked->start != token->start ||
        blanked->end != token->end)
      blank(copies[token->file], token);
    blanked = token;
  }
  // Only now, as the later tokens of a macro blank the same text.
  LC_EACH (token, outline->tokens)
    if (liveness[token - outline->tokens.items] == LC_TOKEN_STARTS_DEAD_BODY)
      copies[token->file][token->start] = ';';
  return headers;
}
