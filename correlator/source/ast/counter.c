// A loop's counter is its basic induction variable: the first variable in its condition that every
// iteration steps. The trip count follows when the condition is one comparison of the counter with
// a constant. It is the distance to the limit, divided by the step and rounded up.
//
// `for (i = 2; i <= 20; i += 3)` has the distance 19 and so 7 trips. `for (unsigned char c = 0; c
// <= 255; c++)` has no trip count, because the counter would have to reach 256.
#include "source/ast/counter.h"

#include "source/ast/evolution.h"

static const struct lc_node *find_counter(const struct lc_loop_syntax *syntax,
                                          struct lc_ast_evolution *step) {
  for (uint32_t i = syntax->condition->index; i < syntax->condition->end; i++) {
    const struct lc_node *node = syntax->tree->nodes.items[i];
    if (node->kind != CXCursor_DeclRefExpr || !node->variable ||
        lc_node_type_class(node) == LC_TYPE_CLASS_FLOAT ||
        lc_syntax_repeats(syntax, node->variable->declaration))
      continue;
    *step = lc_evolution_of_steps(syntax, node->variable);
    if (step->kind == LC_SOURCE_STRIDE_VARIABLE || step->delta)
      return node;
  }
  return NULL;
}

// The value that the header gives the counter, or else the statement just before the loop.
static struct lc_constant first_value(const struct lc_loop_syntax *syntax,
                                      const struct lc_variable *counter) {
  const struct lc_node *setup = syntax->init;
  if (!setup && syntax->loop->parent->kind == CXCursor_CompoundStmt)
    setup = syntax->loop->previous;
  if (!setup || !counter->is_local || syntax->has_label)
    return (struct lc_constant){0};
  struct lc_nodes changes = lc_variable_changes(counter, setup);
  const struct lc_node *value = NULL;
  if (!changes.count && counter->declaration && counter->declaration->parent == setup) {
    value = lc_variable_initializer(counter);
  } else if (changes.count == 1) {
    const struct lc_node *write = lc_node_wrapped(changes.items[0])->parent, *top = write;
    while (top != setup && top->parent->op == LC_AST_OP_COMMA)
      top = top->parent;
    value = write->op == LC_AST_OP_ASSIGN && top == setup ? write->last : NULL;
  }
  return value ? lc_node_constant(value) : (struct lc_constant){0};
}

static bool fits(int64_t value, CXType type) {
  long long bits = clang_Type_getSizeOf(type) * 8;
  bool is_unsigned = type.kind <= CXType_UInt128;
  if (bits <= 0 || (is_unsigned && value < 0))
    return false;
  return bits >= 64 || (value >> (bits - !is_unsigned)) == (value < 0 ? -1 : 0);
}

// How often `counter OP limit` holds before it first fails, without the counter wrapping around.
static struct lc_constant count_trips(const struct lc_source_loop *loop, enum lc_operator op,
                                      CXType type) {
  struct lc_constant unknown = {0};
  int64_t step = loop->step.value, distance, last;
  bool upward = op == LC_AST_OP_NOT_EQUAL ? step > 0 : op <= LC_AST_OP_LESS_EQUAL;
  bool inclusive = op == LC_AST_OP_LESS_EQUAL || op == LC_AST_OP_GREATER_EQUAL;
  if (upward != (step > 0) || step == INT64_MIN ||
      __builtin_sub_overflow(loop->limit.value, loop->first.value, &distance) ||
      __builtin_mul_overflow(distance, upward ? 1 : -1, &distance) ||
      __builtin_add_overflow(distance, inclusive, &distance))
    return unknown;
  int64_t size = llabs(step), trips = distance > 0 ? (distance - 1) / size + 1 : 0;
  if (op == LC_AST_OP_NOT_EQUAL && (distance < 0 || distance % size))
    return unknown;
  if (loop->statement == LC_STATEMENT_DO && !trips)
    return unknown;
  if (__builtin_mul_overflow(trips, step, &last) ||
      __builtin_add_overflow(last, loop->first.value, &last) || !fits(last, type))
    return unknown;
  return (struct lc_constant){true, trips};
}

static void describe_limit(const struct lc_loop_syntax *syntax, const struct lc_node *counter,
                           struct lc_source_loop *loop) {
  static const enum lc_operator mirrored[] = {
      [LC_AST_OP_LESS] = LC_AST_OP_GREATER,        [LC_AST_OP_LESS_EQUAL] = LC_AST_OP_GREATER_EQUAL,
      [LC_AST_OP_GREATER] = LC_AST_OP_LESS,        [LC_AST_OP_GREATER_EQUAL] = LC_AST_OP_LESS_EQUAL,
      [LC_AST_OP_NOT_EQUAL] = LC_AST_OP_NOT_EQUAL,
  };
  const struct lc_node *test = lc_node_bare(syntax->condition);
  if (test->op < LC_AST_OP_LESS || test->op > LC_AST_OP_NOT_EQUAL)
    return;
  bool on_left = lc_node_bare(test->first) == counter;
  if (!on_left && lc_node_bare(test->last) != counter)
    return;
  loop->limit = lc_evolution_of_value(syntax, on_left ? test->last : test->first).value;
  CXType compared = lc_node_type(test->first);
  if (loop->limit.known && loop->first.known && loop->step.known && !loop->has_early_exit &&
      fits(loop->first.value, compared) && fits(loop->limit.value, compared))
    loop->trip_count =
        count_trips(loop, on_left ? test->op : mirrored[test->op], lc_node_type(counter));
}

static void describe_range(const struct lc_loop_syntax *syntax, struct lc_source_loop *loop) {
  CXType range = lc_node_type(syntax->range);
  long long size = clang_Type_getSizeOf(range);
  loop->step = (struct lc_constant){true, 1};
  if (lc_type_class_of(range) != LC_TYPE_CLASS_ARRAY || loop->has_early_exit || size <= 0)
    return;
  long long element = clang_Type_getSizeOf(lc_type_element(range));
  if (element > 0 && size > 1) // an empty std::array takes one byte
    loop->trip_count = (struct lc_constant){true, size / element};
}

void lc_counter_describe(const struct lc_loop_syntax *syntax, struct lc_source_loop *loop) {
  if (syntax->range)
    describe_range(syntax, loop);
  struct lc_ast_evolution step;
  const struct lc_node *counter = syntax->condition ? find_counter(syntax, &step) : NULL;
  if (!counter)
    return;
  loop->counter = lc_string_keep(syntax->parse->arena, clang_getCursorSpelling(counter->cursor));
  loop->step = (struct lc_constant){step.kind == LC_SOURCE_STRIDE_CONSTANT, step.delta};
  loop->first = first_value(syntax, counter->variable);
  describe_limit(syntax, counter, loop);
}
