// LLVM's and GCC's remark files. zlib passes on what is not compressed, so plain JSON gets through.
#include "fuzz.h"

#include "source/gcc_remarks.h"
#include "source/llvm_remarks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  LC_SCRATCH(arena);
  const char *path = as_file(data, size, &arena);
  struct lc_decisions decisions = {0};
  if (!is_accepted(lc_gcc_remarks_read(path, &arena, &decisions)))
    is_accepted(lc_llvm_remarks_read(path, &arena, &decisions));
  return 0;
}
