// A function's syntax tree, copied out of libclang into a form that can be walked in any direction.
// Built-in operators and those of the standard library's contiguous containers look alike in it.
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "base/position.h"

#include <clang-c/Index.h>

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
  CXCursor cursor;
  const struct lc_node *declaration; // NULL if it is outside the tree
  struct lc_nodes changes;           // the uses that are more than a read, in order
  bool is_local, is_reference;
  bool escapes; // a pointer, a reference or a lambda may change it
};

struct lc_tree {
  struct lc_nodes nodes;   // in preorder; the first is the function
  struct lc_map variables; // by lc_declaration_key
  enum { LC_EFFECTS_UNSEEN, LC_EFFECTS_NONE, LC_EFFECTS_SOME } effects;
};

struct lc_offset {
  CXFile file;
  unsigned offset;
};

// The text [start, end) of one file.
struct lc_text_span {
  struct lc_offset start;
  unsigned end;
};

// One run of the AST pass.
struct lc_parse {
  CXTranslationUnit unit;
  struct lc_arena *arena;                    // for results
  struct lc_arena scratch;                   // for trees
  struct lc_map trees;                       // by lc_declaration_key
  struct lc_map macros;                      // by name
  const char *latest_file;                   // so that positions share their file's name
  LC_ARRAY(struct lc_text_span) conditional; // text that depends on missing flags
  bool macros_guessed, features_guessed;     // as in lc_ast_pass_input
  bool has_errors, openmp;
};
