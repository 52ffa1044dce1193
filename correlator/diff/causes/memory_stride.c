// The slower side nests its loops the other way, or lacks the other's prefetches. The model takes
// data to be in L1, so it gives this no share.
#include "diff/causes/rule.h"

static bool strides_more(const struct lc_gap *gap) {
  return gap->group->is_reordered && LC_HAS_MORE(STRIDED_ACCESSES);
}

static enum lc_suspect_order suspicion(const struct lc_gap *gap) {
  if (strides_more(gap))
    return LC_SUSPECT_FIRST;
  return gap->fast->has_prefetch && !gap->slow->has_prefetch ? LC_SUSPECT_FIRST_IF_UNEXPLAINED
                                                             : LC_SUSPECT_NEVER;
}

static const char *describe(const struct lc_gap *gap) {
  if (!strides_more(gap))
    return lc_gap_printf(gap, "Only the %s build prefetches its data", gap->fast_name);
  double bytes = gap->slow->stride_bytes;
  return lc_gap_printf(
      gap, "%s: the builds nest the loops in opposite orders, and it steps by %s",
      lc_evidence_of_trait(gap, LC_TRAIT_STRIDED_ACCESSES, "accesses to a new cache line"),
      bytes > 0 ? lc_gap_printf(gap, "%.0f bytes", bytes) : "a whole row");
}

const struct lc_cause_rule lc_cause_memory_stride = {
    .name = "memory-stride",
    .suspicion = suspicion,
    .trait = LC_TRAIT_STRIDED_ACCESSES,
    .describe = describe,
    .experiments = {{LC_LOWER(STRIDED_ACCESSES, INTERCHANGE)},
                    {LC_RAISE(STRIDED_ACCESSES, NO_INTERCHANGE)}},
};
