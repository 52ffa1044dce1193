// What one instruction asks of a CPU.
#pragma once

#include "base/map.h"
#include "cpu/cpu.h"
#include "flow/trace.h"

struct lc_insn_cost {
  struct lc_uses load, compute, store;
  double load_latency, latency; // the second is the computation's
  double bypass, flags_delay;   // as in struct lc_rule
  double slots;                 // of dispatch
  unsigned extra_parts;         // 1 if the core splits it into halves
  lc_reg accumulator;           // an input that a like instruction may supply late
  double accumulator_lead;
  bool fuses_with_branch, has_false_dependency, is_unknown;
};

// A CPU, and the figures of each opcode that was seen so far. Each thread needs its own.
struct lc_model {
  const struct lc_cpu *cpu;
  struct lc_mc *mc;
  struct lc_map known, by_encoding, distinct;
  struct lc_recent_cost *recent; // a direct-mapped cache of by_encoding
  struct lc_arena arena;
};

struct lc_model *lc_model_create(const struct lc_cpu *cpu);
void lc_model_destroy(struct lc_model *model);
// The cost lives as long as the model.
const struct lc_insn_cost *lc_insn_cost_of(struct lc_model *model, const struct lc_insn *insn);
// The cycles for which a repeated string instruction keeps dispatch to itself, at its least length.
// NaN if the CPU's model lacks it.
double lc_repeat_cycles(const struct lc_cpu *cpu, const struct lc_trace_insn *traced);
