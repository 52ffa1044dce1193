// The wording that a triage's text and Markdown share. A phrase is NULL if there is nothing to say.
#pragma once

#include "run/triage/triage.h"

// "The new build takes 1.42 times as long"
const char *lc_phrase_headline(const struct lc_triage *triage, struct lc_arena *arena);
// The loop to blame and its cause, as a sentence.
const char *lc_phrase_blame(const struct lc_triage *triage, struct lc_arena *arena);
// "1.42 (99% interval 1.40 to 1.45), from 6 rounds ..."
const char *lc_phrase_timing(const struct lc_triage *triage, struct lc_arena *arena);
// What the verdicts rest on, unless that is each loop's time.
const char *lc_phrase_basis(const struct lc_triage *triage, struct lc_arena *arena);
const char *lc_phrase_outside(const struct lc_triage *triage, struct lc_arena *arena);
// For a parallel program, whose CPU time hides idle threads.
const char *lc_phrase_wall(const struct lc_triage *triage, struct lc_arena *arena);
const char *lc_phrase_output(const struct lc_triage *triage, struct lc_arena *arena);
const char *lc_phrase_workaround(const struct lc_triage *triage, const struct lc_pair *pair,
                                 struct lc_arena *arena);

// Each is empty if the trial did not get that far.
struct lc_trial_phrases {
  const char *change, *code, *ratio, *result;
};

struct lc_trial_phrases lc_phrase_trial(const struct lc_trial *trial, struct lc_arena *arena);
