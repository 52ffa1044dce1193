// Which library holds a function is not known, so any call that leaves the module may lead to any.
#include "triage/calls.h"

#include "base/indices.h"
#include "base/text.h"

#include <math.h>

// A loop that makes all the calls of a recursive function takes at least this share of its time.
// Otherwise the loop only starts the recursion, and the function answers for itself.
static const double min_caller_share = 0.01;

// This is 0 if the module has no such function, or it has no such samples.
static double seconds_outside_loops(const struct lc_timed_run *run, const char *function) {
  LC_EACH (overhead, run->overheads)
    if (!overhead->is_module && lc_text_equal(overhead->name, function))
      return overhead->seconds;
  return 0;
}

static struct lc_strings direct_callees_of(const struct lc_source_loop_result *loop,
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

static void add_leaves_called_by(const struct lc_function_result *function,
                                 const struct lc_result *result, struct lc_indices *leaves,
                                 struct lc_arena *arena) {
  LC_EACH (callee, function->callees)
    if (!result->functions.items[*callee].has_loops)
      lc_indices_add_new(leaves, *callee, arena);
}

static bool is_recursive(const struct lc_result *result, uint32_t function) {
  LC_SCRATCH(scratch);
  struct lc_indices reached = {0};
  add_leaves_called_by(&result->functions.items[function], result, &reached, &scratch);
  for (size_t at = 0; at < reached.count; at++)
    add_leaves_called_by(&result->functions.items[reached.items[at]], result, &reached, &scratch);
  return lc_indices_contain(&reached, function);
}

struct lc_indices lc_leaves_of(const struct lc_result *result,
                               const struct lc_source_loop_result *loop, struct lc_arena *arena) {
  const struct lc_function_result *functions = result->functions.items;
  struct lc_strings direct = direct_callees_of(loop, arena);
  struct lc_indices leaves = {0};
  if (!direct.count || loop->function_index == LC_NO_INDEX)
    return leaves;
  LC_EACH (callee, functions[loop->function_index].callees)
    if (!functions[*callee].has_loops &&
        lc_strings_contain(&direct, functions[*callee].whole.function))
      LC_PUSH(arena, &leaves, *callee);
  for (size_t at = 0; at < leaves.count; at++)
    add_leaves_called_by(&functions[leaves.items[at]], result, &leaves, arena);
  return leaves;
}

// Those that it calls itself, and the leaves beyond them that have samples.
static struct lc_strings callees_of(const struct lc_variant *variant,
                                    const struct lc_source_loop_result *loop,
                                    struct lc_arena *arena) {
  struct lc_strings callees = direct_callees_of(loop, arena);
  struct lc_indices leaves = lc_leaves_of(&variant->result, loop, arena);
  LC_EACH (leaf, leaves) {
    const struct lc_source_loop_result *whole = &variant->result.functions.items[*leaf].whole;
    if (whole->profile.samples && !lc_strings_contain(&callees, whole->function))
      LC_PUSH(arena, &callees, whole->function);
  }
  return callees;
}

bool lc_calls_alone(struct lc_placed_loop loop, struct lc_placed_loop partner,
                    const struct lc_timed_run *run, const struct lc_overhead *overhead) {
  LC_SCRATCH(scratch);
  struct lc_strings own = callees_of(loop.variant, loop.loop, &scratch);
  struct lc_strings other = callees_of(partner.variant, partner.loop, &scratch);
  LC_EACH (callee, own)
    if (!lc_strings_contain(&other, *callee) &&
        (overhead->is_module ? !seconds_outside_loops(run, *callee)
                             : lc_text_equal(*callee, overhead->name)))
      return true;
  return false;
}

static double seconds_in_loops(const struct lc_variant *variant, size_t round, const char *name) {
  const double *loop_seconds = variant->runs.items[round].loop_seconds;
  double seconds = 0;
  for (size_t i = 0; i < variant->attribution.nodes.count; i++)
    if (loop_seconds[i] && lc_text_equal(variant->attribution.nodes.items[i].loop->function, name))
      seconds += loop_seconds[i];
  return seconds;
}

// Per run, with its loops.
static double seconds_in_function(const struct lc_variant *variant, const char *name) {
  double seconds = 0;
  for (size_t round = 0; round < variant->runs.count; round++)
    seconds += seconds_outside_loops(&variant->runs.items[round], name) +
               seconds_in_loops(variant, round, name);
  return seconds / variant->runs.count;
}

// What a function lost outside its loops, as in its prologue. Its loops answer for their own loss,
// and time that only moved out of them is none.
static double loss_outside_loops(const struct lc_variant *base, const struct lc_variant *new,
                                 size_t round, const char *name) {
  double outside = seconds_outside_loops(&new->runs.items[round], name) -
                   seconds_outside_loops(&base->runs.items[round], name);
  double whole = outside + seconds_in_loops(new, round, name) - seconds_in_loops(base, round, name);
  return outside > 0 ? fmax(0, fmin(outside, whole)) : fmin(0, fmax(outside, whole));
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

// The leaves, and the functions with loops that it calls itself.
static struct lc_indices functions_called_by(const struct lc_result *result,
                                             const struct lc_source_loop_result *loop,
                                             struct lc_arena *arena) {
  struct lc_indices called = lc_leaves_of(result, loop, arena);
  struct lc_strings direct = direct_callees_of(loop, arena);
  if (direct.count && loop->function_index != LC_NO_INDEX)
    LC_EACH (callee, result->functions.items[loop->function_index].callees)
      if (lc_strings_contain(&direct, result->functions.items[*callee].whole.function))
        lc_indices_add_new(&called, *callee, arena);
  return called;
}

static bool only_starts_recursion(const struct lc_variant *variant,
                                  const struct lc_source_loop_result *loop,
                                  const struct lc_indices *leaves, const char *name) {
  LC_EACH (leaf, *leaves) {
    const struct lc_function_result *function = &variant->result.functions.items[*leaf];
    if (lc_text_equal(function->whole.function, name) && is_recursive(&variant->result, *leaf))
      return loop->profile.seconds < min_caller_share * function->whole.profile.seconds;
  }
  return false;
}

// Whether no other code with samples calls one of the leaves that have samples.
static bool is_sole_caller(const struct lc_result *result, const struct lc_source_loop_result *loop,
                           const struct lc_indices *leaves) {
  LC_SCRATCH(scratch);
  struct lc_indices others = {0};
  LC_EACH (function, result->functions)
    if (function->whole.profile.samples && function->whole.function_index != loop->function_index &&
        !lc_indices_contain(leaves, function->whole.function_index))
      LC_EACH (callee, function->callees)
        LC_PUSH(&scratch, &others, *callee);
  LC_EACH (other, result->source_loops) {
    if (*other == loop || !(*other)->profile.samples)
      continue;
    struct lc_indices reached = functions_called_by(result, *other, &scratch);
    LC_EACH (leaf, reached)
      LC_PUSH(&scratch, &others, *leaf);
  }
  LC_EACH (leaf, others)
    if (result->functions.items[*leaf].whole.profile.samples && lc_indices_contain(leaves, *leaf))
      return false;
  return true;
}

struct lc_common_calls lc_common_calls_of(struct lc_placed_loop base, struct lc_placed_loop new,
                                          struct lc_arena *arena) {
  size_t rounds = base.variant->runs.count;
  struct lc_common_calls calls = {.leaf_losses = LC_NEW(arena, double, rounds)};
  struct lc_strings own = callees_of(base.variant, base.loop, arena);
  struct lc_strings other = callees_of(new.variant, new.loop, arena);
  struct lc_indices leaves = functions_called_by(&new.variant->result, new.loop, arena);
  bool may_leave = false;
  LC_EACH (callee, own) {
    if (!lc_strings_contain(&other, *callee))
      continue;
    double inside = seconds_in_function(base.variant, *callee);
    calls.seconds += inside;
    may_leave |= !inside;
    if (only_starts_recursion(new.variant, new.loop, &leaves, *callee))
      continue;
    for (size_t round = 0; round < rounds; round++)
      calls.leaf_losses[round] += loss_outside_loops(base.variant, new.variant, round, *callee);
  }
  if (may_leave)
    calls.seconds += seconds_in_libraries(base.variant, base.loop);
  calls.owns_leaves = leaves.count && is_sole_caller(&new.variant->result, new.loop, &leaves);
  return calls;
}
