// A possible reproducer, still with line tables, and what the model makes of its two outputs.
#pragma once

#include "triage/reproducer/input.h"
#include "triage/result.h"

// All but `ratio` are 0, false or NULL where the loop is not found.
struct lc_draft_verdict {
  double ratio;      // modelled, slow / fast; NaN if unknown
  const char *cause; // the first
  uint32_t factors[LC_SIDE_COUNT];
  bool differs; // the two outputs, in their code
  // Whether that side's loop is as the real build's, and the rest of the function too.
  bool has_real_loop[LC_SIDE_COUNT], has_real_code[LC_SIDE_COUNT];
};

struct lc_draft {
  struct lc_triage *triage;
  const struct lc_pair *pair;
  const char *folder; // for temporary files
  const char *symbol; // of the function that was extracted
  bool has_loop;      // else it is judged whole: it is the loop's callee, or there is no loop

  struct lc_standalone sides[LC_SIDE_COUNT]; // the base stands for the fast one
  bool omits_pass;
  struct lc_draft_verdict verdict;
  bool is_faithful; // the outputs have the real builds' code; without the pass, the slow one has
  bool shows_gap;   // the model's ratio bears out that of the real builds
};

static inline bool lc_draft_has_one_input(const struct lc_draft *draft) {
  return draft->sides[LC_SIDE_BASE].text == draft->sides[LC_SIDE_NEW].text;
}

// Compiles both sides to base.o and new.o in its folder, and sets all from `verdict` on.
LC_MUST_CHECK struct lc_error *lc_draft_judge(struct lc_draft *draft);
// For whatever those two objects hold now.
LC_MUST_CHECK struct lc_error *lc_draft_model(const struct lc_draft *draft,
                                              struct lc_draft_verdict *verdict);
