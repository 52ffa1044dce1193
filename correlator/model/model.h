// The port model: how many cycles a trace takes on a CPU, and what limits it. It assumes that data
// is in L1 and that branches are predicted.
#pragma once

#include "cpu/cpu.h"
#include "flow/trace.h"

// One thread's own.
struct lc_model;

enum lc_bottleneck {
  LC_BOTTLENECK_FRONT_END,
  LC_BOTTLENECK_LOAD,
  LC_BOTTLENECK_STORE,
  LC_BOTTLENECK_DIVIDER,
  LC_BOTTLENECK_DEPENDENCY,
  LC_BOTTLENECK_PORTS,
  LC_BOTTLENECK_COUNT,
};

struct lc_step_timing {
  double micro_ops, latency;
  double *port_cycles; // for each of the CPU's ports
  bool on_critical_chain;
  bool is_unknown; // the model has no figures for it, so they are a guess
};

struct lc_timing {
  double cycles; // per iteration
  enum lc_bottleneck bottleneck;
  double bounds[LC_BOTTLENECK_COUNT]; // the cycles that each would allow by itself
  double micro_ops;
  double *port_cycles;          // for each of the CPU's ports
  struct lc_step_timing *steps; // for each step of the trace

  // The longest recurrence: its slowest step, and the register that it passes on (LC_REG_NONE for
  // memory). Meaningless if the dependency bound is 0.
  uint32_t chain_step;
  lc_reg chain_reg;
};

LC_MUST_CHECK struct lc_error *lc_model_create(const struct lc_cpu *cpu, struct lc_model **out);
void lc_model_destroy(struct lc_model *model);

// The steady state of a trace that repeats.
struct lc_timing lc_model_loop(struct lc_model *model, const struct lc_trace *trace,
                               struct lc_arena *arena);

// "front-end", "load", ...
const char *lc_bottleneck_name(enum lc_bottleneck bottleneck);
