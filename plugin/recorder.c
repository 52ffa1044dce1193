// While clang optimizes, the AST pass runs in a child process, and remarks are collected
// in clang's own process. After the last pass the two are joined into the unit's plugin data.
// Whatever goes wrong here is printed as a warning that -Werror does not see.
#include "recorder.h"

#include "ast_process.h"
#include "base/text.h"
#include "ir.h"
#include "options.h"
#include "redact.h"
#include "source/plugin_data.h"
#include "source/remark.h"

#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MIN_TIMEOUT_SECONDS = 20, TIMEOUT_PER_COMPILER_SECOND = 10 };

struct lc_recorder {
  struct lc_arena arena;
  struct lc_options options;
  struct lc_ast_process ast_process; // its id is 0 if the unit has no loop to describe
  time_t created;
  bool is_optimizing, is_finished;

  bool has_loop_keyword; // in the main file

  LC_ARRAY(struct lc_position) emitted; // the loops that clang made code for
  struct lc_indices emitters;           // lc_linkage_hash of the functions that held them
  struct lc_decisions decisions;
  const char *latest_file, *latest_path; // of a remark: as it is written, and resolved
  LLVMValueRef unswitched_function;
  LLVMMetadataRef unswitched_loop;
};

LC_PRINTF(2, 3) static void warn(const char *path, const char *format, ...) {
  LC_SCRATCH(scratch);
  va_list values;
  va_start(values, format);
  fprintf(stderr, "loopcorr: warning: %s: %s\n", path, lc_arena_vprintf(&scratch, format, values));
  va_end(values);
}

// Turns an error into a warning.
static bool succeeded(const struct lc_recorder *recorder, struct lc_error *error) {
  if (!error)
    return true;
  warn(recorder->options.path, "nothing is recorded: %s", error->message);
  lc_error_destroy(error);
  return false;
}

static bool can_record(const struct lc_options *options) {
  const char *triple = options->triple;
  if (!lc_text_matches(triple, "x86_64-* aarch64-*") ||
      lc_text_matches(triple, "*-apple-* *-windows* *-uefi*")) {
    warn(options->path, "nothing is recorded for %s: loopcorr reads ELF for x86-64 and AArch64",
         triple);
    return false;
  }
  if (options->debug_level == LC_DEBUG_NONE) {
    warn(options->path, "nothing is recorded without debug info; add -g");
    return false;
  }
  return true;
}

static time_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec;
}

static void release(struct lc_recorder *recorder) {
  lc_arena_deinit(&recorder->arena);
  free(recorder);
}

struct lc_recorder *lc_recorder_create(const struct lc_compilation *compilation) {
  struct lc_recorder *recorder = lc_check_allocation(calloc(1, sizeof *recorder));
  recorder->options = lc_options_read(compilation, &recorder->arena);
  recorder->created = now();
  if (recorder->options.makes_code && can_record(&recorder->options))
    return recorder;
  release(recorder);
  return NULL;
}

void lc_recorder_destroy(struct lc_recorder *recorder, bool compilation_failed) {
  if (!recorder->is_finished) {
    if (recorder->ast_process.id)
      lc_ast_process_cancel(&recorder->ast_process);
    if (!compilation_failed)
      warn(recorder->options.path,
           "nothing is recorded, because the optimizer did not run in this step, as under "
           "-save-temps, OpenMP offloading, -disable-llvm-passes or -flegacy-pass-manager");
  }
  release(recorder);
}

static const char *name_of(LLVMValueRef function) {
  return LLVMGetValueName2(function, &(size_t){0});
}

void lc_recorder_see_loop_keyword(struct lc_recorder *recorder) {
  recorder->has_loop_keyword = true;
}

static void read_unoptimized_loops(struct lc_recorder *recorder, LLVMModuleRef module) {
  struct lc_arena *arena = &recorder->arena;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    struct lc_latches latches = lc_ir_latches(function, arena);
    if (latches.count)
      LC_PUSH(arena, &recorder->emitters, lc_linkage_hash(name_of(function)));
    LC_EACH (latch, latches)
      LC_PUSH(arena, &recorder->emitted,
              lc_ir_loop_start(latch->loop_id, recorder->options.folder, arena));
  }
}

