// The slower side calls what the other has inline.
#include "base/libfunc.h"
#include "base/text.h"
#include "diff/causes/rule.h"

// Where the faster side calls a vector variant, it makes fewer calls for its width.
static bool calls_more(const struct lc_gap *gap) {
  LC_EACH (call, gap->fast->calls)
    if (call->callee && lc_libfunc_of(call->callee).is_vector)
      return false;
  return !gap->fast_side->is_library_call && LC_SLOW(CALLS) > 1.2 * LC_FAST(CALLS);
}

static struct lc_strings callees_of(const struct lc_cost_summary *cost,
                                    const struct lc_strings *except, struct lc_arena *arena) {
  struct lc_strings names = {0};
  LC_EACH (call, cost->calls)
    if (!lc_strings_contain(except, lc_call_name(call)) &&
        !lc_strings_contain(&names, lc_call_name(call)))
      LC_PUSH(arena, &names, lc_call_name(call));
  return names;
}

static const char *describe(const struct lc_gap *gap) {
  const struct lc_strings none = {0}, common = callees_of(gap->fast, &none, gap->arena);
  struct lc_strings names = callees_of(gap->slow, &common, gap->arena);
  if (!names.count)
    names = callees_of(gap->slow, &none, gap->arena);
  return lc_gap_printf(gap, "%s: it calls %s", lc_evidence_of_trait(gap, LC_TRAIT_CALLS, "calls"),
                       lc_strings_join(gap->arena, &names, ", "));
}

const struct lc_cause_rule lc_cause_call_in_loop = {
    .name = "call-in-loop",
    .applies = calls_more,
    .ablate = lc_ablate_whole_gap,
    .explains = ~LC_ENTRY_CAUSES,
    .level = LC_SUSPECT_FIRST_IF_UNEXPLAINED,
    .trait = LC_TRAIT_CALLS,
    .describe = describe,
    .experiments = {{LC_LOWER(CALLS, NO_IDIOMS), .conditions = LC_IF_STRING_CALL},
                    {LC_LOWER(CALLS, NO_INTERPOSITION)},
                    {LC_LOWER(CALLS, NO_ERRNO)},
                    {LC_LOWER(CALLS, INLINE_MORE)},
                    {LC_RAISE(CALLS, NO_INLINE)},
                    {LC_RAISE(CALLS, NO_BUILTINS)}},
};
