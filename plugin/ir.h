// What the IR's metadata says of its loops, read through LLVM-C.
#pragma once

#include "base/array.h"
#include "base/position.h"

#include <llvm-c/Types.h>

// A branch back to a loop's header.
struct lc_latch {
  LLVMValueRef loop_id; // metadata, as a value
  LLVMBasicBlockRef block;
};

struct lc_latches {
  LC_ARRAY_FIELDS(struct lc_latch);
};

struct lc_latches lc_ir_latches(LLVMValueRef function, struct lc_arena *arena);
// The same for all copies of one inlined instance of a loop; NULL without debug info.
LLVMMetadataRef lc_ir_loop_location(LLVMValueRef loop_id);
// Where the loop's statement starts; no file without debug info.
struct lc_position lc_ir_loop_start(LLVMValueRef loop_id, const char *unit_folder,
                                    struct lc_arena *arena);
// Whether a run-time check chooses between this copy of the loop and another.
bool lc_ir_loop_is_versioned(const struct lc_latches *latches, const struct lc_latch *latch);

// DW_AT_name, resolved, and DW_AT_producer, as they will be. False without debug info.
bool lc_ir_unit(LLVMModuleRef module, struct lc_arena *arena, const char **path,
                const char **producer);
// Adds bytes to the section .loopcorr, which is not loaded at run time.
void lc_ir_append_data(LLVMModuleRef module, const uint8_t *bytes, size_t size);