void lc_recorder_see_unoptimized(struct lc_recorder *recorder, LLVMModuleRef module,
                                 struct lc_outline_source outline) {
  if (recorder->is_optimizing) // a fat LTO object runs the optimizer twice
    return;
  recorder->is_optimizing = true;
  read_unoptimized_loops(recorder, module);
  const struct lc_options *options = &recorder->options;
  if (recorder->emitted.count || recorder->has_loop_keyword || options->reads_syntax_trees)
    recorder->is_finished = !succeeded(
        recorder, lc_ast_process_start(&options->ast_input, outline, &recorder->ast_process));
}

bool lc_recorder_skips(const struct lc_recorder *recorder, const char *pass, size_t length) {
  const char *skipped = recorder->options.skipped_pass;
  return skipped && lc_words_contain(skipped, pass, length);
}

bool lc_recorder_wants(const struct lc_recorder *recorder, const char *pass, size_t length) {
  return !recorder->is_finished && (!length || lc_llvm_pass_matters(pass, length));
}

// Nearly every remark is in the same file as the one before.
static const char *resolved_path(struct lc_recorder *recorder, const char *file) {
  if (!lc_text_equal(file, recorder->latest_file)) {
    recorder->latest_file = lc_arena_strdup(&recorder->arena, file);
    recorder->latest_path = lc_path_resolve(&recorder->arena, recorder->options.folder, file);
  }
  return recorder->latest_path;
}

void lc_recorder_add_remark(struct lc_recorder *recorder, const struct lc_remark *remark) {
  const char *file = *remark->file == '/' ? remark->file : remark->relative_file;
  struct lc_decision decision = {
      .pass = remark->pass,
      .name = remark->name,
      .message = remark->message,
      .at = {resolved_path(recorder, file), remark->line, remark->column},
      .function = remark->function,
      .applied = remark->applied};
  lc_decisions_add_llvm(&recorder->decisions, decision, &recorder->arena);
}

// The decisions that LLVM makes without a remark.
static const struct lc_decision unswitched = {
    .pass = "simple-loop-unswitch",
    .name = "Unswitched",
    .message = "made a copy of the loop for each outcome of a loop-invariant condition",
    .applied = true};
static const struct lc_decision versioned = {
    .pass = "loop-versioning",
    .name = "Versioned",
    .message = "made two versions of the loop, chosen by a run-time check of its addresses",
    .applied = true};

static void add_unreported(struct lc_recorder *recorder, LLVMValueRef function,
                           LLVMValueRef loop_id, struct lc_decision decision) {
  LC_SCRATCH(scratch);
  decision.at = lc_ir_loop_start(loop_id, recorder->options.folder, &scratch);
  decision.function = name_of(function);
  if (decision.at.file)
    lc_decisions_add_llvm(&recorder->decisions, decision, &recorder->arena);
}

void lc_recorder_before_unswitch(struct lc_recorder *recorder, LLVMValueRef function,
                                 LLVMMetadataRef loop_id) {
  recorder->unswitched_function = function;
  recorder->unswitched_loop = loop_id;
}

// The pass also moves invariant exits out of a loop, which makes no second copy.
void lc_recorder_after_unswitch(struct lc_recorder *recorder) {
  if (!recorder->unswitched_loop || recorder->is_finished)
    return;
  LC_SCRATCH(scratch);
  LLVMValueRef function = recorder->unswitched_function;
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMValueRef loop_id = LLVMMetadataAsValue(context, recorder->unswitched_loop);
  struct lc_latches latches = lc_ir_latches(function, &scratch);
  unsigned copies = 0;
  LC_EACH (latch, latches)
    copies += lc_ir_loop_location(latch->loop_id) == lc_ir_loop_location(loop_id);
  if (copies > 1)
    add_unreported(recorder, function, loop_id, unswitched);
}

static void read_optimized_loops(struct lc_recorder *recorder, LLVMModuleRef module,
                                 struct lc_plugin_data *data) {
  struct lc_arena *arena = &recorder->arena;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    struct lc_latches latches = lc_ir_latches(function, arena);
    if (latches.count)
      LC_PUSH(arena, &data->symbols, lc_linkage_hash(name_of(function)));
    LC_EACH (latch, latches)
      if (lc_ir_loop_is_versioned(&latches, latch))
        add_unreported(recorder, function, latch->loop_id, versioned);
  }
}

static const char *debug_path(void *context, const char *file) {
  struct lc_recorder *recorder = context;
  return lc_options_debug_path(&recorder->options, file, &recorder->arena);
}

