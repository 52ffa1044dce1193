#include "diff/causes/shapes.h"

#include <math.h>

// Compilers unroll loops as short as this before they vectorize, and longer ones after.
enum { MAX_EARLY_UNROLLING = 16 };

bool lc_gap_is_narrower(const struct lc_gap *gap) {
  const struct lc_cost_summary *slow = gap->slow, *fast = gap->fast;
  // Microcode moves whole vectors, whatever the registers of a string instruction are.
  if (lc_gap_has_more(gap, LC_TRAIT_STRING_INSNS))
    return false;
  bool has_smaller_registers = slow->vector_bits == 0 || slow->vector_bits < fast->vector_bits;
  // Fewer lanes in the same registers and accesses stand in for an instruction that is missing.
  if (slow->loop_width > 1 && fast->loop_width > 1)
    return slow->loop_width < fast->loop_width &&
           (has_smaller_registers || slow->access_bytes < fast->access_bytes);
  return LC_FAST(VECTOR_WIDTH) > LC_SLOW(VECTOR_WIDTH) && has_smaller_registers;
}

bool lc_gap_is_chained(const struct lc_gap *gap) {
  return LC_SLOW(CHAIN) > 1.05 * LC_FAST(CHAIN) && LC_SLOW(CHAIN) > 0.7 * gap->slow->steady_cycles;
}

bool lc_gap_unrolling_decided_width(const struct lc_gap *gap) {
  double limit = gap->slow_side->is_unrolled ? 2 * MAX_EARLY_UNROLLING : MAX_EARLY_UNROLLING;
  return gap->slow_side->is_unrolled != gap->fast_side->is_unrolled && gap->trips <= limit;
}

// A library routine such as memset works on the widest vectors there are.
bool lc_width_applies(const struct lc_gap *gap) {
  return !gap->slow_side->is_library_call &&
         (gap->fast_side->is_library_call || lc_gap_is_narrower(gap));
}

// With the other side's width, the slower one would take as long for more elements.
void lc_width_ablate(const struct lc_gap *gap, struct lc_ablation *ablation) {
  if (gap->fast_side->is_library_call) {
    lc_ablate_whole_gap(gap, ablation);
    return;
  }
  double cycles = lc_gap_side_cycles(gap, gap->slower, ablation) - ablation->saved_cycles;
  ablation->saved_cycles += cycles * (1 - LC_SLOW(VECTOR_WIDTH) / LC_FAST(VECTOR_WIDTH));
}

lc_cause_set lc_width_explains(const struct lc_gap *gap) {
  lc_cause_set explained = LC_CORE_SYMPTOMS | LC_DATA_MOVES | LC_CAUSE_BIT(ALIGNMENT);
  return lc_gap_unrolling_decided_width(gap) ? explained : explained | LC_CAUSE_BIT(UNROLLING);
}

static const char *vectors_of(const struct lc_gap *gap, enum lc_side side) {
  const struct lc_cost_summary *cost = &gap->group->comparison->sides[side].cost;
  const struct lc_source_loop_result *loop = lc_pair_loop(gap->pair, side);
  double width = cost->traits.of[LC_TRAIT_VECTOR_WIDTH];
  if (loop->fate == LC_FATE_LIBCALL)
    return lc_gap_printf(gap, "%s %s",
                         cost->traits.of[LC_TRAIT_STRING_INSNS] > 0 ? "uses" : "calls",
                         loop->library_call ? loop->library_call : "a library");
  if (width == 1)
    return "is scalar";
  if (cost->vector_bits == 0)
    return lc_gap_printf(gap, "works on %.0f elements at once", width);
  return lc_gap_printf(gap, "works on %.0f elements at once, in %.0f bits", width,
                       cost->vector_bits);
}

const char *lc_width_describe(const struct lc_gap *gap) {
  enum lc_side faster = lc_side_other(gap->slower);
  return lc_gap_printf(
      gap, "The %s build %s, and the %s build %s: %.2f cycles per %s, against %.2f", gap->slow_name,
      vectors_of(gap, gap->slower), gap->fast_name, vectors_of(gap, faster),
      fmax(gap->pair->sides[gap->slower].cycles, gap->slow->cycles), lc_pair_unit(gap->pair),
      fmax(gap->pair->sides[faster].cycles, gap->fast->cycles));
}
