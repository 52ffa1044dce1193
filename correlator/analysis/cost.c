#include "analysis/cost.h"

#include "analysis/mix.h"
#include "base/text.h"
#include "cpu/demangle.h"

#include <math.h>

static const char *busiest_ports(const struct lc_cpu *cpu, const struct lc_timing *timing,
                                 struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  double most = 0;
  for (size_t port = 0; port < cpu->port_names.count; port++)
    most = fmax(most, timing->port_cycles[port]);
  struct lc_strings names = {0};
  for (size_t port = 0; port < cpu->port_names.count; port++)
    if (timing->port_cycles[port] > 0.99 * most)
      LC_PUSH(&scratch, &names, cpu->port_names.items[port]);
  return lc_arena_printf(arena, "port%s %s", names.count == 1 ? "" : "s",
                         lc_strings_join(&scratch, &names, " "));
}

const char *lc_limit_of(const struct lc_analyst *analyst, const struct lc_timed_loop *timed,
                        size_t path) {
  const struct lc_cpu *cpu = analyst->module->cpu;
  const struct lc_timing *timing = &timed->timings[path];
  if (timing->stall_resource && timing->stall_cycles > 0.15 * timing->cycles)
    return lc_arena_printf(analyst->results, "stalls: %s full", timing->stall_resource);
  switch (timing->bottleneck) {
  case LC_BOTTLENECK_FRONT_END:
    return "front end";
  case LC_BOTTLENECK_LOAD:
    return "loads";
  case LC_BOTTLENECK_STORE:
    return "stores";
  case LC_BOTTLENECK_DIVIDER:
    return "divider";
  case LC_BOTTLENECK_PORTS:
    return busiest_ports(cpu, timing, analyst->results);
  default:
    break;
  }
  const struct lc_insn *insn = timed->paths.items[path].trace.items[timing->chain_step].insn;
  if (timing->chain_kind == LC_CHAIN_FAILED_FORWARDING)
    return "dependency: a load that its store cannot be forwarded to";
  if (timing->chain_kind == LC_CHAIN_FALSE_DEPENDENCY)
    return lc_arena_printf(
        analyst->results, "false dependency: %s",
        timed->paths.items[path].trace.items[timing->chain_kind_step].insn->mnemonic);
  if (timing->chain_reg == LC_REG_NONE)
    return lc_arena_printf(analyst->results, "dependency: %s through memory", insn->mnemonic);
  unsigned bits = lc_reg_is_vector(timing->chain_reg) ? insn->register_bits : 64;
  return lc_arena_printf(analyst->results, "dependency: %s on %s", insn->mnemonic,
                         lc_reg_name(cpu->arch, timing->chain_reg, bits));
}

static void add_unmodelled(const struct lc_analyst *analyst, struct lc_cost *cost,
                           const char *what) {
  if (!lc_strings_contain(&cost->unmodelled, what))
    LC_PUSH(analyst->results, &cost->unmodelled, lc_arena_strdup(analyst->results, what));
}

static void find_unmodelled(const struct lc_analyst *analyst, const struct lc_timed_loop *timed,
                            struct lc_cost *cost) {
  LC_SCRATCH(scratch);
  for (size_t path = 0; path < timed->paths.count; path++) {
    const struct lc_trace *trace = &timed->paths.items[path].trace;
    for (size_t at = 0; at < trace->count; at++) {
      const struct lc_step *step = &trace->items[at];
      if (step->callee && !lc_strings_contain(&cost->callees, step->callee))
        LC_PUSH(analyst->results, &cost->callees, lc_arena_strdup(analyst->results, step->callee));
      if (lc_insn_is_call(step->insn))
        add_unmodelled(analyst, cost,
                       step->callee ? lc_arena_printf(&scratch, "call to %s",
                                                      lc_demangle(step->callee, &scratch))
                                    : "call to an unknown function");
      else if (timed->timings[path].steps[at].is_unknown)
        add_unmodelled(analyst, cost, step->insn->mnemonic);
    }
  }
}

static const char *missing_extension(const struct lc_analyst *analyst, const struct lc_copy *copy) {
  LC_EACH (step, copy->body.trace) {
    const char *extension =
        step->insn->is_simd ? lc_insn_extension(analyst->decoder, step->insn) : NULL;
    if (extension && !lc_cpu_has_extension(analyst->module->cpu, extension))
      return extension;
  }
  return NULL;
}

struct lc_cost lc_cost_loop(const struct lc_analyst *analyst, const struct lc_timed_loop *timed,
                            const struct lc_copy *copy) {
  const struct lc_module *module = analyst->module;
  struct lc_cost cost = {.cycles = NAN,
                         .least_cycles = NAN,
                         .most_cycles = NAN,
                         .path_count = timed->paths.count,
                         .paths_are_sample = timed->paths.is_sample};
  const char *extension = missing_extension(analyst, copy);
  if (extension) {
    lc_notes_add(module->notes,
                 "some loops have no cycles, as they use instructions that %s lacks; name another "
                 "--cpu for those",
                 module->cpu->name);
    add_unmodelled(analyst, &cost, extension);
    return cost;
  }
  cost.cycles = timed->cycles;
  cost.is_weighed = timed->is_weighed;
  cost.bottleneck = timed->timings[timed->typical].bottleneck;
  cost.limit = lc_limit_of(analyst, timed, timed->typical);
  for (size_t path = 0; path < timed->paths.count; path++) {
    cost.least_cycles = fmin(cost.least_cycles, timed->timings[path].cycles);
    cost.most_cycles = fmax(cost.most_cycles, timed->timings[path].cycles);
  }
  find_unmodelled(analyst, timed, &cost);
  cost.mix = lc_mix_of(timed);
  return cost;
}
