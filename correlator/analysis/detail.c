// All there is to say of one binary loop.
#include "analysis/cost.h"

#include "cost/limit.h"

#include <math.h>

static double *copy_port_cycles(const struct lc_analyst *analyst, const double *port_cycles) {
  return lc_arena_copy(analyst->results, port_cycles, analyst->module->cpu->port_names.count,
                       sizeof *port_cycles);
}

static struct lc_path_result describe_path(const struct lc_analyst *analyst,
                                           const struct lc_timed_loop *timed, size_t path) {
  const struct lc_trace *trace = &timed->paths.items[path].trace;
  struct lc_path_result result = {
      .cycles = timed->timings[path].cycles,
      .weight = timed->is_weighed ? timed->weights[path] : NAN,
      .bottleneck = timed->timings[path].bottleneck,
      .limit = lc_limit_of(analyst->module->cpu, trace, &timed->timings[path], analyst->results),
      .metrics = lc_metrics_of(trace, analyst->module->cpu)};
  lc_metrics_set_cycles(&result.metrics, analyst->module->cpu, result.cycles);
  LC_EACH (step, *trace)
    lc_ranges_extend(&result.ranges, analyst->module->image, step->insn, analyst->results);
  return result;
}

// The timing of an instruction on the typical path, or else on any; NULL if it is on none.
static const struct lc_step_timing *timing_of(const struct lc_timed_loop *timed,
                                              const struct lc_insn *insn, bool *is_typical) {
  for (size_t turn = 0; turn < timed->paths.count; turn++) {
    size_t path = (timed->typical + turn) % timed->paths.count;
    const struct lc_trace *trace = &timed->paths.items[path].trace;
    for (size_t at = 0; at < trace->count; at++)
      if (trace->items[at].insn == insn) {
        *is_typical = turn == 0;
        return &timed->timings[path].steps[at];
      }
  }
  return NULL;
}

static struct lc_listed_insn list_insn(const struct lc_analyst *analyst,
                                       const struct lc_match *match,
                                       const struct lc_timed_loop *timed,
                                       const struct lc_insn *insn) {
  uint64_t address = lc_image_shown_address(analyst->module->image, insn->address);
  struct lc_listed_insn listed = {
      .address = address,
      .text = lc_insn_text(analyst->cost->decoder, insn, address, analyst->results),
      .at = match->code->locations[lc_code_index(match->code, insn)].at};
  if (analyst->module->profiled)
    listed.samples = lc_samples_within(&analyst->module->profiled->samples, insn->address,
                                       insn->address + insn->outline.length)
                         .count;
  bool is_typical = false;
  const struct lc_step_timing *timing = timing_of(timed, insn, &is_typical);
  if (timing) {
    listed.timing = *timing;
    listed.timing.port_cycles = copy_port_cycles(analyst, timing->port_cycles);
    listed.timing.on_critical_chain &= is_typical;
  }
  return listed;
}

// A path that a case does not apply to stays as it is.
static double whatif_cycles(const struct lc_analyst *analyst, const struct lc_timed_loop *timed,
                            enum lc_whatif whatif) {
  double total = 0;
  bool applies = false;
  for (size_t path = 0; path < timed->paths.count; path++) {
    struct lc_whatif_subject subject = {analyst->module->cpu, analyst->cost->model,
                                        analyst->cost->decoder, &timed->paths.items[path].trace,
                                        &timed->timings[path]};
    double cycles = lc_whatif_cycles(&subject, whatif);
    applies |= !isnan(cycles);
    total += timed->weights[path] * (isnan(cycles) ? timed->timings[path].cycles : cycles);
  }
  return applies ? total : NAN;
}

static void measure(const struct lc_analyst *analyst, const struct lc_copy *copy,
                    const struct lc_timed_loop *timed, struct lc_loop_detail *detail) {
  const struct lc_metrics *typical = &detail->paths.items[timed->typical].metrics;
  detail->metrics = lc_metrics_of(&copy->body.trace, analyst->module->cpu);
  detail->metrics.flop_per_cycle = typical->flop_per_cycle;
  detail->metrics.percent_of_peak = typical->percent_of_peak;
  detail->metrics.bytes_per_cycle = typical->bytes_per_cycle;
  for (enum lc_whatif whatif = 0; whatif < LC_WHATIF_COUNT; whatif++)
    detail->whatif_cycles[whatif] = whatif_cycles(analyst, timed, whatif);
}

static int compare_listed(const void *left, const void *right) {
  const struct lc_listed_insn *a = left, *b = right;
  return LC_COMPARE(a->address, b->address);
}

struct lc_loop_detail *lc_detail_of(const struct lc_analyst *analyst, const struct lc_match *match,
                                    const struct lc_copy *copy, const struct lc_timed_loop *timed) {
  struct lc_arena *arena = analyst->results;
  struct lc_loop_detail *detail = LC_NEW(arena, struct lc_loop_detail, 1);
  detail->timing = timed->timings[timed->typical];
  detail->timing.port_cycles = copy_port_cycles(analyst, detail->timing.port_cycles);
  detail->timing.steps = NULL;
  detail->timing.stall_resource = lc_arena_strdup(arena, detail->timing.stall_resource);
  for (size_t path = 0; path < timed->paths.count; path++)
    LC_PUSH(arena, &detail->paths, describe_path(analyst, timed, path));
  measure(analyst, copy, timed, detail);
  LC_EACH (step, copy->body.trace)
    LC_PUSH(arena, &detail->listing, list_insn(analyst, match, timed, step->insn));
  LC_SORT(detail->listing, compare_listed);
  LC_EACH (reason, copy->evidence)
    LC_PUSH(arena, &detail->evidence, lc_arena_strdup(arena, *reason));
  return detail;
}
