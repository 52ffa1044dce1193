// Which library holds a function is not known, so any call that leaves the module may lead to any.
#include "experiment/timing/calls.h"

#include "base/text.h"

static bool is_function_of(const struct lc_timed_run *lap, const char *name) {
  LC_EACH (overhead, lap->overheads)
    if (!overhead->is_module && lc_text_equal(overhead->name, name))
      return true;
  return false;
}

static struct lc_strings callees_of(const struct lc_source_loop_result *loop,
                                    struct lc_arena *arena) {
  struct lc_strings callees = {0};
  if (loop->library_call)
    LC_PUSH(arena, &callees, loop->library_call);
  LC_EACH (binary, loop->loops)
    LC_EACH (call, (*binary)->cost.calls)
      if (call->name && call->counts && !lc_strings_contain(&callees, call->name))
        LC_PUSH(arena, &callees, call->name);
  return callees;
}

bool lc_calls_alone(const struct lc_source_loop_result *loop,
                    const struct lc_source_loop_result *partner, const struct lc_timed_run *lap,
                    const struct lc_overhead *overhead) {
  LC_SCRATCH(scratch);
  struct lc_strings own = callees_of(loop, &scratch), other = callees_of(partner, &scratch);
  LC_EACH (callee, own)
    if (!lc_strings_contain(&other, *callee) &&
        (overhead->is_module ? !is_function_of(lap, *callee)
                             : lc_text_equal(*callee, overhead->name)))
      return true;
  return false;
}

static double seconds_outside_loops(const struct lc_timed_run *lap, const char *function) {
  LC_EACH (overhead, lap->overheads)
    if (!overhead->is_module && lc_text_equal(overhead->name, function))
      return overhead->seconds;
  return 0;
}

// Per run, with its loops.
static double seconds_in_function(const struct lc_variant *build, const char *name) {
  double seconds = 0;
  LC_EACH (lap, build->laps) {
    seconds += seconds_outside_loops(lap, name);
    for (size_t i = 0; i < build->sheet.accounts.count; i++)
      if (lap->loop_seconds[i] &&
          lc_text_equal(build->sheet.accounts.items[i].loop->function, name))
        seconds += lap->loop_seconds[i];
  }
  return seconds / build->laps.count;
}

// Per run. Without call chains it may be all the time in libraries.
static double seconds_in_libraries(const struct lc_variant *build,
                                   const struct lc_source_loop_result *loop) {
  if (build->profile.has_call_chains)
    return loop->profile.callee_seconds;
  double seconds = 0;
  LC_EACH (lap, build->laps)
    LC_EACH (overhead, lap->overheads)
      seconds += overhead->is_module ? overhead->seconds : 0;
  return seconds / build->laps.count;
}

double lc_common_call_seconds(const struct lc_variant *build,
                              const struct lc_source_loop_result *loop,
                              const struct lc_source_loop_result *partner) {
  LC_SCRATCH(scratch);
  struct lc_strings own = callees_of(loop, &scratch), other = callees_of(partner, &scratch);
  double seconds = 0;
  bool may_leave = false;
  LC_EACH (callee, own)
    if (lc_strings_contain(&other, *callee)) {
      double inside = seconds_in_function(build, *callee);
      seconds += inside;
      may_leave |= !inside;
    }
  return seconds + (may_leave ? seconds_in_libraries(build, loop) : 0);
}

static bool has_loops(const struct lc_variant *build, const char *function) {
  LC_EACH (account, build->sheet.accounts)
    if (lc_text_equal(account->loop->function, function))
      return true;
  return false;
}

void lc_add_helper_losses(const struct lc_variant *base, const struct lc_variant *new,
                          const struct lc_source_loop_result *loop,
                          const struct lc_source_loop_result *partner, double *losses) {
  LC_SCRATCH(scratch);
  struct lc_strings own = callees_of(loop, &scratch), other = callees_of(partner, &scratch);
  LC_EACH (callee, own)
    if (lc_strings_contain(&other, *callee) && !has_loops(base, *callee))
      for (size_t round = 0; round < base->laps.count; round++)
        losses[round] += seconds_outside_loops(&new->laps.items[round], *callee) -
                         seconds_outside_loops(&base->laps.items[round], *callee);
}
