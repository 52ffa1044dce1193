#include "base/assert.h"

#include <stdio.h>
#include <stdlib.h>

void lc_assertion_failed(const char *condition, const char *file, int line) {
  fprintf(stderr, "loopcorr: internal error at %s:%d: `%s` does not hold; please report it\n", file,
          line, condition);
  abort();
}
