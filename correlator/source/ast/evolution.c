// Scalar evolution on the syntax tree: by how much does an expression change from one iteration to
// the next? The answer is a constant, a loop-invariant amount, a dependence on loaded data, or
// unknown.
//
// A variable changes by the sum of its steps, or as the expression last assigned to it does. Sums
// and products with invariants stay linear. A call to a function that just returns an expression,
// such as a matrix's operator(), stands for that expression. Anything else is unknown.
//
// In `for (i = 0; i < n; i += 3)` over an array of doubles:
//
//   a[2 * i + 1]   i changes by 3, the index by 6, and the address by 48 bytes
//   a[i * n]       variable, as n is invariant but not known
//   a[index[i]]    indirect, as the index is loaded from an address that changes
//   a[i / 2]       unknown, as division is not linear
#include "source/ast/evolution.h"

#include "source/ast/effects.h"

enum { MAX_WORK = 512 };

// Where an expression is evaluated: in the loop's function, or in one that `call` reaches.
struct frame {
  const struct lc_loop_syntax *syntax;
  unsigned *work; // bounds the time and the recursion of one question
  const struct frame *caller;
  const struct lc_node *call;
};

typedef struct lc_ast_evolution evaluator(const struct frame *frame, const struct lc_node *node);
static evaluator value_of, address_of;

static const struct lc_ast_evolution unknown = {.kind = LC_SOURCE_STRIDE_UNKNOWN};
static const struct lc_ast_evolution invariant = {.kind = LC_SOURCE_STRIDE_CONSTANT};
static const struct lc_ast_evolution variable_stride = {.kind = LC_SOURCE_STRIDE_VARIABLE};
static const struct lc_ast_evolution indirect = {.kind = LC_SOURCE_STRIDE_INDIRECT};

static bool is_invariant(struct lc_ast_evolution evolution) {
  return evolution.kind == LC_SOURCE_STRIDE_CONSTANT && evolution.delta == 0;
}

static struct lc_ast_evolution constant(int64_t value) {
  return (struct lc_ast_evolution){.kind = LC_SOURCE_STRIDE_CONSTANT, .value = {true, value}};
}

// The result of an operation that is not linear.
static struct lc_ast_evolution nonlinear(struct lc_ast_evolution a, struct lc_ast_evolution b) {
  if (a.kind == LC_SOURCE_STRIDE_INDIRECT || b.kind == LC_SOURCE_STRIDE_INDIRECT)
    return indirect;
  return is_invariant(a) && is_invariant(b) ? invariant : unknown;
}

static bool is_linear(struct lc_ast_evolution evolution) {
  return evolution.kind == LC_SOURCE_STRIDE_CONSTANT || evolution.kind == LC_SOURCE_STRIDE_VARIABLE;
}

static struct lc_ast_evolution add(struct lc_ast_evolution a, struct lc_ast_evolution b) {
  if (!is_linear(a) || !is_linear(b))
    return nonlinear(a, b);
  if (a.kind == LC_SOURCE_STRIDE_VARIABLE || b.kind == LC_SOURCE_STRIDE_VARIABLE)
    return variable_stride;
  struct lc_ast_evolution sum = invariant;
  sum.value.known = a.value.known && b.value.known &&
                    !__builtin_add_overflow(a.value.value, b.value.value, &sum.value.value);
  return __builtin_add_overflow(a.delta, b.delta, &sum.delta) ? unknown : sum;
}

static struct lc_ast_evolution multiply(struct lc_ast_evolution a, struct lc_ast_evolution b) {
  if (!is_linear(a) || !is_linear(b) || (!is_invariant(a) && !is_invariant(b)))
    return nonlinear(a, b);
  if (!is_invariant(b))
    return multiply(b, a);
  if (a.kind == LC_SOURCE_STRIDE_VARIABLE || !b.value.known)
    return is_invariant(a) ? invariant : variable_stride;
  struct lc_ast_evolution product = invariant;
  product.value.known =
      a.value.known && !__builtin_mul_overflow(a.value.value, b.value.value, &product.value.value);
  return __builtin_mul_overflow(a.delta, b.value.value, &product.delta) ? unknown : product;
}

