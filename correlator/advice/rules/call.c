// The loop calls a math function that has a vector form, a small function, or a function pointer.
#include "advice/rules/rule.h"
#include "base/libfunc.h"
#include "cpu/demangle.h"

// Those of glibc's libmvec that both compilers know.
static bool has_vector_form(const char *callee) {
  return lc_libfunc_is_among(callee, "sin cos exp log pow sinf cosf expf logf powf");
}

static bool calls_other_than_math(const struct lc_trace_insn *traced) {
  return lc_insn_is_call(traced->insn) && !(traced->callee && has_vector_form(traced->callee));
}

// Empty if the flags are on, or the compiler has no such library.
static struct lc_build_change ask_vector_library(const struct lc_rule_context *context) {
  struct lc_build_change library = lc_ask(context, LC_REQUEST_VECTOR_MATH);
  if (!library.flags || !context->is_clang)
    return library;
  const char *present = lc_producer_flag_value(&context->build.producer, "-fveclib=");
  if (present && !lc_text_equal(present, "none"))
    library = LC_NO_CHANGE;
  return lc_build_change_join(library, lc_ask(context, LC_REQUEST_NO_ERRNO), context->arena);
}

static struct lc_finding vector_math(const struct lc_rule_context *context, const char *callee) {
  struct lc_build_change library = ask_vector_library(context);
  if (!library.flags || context->vector_bits ||
      context->binary_loop->body.exits > context->factor ||
      lc_count_insns(context, calls_other_than_math))
    return LC_NO_FINDING;
  unsigned lanes = context->build.usual_bits / lc_libfunc_of(callee).element_bits;
  bool is_arm = context->build.arch == LC_ARCH_AARCH64;
  return (struct lc_finding){
      .change = lc_build_change_join(lc_ask_vectorizer(context), library, context->arena),
      .caveat = is_arm ? "Link the vector library too; Arm's is libamath." : NULL,
      .reason = LC_SAY(context, "It calls %s for one element at a time; the vector form takes %u.",
                       callee, lanes),
      .gain = lanes,
      .is_upper_bound = true,
      .changes_rounding = true};
}

// The callee's name, if it is a function of the module's own that a compiler could inline.
static const char *inlinable_callee(const struct lc_rule_context *context,
                                    const struct lc_trace_insn *traced) {
  const struct lc_code *code = context->match->code;
  const struct lc_function *callee = lc_image_function_at(code->image, traced->insn->brief.target);
  if (traced->insn->brief.control != LC_CONTROL_CALL || !traced->callee || !callee ||
      callee == code->cfg->function || !lc_text_equal(callee->symbol, traced->callee) ||
      lc_libfunc_of(traced->callee).element_bits)
    return NULL;
  enum { MAX_INLINED_BYTES = 256 };
  struct lc_range range = callee->parts.items[0];
  if (range.end - range.start > MAX_INLINED_BYTES)
    return NULL;
  return lc_demangle(traced->callee, context->arena);
}

static struct lc_build_change ask_inlining(const struct lc_rule_context *context, const char *name,
                                           bool is_elsewhere) {
  const struct lc_build_info *build = &context->build;
  if (!lc_producer_takes_known_flags(&build->producer))
    return LC_BY_HAND(LC_SAY(context, "have the compiler inline %s", name));
  if (is_elsewhere && build->producer.lto == LC_LTO_NONE)
    return lc_ask(context, LC_REQUEST_LTO);
  if (!lc_build_is_c_like(build))
    return lc_ask(context, LC_REQUEST_INLINE_MORE);
  return LC_BY_HAND(
      LC_SAY(context, "declare %s `static inline __attribute__((always_inline))`", name));
}

static struct lc_finding inlining(const struct lc_rule_context *context,
                                  const struct lc_trace_insn *call, const char *name) {
  struct lc_debug *debug = lc_image_debug(context->input->cost->image);
  const struct lc_scope *scope = lc_debug_locate(debug, call->insn->brief.target).scope;
  bool is_elsewhere = !scope || scope->unit != context->build.unit;
  return (struct lc_finding){
      .change = ask_inlining(context, name, is_elsewhere),
      .reason = LC_SAY(context,
                       "It calls %s, which is small%s. The call and its return take %.0f cycles, "
                       "and keep the loop scalar.",
                       name, is_elsewhere ? " but in another file" : "",
                       context->cpu->machine.call_cycles),
      .gain = NAN};
}

// One binary loop of an outer statement may have no inner loops left, but the time is then in the
// others, and its calls do not matter.
static struct lc_finding advise(const struct lc_rule_context *context) {
  if (context->instance)
    LC_EACH (inner, context->instance->children)
      if ((*inner)->loops.count)
        return LC_NO_FINDING;
  LC_EACH (traced, *context->trace) {
    if (!lc_insn_is_call(traced->insn))
      continue;
    if (traced->callee && has_vector_form(traced->callee))
      return vector_math(context, traced->callee);
    const char *name = inlinable_callee(context, traced);
    if (name && context->metrics.calls <= context->factor)
      return inlining(context, traced, name);
    if (traced->insn->brief.control == LC_CONTROL_INDIRECT_CALL && !traced->callee)
      return (struct lc_finding){
          .action =
              "choose the function outside the loop, as with a template or a switch around it",
          .reason =
              "It calls through a pointer, which cannot be inlined and keeps the loop scalar.",
          .gain = NAN};
  }
  return LC_NO_FINDING;
}

const struct lc_finding_rule lc_rule_call = {"call", .advise = advise, .accepts = LC_CALLS};
