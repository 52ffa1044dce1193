// Turns a function's loop statements into source loops. This file finds their positions and
// nesting, and calls on the files beside it for pragmas, counters and accesses.
#include "source/ast/loops.h"

#include "base/text.h"
#include "source/ast/accesses.h"
#include "source/ast/counter.h"
#include "source/ast/macro_dependence.h"
#include "source/ast/pragmas.h"
#include "source/pragma.h"
#include "source/spelling.h"

enum { MAX_TEXT_LENGTH = 200, MAX_NESTING = 256 };

static bool is_real_loop(const struct lc_node *node) {
  return lc_cursor_is_loop(node->cursor) && node->first && !lc_node_runs_once(node);
}

static const char *line_text(struct lc_parse *parse, CXSourceLocation location) {
  struct lc_offset at = lc_location_offset(location);
  unsigned column;
  clang_getExpansionLocation(location, NULL, NULL, &column, NULL);
  if (column && column <= MAX_TEXT_LENGTH)
    at.offset -= column - 1;
  return lc_line_copy(parse->arena, lc_offset_text(parse, at), MAX_TEXT_LENGTH);
}

static enum lc_statement statement_of(const struct lc_node *node) {
  switch (node->kind) {
  case CXCursor_WhileStmt:
    return LC_STATEMENT_WHILE;
  case CXCursor_DoStmt:
    return LC_STATEMENT_DO;
  case CXCursor_CXXForRangeStmt:
    return LC_STATEMENT_RANGE_FOR;
  default:
    return LC_STATEMENT_FOR;
  }
}

// An #include or a #line within the loop may put a position in another file, or before the loop.
static struct lc_position no_earlier(struct lc_position at, struct lc_position bound) {
  return lc_text_equal(at.file, bound.file) && lc_position_compare(at, bound) > 0 ? at : bound;
}

// libclang has no kinds for a coroutine's body and its suspension points.
static bool suspends(const struct lc_loop_syntax *syntax) {
  const struct lc_node *outer = syntax->loop->parent;
  while (outer && outer->kind != CXCursor_UnexposedStmt)
    outer = outer->parent;
  for (uint32_t i = syntax->loop->index; outer && i < syntax->loop->end; i++) {
    const struct lc_node *node = syntax->tree->nodes.items[i];
    if (node->kind == CXCursor_UnexposedExpr && node->lambda == syntax->loop->lambda &&
        lc_cursor_token_is_among(node->cursor, "co_await co_yield"))
      return true;
  }
  return false;
}

static struct lc_source_loop locate_loop(const struct lc_loop_syntax *syntax) {
  struct lc_parse *parse = syntax->parse;
  CXSourceLocation keyword = lc_node_start(syntax->loop);
  struct lc_source_loop loop = {.at = lc_location_position(parse, keyword),
                                .statement = statement_of(syntax->loop),
                                .in_system_header = clang_Location_isInSystemHeader(keyword),
                                .has_early_exit = syntax->has_early_exit,
                                .suspends = suspends(syntax)};
  struct lc_offset last = lc_cursor_end(parse, syntax->loop->cursor);
  const char *rest = lc_offset_text(parse, last), *next = lc_skip_blanks(rest);
  if (*next == ';' && syntax->loop->last->kind != CXCursor_CompoundStmt)
    last.offset += next - rest;
  else if (last.offset)
    last.offset--;
  loop.start = loop.at;
  loop.body = no_earlier(lc_location_position(parse, lc_node_start(syntax->statement)), loop.at);
  loop.end = no_earlier(lc_offset_position(parse, last), loop.body);
  return loop;
}

static bool is_invalid(void *context, CXCursor declaration) {
  (void)context;
  return clang_isInvalidDeclaration(declaration);
}

// To carry on after an error, clang takes an unknown type for int.
static bool uses_made_up_types(const struct lc_loop_syntax *syntax) {
  for (uint32_t i = syntax->loop->index; i < syntax->loop->end; i++) {
    const struct lc_node *node = syntax->tree->nodes.items[i];
    if (lc_type_depends_on(clang_getCursorType(node->cursor), is_invalid, NULL) ||
        (node->variable && clang_isInvalidDeclaration(node->variable->cursor)))
      return true;
  }
  return false;
}

// Drops what a missing flag could change. The step of `i++` stays, and so does the kind of an
// access that has no constant stride.
static void drop_flag_dependent(const struct lc_loop_syntax *syntax, struct lc_source_loop *loop) {
  struct lc_macro_dependence depends_on = lc_macro_dependence_about(syntax);
  if (depends_on.constants) {
    const struct lc_node *increment = syntax->increment ? lc_node_bare(syntax->increment) : NULL;
    loop->step.known &= syntax->range || (increment && increment->op >= LC_AST_OP_INCREMENT);
    loop->first.known = loop->limit.known = false;
  }
  if (!depends_on.constants && !depends_on.types)
    return;
  loop->trip_count.known &= !depends_on.constants && !syntax->range;
  LC_EACH (access, loop->accesses) {
    access->element_bytes = 0;
    if (access->stride_bytes)
      access->stride = LC_SOURCE_STRIDE_UNKNOWN;
    access->stride_bytes = 0;
  }
}

