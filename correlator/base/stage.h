// The stages whose result --debug=STAGE prints on stderr. Each has a dump.c. The text is for people
// who work on loopcorr, and may change.
#pragma once

enum lc_stage {
  LC_STAGE_SOURCE,
  LC_STAGE_FLOW,
  LC_STAGE_MATCH,
  LC_STAGE_COST,
  LC_STAGE_DIFF,
  LC_STAGE_COUNT
};

static inline const char *lc_stage_name(enum lc_stage stage) {
  static const char *const names[LC_STAGE_COUNT] = {"source", "flow", "match", "cost", "diff"};
  return names[stage];
}
