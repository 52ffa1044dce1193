// The table of rules. docs/findings.md says what each looks for, and how to add one.
#include "advice/rules.h"
#include "base/text.h"

#include <math.h>

// A gain that may shrink below this on large arrays is told as an upper bound.
static const double MIN_SURE_GAIN = 1.5;

enum reach {
  INNERMOST = 0,
  OUTER_TOO = 1,
  CALLS_TOO = 2,  // the time in a callee is not known, so no gain beside one is either
  MEMORY_TOO = 4, // its edit moves fewer lines, so streaming them does not limit it
};

static const struct rule {
  const char *kind;
  lc_rule_fn *advise;
  unsigned reach;
} rules[] = {
    {"ignored-pragma", lc_advise_ignored_pragma, OUTER_TOO | CALLS_TOO},
    {"collapsed-nest", lc_advise_collapsed_nest, INNERMOST},
    {"not-vectorized", lc_advise_not_vectorized, INNERMOST},
    {"narrow-vectors", lc_advise_narrow_vectors, INNERMOST},
    {"short-trip-count", lc_advise_short_trip_count, INNERMOST},
    {"alias-check", lc_advise_alias_check, INNERMOST},
    {"loop-overhead", lc_advise_loop_overhead, INNERMOST},
    {"dependency-chain", lc_advise_dependency_chain, INNERMOST},
    {"false-dependency", lc_advise_false_dependency, INNERMOST},
    {"store-forwarding", lc_advise_store_forwarding, INNERMOST},
    {"expensive-fp", lc_advise_expensive_fp, OUTER_TOO},
    {"integer-division", lc_advise_integer_division, OUTER_TOO},
    {"few-fmas", lc_advise_few_fmas, INNERMOST},
    {"conversions", lc_advise_conversions, INNERMOST},
    {"scalar-integer", lc_advise_scalar_integer, INNERMOST},
    {"cache-sets", lc_advise_cache_sets, MEMORY_TOO},
    {"non-unit-stride", lc_advise_non_unit_stride, MEMORY_TOO},
    {"indirect-access", lc_advise_indirect_access, INNERMOST},
    {"shuffles", lc_advise_shuffles, INNERMOST},
    {"unaligned-access", lc_advise_unaligned_access, INNERMOST},
    {"spills", lc_advise_spills, INNERMOST},
    {"reload", lc_advise_reload, INNERMOST},
    {"call", lc_advise_call, CALLS_TOO},
    {"many-paths", lc_advise_many_paths, INNERMOST},
};

// While the cause stands, these kinds only name its symptoms, or promise what it would take away.
static const struct {
  const char *cause, *symptoms;
} precedence[] = {
    {"collapsed-nest", "integer-division scalar-integer spills reload non-unit-stride "
                       "indirect-access narrow-vectors many-paths"},
    {"cache-sets", "dependency-chain narrow-vectors few-fmas scalar-integer"},
    {"store-forwarding", "reload"},
    {"false-dependency", "few-fmas narrow-vectors"},
};

// Before all others, and instead of them.
static const struct rule unoptimized = {"unoptimized", lc_advise_unoptimized,
                                        OUTER_TOO | CALLS_TOO};

// The other parts of a distributed loop stay as they are.
static double gain_of_whole(const struct lc_rule_context *context, double gain) {
  if (!context->instance || !(context->instance->transformations & LC_DISTRIBUTED))
    return gain;
  double own = context->loop_cost->cycles / context->factor, total = 0;
  LC_EACH (loop, context->instance->loops) {
    const struct lc_binary_loop *part = &context->input->match->binary_loops[*loop];
    if (part->roles & LC_ROLE_MAIN)
      total += context->input->loop_cost[*loop].cycles / LC_MAX(part->shape.factor, 1);
  }
  return total / (total - own + own / gain);
}

