// Text is open to doubt when it stands under an #if that tests a macro which the sources do not
// settle: one that is never defined, or only given a default there. A loop inherits the doubt
// through the macros that it uses and through the declarations of its variables and their types.
#include "source/front/doubts.h"

#include "source/front/tokens.h"

#include <ctype.h>

enum { MAX_DEPTH = 8, MAX_WORK = 1 << 14 };

static size_t word_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_')
    length++;
  return length;
}

static CXCursor macro_named(struct lc_parse *parse, const char *word, size_t length) {
  LC_SCRATCH(scratch);
  return lc_macros_find(parse, lc_arena_strndup(&scratch, word, length));
}

static struct lc_offset start_of(CXCursor cursor) {
  return lc_location_offset(clang_getRangeStart(clang_getCursorExtent(cursor)));
}

// Names that start with an underscore are the compiler's. An include guard is defined as nothing.
static bool is_unsettled(struct lc_parse *parse, const char *word, size_t length,
                         struct lc_offset test) {
  if (!isalpha((unsigned char)*word) || (length == 7 && strncmp(word, "defined", length) == 0))
    return false;
  CXCursor macro = macro_named(parse, word, length);
  if (clang_Cursor_isNull(macro))
    return true;
  struct lc_offset defined = start_of(macro);
  unsigned end = lc_location_offset(clang_getRangeEnd(clang_getCursorExtent(macro))).offset;
  bool is_guard =
      end == defined.offset + length || memmem(word, length, "_H", 2) == word + length - 2;
  return clang_File_isEqual(defined.file, test.file) && defined.offset > test.offset && !is_guard;
}

static bool tests_unsettled(struct lc_parse *parse, const char *condition, struct lc_offset test) {
  while (*condition && !strchr("\r\n/", *condition)) {
    size_t length = word_length(condition);
    if (length && is_unsettled(parse, condition, length, test))
      return true;
    condition += LC_MAX(length, 1);
  }
  return false;
}

void lc_doubts_add_file(struct lc_parse *parse, CXFile file) {
  const char *text = lc_offset_text(parse, (struct lc_offset){file, 0});
  unsigned depth = 0, open_depth = 0, start = 0;
  for (const char *line = text; *(line += strspn(line, " \t\r\n")); line += strcspn(line, "\r\n")) {
    if (*line != '#')
      continue;
    struct lc_offset at = {file, line - text};
    const char *word = line + 1 + strspn(line + 1, " \t");
    depth += strncmp(word, "if", 2) == 0;
    if (!open_depth && (strncmp(word, "if", 2) == 0 || strncmp(word, "elif", 4) == 0) &&
        tests_unsettled(parse, word + word_length(word), at)) {
      open_depth = depth;
      start = at.offset;
    } else if (strncmp(word, "endif", 5) == 0 && depth) {
      if (depth == open_depth) {
        LC_PUSH(&parse->scratch, &parse->doubtful, {{file, start}, at.offset});
        open_depth = 0;
      }
      depth--;
    }
  }
}

// A span that holds the loop as well was compiled, or there would be no loop to ask about.
static bool is_doubtful(const struct lc_loop_syntax *body, CXCursor cursor) {
  struct lc_offset at = start_of(cursor), loop = lc_location_offset(lc_node_start(body->loop));
  LC_EACH (span, body->parse->doubtful)
    if (span->start.offset <= at.offset && at.offset < span->end &&
        clang_File_isEqual(span->start.file, at.file))
      return !(span->start.offset <= loop.offset && loop.offset < span->end &&
               clang_File_isEqual(at.file, loop.file));
  return false;
}

struct search {
  const struct lc_loop_syntax *body;
  unsigned work;
};

static bool uses_doubtful_macro(struct search *search, CXCursor cursor, unsigned depth) {
  struct lc_parse *parse = search->body->parse;
  struct lc_offset start = start_of(cursor);
  struct lc_offset end =
      lc_node_finish(parse, &(struct lc_node){.cursor = cursor, .kind = cursor.kind});
  if (!clang_File_isEqual(start.file, end.file) || depth > MAX_DEPTH)
    return false;
  const char *text = lc_offset_text(parse, start);
  size_t skipped = cursor.kind == CXCursor_MacroDefinition ? word_length(text) : 0;
  for (size_t at = skipped, length; start.offset + at < end.offset && text[at];
       at += LC_MAX(length, 1)) {
    length = word_length(text + at);
    CXCursor macro = length ? macro_named(parse, text + at, length) : clang_getNullCursor();
    if (!clang_Cursor_isNull(macro) &&
        (++search->work > MAX_WORK || is_doubtful(search->body, macro) ||
         uses_doubtful_macro(search, macro, depth + 1)))
      return true;
  }
  return false;
}

static bool is_declared_in_doubt(void *search, CXCursor declaration) {
  return clang_isDeclaration(declaration.kind) &&
         !clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)) &&
         (is_doubtful(((struct search *)search)->body, declaration) ||
          (declaration.kind != CXCursor_ClassDecl && uses_doubtful_macro(search, declaration, 0)));
}

struct lc_doubts lc_doubts_about(const struct lc_loop_syntax *body) {
  struct lc_doubts doubts = {0};
  struct search search = {.body = body};
  if (!body->parse->doubtful.count)
    return doubts;
  doubts.constants = uses_doubtful_macro(&search, body->loop->cursor, 0);
  for (uint32_t i = body->loop->index; i < body->loop->end && !doubts.constants; i++) {
    const struct lc_node *node = body->tree->nodes.items[i];
    if (node->kind != CXCursor_DeclRefExpr && node->kind != CXCursor_MemberRefExpr)
      continue;
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    bool is_number = lc_node_shape(node) == LC_SHAPE_INTEGER;
    if (is_number)
      doubts.constants |= is_declared_in_doubt(&search, declaration);
    else if (node->variable && lc_node_shape(node) != LC_SHAPE_FLOAT && !doubts.types)
      doubts.types =
          is_declared_in_doubt(&search, declaration) ||
          lc_type_depends_on(clang_getCursorType(declaration), is_declared_in_doubt, &search);
  }
  return doubts;
}
