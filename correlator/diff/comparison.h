// The closer look at a group whose sides may differ.
#pragma once

#include "diff/side_summary.h"

struct lc_ranked_cause {
  enum lc_cause_kind kind;
  double share;
};

// The causes of the gap that the model sees.
struct lc_ranking {
  enum lc_side slower;
  LC_ARRAY(struct lc_ranked_cause) causes; // a root first; the shares add up to at most 1
  lc_cause_set alternatives; // each would have a share, if those had not taken the gap
};

struct lc_comparison {
  struct lc_side_summary sides[LC_SIDE_COUNT];
  bool is_open_ended; // the verdict is unknown for a cost that may be of any size
  bool rests_on_l1;   // the data does not fit, and the verdict might be another for that
  struct lc_ranking ranking;
};
