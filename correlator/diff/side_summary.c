// Each member is costed per iteration of its own, and weighs by how many of those there are to one
// iteration of the primary. If a loop of 100 iterations leads, and one of 4 inside it is a member
// too, they weigh 1 and 4. A member that was unrolled into another's binary loop is part of that
// one's cost already.
#include "diff/side_summary.h"

#include "analysis/source_cost.h"
#include "base/text.h"
#include "cost/classify.h"
#include "cost/string_cost.h"
#include "cost/summary_fields.h"
#include "diff/saved/summary.h"

#include <math.h>

// The cycles of one call beyond those that the model sees.
static const struct lc_interval hidden_cycles[LC_CALLEE_KIND_COUNT] = {
    [LC_CALLEE_UNSEEN] = {2, 100},
    [LC_CALLEE_LOOPS] = {0, 2 * LC_MANY_TRIPS},
    [LC_CALLEE_BRANCHES] = {0, 100},
};

struct summarizer {
  struct lc_function_cache *cache;
  const struct lc_pair_group *group;
  enum lc_side side;
  struct lc_side_summary summary;
  struct lc_arena *arena;
};

// Members

static double iterations_of(const struct lc_member *member, enum lc_side side) {
  double iterations = lc_member_trips(member, side);
  LC_EACH (outer, member->group->members)
    if (*outer != member && lc_member_repeats(*outer, member, side))
      iterations *= lc_member_trips(*outer, side);
  return iterations;
}

// Interchange does not change how often the body runs.
static double weight_of(const struct lc_member *member, enum lc_side side) {
  double unit = iterations_of(member->group->primary, side);
  LC_EACH (other, member->group->members)
    if (member->group->is_reordered)
      unit = fmax(unit, iterations_of(*other, side));
  return iterations_of(member, side) / unit;
}

static bool has_own_code(const struct lc_member *member, enum lc_side side) {
  const struct lc_source_loop_result *loop = lc_member_loop(member, side);
  if (!loop || loop->function_index == LC_NO_INDEX || loop->host_loop_ids.count)
    return false;
  LC_EACH (outer, member->group->members)
    if (!loop->loops.count && *outer != member && lc_member_holds(*outer, member) &&
        lc_member_loop(*outer, side) && lc_member_loop(*outer, side)->function_index != LC_NO_INDEX)
      return false;
  return true;
}

// NULL for a function, and for a saved result.
static const struct lc_cost_query *query_of(struct lc_function_cache *cache,
                                            const struct lc_source_loop_result *loop,
                                            struct lc_trips trips) {
  struct lc_decoded_function *function =
      loop->is_function ? NULL : lc_function_cache_get(cache, loop);
  if (!function)
    return NULL;
  struct lc_cost_query *query = LC_NEW(&cache->arena, struct lc_cost_query, 1);
  *query = lc_cost_query_of(loop, function, &cache->arena);
  query->trips = trips;
  query->options = LC_COMPARED_COST;
  return query;
}

static struct lc_source_cost cost_of(struct lc_function_cache *cache,
                                     const struct lc_cost_query *query) {
  if (!query)
    return (struct lc_source_cost){.cycles = NAN};
  return lc_cost_source_loop(&cache->context, query, &cache->arena);
}

