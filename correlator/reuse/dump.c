#include "reuse/dump.h"

#include <inttypes.h>

static void dump_access(FILE *file, const struct lc_nest *nest, const struct lc_nest_access *access,
                        const struct lc_reuses *reuses) {
  fprintf(file, "      %#" PRIx64 " %s%s %.3g of %u at %#" PRIx64 ", strides", access->insn,
          access->loads ? "r" : "", access->stores ? "w" : "", access->runs, access->bytes,
          access->first);
  for (unsigned at = 0; at < lc_nest_depth(nest, access->loop); at++)
    fprintf(file, " %" PRId64, access->strides[at]);
  const struct lc_irregularity *irregularity = &access->irregularity;
  if (lc_nest_access_is_irregular(access))
    fprintf(file, ", within %.0f: %.3g new lines, %.3g sequential in %.0f streams, %.3g pages",
            irregularity->extent, irregularity->lines, irregularity->sequential,
            irregularity->streams, irregularity->pages);
  LC_EACH (reuse, *reuses)
    if (reuse->kind == LC_REUSE_LOAD || reuse->kind == LC_REUSE_STORE)
      fprintf(file, "; %.3g after %.0f", reuse->count, reuse->distance);
  fputc('\n', file);
}

void lc_nest_dump(FILE *file, const struct lc_nest *nest, struct lc_reuse_options options) {
  LC_SCRATCH(scratch);
  const struct lc_reuses *reuses = lc_nest_reuses(nest, options, &scratch);
  fprintf(file, "  a nest of weight %.3g and %.0f bytes\n", nest->weight, lc_nest_footprint(nest));
  for (uint32_t at = 0; at < nest->loops.count; at++) {
    const struct lc_nest_loop *loop = &nest->loops.items[at];
    fprintf(file, "    loop %#" PRIx64 " at depth %u: %.3g entries of %.6g iterations\n",
            loop->header, lc_nest_depth(nest, at), loop->entries, loop->iterations);
    LC_EACH (access, nest->accesses)
      if (access->loop == at)
        dump_access(file, nest, access, &reuses[access - nest->accesses.items]);
  }
}
