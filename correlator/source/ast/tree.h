// A function's syntax tree, copied out of libclang into a form that can be walked in any direction.
// Built-in operators and those of the standard library's contiguous containers look alike in it.
#pragma once

#include "base/array.h"
#include "base/position.h"

#include <clang-c/Index.h>
#include <uthash.h>

enum lc_operator {
  LC_AST_OP_NONE,
  LC_AST_OP_OTHER,   // computes a value and changes nothing
  LC_AST_OP_UNCLEAR, // the same, or && or ||: an old libclang cannot tell within a macro
  LC_AST_OP_SAME,    // parentheses, a cast or a copy
  LC_AST_OP_ADD,
  LC_AST_OP_SUBTRACT,
  LC_AST_OP_MULTIPLY,
  LC_AST_OP_SHIFT_LEFT,
  LC_AST_OP_NEGATE,
  LC_AST_OP_LESS,
  LC_AST_OP_LESS_EQUAL,
  LC_AST_OP_GREATER,
  LC_AST_OP_GREATER_EQUAL,
  LC_AST_OP_NOT_EQUAL,
  LC_AST_OP_AND,
  LC_AST_OP_OR,
  LC_AST_OP_COMMA,
  LC_AST_OP_ADDRESS,
  LC_AST_OP_DEREFERENCE,
  LC_AST_OP_SUBSCRIPT,
  LC_AST_OP_MEMBER,
  LC_AST_OP_CALL,
  // The rest write to their first operand.
  LC_AST_OP_ASSIGN,
  LC_AST_OP_ADD_ASSIGN,
  LC_AST_OP_SUBTRACT_ASSIGN,
  LC_AST_OP_OTHER_ASSIGN,
  LC_AST_OP_INCREMENT,
  LC_AST_OP_DECREMENT,
};

struct lc_node {
  CXCursor cursor;
  enum CXCursorKind kind;
  enum lc_operator op;
  struct lc_node *parent, *previous, *next; // the last two are siblings
  struct lc_node *first, *last;             // children
  struct lc_node *lambda;                   // the innermost around it, or NULL
  uint32_t index, end;                      // it and its descendants are nodes [index, end)
  struct lc_variable *variable;             // that it names or declares
};

struct lc_nodes {
  LC_ARRAY_FIELDS(struct lc_node *);
};

// A variable, or a field of any object.
struct lc_variable {
  const void *key;
  CXCursor cursor;
  const struct lc_node *declaration; // NULL if it is outside the tree
  struct lc_nodes changes;           // the uses that are more than a read, in order
  bool is_local, is_reference;
  bool escapes; // a pointer, a reference or a lambda may change it
  UT_hash_handle hh;
};

struct lc_tree {
  const void *key;
  struct lc_nodes nodes; // in preorder; the first is the function
  struct lc_variable *variables;
  enum { LC_EFFECTS_UNSEEN, LC_EFFECTS_NONE, LC_EFFECTS_SOME } effects;
  UT_hash_handle hh;
};

struct lc_offset {
  CXFile file;
  unsigned offset;
};

struct lc_text_span {
  struct lc_offset start;
  unsigned end;
};

// One run of the AST pass.
struct lc_parse {
  CXTranslationUnit unit;
  struct lc_arena *arena;  // for results
  struct lc_arena scratch; // for trees
  struct lc_tree *trees;
  struct lc_macro *macros;
  const char *latest_file;                // so that positions share their file's name
  LC_ARRAY(struct lc_text_span) doubtful; // see doubts.c
  bool macros_guessed, features_guessed;  // as in lc_ast_pass_input
  bool has_errors, openmp;
};

enum lc_ast_use {
  LC_AST_USE_NONE,
  LC_AST_USE_READ,
  LC_AST_USE_WRITE,
  LC_AST_USE_UPDATE,
  LC_AST_USE_ESCAPE
};

// tree.c
struct lc_tree *lc_tree_of(struct lc_parse *parse, CXCursor function);
void lc_trees_clear(struct lc_parse *parse);
// Equal for all cursors of one declaration.
const void *lc_declaration_key(CXCursor declaration);
const struct lc_variable *lc_tree_variable(const struct lc_tree *tree, const void *key);
// The uses of a variable within `node` that are more than a read.
struct lc_nodes lc_variable_changes(const struct lc_variable *variable, const struct lc_node *node);
bool lc_node_contains(const struct lc_node *outer, const struct lc_node *inner);
bool lc_cursor_is_loop(CXCursor cursor);
// Looks through parentheses, casts and copies.
const struct lc_node *lc_node_bare(const struct lc_node *node);
// The node's outermost parentheses, or itself.
const struct lc_node *lc_node_wrapped(const struct lc_node *node);
// What the surrounding expression does with the object that `node` names.
enum lc_ast_use lc_node_use(const struct lc_node *node);
// The argument of a call for the callee's parameter `index`, or NULL.
const struct lc_node *lc_call_argument(const struct lc_node *call, unsigned index);
// The object that a method is called on, or NULL.
const struct lc_node *lc_call_object(const struct lc_node *call);

// operators.c
enum lc_operator lc_node_operator(struct lc_parse *parse, const struct lc_node *node);
bool lc_call_is_operator(CXCursor call);

// types.c
enum lc_type_class {
  LC_TYPE_CLASS_OTHER,
  LC_TYPE_CLASS_INTEGER,
  LC_TYPE_CLASS_FLOAT,     // complex numbers and vector registers too
  LC_TYPE_CLASS_POINTER,   // or an iterator over contiguous elements
  LC_TYPE_CLASS_ARRAY,     // holds its elements: T[n], std::array
  LC_TYPE_CLASS_CONTAINER, // points at its elements: std::vector, std::span
};
// Canonical, and of a reference the type that it refers to.
CXType lc_node_type(const struct lc_node *node);
enum lc_type_class lc_type_class_of(CXType type);
enum lc_type_class lc_node_type_class(const struct lc_node *node);
CXType lc_type_element(CXType type);
bool lc_type_is_reference(CXType type);
// Whether `test` holds for a declaration that the type is built from, such as a typedef.
bool lc_type_depends_on(CXType type, bool (*test)(void *context, CXCursor declaration),
                        void *context);

// places.c
// These three give a place within a macro as that of the macro's use, as DWARF does.
struct lc_offset lc_location_offset(CXSourceLocation location);
struct lc_position lc_location_position(struct lc_parse *parse, CXSourceLocation location);
struct lc_position lc_offset_position(struct lc_parse *parse, struct lc_offset at);
CXSourceLocation lc_node_start(const struct lc_node *node);
// Just past the node's last character, or past the use of the macro that holds that.
struct lc_offset lc_node_finish(struct lc_parse *parse, const struct lc_node *node);
// The text from `at` to the end of its file, which ends with a zero byte.
const char *lc_offset_text(struct lc_parse *parse, struct lc_offset at);
const char *lc_skip_blanks(const char *text);
// The position of the first token after a node.
struct lc_position lc_position_after(struct lc_parse *parse, const struct lc_node *node);
// Whether the token that the cursor stands at, within a macro too, is one of `words`.
bool lc_cursor_token_is_among(CXCursor cursor, const char *words);
// Both dispose of the string.
char *lc_string_keep(struct lc_arena *arena, CXString string);
bool lc_string_is_among(CXString string, const char *words);
