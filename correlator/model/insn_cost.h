// What one instruction asks of a CPU.
#pragma once

#include "cpu/cpu.h"
#include "isa/insn.h"

struct lc_insn_cost {
  struct lc_uses load, compute, store;
  double load_latency, latency; // the second is the computation's
  double bypass, flags_delay;   // as in struct lc_rule
  double slots;                 // of dispatch
  lc_reg accumulator;           // an input that a like instruction may supply late
  double accumulator_lead;
  bool fuses_with_branch, has_false_dependency, is_unknown;
};

// One thread's own. It remembers the figures of each opcode that it has seen.
struct lc_insn_costs {
  const struct lc_cpu *cpu;
  struct lc_mc *mc;
  struct lc_known_cost *known;
  struct lc_arena arena;
};

void lc_insn_costs_init(struct lc_insn_costs *costs, const struct lc_cpu *cpu);
void lc_insn_costs_deinit(struct lc_insn_costs *costs);
struct lc_insn_cost lc_insn_cost_of(struct lc_insn_costs *costs, const struct lc_insn *insn);
