// Connects the recorder to clang: a front-end action that starts and ends it, a pass at each end of
// the optimizer, and a diagnostic handler that intercepts remarks. No decision is made here.
#include "recorder.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/CodeCompleteConsumer.h>
#include <clang/Serialization/ASTReader.h>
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

void add_passes(lc_recorder *recorder, PassBuilder &builder) {
  builder.registerPipelineStartEPCallback([=](ModulePassManager &passes, auto...) {
    passes.addPass(LoopcorrPass([=](Module &module) {
      LLVMContext &context = module.getContext();
      context.setDiagnosticHandler(
          std::make_unique<RemarkHandler>(recorder, context.getDiagnosticHandler()));
      lc_recorder_see_unoptimized(recorder, wrap(&module));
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
lc_recorder *running;

void request_passes(lc_recorder *recorder, clang::CodeGenOptions &options) {
  running = recorder;
  Dl_info self;
  if (dladdr(static_cast<void *>(&running), &self))
    options.PassPlugins.emplace_back(self.dli_fname);
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "loopcorr", LOOPCORR_VERSION,
          [](PassBuilder &builder) { add_passes(running, builder); }};
}

#else

void request_passes(lc_recorder *recorder, clang::CodeGenOptions &options) {
  options.PassBuilderCallbacks.emplace_back(
      [=](PassBuilder &builder) { add_passes(recorder, builder); });
}

#endif

// Runs after code generation, whether or not that succeeded.
struct Finisher : clang::ASTConsumer {
  lc_recorder *recorder;
  const clang::DiagnosticsEngine &diagnostics;

  Finisher(lc_recorder *target, const clang::DiagnosticsEngine &engine)
      : recorder(target), diagnostics(engine) {}
  void HandleTranslationUnit(clang::ASTContext &) override {
    lc_recorder_destroy(recorder, diagnostics.hasErrorOccurred());
  }
};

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
    if (recorder)
      request_passes(recorder, compiler.getCodeGenOpts());
    return std::make_unique<Finisher>(recorder, compiler.getDiagnostics());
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
