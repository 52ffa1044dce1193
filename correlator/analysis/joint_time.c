// A sample falls on the oldest instruction that has not retired. While that one waits, the core
// runs up to a reorder buffer of later ones, which then retire at once. So a loop whose whole entry
// fits into that buffer trades time with the loop around it, and only their sum is measured.
//
// Take rows of 27 elements. Samples may give an element 2.7 cycles and the rest of a row 26, where
// the accounts have 3.2 and 11. Each looks wrong, yet a row takes 99 cycles and 97 are accounted
// for. The same holds for a loop and a function of the math library that it calls.
#include "analysis/joint_time.h"

#include <math.h>

struct node {
  struct lc_source_loop_result *loop; // NULL unless it has an account and its iterations are known
  struct node *parent;
  double insns; // over the whole run, with those of the loops inside it
  // Of the loops that it is the outermost of, over the whole run.
  unsigned loop_count;
  bool has_calls;
  double measured_cycles, account_cycles;
};

uint32_t lc_instance_around(const struct lc_match *match, uint32_t instance) {
  const struct lc_loop *loops = match->code->cfg->loops.items, *outermost = NULL;
  LC_EACH (loop, match->instances.items[instance]->loops)
    if (!outermost || loops[*loop].depth < outermost->depth)
      outermost = &loops[*loop];
  if (!outermost || outermost->parent == LC_NO_INDEX)
    return LC_NO_INDEX;
  const struct lc_instance *around = match->binary_loops[outermost->parent].instance;
  return around ? around->index : LC_NO_INDEX;
}

static bool has_totals(const struct lc_source_loop_result *loop) {
  return loop && !isnan(loop->account.cycles) && loop->profile.trips.iterations > 0;
}

static bool is_short(const struct node *node, const struct lc_cpu *cpu) {
  return node->insns / node->loop->profile.trips.entries <=
         cpu->machine.windows[LC_WINDOW_REORDER_BUFFER];
}

static struct node *outermost_of(struct node *node, const struct lc_cpu *cpu) {
  while (node->parent && node->parent->loop && is_short(node, cpu))
    node = node->parent;
  return node;
}

static struct node *nodes_of(const struct lc_match *match,
                             struct lc_source_loop_result *const *loops, struct lc_arena *arena) {
  size_t count = match->instances.count;
  struct node *nodes = LC_NEW(arena, struct node, count);
  for (uint32_t at = 0; at < count; at++) {
    uint32_t around = lc_instance_around(match, at);
    nodes[at].loop = has_totals(loops[at]) ? loops[at] : NULL;
    nodes[at].parent = around == LC_NO_INDEX ? NULL : &nodes[around];
  }
  for (size_t at = 0; at < count; at++)
    for (struct node *around = &nodes[at]; nodes[at].loop && around; around = around->parent)
      around->insns += loops[at]->insns_per_iteration * loops[at]->profile.trips.iterations;
  return nodes;
}

void lc_add_joint_times(const struct lc_match *match, struct lc_source_loop_result *const *loops,
                        const struct lc_cpu *cpu) {
  LC_SCRATCH(scratch);
  size_t count = match->instances.count;
  struct node *nodes = nodes_of(match, loops, &scratch);
  for (struct node *node = nodes; node < nodes + count; node++) {
    if (!node->loop)
      continue;
    const struct lc_source_loop_profile *profile = &node->loop->profile;
    struct node *outermost = outermost_of(node, cpu);
    outermost->loop_count++;
    outermost->has_calls |= node->loop->account.calls > 0;
    // A loop that no sample fell on has no measured cycles.
    outermost->measured_cycles +=
        (fmax(profile->measured_cycles, 0) + profile->callee_cycles) * profile->trips.iterations;
    outermost->account_cycles +=
        lc_account_in_run(&node->loop->account) * profile->trips.iterations;
  }
  for (struct node *node = nodes; node < nodes + count; node++) {
    if (!node->loop)
      continue;
    const struct node *outermost = outermost_of(node, cpu);
    if ((outermost->loop_count < 2 && !outermost->has_calls) || !(outermost->measured_cycles > 0))
      continue;
    double iterations = outermost->loop->profile.trips.iterations;
    node->loop->profile.joint = (struct lc_joint_time){
        outermost->loop_count, outermost->loop->at, outermost->measured_cycles / iterations,
        outermost->account_cycles / iterations, outermost->has_calls};
  }
}
