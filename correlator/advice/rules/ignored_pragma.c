// The compiler skipped a pragma of the loop, for want of a flag or because it spells that request
// another way.
#include "advice/rules/rule.h"
#include "source/pragma.h"

enum { USUAL_UNROLL = 4, MAX_UNROLL = 16 };

static struct lc_finding obey_vector_pragma(const struct lc_rule_context *context,
                                            const char *text) {
  unsigned blockers = lc_blockers_of(context).all;
  bool is_openmp = strstr(text, "omp");
  bool promises = lc_text_matches(text, "*omp* *ivdep* *assume_safety*");
  unsigned removed = LC_BLOCKER_COST | (promises ? LC_BLOCKER_OVERLAP : 0);
  if (is_openmp)
    removed |= LC_BLOCKER_OFF | LC_BLOCKER_EXTREME;
  if (is_openmp || context->is_clang)
    removed |= LC_BLOCKER_ORDER;
  struct lc_widening how = {.scope = LC_WIDEN_ALL, .bits = context->build.usual_bits};
  double gain = lc_gain_by_new_main(context, lc_widened_main(context, how, false));
  if (context->vector_bits || !context->is_innermost || context->metrics.calls > 0 || isnan(gain))
    return LC_NO_FINDING;
  enum lc_request request = promises ? LC_REQUEST_ASSUME_INDEPENDENT : LC_REQUEST_VECTORIZE;
  struct lc_build_change change = lc_ask(context, is_openmp ? LC_REQUEST_OPENMP_SIMD : request);
  return (struct lc_finding){.change = change,
                             .gain = gain,
                             .is_upper_bound = blockers & ~removed,
                             .changes_rounding = blockers & removed & LC_BLOCKER_ORDER};
}

static struct lc_finding obey_unroll_pragma(const struct lc_rule_context *context,
                                            const char *text) {
  unsigned count = (unsigned)strtoul(text + strcspn(text, "0123456789"), NULL, 10);
  count = count ? LC_MIN(count, MAX_UNROLL) : USUAL_UNROLL;
  if (lc_text_matches(text, "*nounroll* *disable*") || !context->is_innermost ||
      context->metrics.calls > 0)
    return LC_NO_FINDING;
  return (struct lc_finding){
      .change = lc_ask_unroll(context, count),
      .gain = lc_gain_by_new_main(context, lc_unrolled_main(context, count, false))};
}

static struct lc_finding obey(const struct lc_rule_context *context,
                              const struct lc_pragma *pragma) {
  if (strstr(pragma->text, "omp") && strstr(pragma->text, " for"))
    return (struct lc_finding){.change = lc_ask(context, LC_REQUEST_OPENMP_THREADS),
                               .caveat = "The gain depends on the threads.",
                               .gain = NAN};
  if (lc_is_vector_pragma(pragma))
    return obey_vector_pragma(context, pragma->text);
  if (strstr(pragma->text, "unroll"))
    return obey_unroll_pragma(context, pragma->text);
  return LC_NO_FINDING;
}

// A pragma that was read and could not be obeyed is left to the rule for whatever blocked it.
static struct lc_finding advise(const struct lc_rule_context *context) {
  LC_EACH (pragma, context->source->pragmas) {
    const struct lc_decision *skipping = lc_pragma_skipping(&context->source->decisions, pragma);
    if (!skipping)
      continue;
    struct lc_finding finding = obey(context, pragma);
    if (!lc_build_change_is_empty(finding.change)) {
      finding.reason = LC_SAY(context, "%s.", skipping->message);
      return finding;
    }
  }
  return LC_NO_FINDING;
}

const struct lc_finding_rule lc_rule_ignored_pragma = {"ignored-pragma", .advise = advise,
                                                       .accepts = LC_OUTER_LOOPS | LC_CALLS};
