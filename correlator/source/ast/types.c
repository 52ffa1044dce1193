// The standard library's contiguous containers and their iterators are known by name, in libstdc++
// and libc++.
#include "source/ast/types.h"

#include "source/ast/locations.h"

enum { MAX_TYPE_DEPTH = 64 };

bool lc_type_is_reference(CXType type) {
  enum CXTypeKind kind = clang_getCanonicalType(type).kind;
  return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

CXType lc_node_type(const struct lc_node *node) {
  CXType type = clang_getCanonicalType(clang_getCursorType(node->cursor));
  return lc_type_is_reference(type) ? clang_getPointeeType(type) : type;
}

static CXType first_argument(CXType type) {
  return clang_getCanonicalType(clang_Type_getTemplateArgumentAsType(type, 0));
}

static enum lc_type_class class_of_record(CXType type) {
  CXCursor class = clang_getTypeDeclaration(type);
  CXCursor space = clang_getCursorSemanticParent(class);
  if (!lc_string_is_among(clang_getCursorSpelling(space), "std __gnu_cxx __cxx11 __1"))
    return LC_TYPE_CLASS_OTHER;
  enum CXTypeKind argument = first_argument(type).kind;
  if (lc_string_is_among(clang_getCursorSpelling(class), "__normal_iterator __wrap_iter"))
    return argument == CXType_Pointer ? LC_TYPE_CLASS_POINTER : LC_TYPE_CLASS_OTHER;
  if (lc_string_is_among(clang_getCursorSpelling(class), "array"))
    return LC_TYPE_CLASS_ARRAY;
  if (lc_string_is_among(clang_getCursorSpelling(class), "complex"))
    return LC_TYPE_CLASS_FLOAT;
  if (lc_string_is_among(clang_getCursorSpelling(class), "vector"))
    return argument == CXType_Bool ? LC_TYPE_CLASS_OTHER : LC_TYPE_CLASS_CONTAINER;
  if (lc_string_is_among(clang_getCursorSpelling(class), "unique_ptr shared_ptr"))
    return argument == CXType_IncompleteArray ? LC_TYPE_CLASS_CONTAINER : LC_TYPE_CLASS_OTHER;
  if (lc_string_is_among(clang_getCursorSpelling(class),
                         "span valarray basic_string basic_string_view initializer_list"))
    return LC_TYPE_CLASS_CONTAINER;
  return LC_TYPE_CLASS_OTHER;
}

enum lc_type_class lc_type_class_of(CXType type) {
  switch (type.kind) {
  case CXType_Pointer:
    return LC_TYPE_CLASS_POINTER;
  case CXType_ConstantArray:
  case CXType_IncompleteArray:
  case CXType_VariableArray:
  case CXType_DependentSizedArray:
    return LC_TYPE_CLASS_ARRAY;
  case CXType_Float:
  case CXType_Double:
  case CXType_LongDouble:
  case CXType_Float128:
  case CXType_Float16:
  case CXType_Half:
  case CXType_Complex:
  case CXType_Vector:
  case CXType_ExtVector:
    return LC_TYPE_CLASS_FLOAT;
  case CXType_Record:
    return class_of_record(type);
  case CXType_Enum:
    return LC_TYPE_CLASS_INTEGER;
  default:
    return type.kind >= CXType_Bool && type.kind <= CXType_Int128 ? LC_TYPE_CLASS_INTEGER
                                                                  : LC_TYPE_CLASS_OTHER;
  }
}

enum lc_type_class lc_node_type_class(const struct lc_node *node) {
  return lc_type_class_of(lc_node_type(node));
}

CXType lc_type_element(CXType type) {
  if (type.kind == CXType_Pointer)
    return clang_getPointeeType(type);
  if (type.kind != CXType_Record)
    return clang_getArrayElementType(type);
  CXType argument = first_argument(type);
  bool wraps =
      lc_type_class_of(type) == LC_TYPE_CLASS_POINTER || argument.kind == CXType_IncompleteArray;
  return wraps ? lc_type_element(argument) : argument;
}

bool lc_type_depends_on(CXType type, bool (*test)(void *context, CXCursor declaration),
                        void *context) {
  for (unsigned depth = 0; type.kind != CXType_Invalid && depth < MAX_TYPE_DEPTH; depth++) {
    CXCursor declaration = clang_getTypeDeclaration(type);
    if (test(context, declaration))
      return true;
    if (declaration.kind == CXCursor_TypedefDecl || declaration.kind == CXCursor_TypeAliasDecl)
      type = clang_getTypedefDeclUnderlyingType(declaration);
    else if (clang_Type_getNumTemplateArguments(type) > 0)
      type = clang_Type_getTemplateArgumentAsType(type, 0);
    else if (clang_getPointeeType(type).kind != CXType_Invalid)
      type = clang_getPointeeType(type);
    else
      type = clang_getArrayElementType(type);
  }
  return false;
}
