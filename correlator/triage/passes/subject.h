// One side of a slower loop, as the search for its pass sees it.
#pragma once

#include "experiment/build/unit.h"
#include "triage/passes/listing.h"
#include "triage/passes/removal.h"
#include "triage/result.h"

struct lc_subject {
  struct lc_triage *triage;
  const struct lc_pair *pair;
  enum lc_side side;
  struct lc_variant *variant;
  const struct lc_subject *other;

  struct lc_strings symbols;  // of the loop's function, then of those that the loop calls
  struct lc_listing listing;  // of all these
  const char *symbol;         // the one that the pass is sought in
  struct lc_build_info build; // of that function
  struct lc_build_unit *unit; // likewise; NULL if it cannot be rebuilt alone
  struct lc_removals removals;
};

LC_MUST_CHECK struct lc_error *lc_subjects_init(struct lc_subject subjects[LC_SIDE_COUNT],
                                                struct lc_triage *triage,
                                                const struct lc_pair *pair);