static void drop_unused_instantiations(const struct lc_indices *emitters,
                                       struct lc_source_loop *loop) {
  size_t kept = 0;
  LC_EACH (instantiation, loop->instantiations)
    if (emitters->count && bsearch(&instantiation->linkage_hash, emitters->items, emitters->count,
                                   sizeof(uint32_t), lc_compare_uint32))
      loop->instantiations.items[kept++] = *instantiation;
  loop->instantiations.count = kept;
}

// Headers hold far more loops than a unit uses. Under full debug info all loops of the main file
// stay, so that one without code can be reported. A nest stays whole, since OpenMP may make one
// loop of it.
static void drop_unused_loops(struct lc_recorder *recorder, struct lc_source_unit *unit) {
  bool *keep = LC_NEW(&recorder->arena, bool, unit->loops.count);
  LC_EACH (at, recorder->emitted)
    for (const struct lc_source_loop *loop = lc_source_unit_loop_at(unit, *at); loop;
         loop = loop->enclosing)
      keep[loop - unit->loops.items] = true;
  LC_SORT(recorder->emitters, lc_compare_uint32);
  LC_EACH (loop, unit->loops) {
    keep[loop - unit->loops.items] |=
        (recorder->options.debug_level == LC_DEBUG_FULL &&
         lc_text_equal(loop->at.file, unit->path)) ||
        (loop->is_shared_out && loop->parent && keep[loop->parent - unit->loops.items]);
    drop_unused_instantiations(&recorder->emitters, loop);
  }
  lc_source_unit_arrange(unit, keep, &recorder->arena);
}

// A stored syntax tree cannot be parsed anew without -fopenmp, and libclang does not look inside
// OpenMP's regions.
static void warn_of_unseen_loops(const struct lc_recorder *recorder,
                                 const struct lc_source_unit *unit) {
  LC_EACH (at, recorder->emitted)
    if (at->file && at->line && !lc_source_unit_loop_at(unit, *at)) {
      warn(recorder->options.path,
           "the record lacks loops: libclang does not show the one at %s:%u", at->file, at->line);
      return;
    }
}

static struct lc_error *wait_for_loops(struct lc_recorder *recorder,
                                       struct lc_ast_pass_result *out) {
  *out = (struct lc_ast_pass_result){0};
  if (!recorder->ast_process.id)
    return NULL;
  unsigned timeout = recorder->options.timeout;
  if (!timeout)
    timeout = MIN_TIMEOUT_SECONDS + (TIMEOUT_PER_COMPILER_SECOND * (now() - recorder->created));
  return lc_ast_process_wait(&recorder->ast_process, timeout, &recorder->arena, out);
}

void lc_recorder_see_optimized(struct lc_recorder *recorder, LLVMModuleRef module) {
  if (recorder->is_finished)
    return;
  recorder->is_finished = true;
  const struct lc_options *options = &recorder->options;
  struct lc_arena *arena = &recorder->arena;
  struct lc_ast_pass_result parsed;
  if (!succeeded(recorder, wait_for_loops(recorder, &parsed)))
    return;
  struct lc_plugin_data data = {.unit = parsed.unit};
  struct lc_source_unit *unit = &data.unit;
  const char *producer;
  if (!lc_ir_unit(module, arena, &unit->path, &producer))
    return;
  unit->compiler = "clang " LLVM_VERSION_STRING;
  unit->cpu = options->cpu;
  unit->flags = options->flags;
  data.producer_hash = lc_plugin_data_hash(producer);
  lc_source_unit_rename(unit, debug_path, recorder, arena);
  if (parsed.first_error)
    warn(options->path, "the record may lack loops: libclang reports %s", parsed.first_error);
  else if (options->reads_syntax_trees)
    warn_of_unseen_loops(recorder, unit);
  drop_unused_loops(recorder, unit);
  read_optimized_loops(recorder, module, &data);
  lc_source_unit_attach(unit, recorder->decisions, arena);
  lc_source_unit_redact(unit, options->debug_level == LC_DEBUG_FULL, arena);
  lc_source_unit_note_ignored(unit, options->dialect, arena); // quotes the pragmas
  struct lc_buffer frame = lc_plugin_data_write(&data, arena);
  lc_ir_append_data(module, frame.items, frame.count);
}
