// The answer first, then the times, the loops and the experiments.
#include "render/diff/output.h"
#include "render/loops/wording.h"
#include "render/triage/output.h"
#include "render/triage/wording.h"

static void print_summary(const struct lc_terminal *terminal, const struct lc_triage *triage) {
  LC_SCRATCH(scratch);
  lc_terminal_line(terminal, LC_STRONG, "%s", lc_wording_headline(triage, &scratch));
  struct lc_triage_fields fields = lc_wording_triage_summary(triage, &scratch);
  LC_EACH (field, fields)
    lc_terminal_paragraph(terminal, lc_arena_printf(&scratch, "  %-10s  ", field->label),
                          field->text);
  lc_terminal_end_line(terminal);
  LC_EACH_SIDE (side)
    lc_terminal_line(terminal, LC_PLAIN, "  %-10s  %.3f s  %s", lc_side_name(side),
                     triage->whole.seconds[side], triage->variants[side].command);
  lc_terminal_line(terminal, LC_PLAIN, "  new / base  %s", lc_wording_timing(triage, &scratch));
  struct lc_strings caveats = lc_wording_caveats(triage, &scratch);
  LC_EACH (caveat, caveats) {
    lc_terminal_end_line(terminal);
    lc_terminal_paragraph(terminal, "", *caveat);
  }
}

static bool is_cited(const struct lc_trial *trial) {
  LC_EACH (cause, trial->pair->causes)
    if (trial->proof && cause->proof == trial->proof)
      return true;
  return false;
}

// Those that no cause cites. Two lines for each, as a pragma fills most of one.
static void print_trials(const struct lc_terminal *terminal, const struct lc_triage *triage) {
  LC_SCRATCH(scratch);
  const struct lc_pair *pair = NULL;
  LC_EACH (trial, triage->trials) {
    if (is_cited(trial))
      continue;
    if (trial->pair != pair) {
      pair = trial->pair;
      lc_terminal_heading(terminal, "Also tried on %s",
                          lc_wording_position(pair->new->at, &scratch));
    }
    struct lc_trial_wording wording = lc_wording_trial(trial, &scratch);
    lc_terminal_line(terminal, LC_PLAIN, "  %-4s  %s", lc_side_name(trial->side), wording.change);
    lc_terminal_line(terminal, trial->outcome == LC_TRIAL_GAP_CLOSED ? LC_GOOD : LC_FAINT,
                     "        %s%s%s", lc_wording_optional("%s; ", wording.code, &scratch),
                     lc_wording_optional("ratio %s: ", wording.ratio, &scratch), wording.result);
  }
}

void lc_print_triage(const struct lc_terminal *terminal, const struct lc_triage *triage,
                     bool shows_all) {
  print_summary(terminal, triage);
  lc_print_diff_pairs(terminal, &triage->diff, shows_all);
  print_trials(terminal, triage);
}
