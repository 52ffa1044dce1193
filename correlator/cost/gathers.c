// A stream of gathers may wait for the first lines of each page. Large arrays from malloc all start
// at the same place in a page, so their streams come to new pages in the same iterations, and those
// misses overlap. On Zen 5, six streams so waited for 7 cycles an element, and for 17 when
// staggered.
#include "cost/gathers.h"

#include <math.h>

static bool is_gather(const struct lc_source_cost *cost, uint64_t insn) {
  LC_EACH (weighted, cost->traces)
    LC_EACH (traced, *weighted->trace)
      if (traced->insn->address == insn)
        return traced->insn->access.is_gather;
  return false;
}

static double lines_beyond_l2(const struct lc_cpu *cpu, const struct lc_reuses *reuses) {
  double lines = 0;
  LC_EACH (reuse, *reuses)
    if (reuse->is_gathered && reuse->kind == LC_REUSE_LOAD && reuse->order == LC_ORDER_SEQUENTIAL &&
        reuse->distance > cpu->hierarchy.levels[LC_LEVEL_L2].bytes)
      lines += reuse->count;
  return lines;
}

static bool are_in_step(const struct lc_nest_access *a, const struct lc_nest_access *b) {
  uint64_t apart = (a->first - b->first) % LC_SMALL_PAGE_BYTES;
  return a->loop == b->loop && a->strides[0] && a->strides[0] == b->strides[0] &&
         LC_MIN(apart, LC_SMALL_PAGE_BYTES - apart) <= LC_LINE_BYTES;
}

void lc_mark_gathers(const struct lc_cpu *cpu, const struct lc_source_cost *cost,
                     const struct lc_nest *nest, struct lc_reuses *reuses) {
  double per_page = cpu->hierarchy.gather_misses_per_page, all = 0;
  if (!per_page)
    return;
  LC_SCRATCH(scratch);
  const struct lc_nest_access *accesses = nest->accesses.items;
  double *lines = LC_NEW(&scratch, double, nest->accesses.count);
  for (size_t at = 0; at < nest->accesses.count; at++) {
    bool is_gathered = is_gather(cost, accesses[at].insn);
    LC_EACH (reuse, reuses[at])
      reuse->is_gathered = is_gathered;
    all += lines[at] = lines_beyond_l2(cpu, &reuses[at]);
  }
  for (size_t at = 0; at < nest->accesses.count; at++) {
    double in_step = 0;
    for (size_t other = 0; lines[at] > 0 && other < nest->accesses.count; other++)
      in_step += are_in_step(&accesses[at], &accesses[other]) ? lines[other] : 0;
    double streams =
        in_step * LC_LINE_BYTES / fmin(fabs((double)accesses[at].strides[0]), LC_LINE_BYTES);
    LC_EACH (reuse, reuses[at])
      if (in_step > 0 && reuse->order == LC_ORDER_SEQUENTIAL)
        reuse->bunch = (struct lc_bunch){
            streams * per_page, LC_SMALL_PAGE_BYTES / (per_page * LC_LINE_BYTES) * in_step / all};
  }
}
