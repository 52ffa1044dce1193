// Works out by how much an expression changes from one iteration to the next. A variable moves by
// the sum of its steps, or as the expression last assigned to it; operators combine motions; a call
// to a function that just returns an expression, such as a matrix's operator(), is that expression.
// Whatever else turns up makes the motion unknown.
#include "source/ast/body.h"

enum { MAX_WORK = 512 };

// Where an expression is evaluated: in the loop's function, or in one that `call` reaches.
struct frame {
  const struct lc_loop_syntax *body;
  unsigned *work; // bounds the time and the recursion of one question
  const struct frame *caller;
  const struct lc_node *call;
};

typedef struct lc_ast_evolution evaluator(const struct frame *frame, const struct lc_node *node);
static evaluator value_of, address_of;

static const struct lc_ast_evolution unknown = {.kind = LC_SOURCE_STRIDE_UNKNOWN};
static const struct lc_ast_evolution still = {.kind = LC_SOURCE_STRIDE_CONSTANT};
static const struct lc_ast_evolution variable_stride = {.kind = LC_SOURCE_STRIDE_VARIABLE};
static const struct lc_ast_evolution indirect = {.kind = LC_SOURCE_STRIDE_INDIRECT};

static bool is_still(struct lc_ast_evolution evolution) {
  return evolution.kind == LC_SOURCE_STRIDE_CONSTANT && evolution.delta == 0;
}

static struct lc_ast_evolution fixed(int64_t value) {
  return (struct lc_ast_evolution){.kind = LC_SOURCE_STRIDE_CONSTANT, .value = {true, value}};
}

// The result of an operation that is not linear.
static struct lc_ast_evolution mix(struct lc_ast_evolution a, struct lc_ast_evolution b) {
  if (a.kind == LC_SOURCE_STRIDE_INDIRECT || b.kind == LC_SOURCE_STRIDE_INDIRECT)
    return indirect;
  return is_still(a) && is_still(b) ? still : unknown;
}

static bool is_linear(struct lc_ast_evolution evolution) {
  return evolution.kind == LC_SOURCE_STRIDE_CONSTANT || evolution.kind == LC_SOURCE_STRIDE_VARIABLE;
}

static struct lc_ast_evolution add(struct lc_ast_evolution a, struct lc_ast_evolution b) {
  if (!is_linear(a) || !is_linear(b))
    return mix(a, b);
  if (a.kind == LC_SOURCE_STRIDE_VARIABLE || b.kind == LC_SOURCE_STRIDE_VARIABLE)
    return variable_stride;
  struct lc_ast_evolution sum = still;
  sum.value.known = a.value.known && b.value.known &&
                    !__builtin_add_overflow(a.value.value, b.value.value, &sum.value.value);
  return __builtin_add_overflow(a.delta, b.delta, &sum.delta) ? unknown : sum;
}

static struct lc_ast_evolution multiply(struct lc_ast_evolution a, struct lc_ast_evolution b) {
  if (!is_linear(a) || !is_linear(b) || (!is_still(a) && !is_still(b)))
    return mix(a, b);
  if (!is_still(b))
    return multiply(b, a);
  if (a.kind == LC_SOURCE_STRIDE_VARIABLE || !b.value.known)
    return is_still(a) ? still : variable_stride;
  struct lc_ast_evolution product = still;
  product.value.known =
      a.value.known && !__builtin_mul_overflow(a.value.value, b.value.value, &product.value.value);
  return __builtin_mul_overflow(a.delta, b.value.value, &product.delta) ? unknown : product;
}

static struct lc_ast_evolution in_bytes(struct lc_ast_evolution elements, CXType element) {
  long long size = clang_Type_getSizeOf(element);
  if (size == CXTypeLayoutError_NotConstantSize)
    return multiply(elements, still);
  return size > 0 ? multiply(elements, fixed(size)) : mix(elements, still);
}

// libclang gives a parameter declared as an array, and what is computed from it, the array's type.
static bool points(CXType type) {
  return lc_type_class_of(type) == LC_TYPE_CLASS_POINTER || clang_getArrayElementType(type).kind;
}

struct lc_constant lc_node_constant(const struct lc_node *node) {
  struct lc_constant constant = {0};
  if (!clang_isExpression(node->kind) || lc_node_type_class(node) != LC_TYPE_CLASS_INTEGER)
    return constant;
  CXEvalResult result = clang_Cursor_Evaluate(node->cursor);
  if (!result)
    return constant;
  if (clang_EvalResult_getKind(result) == CXEval_Int)
    constant = (struct lc_constant){true, clang_EvalResult_getAsLongLong(result)};
  clang_EvalResult_dispose(result);
  return constant;
}

