// Counts a trace's instructions, in one pass for each group of metrics.
#include "model/metrics.h"

#include "model/packing.h"

#include <math.h>

static double ratio(double part, double whole) {
  return whole > 0 ? part / whole : NAN;
}

static void count_flop(const struct lc_insn *insn, struct lc_metrics *metrics) {
  double *counters[LC_OP_CONTROL + 1] = {[LC_OP_ADD_SUB] = &metrics->flop_add_sub,
                                         [LC_OP_MUL] = &metrics->flop_mul,
                                         [LC_OP_FMA] = &metrics->flop_fma,
                                         [LC_OP_DIV] = &metrics->flop_div,
                                         [LC_OP_SQRT] = &metrics->flop_sqrt,
                                         [LC_OP_RECIPROCAL] = &metrics->flop_rcp,
                                         [LC_OP_RECIPROCAL_SQRT] = &metrics->flop_rsqrt};
  double *counter = counters[insn->operation];
  if (!counter || !insn->is_float)
    return;
  double flop = insn->lanes * (insn->operation == LC_OP_FMA ? 2 : 1);
  *counter += insn->lanes;
  metrics->flop += flop;
  metrics->flop_as_double += flop * LC_MIN(insn->element_bits, 64) / 64;
}

static void count_access(const struct lc_trace_insn *traced, struct lc_metrics *metrics) {
  const struct lc_access *access = &traced->insn->access;
  metrics->loads += access->loads;
  metrics->stores += access->stores;
  metrics->bytes_loaded += access->loads * access->bytes;
  metrics->bytes_stored += access->stores * access->bytes;
  metrics->bytes_prefetched += access->prefetches * access->bytes;
  metrics->stack_loads += access->loads && traced->address.on_stack;
  metrics->stack_stores += access->stores && traced->address.on_stack;
  metrics->gathers += access->loads && access->is_gather;
  metrics->scatters += access->stores && access->is_gather;
  metrics->masked_accesses += access->is_masked && !access->is_gather;
  bool moves_vector = lc_insn_moves_data(traced->insn) && traced->insn->lanes > 1 &&
                      access->bytes >= 16 && !access->is_gather;
  metrics->unaligned_accesses +=
      moves_vector && !access->needs_alignment && !traced->address.on_stack;
}

static void count_kinds(const struct lc_trace_insn *traced, struct lc_metrics *metrics) {
  const struct lc_insn *insn = traced->insn;
  enum lc_control control = insn->brief.control;
  bool takes_divider = insn->operation == LC_OP_DIV || insn->operation == LC_OP_SQRT;
  metrics->code_bytes += insn->brief.length;
  metrics->scalar_integer += lc_trace_insn_is_scalar_integer(traced);
  metrics->branches += (control == LC_CONTROL_BRANCH || control == LC_CONTROL_INDIRECT_JUMP) &&
                       !traced->controls_loop;
  metrics->calls += lc_insn_is_call(insn);
  metrics->shuffles += lc_insn_is_shuffle(insn);
  metrics->conversions += insn->operation == LC_OP_CONVERT;
  metrics->expensive_fp += takes_divider && insn->is_float;
  metrics->integer_divisions += takes_divider && !insn->is_float;
  metrics->x87_instructions += lc_regs_have(lc_regs_union(insn->reads, insn->writes), LC_REG_X87);
}

// An instruction tells the width of its widest register only. Each is taken to have that of its
// first use or its widest write.
static void count_registers(const struct lc_trace *trace, struct lc_metrics *metrics) {
  unsigned bits[LC_REG_COUNT] = {0};
  LC_EACH (traced, *trace) {
    struct lc_regs used = lc_regs_union(traced->insn->reads, traced->insn->writes);
    lc_regs_add(&used, traced->insn->access.base);
    lc_regs_add(&used, traced->insn->access.index);
    unsigned width = LC_MAX(traced->insn->register_bits, 1);
    for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(used, reg));)
      if (!bits[reg] || lc_regs_have(traced->insn->writes, reg))
        bits[reg] = LC_MAX(bits[reg], width);
  }
  for (unsigned reg = LC_REG_GENERAL; reg < LC_REG_FLAGS; reg++) {
    bool is_vector = bits[reg] && lc_reg_is_vector((lc_reg)reg);
    metrics->general_registers += bits[reg] && lc_reg_is_general((lc_reg)reg);
    metrics->mask_registers += bits[reg] && reg >= LC_REG_MASK;
    metrics->vector_registers += is_vector;
    metrics->vector_registers_128 += is_vector && bits[reg] <= 128;
    metrics->vector_registers_256 += is_vector && bits[reg] > 128 && bits[reg] < 512;
    metrics->vector_registers_512 += is_vector && bits[reg] >= 512;
  }
}