static struct lc_ast_evolution in_bytes(struct lc_ast_evolution elements, CXType element) {
  long long size = clang_Type_getSizeOf(element);
  if (size == CXTypeLayoutError_NotConstantSize)
    return multiply(elements, invariant);
  if (size <= 0)
    return nonlinear(elements, invariant);
  return multiply(elements, constant(size));
}

// libclang gives a parameter declared as an array, and what is computed from it, the array's type.
static bool is_pointer(CXType type) {
  return lc_type_class_of(type) == LC_TYPE_CLASS_POINTER || clang_getArrayElementType(type).kind;
}

static bool refers_to(const struct lc_node *node, const struct lc_variable *variable) {
  return lc_node_bare(node)->variable == variable;
}

// What one write adds to its variable, as a value.
static struct lc_ast_evolution step_of(const struct frame *frame, const struct lc_node *write,
                                       const struct lc_variable *variable) {
  enum lc_operator op = write->op;
  if (op == LC_AST_OP_INCREMENT || op == LC_AST_OP_DECREMENT)
    return constant(op == LC_AST_OP_INCREMENT ? 1 : -1);
  const struct lc_node *amount = write->last;
  if (op == LC_AST_OP_ASSIGN) {
    const struct lc_node *sum = lc_node_bare(write->last);
    if (sum->op == LC_AST_OP_ADD && refers_to(sum->last, variable))
      return value_of(frame, sum->first);
    if ((sum->op != LC_AST_OP_ADD && sum->op != LC_AST_OP_SUBTRACT) ||
        !refers_to(sum->first, variable) ||
        !clang_equalTypes(lc_type_element(lc_node_type(sum)),
                          lc_type_element(lc_node_type(write->first))))
      return unknown;
    op = sum->op == LC_AST_OP_ADD ? LC_AST_OP_ADD_ASSIGN : LC_AST_OP_SUBTRACT_ASSIGN;
    amount = sum->last;
  }
  if (op != LC_AST_OP_ADD_ASSIGN && op != LC_AST_OP_SUBTRACT_ASSIGN)
    return unknown;
  return multiply(value_of(frame, amount), constant(op == LC_AST_OP_ADD_ASSIGN ? 1 : -1));
}

static bool may_change_unseen(const struct lc_loop_syntax *syntax,
                              const struct lc_variable *variable) {
  CXType type = clang_getCanonicalType(clang_getCursorType(variable->cursor));
  if (clang_isVolatileQualifiedType(type))
    return true;
  return syntax->has_unknown_effects && !clang_isConstQualifiedType(type) &&
         (variable->escapes || !variable->is_local);
}

static bool is_stored(const struct lc_loop_syntax *syntax, CXType type) {
  LC_EACH (stored, syntax->stored_types)
    if (stored->kind == type.kind &&
        (type.kind != CXType_Record || clang_equalTypes(*stored, type)))
      return true;
  return false;
}

static struct lc_ast_evolution steps_of(const struct frame *frame,
                                        const struct lc_variable *variable) {
  const struct lc_loop_syntax *syntax = frame->syntax;
  if (may_change_unseen(syntax, variable))
    return unknown;
  struct lc_ast_evolution total = constant(0);
  struct lc_nodes changes = lc_variable_changes(variable, syntax->loop);
  LC_EACH (change, changes) {
    if (!lc_syntax_repeats(syntax, *change))
      continue;
    if (lc_node_use(*change) == LC_AST_USE_ESCAPE) {
      if (variable->is_reference || is_stored(syntax, lc_node_type(*change)))
        return unknown;
      continue;
    }
    if (!lc_syntax_always_runs(syntax, *change) || variable->is_reference ||
        (variable->escapes && is_stored(syntax, lc_node_type(*change))))
      return unknown;
    total = add(total, step_of(frame, lc_node_wrapped(*change)->parent, variable));
    if (!is_invariant(total))
      return unknown;
  }
  if (!total.value.known)
    return variable_stride;
  return (struct lc_ast_evolution){.kind = LC_SOURCE_STRIDE_CONSTANT, .delta = total.value.value};
}

