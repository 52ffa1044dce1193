// Finds what a flag that the AST pass was not given could have changed. This is a taint analysis.
//
// Text is conditional when it stands under an #if that tests a macro which a flag could define: one
// that the sources never define, or only give a default. A loop depends on such text through the
// macros that it uses, and through the declarations of its variables and their types.
//
//   #ifndef N
//   #define N 64
//   #endif
//   for (i = 0; i < N; i++) ...
//
// The build may have had -DN=8, so this loop's limit and trip count are unknown. Where -f and -m
// flags may be missing too, the same holds for text that tests a macro which they define, such as
// __AVX2__, and for any size that -fshort-enums or -fpack-struct would change.
#include "source/ast/macro_dependence.h"

#include "base/text.h"
#include "source/ast/tokens.h"
#include "source/spelling.h"

#include <ctype.h>
#include <string.h>

enum { MAX_DEPTH = 8, MAX_WORK = 1 << 14 };

static const char feature_macros[] =
    "__AVX* __SSE3* __SSSE3* __SSE4* __FMA* __BMI* __F16C* __POPCNT* __LZCNT* __AMX* "
    "__ARM_FEATURE* __ARM_ARCH* __znver* __FAST_MATH* __FINITE_MATH* __FP_FAST* __NO_MATH_ERRNO* "
    "__OPTIMIZE* __NO_INLINE* __CHAR_UNSIGNED* __STRICT_ANSI* __PIC* __pic* __PIE* __pie* "
    "__SANITIZE* __EXCEPTIONS* _OPENMP* _REENTRANT*";

// Names that start with two underscores are the compiler's, and so are a few with one.
static bool is_user_macro(const char *word) {
  return isalpha((unsigned char)word[*word == '_']) &&
         !lc_text_matches(word,
                          "defined _OPENMP* _WIN* _MSC* _M_* _AIX* _CRAY* _ARCH* _LP64* _Pragma*");
}

// Whether a missing flag could change the macro that an #if at `test` asks about. A definition
// later in the same file is a default, unless it is an include guard, which is defined as nothing.
static bool may_differ(struct lc_parse *parse, const char *word, struct lc_offset test) {
  if (lc_text_matches(word, feature_macros))
    return parse->features_guessed;
  if (!parse->macros_guessed || !is_user_macro(word))
    return false;
  CXCursor macro = lc_macros_find(parse, word);
  if (clang_Cursor_isNull(macro))
    return true;
  struct lc_text_span defined = lc_cursor_span(macro);
  bool is_guard =
      defined.end == defined.start.offset + strlen(word) || lc_text_equal(strstr(word, "_H"), "_H");
  return clang_File_isEqual(defined.start.file, test.file) && defined.start.offset > test.offset &&
         !is_guard;
}

static bool condition_may_differ(struct lc_parse *parse, const char *condition,
                                 struct lc_offset test) {
  LC_SCRATCH(scratch);
  while (*condition && !strchr("\r\n/", *condition)) {
    size_t length = lc_word_length(condition);
    if (length && may_differ(parse, lc_arena_strndup(&scratch, condition, length), test))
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
        condition_may_differ(parse, word + lc_word_length(word), at)) {
      open_depth = depth;
      start = at.offset;
    } else if (strncmp(word, "endif", 5) == 0 && depth) {
      if (depth == open_depth) {
        LC_PUSH(&parse->scratch, &parse->conditional, {{file, start}, at.offset});
        open_depth = 0;
      }
      depth--;
    }
  }
}

// A span that holds the loop as well was compiled, or there would be no loop to ask about.
static bool is_conditional(const struct lc_loop_syntax *syntax, CXCursor cursor) {
  struct lc_offset at = lc_cursor_span(cursor).start;
  LC_EACH (span, syntax->parse->conditional)
    if (lc_span_contains(*span, at))
      return !lc_span_contains(*span, lc_location_offset(lc_node_start(syntax->loop)));
  return false;
}

struct search {
  const struct lc_loop_syntax *syntax;
  unsigned work;
};

