// Calls and branches in a loop's body.
#include "advice/rules.h"
#include "base/libfunc.h"
#include "base/text.h"
#include "cpu/demangle.h"

#include <math.h>

enum { MANY_PATHS = 3 };

// Those of glibc's libmvec that both compilers know.
static bool has_vector_form(const char *callee) {
  return lc_libfunc_is_among(callee, "sin cos exp log pow sinf cosf expf logf powf");
}

static bool calls_other_than_math(const struct lc_step *step) {
  return lc_insn_is_call(step->insn) && !(step->callee && has_vector_form(step->callee));
}

// Empty if the flags are on, or the compiler has no such library.
static struct lc_build_change ask_vector_library(const struct lc_inquiry *inquiry) {
  const struct lc_producer *producer = &inquiry->build.producer;
  struct lc_build_change library = lc_ask(inquiry, LC_REQUEST_VECTOR_MATH);
  if (!library.flags || producer->family != LC_COMPILER_CLANG)
    return library;
  const char *present = lc_producer_flag_value(producer, "-fveclib=");
  if (present && !lc_text_equal(present, "none"))
    library = LC_NO_CHANGE;
  return lc_build_change_join(library, lc_ask(inquiry, LC_REQUEST_NO_ERRNO), inquiry->arena);
}

static struct lc_finding vector_math(const struct lc_inquiry *inquiry, const char *callee) {
  struct lc_build_change library = ask_vector_library(inquiry);
  if (!library.flags || inquiry->vector_bits || inquiry->copy->body.exits > inquiry->factor ||
      lc_inquiry_count(inquiry, calls_other_than_math))
    return LC_NO_FINDING;
  unsigned lanes = inquiry->build.usual_bits / lc_libfunc_of(callee).element_bits;
  return (struct lc_finding){
      .change = lc_build_change_join(lc_ask_vectorizer(inquiry), library, inquiry->arena),
      .caveat = inquiry->build.arch == LC_ARCH_AARCH64
                    ? "Link the vector library too; Arm's is libamath."
                    : NULL,
      .reason = LC_SAY(inquiry, "It calls %s for one element at a time; the vector form takes %u.",
                       callee, lanes),
      .gain = lanes,
      .is_upper_bound = true,
      .changes_rounding = true};
}

// The callee's name, if it is a function of the module's own that a compiler could inline.
static const char *inlinable_callee(const struct lc_inquiry *inquiry, const struct lc_step *step) {
  const struct lc_code *code = inquiry->subject->match->code;
  const struct lc_function *callee = lc_image_function_at(code->image, step->insn->outline.target);
  if (step->insn->outline.control != LC_CONTROL_CALL || !step->callee || !callee ||
      callee == code->cfg->function || !lc_text_equal(callee->symbol, step->callee) ||
      lc_libfunc_of(step->callee).element_bits)
    return NULL;
  enum { MOST_INLINED_BYTES = 256 };
  struct lc_range range = callee->parts.items[0];
  return range.end - range.start <= MOST_INLINED_BYTES ? lc_demangle(step->callee, inquiry->arena)
                                                       : NULL;
}

static struct lc_build_change ask_inlining(const struct lc_inquiry *inquiry, const char *name,
                                           bool is_elsewhere) {
  const struct lc_build *build = &inquiry->build;
  if (!lc_producer_takes_known_flags(&build->producer))
    return LC_BY_HAND(LC_SAY(inquiry, "have the compiler inline %s", name));
  if (is_elsewhere && build->producer.lto == LC_LTO_NONE)
    return lc_ask(inquiry, LC_REQUEST_LTO);
  if (!lc_build_is_c_like(build))
    return lc_ask(inquiry, LC_REQUEST_INLINE_MORE);
  return LC_BY_HAND(
      LC_SAY(inquiry, "declare %s `static inline __attribute__((always_inline))`", name));
}