// The value that `use` sees, if it was set earlier in the same iteration or always in the last.
static const struct lc_node *definition_for(const struct lc_loop_syntax *syntax,
                                            const struct lc_node *use) {
  const struct lc_variable *variable = use->variable;
  struct lc_nodes changes = lc_variable_changes(variable, syntax->loop);
  const struct lc_node *latest = NULL, *only = NULL;
  unsigned count = 0;
  LC_EACH (change, changes) {
    if (!lc_syntax_repeats(syntax, *change))
      continue;
    only = lc_node_wrapped(*change)->parent;
    count++;
    if (only->end <= use->index && !lc_node_contains(syntax->increment, only))
      latest = only;
  }
  if (variable->escapes || may_change_unseen(syntax, variable) || syntax->has_label)
    return NULL;
  if (!latest && lc_syntax_repeats(syntax, variable->declaration))
    return variable->is_local ? lc_variable_initializer(variable) : NULL;
  if (latest && latest->op == LC_AST_OP_ASSIGN && latest->parent->kind == CXCursor_CompoundStmt &&
      latest->parent->parent->kind != CXCursor_SwitchStmt &&
      lc_node_contains(latest->parent, use) && lc_node_contains(syntax->statement, use))
    return latest->last;
  bool is_sole_write =
      count == 1 && only->op == LC_AST_OP_ASSIGN && lc_syntax_always_runs(syntax, only);
  return is_sole_write ? only->last : NULL;
}

static struct lc_ast_evolution element_address(const struct lc_loop_syntax *syntax) {
  CXType range = lc_node_type(syntax->range);
  struct lc_ast_evolution one = {.kind = LC_SOURCE_STRIDE_CONSTANT, .delta = 1};
  if (lc_type_class_of(range) < LC_TYPE_CLASS_ARRAY)
    return unknown;
  return in_bytes(one, lc_type_element(range));
}

// What a parameter of a called function, or a variable that is set just once, stands for.
static struct lc_ast_evolution binding_of(const struct frame *frame,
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
  const struct lc_loop_syntax *syntax = frame->syntax;
  struct lc_ast_evolution address = address_of(frame, node);
  CXType type = lc_node_type(node);
  if (clang_getArrayElementType(type).kind)
    return address;
  if (!is_invariant(address))
    return address.kind == LC_SOURCE_STRIDE_UNKNOWN ? unknown : indirect;
  if (syntax->has_unknown_effects || clang_isVolatileQualifiedType(type))
    return unknown;
  if (!node->variable)
    return is_stored(syntax, type) ? unknown : invariant;
  struct lc_nodes changes =
      lc_variable_changes(lc_tree_variable(syntax->tree, node->variable->cursor), syntax->loop);
  LC_EACH (change, changes)
    if (lc_node_use(*change) != LC_AST_USE_ESCAPE || is_stored(syntax, type))
      return unknown;
  return invariant;
}

static struct lc_ast_evolution variable_value(const struct frame *frame,
                                              const struct lc_node *node) {
  const struct lc_loop_syntax *syntax = frame->syntax;
  const struct lc_variable *variable = node->variable;
  if (frame->call && variable->is_local && variable->declaration)
    return variable->changes.count ? unknown : binding_of(frame, variable, value_of);
  CXType type = lc_node_type(node);
  bool is_object =
      lc_type_class_of(type) >= LC_TYPE_CLASS_ARRAY && variable->cursor.kind != CXCursor_ParmDecl;
  if (frame->call || variable->is_reference || is_object)
    return load(frame, node);
  if (variable->declaration && variable->declaration == syntax->element)
    return indirect;
  if (!lc_syntax_repeats(syntax, variable->declaration)) {
    struct lc_ast_evolution steps = steps_of(frame, variable);
    if (is_invariant(steps) && variable->is_local && !variable->changes.count &&
        lc_variable_initializer(variable))
      steps.value = lc_node_constant(lc_variable_initializer(variable));
    if (is_linear(steps) && is_pointer(type))
      return in_bytes(steps, lc_type_element(type));
    if (is_linear(steps))
      return lc_type_class_of(type) == LC_TYPE_CLASS_INTEGER ? steps : nonlinear(steps, invariant);
  }
  const struct lc_node *definition = definition_for(syntax, node);
  if (!definition)
    return unknown;
  const struct lc_node *link = lc_node_bare(definition);
  bool follows_links = link->op == LC_AST_OP_MEMBER && link->first &&
                       refers_to(link->first, variable) &&
                       lc_node_type_class(link) == LC_TYPE_CLASS_POINTER;
  return follows_links ? indirect : value_of(frame, definition);
}

