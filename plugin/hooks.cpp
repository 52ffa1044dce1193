// Connects the recorder to clang: a front-end action that starts and ends it, a consumer that
// outlines the parse, a pass at each end of the optimizer, and a diagnostic handler that intercepts
// remarks. They only translate.
#include "recorder.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/CodeCompleteConsumer.h>
#include <clang/Serialization/ASTReader.h>
#include <deque>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/StringSaver.h>

#if LLVM_VERSION_MAJOR < 18
#include <dlfcn.h>
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

namespace {

// Asking for any remark at all makes passes emit theirs. Asking for those of one pass would make
// it analyse more, so that stays the user's choice.
struct RemarkHandler : DiagnosticHandler {
  lc_recorder *recorder;
  std::unique_ptr<DiagnosticHandler> clang;

  RemarkHandler(lc_recorder *target, std::unique_ptr<DiagnosticHandler> inner)
      : recorder(target), clang(std::move(inner)) {}

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    const auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
    if (remark && remark->isLocationAvailable() &&
        lc_recorder_wants(recorder, StringRef(remark->getPassName()).data(),
                          StringRef(remark->getPassName()).size()))
      forward(*remark);
    return clang->handleDiagnostics(info);
  }

  void forward(const DiagnosticInfoOptimizationBase &remark) const {
    std::string pass(remark.getPassName()), name(remark.getRemarkName()), message = remark.getMsg();
    std::string function(remark.getFunction().getName()), file = remark.getAbsolutePath();
    std::string relative_file(remark.getLocation().getRelativePath());
    lc_remark plain = {pass.c_str(),
                       name.c_str(),
                       message.c_str(),
                       function.c_str(),
                       file.c_str(),
                       relative_file.c_str(),
                       remark.getLocation().getLine(),
                       remark.getLocation().getColumn(),
                       remark.isPassed()};
    lc_recorder_add_remark(recorder, &plain);
  }

  bool isAnyRemarkEnabled() const override {
    return lc_recorder_wants(recorder, "", 0) || clang->isAnyRemarkEnabled();
  }
  bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return clang->isAnalysisRemarkEnabled(pass);
  }
  bool isMissedOptRemarkEnabled(StringRef pass) const override {
    return clang->isMissedOptRemarkEnabled(pass);
  }
  bool isPassedOptRemarkEnabled(StringRef pass) const override {
    return clang->isPassedOptRemarkEnabled(pass);
  }
};

struct LoopcorrPass : PassInfoMixin<LoopcorrPass> {
  std::function<void(Module &)> action;

  explicit LoopcorrPass(std::function<void(Module &)> given) : action(std::move(given)) {}
  static bool isRequired() {
    return true;
  }
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
    action(module);
    return PreservedAnalyses::all();
  }
};

void watch_unswitching(lc_recorder *recorder, PassInstrumentationCallbacks &callbacks) {
  static constexpr StringLiteral unswitch = "SimpleLoopUnswitchPass";
  callbacks.registerBeforeNonSkippedPassCallback([=](StringRef pass, const Any &unit) {
    if (const auto *loop = pass == unswitch ? any_cast<const Loop *>(&unit) : nullptr)
      lc_recorder_before_unswitch(recorder, wrap((*loop)->getHeader()->getParent()),
                                  wrap((*loop)->getLoopID()));
  });
  auto after = [=](StringRef pass, const PreservedAnalyses &preserved) {
    if (pass == unswitch && !preserved.areAllPreserved())
      lc_recorder_after_unswitch(recorder);
  };
  callbacks.registerAfterPassInvalidatedCallback(after);
  callbacks.registerAfterPassCallback(
      [=](StringRef pass, const Any &, const PreservedAnalyses &kept) { after(pass, kept); });
}

// A token that the parser got.
struct SeenToken {
  const char *name;
  clang::SourceLocation location;
  uint32_t length : 28;
  lc_outline_token_kind kind : 4;
};

// What the syntax tree does not keep of a parse.
struct ParseLog {
  std::deque<SeenToken> tokens;
  std::vector<const clang::FunctionDecl *> instantiations;
};

