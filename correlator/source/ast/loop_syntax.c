// Takes a loop statement apart, and finds the jumps, calls and stores within it.
#include "source/ast/loop_syntax.h"

#include "source/ast/effects.h"

#include <string.h>

enum { MAX_STORED_TYPES = 64 };

// Which of the header's three parts `offset` is in, by the semicolons before it; -1 if unclear.
static int header_part(struct lc_parse *parse, struct lc_offset keyword, struct lc_offset at) {
  const char *text = lc_offset_text(parse, keyword);
  if (strncmp(text, "for", 3) != 0 || *lc_skip_blanks(text + 3) != '(' ||
      !clang_File_isEqual(keyword.file, at.file) || at.offset <= keyword.offset)
    return -1;
  int part = 0, depth = 0;
  for (const char *next = text; next < text + (at.offset - keyword.offset);
       next = lc_skip_blanks(next + 1)) {
    if (*next == '"' || *next == '\'' || *next == '#')
      return -1;
    depth += (*next == '(' || *next == '{') - (*next == ')' || *next == '}');
    part += *next == ';' && depth == 1;
  }
  return part <= 2 ? part : -1;
}

// libclang lists only the parts that the header has, so with fewer than three the text must tell
// which they are.
static void split_for(struct lc_loop_syntax *syntax) {
  const struct lc_node **parts[] = {&syntax->init, &syntax->condition, &syntax->increment};
  unsigned count = 0;
  for (const struct lc_node *node = syntax->loop->first; node->next; node = node->next) {
    syntax->header_is_unclear |= node->kind == CXCursor_VarDecl;
    count++;
  }
  struct lc_offset keyword = lc_location_offset(lc_node_start(syntax->loop));
  int part = -1;
  for (const struct lc_node *node = syntax->loop->first; node->next; node = node->next) {
    if (count == 3)
      part++;
    else
      part = header_part(syntax->parse, keyword, lc_location_offset(lc_node_start(node)));
    if (part < 0 || *parts[part])
      syntax->header_is_unclear = true;
    else
      *parts[part] = node;
  }
}

static void split(struct lc_loop_syntax *syntax) {
  const struct lc_node *loop = syntax->loop;
  syntax->statement = loop->kind == CXCursor_DoStmt ? loop->first : loop->last;
  if (loop->kind == CXCursor_ForStmt) {
    split_for(syntax);
  } else if (loop->kind == CXCursor_CXXForRangeStmt) {
    syntax->init = syntax->range = loop->last->previous;
    syntax->element = loop->first->kind == CXCursor_VarDecl ? loop->first : NULL;
  } else {
    syntax->condition = loop->kind == CXCursor_DoStmt ? loop->last : loop->last->previous;
  }
}

bool lc_node_runs_once(const struct lc_node *node) {
  if (node->kind != CXCursor_DoStmt)
    return false;
  struct lc_constant condition = lc_node_constant(node->last);
  return condition.known && !condition.value;
}

static const struct lc_node *jump_target(const struct lc_node *jump) {
  const struct lc_node *node = jump->parent;
  while (node && !lc_cursor_is_loop(node->cursor) &&
         !(jump->kind == CXCursor_BreakStmt && node->kind == CXCursor_SwitchStmt))
    node = node->parent;
  return node;
}

static bool goto_stays_within(const struct lc_node *jump, const struct lc_node *loop) {
  CXCursor label = clang_getCursorReferenced(jump->cursor);
  return lc_span_contains(lc_cursor_span(loop->cursor),
                          lc_location_offset(clang_getCursorLocation(label)));
}

static void note_control(struct lc_loop_syntax *syntax, const struct lc_node *node) {
  switch (node->kind) {
  case CXCursor_BreakStmt:
    syntax->has_early_exit |= jump_target(node) == syntax->loop;
    break;
  case CXCursor_ContinueStmt:
    if (jump_target(node) == syntax->loop)
      syntax->first_skipped = LC_MIN(syntax->first_skipped, node->index);
    break;
  case CXCursor_GotoStmt:
    syntax->has_early_exit |= !goto_stays_within(node, syntax->loop);
    break;
  case CXCursor_LabelStmt:
    syntax->has_label = true;
    syntax->first_skipped = syntax->statement->index;
    break;
  case CXCursor_ReturnStmt:
  case CXCursor_IndirectGotoStmt:
  case CXCursor_CXXThrowExpr:
    syntax->has_early_exit = true;
    break;
  default:
    break;
  }
}

static void note_effects(struct lc_loop_syntax *syntax, const struct lc_node *node,
                         struct lc_arena *arena) {
  if (syntax->has_unknown_effects)
    return;
  if (node->kind == CXCursor_GCCAsmStmt || syntax->stored_types.count > MAX_STORED_TYPES ||
      (node->op == LC_AST_OP_CALL && !lc_call_is_harmless(syntax->parse, node)))
    syntax->has_unknown_effects = true;
  if (node->op < LC_AST_OP_ASSIGN)
    return;
  const struct lc_node *target = lc_node_bare(node->first);
  if (target->kind == CXCursor_DeclRefExpr && target->variable && !target->variable->is_reference)
    return;
  CXType type = lc_node_type(target);
  LC_EACH (stored, syntax->stored_types)
    if (clang_equalTypes(*stored, type))
      return;
  LC_PUSH(arena, &syntax->stored_types, type);
}

struct lc_loop_syntax lc_loop_syntax_of(struct lc_parse *parse, const struct lc_tree *tree,
                                        const struct lc_node *loop, struct lc_arena *arena) {
  struct lc_loop_syntax syntax = {
      .parse = parse, .tree = tree, .loop = loop, .first_skipped = UINT32_MAX};
  split(&syntax);
  for (uint32_t i = loop->index + 1; i < loop->end; i++) {
    const struct lc_node *node = tree->nodes.items[i];
    if (!lc_syntax_repeats(&syntax, node) || lc_node_contains(syntax.element, node))
      continue;
    if (node->lambda == loop->lambda)
      note_control(&syntax, node);
    note_effects(&syntax, node, arena);
  }
  return syntax;
}

bool lc_syntax_repeats(const struct lc_loop_syntax *syntax, const struct lc_node *node) {
  return lc_node_contains(syntax->loop, node) && !lc_node_contains(syntax->init, node);
}

// Whether running the node's parent runs the node, once.
static bool follows_from_parent(const struct lc_node *node) {
  const struct lc_node *parent = node->parent;
  if (parent->op == LC_AST_OP_AND || parent->op == LC_AST_OP_OR || parent->op == LC_AST_OP_UNCLEAR)
    return node == parent->first;
  switch (parent->kind) {
  case CXCursor_IfStmt:
  case CXCursor_SwitchStmt:
  case CXCursor_ConditionalOperator:
    return node == parent->first;
  case CXCursor_UnexposedExpr:
    return parent->op == LC_AST_OP_SAME;
  case CXCursor_CXXTryStmt:
  case CXCursor_LambdaExpr:
  case CXCursor_UnaryExpr:
  case CXCursor_GenericSelectionExpr:
    return false;
  default:
    return !lc_cursor_is_loop(parent->cursor);
  }
}

bool lc_syntax_always_runs(const struct lc_loop_syntax *syntax, const struct lc_node *node) {
  if (lc_node_contains(syntax->statement, node) && node->index >= syntax->first_skipped)
    return false;
  // To go on to another iteration, both sides of the condition's && must have run.
  for (; node->parent != syntax->loop; node = node->parent)
    if (!follows_from_parent(node) &&
        !(node->parent == syntax->condition && node->parent->op == LC_AST_OP_AND))
      return false;
  return true;
}