static void allow_for_memory(const struct lc_rule_context *context, struct lc_finding *finding) {
  struct lc_streaming streaming = lc_streaming_of(context);
  if (streaming.is_needed == LC_YES && finding->gain > streaming.max_gain) {
    finding->gain = streaming.max_gain;
    finding->reason =
        LC_SAY(context, "%s Its arrays do not fit in L1, which limits the gain.", finding->reason);
  } else if (streaming.is_needed == LC_UNKNOWN &&
             finding->gain > LC_MIN_BOUND * streaming.max_gain) {
    bool may_vanish = streaming.max_gain < LC_MIN_GAIN;
    finding->is_upper_bound |= streaming.max_gain < MIN_SURE_GAIN;
    finding->reason =
        LC_SAY(context, "%s On arrays too large for L1, expect %s.", finding->reason,
               may_vanish ? "no gain" : LC_SAY(context, "at most %.1fx", streaming.max_gain));
  }
}

// A rule gives its advice as a change or in words; a finding has both.
static void complete(const struct lc_rule_context *context, struct lc_finding *finding) {
  const struct lc_producer *producer = &context->build.producer;
  if (!finding->action)
    finding->action = lc_build_change_text(finding->change, context->arena);
  if (lc_build_change_is_empty(finding->change))
    finding->change.edit = finding->action;
  else if (!lc_producer_takes_known_flags(producer)) // what it then does is not known
    finding->is_upper_bound = true;
  if (finding->change.flags && producer->lto != LC_LTO_NONE)
    finding->caveat = LC_SAY(context, "%s%sGive the flags to the link step too.",
                             finding->caveat ? finding->caveat : "", finding->caveat ? " " : "");
}

static void apply(const struct rule *rule, const struct lc_rule_context *context,
                  struct lc_findings *findings, struct lc_arena *arena) {
  unsigned needs =
      (context->is_innermost ? 0 : OUTER_TOO) | (context->metrics.calls > 0 ? CALLS_TOO : 0);
  struct lc_finding finding = needs & ~rule->reach ? LC_NO_FINDING : rule->advise(context);
  complete(context, &finding);
  if (finding.action && !(rule->reach & MEMORY_TOO) && context->metrics.calls == 0)
    allow_for_memory(context, &finding);
  finding.gain = gain_of_whole(context, finding.gain);
  if (!finding.action || isinf(finding.gain) ||
      finding.gain < (finding.is_upper_bound ? LC_MIN_BOUND : LC_MIN_GAIN))
    return;
  finding.kind = rule->kind;
  finding.change = lc_build_change_copy(finding.change, arena);
  finding.action = lc_arena_strdup(arena, finding.action);
  finding.reason = lc_arena_strdup(arena, finding.reason);
  finding.caveat = lc_arena_strdup(arena, finding.caveat);
  LC_PUSH(arena, findings, finding);
}

static bool is_symptom(const struct lc_finding *finding, const struct lc_findings *findings) {
  LC_EACH (cause, *findings)
    for (size_t row = 0; row < LC_COUNT_OF(precedence); row++)
      if (lc_text_equal(cause->kind, precedence[row].cause) &&
          lc_words_contain(precedence[row].symptoms, finding->kind, strlen(finding->kind)))
        return true;
  return false;
}

int lc_finding_compare(const void *left, const void *right) {
  const struct lc_finding *a = left, *b = right;
  int order = LC_COMPARE(fmax(b->gain, 0), fmax(a->gain, 0));
  return order ? order : strcmp(a->kind, b->kind);
}

struct lc_findings lc_advise(const struct lc_advice_input *input, struct lc_arena *arena) {
  const struct lc_binary_loop *binary_loop = input->binary_loop;
  struct lc_findings findings = {0};
  if (binary_loop->wraps_sibling || (binary_loop->roles && !(binary_loop->roles & LC_ROLE_MAIN)))
    return findings;
  LC_SCRATCH(scratch);
  struct lc_rule_context context = lc_rule_context_of(input, &scratch);
  apply(&unoptimized, &context, &findings, arena);
  if (findings.count)
    return findings;
  for (const struct rule *rule = rules; rule < rules + LC_COUNT_OF(rules); rule++)
    apply(rule, &context, &findings, arena);
  struct lc_findings causes = {0};
  LC_EACH (finding, findings)
    if (!is_symptom(finding, &findings))
      LC_PUSH(arena, &causes, *finding);
  LC_SORT(causes, lc_finding_compare);
  return causes;
}
