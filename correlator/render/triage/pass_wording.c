#include "render/triage/pass_wording.h"

#include "base/text.h"
#include "render/loops/wording.h"

#include <math.h>

static const char *found_text(const struct lc_triage *triage, struct lc_arena *arena) {
  const struct lc_pass_result *pass = &triage->pass;
  bool is_modelled = triage->basis == LC_BASIS_MODEL;
  const char *measure = is_modelled ? "the modelled loop" : "the run";
  double ratio = is_modelled ? pass->ratio_after : pass->run_ratio_after;
  const char *function = lc_wording_function(pass->function, arena);
  if (pass->is_bisected)
    return lc_arena_printf(
        arena,
        "%s, on %s; with the optimizer stopped just before it, %s takes %.2f of the base's time",
        pass->name, function, measure, ratio);
  if (pass->side == LC_SIDE_NEW)
    return lc_arena_printf(arena, "%s, on %s; without it %s takes %.2f of the base's time",
                           pass->name, function, measure, ratio);
  return lc_arena_printf(arena,
                         "%s, on %s in the base, which is fast by it; without it %s takes %.2f of "
                         "the new build's time",
                         pass->name, function, measure, 1 / ratio);
}

static const char *not_found_text(const struct lc_pass_result *pass, struct lc_arena *arena) {
  if (pass->has_same_code)
    return lc_arena_printf(arena,
                           "none sought, as %s has the same instructions in both builds, addresses "
                           "and call targets aside",
                           lc_wording_function(pass->function, arena));
  struct lc_strings counts = {0};
  LC_EACH_SIDE (side)
    if (pass->passes_tried[side])
      lc_strings_printf(arena, &counts, "%zu passes of the %s build", pass->passes_tried[side],
                        lc_side_name(side));
  if (!counts.count)
    return "none shown, as no pass could be taken out of either build";
  return lc_arena_printf(
      arena, "none shown: taking out %s, one at a time, gave %zu other version%s of %s%s",
      lc_wording_list(&counts, arena), pass->versions, pass->versions == 1 ? "" : "s",
      lc_wording_function(pass->function, arena),
      pass->is_cut_short ? "; the search ended at its limit" : "");
}

const char *lc_wording_pass(const struct lc_triage *triage, struct lc_arena *arena) {
  static const char *const crossings[] = {
      [LC_CROSSING_UNKNOWN] = "",
      [LC_CROSSING_IR] = ". Crossing the two compilers puts the difference in the IR",
      [LC_CROSSING_CODEGEN] =
          ". Crossing the two compilers puts the difference in code generation"};
  const struct lc_pass_result *pass = &triage->pass;
  return lc_arena_printf(arena, "%s%s%s",
                         pass->name ? found_text(triage, arena) : not_found_text(pass, arena),
                         pass->name && isnan(pass->ratio_both) ? "; no control could be run" : "",
                         crossings[pass->crossing]);
}