// Per iteration of the primary.
static struct lc_cost_summary summarize_member(struct summarizer *summarizer,
                                               const struct lc_member *member) {
  struct lc_arena *arena = summarizer->arena;
  const struct lc_source_loop_result *loop = lc_member_loop(member, summarizer->side);
  struct lc_trips trips = lc_member_trip_counts(member, summarizer->side, arena);
  double weight = weight_of(member, summarizer->side);
  struct lc_arena *traces = &summarizer->cache->arena;
  const struct lc_cost_query *query = query_of(summarizer->cache, loop, trips);
  struct lc_source_cost cost =
      loop->is_function ? lc_cost_function(&summarizer->cache->context, loop->function_index,
                                           member->group->call_pattern, traces)
                        : cost_of(summarizer->cache, query);
  LC_EACH (weighted, cost.traces) {
    LC_PUSH(traces, &summarizer->summary.traces,
            {*weighted, .marks = lc_marks_of(weighted, traces)});
    LC_LAST(summarizer->summary.traces).weighted.runs *= weight;
  }

  struct lc_cost_summary summary;
  struct lc_interval error = {0};
  // Both sides must be costed in the same way.
  if (lc_result_lacks_comparables(member->group->diff->base))
    summary = lc_summary_by_binary_loops(loop, &trips, arena);
  else if (loop->comparable)
    summary = lc_saved_summary_at(loop, &trips, &error, arena);
  else
    summary = lc_cost_summarize(&summarizer->cache->context, query, &cost,
                                summarizer->cache->module->working_set, arena);
  if (lc_member_has_entry_plan(member)) {
    summarizer->summary.rescaling.low += weight * error.low;
    summarizer->summary.rescaling.high += weight * error.high;
  } else {
    summary.cycles = summary.steady_cycles;
  }
  return lc_summary_scaled(&summary, weight, arena);
}

// Where the primary was unrolled into the hottest member, its factor is theirs together.
static double unrolled_iterations(const struct lc_member *hottest, enum lc_side side) {
  const struct lc_member *primary = hottest->group->primary;
  double iterations = 1;
  LC_EACH (member, hottest->group->members)
    if (!lc_member_runs(*member, side) && lc_member_holds(hottest, *member) &&
        (*member == primary || lc_member_holds(*member, primary)))
      iterations *= lc_member_trips(*member, side);
  return iterations;
}

static void add_members(struct summarizer *summarizer) {
  LC_SCRATCH(scratch);
  struct lc_side_summary *summary = &summarizer->summary;
  LC_ARRAY(struct lc_cost_summary) costs = {0};
  size_t hottest = 0;
  LC_EACH (member, summarizer->group->members) {
    if (!has_own_code(*member, summarizer->side))
      continue;
    struct lc_cost_summary own = summarize_member(summarizer, *member);
    if (isnan(own.cycles) && !lc_member_runs(*member, summarizer->side))
      continue; // none of its code is left
    if (!costs.count || own.cycles > costs.items[hottest].cycles) {
      hottest = costs.count;
      summary->member = *member;
    }
    LC_PUSH(&scratch, &costs, own);
  }
  if (!costs.count) {
    summary->cost = lc_unknown_summary();
    return;
  }
  summary->cost = costs.items[hottest];
  for (size_t at = 0; at < costs.count; at++)
    if (at != hottest)
      lc_summary_add(&summary->cost, &costs.items[at], summarizer->arena);
  double iterations = unrolled_iterations(summary->member, summarizer->side);
  summary->cost.traits.of[LC_TRAIT_FACTOR] *= iterations;
  summary->cost.traits.of[LC_TRAIT_UNROLL] *= iterations;
}

// What the members' cycles leave out

static bool is_in_group(const struct summarizer *summarizer, const char *function) {
  LC_EACH (member, summarizer->group->members)
    if (lc_member_runs(*member, summarizer->side) &&
        lc_text_equal(lc_member_loop(*member, summarizer->side)->function, function))
      return true;
  return false;
}

// Where the source gives no type, a loop that the other build kept shows what an iteration stores.
static double element_bytes_of(const struct lc_member *member, enum lc_side side) {
  enum lc_side other = lc_side_other(side);
  double bytes = fmax(member->work[side].element_bytes, member->work[other].element_bytes);
  if (bytes || !lc_member_runs(member, other))
    return bytes;
  return member->work[other].amounts[LC_AMOUNT_BYTES_STORED];
}

// What the call that replaced the primary works on: an element for each iteration, those of any
// loops in its nest that the call replaced too included. 0 if no call replaced it.
static double replaced_bytes(const struct lc_pair_group *group, enum lc_side side) {
  const struct lc_member *primary = group->primary;
  double iterations = 1, element_bytes = 1;
  LC_EACH (member, group->members) {
    const struct lc_source_loop_result *loop = lc_member_loop(*member, side);
    bool is_replaced = loop && loop->fate == LC_FATE_LIBCALL;
    if (*member == primary && !is_replaced)
      return 0;
    bool is_in_nest = *member == primary || lc_member_holds(*member, primary) ||
                      lc_member_holds(primary, *member);
    if (!is_replaced || !is_in_nest)
      continue;
    iterations *= lc_member_trips(*member, side);
    element_bytes = fmax(element_bytes, element_bytes_of(*member, side));
  }
  return iterations * element_bytes;
}

