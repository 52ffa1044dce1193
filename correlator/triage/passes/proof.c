#include "triage/passes/proof.h"

#include "base/text.h"
#include "cpu/demangle.h"
#include "triage/trial.h"

#include <math.h>

const struct lc_trial *lc_pass_find_proof(const struct lc_subject *subject,
                                          const struct lc_removal *removal) {
  LC_EACH (trial, subject->triage->trials)
    if (trial->pair == subject->pair && trial->side == subject->side && trial->experiment &&
        trial->outcome == LC_TRIAL_GAP_CLOSED && !trial->change.pragma &&
        lc_text_equal(trial->change.flags, removal->flags))
      return trial;
  return NULL;
}

void lc_pass_set_function(const struct lc_subject *subject, struct lc_pass_result *result) {
  struct lc_arena *arena = subject->triage->workspace.arena;
  result->symbol = subject->symbol;
  result->function = subject->symbol ? lc_demangle(subject->symbol, arena) : NULL;
  result->unit = subject->build.unit ? subject->build.unit->path : NULL;
}

// GCC can skip a pass for one function. That misses what the pass did to an inlined callee before,
// so the flags are kept only if they give the same code.
static struct lc_error *confine_to_function(struct lc_prober *prober,
                                            const struct lc_pass_probe *probe,
                                            struct lc_build_change *change) {
  const struct lc_subject *subject = prober->subject;
  struct lc_arena *arena = subject->triage->workspace.arena;
  struct lc_strings flags = lc_strings_split(arena, change->flags, " ");
  LC_EACH (flag, flags)
    *flag = lc_shell_quote(lc_arena_printf(arena, "%s=%s", *flag, subject->symbol), arena);
  struct lc_build_change confined = {.flags = lc_strings_join(arena, &flags, " ")};
  struct lc_pass_probe *check =
      lc_prober_add(prober, (struct lc_relink_request){.change = confined});
  LC_TRY(lc_prober_build(prober, (struct lc_probes){&check, 1, 1}));
  if (lc_text_equal(check->code, probe->code))
    *change = confined;
  return NULL;
}

// The other side without the same pass; NULL if it has no such pass.
static struct lc_error *probe_control(struct lc_prober *prober, const struct lc_removal *removal,
                                      struct lc_pass_probe **control) {
  const struct lc_subject *subject = prober->subject;
  const struct lc_removal *like = lc_removals_find_like(&subject->removals, removal);
  *control = NULL;
  if (!like || removal->ir ||
      subject->build.producer.family != subject->other->build.producer.family)
    return NULL;
  *control = lc_prober_find(prober, like);
  if (*control)
    return NULL;
  *control = lc_prober_add_removal(prober, like);
  return lc_prober_build(prober, (struct lc_probes){control, 1, 1});
}

static struct lc_error *run_trial(struct lc_prober probers[LC_SIDE_COUNT], enum lc_side side,
                                  const struct lc_pass_probe *probe) {
  const struct lc_subject *subject = probers[side].subject, *other = subject->other;
  struct lc_trial trial = {
      subject->pair, side, {.flags = probe->removal->flags}, .removal = probe->removal};
  trial.units[side] = subject->unit;
  trial.units[other->side] = other->unit;
  if (subject->build.producer.family == LC_COMPILER_GCC)
    LC_TRY(confine_to_function(&probers[side], probe, &trial.change));
  struct lc_pass_probe *control;
  LC_TRY(probe_control(&probers[other->side], probe->removal, &control));
  bool is_untouched = control && lc_text_equal(control->code, other->listing.text);
  if (control && control->code && !is_untouched)
    trial.control = control->removal;
  LC_TRY(lc_trial_add(subject->triage, trial));
  if (is_untouched)
    LC_LAST(subject->triage->trials).ratio_both = LC_LAST(subject->triage->trials).ratio_after;
  return NULL;
}

struct lc_error *lc_pass_prove(struct lc_prober probers[LC_SIDE_COUNT], enum lc_side side,
                               const struct lc_pass_probe *probe, struct lc_pass_result *result) {
  const struct lc_subject *subject = probers[side].subject;
  const struct lc_removal *removal = probe->removal;
  const struct lc_trial *trial = lc_pass_find_proof(subject, removal);
  if (!trial) {
    LC_TRY(run_trial(probers, side, probe));
    trial = &LC_LAST(subject->triage->trials);
  }
  // Only the control shows that the new build does not owe as much to an enabler as the base does.
  bool needs_control = subject->side == LC_SIDE_BASE && removal->role == LC_PASS_ENABLER;
  if (trial->outcome != LC_TRIAL_GAP_CLOSED || (needs_control && isnan(trial->ratio_both)))
    return NULL;
  lc_pass_set_function(subject, result);
  result->name = removal->pass;
  result->stage = removal->stage;
  result->side = subject->side;
  result->change = trial->change;
  result->is_internal = removal->is_internal;
  result->is_bisected = removal->ir;
  result->ratio_before = trial->ratio_before;
  result->ratio_after = trial->ratio_after;
  result->ratio_both = trial->ratio_both;
  result->run_ratio_after = trial->run_ratio_after;
  return NULL;
}