const struct lc_node *lc_variable_initializer(const struct lc_variable *variable) {
  const struct lc_node *declaration = variable->declaration;
  if (!declaration || declaration->kind != CXCursor_VarDecl || !declaration->last ||
      declaration->parent->kind == CXCursor_CXXForRangeStmt ||
      clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration->cursor)))
    return NULL;
  const struct lc_node *value = declaration->last;
  bool is_braced = value->kind == CXCursor_InitListExpr && value->first == value->last;
  return is_braced && lc_node_type_class(value) != LC_TYPE_CLASS_OTHER ? value->first : value;
}

static bool names(const struct lc_node *node, const struct lc_variable *variable) {
  return lc_node_bare(node)->variable == variable;
}

// What one write adds to its variable, as a value.
static struct lc_ast_evolution step_of(const struct frame *frame, const struct lc_node *write,
                                       const struct lc_variable *variable) {
  enum lc_operator op = write->op;
  if (op == LC_AST_OP_INCREMENT || op == LC_AST_OP_DECREMENT)
    return fixed(op == LC_AST_OP_INCREMENT ? 1 : -1);
  const struct lc_node *amount = write->last;
  if (op == LC_AST_OP_ASSIGN) {
    const struct lc_node *sum = lc_node_bare(write->last);
    if (sum->op == LC_AST_OP_ADD && names(sum->last, variable))
      return value_of(frame, sum->first);
    if ((sum->op != LC_AST_OP_ADD && sum->op != LC_AST_OP_SUBTRACT) ||
        !names(sum->first, variable) ||
        !clang_equalTypes(lc_type_element(lc_node_type(sum)),
                          lc_type_element(lc_node_type(write->first))))
      return unknown;
    op = sum->op == LC_AST_OP_ADD ? LC_AST_OP_ADD_ASSIGN : LC_AST_OP_SUBTRACT_ASSIGN;
    amount = sum->last;
  }
  if (op != LC_AST_OP_ADD_ASSIGN && op != LC_AST_OP_SUBTRACT_ASSIGN)
    return unknown;
  return multiply(value_of(frame, amount), fixed(op == LC_AST_OP_ADD_ASSIGN ? 1 : -1));
}

static bool may_change_unseen(const struct lc_loop_syntax *body,
                              const struct lc_variable *variable) {
  CXType type = clang_getCanonicalType(clang_getCursorType(variable->cursor));
  if (clang_isVolatileQualifiedType(type))
    return true;
  return body->has_unknown_effects && !clang_isConstQualifiedType(type) &&
         (variable->escapes || !variable->is_local);
}

static bool is_stored(const struct lc_loop_syntax *body, CXType type) {
  LC_EACH (stored, body->stored_types)
    if (stored->kind == type.kind &&
        (type.kind != CXType_Record || clang_equalTypes(*stored, type)))
      return true;
  return false;
}

static struct lc_ast_evolution steps_of(const struct frame *frame,
                                        const struct lc_variable *variable) {
  const struct lc_loop_syntax *body = frame->body;
  if (may_change_unseen(body, variable))
    return unknown;
  struct lc_ast_evolution total = fixed(0);
  struct lc_nodes changes = lc_variable_changes(variable, body->loop);
  LC_EACH (change, changes) {
    if (!lc_body_repeats(body, *change))
      continue;
    if (lc_node_use(*change) == LC_AST_USE_ESCAPE) {
      if (variable->is_reference || is_stored(body, lc_node_type(*change)))
        return unknown;
      continue;
    }
    if (!lc_body_always_runs(body, *change) || variable->is_reference ||
        (variable->escapes && is_stored(body, lc_node_type(*change))))
      return unknown;
    total = add(total, step_of(frame, lc_node_wrapped(*change)->parent, variable));
    if (!is_still(total))
      return unknown;
  }
  return total.value.known
             ? (struct lc_ast_evolution){LC_SOURCE_STRIDE_CONSTANT, total.value.value, {0}}
             : variable_stride;
}

