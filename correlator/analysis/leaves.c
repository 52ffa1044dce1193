#include "analysis/leaves.h"

#include "base/indices.h"
#include "base/text.h"

#include <math.h>

// Of a recursive function's time. A loop that takes less only starts the recursion.
static const double min_caller_share = 0.01;

// Of the run. If the module has less, libraries run long enough to be the callers.
static const double min_own_share = 0.9;

static void add_called_by(const struct lc_result *result, uint32_t function,
                          struct lc_indices *leaves, struct lc_arena *arena) {
  LC_EACH (callee, result->functions.items[function].callees)
    if (!result->functions.items[*callee].has_loops)
      lc_indices_add_new(leaves, *callee, arena);
}

static void add_reached(const struct lc_result *result, struct lc_indices *leaves,
                        struct lc_arena *arena) {
  for (size_t at = 0; at < leaves->count; at++)
    add_called_by(result, leaves->items[at], leaves, arena);
}

static bool only_starts(const struct lc_result *result, const struct lc_source_loop_result *loop,
                        uint32_t leaf) {
  if (loop->profile.seconds >=
      min_caller_share * result->functions.items[leaf].whole.profile.seconds)
    return false;
  LC_SCRATCH(scratch);
  struct lc_indices reached = {0};
  add_called_by(result, leaf, &reached, &scratch);
  add_reached(result, &reached, &scratch);
  return lc_indices_contain(&reached, leaf);
}

bool lc_loop_calls(const struct lc_source_loop_result *loop, const char *name) {
  LC_EACH (binary_loop, loop->loops)
    LC_EACH (call, (*binary_loop)->cost.calls)
      if (call->counts && lc_text_equal(call->name, name))
        return true;
  return false;
}

struct lc_indices lc_leaves_of(const struct lc_result *result,
                               const struct lc_source_loop_result *loop, struct lc_arena *arena) {
  const struct lc_function_result *functions = result->functions.items;
  struct lc_indices reached = {0}, leaves = {0};
  if (loop->function_index >= result->functions.count)
    return leaves;
  LC_EACH (callee, functions[loop->function_index].callees)
    if (!functions[*callee].has_loops && lc_loop_calls(loop, functions[*callee].whole.function))
      LC_PUSH(arena, &reached, *callee);
  add_reached(result, &reached, arena);
  LC_EACH (leaf, reached)
    if (!only_starts(result, loop, *leaf))
      LC_PUSH(arena, &leaves, *leaf);
  return leaves;
}

// What other code calls. Beside a loop with samples, code without any does not count. A loop around
// a long callee may have none.
static struct lc_indices called_by_others(const struct lc_result *result,
                                          const struct lc_source_loop_result *loop,
                                          const struct lc_indices *leaves, struct lc_arena *arena) {
  struct lc_indices called = {0};
  LC_EACH (function, result->functions) {
    uint32_t index = function->whole.function_index;
    if ((function->whole.profile.samples || !loop->profile.samples) &&
        index != loop->function_index && !lc_indices_contain(leaves, index))
      LC_EACH (callee, function->callees)
        LC_PUSH(arena, &called, *callee);
  }
  LC_EACH (other, result->source_loops) {
    if (*other == loop || (!(*other)->profile.samples && loop->profile.samples))
      continue;
    struct lc_indices reached = lc_leaves_of(result, *other, arena);
    LC_EACH (leaf, reached)
      LC_PUSH(arena, &called, *leaf);
  }
  return called;
}

// A loop that calls through a pointer may reach any leaf, and so may a library.
static bool has_unknown_callers(const struct lc_result *result) {
  LC_EACH (loop, result->source_loops)
    if ((*loop)->profile.samples && lc_loop_calls(*loop, NULL))
      return true;
  return result->module->profiled->seconds < min_own_share * result->module->profile->seconds;
}

double lc_leaf_seconds_of(const struct lc_result *result,
                          const struct lc_source_loop_result *loop) {
  LC_SCRATCH(scratch);
  struct lc_indices leaves = lc_leaves_of(result, loop, &scratch);
  double seconds = 0;
  LC_EACH (leaf, leaves)
    seconds += result->functions.items[*leaf].whole.profile.seconds;
  if (seconds == 0)
    return 0;
  // A loop that makes the calls has samples of its own, in some proportion.
  if (loop->profile.seconds < min_caller_share * seconds && has_unknown_callers(result))
    return NAN;
  struct lc_indices shared = called_by_others(result, loop, &leaves, &scratch);
  LC_EACH (leaf, shared)
    if (result->functions.items[*leaf].whole.profile.samples && lc_indices_contain(&leaves, *leaf))
      return NAN;
  return seconds;
}
