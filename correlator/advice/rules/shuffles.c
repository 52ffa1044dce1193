// A vector loop spends its time on moving elements between lanes.
#include "advice/rules/rule.h"

static void remove_shuffles(const struct lc_rule_context *context, struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    if (lc_insn_is_shuffle(traced->insn) && traced->insn->access.loads)
      lc_edit_replace(&context->editor, traced, LC_OP_MOVE, 32, traced->insn->access.bytes / 4);
    else if (lc_insn_is_shuffle(traced->insn) && !traced->insn->access.stores)
      lc_edit_bypass(&context->editor, traced);
}

static bool walks_backwards(const struct lc_trace_insn *traced) {
  return lc_trace_insn_moves_data(traced) && traced->address.advance < 0;
}

// NULL if the source shows no cause for them, as when a value is carried over to the next lane.
static const char *action_against_shuffles(const struct lc_rule_context *context) {
  static const char separate[] = "give each field its own array";
  static const char equalize[] = "give its arrays elements of one size";
  if (lc_count_insns(context, walks_backwards))
    return "walk all its arrays upwards";
  const struct lc_source_loop *source = context->source;
  if (!source->accesses.count)
    return LC_SAY(context, "%s, and %s", separate, equalize);
  LC_EACH (access, source->accesses)
    if (lc_has_gaps(access))
      return separate;
  LC_EACH (access, source->accesses)
    if (access->element_bytes != source->accesses.items[0].element_bytes)
      return equalize;
  return NULL;
}

// Shuffles that serve a stride, an index, a conversion or an ordered sum are told under those.
static struct lc_finding advise(const struct lc_rule_context *context) {
  const struct lc_metrics *metrics = &context->metrics;
  if (!context->vector_bits || metrics->shuffles == 0 || metrics->conversions > 0 ||
      metrics->array_access_efficiency < 100 ||
      lc_timing_is_limited_by(context->timing, LC_BOTTLENECK_DEPENDENCY))
    return LC_NO_FINDING;
  return (struct lc_finding){
      .action = action_against_shuffles(context),
      .reason = LC_SAY(context, "%.0f of its %zu instructions only move elements between lanes.",
                       metrics->shuffles, context->body.count),
      .gain = lc_gain_by_edit(context, remove_shuffles),
      .is_upper_bound = true};
}

const struct lc_finding_rule lc_rule_shuffles = {"shuffles", .advise = advise};