// The value that `use` sees, if it was set earlier in the same iteration or always in the last.
static const struct lc_node *definition_for(const struct lc_loop_syntax *body,
                                            const struct lc_node *use) {
  const struct lc_variable *variable = use->variable;
  struct lc_nodes changes = lc_variable_changes(variable, body->loop);
  const struct lc_node *latest = NULL, *only = NULL;
  unsigned count = 0;
  LC_EACH (change, changes) {
    if (!lc_body_repeats(body, *change))
      continue;
    only = lc_node_wrapped(*change)->parent;
    count++;
    if (only->end <= use->index && !lc_node_contains(body->increment, only))
      latest = only;
  }
  if (variable->escapes || may_change_unseen(body, variable) || body->has_label)
    return NULL;
  if (!latest && lc_body_repeats(body, variable->declaration))
    return variable->is_local ? lc_variable_initializer(variable) : NULL;
  if (latest && latest->op == LC_AST_OP_ASSIGN && latest->parent->kind == CXCursor_CompoundStmt &&
      latest->parent->parent->kind != CXCursor_SwitchStmt &&
      lc_node_contains(latest->parent, use) && lc_node_contains(body->statement, use))
    return latest->last;
  return count == 1 && only->op == LC_AST_OP_ASSIGN && lc_body_always_runs(body, only) ? only->last
                                                                                       : NULL;
}

static struct lc_ast_evolution element_address(const struct lc_loop_syntax *body) {
  CXType range = lc_node_type(body->range);
  struct lc_ast_evolution one = {.kind = LC_SOURCE_STRIDE_CONSTANT, .delta = 1};
  return lc_type_class_of(range) >= LC_TYPE_CLASS_ARRAY ? in_bytes(one, lc_type_element(range))
                                                        : unknown;
}

// What a parameter of a called function, or a variable that is set just once, stands for.
static struct lc_ast_evolution bound_to(const struct frame *frame,
                                        const struct lc_variable *variable, evaluator *evaluate) {
  const struct lc_node *declaration = variable->declaration;
  if (!frame->call || !declaration || declaration->kind != CXCursor_ParmDecl) {
    const struct lc_node *initializer = lc_variable_initializer(variable);
    return initializer ? evaluate(frame, initializer) : unknown;
  }
  unsigned index = 0;
  for (const struct lc_node *node = declaration->previous; node; node = node->previous)
    index += node->kind == CXCursor_ParmDecl;
  const struct lc_node *argument = lc_call_argument(frame->call, index);
  return argument ? evaluate(frame->caller, argument) : unknown;
}

static struct lc_ast_evolution load(const struct frame *frame, const struct lc_node *node) {
  const struct lc_loop_syntax *body = frame->body;
  struct lc_ast_evolution address = address_of(frame, node);
  CXType type = lc_node_type(node);
  if (clang_getArrayElementType(type).kind)
    return address;
  if (!is_still(address))
    return address.kind == LC_SOURCE_STRIDE_UNKNOWN ? unknown : indirect;
  if (body->has_unknown_effects || clang_isVolatileQualifiedType(type))
    return unknown;
  if (!node->variable)
    return is_stored(body, type) ? unknown : still;
  struct lc_nodes changes =
      lc_variable_changes(lc_tree_variable(body->tree, node->variable->key), body->loop);
  LC_EACH (change, changes)
    if (lc_node_use(*change) != LC_AST_USE_ESCAPE || is_stored(body, type))
      return unknown;
  return still;
}

static struct lc_ast_evolution variable_value(const struct frame *frame,
                                              const struct lc_node *node) {
  const struct lc_loop_syntax *body = frame->body;
  const struct lc_variable *variable = node->variable;
  if (frame->call && variable->is_local && variable->declaration)
    return variable->changes.count ? unknown : bound_to(frame, variable, value_of);
  CXType type = lc_node_type(node);
  bool is_object =
      lc_type_class_of(type) >= LC_TYPE_CLASS_ARRAY && variable->cursor.kind != CXCursor_ParmDecl;
  if (frame->call || variable->is_reference || is_object)
    return load(frame, node);
  if (variable->declaration && variable->declaration == body->element)
    return indirect;
  if (!lc_body_repeats(body, variable->declaration)) {
    struct lc_ast_evolution steps = steps_of(frame, variable);
    if (is_still(steps) && variable->is_local && !variable->changes.count &&
        lc_variable_initializer(variable))
      steps.value = lc_node_constant(lc_variable_initializer(variable));
    if (is_linear(steps))
      return points(type) ? in_bytes(steps, lc_type_element(type))
             : lc_type_class_of(type) == LC_TYPE_CLASS_INTEGER ? steps
                                                               : mix(steps, still);
  }
  const struct lc_node *definition = definition_for(body, node);
  if (!definition)
    return unknown;
  const struct lc_node *link = lc_node_bare(definition);
  bool follows_links = link->op == LC_AST_OP_MEMBER && link->first &&
                       names(link->first, variable) &&
                       lc_node_type_class(link) == LC_TYPE_CLASS_POINTER;
  return follows_links ? indirect : value_of(frame, definition);
}

