// Counts and cycles are summed over the weighted traces. The shape is read off the hottest one.
#include "cost/summary.h"

#include "base/text.h"
#include "cost/classify.h"
#include "cost/limit.h"
#include "cost/mispredictions.h"
#include "cpu/demangle.h"

#include <math.h>

enum { CODE_LINE_BYTES = 64 };

void lc_summary_add_call(struct lc_cost_summary *summary, struct lc_call_summary call,
                         struct lc_arena *arena) {
  LC_EACH (known, summary->calls)
    if (known->kind == call.kind && lc_text_equal(known->callee, call.callee) &&
        known->length.min == call.length.min && known->length.max == call.length.max) {
      known->runs += call.runs;
      return;
    }
  call.callee = lc_arena_strdup(arena, call.callee);
  LC_PUSH(arena, &summary->calls, call);
}

struct lc_cost_summary lc_unknown_summary(void) {
  struct lc_cost_summary summary = {.cycles = NAN, .steady_cycles = NAN};
  for (enum lc_trait trait = 0; trait < LC_TRAIT_COUNT; trait++)
    summary.traits.of[trait] = NAN;
  return summary;
}

// Sums

// Demangling is slow, so until all calls are in they go by their symbols.
static void add_steps(struct lc_cost_summary *summary, struct lc_cost_context *context,
                      const struct lc_weighted_trace *weighted, const uint32_t *marks,
                      struct lc_arena *arena) {
  const uint32_t uncounted = LC_MARK(CHAIN) | LC_MARK(FALSE_CHAIN) | LC_RECOMPUTES | LC_FEEDS_SPILL;
  for (size_t at = 0; at < weighted->trace->count; at++) {
    const struct lc_trace_insn *traced = &weighted->trace->items[at];
    for (uint32_t rest = marks[at] & ~uncounted; rest; rest &= rest - 1) {
      enum lc_trait trait = __builtin_ctz(rest);
      summary->traits.of[trait] +=
          weighted->runs * (trait == LC_TRAIT_DIVISIONS ? traced->insn->lanes : 1);
    }
    summary->loads += weighted->runs * (traced->insn->access.loads && !traced->address.on_stack);
    if (lc_trace_insn_calls(traced)) {
      enum lc_callee_kind kind = lc_callee_kind_at(&context->callees, weighted->trace, at);
      lc_summary_add_call(
          summary, (struct lc_call_summary){traced->callee, kind, weighted->runs, traced->length},
          arena);
    } else if (weighted->timing->insns[at].is_unknown && traced->insn->repeat_count) {
      struct lc_call_summary call = {traced->insn->mnemonic, LC_CALLEE_UNSEEN, weighted->runs,
                                     traced->length};
      lc_summary_add_call(summary, call, arena);
    } else if (weighted->timing->insns[at].is_unknown &&
               !lc_strings_contain(&summary->unmodelled, traced->insn->mnemonic)) {
      LC_PUSH(arena, &summary->unmodelled, lc_arena_strdup(arena, traced->insn->mnemonic));
    }
  }
}

static void add_timing(struct lc_traits *traits, const struct lc_timing *timing, double runs) {
  // The model takes the x87 stack for one register, so a chain through it may be none.
  double chain = timing->chain_reg == LC_REG_X87 ? 0 : timing->bounds[LC_BOTTLENECK_DEPENDENCY];
  traits->of[LC_TRAIT_CHAIN] += runs * chain;
  if (timing->chain_kind == LC_RECURRENCE_FALSE_DEPENDENCY)
    traits->of[LC_TRAIT_FALSE_CHAIN] += runs * chain;
  traits->of[LC_TRAIT_STALLS] += runs * timing->stall_cycles;
  traits->of[LC_TRAIT_MICRO_OPS] += runs * timing->micro_ops;
}

// For a CPU with no hierarchy: the lines that no L1 holds, at the speed of a usual L2.
static struct lc_transfer_time guessed_transfers(const struct lc_cpu *cpu,
                                                 const struct lc_demands *demands) {
  enum { USUAL_L1_BYTES = 32 << 10, USUAL_LINE_CYCLES = 2 };
  double beyond_l1 = 2 * fmax(cpu->l1.bytes, USUAL_L1_BYTES), lines = 0, weight = 0;
  LC_EACH (nest, demands->nests) {
    weight += nest->weight;
    LC_EACH (reuse, nest->memory.reuses)
      if (reuse->kind != LC_REUSE_PAGE && reuse->distance > beyond_l1)
        lines += nest->weight * reuse->count;
  }
  return (struct lc_transfer_time){.cycles = lines > 0 ? USUAL_LINE_CYCLES * lines / weight : 0};
}

