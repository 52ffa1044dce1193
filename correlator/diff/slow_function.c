// Each trace's cycles are shared among its instructions by what they add to its bottleneck, and
// summed by function. A callee counts as part of its caller unless both sides call it, and its code
// differs: then the caller did not inline it, or feeds it badly.
//
// If a loop takes 8 cycles against 20, of which its callee has 7 and 19, the gap is the callee's.
// Where times gave the verdict, the seconds of the profiles decide in place of the cycles.
#include "diff/slow_function.h"

#include <math.h>

struct splitter {
  const struct lc_pair_group *group;
  const struct lc_result *results[LC_SIDE_COUNT];
  struct lc_comparison *comparison;
  struct lc_arena *arena;
};

static uint32_t function_at(const struct lc_result *result, const struct lc_trace_insn *traced) {
  const struct lc_image *image = result->module->image;
  return (uint32_t)(lc_image_function_at(image, traced->insn->address) -
                    lc_image_functions(image)->items);
}

// The part for a callee; NULL if the other build lacks the function, or it has none yet.
static struct lc_function_part *part_of(const struct splitter *splitter, enum lc_side side,
                                        uint32_t function, bool adds) {
  uint32_t match = splitter->group->diff->functions.of[side][function];
  if (match == LC_NO_INDEX)
    return NULL;
  LC_EACH (part, splitter->comparison->parts)
    if (part->match == match)
      return part;
  if (!adds)
    return NULL;
  LC_PUSH(splitter->arena, &splitter->comparison->parts,
          {match, .functions = {LC_NO_INDEX, LC_NO_INDEX}});
  return &LC_LAST(splitter->comparison->parts);
}

static void add_callees(const struct splitter *splitter, enum lc_side side) {
  LC_EACH (marked, splitter->comparison->sides[side].traces) {
    const struct lc_trace *trace = marked->weighted.trace;
    for (size_t at = 0; at < trace->count; at++) {
      if (!lc_trace_enters_callee(trace, at))
        continue;
      uint32_t function = function_at(splitter->results[side], &trace->items[at + 1]);
      struct lc_function_part *part = part_of(splitter, side, function, true);
      if (part && part != splitter->comparison->parts.items)
        part->functions[side] = function;
    }
  }
}

static bool has_changed(const struct splitter *splitter, const struct lc_function_part *part) {
  const struct lc_function_result *functions[LC_SIDE_COUNT];
  LC_EACH_SIDE (side) {
    if (part->functions[side] == LC_NO_INDEX)
      return false;
    functions[side] = &splitter->results[side]->functions.items[part->functions[side]];
  }
  return functions[LC_SIDE_BASE]->fingerprint != functions[LC_SIDE_NEW]->fingerprint;
}

// Only here does a comparison need the ports of single instructions, so they are found now.
static double *weights_of(struct lc_model *model, const struct lc_weighted_trace *weighted,
                          struct lc_arena *arena) {
  const struct lc_timing *timing = weighted->timing;
  size_t count = weighted->trace->count;
  double *weights = LC_NEW(arena, double, count);
  if (timing->bottleneck == LC_BOTTLENECK_FRONT_END) {
    for (size_t at = 0; at < count; at++)
      weights[at] = timing->insns[at].micro_ops;
  } else if (timing->bottleneck == LC_BOTTLENECK_DEPENDENCY) {
    for (const struct lc_trace_insn_timing *insn = timing->insns; insn < timing->insns + count;
         insn++)
      weights[insn - timing->insns] =
          insn->on_critical_chain *
          (insn->latency + insn->is_blocked * model->cpu->machine.forwarding.failed);
  } else {
    struct lc_model_options options = {.skips_simulation = true,
                                       .ignores_carried_dependencies = !weighted->loop_cost};
    struct lc_timing by_insn = lc_model_loop_with(model, weighted->trace, options, arena);
    for (size_t port = 0; port < model->cpu->port_names.count; port++)
      if (timing->port_cycles[port] > 0.9 * timing->bounds[timing->bottleneck])
        for (size_t at = 0; at < count; at++)
          weights[at] += by_insn.insns[at].port_cycles[port];
  }
  return weights;
}

