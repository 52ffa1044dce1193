// Visits the declarations within C++20's `export`, which clang_visitChildren passes over.
#pragma once

#include "source/ast/export_reader.h"

#include <clang-c/Index.h>

// Those within `parent`, which may come from an imported module.
void lc_export_visit(CXCursor parent, lc_export_reader *next, CXCursorVisitor visit, void *data);
// Without a reader: those of the unit's own source, which libclang's indexer reaches.
void lc_exports_visit_indexed(CXTranslationUnit unit, CXCursorVisitor visit, void *data);
