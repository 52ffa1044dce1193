// Before version 17 libclang does not name a node's operator, so it
// is read from the text between the operands; within a macro that fails, and the answer is the
// most cautious one that the tree allows.
#include "source/ast/operators.h"

#include "base/text.h"
#include "source/ast/locations.h"
#include "source/ast/types.h"

#include <string.h>

static const struct {
  const char *spellings;
  enum lc_operator binary, unary;
} operators[] = {
    {"+", LC_AST_OP_ADD, LC_AST_OP_OTHER},
    {"-", LC_AST_OP_SUBTRACT, LC_AST_OP_NEGATE},
    {"*", LC_AST_OP_MULTIPLY, LC_AST_OP_DEREFERENCE},
    {"&", LC_AST_OP_OTHER, LC_AST_OP_ADDRESS},
    {"<<", LC_AST_OP_SHIFT_LEFT, LC_AST_OP_NONE},
    {"<", LC_AST_OP_LESS, LC_AST_OP_NONE},
    {"<=", LC_AST_OP_LESS_EQUAL, LC_AST_OP_NONE},
    {">", LC_AST_OP_GREATER, LC_AST_OP_NONE},
    {">=", LC_AST_OP_GREATER_EQUAL, LC_AST_OP_NONE},
    {"!=", LC_AST_OP_NOT_EQUAL, LC_AST_OP_NONE},
    {"&&", LC_AST_OP_AND, LC_AST_OP_NONE},
    {"||", LC_AST_OP_OR, LC_AST_OP_NONE},
    {",", LC_AST_OP_COMMA, LC_AST_OP_NONE},
    {"=", LC_AST_OP_ASSIGN, LC_AST_OP_NONE},
    {"+=", LC_AST_OP_ADD_ASSIGN, LC_AST_OP_NONE},
    {"-=", LC_AST_OP_SUBTRACT_ASSIGN, LC_AST_OP_NONE},
    {"*= /= %= <<= >>= &= |= ^=", LC_AST_OP_OTHER_ASSIGN, LC_AST_OP_NONE},
    {"++", LC_AST_OP_INCREMENT, LC_AST_OP_INCREMENT},
    {"--", LC_AST_OP_DECREMENT, LC_AST_OP_DECREMENT},
    {"[]", LC_AST_OP_SUBSCRIPT, LC_AST_OP_NONE},
    {"->", LC_AST_OP_NONE, LC_AST_OP_SAME},
    {"/ % >> | ^ == <=> ! ~", LC_AST_OP_OTHER, LC_AST_OP_OTHER},
};

static enum lc_operator spelled(const char *text, size_t length, bool is_unary) {
  for (size_t i = 0; i < LC_COUNT_OF(operators); i++)
    if (lc_words_contain(operators[i].spellings, text, length))
      return is_unary ? operators[i].unary : operators[i].binary;
  return LC_AST_OP_NONE;
}

#if CINDEX_VERSION_MINOR >= 64

static enum lc_operator built_in(struct lc_parse *parse, const struct lc_node *node) {
  (void)parse;
  bool is_unary = node->kind == CXCursor_UnaryOperator;
  CXString name;
  if (is_unary)
    name = clang_getUnaryOperatorKindSpelling(clang_getCursorUnaryOperatorKind(node->cursor));
  else
    name = clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(node->cursor));
  enum lc_operator op = spelled(clang_getCString(name), strlen(clang_getCString(name)), is_unary);
  clang_disposeString(name);
  return op ? op : LC_AST_OP_OTHER;
}

#else

// The operator that stands alone between two places, which may lie in one argument of a macro.
static enum lc_operator between(struct lc_parse *parse, CXSourceLocation from, CXSourceLocation to,
                                bool is_unary) {
  struct lc_offset start, end, use = lc_location_offset(to);
  clang_getFileLocation(from, &start.file, NULL, NULL, &start.offset);
  clang_getFileLocation(to, &end.file, NULL, NULL, &end.offset);
  if (!clang_File_isEqual(start.file, end.file) || start.offset >= end.offset)
    return LC_AST_OP_NONE;
  bool in_arguments = use.offset < start.offset;
  const char *text = lc_offset_text(parse, start), *first = lc_skip_blanks(text);
  const char *limit = text + ((in_arguments ? end : use).offset - start.offset);
  size_t length =
      first < limit ? LC_MIN(strspn(first, "+-*/%&|^<>=!~,"), (size_t)(limit - first)) : 0;
  if (!length || lc_skip_blanks(first + length) < limit || (in_arguments && *first == ','))
    return LC_AST_OP_NONE;
  return spelled(first, length, is_unary);
}

// An operand that is only read comes wrapped in a conversion, except in a template.
static bool may_be_written(const struct lc_node *operand) {
  CXCursor cursor = operand->cursor;
  return cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_UnaryOperator ||
         cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_ArraySubscriptExpr ||
         (cursor.kind == CXCursor_DeclRefExpr &&
          clang_getCursorReferenced(cursor).kind != CXCursor_EnumConstantDecl);
}

