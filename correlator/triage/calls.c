// Which library holds a function is not known, so any call that leaves the module may lead to any.
#include "triage/calls.h"

#include "analysis/leaves.h"
#include "base/indices.h"
#include "base/text.h"

#include <math.h>

// This is 0 if the module has no such function, or it has no such samples.
static double seconds_outside_loops(const struct lc_timed_run *run, const char *function) {
  LC_EACH (overhead, run->overheads)
    if (!overhead->is_module && lc_text_equal(overhead->name, function))
      return overhead->seconds;
  return 0;
}

// Those that it calls itself, and the leaves beyond them that have samples.
static struct lc_strings callees_of(struct lc_placed_loop placed, struct lc_arena *arena) {
  const struct lc_result *result = &placed.variant->result;
  struct lc_strings callees = {0};
  if (placed.loop->library_call)
    LC_PUSH(arena, &callees, placed.loop->library_call);
  LC_EACH (binary, placed.loop->loops)
    LC_EACH (call, (*binary)->cost.calls)
      if (call->name && call->counts && !lc_strings_contain(&callees, call->name))
        LC_PUSH(arena, &callees, call->name);
  struct lc_indices leaves = lc_leaves_of(result, placed.loop, arena);
  LC_EACH (leaf, leaves) {
    const struct lc_source_loop_result *whole = &result->functions.items[*leaf].whole;
    if (whole->profile.samples && !lc_strings_contain(&callees, whole->function))
      LC_PUSH(arena, &callees, whole->function);
  }
  return callees;
}

bool lc_calls_alone(struct lc_placed_loop loop, struct lc_placed_loop partner,
                    const struct lc_timed_run *run, const struct lc_overhead *overhead) {
  LC_SCRATCH(scratch);
  struct lc_strings own = callees_of(loop, &scratch);
  struct lc_strings other = callees_of(partner, &scratch);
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

// LC_NO_INDEX if the loop has no leaf of that name.
static uint32_t leaf_named(struct lc_placed_loop placed, const char *name) {
  LC_SCRATCH(scratch);
  struct lc_indices leaves = lc_leaves_of(&placed.variant->result, placed.loop, &scratch);
  LC_EACH (leaf, leaves)
    if (lc_text_equal(placed.variant->result.functions.items[*leaf].whole.function, name))
      return *leaf;
  return LC_NO_INDEX;
}

static void add_leaf_loss(struct lc_placed_loop base, struct lc_placed_loop new, const char *name,
                          double *losses) {
  uint32_t before = leaf_named(base, name), after = leaf_named(new, name);
  if (before == LC_NO_INDEX || after == LC_NO_INDEX)
    return;
  for (size_t round = 0; round < base.variant->runs.count; round++)
    losses[round] += new.variant->runs.items[round].function_seconds[after] -
                     base.variant->runs.items[round].function_seconds[before];
}

// LC_NO_INDEX unless the loop's function calls one of that name, which has loops.
static uint32_t callee_with_loops(struct lc_placed_loop placed, const char *name) {
  const struct lc_function_result *functions = placed.variant->result.functions.items;
  if (placed.loop->function_index != LC_NO_INDEX)
    LC_EACH (callee, functions[placed.loop->function_index].callees)
      if (functions[*callee].has_loops && lc_text_equal(functions[*callee].whole.function, name))
        return *callee;
  return LC_NO_INDEX;
}

static bool has_other_caller(struct lc_placed_loop placed, uint32_t callee) {
  const struct lc_result *result = &placed.variant->result;
  LC_EACH (function, result->functions)
    if (function->whole.profile.samples && lc_indices_contain(&function->callees, callee) &&
        function->whole.function_index != placed.loop->function_index)
      return true;
  LC_EACH (other, result->source_loops)
    if (*other != placed.loop && (*other)->profile.samples &&
        lc_loop_calls(*other, result->functions.items[callee].whole.function))
      return true;
  return false;
}

bool lc_owns_leaves(struct lc_placed_loop base, struct lc_placed_loop new) {
  return lc_leaf_seconds_of(&base.variant->result, base.loop) +
             lc_leaf_seconds_of(&new.variant->result, new.loop) >
         0;
}

struct lc_common_calls lc_common_calls_of(struct lc_placed_loop base, struct lc_placed_loop new,
                                          struct lc_arena *arena) {
  struct lc_common_calls calls = {.leaf_losses = LC_NEW(arena, double, base.variant->runs.count)};
  struct lc_strings own = callees_of(base, arena), other = callees_of(new, arena);
  bool may_leave = false;
  LC_EACH (callee, own) {
    if (!lc_strings_contain(&other, *callee))
      continue;
    double inside = seconds_in_function(base.variant, *callee);
    calls.seconds += inside;
    may_leave |= !inside;
    add_leaf_loss(base, new, *callee, calls.leaf_losses);
    uint32_t with_loops = callee_with_loops(new, *callee);
    if (with_loops == LC_NO_INDEX && callee_with_loops(base, *callee) == LC_NO_INDEX)
      continue;
    for (size_t round = 0; round < base.variant->runs.count; round++)
      calls.leaf_losses[round] += loss_outside_loops(base.variant, new.variant, round, *callee);
    if (with_loops != LC_NO_INDEX && inside > 0) {
      calls.shares_callee |= has_other_caller(new, with_loops);
      calls.has_callee_with_loops = true;
    }
  }
  if (may_leave)
    calls.seconds += seconds_in_libraries(base.variant, base.loop);
  return calls;
}
