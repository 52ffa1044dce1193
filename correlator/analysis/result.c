#include "analysis/result.h"

#include "advice/advice.h"
#include "base/text.h"

#include <math.h>

void lc_ranges_extend(struct lc_ranges *ranges, const struct lc_image *image,
                      const struct lc_insn *insn, struct lc_arena *arena) {
  uint64_t start = lc_image_shown_address(image, insn->address);
  if (!ranges->count || LC_LAST(*ranges).end != start)
    LC_PUSH(arena, ranges, {start, start});
  LC_LAST(*ranges).end += insn->brief.length;
}

struct lc_findings lc_findings_of_loops(const struct lc_loop_results *loops,
                                        struct lc_arena *arena) {
  struct lc_findings all = {0}, distinct = {0};
  LC_EACH (loop, *loops)
    if ((*loop)->detail)
      LC_EACH (finding, (*loop)->detail->findings)
        LC_PUSH(arena, &all, *finding);
  LC_SORT(all, lc_finding_compare);
  struct lc_strings kinds = {0};
  enum { EXACT, BOUND, UNPRICED };
  for (int group = EXACT; group <= UNPRICED; group++)
    LC_EACH (finding, all)
      if (group == (isnan(finding->gain) ? UNPRICED : finding->is_upper_bound) &&
          !lc_strings_contain(&kinds, finding->kind)) {
        LC_PUSH(arena, &kinds, finding->kind);
        LC_PUSH(arena, &distinct, *finding);
      }
  return distinct;
}

bool lc_cost_is_partial(const struct lc_cost_result *cost) {
  LC_EACH (call, cost->calls)
    if (call->counts)
      return true;
  return cost->unmodelled.count;
}

void lc_iteration_work_add(struct lc_iteration_work *work, const struct lc_metrics *metrics,
                           double runs) {
  work->flop += runs * metrics->flop;
  work->flop_as_double += runs * metrics->flop_as_double;
  work->bytes += runs * (metrics->bytes_loaded + metrics->bytes_stored);
}

const struct lc_loop_result *lc_widest_main(const struct lc_source_loop_result *source_loop) {
  const struct lc_loop_result *main = NULL;
  LC_EACH (loop, source_loop->loops)
    if ((*loop)->roles & LC_ROLE_MAIN && (!main || (*loop)->shape.factor > main->shape.factor))
      main = *loop;
  return main;
}

double lc_share_left_by_overlap(const struct lc_source_loop_result *source_loop) {
  double least = INFINITY;
  bool is_recurrence = false;
  LC_EACH (loop, source_loop->loops) {
    const struct lc_cost_result *cost = &(*loop)->cost;
    if ((*loop)->shape.factor && cost->cycles / (*loop)->shape.factor < least) {
      least = cost->cycles / (*loop)->shape.factor;
      is_recurrence = (*loop)->is_innermost && cost->bottleneck == LC_BOTTLENECK_DEPENDENCY;
    }
  }
  return is_recurrence ? fmin(source_loop->cycles_per_iteration / least, 1) : 1;
}

void lc_result_deinit(struct lc_result *result) {
  lc_arena_deinit(&result->arena);
  *result = (struct lc_result){0};
}

double lc_cycles_to_account_for(const struct lc_source_loop_profile *profile,
                                const struct lc_account *account) {
  enum { WIDEST_INTERVAL = 5 }; // its high end over its low one
  if (profile->samples < LC_MIN_MEASURED_SAMPLES ||
      profile->measured_interval.high > WIDEST_INTERVAL * profile->measured_interval.low)
    return NAN;
  const struct lc_joint_time *joint = &profile->joint;
  return joint->loop_count
             ? lc_account_in_run(account) * joint->measured_cycles / joint->account_cycles
             : profile->measured_cycles;
}
