#include "cost/loop_nests.h"

#include "profile/nests.h"
#include "reuse/inferred.h"

#include <math.h>

const struct lc_binary_loop *lc_binary_loop_in_nest(const struct lc_cost_query *query,
                                                    const struct lc_nest_loop *loop) {
  LC_EACH (index, query->instance->loops) {
    const struct lc_binary_loop *binary_loop = &query->function->match.binary_loops[*index];
    if (binary_loop->cfg_loop->address == loop->header && !binary_loop->wraps_sibling)
      return binary_loop;
  }
  return NULL;
}

// The main or fallback loop that takes most of the time, with its peels and tails; or NULL.
static const struct lc_binary_loop *hottest_version(const struct lc_source_cost *cost) {
  const struct lc_weighted_trace *hottest = cost->traces.items;
  LC_EACH (weighted, cost->traces)
    if (lc_weighted_cycles(weighted) > lc_weighted_cycles(hottest))
      hottest = weighted;
  if (!hottest)
    return NULL;
  return hottest->serves ? hottest->serves->binary_loop : hottest->binary_loop;
}

// The parts of a distributed loop share a nest only if another loop is around them.
static unsigned count_accesses_outside(const struct lc_cost_query *query,
                                       const struct lc_binary_loop *version) {
  unsigned count = 0;
  LC_EACH (index, query->instance->loops) {
    const struct lc_binary_loop *part = &query->function->match.binary_loops[*index];
    if (part != version && part->roles & LC_ROLE_MAIN && part->cfg_loop->parent == LC_NO_INDEX)
      count += (unsigned)part->body.streams.count;
  }
  return query->instance->transformations & LC_DISTRIBUTED ? count : 0;
}

static struct lc_inferred_nest inferred_nest(const struct lc_cost_query *query, uint32_t loop,
                                             double working_set) {
  const struct lc_match *match = &query->function->match;
  struct lc_recent_nest *recent = &query->function->recent_nests[loop];
  double trips = query->trips.count ? query->trips.mean : 0;
  if (!recent->is_set || recent->trip_count != trips || recent->working_set != working_set)
    *recent = (struct lc_recent_nest){
        true, trips, working_set,
        lc_infer_nest(match, loop, trips > 0 ? trips : NAN, working_set, match->arena)};
  return recent->inferred;
}

struct lc_loop_nests lc_loop_nests_inferred(const struct lc_cost_context *context,
                                            const struct lc_cost_query *query,
                                            const struct lc_source_cost *cost, double working_set,
                                            struct lc_arena *arena) {
  struct lc_loop_nests found = {
      .options = {context->cpu->hierarchy.page_bytes, .working_set = working_set}, .threads = 1};
  const struct lc_binary_loop *version = hottest_version(cost);
  if (!version ||
      (!(working_set > 0) && !query->trips.count && !lc_loop_has_bounds_in_code(version)))
    return found;
  struct lc_inferred_nest inferred = inferred_nest(query, version->body.loop, working_set);
  LC_PUSH(arena, &found.nests, working_set > 0 ? inferred.nest : inferred.least);
  found.left_out = inferred.left_out + count_accesses_outside(query, version);
  if (working_set > 0)
    found.basis = LC_WORKING_SET_GIVEN;
  else if (inferred.is_exact && !found.left_out)
    found.basis = LC_WORKING_SET_BOUNDS;
  return found;
}

static bool has_nest(const struct lc_nests *nests, const struct lc_nest *nest) {
  LC_EACH (known, *nests)
    if (known->loops.items == nest->loops.items)
      return true;
  return false;
}

static bool is_observed(const struct lc_nests *nests, const struct lc_insn *insn) {
  LC_EACH (nest, *nests)
    LC_EACH (access, nest->accesses)
      if (access->insn == insn->address)
        return true;
  return false;
}

// The accesses on the version's most frequent path whose addresses no replay could follow.
static unsigned count_unobserved(const struct lc_source_cost *cost,
                                 const struct lc_binary_loop *version,
                                 const struct lc_nests *nests) {
  const struct lc_weighted_trace *frequent = NULL;
  LC_EACH (weighted, cost->traces)
    if (weighted->binary_loop == version && (!frequent || weighted->runs > frequent->runs))
      frequent = weighted;
  unsigned count = 0;
  for (size_t at = 0; frequent && at < frequent->trace->count; at++) {
    const struct lc_trace_insn *traced = &frequent->trace->items[at];
    bool stays = traced->address.evolution == LC_EVOLUTION_CONSTANT && !traced->address.advance;
    count += !traced->depth && lc_insn_moves_data(traced->insn) && !stays &&
             !is_observed(nests, traced->insn);
  }
  return count;
}

struct lc_loop_nests lc_loop_nests_of(const struct lc_cost_context *context,
                                      const struct lc_cost_query *query,
                                      const struct lc_source_cost *cost, double working_set,
                                      struct lc_arena *arena) {
  const struct lc_binary_loop *version = hottest_version(cost);
  if (!context->profile || !version)
    return lc_loop_nests_inferred(context, query, cost, working_set, arena);
  struct lc_loop_nests found = {
      .options = {context->cpu->hierarchy.page_bytes, working_set, .is_observed = true},
      .basis = working_set > 0 ? LC_WORKING_SET_GIVEN : LC_WORKING_SET_PROFILE};
  LC_EACH (index, query->instance->loops) {
    const struct lc_binary_loop *binary_loop = &query->function->match.binary_loops[*index];
    struct lc_nests nests =
        lc_observed_nests_of(context->profile, binary_loop->cfg_loop->address, arena);
    LC_EACH (nest, nests)
      if (!binary_loop->wraps_sibling && !has_nest(&found.nests, nest))
        LC_PUSH(arena, &found.nests, *nest);
  }
  if (found.nests.count)
    found.left_out = count_unobserved(cost, version, &found.nests);
  else
    found = lc_loop_nests_inferred(context, query, cost, working_set, arena);
  found.threads = fmax(1, lc_loop_threads(context->profile, version->cfg_loop->address));
  return found;
}