// The cycles in which dispatch waits for a recurrence, and could run a routine at no cost.
static double idle_cycles(const struct lc_cost_summary *cost, const struct lc_machine *machine) {
  const double *traits = cost->traits.of;
  return fmax(0, traits[LC_TRAIT_CHAIN] - traits[LC_TRAIT_MICRO_OPS] / machine->dispatch_width -
                     traits[LC_TRAIT_CALLS] * machine->call_cycles);
}

// Where a length is not known, the hidden cycles are for the least that it can be.
static void add_string_operations(struct summarizer *summarizer) {
  static const double tried_bytes[LC_TRIED_LENGTHS] = {16, 128, 4096};
  struct lc_side_summary *summary = &summarizer->summary;
  const struct lc_cpu *cpu = summarizer->cache->module->cpu;
  double bytes = replaced_bytes(summarizer->group, summarizer->side), least = 0;
  LC_EACH (call, summary->cost.calls) {
    if (!lc_call_is_string_operation(call))
      continue;
    struct lc_interval cycles = lc_string_hidden_cycles(cpu, call, bytes);
    least += call->runs * cycles.low;
    summary->hidden.high += call->runs * cycles.high;
    for (size_t at = 0; !bytes && at < LC_TRIED_LENGTHS; at++)
      summary->by_length[at] +=
          call->runs * (lc_string_hidden_cycles(cpu, call, tried_bytes[at]).low - cycles.low);
  }
  summary->hidden.low += fmax(0, least - idle_cycles(&summary->cost, &cpu->machine));
}

static void add_hidden_calls(struct summarizer *summarizer) {
  struct lc_side_summary *summary = &summarizer->summary;
  LC_EACH (call, summary->cost.calls) {
    if (call->kind == LC_CALLEE_WHOLE ||
        (call->kind == LC_CALLEE_LOOPS && is_in_group(summarizer, call->callee)))
      continue;
    if (!lc_call_is_string_operation(call)) {
      summary->hidden.low += call->runs * hidden_cycles[call->kind].low;
      summary->hidden.high += call->runs * hidden_cycles[call->kind].high;
    }
    if (!lc_strings_contain(&summary->hidden_callees, lc_call_name(call)))
      LC_PUSH(summarizer->arena, &summary->hidden_callees, lc_call_name(call));
  }
}

static double inner_cycles(const struct lc_member *member, enum lc_side side, bool *is_guess) {
  double cycles = 0;
  LC_EACH (inner, member->inside[side]) {
    if ((*inner)->group == member->group)
      continue;
    double own = lc_member_loop(*inner, side)->cycles_per_iteration;
    *is_guess |= !lc_member_trip_count(*inner, side) || isnan(own);
    cycles += lc_member_trips(*inner, side) *
              ((isnan(own) ? 1 : own) + inner_cycles(*inner, side, is_guess));
  }
  return cycles;
}

static void add_surroundings(struct summarizer *summarizer) {
  struct lc_side_summary *summary = &summarizer->summary;
  const struct lc_pair_group *group = summarizer->group;
  enum lc_side side = summarizer->side;
  summary->cost.traits.of[LC_TRAIT_FALLBACKS] = 0;
  LC_EACH (member, group->members) {
    summary->inner_cycles +=
        weight_of(*member, side) * inner_cycles(*member, side, &summary->guesses_inner);
    if (lc_member_runs(*member, side))
      LC_EACH (loop, lc_member_loop(*member, side)->loops)
        summary->cost.traits.of[LC_TRAIT_FALLBACKS] += !!((*loop)->roles & LC_ROLE_FALLBACK);
  }
  summary->is_unrolled = lc_member_loop(group->primary, side)->fate == LC_FATE_UNROLLED;
  summary->is_library_call = lc_member_loop(group->primary, side)->fate == LC_FATE_LIBCALL;
  add_hidden_calls(summarizer);
  add_string_operations(summarizer);
}

