// Integer work that only finds the next element.
#include "advice/rules.h"
#include "model/packing.h"
#include "source/pragma.h"

static bool divides_integers(const struct lc_trace_insn *traced) {
  return traced->insn->operation == LC_OP_DIV && !traced->insn->is_float;
}

static void drop_integer_divisions(const struct lc_rule_context *context, struct lc_trace *trace) {
  lc_edit_delete_if(&context->editor, trace, divides_integers);
}

struct lc_finding lc_advise_integer_division(const struct lc_rule_context *context) {
  unsigned fixed = 0;
  LC_EACH (traced, context->body)
    fixed += divides_integers(traced) && lc_has_fixed_divisor(&context->body, traced);
  if (!fixed || fixed < context->metrics.integer_divisions)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action =
          "make the divisor a constant, or step the quotient and remainder along with the counter",
      .reason = LC_SAY(context, "It has %s by a value that does not change.",
                       lc_rule_context_counted(context, fixed, "integer division")),
      .gain = lc_gain_by_edit(context, drop_integer_divisions),
      .is_upper_bound = true};
}

// For each step, whether it works out an address, other than by stepping a counter.
static bool *find_index_arithmetic(const struct lc_rule_context *context,
                                   const struct lc_trace *trace) {
  bool *found = LC_NEW(context->arena, bool, trace->count);
  struct lc_regs wanted = {0};
  for (int lap = 0; lap < 2; lap++)
    for (size_t at = trace->count; at--;) {
      const struct lc_trace_insn *traced = &trace->items[at];
      const struct lc_insn *insn = traced->insn;
      found[at] = lc_regs_next(lc_regs_common(wanted, insn->writes), LC_REG_NONE) &&
                  lc_trace_insn_is_scalar_integer(traced) && !lc_trace_insn_moves_data(traced) &&
                  !lc_trace_insn_only_counts(traced);
      wanted = lc_regs_without(wanted, insn->writes);
      if (found[at])
        wanted = lc_regs_union(wanted, insn->reads);
      if (found[at] || (lc_trace_insn_moves_data(traced) &&
                        traced->address.evolution != LC_EVOLUTION_INDIRECT)) {
        lc_regs_add(&wanted, insn->access.base);
        lc_regs_add(&wanted, insn->access.index);
      }
    }
  return found;
}

static void drop_index_arithmetic(const struct lc_rule_context *context, struct lc_trace *trace) {
  const bool *found = find_index_arithmetic(context, trace);
  LC_EACH (traced, *trace)
    if (found[traced - trace->items])
      lc_edit_delete(&context->editor, traced);
}

struct lc_finding lc_advise_scalar_integer(const struct lc_rule_context *context) {
  const bool *found = find_index_arithmetic(context, &context->body);
  unsigned count = 0;
  for (size_t at = 0; at < context->body.count; at++)
    count += found[at];
  if (count < 2)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = "index with one pointer-sized counter, and work out the rest before the loop",
      .reason = LC_SAY(context, "%u of its %zu instructions only work out addresses.", count,
                       context->body.count),
      .gain = lc_gain_by_edit(context, drop_index_arithmetic),
      .is_upper_bound = true};
}

static bool is_collapsed(const struct lc_source_loop *loop) {
  for (unsigned level = 1; loop; loop = loop->parent, level++)
    LC_EACH (pragma, loop->pragmas)
      if (lc_pragma_shared_levels(pragma->text) >= LC_MAX(level, 2))
        return true;
  return false;
}

static void step_indices(const struct lc_rule_context *context, struct lc_trace *trace) {
  drop_index_arithmetic(context, trace);
  drop_integer_divisions(context, trace);
}

// clang counts through a collapsed nest with one counter, and divides it to get each index back.
// GCC steps the indices, but in one loop.
struct lc_finding lc_advise_collapsed_nest(const struct lc_rule_context *context) {
  if (!context->instance || !is_collapsed(context->instance->source) ||
      !(context->instance->transformations & LC_COLLAPSED ||
        lc_rule_context_count(context, divides_integers)))
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action =
          "take `collapse` out of its OpenMP directive, and move any `simd` to the inner loop",
      .reason = "One loop runs the whole nest, so it works out every index and address anew.",
      .caveat = "Only if the outer loop has enough iterations for the threads.",
      .gain = lc_gain_by_edit(context, step_indices),
      .is_upper_bound = true};
}
