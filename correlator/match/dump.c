#include "match/dump.h"

#include <inttypes.h>

void lc_match_dump(FILE *file, const struct lc_match *match) {
  const struct lc_cfg *cfg = match->code->cfg;
  for (size_t loop = 0; loop < cfg->loops.count; loop++) {
    const struct lc_binary_loop *binary_loop = &match->binary_loops[loop];
    fprintf(file, "loop %#" PRIx64 ": line %u, factor %u, width %u, %s confidence",
            cfg->blocks.items[cfg->loops.items[loop].header].range.start,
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