static const char *form_of(const struct lc_trace_insn *traced, struct lc_arena *arena) {
  const struct lc_insn *insn = traced->insn;
  return lc_arena_printf(arena, "%s %u %d%d%d %s", insn->mnemonic, insn->register_bits,
                         insn->access.loads, insn->access.stores, traced->address.on_stack,
                         traced->callee ? traced->callee : "");
}

// A load, a store, a spill and a copy are all moves, but do no like work.
static unsigned kind_of(const struct lc_trace_insn *traced) {
  const struct lc_insn *insn = traced->insn;
  if (insn->operation == LC_OP_OTHER)
    return 0;
  unsigned kind = (unsigned)insn->operation << 4 | (unsigned)insn->is_simd << 3;
  if (insn->operation != LC_OP_MOVE)
    return kind;
  return kind | (unsigned)insn->access.loads << 2 | (unsigned)insn->access.stores << 1 |
         traced->address.on_stack;
}

// Traces with callees have mostly the same instructions, so each is put into words once.
static const struct lc_marked_insn *words_for(struct lc_function_cache *cache,
                                              const struct lc_trace_insn *traced,
                                              struct lc_arena *arena) {
  const struct lc_insn *insn = traced->insn;
  uint64_t key[] = {insn->address, traced->address.on_stack, traced->callee != NULL};
  struct lc_marked_insn *words = lc_map_get(arena, &cache->words, key, sizeof key, sizeof *words);
  if (words->text)
    return words;
  uint64_t address = lc_image_shown_address(cache->context.image, insn->address);
  const char *text = lc_insn_text(cache->context.decoder, insn, address, arena);
  if (traced->callee)
    text = lc_arena_printf(arena, "%s <%s>", text, traced->callee);
  *words = (struct lc_marked_insn){text, .address = insn->address, .form = form_of(traced, arena),
                                   .kind = kind_of(traced)};
  return words;
}

void lc_side_list_hottest(struct lc_side_summary *side, bool is_function, struct lc_arena *arena) {
  const struct lc_marked_trace *hottest = side->traces.items;
  LC_EACH (marked, side->traces)
    if (lc_weighted_cycles(&marked->weighted) > lc_weighted_cycles(&hottest->weighted))
      hottest = marked;
  if (!hottest)
    return;
  const struct lc_trace *trace = hottest->weighted.trace;
  side->listing =
      (struct lc_marked_insns){LC_NEW(arena, struct lc_marked_insn, trace->count), 0, trace->count};
  LC_EACH (traced, *trace) {
    if (!traced->depth && is_function)
      continue; // the call is not the module's
    LC_PUSH(arena, &side->listing, *words_for(side->cache, traced, arena));
    LC_LAST(side->listing).marks = hottest->marks[traced - trace->items];
    LC_LAST(side->listing).depth = traced->depth;
  }
}

struct lc_side_summary lc_summarize_side(struct lc_function_cache *cache,
                                         const struct lc_pair_group *group, enum lc_side side,
                                         struct lc_arena *arena) {
  struct summarizer summarizer = {cache, group, side, {.cache = cache}, arena};
  add_members(&summarizer);
  add_surroundings(&summarizer);
  return summarizer.summary;
}

double lc_side_cycles_at(struct lc_function_cache *cache, const struct lc_pair_group *group,
                         enum lc_side side, uint64_t trip_count) {
  double cycles = 0;
  LC_EACH (member, group->members) {
    if (!has_own_code(*member, side))
      continue;
    struct lc_trips trips = lc_member_trip_counts(*member, side, &cache->arena);
    if (*member == group->primary) {
      trips = lc_unknown_trips;
      lc_trips_fix(&trips, trip_count, &cache->arena);
    }
    cycles += iterations_of(*member, side) *
              cost_of(cache, query_of(cache, lc_member_loop(*member, side), trips)).cycles;
  }
  return cycles;
}
