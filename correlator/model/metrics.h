// What a loop's instructions add up to, before any timing: work, traffic, streams and how much of
// it is vectorized. docs/metrics.md defines each figure.
//
// Every figure is a double, so that one table describes them all. NaN stands for a figure that
// does not apply, such as the vectorization ratio of stores in a loop with none.
#pragma once

#include "cpu/cpu.h"
#include "model/strides.h"

// An instruction with a memory operand is in two: its access's, and its operation's.
enum lc_work_class {
  LC_WORK_ALL,
  LC_WORK_LOAD,
  LC_WORK_STORE,
  LC_WORK_ADD_SUB,
  LC_WORK_MUL,
  LC_WORK_FMA,
  LC_WORK_DIV_SQRT,
  LC_WORK_OTHER,
  LC_WORK_FLOAT, // it is also in one of these two
  LC_WORK_INTEGER,
  LC_WORK_COUNT,
};

struct lc_metrics {
  double instructions, code_bytes;
  double general_registers, vector_registers, mask_registers;
  double vector_registers_128, vector_registers_256, vector_registers_512; // up to so many bits

  // Elements. An FMA is two in `flop`, and one in `flop_fma`.
  double flop, flop_add_sub, flop_mul, flop_fma, flop_div, flop_rcp, flop_sqrt, flop_rsqrt;
  double flop_as_double; // with a narrower element as its fraction of 64 bits

  double loads, stores, bytes_loaded, bytes_stored, bytes_prefetched;
  double arithmetic_intensity;
  double stack_references;          // distinct slots
  double stack_loads, stack_stores; // reloads and spills, as a rule

  double streams[LC_STRIDE_COUNT];
  double array_access_efficiency; // percent, as are the next two
  double vectorization_ratio[LC_WORK_COUNT], vector_efficiency[LC_WORK_COUNT];

  // Instructions of the kinds that findings are about.
  double scalar_integer, branches, calls, shuffles, conversions, gathers, scatters, masked_accesses;
  double expensive_fp, integer_divisions, x87_instructions;
  double unaligned_accesses; // vector accesses that do not demand alignment

  // NaN until lc_metrics_set_cycles.
  double flop_per_cycle, percent_of_peak, bytes_per_cycle;
};

// The trace may be one path, or all of a loop's own instructions.
struct lc_metrics lc_metrics_of(const struct lc_trace *trace, const struct lc_cpu *cpu);
// `cycles` must be those of the instructions that were counted, so of one path.
void lc_metrics_set_cycles(struct lc_metrics *metrics, const struct lc_cpu *cpu, double cycles);
