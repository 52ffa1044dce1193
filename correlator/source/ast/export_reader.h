// libclang does not look inside C++20's `export`. A caller that has clang's own headers can.
#pragma once

struct lc_declaration {
  const void *node; // a clang::Decl, or NULL
  int kind;         // an enum CXCursorKind
};

// The declaration after `previous` within `parent`, or with NULL the first. None at the end, or if
// `parent` is no export.
typedef struct lc_declaration lc_export_reader(const void *parent, const void *previous);
