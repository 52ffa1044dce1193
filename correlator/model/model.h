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

struct lc_trace_insn_timing {
  double micro_ops, latency;
  double *port_cycles; // for each of the CPU's ports
  bool on_critical_chain;
  bool is_unknown;    // the model has no figures for it, so they are a guess; true of any call
  bool is_blocked;    // a load that a recent store cannot be forwarded to
  bool is_misaligned; // it lies a fraction of its size from other accesses to its array
};

// What a recurrence passes through. One that passes through several has the last kind among them.
enum lc_recurrence_kind {
  LC_RECURRENCE_REGISTER,
  LC_RECURRENCE_MEMORY,
  LC_RECURRENCE_FALSE_DEPENDENCY, // a register that an instruction waits for, but need not
  LC_RECURRENCE_FAILED_FORWARDING,
};

struct lc_timing {
  double cycles; // per iteration
  enum lc_bottleneck bottleneck;
  double bounds[LC_BOTTLENECK_COUNT]; // the cycles that each would allow by itself
  double micro_ops;
  double *port_cycles;                // for each of the CPU's ports
  struct lc_trace_insn_timing *steps; // for each step of the trace

  // The longest recurrence: its slowest step, and the register that it passes on (LC_REG_NONE for
  // memory). Meaningless if the dependency bound is 0.
  uint32_t chain_step;
  lc_reg chain_reg;
  enum lc_recurrence_kind chain_kind;
  // The step that makes it that kind: the load, or the instruction that waits in vain.
  uint32_t chain_kind_step;

  // The part of `cycles` above the largest bound, and what was full meanwhile: "reorder buffer",
  // "FP scheduler", ... NULL if no cycles are lost. The text lives as long as the model.
  double stall_cycles;
  const char *stall_resource;
  // The part of the front end's bound that is due to where the code lies, across cache lines.
  double alignment_cycles;
  bool has_unknown; // some step is unknown
};

// Straight-line code that runs once.
struct lc_straight_line_cost {
  double cycles;  // what it adds where it overlaps with other work: its largest throughput bound
  double latency; // from its inputs to its last result, and never less than `cycles`
  bool has_unknown;
};

struct lc_model_options {
  bool skips_simulation;    // `cycles` is the largest bound
  bool ignores_placement;   // of the code across cache lines
  bool has_free_iterations; // no iteration waits for another, except for its counters
};

LC_MUST_CHECK struct lc_error *lc_model_create(const struct lc_cpu *cpu, struct lc_model **out);
void lc_model_destroy(struct lc_model *model);

// The steady state of a trace that repeats.
struct lc_timing lc_model_loop(struct lc_model *model, const struct lc_trace *trace,
                               struct lc_arena *arena);
struct lc_timing lc_model_loop_with(struct lc_model *model, const struct lc_trace *trace,
                                    struct lc_model_options options, struct lc_arena *arena);
struct lc_straight_line_cost lc_model_straight_line(struct lc_model *model,
                                                    const struct lc_trace *trace,
                                                    struct lc_arena *arena);

// "front-end", "load", ...
const char *lc_bottleneck_name(enum lc_bottleneck bottleneck);
