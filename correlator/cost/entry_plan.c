// The plan's loops are a main loop with its peels and tails. Its guard code starts at the nearest
// block that dominates them all, or a few blocks above if those have the statement's instructions.
// It ends where the instructions of another statement begin.
#include "cost/entry_plan.h"

#include "cost/carried.h"

enum { MAX_GUARD_BLOCKS = 4 };

static const struct lc_loop *loop_of(const struct lc_entry_plan *plan, uint32_t loop) {
  return &plan->match->code->cfg->loops.items[loop];
}

static bool is_in_remainder(const struct lc_entry_plan *plan, uint32_t insn) {
  LC_EACH (remainder, plan->remainders)
    LC_EACH (at, (*remainder)->insns)
      if (*at == insn)
        return true;
  return false;
}

// GCC leaves the tests that choose a peel with the line of whatever came before them.
static bool leads_to_peel(const struct lc_entry_plan *plan, uint32_t block) {
  const struct lc_code *code = plan->match->code;
  LC_EACH (remainder, plan->remainders)
    if ((*remainder)->role == LC_ROLE_PEEL && (*remainder)->insns.count &&
        lc_cfg_dominates(code->cfg, block, code->block_of[(*remainder)->insns.items[0]]) &&
        !lc_cfg_dominates(code->cfg, block, loop_of(plan, (*remainder)->loop)->header))
      return true;
  return false;
}

bool lc_entry_plan_has_guard(const struct lc_entry_plan *plan, uint32_t insn) {
  const struct lc_match *match = plan->match;
  struct lc_location location = match->code->locations[insn];
  bool is_own =
      match->owner_of[insn] == plan->instance || leads_to_peel(plan, match->code->block_of[insn]);
  if (plan->instance->is_from_lines)
    is_own = !location.at.line ||
             lc_instance_position(plan->instance, location).line >= plan->instance->source->at.line;
  const struct lc_insn *decoded = &match->code->insns.items[insn];
  return is_own && decoded->brief.control != LC_CONTROL_RETURN && !lc_insn_is_call(decoded) &&
         !is_in_remainder(plan, insn);
}

uint32_t lc_entry_plan_guard_count(const struct lc_entry_plan *plan, uint32_t block) {
  uint32_t count = 0;
  LC_EACH_INSN (at, plan->match->code, block)
    count += lc_entry_plan_has_guard(plan, at);
  return count;
}

static void add_entry_loop(struct lc_entry_plan *plan, uint32_t loop,
                           const struct lc_loop_cost *loop_cost, bool is_main,
                           struct lc_arena *arena) {
  LC_PUSH(arena, &plan->entry_loops,
          {loop, plan->match->binary_loops[loop].shape.factor, is_main,
           loop_cost[loop].activity.samples,
           &loop_cost[loop].paths.items[loop_cost[loop].typical].trace,
           loop_cost[loop].timings[loop_cost[loop].typical].cycles, loop_cost[loop].cycles,
           lc_carried_cycles(plan->match->code, loop, &loop_cost[loop])});
}

static bool is_all_guard_code(const struct lc_entry_plan *plan, uint32_t block) {
  const struct lc_code *code = plan->match->code;
  LC_EACH_INSN (at, code, block)
    if (!lc_entry_plan_has_guard(plan, at) && code->insns.items[at].operation != LC_OP_NOP)
      return false;
  return code->cfg->blocks.items[block].loop == plan->around &&
         code->cfg->blocks.items[block].successors.count && !plan->instance->is_from_lines;
}

static void find_extent(struct lc_entry_plan *plan) {
  const struct lc_code *code = plan->match->code;
  const struct lc_cfg *cfg = code->cfg;
  uint32_t first = loop_of(plan, plan->entry_loops.items[0].loop)->header, last = first;
  LC_EACH (entry_loop, plan->entry_loops) {
    last = LC_MAX(last, LC_LAST(loop_of(plan, entry_loop->loop)->blocks));
    while (!lc_cfg_dominates(cfg, first, loop_of(plan, entry_loop->loop)->header))
      first = cfg->blocks.items[first].dominator;
  }
  LC_EACH (remainder, plan->remainders)
    LC_EACH (at, (*remainder)->insns)
      last = LC_MAX(last, code->block_of[*at]);
  for (int guards = 0; guards < MAX_GUARD_BLOCKS; guards++) {
    uint32_t above = cfg->blocks.items[first].dominator;
    if (above == LC_NO_INDEX || cfg->blocks.items[above].loop != plan->around ||
        !lc_entry_plan_guard_count(plan, above))
      break;
    first = above;
  }
  for (uint32_t block = first; block <= last; block++)
    LC_EACH (to, cfg->blocks.items[block].successors)
      if (*to > last && is_all_guard_code(plan, *to))
        last = *to;
  plan->first_block = first;
  plan->last_block = last;
}

struct lc_entry_plan lc_entry_plan_of(const struct lc_match *match,
                                      const struct lc_binary_loop *main,
                                      const struct lc_loop_cost *loop_cost,
                                      const struct lc_profile_module *profile,
                                      struct lc_arena *arena) {
  struct lc_entry_plan plan = {.match = match, .instance = main->instance, .profile = profile};
  plan.around = loop_of(&plan, main->body.loop)->parent;
  LC_EACH (loop, main->instance->loops) {
    bool is_peel_or_tail = false;
    LC_EACH (other, main->peels_and_tails)
      is_peel_or_tail |= *other == *loop && loop_of(&plan, *loop)->parent == plan.around;
    if (is_peel_or_tail || *loop == main->body.loop)
      add_entry_loop(&plan, *loop, loop_cost, !is_peel_or_tail, arena);
  }
  LC_EACH (remainder, main->instance->remainders)
    if (remainder->loop == main->body.loop)
      LC_PUSH(arena, &plan.remainders, remainder);
  LC_EACH (entry_loop, plan.entry_loops)
    if (!entry_loop->factor)
      plan.entry_loops.count = 0;
  if (plan.entry_loops.count)
    find_extent(&plan);
  return plan;
}

struct lc_entry_plan lc_entry_plan_narrowed(const struct lc_entry_plan *plan, uint32_t factor,
                                            struct lc_arena *arena) {
  struct lc_entry_plan narrowed = *plan;
  narrowed.entry_loops = (__typeof__(narrowed.entry_loops)){0};
  narrowed.remainders.count = 0;
  uint32_t largest = 0;
  LC_EACH (entry_loop, plan->entry_loops)
    if (entry_loop->factor <= factor) {
      LC_PUSH(arena, &narrowed.entry_loops, *entry_loop);
      largest = LC_MAX(largest, entry_loop->factor);
    }
  LC_EACH (entry_loop, narrowed.entry_loops)
    entry_loop->is_main = entry_loop->factor == largest;
  return narrowed;
}
