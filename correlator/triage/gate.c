// Whether a triage fails a gate. Noise never does, but the user is told if it may hide a failure.
#include "triage/gate.h"

static const double gated_coverage = 5; // percent, unless the user selects loops

static bool loop_exceeds(const struct lc_triage *triage, const struct lc_pair *pair, double limit) {
  if (pair->never_ran || pair->verdict == LC_VERDICT_UNKNOWN)
    return false;
  if (triage->basis != LC_BASIS_LOOP_TIMES)
    return pair->ratio > limit;
  return pair->measured.verdict != LC_VERDICT_UNKNOWN &&
         lc_estimate_exceeds(&triage->loop_times[pair - triage->diff.pairs.items], limit);
}

static bool noise_may_hide_loop(const struct lc_triage *triage, const struct lc_pair *pair,
                                double limit) {
  return triage->basis == LC_BASIS_LOOP_TIMES && !pair->never_ran &&
         pair->measured.verdict == LC_VERDICT_UNKNOWN &&
         triage->loop_times[pair - triage->diff.pairs.items].high > limit;
}

bool lc_triage_exceeds(const struct lc_triage *triage, double percent) {
  const struct lc_diff_options *selection = &triage->options.selection;
  bool is_selective = selection->only.count || selection->min_coverage;
  bool is_timed = triage->basis != LC_BASIS_MODEL;
  double limit = 1 + percent / 100;
  // A run that clearly lost 5% fails even without layouts: the same instructions may do more work.
  bool may_be_luck =
      triage->placement.leaves_doubt && lc_verdict_of(triage->whole.ratio) == LC_VERDICT_SAME;
  if (is_timed && !is_selective && !may_be_luck && lc_estimate_exceeds(&triage->whole, limit))
    return true;
  bool is_noisy =
      is_timed && triage->whole.high > limit && triage->whole_verdict == LC_VERDICT_UNKNOWN;
  // With no samples, the model may blame a loop only for a loss that the whole run shows.
  if (triage->basis != LC_BASIS_RUN_TIMES || triage->whole_verdict == LC_VERDICT_SLOWER)
    LC_EACH (pair, triage->diff.pairs) {
      if (pair->is_exempt || (!is_selective && pair->coverage < gated_coverage))
        continue;
      if (loop_exceeds(triage, pair, limit))
        return true;
      is_noisy |= noise_may_hide_loop(triage, pair, limit);
    }
  if (is_noisy && triage->placement.obstacle)
    lc_notes_add(triage->workspace.notes,
                 "--fail-over passes, but a slowdown cannot be told from luck in placement");
  else if (is_noisy)
    lc_notes_add(triage->workspace.notes,
                 "--fail-over passes, but noise may hide a slowdown; give more --rounds");
  return false;
}
