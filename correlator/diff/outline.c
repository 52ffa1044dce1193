// A saved result has no instructions. Its shapes, cycles and bottlenecks still give a verdict, and
// the causes that show in those.
#include "base/text.h"
#include "diff/study.h"
#include "diff/workload.h"

#include <math.h>
#include <string.h>

// At another trip count than the result's own, the loops take what they can, the widest first.
static double cycles_per_iteration(const struct lc_source_loop_result *loop, uint64_t trip_count) {
  const struct lc_loop_result *next = lc_widest_main(loop);
  if (loop->trip_count == trip_count || !next || !next->shape.factor)
    return loop->cycles_per_iteration;
  if (!trip_count)
    return next->cost.cycles / next->shape.factor;
  double cycles = 0;
  for (uint64_t left = trip_count; next;) {
    uint32_t factor = next->shape.factor;
    uint64_t runs = left / factor;
    cycles += (double)runs * next->cost.cycles;
    left %= factor;
    next = NULL;
    LC_EACH (tail, loop->loops)
      if ((*tail)->roles & LC_ROLE_TAIL && (*tail)->shape.factor &&
          (*tail)->shape.factor < factor && (!next || (*tail)->shape.factor > next->shape.factor))
        next = *tail;
  }
  return cycles > 0 ? cycles / (double)trip_count : NAN;
}

static void describe_main(struct lc_portrait *portrait, const struct lc_loop_result *main,
                          double runs, struct lc_arena *arena) {
  static const char call[] = "call to ";
  double *traits = portrait->traits.of;
  traits[LC_TRAIT_FACTOR] = portrait->loop_factor = main->shape.factor;
  traits[LC_TRAIT_VECTOR_WIDTH] = portrait->loop_width = LC_MAX(main->shape.vector_width, 1);
  traits[LC_TRAIT_UNROLL] = traits[LC_TRAIT_FACTOR] / traits[LC_TRAIT_VECTOR_WIDTH];
  portrait->limit = main->cost.limit;
  LC_EACH (name, main->cost.unmodelled)
    if (lc_text_starts_with(*name, call))
      LC_PUSH(arena, &portrait->callees, *name + strlen(call));
    else
      LC_PUSH(arena, &portrait->unmodelled, *name);
  portrait->hidden_callees = portrait->callees;
  traits[LC_TRAIT_CALLS] = runs * (double)portrait->callees.count;
  portrait->hidden = (struct lc_cycle_span){0, 100 * traits[LC_TRAIT_CALLS]};
}

struct lc_portrait lc_portrait_from_result(const struct lc_nest *nest, enum lc_side side,
                                           double unit, struct lc_arena *arena) {
  struct lc_portrait portrait = {.without_control = NAN, .without_all = NAN, .misses = NAN};
  for (enum lc_trait trait = 0; trait < LC_TRAIT_COUNT; trait++)
    portrait.traits.of[trait] = NAN;
  for (enum lc_cause_kind kind = 0; kind < LC_CAUSE_COUNT; kind++)
    portrait.without[kind] = NAN;
  const struct lc_loop_result *hottest = NULL;
  double most = 0, hottest_runs = 0;
  LC_EACH (member, nest->members) {
    const struct lc_source_loop_result *loop = lc_member_loop(*member, side);
    if (!loop || (!loop->loops.count && nest->members.count > 1))
      continue;
    double iterations = lc_member_entries(*member, side) * lc_member_trips(*member, side) / unit;
    double cycles = iterations * cycles_per_iteration(loop, lc_member_trip_count(*member, side));
    portrait.cycles += cycles;
    portrait.steady_cycles += iterations * cycles_per_iteration(loop, 0);
    if (cycles > most && lc_widest_main(loop)) {
      most = cycles;
      hottest = lc_widest_main(loop);
      hottest_runs = iterations / hottest->shape.factor;
    }
  }
  if (hottest)
    describe_main(&portrait, hottest, hottest_runs, arena);
  portrait.cycles = portrait.cycles > 0 ? portrait.cycles : NAN;
  return portrait;
}