static void add_transfers(struct lc_cost_summary *summary, struct lc_cost_context *context,
                          const struct lc_cost_query *query, const struct lc_source_cost *cost,
                          double working_set) {
  if (!query)
    return;
  LC_SCRATCH(scratch);
  struct lc_loop_nests nests = lc_loop_nests_of(context, query, cost, working_set, &scratch);
  if (!nests.nests.count)
    return;
  struct lc_demands demands = lc_demands_of(context, query, cost, &nests, &scratch);
  if (!lc_hierarchy_is_known(&context->cpu->hierarchy)) {
    summary->transfers = guessed_transfers(context->cpu, &demands);
    return;
  }
  summary->transfers = lc_transfer_time_of(context->cpu, &demands);
  summary->has_working_set = nests.basis != LC_WORKING_SET_UNKNOWN && !nests.left_out;
}

// The hottest trace

static const struct lc_weighted_trace *hottest_trace(const struct lc_source_cost *cost) {
  const struct lc_weighted_trace *hottest = cost->traces.items;
  LC_EACH (weighted, cost->traces)
    if (lc_weighted_cycles(weighted) > lc_weighted_cycles(hottest))
      hottest = weighted;
  return hottest;
}

static size_t code_lines(const struct lc_trace *trace) {
  size_t lines = 0;
  uint64_t last = UINT64_MAX;
  LC_EACH (traced, *trace) {
    uint64_t first = traced->insn->address / CODE_LINE_BYTES;
    uint64_t end = (traced->insn->address + traced->insn->brief.length - 1) / CODE_LINE_BYTES;
    lines += (first != last) + (end != first);
    last = end;
  }
  return lines;
}

static void describe_step(struct lc_cost_summary *summary, const struct lc_cost_context *context,
                          const struct lc_weighted_trace *weighted,
                          const struct lc_trace_insn *traced, uint32_t marks) {
  const struct lc_insn *insn = traced->insn;
  if (marks & LC_MARK(BRANCHES) && !summary->branch.line)
    summary->branch = lc_debug_locate(lc_image_debug(context->image), insn->address).at;
  if (marks & LC_MARK(STRIDED_ACCESSES) && weighted->binary_loop)
    summary->stride_bytes =
        fmax(summary->stride_bytes,
             (double)lc_magnitude(traced->address.advance) / weighted->binary_loop->shape.factor);
  summary->has_float_arithmetic |=
      insn->is_float && insn->operation >= LC_OP_ADD_SUB && insn->operation <= LC_OP_SQRT;
  summary->has_wide_unaligned_access |= lc_insn_moves_data(insn) && insn->access.bytes >= 16 &&
                                        traced->address.advance && !insn->access.needs_alignment;
  summary->has_fma |= insn->operation == LC_OP_FMA;
  summary->has_prefetch |= insn->access.prefetches;
}

static void describe_hottest(struct lc_cost_summary *summary, const struct lc_cost_context *context,
                             const struct lc_weighted_trace *hottest, const uint32_t *marks,
                             struct lc_arena *arena) {
  for (size_t at = 0; at < hottest->trace->count; at++)
    describe_step(summary, context, hottest, &hottest->trace->items[at], marks[at]);
  summary->limit = lc_limit_of(context->cpu, hottest->trace, hottest->timing, arena);
  summary->stall_resource = lc_arena_strdup(arena, hottest->timing->stall_resource);
  summary->traits.of[LC_TRAIT_CODE_LINES] = (double)code_lines(hottest->trace);
  summary->traits.of[LC_TRAIT_FLUSHES_DENORMALS] =
      summary->has_float_arithmetic && context->flushes_denormals;
  summary->has_counted_branches = hottest->loop_cost &&
                                  hottest->loop_cost->activity.body_branches.count &&
                                  !isnan(hottest->loop_cost->activity.misses);
}

// The shape

static void describe_accesses(struct lc_cost_summary *summary,
                              const struct lc_weighted_trace *main) {
  double access_bytes = NAN, min_advance = NAN;
  LC_EACH (traced, *main->trace)
    if (traced->address.advance) {
      double advance = (double)lc_magnitude(traced->address.advance) / main->factor;
      min_advance = fmin(min_advance, advance);
      summary->max_advance = fmax(summary->max_advance, advance);
      if (traced->insn->is_simd)
        access_bytes = fmin(access_bytes, traced->insn->access.bytes);
    }
  summary->min_advance = fmax(min_advance, 0);
  summary->access_bytes = fmax(access_bytes, 0);
}