lc_outline_token_kind outline_kind(clang::tok::TokenKind kind, clang::tok::TokenKind previous) {
  using namespace clang::tok;
  switch (kind) {
  case semi:
    return LC_OUTLINE_SEMICOLON;
  case l_brace:
    return LC_OUTLINE_OPENING_BRACE;
  case r_brace:
    return LC_OUTLINE_CLOSING_BRACE;
  case colon:
    return previous == kw_public || previous == kw_protected || previous == kw_private
               ? LC_OUTLINE_ACCESS_COLON
               : LC_OUTLINE_OTHER;
  case kw_for:
  case kw_while:
  case kw_do:
    return LC_OUTLINE_LOOP_KEYWORD;
  default:
    return isPragmaAnnotation(kind) ? LC_OUTLINE_PRAGMA : LC_OUTLINE_OTHER;
  }
}

// The name by which alone a declaration can come into use, if there is one.
const char *sole_name(const clang::Decl &declaration) {
  if (const auto *method = dyn_cast<clang::CXXMethodDecl>(&declaration);
      method && method->isVirtual())
    return nullptr;
  if (const auto *record = dyn_cast<clang::RecordDecl>(&declaration)) {
    // In C, a type that is declared within a structure belongs to the file.
    auto is_type = [](const clang::Decl *member) { return isa<clang::TagDecl>(member); };
    if (record->isAnonymousStructOrUnion() ||
        (!isa<clang::CXXRecordDecl>(record) && any_of(record->decls(), is_type)))
      return nullptr;
    if (!record->getIdentifier())
      return ""; // it goes with the typedef or the variable that it stands in
  }
  if (!isa<clang::FunctionDecl, clang::RecordDecl, clang::TypedefNameDecl, clang::VarDecl,
           clang::UsingDecl, clang::ConceptDecl>(declaration))
    return nullptr;
  clang::DeclarationName name = cast<clang::NamedDecl>(declaration).getDeclName();
  if (const clang::TemplateDecl *deduced = name.getCXXDeductionGuideTemplate())
    name = deduced->getDeclName();
  const clang::IdentifierInfo *identifier = name.getAsIdentifierInfo();
  return identifier ? identifier->getNameStart() : nullptr;
}

class OutlineBuilder {
public:
  lc_outline build(clang::CompilerInstance &compiler, const ParseLog &log) {
    tree = &compiler.getASTContext();
    // A module or a precompiled header has no tokens. A use of __COUNTER__ changes the text after
    // it.
    if (tree->getSourceManager().loaded_sloc_entry_size() || tree->getLangOpts().ObjC ||
        tree->getLangOpts().EmitAllDecls || compiler.getPreprocessor().getCounterValue())
      return {};
    for (const clang::FunctionDecl *function : log.instantiations)
      if (const clang::Stmt *body = function->getBody())
        instantiated[body->getEndLoc()] |= tree->DeclMustBeEmitted(function);
    add_members(*tree->getTranslationUnitDecl());
    tokens.reserve(log.tokens.size());
    for (const SeenToken &token : log.tokens)
      add_token(token);
    for (const Unplaced &declaration : unplaced)
      place(declaration);
    return {{files.data(), files.size()},
            {tokens.data(), tokens.size()},
            {declarations.data(), declarations.size()}};
  }

private:
  // A declaration whose tokens are known only by their locations.
  struct Unplaced {
    lc_outline_declaration declaration;
    clang::SourceLocation first, initializer, body_first, body_last;
  };

  clang::ASTContext *tree = nullptr;
  std::vector<Unplaced> unplaced;
  std::vector<lc_outline_file> files;
  std::vector<lc_outline_token> tokens;
  std::vector<lc_outline_declaration> declarations;
  std::deque<std::string> paths;
  DenseMap<const char *, uint32_t> file_indices; // by text, which all inclusions of a file share
  DenseMap<clang::SourceLocation, uint32_t>
      token_numbers;                                  // from 1, and only of those in `unplaced`
  DenseMap<clang::SourceLocation, bool> instantiated; // by a body's end: whether it must be emitted
  clang::FileID latest_file;
  clang::SourceLocation use_first, use_last; // known to lie in the latest token's use of a macro
  uint32_t file_start = 0, file_size = 0;    // of the latest file, as raw locations

