#include "analysis/detail.h"

#include "cost/limit.h"

#include <math.h>

static double *copy_port_cycles(const struct lc_function_context *context,
                                const double *port_cycles) {
  return lc_arena_copy(context->results, port_cycles, context->module->cpu->port_names.count,
                       sizeof *port_cycles);
}

static struct lc_path_result describe_path(const struct lc_function_context *context,
                                           const struct lc_loop_cost *loop_cost, size_t path) {
  const struct lc_trace *trace = &loop_cost->paths.items[path].trace;
  struct lc_path_result result = {
      .cycles = loop_cost->timings[path].cycles,
      .weight = loop_cost->has_profile_weights ? loop_cost->weights[path] : NAN,
      .bottleneck = loop_cost->timings[path].bottleneck,
      .limit =
          lc_limit_of(context->module->cpu, trace, &loop_cost->timings[path], context->results),
      .metrics = lc_metrics_of(trace, context->module->cpu)};
  lc_metrics_set_cycles(&result.metrics, context->module->cpu, result.cycles);
  LC_EACH (traced, *trace)
    lc_ranges_extend(&result.ranges, context->module->image, traced->insn, context->results);
  return result;
}

// The timing of an instruction on the typical path, or else on any; NULL if it is on none.
static const struct lc_trace_insn_timing *timing_of(const struct lc_loop_cost *loop_cost,
                                                    const struct lc_insn *insn, bool *is_typical) {
  for (size_t offset = 0; offset < loop_cost->paths.count; offset++) {
    size_t path = (loop_cost->typical + offset) % loop_cost->paths.count;
    const struct lc_trace *trace = &loop_cost->paths.items[path].trace;
    for (size_t at = 0; at < trace->count; at++)
      if (trace->items[at].insn == insn) {
        *is_typical = offset == 0;
        return &loop_cost->timings[path].insns[at];
      }
  }
  return NULL;
}

static struct lc_listed_insn list_insn(const struct lc_function_context *context,
                                       const struct lc_loop_cost *loop_cost,
                                       const struct lc_insn *insn) {
  uint64_t address = lc_image_shown_address(context->module->image, insn->address);
  struct lc_listed_insn listed = {
      .address = address,
      .text = lc_insn_text(context->cost->decoder, insn, address, context->results),
      .at = lc_code_location(context->match->code, insn).at};
  if (context->module->profiled)
    listed.samples = lc_samples_within(&context->module->profiled->samples, insn->address,
                                       insn->address + insn->brief.length)
                         .count;
  bool is_typical = false;
  const struct lc_trace_insn_timing *timing = timing_of(loop_cost, insn, &is_typical);
  if (timing) {
    listed.timing = *timing;
    listed.timing.port_cycles = copy_port_cycles(context, timing->port_cycles);
    listed.timing.on_critical_chain &= is_typical;
  }
  return listed;
}

// A path that a what-if does not apply to stays as it is.
static double whatif_cycles(const struct lc_function_context *context,
                            const struct lc_loop_cost *loop_cost, enum lc_whatif whatif) {
  double total = 0;
  bool applies = false;
  for (size_t path = 0; path < loop_cost->paths.count; path++) {
    struct lc_whatif_subject subject = {context->module->cpu, context->cost->model,
                                        context->cost->decoder, &loop_cost->paths.items[path].trace,
                                        &loop_cost->timings[path]};
    double cycles = lc_whatif_cycles(&subject, whatif);
    applies |= !isnan(cycles);
    total += loop_cost->weights[path] * (isnan(cycles) ? loop_cost->timings[path].cycles : cycles);
  }
  return applies ? total : NAN;
}

static int compare_listed(const void *left, const void *right) {
  const struct lc_listed_insn *a = left, *b = right;
  return LC_COMPARE(a->address, b->address);
}

struct lc_loop_detail *lc_detail_of(const struct lc_function_context *context, uint32_t loop) {
  const struct lc_binary_loop *binary_loop = &context->match->binary_loops[loop];
  const struct lc_loop_cost *loop_cost = &context->function->loop_cost[loop];
  struct lc_arena *arena = context->results;
  struct lc_loop_detail *detail = LC_NEW(arena, struct lc_loop_detail, 1);
  detail->timing = loop_cost->timings[loop_cost->typical];
  detail->timing.port_cycles = copy_port_cycles(context, detail->timing.port_cycles);
  detail->timing.insns = NULL;
  detail->timing.stall_resource = lc_arena_strdup(arena, detail->timing.stall_resource);
  for (size_t path = 0; path < loop_cost->paths.count; path++)
    LC_PUSH(arena, &detail->paths, describe_path(context, loop_cost, path));
  const struct lc_metrics *typical = &detail->paths.items[loop_cost->typical].metrics;
  detail->metrics = lc_metrics_of(&binary_loop->body.trace, context->module->cpu);
  detail->metrics.flop_per_cycle = typical->flop_per_cycle;
  detail->metrics.percent_of_peak = typical->percent_of_peak;
  detail->metrics.bytes_per_cycle = typical->bytes_per_cycle;
  for (enum lc_whatif whatif = 0; whatif < LC_WHATIF_COUNT; whatif++)
    detail->whatif_cycles[whatif] = whatif_cycles(context, loop_cost, whatif);
  LC_EACH (traced, binary_loop->body.trace)
    LC_PUSH(arena, &detail->listing, list_insn(context, loop_cost, traced->insn));
  LC_SORT(detail->listing, compare_listed);
  LC_EACH (reason, binary_loop->evidence)
    LC_PUSH(arena, &detail->evidence, lc_arena_strdup(arena, *reason));
  return detail;
}
