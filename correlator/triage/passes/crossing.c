// The older clang's optimized IR is compiled by the newer one's back end, which can read it; the
// reverse fails. If that build runs as the older does, the difference was made in the IR. If it
// runs as the newer does, it is made in code generation.
//
// The IR carries the target's name and features, so the flags of both sides must be the same.
#include "triage/passes/crossing.h"

#include "base/text.h"

#include <math.h>

static const double clear_within = 0.3; // of the gap

static bool can_cross(const struct lc_subject *subject) {
  return subject->unit && !subject->unit->is_lto &&
         subject->build.producer.family == LC_COMPILER_CLANG;
}

static bool have_same_flags(const struct lc_subject *a, const struct lc_subject *b) {
  LC_SCRATCH(scratch);
  return lc_text_equal(lc_shell_join(&a->variant->flags, &scratch),
                       lc_shell_join(&b->variant->flags, &scratch));
}

struct lc_error *lc_cross_versions(struct lc_prober probers[LC_SIDE_COUNT],
                                   enum lc_crossing *crossing) {
  const struct lc_subject *base = probers[LC_SIDE_BASE].subject, *new = base->other;
  if (!can_cross(base) || !can_cross(new) || !have_same_flags(base, new) ||
      !lc_text_equal(base->symbol, new->symbol) ||
      lc_text_equal(base->variant->toolchain->version, new->variant->toolchain->version))
    return NULL;
  const struct lc_subject *older =
      new->build.producer.major < base->build.producer.major ? new : base;
  struct lc_workspace *workspace = &base->triage->workspace;
  lc_workspace_progress(workspace, "  the IR of %s through the back end of %s",
                        older->variant->name, older->other->variant->name);
  struct lc_unit_request request = {
      .action = "-c -emit-llvm",
      .output = lc_path_resolve(workspace->arena, older->variant->folder, "optimized.bc")};
  struct lc_error *refusal = lc_build_unit_compile(older->unit, &request);
  struct lc_prober *newer = &probers[older->other->side];
  double share = NAN; // of the way to the older
  if (!refusal)
    LC_TRY(lc_prober_measure(newer, lc_prober_add(newer, lc_back_end_request(request.output)),
                             &share));
  lc_error_destroy(refusal);
  if (fabs(share) < clear_within)
    *crossing = LC_CROSSING_CODEGEN;
  else if (share > 1 - clear_within)
    *crossing = LC_CROSSING_IR;
  return lc_interruptions_check(0);
}