  uint32_t file_index(clang::FileID file) {
    if (file == latest_file)
      return tokens.back().file;
    latest_file = file;
    const clang::SourceManager &sources = tree->getSourceManager();
    StringRef text = sources.getBufferData(file);
    file_start = sources.getLocForStartOfFile(file).getRawEncoding();
    file_size = text.size();
    auto [entry, is_new] = file_indices.try_emplace(text.data(), files.size());
    if (is_new) {
      auto path = sources.getNonBuiltinFilenameForID(file);
      bool is_header = path && text.data() != sources.getBufferData(sources.getMainFileID()).data();
      files.push_back(
          {is_header ? paths.emplace_back(*path).c_str() : nullptr, text.data(), text.size()});
    }
    return entry->second;
  }

  // Whether a macro's token comes from the same outermost use as the token before. A use's
  // expansions get consecutive locations, so the walk outwards mostly ends after one search, or
  // none.
  bool continues_use(clang::SourceLocation inner) {
    clang::SourceLocation outer = inner;
    while (outer < use_first || use_last < outer) {
      clang::CharSourceRange range = tree->getSourceManager().getImmediateExpansionRange(outer);
      if (range.getBegin().isFileID() || range.getEnd().isFileID()) {
        use_first = outer;
        use_last = inner;
        return false;
      }
      outer = range.getBegin();
    }
    use_last = std::max(use_last, inner);
    return true;
  }

  lc_outline_token text_of(const SeenToken &seen) {
    const clang::SourceManager &sources = tree->getSourceManager();
    if (uint32_t offset = seen.location.getRawEncoding() - file_start; offset < file_size)
      return {nullptr, file_index(latest_file), offset, offset + seen.length, {}};
    if (seen.location.isFileID()) {
      auto [file, offset] = sources.getDecomposedLoc(seen.location);
      return {nullptr, file_index(file), offset, offset + seen.length, {}};
    }
    if (continues_use(seen.location))
      return tokens.back();
    clang::CharSourceRange use = sources.getExpansionRange(seen.location);
    auto [file, start] = sources.getDecomposedLoc(use.getBegin());
    uint32_t end = sources.getFileOffset(use.getEnd()) +
                   clang::Lexer::MeasureTokenLength(use.getEnd(), sources, tree->getLangOpts());
    return {nullptr, file_index(file), start, end, {}};
  }

  void add_token(const SeenToken &seen) {
    if (auto wanted = token_numbers.find(seen.location); wanted != token_numbers.end())
      wanted->second = tokens.size() + 1;
    if (seen.location.isFileID())
      use_first = use_last = {};
    lc_outline_token token = text_of(seen);
    token.name = seen.name;
    token.kind = seen.kind;
    tokens.push_back(token);
  }

  uint32_t number_of(clang::SourceLocation location) const {
    return location.isValid() ? token_numbers.lookup(location) : 0;
  }

  void place(const Unplaced &found) {
    uint32_t first = number_of(found.first);
    uint32_t initializer = number_of(found.initializer);
    uint32_t body_first = number_of(found.body_first);
    uint32_t body_last = number_of(found.body_last);
    if (!first)
      return;
    lc_outline_declaration &declaration = declarations.emplace_back(found.declaration);
    declaration.first = first - 1;
    if (initializer) // a colon stands before it, and perhaps `try` before that
      body_first = std::min(body_first, initializer - 1);
    if (body_first && body_last) {
      declaration.body_first = body_first - 1;
      declaration.body_last = body_last - 1;
    }
  }

