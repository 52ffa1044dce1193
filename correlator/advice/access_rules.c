// Loads and stores that are needless, or cost double.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"

#include <math.h>

// No static array lies in the first page.
enum { MALLOC_ALIGNMENT = 16, PAGE_BYTES = 4096 };

// Of arrays that may well be aligned, only a large loss is worth a word.
static const double LEAST_DOUBTFUL_LOSS = 1.5;

static bool is_spill(const struct lc_step *step) {
  return step->address.on_stack && lc_step_moves_data(step);
}

void lc_edit_use_registers(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  LC_EACH (step, *trace)
    if (is_spill(step))
      lc_step_unload(inquiry, step);
}

static bool is_vector_spill(const struct lc_step *step) {
  return is_spill(step) && step->insn->is_simd;
}

static struct lc_finding relieve_registers(const struct lc_inquiry *inquiry) {
  const struct lc_build *build = &inquiry->build;
  const struct lc_shape *shape = &inquiry->copy->shape;
  struct lc_build_change change =
      shape->interleave > 1 ? lc_ask_interleave(inquiry, 1) : lc_ask_unroll(inquiry, 1);
  if (shape->vector_width && shape->factor > shape->vector_width &&
      inquiry->metrics.stack_stores > 0 && !lc_build_change_is_empty(change))
    return (struct lc_finding){.change = change};
  if (build->arch == LC_ARCH_X86_64 && build->widest_bits < 512 &&
      inquiry->cpu->vector_bits == 512 &&
      2 * lc_inquiry_count(inquiry, is_vector_spill) > lc_inquiry_count(inquiry, is_spill)) {
    change = lc_ask(inquiry, LC_REQUEST_AVX512);
    return (struct lc_finding){.change = change,
                               .action =
                                   LC_SAY(inquiry, "%s, for 32 vector registers instead of 16",
                                          lc_build_change_text(change, inquiry->arena))};
  }
  return (struct lc_finding){.action = "split it into loops that each use fewer arrays and values"};
}

struct lc_finding lc_advise_spills(const struct lc_inquiry *inquiry) {
  unsigned count = lc_inquiry_count(inquiry, is_spill);
  if (!count)
    return LC_NO_FINDING;
  struct lc_finding finding = relieve_registers(inquiry);
  finding.reason =
      LC_SAY(inquiry, "It is short of registers: %u of its %u loads and stores use the stack.",
             count, lc_inquiry_count(inquiry, lc_step_moves_data));
  finding.gain = lc_gain_by_edit(inquiry, lc_edit_use_registers);
  finding.is_upper_bound = true;
  return finding;
}

static void hoist_accesses(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  LC_EACH (step, *trace)
    if (lc_step_revisits_memory(step))
      lc_step_unload(inquiry, step);
}

struct lc_finding lc_advise_reload(const struct lc_inquiry *inquiry) {
  unsigned count = lc_inquiry_count(inquiry, lc_step_revisits_memory);
  if (!count || inquiry->metrics.stores == inquiry->metrics.stack_stores)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = "copy what it reaches through pointers into local variables while it runs",
      .reason = LC_SAY(inquiry,
                       "It has %s to the same place in every iteration, as its stores might "
                       "overlap that place.",
                       lc_inquiry_counted(inquiry, count, "access")),
      .caveat = "Only if they do not.",
      .gain = lc_gain_by_edit(inquiry, hoist_accesses),
      .is_upper_bound = true};
}

static bool starts_in_static_array(const struct lc_inquiry *inquiry,
                                   const struct lc_stream *stream) {
  const struct lc_match *match = inquiry->subject->match;
  const struct lc_loop *loops = match->code->cfg->loops.items;
  struct lc_value *start = stream->start;
  for (uint32_t loop = loops[inquiry->copy->body.loop].parent; loop != LC_NO_INDEX;
       loop = loops[loop].parent)
    start = lc_loop_first_value(match->flow, loop, start);
  return start->kind == LC_VALUE_SUM && start->constant >= PAGE_BYTES;
}

// Whether a wide access is aligned: the address of a static array tells, and that of a pointer does
// not.
static enum lc_answer is_aligned(const struct lc_inquiry *inquiry, const struct lc_step *step) {
  const struct lc_access *access = &step->insn->access;
  if (!lc_step_moves_data(step) || access->bytes <= MALLOC_ALIGNMENT ||
      access->bytes * 8U > inquiry->vector_bits || access->needs_alignment || access->is_gather ||
      !step->address.advance || !step->address.stream ||
      step->address.stream > inquiry->copy->body.streams.count)
    return LC_YES;
  const struct lc_stream *stream = &inquiry->copy->body.streams.items[step->address.stream - 1];
  bool is_static = starts_in_static_array(inquiry, stream);
  if (!is_static || stream->start->kind != LC_VALUE_SUM ||
      stream->start->terms.count) // of rows that start anywhere, nothing can be said
    return is_static ? LC_YES : LC_UNKNOWN;
  uint64_t address =
      (uint64_t)stream->start->constant + (uint64_t)step->address.offset - (uint64_t)stream->offset;
  return address % access->bytes ? LC_NO : LC_YES;
}

static double misaligned_cycles(const struct lc_inquiry *inquiry, enum lc_answer alignment,
                                unsigned *count) {
  struct lc_trace trace = {0};
  LC_EACH (step, *inquiry->trace) {
    LC_PUSH(inquiry->arena, &trace, *step);
    LC_LAST(trace).address.is_misaligned = is_aligned(inquiry, step) == alignment;
    *count += LC_LAST(trace).address.is_misaligned;
  }
  return *count ? inquiry->timed->cycles * lc_unplaced_cycles(inquiry, &trace) /
                      lc_unplaced_cycles(inquiry, inquiry->trace)
                : inquiry->timed->cycles;
}

// The model takes arrays to be aligned, so the gain is what it would lose if they were not.
struct lc_finding lc_advise_unaligned_access(const struct lc_inquiry *inquiry) {
  unsigned bytes = inquiry->vector_bits / 8, known = 0, doubtful = 0;
  double gain = 1 / lc_gain_by_cycles(inquiry, misaligned_cycles(inquiry, LC_NO, &known));
  if (known)
    return (struct lc_finding){
        .action = LC_SAY(inquiry,
                         "align its arrays, and the element that it starts at, to %u bytes", bytes),
        .reason = LC_SAY(inquiry, "It has %s at addresses that make some cross cache lines.",
                         lc_inquiry_counted(inquiry, known, "vector access")),
        .gain = gain,
        .is_upper_bound = true};
  double loss = 1 / lc_gain_by_cycles(inquiry, misaligned_cycles(inquiry, LC_UNKNOWN, &doubtful));
  if (!(fmin(loss, lc_gain_limit(inquiry)) >= LEAST_DOUBTFUL_LOSS))
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = !lc_build_is_c_like(&inquiry->build)
                    ? LC_SAY(inquiry, "start its arrays on a multiple of %u bytes", bytes)
                    : LC_SAY(inquiry, "allocate its arrays with aligned_alloc(%u, ...)", bytes),
      .reason = LC_SAY(inquiry,
                       "Its cycles assume aligned arrays. With the %d bytes that malloc "
                       "promises, it may be %.1fx slower.",
                       MALLOC_ALIGNMENT, loss),
      .gain = NAN};
}