// A -D flag that is itself a guess tells that the macro is defined, but not as what.
static bool has_guessed_value(const struct lc_parse *parse, CXCursor macro, const char *name) {
  return parse->macros_guessed && !lc_cursor_span(macro).start.file && is_user_macro(name);
}

static bool uses_dependent_macro(struct search *search, CXCursor cursor, unsigned depth) {
  struct lc_parse *parse = search->syntax->parse;
  struct lc_offset start = lc_cursor_span(cursor).start, end = lc_cursor_end(parse, cursor);
  if (!clang_File_isEqual(start.file, end.file) || depth > MAX_DEPTH)
    return false;
  LC_SCRATCH(scratch);
  const char *text = lc_offset_text(parse, start);
  size_t skipped = cursor.kind == CXCursor_MacroDefinition ? lc_word_length(text) : 0;
  for (size_t at = skipped, length; start.offset + at < end.offset && text[at];
       at += LC_MAX(length, 1)) {
    length = lc_word_length(text + at);
    const char *word = length ? lc_arena_strndup(&scratch, text + at, length) : "";
    CXCursor macro = lc_macros_find(parse, word);
    if (!clang_Cursor_isNull(macro) &&
        (++search->work > MAX_WORK || is_conditional(search->syntax, macro) ||
         has_guessed_value(parse, macro, word) || uses_dependent_macro(search, macro, depth + 1)))
      return true;
  }
  return false;
}

static bool is_dependent(void *search, CXCursor declaration) {
  return clang_isDeclaration(declaration.kind) &&
         !clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)) &&
         (is_conditional(((struct search *)search)->syntax, declaration) ||
          (declaration.kind != CXCursor_ClassDecl && uses_dependent_macro(search, declaration, 0)));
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

// Whether -fshort-enums or -fpack-struct would make the type smaller. That holds for a plain
// enumeration, a structure with padding, and whatever contains either.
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
static bool steps_over_shrinkable(const struct lc_loop_syntax *syntax) {
  for (uint32_t i = syntax->loop->index; i < syntax->loop->end; i++) {
    const struct lc_node *node = syntax->tree->nodes.items[i];
    CXType type = lc_node_type(node);
    bool is_element = node->op == LC_AST_OP_SUBSCRIPT || node->op == LC_AST_OP_DEREFERENCE ||
                      node->op == LC_AST_OP_CALL || node == syntax->element;
    bool moves = node->kind == CXCursor_UnaryOperator || node->kind == CXCursor_BinaryOperator ||
                 node->kind == CXCursor_CompoundAssignOperator;
    if ((is_element && can_shrink(type)) ||
        (moves && type.kind == CXType_Pointer && can_shrink(clang_getPointeeType(type))))
      return true;
  }
  return false;
}

struct lc_macro_dependence lc_macro_dependence_about(const struct lc_loop_syntax *syntax) {
  const struct lc_parse *parse = syntax->parse;
  struct lc_macro_dependence dependence = {
      .types = parse->macros_guessed && parse->features_guessed && steps_over_shrinkable(syntax)};
  struct search search = {.syntax = syntax};
  if (!parse->conditional.count && !parse->macros_guessed)
    return dependence;
  dependence.constants = uses_dependent_macro(&search, syntax->loop->cursor, 0);
  for (uint32_t i = syntax->loop->index; i < syntax->loop->end && !dependence.constants; i++) {
    const struct lc_node *node = syntax->tree->nodes.items[i];
    if (node->kind != CXCursor_DeclRefExpr && node->kind != CXCursor_MemberRefExpr)
      continue;
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    bool is_number = lc_node_type_class(node) == LC_TYPE_CLASS_INTEGER;
    if (is_number)
      dependence.constants |= is_dependent(&search, declaration);
    else if (node->variable && lc_node_type_class(node) != LC_TYPE_CLASS_FLOAT && !dependence.types)
      dependence.types =
          is_dependent(&search, declaration) ||
          lc_type_depends_on(clang_getCursorType(declaration), is_dependent, &search);
  }
  return dependence;
}