static void add_cycles(const struct splitter *splitter, enum lc_side side,
                       const struct lc_weighted_trace *weighted) {
  LC_SCRATCH(scratch);
  const struct lc_trace *trace = weighted->trace;
  const double *weights =
      weights_of(splitter->comparison->sides[side].cache->context.model, weighted, &scratch);
  struct lc_function_part *owners[UINT8_MAX + 1] = {splitter->comparison->parts.items}; // by depth
  double total = 0;
  for (size_t at = 0; at < trace->count; at++)
    total += weights[at];
  for (size_t at = 0; at < trace->count && total > 0; at++) {
    uint8_t depth = trace->items[at].depth;
    owners[depth]->cycles[side] += lc_weighted_cycles(weighted) * weights[at] / total;
    if (!lc_trace_enters_callee(trace, at))
      continue;
    uint32_t function = function_at(splitter->results[side], &trace->items[at + 1]);
    struct lc_function_part *part = part_of(splitter, side, function, false);
    owners[depth + 1] = part ? part : owners[depth];
  }
}

void lc_pair_group_split_by_function(const struct lc_pair_group *group, struct lc_arena *arena) {
  const struct lc_pair *pair = group->primary->pair;
  struct splitter splitter = {
      group, {group->diff->base, group->diff->new}, group->comparison, arena};
  __typeof__(group->comparison->parts) *parts = &group->comparison->parts;
  LC_PUSH(arena, parts,
          {LC_NO_INDEX, .functions = {pair->base->function_index, pair->new->function_index}});
  if (!group->diff->functions.count)
    return;
  if (pair->new->is_function)
    parts->items[0].match = group->diff->functions.of[LC_SIDE_NEW][pair->new->function_index];
  LC_EACH_SIDE (side)
    add_callees(&splitter, side);
  size_t kept = 1;
  for (size_t at = 1; at < parts->count; at++)
    if (has_changed(&splitter, &parts->items[at]))
      parts->items[kept++] = parts->items[at];
  parts->count = kept;
  LC_EACH_SIDE (side)
    LC_EACH (marked, group->comparison->sides[side].traces)
      if (kept > 1)
        add_cycles(&splitter, side, &marked->weighted);
}

static double seconds_lost(const struct lc_pair_group *group, const struct lc_function_part *part) {
  const struct lc_pair *pair = group->primary->pair;
  if (part == group->comparison->parts.items)
    return pair->new->profile.seconds - pair->base->profile.seconds;
  return group->diff->new->functions.items[part->functions[LC_SIDE_NEW]].whole.profile.seconds -
         group->diff->base->functions.items[part->functions[LC_SIDE_BASE]].whole.profile.seconds;
}

void lc_pair_group_find_slow_function(const struct lc_pair_group *group) {
  struct lc_pair *pair = group->primary->pair;
  bool is_timed = pair->measured.verdict != LC_VERDICT_UNKNOWN && !isnan(pair->seconds_lost);
  double sign = pair->verdict == LC_VERDICT_FASTER ? -1 : 1, largest = -INFINITY;
  LC_EACH (part, group->comparison->parts) {
    double gap = sign * (is_timed ? seconds_lost(group, part)
                                  : part->cycles[LC_SIDE_NEW] - part->cycles[LC_SIDE_BASE]);
    if (!(gap > largest) && part != group->comparison->parts.items)
      continue;
    largest = gap;
    LC_EACH_SIDE (side) {
      const struct lc_result *result = lc_diff_result(group->diff, side);
      if (part->functions[side] < result->functions.count)
        pair->sides[side].slow_function = &result->functions.items[part->functions[side]].whole;
    }
  }
}
