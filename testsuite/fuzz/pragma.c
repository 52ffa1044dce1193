// The text of a pragma.
#include "fuzz.h"

#include "source/pragma.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  LC_SCRATCH(arena);
  struct lc_pragma pragma = {size ? lc_arena_strndup(&arena, (const char *)data, size) : "", 1};
  lc_pragma_concerns_loop(pragma.text);
  lc_pragma_shared_levels(pragma.text);
  lc_pragma_honored(&pragma, &(struct lc_decisions){0},
                    (struct lc_outcome){.factor = 8, .vector_width = 4});
  return 0;
}
