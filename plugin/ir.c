// clang marks the branches back to a loop's header with a loop id: a metadata node that holds the
// statement's position, and that the optimizer keeps on every copy of the loop.
#include "ir.h"

#include "base/text.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

// A metadata node's operand, or NULL.
static LLVMValueRef operand(LLVMValueRef node, unsigned index) {
  return node && LLVMIsAMDNode(node) && index < LLVMGetMDNodeNumOperands(node)
             ? LLVMGetOperand(node, index)
             : NULL;
}

static const char *string_of(LLVMValueRef value, struct lc_arena *arena) {
  unsigned length;
  const char *text = value ? LLVMGetMDString(value, &length) : NULL;
  return text ? lc_arena_strndup(arena, text, length) : "";
}

static unsigned kind_named(LLVMValueRef value, const char *name) {
  return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(value)), name, strlen(name));
}

static const char *path_of(LLVMMetadataRef scope, const char *unit_folder, struct lc_arena *arena) {
  LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
  if (!file)
    return NULL;
  unsigned folder_length, name_length;
  const char *folder = LLVMDIFileGetDirectory(file, &folder_length);
  const char *name = LLVMDIFileGetFilename(file, &name_length);
  return lc_path_resolve(
      arena, folder_length ? lc_arena_strndup(arena, folder, folder_length) : unit_folder,
      name_length ? lc_arena_strndup(arena, name, name_length) : "");
}

struct lc_latches lc_ir_latches(LLVMValueRef function, struct lc_arena *arena) {
  struct lc_latches latches = {0};
  unsigned kind = kind_named(function, "llvm.loop");
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef id = branch ? LLVMGetMetadata(branch, kind) : NULL;
    if (id)
      LC_PUSH(arena, &latches, {id, block});
  }
  return latches;
}

LLVMMetadataRef lc_ir_loop_location(LLVMValueRef loop_id) {
  LLVMValueRef part;
  for (unsigned i = 1; (part = operand(loop_id, i)); i++)
    if (LLVMGetMetadataKind(LLVMValueAsMetadata(part)) == LLVMDILocationMetadataKind)
      return LLVMValueAsMetadata(part);
  return NULL;
}

struct lc_position lc_ir_loop_start(LLVMValueRef loop_id, const char *unit_folder,
                                    struct lc_arena *arena) {
  LLVMMetadataRef location = lc_ir_loop_location(loop_id);
  if (!location)
    return (struct lc_position){0};
  return (struct lc_position){path_of(LLVMDILocationGetScope(location), unit_folder, arena),
                              LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location)};
}

// Loop versioning puts the accesses that it checked into alias scopes of a domain with this name.
static bool has_checked_accesses(LLVMBasicBlockRef block) {
  LC_SCRATCH(scratch);
  unsigned kind = kind_named(LLVMGetBasicBlockParent(block), "alias.scope");
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
       instruction = LLVMGetNextInstruction(instruction)) {
    LLVMValueRef scopes = LLVMGetMetadata(instruction, kind), scope;
    for (unsigned i = 0; (scope = operand(scopes, i)); i++)
      if (lc_text_equal(string_of(operand(operand(scope, 1), 1), &scratch), "LVerDomain"))
        return true;
  }
  return false;
}

static bool has_property(const struct lc_latch *latch, const char *prefix) {
  LC_SCRATCH(scratch);
  LLVMValueRef part;
  for (unsigned i = 1; (part = operand(latch->loop_id, i)); i++)
    if (lc_text_starts_with(string_of(operand(part, 0), &scratch), prefix))
      return true;
  return false;
}

static bool has_vectors(LLVMBasicBlockRef block) {
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
       instruction = LLVMGetNextInstruction(instruction)) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
    if (kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind)
      return true;
  }
  return false;
}

// The vectorizer's own loop comes just before the scalar one and that loop's remainder. It has no
// vectors if it was only interleaved.
static bool follows_vector_copy(const struct lc_latches *latches, const struct lc_latch *latch) {
  for (const struct lc_latch *copy = latch; copy > latches->items && latch - copy < 2;)
    if (has_property(--copy, "llvm.loop.isvectorized"))
      return has_vectors(copy->block);
  return false;
}

// Newer vectorizers have cheaper checks that leave no scopes. They forbid unrolling the vector
// loop, and the scalar one too unless a failed check may send all the work there.
bool lc_ir_loop_is_versioned(const struct lc_latches *latches, const struct lc_latch *latch) {
  return has_checked_accesses(latch->block) ||
         (LLVM_VERSION_MAJOR >= 17 && has_property(latch, "llvm.loop.isvectorized") &&
          !has_property(latch, "llvm.loop.unroll.") && follows_vector_copy(latches, latch));
}

bool lc_ir_unit(LLVMModuleRef module, struct lc_arena *arena, const char **path,
                const char **producer) {
  enum { PRODUCER_OPERAND = 1, FLAGS_OPERAND = 2 };
  unsigned count = LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu");
  if (!count)
    return false;
  LLVMValueRef *units = LC_NEW(arena, LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, "llvm.dbg.cu", units);
  const char *flags = string_of(operand(units[0], FLAGS_OPERAND), arena);
  *producer =
      lc_arena_printf(arena, "%s%s%s", string_of(operand(units[0], PRODUCER_OPERAND), arena),
                      *flags ? " " : "", flags);
  *path = path_of(LLVMValueAsMetadata(units[0]), NULL, arena);
  return *path;
}

// The assembler reads a string ten times as fast as a list of numbers.
void lc_ir_append_data(LLVMModuleRef module, const uint8_t *bytes, size_t size) {
  enum { BYTES_PER_LINE = 64 };
  LC_SCRATCH(scratch);
  struct lc_strings lines = {0};
  LC_PUSH(&scratch, &lines, ".pushsection .loopcorr,\"\",@progbits");
  for (size_t start = 0; start < size; start += BYTES_PER_LINE) {
    char escapes[4 * BYTES_PER_LINE + 1] = "", *end = escapes;
    for (size_t i = start; i < LC_MIN(size, start + BYTES_PER_LINE); i++) {
      *end++ = '\\';
      for (int shift = 6; shift >= 0; shift -= 3)
        *end++ = (char)('0' + (bytes[i] >> shift & 7));
    }
    lc_strings_printf(&scratch, &lines, ".ascii \"%s\"", escapes);
  }
  LC_PUSH(&scratch, &lines, ".popsection\n");
  const char *text = lc_strings_join(&scratch, &lines, "\n");
  LLVMAppendModuleInlineAsm(module, text, strlen(text));
}
