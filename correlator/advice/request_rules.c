// Where the compiler did less than it could, for want of a flag or a promise.
#include "advice/rules.h"
#include "advice/vectorization_blocker.h"
#include "base/text.h"
#include "source/pragma.h"

#include <math.h>

// A fallback that has this share of the time does run.
static const double MIN_FALLBACK_SHARE = 0.1;
enum { USUAL_UNROLL = 4, MAX_UNROLL = 16 };

// Without flags to go by: only unoptimized code compares its counter in memory, and keeps nothing
// in registers from one iteration to the next.
static bool looks_unoptimized(const struct lc_rule_context *context) {
  const struct lc_metrics *metrics = &context->metrics;
  return metrics->stack_stores > 0 && metrics->stack_loads >= 0.6 * metrics->loads &&
         metrics->stack_loads >= 0.3 * metrics->instructions && metrics->general_registers <= 5;
}

struct lc_finding lc_advise_unoptimized(const struct lc_rule_context *context) {
  const char *level = lc_producer_flag_value(&context->build.producer, "-O");
  bool has_flags = lc_producer_flag_value(&context->build.producer, "-m") &&
                   !lc_producer_flag_value(&context->build.producer, "-fltrans");
  if (level ? !lc_text_equal(level, "0") : !has_flags && !looks_unoptimized(context))
    return LC_NO_FINDING;
  double gain = context->metrics.calls > 0 ? NAN : lc_gain_by_edit(context, lc_edit_use_registers);
  return (struct lc_finding){
      .change = lc_ask_number(context, LC_REQUEST_LEVEL, 3),
      .reason = gain > LC_MIN_GAIN
                    ? "It was built without optimization. The gain is that of registers alone."
                    : "It was built without optimization.",
      .gain = gain > LC_MIN_GAIN ? gain : NAN};
}

static bool is_about_vectors(const struct lc_pragma *pragma) {
  const char *text = pragma->text;
  return (strstr(text, "simd") || strstr(text, "ivdep") || strstr(text, "vector")) &&
         !strstr(text, "novector") && !strstr(text, "vectorize(disable)");
}

bool lc_skipped_vector_pragma(const struct lc_rule_context *context) {
  if (context->instance)
    LC_EACH (pragma, context->instance->source->pragmas)
      if (is_about_vectors(pragma) &&
          lc_pragma_skipping(&context->instance->source->decisions, pragma))
        return true;
  return false;
}

static struct lc_finding heed_vector_pragma(const struct lc_rule_context *context,
                                            const char *text) {
  const struct lc_build_info *build = &context->build;
  unsigned blockers = lc_blockers_of(context).all;
  bool is_openmp = strstr(text, "omp"),
       promises = is_openmp || strstr(text, "ivdep") || strstr(text, "assume_safety");
  unsigned removed =
      LC_BLOCKER_COST | (promises ? LC_BLOCKER_OVERLAP : 0) |
      (is_openmp ? LC_BLOCKER_OFF | LC_BLOCKER_EXTREME : 0) |
      (is_openmp || build->producer.family == LC_COMPILER_CLANG ? LC_BLOCKER_ORDER : 0);
  struct lc_widening how = {.scope = LC_WIDEN_ALL, .bits = build->usual_bits};
  double gain = lc_gain_by_new_main(context, lc_widened_main(context, how, false));
  if (context->vector_bits || !context->is_innermost || context->metrics.calls > 0 || isnan(gain))
    return LC_NO_FINDING;
  enum lc_request request = promises ? LC_REQUEST_ASSUME_INDEPENDENT : LC_REQUEST_VECTORIZE;
  return (struct lc_finding){.change =
                                 lc_ask(context, is_openmp ? LC_REQUEST_OPENMP_SIMD : request),
                             .gain = gain,
                             .is_upper_bound = blockers & ~removed,
                             .changes_rounding = blockers & removed & LC_BLOCKER_ORDER};
}

static struct lc_finding heed_unroll_pragma(const struct lc_rule_context *context,
                                            const char *text) {
  unsigned count = (unsigned)strtoul(text + strcspn(text, "0123456789"), NULL, 10);
  count = count ? LC_MIN(count, MAX_UNROLL) : USUAL_UNROLL;
  if (strstr(text, "nounroll") || strstr(text, "disable") || !context->is_innermost ||
      context->metrics.calls > 0)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .change = lc_ask_unroll(context, count),
      .gain = lc_gain_by_new_main(context, lc_unrolled_main(context, count, false))};
}

