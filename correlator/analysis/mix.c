#include "analysis/mix.h"

#include <math.h>

#define AT(member) offsetof(struct lc_mix, member)

const struct lc_mix_key lc_mix_keys[] = {
    {"micro_ops", AT(micro_ops)},
    {"loads", AT(loads)},
    {"stack_accesses", AT(stack_accesses)},
    {"gathers", AT(gathers)},
    {"shuffles", AT(shuffles)},
    {"divisions", AT(divisions)},
    {"branches", AT(branches)},
    {"calls", AT(calls)},
    {"blocked_loads", AT(blocked_loads)},
    {"chain_cycles", AT(chain_cycles)},
    {"false_chain_cycles", AT(false_chain_cycles)},
    {"stall_cycles", AT(stall_cycles)},
    {"placement_cycles", AT(placement_cycles)},
    {0},
};

static void add_insn(struct lc_mix *mix, const struct lc_trace_insn *traced, double weight) {
  const struct lc_insn *insn = traced->insn;
  if (lc_insn_is_call(insn)) {
    mix->calls += weight;
    return;
  }
  mix->loads += weight * (insn->access.loads && !traced->address.on_stack);
  mix->stack_accesses += weight * (lc_insn_moves_data(insn) && traced->address.on_stack);
  mix->gathers += weight * insn->access.is_gather;
  mix->shuffles += weight * (insn->operation == LC_OP_SHUFFLE && !insn->access.is_broadcast);
  if (insn->operation == LC_OP_DIV || insn->operation == LC_OP_SQRT)
    mix->divisions += weight * insn->lanes;
  mix->branches += weight * (insn->brief.control == LC_CONTROL_BRANCH && !traced->controls_loop);
}

// Fetch costs cycles only as far as it is the largest bound.
static double placement_cycles(const struct lc_timing *timing) {
  double placed = timing->bounds[LC_BOTTLENECK_FRONT_END];
  double others = lc_largest_bound(timing, 1U << LC_BOTTLENECK_FRONT_END);
  return fmax(0, placed - fmax(placed - timing->alignment_cycles, others));
}

struct lc_mix lc_mix_of(const struct lc_loop_cost *loop_cost) {
  struct lc_mix mix = {0};
  for (size_t path = 0; path < loop_cost->paths.count; path++) {
    const struct lc_trace *trace = &loop_cost->paths.items[path].trace;
    const struct lc_timing *timing = &loop_cost->timings[path];
    double weight = loop_cost->weights[path], chain = timing->bounds[LC_BOTTLENECK_DEPENDENCY];
    for (size_t at = 0; at < trace->count; at++) {
      add_insn(&mix, &trace->items[at], weight);
      mix.blocked_loads += weight * timing->insns[at].is_blocked;
    }
    mix.micro_ops += weight * timing->micro_ops;
    mix.chain_cycles += weight * chain;
    mix.false_chain_cycles +=
        timing->chain_kind == LC_RECURRENCE_FALSE_DEPENDENCY ? weight * chain : 0;
    mix.stall_cycles += weight * timing->stall_cycles;
    mix.placement_cycles += weight * placement_cycles(timing);
  }
  return mix;
}
