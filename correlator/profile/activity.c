// A binary loop's time comes from the samples in its blocks, and its iterations from the observed
// paths through the loop or function around it.
#include "profile/activity.h"

#include "profile/observed_path.h"

#include <math.h>

void lc_time_add_insn(struct lc_time *time, const struct lc_profile_module *profile,
                      const struct lc_insn *insn) {
  uint64_t end = insn->address + insn->brief.length;
  struct lc_sample within = lc_samples_within(&profile->samples, insn->address, end);
  time->samples += within.count;
  time->seconds += within.seconds;
  if (lc_insn_is_call(insn))
    time->callee_seconds += lc_samples_within(&profile->calls, end, end + 1).seconds;
}

static double iterations_per_entry(const struct lc_profile_module *profile,
                                   const struct lc_cfg *cfg, uint32_t loop) {
  struct lc_observed_paths paths =
      lc_observed_paths_of(profile, cfg, cfg->loops.items[loop].parent);
  double entries = 0, iterations = 0;
  LC_EACH (path, paths)
    LC_EACH (node, path->nodes)
      if (path->kind == LC_OBSERVED_PATH_WHOLE && node->iterations &&
          node->address == lc_header_address(cfg, loop)) {
        entries += path->weight;
        iterations += path->weight * (double)node->iterations;
      }
  return entries > 0 ? iterations / entries : NAN;
}

struct lc_loop_activity lc_loop_activity_of(const struct lc_profile_module *profile,
                                            const struct lc_match *match, uint32_t loop,
                                            struct lc_arena *arena) {
  struct lc_time time = {0};
  LC_EACH (traced, match->binary_loops[loop].body.trace)
    lc_time_add_insn(&time, profile, traced->insn);
  struct lc_loop_activity activity = {time.samples, time.seconds, time.callee_seconds,
                                      .misses = NAN};
  const struct lc_cfg *cfg = match->code->cfg;
  activity.trip_count = iterations_per_entry(profile, cfg, loop);
  activity.errors = lc_iteration_errors_of(profile, cfg, loop);
  activity.iterations = lc_iterations_if_sure(lc_weighed_iterations(profile, cfg, loop) *
                                                  lc_weight_scale(profile, cfg, loop),
                                              activity.errors);
  activity.body_branches = lc_body_branches_of(profile, match->code, loop, arena);
  LC_SCRATCH(scratch);
  if (activity.samples || activity.body_branches.count)
    activity.misses = lc_body_branch_misses(&activity.body_branches,
                                            lc_body_branch_odds(profile, match, loop, &scratch),
                                            match->code, loop);
  return activity;
}