// Evaluates the expression that the callee ends by returning.
static struct lc_ast_evolution returned_value(const struct frame *frame, const struct lc_node *call,
                                              evaluator *evaluate) {
  struct lc_parse *parse = frame->syntax->parse;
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
  struct frame inner = {frame->syntax, frame->work, frame, call};
  return result ? evaluate(&inner, result) : unknown;
}

static struct lc_ast_evolution object_address(const struct frame *frame,
                                              const struct lc_node *object) {
  return is_pointer(lc_node_type(object)) ? value_of(frame, object) : address_of(frame, object);
}

static struct lc_ast_evolution this_value(const struct frame *frame) {
  if (!frame->call)
    return invariant;
  const struct lc_node *object = lc_call_object(frame->call);
  return object ? object_address(frame->caller, object) : this_value(frame->caller);
}

// Where the elements of a pointer, an array or a container start.
static struct lc_ast_evolution elements_of(const struct frame *frame, const struct lc_node *node) {
  if (lc_node_type_class(node) == LC_TYPE_CLASS_ARRAY)
    return object_address(frame, node);
  return value_of(frame, node);
}

static struct lc_ast_evolution subscript_address(const struct frame *frame,
                                                 const struct lc_node *node) {
  bool is_swapped = is_pointer(lc_node_type(node->last));
  const struct lc_node *base = is_swapped ? node->last : node->first;
  if (lc_node_type_class(base) < LC_TYPE_CLASS_POINTER)
    return unknown;
  struct lc_ast_evolution index = value_of(frame, is_swapped ? node->first : node->last);
  return add(elements_of(frame, base), in_bytes(index, lc_node_type(node)));
}

static struct lc_ast_evolution variable_address(const struct frame *frame,
                                                const struct lc_node *node) {
  const struct lc_variable *variable = node->variable;
  bool is_in_loop = lc_syntax_repeats(frame->syntax, variable->declaration);
  if (!variable->is_reference || !variable->declaration)
    return is_in_loop && !frame->call ? unknown : invariant;
  if (variable->declaration == frame->syntax->element)
    return element_address(frame->syntax);
  return is_in_loop || frame->call ? binding_of(frame, variable, address_of) : invariant;
}

static struct lc_ast_evolution member_address(const struct frame *frame,
                                              const struct lc_node *node) {
  struct lc_ast_evolution object =
      node->first ? object_address(frame, node->first) : this_value(frame);
  // A member that is a reference lies elsewhere than its object.
  return node->variable->is_reference ? nonlinear(object, invariant) : object;
}

static struct lc_ast_evolution address_of(const struct frame *frame, const struct lc_node *node) {
  if (++*frame->work > MAX_WORK)
    return unknown;
  if (node == frame->syntax->element)
    return element_address(frame->syntax);
  switch (node->op) {
  case LC_AST_OP_SAME:
    return address_of(frame, node->last);
  case LC_AST_OP_DEREFERENCE:
    return is_pointer(lc_node_type(node->first)) ? value_of(frame, node->first) : unknown;
  case LC_AST_OP_SUBSCRIPT:
    return subscript_address(frame, node);
  case LC_AST_OP_MEMBER:
    return node->variable ? member_address(frame, node) : unknown;
  case LC_AST_OP_CALL:
    return lc_call_returns_reference(node) ? returned_value(frame, node, address_of) : unknown;
  default:
    return node->variable ? variable_address(frame, node) : unknown;
  }
}

static struct lc_ast_evolution converted_value(const struct frame *frame,
                                               const struct lc_node *node) {
  struct lc_ast_evolution evolution = value_of(frame, node->last);
  CXType type = lc_node_type(node);
  enum lc_type_class class = lc_type_class_of(type);
  long long size = clang_Type_getSizeOf(type);
  bool narrows = size < clang_Type_getSizeOf(lc_node_type(node->last));
  bool wraps = class == LC_TYPE_CLASS_INTEGER && narrows && size < (long long)sizeof(int32_t);
  if (wraps || class == LC_TYPE_CLASS_FLOAT || class == LC_TYPE_CLASS_OTHER)
    return nonlinear(evolution, invariant);
  return evolution;
}

