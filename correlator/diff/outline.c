// A saved result has no instructions. Its shapes, cycles and mixes still give a verdict, and most
// causes.
#include "base/text.h"
#include "diff/study.h"
#include "diff/workload.h"

#include <math.h>
#include <string.h>

enum { CALL_CYCLES = 4 };

// The share of a loop's cycles that it would take wherever it lay.
static double share_anywhere(const struct lc_loop_result *loop) {
  return 1 - loop->cost.mix.placement_cycles / loop->cost.cycles;
}

// The tail with the largest factor below that of `loop`, or NULL.
static const struct lc_loop_result *next_tail(const struct lc_loop_result *loop) {
  const struct lc_loop_result *next = NULL;
  LC_EACH (tail, loop->source_loop->loops)
    if ((*tail)->roles & LC_ROLE_TAIL && (*tail)->shape.factor &&
        (*tail)->shape.factor < loop->shape.factor &&
        (!next || (*tail)->shape.factor > next->shape.factor))
      next = *tail;
  return next;
}

// Of a source loop's iterations.
struct dealt {
  double cycles, cycles_anywhere; // for each
  double left_over;               // the share that no vector loop took
};

// The loops take what they can, the widest first; in the steady state, that one takes all.
static struct dealt deal(const struct lc_loop_result *main, uint64_t trip_count) {
  struct dealt dealt = {.left_over = 1};
  trip_count = trip_count ? trip_count : main->shape.factor;
  uint64_t left = trip_count;
  for (const struct lc_loop_result *loop = main; loop; loop = next_tail(loop)) {
    double share = (double)(left - left % loop->shape.factor) / (double)trip_count;
    left %= loop->shape.factor;
    dealt.cycles += share * loop->cost.cycles / loop->shape.factor;
    dealt.cycles_anywhere += share * loop->cost.cycles / loop->shape.factor * share_anywhere(loop);
    dealt.left_over -= loop == main || loop->shape.vector_width > 1 ? share : 0;
  }
  return dealt;
}

// The result's own figure is better, since it has the guards and remainders.
static double cycles_per_iteration(const struct lc_source_loop_result *loop, uint64_t trip_count) {
  const struct lc_loop_result *main = lc_widest_main(loop);
  if (!main || !main->shape.factor)
    return loop->cycles_per_iteration;
  struct dealt dealt = deal(main, trip_count);
  if (loop->trip_count != trip_count)
    return dealt.cycles > 0 ? dealt.cycles_anywhere : NAN;
  return loop->cycles_per_iteration * (dealt.cycles > 0 ? dealt.cycles_anywhere / dealt.cycles : 1);
}

// `runs` is how often the loop's body runs for one iteration of the lead.
static void add_mix(struct lc_portrait *portrait, const struct lc_mix *mix, double runs) {
  const struct {
    enum lc_trait trait;
    double figure;
  } rows[] = {{LC_TRAIT_MICRO_OPS, mix->micro_ops}, {LC_TRAIT_STACK_ACCESSES, mix->stack_accesses},
              {LC_TRAIT_GATHERS, mix->gathers},     {LC_TRAIT_SHUFFLES, mix->shuffles},
              {LC_TRAIT_DIVISIONS, mix->divisions}, {LC_TRAIT_BRANCHES, mix->branches},
              {LC_TRAIT_CALLS, mix->calls},         {LC_TRAIT_BLOCKED_LOADS, mix->blocked_loads},
              {LC_TRAIT_CHAIN, mix->chain_cycles},  {LC_TRAIT_FALSE_CHAIN, mix->false_chain_cycles},
              {LC_TRAIT_STALLS, mix->stall_cycles}};
  for (size_t at = 0; at < LC_COUNT_OF(rows); at++) {
    double *trait = &portrait->traits.of[rows[at].trait];
    *trait = (isnan(*trait) ? 0 : *trait) + runs * rows[at].figure;
  }
  portrait->loads += runs * mix->loads;
  portrait->misses = portrait->traits.of[LC_TRAIT_BRANCHES] / 2;
  portrait->hidden.most += runs * mix->calls * LC_MOST_CALLEE_CYCLES;
}

