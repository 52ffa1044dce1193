// What the model says of a trace. model.h says how to get it.
#pragma once

#include "flow/trace.h"

enum lc_bottleneck {
  LC_BOTTLENECK_FRONT_END,
  LC_BOTTLENECK_LOAD,
  LC_BOTTLENECK_STORE,
  LC_BOTTLENECK_DIVIDER,
  LC_BOTTLENECK_DEPENDENCY,
  LC_BOTTLENECK_PORTS,
  LC_BOTTLENECK_COUNT,
};

struct lc_trace_insn_timing {
  double micro_ops, latency;
  double *port_cycles; // for each of the CPU's ports
  bool on_critical_chain;
  bool is_unknown;    // the model has no figures for it, so they are a guess; or for its callee
  bool is_blocked;    // a load that a recent store cannot be forwarded to
  bool is_misaligned; // as its address says, or else the other accesses to its array
};

// What a recurrence passes through. One that passes through several has the last kind among them.
enum lc_recurrence_kind {
  LC_RECURRENCE_REGISTER,
  LC_RECURRENCE_MEMORY,
  LC_RECURRENCE_FALSE_DEPENDENCY, // a register that an instruction waits for, but need not
  LC_RECURRENCE_FAILED_FORWARDING,
};

// Fewer stalls than this are not told apart from none: no simulation is so exact.
static const double LC_MIN_STALL_SHARE = 0.02;

struct lc_timing {
  double cycles; // per iteration
  enum lc_bottleneck bottleneck;
  double bounds[LC_BOTTLENECK_COUNT]; // the cycles that each would allow by itself
  double micro_ops;
  double *port_cycles;                // for each of the CPU's ports
  struct lc_trace_insn_timing *insns; // for each instruction of the trace

  // The longest recurrence: the index of its slowest instruction, and the register that it passes
  // on (LC_REG_NONE for memory). Meaningless if the dependency bound is 0.
  uint32_t chain_insn;
  lc_reg chain_reg;
  enum lc_recurrence_kind chain_kind;
  // The instruction that makes it that kind: the load, or the one that waits in vain.
  uint32_t chain_kind_insn;

  // The part of `cycles` above the largest bound, and what was full meanwhile: "reorder buffer",
  // "FP scheduler", ... NULL if no cycles are lost. It lives as long as the timing.
  double stall_cycles;
  const char *stall_resource;
  // The part of the front end's bound that is due to where the code lies, across cache lines.
  double alignment_cycles;
  bool has_unknown; // some instruction is unknown
};
