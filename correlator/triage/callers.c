#include "triage/callers.h"

#include "analysis/leaves.h"
#include "base/indices.h"

#include <math.h>

static bool is_finding(const struct lc_pair *pair) {
  return pair->base && pair->new && !pair->judged_with && !pair->never_ran;
}

// Whether the loop's verdict is about the function's code, which it calls or lies in.
static bool accounts_for(const struct lc_triage *triage, const struct lc_pair *loop,
                         const struct lc_pair *function) {
  // The model costs a callee with its loop, and knows more of the calls there.
  if (triage->basis == LC_BASIS_LOOP_TIMES &&
      (loop->verdict != function->verdict ||
       fabs(loop->seconds_lost) < fabs(function->seconds_lost) / 2))
    return false;
  LC_SCRATCH(scratch);
  struct lc_indices leaves = lc_leaves_of(triage->diff.new, loop->new, &scratch);
  return loop->new->function_index == function->new->function_index ||
         lc_indices_contain(&leaves, function->new->function_index);
}

// The core overlaps a short callee with its loop, so some of the samples for the callee's loss land
// in the loop. That is the likelier story if the model sees no change in the loop.
static bool spills_over(const struct lc_pair *function, const struct lc_pair *loop) {
  return loop->verdict == function->verdict && lc_verdict_of(loop->ratio) != loop->verdict &&
         fabs(loop->seconds_lost) < fabs(function->seconds_lost) && lc_loop_calls(loop->new, NULL);
}

static void join(const struct lc_triage *triage, struct lc_pair *function, struct lc_pair *loop) {
  if (accounts_for(triage, loop, function)) {
    function->judged_with = loop->new;
  } else if (loop->verdict != LC_VERDICT_SAME && spills_over(function, loop)) {
    loop->judged_with = function->new;
    loop->causes.count = 0;
  }
}

void lc_triage_join_callers(struct lc_triage *triage) {
  LC_EACH (function, triage->diff.pairs) {
    if (!lc_pair_is_function(function) || !is_finding(function))
      continue;
    LC_EACH (loop, triage->diff.pairs)
      if (!lc_pair_is_function(loop) && is_finding(loop) && loop->verdict != LC_VERDICT_UNKNOWN &&
          !function->judged_with)
        join(triage, function, loop);
  }
}
