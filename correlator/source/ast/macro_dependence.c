// Text is open to doubt when it stands under an #if that tests a macro which the sources do not
// settle: one that is never defined, or only given a default there. A loop inherits the doubt
// through the macros that it uses and through the declarations of its variables and their types.
// Where features may be missing too, so is text that tests a macro which they define, such as
// __AVX2__, and any size that -fshort-enums or -fpack-struct would change.
#include "source/ast/macro_dependence.h"

#include "base/text.h"
#include "source/ast/tokens.h"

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

static bool starts_with_any(const char *word, size_t length, const char *prefixes) {
  while (length && !lc_words_contain(prefixes, word, length))
    length--;
  return length;
}

static bool is_set_by_feature(const char *word, size_t length) {
  return starts_with_any(word, length,
                         "__AVX __SSE3 __SSSE3 __SSE4 __FMA __BMI __F16C __POPCNT __LZCNT __AMX "
                         "__ARM_FEATURE __ARM_ARCH __znver __FAST_MATH __FINITE_MATH __FP_FAST "
                         "__NO_MATH_ERRNO __OPTIMIZE __NO_INLINE __CHAR_UNSIGNED __STRICT_ANSI "
                         "__PIC __pic __PIE __pie __SANITIZE __EXCEPTIONS _OPENMP _REENTRANT");
}

// Names that start with two underscores are the compiler's, and so are a few with one.
static bool can_be_given(const char *word, size_t length) {
  if (*word == '_')
    return isalpha((unsigned char)word[1]) &&
           !starts_with_any(word, length, "_OPENMP _WIN _MSC _M_ _AIX _CRAY _ARCH _LP64 _Pragma");
  return isalpha((unsigned char)*word) && !lc_words_contain("defined", word, length);
}

// An include guard is defined as nothing.
static bool is_unsettled(struct lc_parse *parse, const char *word, size_t length,
                         struct lc_offset test) {
  if (is_set_by_feature(word, length))
    return parse->features_guessed;
  if (!parse->macros_guessed || !can_be_given(word, length))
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

void lc_macro_dependence_add_file(struct lc_parse *parse, CXFile file) {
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

// A -D flag that is itself a guess tells that the macro is defined, but not as what.
static bool has_guessed_value(const struct lc_parse *parse, CXCursor macro, const char *name,
                              size_t length) {
  return parse->macros_guessed && !start_of(macro).file && can_be_given(name, length);
}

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
         has_guessed_value(parse, macro, text + at, length) ||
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

struct fields {
  long long bytes;
  bool can_shrink;
};

static bool can_shrink(CXType type);

static enum CXVisitorResult add_field(CXCursor field, CXClientData data) {
  struct fields *fields = data;
  fields->bytes += clang_Type_getSizeOf(clang_getCursorType(field));
  fields->can_shrink |= can_shrink(clang_getCursorType(field));
  return CXVisit_Continue;
}

// By -fshort-enums or -fpack-struct: a plain enumeration, a structure with padding, or what holds
// either.
static bool can_shrink(CXType type) {
  type = clang_getCanonicalType(type);
  while (type.kind == CXType_ConstantArray)
    type = clang_getArrayElementType(type);
  CXCursor declaration = clang_getTypeDeclaration(type);
  if (type.kind == CXType_Enum)
    return clang_Type_getSizeOf(type) == 4 && !clang_EnumDecl_isScoped(declaration);
  if (type.kind != CXType_Record || declaration.kind == CXCursor_UnionDecl ||
      clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)) ||
      clang_Type_getSizeOf(type) <= 1)
    return false;
  struct fields fields = {0};
  clang_Type_visitFields(type, add_field, &fields);
  return fields.can_shrink || fields.bytes != clang_Type_getSizeOf(type);
}

// Only the size of what the loop steps over matters, and not that of a structure that it consults.
static bool steps_over_shrinkable(const struct lc_loop_syntax *body) {
  for (uint32_t i = body->loop->index; i < body->loop->end; i++) {
    const struct lc_node *node = body->tree->nodes.items[i];
    CXType type = lc_node_type(node);
    bool is_element = node->op == LC_AST_OP_SUBSCRIPT || node->op == LC_AST_OP_DEREFERENCE ||
                      node->op == LC_AST_OP_CALL || node == body->element;
    bool moves = node->kind == CXCursor_UnaryOperator || node->kind == CXCursor_BinaryOperator ||
                 node->kind == CXCursor_CompoundAssignOperator;
    if ((is_element && can_shrink(type)) ||
        (moves && type.kind == CXType_Pointer && can_shrink(clang_getPointeeType(type))))
      return true;
  }
  return false;
}

struct lc_macro_dependence lc_macro_dependence_about(const struct lc_loop_syntax *body) {
  const struct lc_parse *parse = body->parse;
  struct lc_macro_dependence doubts = {.types = parse->macros_guessed && parse->features_guessed &&
                                                steps_over_shrinkable(body)};
  struct search search = {.body = body};
  if (!parse->doubtful.count && !parse->macros_guessed)
    return doubts;
  doubts.constants = uses_doubtful_macro(&search, body->loop->cursor, 0);
  for (uint32_t i = body->loop->index; i < body->loop->end && !doubts.constants; i++) {
    const struct lc_node *node = body->tree->nodes.items[i];
    if (node->kind != CXCursor_DeclRefExpr && node->kind != CXCursor_MemberRefExpr)
      continue;
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    bool is_number = lc_node_type_class(node) == LC_TYPE_CLASS_INTEGER;
    if (is_number)
      doubts.constants |= is_declared_in_doubt(&search, declaration);
    else if (node->variable && lc_node_type_class(node) != LC_TYPE_CLASS_FLOAT && !doubts.types)
      doubts.types =
          is_declared_in_doubt(&search, declaration) ||
          lc_type_depends_on(clang_getCursorType(declaration), is_declared_in_doubt, &search);
  }
  return doubts;
}
