// The loop's vector accesses cross cache lines, or may do so if its arrays come from malloc.
#include "advice/rules/rule.h"
#include "cost/alignment.h"

enum { MALLOC_ALIGNMENT = 16, PAGE_BYTES = 4096 }; // no static array lies in the first page

// Of arrays that may well be aligned, only a large loss is worth a word.
static const double MIN_DOUBTFUL_LOSS = 1.5;

static bool starts_in_static_array(const struct lc_rule_context *context,
                                   const struct lc_stream *stream) {
  const struct lc_match *match = context->match;
  const struct lc_loop *loops = match->code->cfg->loops.items;
  struct lc_value *start = stream->start;
  for (uint32_t loop = loops[context->loop].parent; loop != LC_NO_INDEX; loop = loops[loop].parent)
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
  if (!starts_in_static_array(context, stream))
    return LC_UNKNOWN;
  if (stream->start->kind != LC_VALUE_SUM || stream->start->terms.count)
    return LC_YES; // its rows may start anywhere, so there is nothing to advise
  uint64_t address = (uint64_t)stream->start->constant + (uint64_t)traced->address.offset -
                     (uint64_t)stream->offset;
  return address % access->bytes ? LC_NO : LC_YES;
}

// The loop's cycles if its typical path had these addresses.
static double cycles_with(const struct lc_rule_context *context, const struct lc_trace *trace) {
  return context->loop_cost->cycles * lc_unplaced_cycles(context, trace) /
         lc_unplaced_cycles(context, context->trace);
}

static double misaligned_cycles(const struct lc_rule_context *context, enum lc_tristate alignment,
                                unsigned *count) {
  struct lc_trace trace = {0};
  LC_EACH (traced, *context->trace) {
    LC_PUSH(context->arena, &trace, *traced);
    if (traced->address.has_alignment || is_aligned(context, traced) != alignment)
      continue;
    LC_LAST(trace).address.has_alignment = true;
    LC_LAST(trace).address.misaligned_percent = 100;
    ++*count;
  }
  return *count ? cycles_with(context, &trace) : context->loop_cost->cycles;
}

// A stencil keeps some misaligned accesses, and the model finds those by itself.
static double aligned_cycles(const struct lc_rule_context *context, unsigned *count) {
  LC_EACH (traced, *context->trace)
    *count += traced->address.has_alignment && traced->address.misaligned_percent;
  struct lc_trace trace = lc_trace_without_alignment(*context->trace, context->arena);
  return *count ? cycles_with(context, &trace) : context->loop_cost->cycles;
}

// Without a profile the model takes arrays to be aligned, so the gain is what it would lose if they
// were not.
static struct lc_finding advise(const struct lc_rule_context *context) {
  unsigned bytes = context->vector_bits / 8, known = 0, doubtful = 0;
  double gain = lc_gain_by_cycles(context, aligned_cycles(context, &known));
  if (!known)
    gain = 1 / lc_gain_by_cycles(context, misaligned_cycles(context, LC_NO, &known));
  if (known)
    return (struct lc_finding){
        .action = LC_SAY(context,
                         "align its arrays, and the element that it starts at, to %u bytes", bytes),
        .reason = LC_SAY(context, "It has %s at addresses that make some cross cache lines.",
                         lc_counted(context, known, "vector access")),
        .gain = gain,
        .is_upper_bound = true};
  double cycles = misaligned_cycles(context, LC_UNKNOWN, &doubtful);
  double loss = 1 / lc_account_gain(context, lc_gain_by_cycles(context, cycles));
  if (!(loss >= MIN_DOUBTFUL_LOSS))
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

const struct lc_finding_rule lc_rule_unaligned_access = {"unaligned-access", .advise = advise};
