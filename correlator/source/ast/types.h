// What the AST pass needs to know of a type.
#pragma once

#include "source/ast/node.h"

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
