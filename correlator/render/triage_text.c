// The answer first, then the times, the loops and the experiments.
#include "render/diff_output.h"
#include "render/phrase.h"
#include "render/triage_output.h"
#include "render/triage_phrase.h"

static void print_sentence(const struct lc_page *page, const char *text) {
  if (text)
    lc_page_paragraph(page, "", text);
}

static void print_times(const struct lc_page *page, const struct lc_triage *triage) {
  LC_SCRATCH(scratch);
  lc_page_end_line(page);
  LC_EACH_SIDE (side)
    lc_page_line(page, LC_PLAIN, "  %-5s %7.3f s  %s", lc_side_name(side),
                 triage->whole.seconds[side], triage->builds[side].command);
  lc_page_line(page, LC_PLAIN, "  ratio   %s", lc_phrase_timing(triage, &scratch));
}

static bool is_cited(const struct lc_trial *trial) {
  LC_EACH (cause, trial->pair->causes)
    if (trial->proof && cause->proof == trial->proof)
      return true;
  return false;
}

// Those that no cause cites. Two lines for each, as a pragma fills most of one.
static void print_trials(const struct lc_page *page, const struct lc_triage *triage) {
  LC_SCRATCH(scratch);
  const struct lc_pair *pair = NULL;
  LC_EACH (trial, triage->trials) {
    if (is_cited(trial))
      continue;
    if (trial->pair != pair) {
      pair = trial->pair;
      lc_page_end_line(page);
      lc_page_line(page, LC_STRONG, "Also tried on %s",
                   lc_phrase_position(pair->new->at, &scratch));
    }
    struct lc_trial_phrases says = lc_phrase_trial(trial, &scratch);
    lc_page_line(page, LC_PLAIN, "  %-4s  %s", lc_side_name(trial->side), says.change);
    lc_page_line(page, trial->outcome == LC_TRIAL_GAP_CLOSED ? LC_GOOD : LC_FAINT,
                 "        %s%s%s%s%s%s", says.code, *says.code ? "; " : "",
                 *says.ratio ? "ratio " : "", says.ratio, *says.ratio ? ": " : "", says.result);
  }
}

void lc_print_triage(const struct lc_page *page, const struct lc_triage *triage, bool shows_all) {
  LC_SCRATCH(scratch);
  lc_page_line(page, LC_STRONG, "%s", lc_phrase_headline(triage, &scratch));
  print_sentence(page, lc_phrase_blame(triage, &scratch));
  LC_EACH (pair, triage->diff.pairs) {
    const char *workaround = lc_phrase_workaround(triage, pair, &scratch);
    if (workaround)
      lc_page_paragraph(page, "Workaround: ", workaround);
  }
  print_sentence(page, lc_phrase_outside(triage, &scratch));
  print_sentence(page, lc_phrase_wall(triage, &scratch));
  print_sentence(page, lc_phrase_output(triage, &scratch));
  print_sentence(page, lc_phrase_basis(triage, &scratch));
  print_times(page, triage);
  lc_print_diff_pairs(page, &triage->diff, shows_all);
  print_trials(page, triage);
}