// The vectors that do most of the work, whether the loop vectorizer made them or not.
static void describe_vectors(struct lc_cost_summary *summary, const struct lc_trace *trace,
                             const uint32_t *marks) {
  double packed = 0, scalar = 0, typed_lanes = 0, typed_count = 0, bits = 0;
  for (size_t at = 0; at < trace->count; at++) {
    const struct lc_insn *insn = trace->items[at].insn;
    bool stores = insn->access.stores && !(marks[at] & (LC_MARK(STACK_ACCESSES) | LC_MARK(CALLS)));
    bool computes = marks[at] & LC_MARK(ARITHMETIC) && insn->is_simd && !insn->is_typeless;
    if (!stores && !computes)
      continue;
    if (insn->lanes <= 1) {
      scalar += insn->lanes;
      continue;
    }
    packed += insn->lanes;
    bits = fmax(bits, insn->register_bits);
    typed_lanes += insn->is_typeless ? 0 : insn->lanes;
    typed_count += !insn->is_typeless;
  }
  double width = summary->loop_width;
  if (width == 1 && packed > scalar)
    width = typed_count > 0 ? exp2(round(log2(typed_lanes / typed_count))) : bits / 64;
  summary->traits.of[LC_TRAIT_VECTOR_WIDTH] = width;
  summary->vector_bits = packed > scalar || summary->loop_width > 1 ? bits : 0;
}

static void describe_shape(struct lc_cost_summary *summary, const struct lc_weighted_trace *main,
                           const uint32_t *marks) {
  const struct lc_binary_loop *binary_loop = main->binary_loop;
  summary->is_loop = binary_loop;
  summary->loop_factor = binary_loop ? binary_loop->shape.factor : 1;
  summary->loop_width = binary_loop ? fmax(binary_loop->shape.vector_width, 1) : 1;
  summary->is_jammed = binary_loop && main->factor > binary_loop->shape.factor;
  if (summary->is_jammed) {
    uint32_t around = main->match->code->cfg->loops.items[binary_loop->body.loop].parent;
    summary->loop_width =
        fmax(summary->loop_width, main->match->binary_loops[around].shape.vector_width);
  }
  describe_accesses(summary, main);
  describe_vectors(summary, main->trace, marks);
  summary->traits.of[LC_TRAIT_FACTOR] = main->factor;
  summary->traits.of[LC_TRAIT_UNROLL] = main->factor / summary->loop_width;
}

struct lc_cost_summary lc_cost_summarize(struct lc_cost_context *context,
                                         const struct lc_cost_query *query,
                                         const struct lc_source_cost *cost, double working_set,
                                         struct lc_arena *arena) {
  if (!cost->traces.count)
    return lc_unknown_summary();
  LC_SCRATCH(scratch);
  struct lc_cost_summary summary = {.cycles = cost->cycles,
                                    .steady_cycles = cost->steady_cycles,
                                    .in_fallbacks = cost->in_fallbacks,
                                    .traits.of[LC_TRAIT_LEFT_OVER] = cost->left_over};
  struct lc_mispredictions missed = lc_mispredictions_in(context, cost, &lc_unknown_trips);
  summary.mispredictions = missed.body.misses + missed.unobserved / 2;
  const struct lc_weighted_trace *hottest = hottest_trace(cost);
  LC_EACH (weighted, cost->traces) {
    const uint32_t *marks = lc_marks_of(weighted, &scratch);
    add_steps(&summary, context, weighted, marks, arena);
    add_timing(&summary.traits, weighted->timing, weighted->runs);
    if (weighted != hottest)
      continue;
    describe_hottest(&summary, context, hottest, marks, arena);
    // The shape is that of the main loop, even where its tails took the iterations.
    if (hottest->serves)
      describe_shape(&summary, hottest->serves, lc_marks_of(hottest->serves, &scratch));
    else
      describe_shape(&summary, hottest, marks);
  }
  LC_EACH (call, summary.calls)
    if (call->callee)
      call->callee = lc_demangle(call->callee, arena);
  add_transfers(&summary, context, query, cost, working_set);
  summary.paths = lc_summarize_paths(cost, arena);
  return summary;
}
