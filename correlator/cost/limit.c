#include "cost/limit.h"

#include "base/text.h"
#include "isa/isa.h"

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

static const char *recurrence(const struct lc_cpu *cpu, const struct lc_trace *trace,
                              const struct lc_timing *timing, struct lc_arena *arena) {
  const struct lc_insn *insn = trace->items[timing->chain_insn].insn;
  if (timing->chain_kind == LC_RECURRENCE_FAILED_FORWARDING)
    return "dependency: a load that its store cannot be forwarded to";
  if (timing->chain_kind == LC_RECURRENCE_FALSE_DEPENDENCY)
    return lc_arena_printf(arena, "false dependency: %s",
                           trace->items[timing->chain_kind_insn].insn->mnemonic);
  if (timing->chain_reg == LC_REG_NONE)
    return lc_arena_printf(arena, "dependency: %s through memory", insn->mnemonic);
  unsigned bits = lc_reg_is_vector(timing->chain_reg) ? insn->register_bits : 64;
  return lc_arena_printf(arena, "dependency: %s on %s", insn->mnemonic,
                         lc_reg_name(cpu->arch, timing->chain_reg, bits));
}

static const char *front_end(const struct lc_trace *trace, struct lc_arena *arena) {
  LC_EACH (traced, *trace)
    if (traced->insn->repeat_count)
      return lc_arena_printf(arena, "front end: the microcode of %s", traced->insn->mnemonic);
  return "front end";
}

const char *lc_limit_of(const struct lc_cpu *cpu, const struct lc_trace *trace,
                        const struct lc_timing *timing, struct lc_arena *arena) {
  if (timing->stall_resource && timing->stall_cycles > 0.15 * timing->cycles)
    return lc_arena_printf(arena, "stalls: %s full", timing->stall_resource);
  switch (timing->bottleneck) {
  case LC_BOTTLENECK_FRONT_END:
    return front_end(trace, arena);
  case LC_BOTTLENECK_LOAD:
    return "loads";
  case LC_BOTTLENECK_STORE:
    return "stores";
  case LC_BOTTLENECK_DIVIDER:
    return "divider";
  case LC_BOTTLENECK_PORTS:
    return busiest_ports(cpu, timing, arena);
  default:
    return recurrence(cpu, trace, timing, arena);
  }
}