static void count_streams(struct lc_strides strides, struct lc_metrics *metrics) {
  static const double weights[LC_STRIDE_COUNT] = {1, 1, 0.75, 0.5, 0};
  double count = 0, weight = 0;
  for (unsigned stride = 0; stride < LC_STRIDE_COUNT; stride++) {
    metrics->streams[stride] = strides.streams[stride];
    count += strides.streams[stride];
    weight += strides.streams[stride] * weights[stride];
  }
  metrics->array_access_efficiency = 100 * ratio(weight, count);
  metrics->stack_references = strides.stack_slots;
}

static bool is_in_class(const struct lc_insn *insn, enum lc_work_class class) {
  enum lc_operation operation = insn->operation;
  bool is_arithmetic = operation >= LC_OP_ADD_SUB && operation <= LC_OP_RECIPROCAL_SQRT;
  const bool is_in[] = {[LC_WORK_ALL] = true,
                        [LC_WORK_LOAD] = insn->access.loads,
                        [LC_WORK_STORE] = insn->access.stores,
                        [LC_WORK_ADD_SUB] = operation == LC_OP_ADD_SUB,
                        [LC_WORK_MUL] = operation == LC_OP_MUL,
                        [LC_WORK_FMA] = operation == LC_OP_FMA,
                        [LC_WORK_DIV_SQRT] = is_arithmetic && operation >= LC_OP_DIV,
                        [LC_WORK_OTHER] = !is_arithmetic && !lc_insn_moves_data(insn),
                        [LC_WORK_FLOAT] = insn->is_float,
                        [LC_WORK_INTEGER] = !insn->is_float};
  return is_in[class];
}

static void rate_vectorization(const struct lc_trace *trace, const struct lc_packing *packings,
                               unsigned vector_bits, struct lc_metrics *metrics) {
  for (enum lc_work_class class = 0; class < LC_WORK_COUNT; class++) {
    double packable = 0, packed = 0, bits = 0;
    for (size_t at = 0; at < trace->count; at++) {
      if (!packings[at].is_packable || !is_in_class(trace->items[at].insn, class))
        continue;
      packable++;
      packed += packings[at].lanes > 1;
      bits += LC_MIN(packings[at].lanes * packings[at].element_bits, vector_bits);
    }
    metrics->vectorization_ratio[class] = 100 * ratio(packed, packable);
    metrics->vector_efficiency[class] = 100 * ratio(bits, packable * vector_bits);
  }
}

struct lc_metrics lc_metrics_of(const struct lc_trace *trace, const struct lc_cpu *cpu) {
  struct lc_metrics metrics = {.instructions = (double)trace->count};
  LC_EACH (traced, *trace) {
    count_flop(traced->insn, &metrics);
    count_access(traced, &metrics);
    count_kinds(traced, &metrics);
  }
  metrics.arithmetic_intensity = ratio(metrics.flop, metrics.bytes_loaded + metrics.bytes_stored);
  count_registers(trace, &metrics);
  LC_SCRATCH(scratch);
  count_streams(lc_strides_of(trace, &scratch), &metrics);
  rate_vectorization(trace, lc_packing_of(trace, &scratch), cpu->vector_bits, &metrics);
  lc_metrics_set_cycles(&metrics, cpu, NAN);
  return metrics;
}

void lc_metrics_set_cycles(struct lc_metrics *metrics, const struct lc_cpu *cpu, double cycles) {
  metrics->flop_per_cycle = ratio(metrics->flop, cycles);
  metrics->percent_of_peak = 100 * ratio(metrics->flop_as_double, cycles * cpu->peak_flop);
  metrics->bytes_per_cycle = ratio(metrics->bytes_loaded + metrics->bytes_stored, cycles);
}
