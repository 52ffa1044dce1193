// Each rule predicts a gain for its own binary loop, with all data in L1. The driver caps that gain
// by the cache, scales it to the whole source loop, and drops what is too small or only a symptom.
//
// Suppose that a rule finds a gain of 4 for one of two equal parts of a distributed loop. By
// Amdahl's law the source loop gains 1 / (0.5 + 0.5 / 4) = 1.6.
#include "advice/advice.h"

#include "advice/rules/rule.h"
#include "base/assert.h"

// A gain that may shrink below this on large arrays is told as an upper bound.
static const double MIN_SURE_GAIN = 1.5;

static const struct lc_finding_rule *const rules[] = {
#define RULE(KIND, name) &lc_rule_##name,
#include "advice/rules/rules.def"
#undef RULE
};

// The other parts of a distributed loop stay as they are.
static void scale_to_source_loop(const struct lc_rule_context *context,
                                 struct lc_finding *finding) {
  double share = context->share_of_source;
  if (isnan(share))
    finding->is_upper_bound = true;
  else if (share < 1)
    finding->gain = 1 / (1 - share + share / finding->gain);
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
  if (!finding->change.flags || producer->lto == LC_LTO_NONE)
    return;
  const char *link = "Give the flags to the link step too.";
  finding->caveat = finding->caveat ? LC_SAY(context, "%s %s", finding->caveat, link) : link;
}

// Returns whether the rule has a finding that is worth telling.
static bool apply(const struct lc_finding_rule *rule, const struct lc_rule_context *context,
                  struct lc_finding *finding) {
  bool has_calls = context->metrics.calls > 0;
  if ((!context->is_innermost && !(rule->accepts & LC_OUTER_LOOPS)) ||
      (has_calls && !(rule->accepts & LC_CALLS)))
    return false;
  *finding = rule->advise(context);
  finding->kind = rule->kind;
  complete(context, finding);
  if (!finding->action)
    return false;
  if (!rule->moves_fewer_lines && !has_calls)
    allow_for_memory(context, finding);
  scale_to_source_loop(context, finding);
  return !isinf(finding->gain) &&
         !(finding->gain < (finding->is_upper_bound ? LC_MIN_BOUND : LC_MIN_GAIN));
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
  uint64_t explained = 0;
  for (size_t at = 0; at < LC_COUNT_OF(rules); at++) {
    LC_ASSERT(rules[at]->explains % (UINT64_C(2) << at) == 0); // it explains only later rules
    struct lc_finding finding;
    if (explained >> at & 1 || !apply(rules[at], &context, &finding))
      continue;
    explained |= rules[at]->explains;
    finding.change = lc_build_change_copy(finding.change, arena);
    finding.action = lc_arena_strdup(arena, finding.action);
    finding.reason = lc_arena_strdup(arena, finding.reason);
    finding.caveat = lc_arena_strdup(arena, finding.caveat);
    LC_PUSH(arena, &findings, finding);
  }
  LC_SORT(findings, lc_finding_compare);
  return findings;
}
