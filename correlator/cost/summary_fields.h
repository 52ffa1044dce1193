// The numbers and flags of a cost summary as tables, which serve to save it, read it and add it up.
#pragma once

#include "cost/summary.h"

struct lc_summary_field {
  const char *key; // in JSON; NULL for the last
  size_t offset;
  bool is_additive; // a count or cycles, rather than a shape
};

extern const struct lc_summary_field lc_summary_numbers[], lc_summary_flags[];
// By enum lc_callee_kind.
extern const char *const lc_callee_kind_names[LC_CALLEE_KIND_COUNT];

#define LC_SUMMARY_NUMBER(summary, field) (*(double *)((char *)(summary) + (field)->offset))
#define LC_SUMMARY_FLAG(summary, field) (*(bool *)((char *)(summary) + (field)->offset))

// The same loop per another unit of work, of which an iteration is `1 / scale`.
struct lc_cost_summary lc_summary_scaled(const struct lc_cost_summary *summary, double scale,
                                         struct lc_arena *arena);
// Adds the cycles, counts and calls of `more`. The shape and the paths stay those of `total`.
void lc_summary_add(struct lc_cost_summary *total, const struct lc_cost_summary *more,
                    struct lc_arena *arena);