  void describe_body(const clang::FunctionDecl &function, Unplaced &out) const {
    out.body_first = function.getBody()->getBeginLoc();
    out.body_last = function.getBody()->getEndLoc();
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&function))
      for (const clang::CXXCtorInitializer *initializer : constructor->inits())
        if (initializer->getSourceOrder() == 0)
          out.initializer = initializer->getSourceRange().getBegin();
    out.declaration.is_called =
        function.isReferenced() || function.isUsed() || instantiated.count(out.body_last);
    // Only a string may name a static function that has an alias.
    out.declaration.is_emitted |=
        instantiated.lookup(out.body_last) || (!function.isInlined() && !function.isTemplated());
    out.declaration.is_out_of_line = function.isOutOfLine();
  }

  bool is_emitted(const clang::Decl &declaration) const {
    if (const auto *record = dyn_cast<clang::CXXRecordDecl>(&declaration))
      return record->getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition;
    return isa<clang::FunctionDecl, clang::VarDecl>(declaration) && !declaration.isTemplated() &&
           tree->DeclMustBeEmitted(&declaration);
  }

  void add_declaration(const clang::Decl &declaration, clang::SourceLocation start) {
    Unplaced &out = unplaced.emplace_back();
    out.first = start;
    out.declaration.name = sole_name(declaration);
    out.declaration.is_emitted = is_emitted(declaration);
    const auto *function = dyn_cast<clang::FunctionDecl>(&declaration);
    if (function && function->doesThisDeclarationHaveABody() && !function->isDefaulted() &&
        function->getBody())
      describe_body(*function, out);
    for (clang::SourceLocation location :
         {out.first, out.initializer, out.body_first, out.body_last})
      if (location.isValid())
        token_numbers[location] = 0;
  }

  void add_members(const clang::DeclContext &scope) {
    for (const clang::Decl *member : scope.decls()) {
      if (member->isImplicit())
        continue;
      clang::SourceLocation start = member->getBeginLoc();
      if (const auto *pattern = dyn_cast<clang::TemplateDecl>(member);
          pattern && pattern->getTemplatedDecl())
        member = pattern->getTemplatedDecl();
      bool is_namespace =
          isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::ExportDecl>(member);
      if (!is_namespace)
        add_declaration(*member, start);
      const auto *record = dyn_cast<clang::CXXRecordDecl>(member);
      if (is_namespace ||
          (record && !isTemplateInstantiation(record->getTemplateSpecializationKind())))
        add_members(*cast<clang::DeclContext>(member));
    }
  }
};

// clang keeps the syntax tree until this consumer has run, which is after code generation, whether
// or not that succeeded.
struct Consumer : clang::ASTConsumer {
  lc_recorder *recorder;
  clang::CompilerInstance &compiler;
  ParseLog log;
  clang::tok::TokenKind latest_kind = clang::tok::unknown;
  OutlineBuilder outline;

  Consumer(lc_recorder *target, clang::CompilerInstance &instance)
      : recorder(target), compiler(instance) {
    compiler.getPreprocessor().setTokenWatcher([this](const clang::Token &token) { see(token); });
  }

  void see(const clang::Token &token) {
    lc_outline_token_kind kind = outline_kind(token.getKind(), latest_kind);
    latest_kind = token.getKind();
    if (token.getLocation().isInvalid() || (token.isAnnotation() && kind != LC_OUTLINE_PRAGMA))
      return;
    const clang::SourceManager &sources = compiler.getSourceManager();
    if (kind == LC_OUTLINE_LOOP_KEYWORD &&
        sources.isWrittenInMainFile(sources.getExpansionLoc(token.getLocation())))
      lc_recorder_see_loop_keyword(recorder);
    bool is_identifier = token.is(clang::tok::identifier);
    log.tokens.push_back({is_identifier ? token.getIdentifierInfo()->getNameStart() : nullptr,
                          token.getLocation(), token.isAnnotation() ? 0 : token.getLength(), kind});
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (const clang::Decl *declaration : group)
      if (const auto *function = dyn_cast<clang::FunctionDecl>(declaration))
        if (function->isTemplateInstantiation())
          log.instantiations.push_back(function);
    return true;
  }

  void HandleTranslationUnit(clang::ASTContext &) override {
    compiler.getPreprocessor().setTokenWatcher(nullptr);
    lc_recorder_destroy(recorder, compiler.getDiagnostics().hasErrorOccurred());
  }

  static lc_outline read_outline(void *context) {
    auto *self = static_cast<Consumer *>(context);
    return self->outline.build(self->compiler, self->log);
  }
};

