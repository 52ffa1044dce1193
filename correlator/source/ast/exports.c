#include "source/ast/exports.h"

struct visitor {
  CXCursorVisitor visit;
  void *data;
};

static void visit_tree(struct visitor visitor, CXCursor cursor, CXCursor parent) {
  if (visitor.visit(cursor, parent, visitor.data) == CXChildVisit_Recurse)
    clang_visitChildren(cursor, visitor.visit, visitor.data);
}

// The cursors of a unit's declarations differ only in their kind and first pointer.
void lc_export_visit(CXCursor parent, lc_export_reader *next, CXCursorVisitor visit, void *data) {
  for (struct lc_declaration child = next(parent.data[0], NULL); child.node;
       child = next(parent.data[0], child.node)) {
    CXCursor cursor = parent;
    cursor.kind = child.kind;
    cursor.data[0] = child.node;
    visit_tree((struct visitor){visit, data}, cursor, parent);
  }
}

static void visit_if_exported(CXClientData visitor, const CXIdxDeclInfo *declaration) {
  CXCursor parent = clang_getCursorLexicalParent(declaration->cursor);
  while (parent.kind == CXCursor_LinkageSpec)
    parent = clang_getCursorLexicalParent(parent);
  if (parent.kind == CXCursor_UnexposedDecl)
    visit_tree(*(struct visitor *)visitor, declaration->cursor, parent);
}

void lc_exports_visit_indexed(CXTranslationUnit unit, CXCursorVisitor visit, void *data) {
  CXIndex index = clang_createIndex(0, 0);
  CXIndexAction action = clang_IndexAction_create(index);
  IndexerCallbacks callbacks = {.indexDeclaration = visit_if_exported};
  clang_indexTranslationUnit(action, &(struct visitor){visit, data}, &callbacks, sizeof callbacks,
                             CXIndexOpt_None, unit);
  clang_IndexAction_dispose(action);
  clang_disposeIndex(index);
}
