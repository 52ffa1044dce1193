// The port model: how many cycles a trace takes on a CPU, and what limits it. It assumes that data
// is in L1 and that branches are predicted. lc_model_create is in insn_cost.h.
#pragma once

#include "model/insn_cost.h"
#include "model/timing.h"

struct lc_model_options {
  bool skips_simulation;             // `cycles` is the largest bound
  bool ignores_placement;            // of the code across cache lines
  bool ignores_carried_dependencies; // no iteration waits for another, except for its counters
  bool skips_insn_ports;             // the instructions get no `port_cycles`
  const struct lc_cpu *windows_of;   // a copy of the model's CPU with other windows, or NULL
};

// The steady state of a trace that repeats.
struct lc_timing lc_model_loop(struct lc_model *model, const struct lc_trace *trace,
                               struct lc_arena *arena);
struct lc_timing lc_model_loop_with(struct lc_model *model, const struct lc_trace *trace,
                                    struct lc_model_options options, struct lc_arena *arena);
// Only the longest recurrence, if each instruction's load took so many cycles more.
struct lc_timing lc_model_delayed_loads(struct lc_model *model, const struct lc_trace *trace,
                                        const double *delays, struct lc_arena *arena);
// The cycles that code which runs once adds to other work that it overlaps with. That is its
// largest bound, dependencies aside.
double lc_model_straight_line(struct lc_model *model, const struct lc_trace *trace);

// "front-end", "load", ...
const char *lc_bottleneck_name(enum lc_bottleneck bottleneck);