static struct lc_ast_evolution sum_value(const struct frame *frame, const struct lc_node *node) {
  struct lc_ast_evolution left = value_of(frame, node->first), right = value_of(frame, node->last);
  CXType left_type = lc_node_type(node->first), right_type = lc_node_type(node->last);
  if (is_pointer(left_type) && is_pointer(right_type))
    return nonlinear(left, right);
  if (is_pointer(left_type))
    right = in_bytes(right, lc_type_element(left_type));
  else if (is_pointer(right_type))
    left = in_bytes(left, lc_type_element(right_type));
  else if (lc_node_type_class(node) != LC_TYPE_CLASS_INTEGER)
    return nonlinear(left, right);
  return add(left, multiply(right, constant(node->op == LC_AST_OP_ADD ? 1 : -1)));
}

static struct lc_ast_evolution shifted_value(const struct frame *frame,
                                             const struct lc_node *node) {
  struct lc_ast_evolution bits = value_of(frame, node->last);
  bool is_small = bits.value.known && bits.value.value >= 0 && bits.value.value < 32;
  return multiply(value_of(frame, node->first),
                  is_small ? constant(INT64_C(1) << bits.value.value) : nonlinear(bits, invariant));
}

static struct lc_ast_evolution nonlinear_value(const struct frame *frame,
                                               const struct lc_node *node) {
  struct lc_ast_evolution evolution = invariant;
  for (const struct lc_node *child = node->first; child; child = child->next)
    evolution = nonlinear(evolution, value_of(frame, child));
  return evolution;
}

static struct lc_ast_evolution call_value(const struct frame *frame, const struct lc_node *node) {
  const struct lc_node *object = lc_call_object(node);
  if (object && lc_node_type_class(object) >= LC_TYPE_CLASS_ARRAY &&
      lc_string_is_among(clang_getCursorSpelling(node->cursor),
                         "size length data get begin end cbegin cend"))
    return nonlinear(elements_of(frame, object), invariant);
  return returned_value(frame, node, value_of);
}

static struct lc_ast_evolution operand_value(const struct frame *frame,
                                             const struct lc_node *node) {
  if (node->kind == CXCursor_CXXThisExpr)
    return this_value(frame);
  if (node->kind == CXCursor_ConditionalOperator)
    return nonlinear_value(frame, node);
  if (node->kind == CXCursor_DeclRefExpr && node->variable)
    return variable_value(frame, node);
  bool is_parameter =
      clang_getCursorReferenced(node->cursor).kind == CXCursor_NonTypeTemplateParameter;
  return is_parameter || node->kind == CXCursor_FloatingLiteral ? invariant : unknown;
}

static struct lc_ast_evolution value_of(const struct frame *frame, const struct lc_node *node) {
  if (++*frame->work > MAX_WORK)
    return unknown;
  struct lc_constant folded = lc_node_constant(node);
  if (folded.known)
    return constant(folded.value);
  switch (node->op) {
  case LC_AST_OP_NONE:
    return operand_value(frame, node);
  case LC_AST_OP_SAME:
    return converted_value(frame, node);
  case LC_AST_OP_ADD:
  case LC_AST_OP_SUBTRACT:
    return sum_value(frame, node);
  case LC_AST_OP_MULTIPLY:
    return multiply(value_of(frame, node->first), value_of(frame, node->last));
  case LC_AST_OP_SHIFT_LEFT:
    return shifted_value(frame, node);
  case LC_AST_OP_NEGATE:
    return multiply(value_of(frame, node->first), constant(-1));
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
  case LC_AST_OP_INCREMENT:
  case LC_AST_OP_DECREMENT:
    // The variable changes at the same rate before and after its step, but its value is not known.
    return add(value_of(frame, node->first), invariant);
  default:
    return node->op < LC_AST_OP_ASSIGN ? nonlinear_value(frame, node) : unknown;
  }
}

struct lc_ast_evolution lc_evolution_of_value(const struct lc_loop_syntax *syntax,
                                              const struct lc_node *node) {
  return value_of(&(struct frame){.syntax = syntax, .work = &(unsigned){0}}, node);
}

struct lc_ast_evolution lc_evolution_of_address(const struct lc_loop_syntax *syntax,
                                                const struct lc_node *node) {
  return address_of(&(struct frame){.syntax = syntax, .work = &(unsigned){0}}, node);
}

struct lc_ast_evolution lc_evolution_of_steps(const struct lc_loop_syntax *syntax,
                                              const struct lc_variable *variable) {
  return steps_of(&(struct frame){.syntax = syntax, .work = &(unsigned){0}}, variable);
}