static void describe_main(struct lc_portrait *portrait, const struct lc_loop_result *main,
                          uint64_t trip_count, struct lc_arena *arena) {
  static const char call[] = "call to ";
  double *traits = portrait->traits.of;
  traits[LC_TRAIT_FACTOR] = portrait->loop_factor = main->shape.factor;
  traits[LC_TRAIT_VECTOR_WIDTH] = portrait->loop_width = LC_MAX(main->shape.vector_width, 1);
  traits[LC_TRAIT_UNROLL] = traits[LC_TRAIT_FACTOR] / traits[LC_TRAIT_VECTOR_WIDTH];
  traits[LC_TRAIT_LEFT_OVER] = deal(main, trip_count).left_over;
  portrait->limit = main->cost.limit;
  portrait->path_spread = (struct lc_cycle_span){main->cost.least_cycles / main->cost.cycles,
                                                 main->cost.most_cycles / main->cost.cycles};
  portrait->is_weighed = main->cost.is_weighed;
  LC_EACH (name, main->cost.unmodelled)
    if (lc_text_starts_with(*name, call))
      LC_PUSH(arena, &portrait->callees, *name + strlen(call));
    else
      LC_PUSH(arena, &portrait->unmodelled, *name);
  portrait->hidden_callees = portrait->callees;
}

// The routine's own cycles are added later.
static void describe_call(struct lc_portrait *portrait, const char *routine, double unit,
                          struct lc_arena *arena) {
  LC_PUSH(arena, &portrait->callees, routine);
  portrait->hidden_callees = portrait->callees;
  portrait->cycles = fmax(portrait->cycles, CALL_CYCLES / unit);
}

static struct lc_portrait blank_portrait(void) {
  struct lc_portrait portrait = {.without_control = NAN, .without_all = NAN, .path_spread = {1, 1}};
  for (enum lc_trait trait = 0; trait < LC_TRAIT_COUNT; trait++)
    portrait.traits.of[trait] = NAN;
  for (enum lc_cause_kind kind = 0; kind < LC_CAUSE_COUNT; kind++)
    portrait.without[kind] = NAN;
  return portrait;
}

struct lc_portrait lc_portrait_from_result(const struct lc_nest *nest, enum lc_side side,
                                           double unit, struct lc_arena *arena) {
  struct lc_portrait portrait = blank_portrait();
  const struct lc_member *hottest = NULL;
  double most = 0;
  LC_EACH (member, nest->members) {
    const struct lc_source_loop_result *loop = lc_member_loop(*member, side);
    if (!loop || (!loop->loops.count && lc_member_is_hosted(*member, side)))
      continue;
    double iterations = lc_member_entries(*member, side) * lc_member_trips(*member, side) / unit;
    uint64_t trip_count = lc_member_has_course(*member) ? lc_member_trip_count(*member, side) : 0;
    double cycles = iterations * cycles_per_iteration(loop, trip_count);
    portrait.cycles += cycles;
    portrait.steady_cycles += iterations * cycles_per_iteration(loop, 0);
    const struct lc_loop_result *main = lc_widest_main(loop);
    if (!main || !main->shape.factor)
      continue;
    add_mix(&portrait, &main->cost.mix, iterations / main->shape.factor);
    hottest = cycles > most ? *member : hottest;
    most = fmax(most, cycles);
  }
  if (hottest)
    describe_main(&portrait, lc_widest_main(lc_member_loop(hottest, side)),
                  lc_member_trip_count(hottest, side), arena);
  const struct lc_source_loop_result *lead = lc_member_loop(nest->lead, side);
  if (lead->fate == LC_FATE_LIBCALL && lead->library_call && !portrait.callees.count)
    describe_call(&portrait, lead->library_call, unit, arena);
  portrait.cycles = portrait.cycles > 0 ? portrait.cycles : NAN;
  return portrait;
}

void lc_portrait_fill_in(struct lc_portrait *outline, const struct lc_portrait *full) {
  double scale = outline->cycles / full->cycles;
  for (enum lc_cause_kind kind = 0; kind < LC_CAUSE_COUNT; kind++)
    outline->without[kind] = scale * full->without[kind];
  outline->without_control = scale * full->without_control;
  outline->without_all = scale * full->without_all;
  outline->traits.of[LC_TRAIT_RELOADS] = full->traits.of[LC_TRAIT_RELOADS];
  outline->listing = full->listing;
  outline->stall_resource = full->stall_resource;
  outline->branch = full->branch;
}
