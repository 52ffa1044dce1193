// A mod analysis over the call graph: can a call disturb an address computation? It cannot if the
// callee, and whatever that calls, writes only its own variables and floating-point numbers. A
// function that does `sum[0] += x` on doubles is harmless, and one that does `count[0]++` on
// integers is not.
#include "source/ast/effects.h"

#include "base/text.h"

enum { MAX_CALL_DEPTH = 8 };

static bool is_harmless(struct lc_parse *parse, const struct lc_node *call, unsigned depth);

struct lc_tree *lc_call_target(struct lc_parse *parse, const struct lc_node *call) {
  CXCursor definition = clang_getCursorDefinition(clang_getCursorReferenced(call->cursor));
  if (!lc_cursor_is_function(definition) || definition.kind == CXCursor_Destructor ||
      clang_CXXMethod_isVirtual(definition))
    return NULL;
  return lc_tree_of(parse, definition);
}

static bool writes_outside(const struct lc_node *node) {
  if (node->op < LC_AST_OP_ASSIGN)
    return node->kind == CXCursor_GCCAsmStmt;
  const struct lc_node *target = lc_node_bare(node->first);
  const struct lc_variable *variable = target->variable;
  return lc_node_type_class(target) != LC_TYPE_CLASS_FLOAT &&
         !(variable && variable->is_local && variable->declaration && !variable->is_reference);
}

static bool has_effects(struct lc_parse *parse, struct lc_tree *tree, unsigned depth) {
  if (tree->effects != LC_EFFECTS_UNSEEN)
    return tree->effects == LC_EFFECTS_SOME;
  tree->effects = LC_EFFECTS_SOME; // what a recursive call finds
  LC_EACH (node, tree->nodes)
    if (writes_outside(*node) ||
        ((*node)->op == LC_AST_OP_CALL && !is_harmless(parse, *node, depth)))
      return true;
  tree->effects = LC_EFFECTS_NONE;
  return false;
}

// A library function that is given numbers alone, such as sqrt, cannot reach the caller's data.
static bool is_library_arithmetic(CXCursor callee) {
  CXString name = clang_getCursorSpelling(callee);
  bool is_built_in = lc_text_starts_with(clang_getCString(name), "__builtin_");
  clang_disposeString(name);
  if (callee.kind != CXCursor_FunctionDecl ||
      (!is_built_in && !clang_Location_isInSystemHeader(clang_getCursorLocation(callee))))
    return false;
  CXType type = clang_getCursorType(callee);
  for (int i = 0; i < clang_getNumArgTypes(type); i++) {
    CXType argument = clang_getCanonicalType(clang_getArgType(type, i));
    enum lc_type_class class = lc_type_class_of(argument);
    if (class != LC_TYPE_CLASS_INTEGER && class != LC_TYPE_CLASS_FLOAT &&
        !clang_isConstQualifiedType(clang_getPointeeType(argument)))
      return false;
  }
  return is_built_in || !clang_isFunctionTypeVariadic(type);
}

static bool is_harmless(struct lc_parse *parse, const struct lc_node *call, unsigned depth) {
  CXCursor callee = clang_getCursorReferenced(call->cursor);
  if (is_library_arithmetic(callee))
    return true;
  const struct lc_node *object = lc_call_object(call);
  if (object && lc_node_type_class(object) >= LC_TYPE_CLASS_ARRAY &&
      lc_string_is_among(clang_getCursorSpelling(callee),
                         "size length empty data get begin end cbegin cend at front back"))
    return true;
  if (callee.kind == CXCursor_CXXMethod && clang_CXXMethod_isDefaulted(callee))
    return false; // its assignments are not in the tree
  struct lc_tree *target = depth < MAX_CALL_DEPTH ? lc_call_target(parse, call) : NULL;
  return target && !has_effects(parse, target, depth + 1);
}

bool lc_call_is_harmless(struct lc_parse *parse, const struct lc_node *call) {
  return is_harmless(parse, call, 0);
}
