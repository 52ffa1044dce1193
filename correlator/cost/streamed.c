// An array is streamed through if the outermost loop that moves any of the loads moves it. In
//
//   for (step) for (y) for (x) row[x] += a[y][x - 1] + a[y][x + 1];
//
// that is the loop over y, so `a` counts twice and `row` not at all.
#include "cost/streamed.h"

#include "cost/alignment.h"
#include "cost/loop_nests.h"

// The depth of the outermost loop that moves it; 0 unless it is a load that walks in its own loop.
static unsigned outermost_move(const struct lc_cost_query *query, const struct lc_nest *nest,
                               const struct lc_nest_access *access) {
  if (!access->loads || !access->strides[0] || lc_nest_access_is_irregular(access) ||
      !lc_binary_loop_in_nest(query, &nest->loops.items[access->loop]))
    return 0;
  unsigned own = lc_nest_depth(nest, access->loop), depth = 1;
  while (!access->strides[own - depth])
    depth++;
  return depth;
}

double lc_streamed_lines_loaded(const struct lc_cost_query *query, const struct lc_nest *nest) {
  double bytes[LC_MAX_NEST_DEPTH + 1] = {0};
  LC_EACH (access, nest->accesses)
    bytes[outermost_move(query, nest, access)] += lc_nest_iterations(nest, access->loop) *
                                                  access->runs * access->bytes *
                                                  (1 + lc_misaligned_share(access));
  for (size_t depth = 1; depth < LC_COUNT_OF(bytes); depth++)
    if (bytes[depth] > 0)
      return bytes[depth] / LC_LINE_BYTES;
  return 0;
}