// Evaluates the expression that the callee ends by returning.
static struct lc_ast_evolution returned(const struct frame *frame, const struct lc_node *call,
                                        evaluator *evaluate) {
  struct lc_parse *parse = frame->body->parse;
  const struct lc_tree *target = lc_call_target(parse, call);
  if (!target || !lc_call_is_harmless(parse, call))
    return unknown;
  const struct lc_node *result = NULL;
  LC_EACH (node, target->nodes)
    if ((*node)->kind == CXCursor_ReturnStmt) {
      if (result || !(*node)->first)
        return unknown;
      result = (*node)->first;
    }
  struct frame inner = {frame->body, frame->work, frame, call};
  return result ? evaluate(&inner, result) : unknown;
}

static struct lc_ast_evolution object_address(const struct frame *frame,
                                              const struct lc_node *object) {
  return points(lc_node_type(object)) ? value_of(frame, object) : address_of(frame, object);
}

static struct lc_ast_evolution this_value(const struct frame *frame) {
  if (!frame->call)
    return still;
  const struct lc_node *object = lc_call_object(frame->call);
  return object ? object_address(frame->caller, object) : this_value(frame->caller);
}

// Where the elements of a pointer, an array or a container start.
static struct lc_ast_evolution elements_of(const struct frame *frame, const struct lc_node *node) {
  return lc_node_type_class(node) == LC_TYPE_CLASS_ARRAY ? object_address(frame, node)
                                                         : value_of(frame, node);
}

static struct lc_ast_evolution subscript_address(const struct frame *frame,
                                                 const struct lc_node *node) {
  bool is_swapped = points(lc_node_type(node->last));
  const struct lc_node *base = is_swapped ? node->last : node->first;
  if (lc_node_type_class(base) < LC_TYPE_CLASS_POINTER)
    return unknown;
  struct lc_ast_evolution index = value_of(frame, is_swapped ? node->first : node->last);
  return add(elements_of(frame, base), in_bytes(index, lc_node_type(node)));
}

static struct lc_ast_evolution variable_address(const struct frame *frame,
                                                const struct lc_node *node) {
  const struct lc_variable *variable = node->variable;
  if (!variable->is_reference || !variable->declaration)
    return !frame->call && lc_body_repeats(frame->body, variable->declaration) ? unknown : still;
  if (variable->declaration == frame->body->element)
    return element_address(frame->body);
  return frame->call || lc_body_repeats(frame->body, variable->declaration)
             ? bound_to(frame, variable, address_of)
             : still;
}

static struct lc_ast_evolution address_of(const struct frame *frame, const struct lc_node *node) {
  if (++*frame->work > MAX_WORK)
    return unknown;
  if (node == frame->body->element)
    return element_address(frame->body);
  switch (node->op) {
  case LC_AST_OP_SAME:
    return address_of(frame, node->last);
  case LC_AST_OP_DEREFERENCE:
    return points(lc_node_type(node->first)) ? value_of(frame, node->first) : unknown;
  case LC_AST_OP_SUBSCRIPT:
    return subscript_address(frame, node);
  case LC_AST_OP_MEMBER:
    if (!node->variable)
      return unknown;
    if (!node->variable->is_reference)
      return node->first ? object_address(frame, node->first) : this_value(frame);
    return mix(node->first ? object_address(frame, node->first) : this_value(frame), still);
  case LC_AST_OP_CALL:
    return lc_type_is_reference(clang_getCursorResultType(clang_getCursorReferenced(node->cursor)))
               ? returned(frame, node, address_of)
               : unknown;
  default:
    return node->variable ? variable_address(frame, node) : unknown;
  }
}

static struct lc_ast_evolution converted(const struct frame *frame, const struct lc_node *node) {
  struct lc_ast_evolution evolution = value_of(frame, node->last);
  CXType type = lc_node_type(node);
  enum lc_type_class shape = lc_type_class_of(type);
  long long size = clang_Type_getSizeOf(type);
  bool narrows = size < clang_Type_getSizeOf(lc_node_type(node->last));
  bool wraps = shape == LC_TYPE_CLASS_INTEGER && narrows && size < (long long)sizeof(int32_t);
  return wraps || shape == LC_TYPE_CLASS_FLOAT || shape == LC_TYPE_CLASS_OTHER
             ? mix(evolution, still)
             : evolution;
}

