#include "match/dump.h"

#include <inttypes.h>

void lc_match_dump(FILE *file, const struct lc_match *match) {
  for (size_t loop = 0; loop < match->code->cfg->loops.count; loop++) {
    const struct lc_binary_loop *binary_loop = &match->binary_loops[loop];
    fprintf(file, "loop %#" PRIx64 ": line %u, factor %u, width %u, %s confidence",
            binary_loop->cfg_loop->address,
            binary_loop->instance ? binary_loop->instance->source->at.line : 0,
            binary_loop->shape.factor, binary_loop->shape.vector_width,
            lc_confidence_name(binary_loop->confidence));
    for (unsigned roles = binary_loop->roles; roles; roles &= roles - 1)
      fprintf(file, ", %s", lc_role_name(roles & -roles));
    fputc('\n', file);
    LC_EACH (evidence, binary_loop->evidence)
      fprintf(file, "  %s\n", *evidence);
  }
}
