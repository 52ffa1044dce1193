// Each path is modelled as if it ran every time, and the loop costs their weighted mean. A profile
// gives the weights. Without one, nothing says which way the data takes, so the paths weigh the
// same, except that an error path weighs nothing, and nor does one that skips an inner loop's
// memset.
#include "cost/loop_cost.h"

#include "base/assert.h"
#include "cost/alignment.h"
#include "cost/error_paths.h"
#include "image/listing.h"

#include <math.h>

// Of two that are equally near the mean, the slower has more to tell.
static bool is_more_typical(const struct lc_loop_cost *loop_cost, size_t a, size_t b) {
  if (loop_cost->weights[a] != loop_cost->weights[b])
    return loop_cost->weights[a] > loop_cost->weights[b];
  double target = loop_cost->cycles * 1.0001;
  return fabs(loop_cost->timings[a].cycles - target) < fabs(loop_cost->timings[b].cycles - target);
}

void lc_loop_cost_clear(struct lc_loop_cost *loop_cost, size_t room, struct lc_arena *arena) {
  loop_cost->paths.items = LC_NEW(arena, struct lc_path, room);
  loop_cost->paths.count = 0;
  loop_cost->paths.capacity = room;
  loop_cost->timings = LC_NEW(arena, struct lc_timing, room);
  loop_cost->is_error_path = LC_NEW(arena, bool, room);
  loop_cost->weights = LC_NEW(arena, double, room);
}

void lc_loop_cost_average(struct lc_loop_cost *loop_cost) {
  double total_weight = 0;
  loop_cost->cycles = 0;
  for (size_t path = 0; path < loop_cost->paths.count; path++) {
    loop_cost->cycles += loop_cost->weights[path] * loop_cost->timings[path].cycles;
    total_weight += loop_cost->weights[path];
  }
  LC_ASSERT(fabs(total_weight - 1) < 1e-6);
  loop_cost->typical = 0;
  for (size_t path = 0; path < loop_cost->paths.count; path++)
    if (is_more_typical(loop_cost, path, loop_cost->typical))
      loop_cost->typical = path;
}

// If every path has an error block, they are no exception after all.
static bool *find_error_paths(const struct lc_paths *paths, const bool *is_error_block,
                              struct lc_arena *arena) {
  bool *is_error_path = LC_NEW(arena, bool, paths->count);
  size_t count = 0;
  for (size_t path = 0; is_error_block && path < paths->count; path++) {
    LC_EACH (block, paths->items[path].blocks)
      is_error_path[path] |= is_error_block[*block];
    count += is_error_path[path];
  }
  return count < paths->count ? is_error_path : LC_NEW(arena, bool, paths->count);
}

static bool is_of_replaced_loop(const struct lc_match *match, const struct lc_trace_insn *traced) {
  const struct lc_instance *owner = lc_match_instance_of(match, traced->insn);
  return owner && owner->fate == LC_FATE_LIBCALL;
}

unsigned lc_replaced_loops_run(const struct lc_match *match, const struct lc_trace *trace) {
  unsigned count = 0;
  LC_EACH (traced, *trace)
    count += (traced->callee || traced->insn->repeat_count) && is_of_replaced_loop(match, traced);
  return count;
}

// A loop that became a call of memset keeps its test for a trip count of 0.
static bool tests_replaced_loop(const struct lc_match *match, const struct lc_trace *trace) {
  LC_EACH (traced, *trace)
    if (traced->insn->brief.control == LC_CONTROL_BRANCH && is_of_replaced_loop(match, traced))
      return true;
  return false;
}

static double *equal_weights(const struct lc_loop_cost *loop_cost, const struct lc_match *match) {
  const struct lc_paths *paths = &loop_cost->paths;
  double *weights = LC_NEW(match->arena, double, paths->count), count = 0;
  unsigned most = 0;
  for (size_t path = 0; path < paths->count; path++)
    if (!loop_cost->is_error_path[path])
      most = LC_MAX(most, lc_replaced_loops_run(match, &paths->items[path].trace));
  for (size_t path = 0; path < paths->count; path++) {
    const struct lc_trace *trace = &paths->items[path].trace;
    bool skips =
        most && lc_replaced_loops_run(match, trace) < most && tests_replaced_loop(match, trace);
    weights[path] = !loop_cost->is_error_path[path] && !skips;
    count += weights[path];
  }
  for (size_t path = 0; path < paths->count; path++)
    weights[path] /= count;
  return weights;
}

struct lc_loop_cost lc_loop_cost_of(struct lc_model *model, const struct lc_match *match,
                                    uint32_t loop, const struct lc_profile_module *profile,
                                    bool skips_insn_ports) {
  LC_SCRATCH(scratch);
  struct lc_loop_cost loop_cost = {0};
  struct lc_arena *arena = match->arena;
  const struct lc_binary_loop *binary_loop = &match->binary_loops[loop];
  if (profile)
    loop_cost.activity = lc_loop_activity_of(profile, match, loop, arena);
  const bool *is_error_block = lc_error_blocks_of(match->code, &binary_loop->body, &scratch);
  bool has_run = loop_cost.activity.samples || loop_cost.activity.body_branches.count;
  const double *odds = NULL;
  if (has_run)
    odds = lc_body_branch_odds(profile, match, loop, &scratch);
  else if (is_error_block)
    odds = lc_odds_without_errors(match->code->cfg, is_error_block, &scratch);

  loop_cost.paths =
      lc_body_paths(&binary_loop->body, match->flow, binary_loop->shape.factor != 1, odds, arena);
  if (profile)
    lc_paths_observe_alignment(&loop_cost.paths, profile, binary_loop->cfg_loop->address);
  loop_cost.is_error_path = find_error_paths(&loop_cost.paths, is_error_block, arena);
  if (has_run && odds)
    loop_cost.weights = lc_path_weights(odds, match, loop, &loop_cost.paths, arena);
  loop_cost.has_profile_weights = loop_cost.weights;
  if (!loop_cost.has_profile_weights)
    loop_cost.weights = equal_weights(&loop_cost, match);
  loop_cost.timings = LC_NEW(arena, struct lc_timing, loop_cost.paths.count);
  struct lc_model_options options = {.ignores_placement = !lc_image_has_layout(match->code->image),
                                     .skips_insn_ports = skips_insn_ports};
  for (size_t path = 0; path < loop_cost.paths.count; path++)
    loop_cost.timings[path] =
        lc_model_loop_with(model, &loop_cost.paths.items[path].trace, options, arena);
  lc_loop_cost_average(&loop_cost);
  return loop_cost;
}