void add_passes(Consumer *consumer, PassBuilder &builder) {
  lc_recorder *recorder = consumer->recorder;
  builder.registerPipelineStartEPCallback([=](ModulePassManager &passes, auto...) {
    passes.addPass(LoopcorrPass([=](Module &module) {
      LLVMContext &context = module.getContext();
      context.setDiagnosticHandler(
          std::make_unique<RemarkHandler>(recorder, context.getDiagnosticHandler()));
      lc_recorder_see_unoptimized(recorder, wrap(&module), {Consumer::read_outline, consumer});
    }));
  });
  builder.registerOptimizerLastEPCallback([=](ModulePassManager &passes, auto...) {
    passes.addPass(
        LoopcorrPass([=](Module &module) { lc_recorder_see_optimized(recorder, wrap(&module)); }));
  });
  if (PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks()) {
    watch_unswitching(recorder, *callbacks);
    callbacks->registerShouldRunOptionalPassCallback([=](StringRef pass, const Any &) {
      return !lc_recorder_skips(recorder, pass.data(), pass.size());
    });
  }
}

#if LLVM_VERSION_MAJOR < 18

// These versions take passes only from a file that they load, by a function without arguments.
Consumer *running;

void request_passes(Consumer *consumer, clang::CodeGenOptions &options) {
  running = consumer;
  Dl_info self;
  if (dladdr(static_cast<void *>(&running), &self))
    options.PassPlugins.emplace_back(self.dli_fname);
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "loopcorr", LOOPCORR_VERSION,
          [](PassBuilder &builder) { add_passes(running, builder); }};
}

#else

void request_passes(Consumer *consumer, clang::CodeGenOptions &options) {
  options.PassBuilderCallbacks.emplace_back(
      [=](PassBuilder &builder) { add_passes(consumer, builder); });
}

#endif

lc_declaration next_exported(const void *parent, const void *previous) {
  const auto *block = dyn_cast<clang::ExportDecl>(static_cast<const clang::Decl *>(parent));
  if (!block || block->decls_empty())
    return {};
  const clang::Decl *next = previous
                                ? static_cast<const clang::Decl *>(previous)->getNextDeclInContext()
                                : *block->decls_begin();
  return {next, clang::getCursorKindForDecl(next)};
}

clang::ASTReader &reader_of(clang::CompilerInstance &compiler) {
  return *static_cast<clang::ASTReader *>(compiler.getASTContext().getExternalSource());
}

struct Action : clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef path) override {
    // Such a step makes no code, but has a copy of its importer's options.
    if (compiler.getFrontendOpts().BuildingImplicitModule)
      return std::make_unique<clang::ASTConsumer>();
    BumpPtrAllocator memory;
    StringSaver saver(memory);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the saver ends what it saves
    auto keep = [&](const Twine &text) { return saver.save(text).data(); };
    SmallVector<const char *> arguments;
    compiler.getInvocation().generateCC1CommandLine(arguments, keep);
    const clang::SourceManager &sources = compiler.getSourceManager();
    StringRef text;
    if (compiler.getFrontendOpts().DashX.getFormat() != clang::InputKind::Precompiled)
      text = sources.getBufferData(sources.getMainFileID());
    else // loading the tree has overwritten the options that say where its imports are
      for (const auto &file : reader_of(compiler).getModuleManager())
        arguments.push_back(keep("-fmodule-file=" + file.ModuleName + "=" + file.FileName));
    lc_compilation compilation = {arguments.data(),
                                  arguments.size(),
                                  keep(path),
                                  text.data(),
                                  text.size(),
                                  compiler.getPreprocessor().getPredefines().c_str(),
                                  compiler.getASTContext().getLangOpts().CPlusPlus != 0,
                                  next_exported};
    lc_recorder *recorder = lc_recorder_create(&compilation);
    if (!recorder)
      return std::make_unique<clang::ASTConsumer>();
    auto consumer = std::make_unique<Consumer>(recorder, compiler);
    request_passes(consumer.get(), compiler.getCodeGenOpts());
    return consumer;
  }

  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override {
    return AddAfterMainAction;
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): this is how clang finds a plugin
const clang::FrontendPluginRegistry::Add<Action> registration("loopcorr", "record source loops");

} // namespace
