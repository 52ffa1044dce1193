// Which library holds a function is not known, so any call that leaves the module may lead to any.
#include "triage/calls.h"

#include "base/text.h"

// This is 0 if the module has no such function, or it has no such samples.
static double seconds_outside_loops(const struct lc_timed_run *run, const char *function) {
  LC_EACH (overhead, run->overheads)
    if (!overhead->is_module && lc_text_equal(overhead->name, function))
      return overhead->seconds;
  return 0;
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
                    const struct lc_source_loop_result *partner, const struct lc_timed_run *run,
                    const struct lc_overhead *overhead) {
  LC_SCRATCH(scratch);
  struct lc_strings own = callees_of(loop, &scratch), other = callees_of(partner, &scratch);
  LC_EACH (callee, own)
    if (!lc_strings_contain(&other, *callee) &&
        (overhead->is_module ? !seconds_outside_loops(run, *callee)
                             : lc_text_equal(*callee, overhead->name)))
      return true;
  return false;
}

// Per run, with its loops.
static double seconds_in_function(const struct lc_variant *variant, const char *name) {
  double seconds = 0;
  LC_EACH (run, variant->runs) {
    seconds += seconds_outside_loops(run, name);
    for (size_t i = 0; i < variant->attribution.nodes.count; i++)
      if (run->loop_seconds[i] &&
          lc_text_equal(variant->attribution.nodes.items[i].loop->function, name))
        seconds += run->loop_seconds[i];
  }
  return seconds / variant->runs.count;
}

// Per run. Without call chains it may be all the time in libraries.
static double seconds_in_libraries(const struct lc_variant *variant,
                                   const struct lc_source_loop_result *loop) {
  if (variant->profile.has_call_chains)
    return loop->profile.callee_seconds;
  double seconds = 0;
  LC_EACH (run, variant->runs)
    LC_EACH (overhead, run->overheads)
      seconds += overhead->is_module ? overhead->seconds : 0;
  return seconds / variant->runs.count;
}

static bool has_loops(const struct lc_variant *variant, const char *function) {
  LC_EACH (node, variant->attribution.nodes)
    if (lc_text_equal(node->loop->function, function))
      return true;
  return false;
}

struct lc_common_calls lc_common_calls_of(const struct lc_variant *base,
                                          const struct lc_variant *new,
                                          const struct lc_source_loop_result *loop,
                                          const struct lc_source_loop_result *partner,
                                          struct lc_arena *arena) {
  struct lc_common_calls calls = {.leaf_losses = LC_NEW(arena, double, base->runs.count)};
  struct lc_strings own = callees_of(loop, arena), other = callees_of(partner, arena);
  bool may_leave = false;
  LC_EACH (callee, own) {
    if (!lc_strings_contain(&other, *callee))
      continue;
    double inside = seconds_in_function(base, *callee);
    calls.seconds += inside;
    may_leave |= !inside;
    if (!has_loops(base, *callee))
      for (size_t round = 0; round < base->runs.count; round++)
        calls.leaf_losses[round] += seconds_outside_loops(&new->runs.items[round], *callee) -
                                    seconds_outside_loops(&base->runs.items[round], *callee);
  }
  if (may_leave)
    calls.seconds += seconds_in_libraries(base, loop);
  return calls;
}