static struct lc_finding inlining(const struct lc_inquiry *inquiry, const struct lc_step *call,
                                  const char *name) {
  const struct lc_scope *scope =
      lc_debug_locate(inquiry->subject->debug, call->insn->outline.target).scope;
  bool is_elsewhere = !scope || scope->unit != inquiry->build.unit;
  return (struct lc_finding){
      .change = ask_inlining(inquiry, name, is_elsewhere),
      .reason = LC_SAY(inquiry,
                       "It calls %s, which is small%s. The call and its return take %.0f cycles, "
                       "and keep the loop scalar.",
                       name, is_elsewhere ? " but in another file" : "",
                       inquiry->cpu->machine.call_cycles),
      .gain = NAN};
}

// A copy of an outer loop may have lost its inner ones, but its calls are then not what matters.
struct lc_finding lc_advise_call(const struct lc_inquiry *inquiry) {
  if (inquiry->instance)
    LC_EACH (inner, inquiry->instance->children)
      if ((*inner)->loops.count)
        return LC_NO_FINDING;
  LC_EACH (step, *inquiry->trace) {
    if (!lc_insn_is_call(step->insn))
      continue;
    if (step->callee && has_vector_form(step->callee))
      return vector_math(inquiry, step->callee);
    const char *name = inlinable_callee(inquiry, step);
    if (name && inquiry->metrics.calls <= inquiry->factor)
      return inlining(inquiry, step, name);
    if (step->insn->outline.control == LC_CONTROL_INDIRECT_CALL && !step->callee)
      return (struct lc_finding){
          .action =
              "choose the function outside the loop, as with a template or a switch around it",
          .reason =
              "It calls through a pointer, which cannot be inlined and keeps the loop scalar.",
          .gain = NAN};
  }
  return LC_NO_FINDING;
}

static void drop_tests(const struct lc_inquiry *inquiry, struct lc_trace *trace) {
  LC_EACH (step, *trace) {
    if (step->insn->operation != LC_OP_CONTROL || step->controls_loop || step == &LC_LAST(*trace))
      continue;
    struct lc_step *test = lc_regs_have(step->insn->reads, LC_REG_FLAGS)
                               ? lc_trace_writer(trace, step, LC_REG_FLAGS)
                               : NULL;
    if (test && test->insn->operation == LC_OP_COMPARE && !test->controls_loop)
      lc_step_drop(inquiry, test);
    lc_step_drop(inquiry, step);
  }
}

// With a profile, what the branches lose to mispredictions is known, and counts too.
struct lc_finding lc_advise_many_paths(const struct lc_inquiry *inquiry) {
  const struct lc_timed_loop *timed = inquiry->timed;
  double penalty = inquiry->cpu->branch_miss_penalty, misses = fmax(timed->activity.misses, 0);
  if (inquiry->sets_errno || inquiry->metrics.branches == 0 ||
      (timed->paths.count < MANY_PATHS && misses * penalty < 0.25 * timed->cycles))
    return LC_NO_FINDING;
  const char *count =
      LC_SAY(inquiry, "%s%zu", timed->paths.is_sample ? "over " : "", timed->paths.count);
  return (struct lc_finding){
      .action = LC_SAY(inquiry,
                       "group the elements by the way that they go and loop over each group, or "
                       "select %sinstead",
                       lc_build_is_c_like(&inquiry->build) ? "with ?: " : ""),
      .reason =
          misses > 0
              ? LC_SAY(
                    inquiry,
                    "It has %s paths, and about %.2f mispredictions of %.0f cycles per iteration.",
                    count, misses / inquiry->factor, penalty)
              : LC_SAY(inquiry,
                       "It has %s paths. The gain is that of their tests alone; each "
                       "misprediction costs %.0f cycles more.",
                       count, penalty),
      .gain = lc_gain_by_edit(inquiry, drop_tests) /
              lc_gain_by_cycles(inquiry, timed->cycles + misses * penalty),
      .is_upper_bound = true,
      .saves_mispredictions = misses > 0};
}
