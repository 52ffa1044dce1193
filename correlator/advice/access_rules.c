// Loads and stores that are needless, or cost double.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"

#include <math.h>

// No static array lies in the first page.
enum { MALLOC_ALIGNMENT = 16, PAGE_BYTES = 4096 };

// Of arrays that may well be aligned, only a large loss is worth a word.
static const double MIN_DOUBTFUL_LOSS = 1.5;

static bool is_spill(const struct lc_trace_insn *traced) {
  return traced->address.on_stack && lc_trace_insn_moves_data(traced);
}

void lc_edit_use_registers(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    if (is_spill(traced))
      lc_edit_promote_to_register(&context->editor, traced);
}

static bool is_vector_spill(const struct lc_trace_insn *traced) {
  return is_spill(traced) && traced->insn->is_simd;
}

static struct lc_finding relieve_registers(const struct lc_rule_context *context) {
  const struct lc_build_info *build = &context->build;
  const struct lc_shape *shape = &context->binary_loop->shape;
  struct lc_build_change change =
      shape->interleave > 1 ? lc_ask_interleave(context, 1) : lc_ask_unroll(context, 1);
  if (shape->vector_width && shape->factor > shape->vector_width &&
      context->metrics.stack_stores > 0 && !lc_build_change_is_empty(change))
    return (struct lc_finding){.change = change};
  if (build->arch == LC_ARCH_X86_64 && build->widest_bits < 512 &&
      context->cpu->vector_bits == 512 &&
      2 * lc_rule_context_count(context, is_vector_spill) >
          lc_rule_context_count(context, is_spill)) {
    change = lc_ask(context, LC_REQUEST_AVX512);
    return (struct lc_finding){.change = change,
                               .action =
                                   LC_SAY(context, "%s, for 32 vector registers instead of 16",
                                          lc_build_change_text(change, context->arena))};
  }
  return (struct lc_finding){.action = "split it into loops that each use fewer arrays and values"};
}

struct lc_finding lc_advise_spills(const struct lc_rule_context *context) {
  unsigned count = lc_rule_context_count(context, is_spill);
  if (!count)
    return LC_NO_FINDING;
  struct lc_finding finding = relieve_registers(context);
  finding.reason =
      LC_SAY(context, "It is short of registers: %u of its %u loads and stores use the stack.",
             count, lc_rule_context_count(context, lc_trace_insn_moves_data));
  finding.gain = lc_gain_by_edit(context, lc_edit_use_registers);
  finding.is_upper_bound = true;
  return finding;
}

static void hoist_accesses(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    if (lc_trace_insn_revisits_memory(traced))
      lc_edit_promote_to_register(&context->editor, traced);
}

struct lc_finding lc_advise_reload(const struct lc_rule_context *context) {
  unsigned count = lc_rule_context_count(context, lc_trace_insn_revisits_memory);
  if (!count || context->metrics.stores == context->metrics.stack_stores)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = "copy what it reaches through pointers into local variables while it runs",
      .reason = LC_SAY(context,
                       "It has %s to the same place in every iteration, as its stores might "
                       "overlap that place.",
                       lc_rule_context_counted(context, count, "access")),
      .caveat = "Only if they do not.",
      .gain = lc_gain_by_edit(context, hoist_accesses),
      .is_upper_bound = true};
}

static bool starts_in_static_array(const struct lc_rule_context *context,
                                   const struct lc_stream *stream) {
  const struct lc_match *match = context->input->match;
  const struct lc_loop *loops = match->code->cfg->loops.items;
  struct lc_value *start = stream->start;
  for (uint32_t loop = loops[context->binary_loop->body.loop].parent; loop != LC_NO_INDEX;
       loop = loops[loop].parent)
    start = lc_loop_first_value(match->flow, loop, start);
  return start->kind == LC_VALUE_SUM && start->constant >= PAGE_BYTES;
}

// Whether a wide access is aligned: the address of a static array tells, and that of a pointer does
// not.
static enum lc_tristate is_aligned(const struct lc_rule_context *context,
                                   const struct lc_trace_insn *traced) {
  const struct lc_access *access = &traced->insn->access;
  if (!lc_trace_insn_moves_data(traced) || access->bytes <= MALLOC_ALIGNMENT ||
      access->bytes * 8U > context->vector_bits || access->needs_alignment || access->is_gather ||
      !traced->address.advance || !traced->address.stream ||
      traced->address.stream > context->binary_loop->body.streams.count)
    return LC_YES;
  const struct lc_stream *stream =
      &context->binary_loop->body.streams.items[traced->address.stream - 1];
  bool is_static = starts_in_static_array(context, stream);
  if (!is_static || stream->start->kind != LC_VALUE_SUM ||
      stream->start->terms.count) // of rows that start anywhere, nothing can be said
    return is_static ? LC_YES : LC_UNKNOWN;
  uint64_t address = (uint64_t)stream->start->constant + (uint64_t)traced->address.offset -
                     (uint64_t)stream->offset;
  return address % access->bytes ? LC_NO : LC_YES;
}

static double misaligned_cycles(const struct lc_rule_context *context, enum lc_tristate alignment,
                                unsigned *count) {
  struct lc_trace trace = {0};
  LC_EACH (traced, *context->trace) {
    LC_PUSH(context->arena, &trace, *traced);
    LC_LAST(trace).address.is_misaligned = is_aligned(context, traced) == alignment;
    *count += LC_LAST(trace).address.is_misaligned;
  }
  return *count ? context->loop_cost->cycles * lc_unplaced_cycles(context, &trace) /
                      lc_unplaced_cycles(context, context->trace)
                : context->loop_cost->cycles;
}

// The model takes arrays to be aligned, so the gain is what it would lose if they were not.
struct lc_finding lc_advise_unaligned_access(const struct lc_rule_context *context) {
  unsigned bytes = context->vector_bits / 8, known = 0, doubtful = 0;
  double gain = 1 / lc_gain_by_cycles(context, misaligned_cycles(context, LC_NO, &known));
  if (known)
    return (struct lc_finding){
        .action = LC_SAY(context,
                         "align its arrays, and the element that it starts at, to %u bytes", bytes),
        .reason = LC_SAY(context, "It has %s at addresses that make some cross cache lines.",
                         lc_rule_context_counted(context, known, "vector access")),
        .gain = gain,
        .is_upper_bound = true};
  double loss = 1 / lc_gain_by_cycles(context, misaligned_cycles(context, LC_UNKNOWN, &doubtful));
  if (!(fmin(loss, lc_gain_limit(context)) >= MIN_DOUBTFUL_LOSS))
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = !lc_build_is_c_like(&context->build)
                    ? LC_SAY(context, "start its arrays on a multiple of %u bytes", bytes)
                    : LC_SAY(context, "allocate its arrays with aligned_alloc(%u, ...)", bytes),
      .reason = LC_SAY(context,
                       "Its cycles assume aligned arrays. With the %d bytes that malloc "
                       "promises, it may be %.1fx slower.",
                       MALLOC_ALIGNMENT, loss),
      .gain = NAN};
}