static enum lc_operator built_in(struct lc_parse *parse, const struct lc_node *node) {
  CXSourceRange whole = clang_getCursorExtent(node->cursor);
  CXSourceRange first = clang_getCursorExtent(node->first->cursor);
  enum lc_operator op;
  if (node->kind != CXCursor_UnaryOperator)
    op = between(parse, clang_getRangeEnd(first), lc_node_start(node->last), false);
  else if (clang_equalLocations(clang_getRangeStart(whole), clang_getRangeStart(first)))
    op = between(parse, clang_getRangeEnd(first), clang_getRangeEnd(whole), true);
  else
    op = between(parse, clang_getRangeStart(whole), clang_getRangeStart(first), true);
  if (op)
    return op;
  bool may_assign = node->kind == CXCursor_CompoundAssignOperator || may_be_written(node->first);
  return may_assign ? LC_AST_OP_OTHER_ASSIGN : LC_AST_OP_UNCLEAR;
}

#endif

static enum CXChildVisitResult take_first(CXCursor child, CXCursor parent, CXClientData first) {
  (void)parent;
  *(CXCursor *)first = child;
  return CXChildVisit_Break;
}

// Whether the call is written as an operator, like `a + b` or `*a`. Its first child is then its
// first argument, whereas in `f(a)` and `a.operator+(b)` that child is the callee.
bool lc_call_is_operator(CXCursor call) {
  CXCursor first = clang_getNullCursor();
  clang_visitChildren(call, take_first, &first);
  return clang_Cursor_getNumArguments(call) > 0 &&
         clang_getCursorReferenced(call).kind != CXCursor_Constructor &&
         clang_equalRanges(clang_getCursorExtent(first),
                           clang_getCursorExtent(clang_Cursor_getArgument(call, 0)));
}

static enum lc_operator overloaded(const struct lc_node *call) {
  CXString name = clang_getCursorSpelling(call->cursor);
  const char *symbol = lc_text_after(clang_getCString(name), "operator");
  enum lc_operator op =
      symbol ? spelled(symbol, strlen(symbol), call->first == call->last) : LC_AST_OP_NONE;
  clang_disposeString(name);
  enum lc_type_class class = lc_node_type_class(call->first);
  bool is_known = class == LC_TYPE_CLASS_POINTER ||
                  (class == LC_TYPE_CLASS_FLOAT && op >= LC_AST_OP_ASSIGN) ||
                  (class >= LC_TYPE_CLASS_ARRAY && op == LC_AST_OP_SUBSCRIPT &&
                   lc_node_type_class(call->last) == LC_TYPE_CLASS_INTEGER);
  return op && is_known ? op : LC_AST_OP_CALL;
}

static enum lc_operator called(const struct lc_node *call) {
  CXCursor callee = clang_getCursorReferenced(call->cursor);
  if (callee.kind == CXCursor_Constructor && call->first && call->first == call->last &&
      lc_node_type_class(call) == LC_TYPE_CLASS_POINTER)
    return LC_AST_OP_SAME;
  // A template's `*p` is a call too once an operator* has been declared, but to no known function.
  return call->first && lc_call_is_operator(call->cursor) ? overloaded(call) : LC_AST_OP_CALL;
}

enum lc_operator lc_node_operator(struct lc_parse *parse, const struct lc_node *node) {
  switch (node->kind) {
  case CXCursor_CallExpr:
    return called(node);
  case CXCursor_MemberRefExpr:
    return LC_AST_OP_MEMBER;
  case CXCursor_ArraySubscriptExpr:
    return node->first != node->last ? LC_AST_OP_SUBSCRIPT : LC_AST_OP_NONE;
  case CXCursor_UnaryOperator:
    return node->first ? built_in(parse, node) : LC_AST_OP_NONE;
  case CXCursor_BinaryOperator:
  case CXCursor_CompoundAssignOperator:
    return node->first != node->last ? built_in(parse, node) : LC_AST_OP_NONE;
  case CXCursor_UnexposedExpr:
    // An implicit conversion spans just its operand; va_arg and its kind span more.
    if (node->first && node->first == node->last &&
        clang_equalLocations(lc_node_start(node), lc_node_start(node->first)))
      return LC_AST_OP_SAME;
    return LC_AST_OP_NONE;
  case CXCursor_ParenExpr:
  case CXCursor_CStyleCastExpr:
  case CXCursor_CXXStaticCastExpr:
  case CXCursor_CXXReinterpretCastExpr:
  case CXCursor_CXXConstCastExpr:
  case CXCursor_CXXFunctionalCastExpr:
    return node->last ? LC_AST_OP_SAME : LC_AST_OP_NONE;
  default:
    return LC_AST_OP_NONE;
  }
}