static struct lc_ast_evolution sum_value(const struct frame *frame, const struct lc_node *node) {
  struct lc_ast_evolution left = value_of(frame, node->first), right = value_of(frame, node->last);
  CXType left_type = lc_node_type(node->first), right_type = lc_node_type(node->last);
  if (points(left_type) && points(right_type))
    return mix(left, right);
  if (points(left_type))
    right = in_bytes(right, lc_type_element(left_type));
  else if (points(right_type))
    left = in_bytes(left, lc_type_element(right_type));
  else if (lc_node_type_class(node) != LC_TYPE_CLASS_INTEGER)
    return mix(left, right);
  return add(left, multiply(right, fixed(node->op == LC_AST_OP_ADD ? 1 : -1)));
}

static struct lc_ast_evolution shifted_value(const struct frame *frame,
                                             const struct lc_node *node) {
  struct lc_ast_evolution bits = value_of(frame, node->last);
  bool is_small = bits.value.known && bits.value.value >= 0 && bits.value.value < 32;
  return multiply(value_of(frame, node->first),
                  is_small ? fixed(INT64_C(1) << bits.value.value) : mix(bits, still));
}

static struct lc_ast_evolution mixed_value(const struct frame *frame, const struct lc_node *node) {
  struct lc_ast_evolution evolution = still;
  for (const struct lc_node *child = node->first; child; child = child->next)
    evolution = mix(evolution, value_of(frame, child));
  return evolution;
}

static struct lc_ast_evolution call_value(const struct frame *frame, const struct lc_node *node) {
  const struct lc_node *object = lc_call_object(node);
  if (object && lc_node_type_class(object) >= LC_TYPE_CLASS_ARRAY &&
      lc_string_is_among(clang_getCursorSpelling(node->cursor),
                         "size length data get begin end cbegin cend"))
    return mix(elements_of(frame, object), still);
  return returned(frame, node, value_of);
}

static struct lc_ast_evolution operand_value(const struct frame *frame,
                                             const struct lc_node *node) {
  if (node->kind == CXCursor_CXXThisExpr)
    return this_value(frame);
  if (node->kind == CXCursor_ConditionalOperator)
    return mixed_value(frame, node);
  if (node->kind == CXCursor_DeclRefExpr && node->variable)
    return variable_value(frame, node);
  bool is_parameter =
      clang_getCursorReferenced(node->cursor).kind == CXCursor_NonTypeTemplateParameter;
  return is_parameter || node->kind == CXCursor_FloatingLiteral ? still : unknown;
}

static struct lc_ast_evolution value_of(const struct frame *frame, const struct lc_node *node) {
  if (++*frame->work > MAX_WORK)
    return unknown;
  struct lc_constant constant = lc_node_constant(node);
  if (constant.known)
    return fixed(constant.value);
  switch (node->op) {
  case LC_AST_OP_NONE:
    return operand_value(frame, node);
  case LC_AST_OP_SAME:
    return converted(frame, node);
  case LC_AST_OP_ADD:
  case LC_AST_OP_SUBTRACT:
    return sum_value(frame, node);
  case LC_AST_OP_MULTIPLY:
    return multiply(value_of(frame, node->first), value_of(frame, node->last));
  case LC_AST_OP_SHIFT_LEFT:
    return shifted_value(frame, node);
  case LC_AST_OP_NEGATE:
    return multiply(value_of(frame, node->first), fixed(-1));
  case LC_AST_OP_COMMA:
  case LC_AST_OP_ASSIGN:
    return value_of(frame, node->last);
  case LC_AST_OP_ADDRESS:
    return address_of(frame, node->first);
  case LC_AST_OP_DEREFERENCE:
  case LC_AST_OP_SUBSCRIPT:
  case LC_AST_OP_MEMBER:
    return load(frame, node);
  case LC_AST_OP_CALL:
    return call_value(frame, node);
  default:
    if (node->op < LC_AST_OP_ASSIGN)
      return mixed_value(frame, node);
    // A stepped variable moves alike before and after its step.
    return node->op == LC_AST_OP_INCREMENT || node->op == LC_AST_OP_DECREMENT
               ? add(value_of(frame, node->first), still)
               : unknown;
  }
}

struct lc_ast_evolution lc_evolution_of_value(const struct lc_loop_syntax *body,
                                              const struct lc_node *node) {
  return value_of(&(struct frame){.body = body, .work = &(unsigned){0}}, node);
}

struct lc_ast_evolution lc_evolution_of_address(const struct lc_loop_syntax *body,
                                                const struct lc_node *node) {
  return address_of(&(struct frame){.body = body, .work = &(unsigned){0}}, node);
}

struct lc_ast_evolution lc_evolution_of_steps(const struct lc_loop_syntax *body,
                                              const struct lc_variable *variable) {
  return steps_of(&(struct frame){.body = body, .work = &(unsigned){0}}, variable);
}
