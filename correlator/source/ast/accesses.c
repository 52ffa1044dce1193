// Each access gets the position that clang's line table gives its instruction, so that the two can
// be matched. A load is at the array's name, the member or the `*`. A store, like the load of `+=`,
// is at the assignment's operator. So `a[i] += b[i]`, starting in column 1, gives a load and a
// store of `a` in column 6, and a load of `b` in column 9.
#include "source/ast/accesses.h"

#include "source/spelling.h"

#include "source/ast/evolution.h"
#include <string.h>

static bool is_reference_into_array(const struct lc_loop_syntax *syntax,
                                    const struct lc_node *node) {
  return node->kind == CXCursor_DeclRefExpr && node->variable && node->variable->is_reference &&
         lc_syntax_repeats(syntax, node->variable->declaration);
}

static bool is_accessor(const struct lc_node *node) {
  return node->op == LC_AST_OP_CALL && lc_call_object(node) &&
         lc_string_is_among(clang_getCursorSpelling(node->cursor), "operator() operator[] at") &&
         lc_call_returns_reference(node);
}

// Whether the node is an element or a part of one. `p->x` counts only when `p` moves.
static bool is_element(const struct lc_loop_syntax *syntax, const struct lc_node *node) {
  while (node->op == LC_AST_OP_MEMBER && node->first && node->variable) {
    if (lc_node_type_class(node->first) == LC_TYPE_CLASS_POINTER) {
      struct lc_ast_evolution evolution = lc_evolution_of_value(syntax, node->first);
      return evolution.delta || evolution.kind > LC_SOURCE_STRIDE_CONSTANT;
    }
    node = lc_node_bare(node->first);
  }
  if (node->op == LC_AST_OP_SUBSCRIPT)
    return lc_node_type_class(node->first) != LC_TYPE_CLASS_FLOAT; // a lane of a vector register
  return node->op == LC_AST_OP_DEREFERENCE || is_accessor(node) ||
         is_reference_into_array(syntax, node);
}

static const char *array_name(const struct lc_loop_syntax *syntax, const struct lc_node *node) {
  bool is_indexed = false;
  for (; node; node = node->op == LC_AST_OP_CALL ? lc_call_object(node) : node->first) {
    node = lc_node_bare(node);
    if (syntax->element && node->variable == syntax->element->variable) {
      node = lc_node_bare(syntax->range);
      is_indexed = true;
    }
    if (node->kind == CXCursor_DeclRefExpr || (node->op == LC_AST_OP_MEMBER && is_indexed))
      return lc_name_without_paths(
          lc_string_keep(&syntax->parse->scratch, clang_getCursorSpelling(node->cursor)),
          syntax->parse->arena);
    is_indexed |= node->op != LC_AST_OP_MEMBER;
  }
  return NULL;
}

static struct lc_position load_position(struct lc_parse *parse, const struct lc_node *node) {
  while (node->kind == CXCursor_ArraySubscriptExpr ||
         (node->kind == CXCursor_UnexposedExpr && node->first))
    node = node->first;
  return lc_location_position(parse, clang_getCursorLocation(node->cursor));
}

static struct lc_position store_position(struct lc_parse *parse, const struct lc_node *node) {
  node = lc_node_wrapped(node);
  if (clang_equalLocations(lc_node_start(node), lc_node_start(node->parent)))
    return lc_position_after(parse, node);
  return lc_location_position(parse, lc_node_start(node->parent));
}

static struct lc_source_access describe(const struct lc_loop_syntax *syntax,
                                        const struct lc_node *node, CXType type) {
  struct lc_ast_evolution evolution = lc_evolution_of_address(syntax, node);
  long long size = clang_Type_getSizeOf(type);
  return (struct lc_source_access){.array = array_name(syntax, node),
                                   .is_conditional = !lc_syntax_always_runs(syntax, node),
                                   .element_bytes = size > 0 && size <= UINT32_MAX ? size : 0,
                                   .stride = evolution.kind,
                                   .stride_bytes = evolution.delta};
}

static void add_accesses(const struct lc_loop_syntax *syntax, const struct lc_node *node,
                         struct lc_source_loop *loop) {
  enum lc_ast_use use = lc_node_use(node);
  CXType type = lc_node_type(node);
  if (use == LC_AST_USE_NONE || use == LC_AST_USE_ESCAPE ||
      lc_type_class_of(type) >= LC_TYPE_CLASS_ARRAY || type.kind == CXType_FunctionProto ||
      type.kind == CXType_FunctionNoProto)
    return;
  // Converting an object to a constant or to its base class does not read it.
  const struct lc_node *user = lc_node_wrapped(node)->parent;
  if (user->op == LC_AST_OP_SAME && user->parent->op == LC_AST_OP_MEMBER &&
      lc_type_class_of(type) != LC_TYPE_CLASS_POINTER)
    return;
  struct lc_parse *parse = syntax->parse;
  struct lc_source_access access = describe(syntax, node, type);
  access.at = use == LC_AST_USE_READ ? load_position(parse, node) : store_position(parse, node);
  if (use != LC_AST_USE_WRITE)
    LC_PUSH(parse->arena, &loop->accesses, access);
  access.is_store = true;
  if (use != LC_AST_USE_READ)
    LC_PUSH(parse->arena, &loop->accesses, access);
}

// `for (double x : values)` loads each element at the colon.
static void add_element_copy(const struct lc_loop_syntax *syntax, struct lc_source_loop *loop) {
  CXType range = lc_node_type(syntax->range);
  if (syntax->element->variable->is_reference || lc_type_class_of(range) < LC_TYPE_CLASS_ARRAY)
    return;
  struct lc_source_access access = describe(syntax, syntax->element, lc_type_element(range));
  struct lc_offset name = lc_location_offset(clang_getCursorLocation(syntax->element->cursor));
  name.offset += strcspn(lc_offset_text(syntax->parse, name), ":(");
  access.at = lc_offset_position(syntax->parse, name);
  LC_PUSH(syntax->parse->arena, &loop->accesses, access);
}

void lc_accesses_describe(const struct lc_loop_syntax *syntax, struct lc_source_loop *loop) {
  if (syntax->element)
    add_element_copy(syntax, loop);
  // A range-for's header holds only what the compiler wrote.
  for (uint32_t i = syntax->range ? syntax->statement->index : syntax->loop->index + 1;
       i < syntax->loop->end;) {
    const struct lc_node *node = syntax->tree->nodes.items[i];
    bool is_excluded = !lc_syntax_repeats(syntax, node) || node->kind == CXCursor_LambdaExpr ||
                       node->kind == CXCursor_UnaryExpr ||
                       (lc_cursor_is_loop(node->cursor) && !lc_node_runs_once(node));
    if (!is_excluded && is_element(syntax, node))
      add_accesses(syntax, node, loop);
    i = is_excluded ? node->end : i + 1;
  }
}