static struct lc_finding heed(const struct lc_rule_context *context,
                              const struct lc_pragma *pragma) {
  if (strstr(pragma->text, "omp") && strstr(pragma->text, " for"))
    return (struct lc_finding){.change = lc_ask(context, LC_REQUEST_OPENMP_THREADS),
                               .caveat = "The gain depends on the threads.",
                               .gain = NAN};
  if (is_about_vectors(pragma))
    return heed_vector_pragma(context, pragma->text);
  return strstr(pragma->text, "unroll") ? heed_unroll_pragma(context, pragma->text) : LC_NO_FINDING;
}

// A pragma that was read and could not be obeyed is for the rule of what stood in its way.
struct lc_finding lc_advise_ignored_pragma(const struct lc_rule_context *context) {
  if (!context->instance)
    return LC_NO_FINDING;
  LC_EACH (pragma, context->instance->source->pragmas) {
    const struct lc_decision *skipping =
        lc_pragma_skipping(&context->instance->source->decisions, pragma);
    struct lc_finding finding = skipping ? heed(context, pragma) : LC_NO_FINDING;
    if (skipping && !lc_build_change_is_empty(finding.change)) {
      finding.reason = LC_SAY(context, "%s.", skipping->message);
      return finding;
    }
  }
  return LC_NO_FINDING;
}

// The slowest copy that a failed test for overlap leads to, and the instructions of those tests.
static const struct lc_binary_loop *find_alias_checks(const struct lc_rule_context *context,
                                                      struct lc_indices *insns) {
  const struct lc_match *match = context->input->match;
  const struct lc_binary_loop *fallback = NULL;
  bool *is_counted = LC_NEW(context->arena, bool, match->code->cfg->blocks.count);
  LC_EACH (loop, context->instance->loops)
    LC_EACH (check, match->binary_loops[*loop].checks) {
      uint32_t block = match->code->block_of[lc_code_index(match->code, check->branch)];
      if (check->kind != LC_CHECK_ALIAS || is_counted[block])
        continue;
      is_counted[block] = true;
      fallback = &match->binary_loops[*loop];
      LC_EACH_INSN (at, match->code, block)
        if (match->code->cfg->blocks.items[block].loop == context->plan.around)
          LC_PUSH(context->arena, insns, at);
    }
  return fallback;
}

static bool is_stored(const struct lc_source_access *access) {
  return access->is_store;
}

// The words that offer `restrict` beside the pragma; NULL where only the pragma serves.
static const char *offer_restrict(const struct lc_rule_context *context,
                                  struct lc_build_change change) {
  const char *arrays = lc_rule_context_arrays(context, is_stored);
  if (!arrays || !change.pragma)
    return NULL;
  return LC_SAY(context, "pass %s as `%s`, or %s", arrays,
                context->build.producer.language == LC_LANGUAGE_CXX ? "__restrict" : "restrict",
                lc_build_change_text(change, context->arena));
}

struct lc_finding lc_advise_alias_check(const struct lc_rule_context *context) {
  const struct lc_advice_input *input = context->input;
  struct lc_indices insns = {0};
  const struct lc_binary_loop *fallback =
      context->instance ? find_alias_checks(context, &insns) : NULL;
  if (!fallback || !fallback->shape.factor)
    return LC_NO_FINDING;
  struct lc_trace checks =
      lc_trace_of(input->match->code, input->match->flow, insns, context->arena);
  double cycles = lc_model_straight_line(input->model, &checks);
  double slowdown = context->input->loop_cost[fallback->body.loop].cycles / fallback->shape.factor /
                    (context->loop_cost->cycles / context->factor);
  struct lc_build_change change = lc_ask(context, LC_REQUEST_ASSUME_INDEPENDENT);
  struct lc_finding finding = {.change = change,
                               .action = offer_restrict(context, change),
                               .caveat = "Only if no iteration reads what another one writes."};
  double share = input->fallback_share;
  if (share >= MIN_FALLBACK_SHARE) {
    finding.action = NULL; // they do overlap: restrict would be a lie
    finding.gain = 1 / (1 - share + share / slowdown);
    finding.reason = LC_SAY(context,
                            "The test for overlap fails, so %.0f%% of its time is in a "
                            "fallback that is %.1fx slower.",
                            100 * share, slowdown);
    return finding;
  }
  bool is_reached = context->trips.mean >= context->factor;
  finding.gain = is_reached ? context->entry_cycles / fmax(context->entry_cycles - cycles, 1) : NAN;
  bool may_fail = isnan(share) && slowdown > 1.25;
  if (!(finding.gain >= LC_MIN_GAIN))
    finding.gain = may_fail && (is_reached || !context->trips.count) ? NAN : 1;
  finding.reason =
      LC_SAY(context, "Each entry spends %.1f cycles testing whether its arrays overlap%s.", cycles,
             may_fail ? LC_SAY(context, "; if they seem to, it runs %.1fx slower", slowdown) : "");
  return finding;
}