static void describe_evolution(const struct lc_loop_syntax *syntax, struct lc_source_loop *loop) {
  if (syntax->header_is_unclear || (syntax->parse->has_errors && uses_made_up_types(syntax)))
    return;
  lc_counter_describe(syntax, loop);
  lc_accesses_describe(syntax, loop);
  drop_flag_dependent(syntax, loop);
}

static const char *function_name(struct lc_parse *parse, CXCursor function) {
  const char *name = lc_string_keep(&parse->scratch, clang_getCursorSpelling(function));
  CXCursor owner = clang_getCursorSemanticParent(function);
  if (owner.kind != CXCursor_StructDecl && owner.kind != CXCursor_ClassDecl &&
      owner.kind != CXCursor_ClassTemplate)
    return lc_name_without_paths(name, parse->arena);
  const char *class = lc_string_keep(&parse->scratch, clang_getCursorSpelling(owner));
  return lc_name_without_paths(lc_arena_printf(&parse->scratch, "%s::%s", class, name),
                               parse->arena);
}

// Counts the loops before `node` that have its keyword and its position, as a macro's loops do.
static unsigned count_earlier_in_macro(const struct lc_nodes *statements,
                                       const struct lc_node *node) {
  unsigned count = 0, offset = lc_location_offset(lc_node_start(node)).offset;
  for (size_t i = statements->count; i-- > 0 && count < MAX_NESTING;) {
    const struct lc_node *other = statements->items[i];
    if (lc_location_offset(lc_node_start(other)).offset != offset)
      break;
    count += other->kind == node->kind ||
             (other->kind == CXCursor_DoStmt && node->kind == CXCursor_WhileStmt &&
              !lc_node_contains(other, node));
  }
  return count;
}

struct open_loop {
  const struct lc_node *node;
  size_t index;
  unsigned shared_levels; // of the nest that starts with it, under OpenMP
};

void lc_function_find_loops(struct lc_parse *parse, CXCursor function, bool trusted,
                            struct lc_found_loops *found) {
  LC_SCRATCH(scratch);
  const struct lc_tree *tree = lc_tree_of(parse, function);
  const char *name = function_name(parse, function);
  LC_ARRAY(struct open_loop) open = {0};
  struct lc_nodes statements = {0};
  LC_EACH (each, tree->nodes) {
    struct lc_node *node = *each;
    while (open.count && !lc_node_contains(LC_LAST(open).node, node))
      open.count--;
    if (is_real_loop(node) && open.count < MAX_NESTING) {
      struct lc_loop_syntax syntax = lc_loop_syntax_of(parse, tree, node, &scratch);
      struct lc_source_loop loop = locate_loop(&syntax);
      loop.function = name;
      loop.text = line_text(parse, lc_node_start(node));
      lc_node_describe_pragmas(parse, node, count_earlier_in_macro(&statements, node), &loop);
      if (trusted)
        describe_evolution(&syntax, &loop);

      bool is_nested = open.count && LC_LAST(open).node->lambda == node->lambda;
      unsigned levels =
          is_nested && LC_LAST(open).shared_levels ? LC_LAST(open).shared_levels - 1 : 0;
      LC_EACH (pragma, loop.pragmas)
        levels = LC_MAX(levels, lc_pragma_shared_levels(pragma->text));
      loop.is_shared_out = parse->openmp && levels;
      LC_PUSH(&parse->scratch, &found->parents, is_nested ? found->count - LC_LAST(open).index : 0);
      LC_PUSH(&scratch, &open, {node, found->count, levels});
      LC_PUSH(&parse->scratch, found, loop);
    }
    if (lc_cursor_is_loop(node->cursor))
      LC_PUSH(&scratch, &statements, node);
  }
}

void lc_function_refine_loops(struct lc_parse *parse, CXCursor function,
                              struct lc_source_unit *unit) {
  LC_SCRATCH(scratch);
  const struct lc_tree *tree = lc_tree_of(parse, function);
  uint32_t hash = lc_linkage_hash(lc_string_keep(&scratch, clang_Cursor_getMangling(function)));
  LC_EACH (node, tree->nodes) {
    if (!is_real_loop(*node) || (*node)->lambda)
      continue;
    struct lc_loop_syntax syntax = lc_loop_syntax_of(parse, tree, *node, &scratch);
    struct lc_source_loop loop = locate_loop(&syntax);
    struct lc_source_loop *pattern = (struct lc_source_loop *)lc_source_unit_loop_at(unit, loop.at);
    if (!pattern || !lc_position_equal(pattern->at, loop.at) ||
        (pattern->enclosing && lc_position_equal(pattern->enclosing->at, loop.at)))
      continue;
    describe_evolution(&syntax, &loop);
    loop.linkage_hash = hash;
    if (!lc_source_loop_agrees(&loop, pattern))
      LC_PUSH(parse->arena, &pattern->instantiations, loop);
  }
}
