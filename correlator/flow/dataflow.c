// Builds SSA form by symbolic execution. A variable is a register or a frame slot. Blocks are in
// reverse postorder, so one pass sees every predecessor first, except along back edges. Where
// predecessors disagree, a variable becomes a JOINED value. At a loop's header, each variable that
// the loop writes becomes a CARRIED value, whose inputs from the back edges are filled in at the
// end. Both are phi nodes.
//
//      xor  %ecx, %ecx              rcx = 0
//   1: movss (%rsi,%rcx,4), %xmm0   rcx = c, a carried value; the address is rsi + 4 * c
//      add  $1, %rcx                rcx = c + 1
//      cmp  %rdx, %rcx              the block's test compares c + 1 with rdx
//      jne  1b                      c = phi(0, c + 1)
//
// If some variables come back unchanged, as around a push and a pop, a second pass does without
// their phi nodes. It also knows the registers that the first pass showed to hold a count of lanes.
#include "flow/dataflow.h"

#include "flow/execute.h"

#include <string.h>

// Beyond this many variables in all blocks together, slots are treated as plain memory.
enum { MAX_STATE = 1 << 22 };
// A variable that passes through more phi nodes than this in one loop is taken to change.
enum { MAX_REDUNDANT_PHIS = 128 };

struct evaluation {
  struct lc_dataflow *flow;
  const struct lc_cfg *cfg;
  size_t variable_count;
  bool *written;           // for each loop and variable
  struct lc_value **after; // for each block and variable
  struct lc_executor executor;
  uint8_t lanes_in[LC_REG_COUNT]; // for each register at the entry: the constant in it, or 0
};

static bool *written_by(const struct evaluation *run, uint32_t loop) {
  return run->written + loop * run->variable_count;
}

static struct lc_value **state_after(const struct evaluation *run, uint32_t block) {
  return run->after + block * run->variable_count;
}

static void find_written(struct evaluation *run) {
  // Backwards, so that a loop is complete when its header is reached, and is added to its parent.
  for (uint32_t block = (uint32_t)run->cfg->blocks.count; block-- > 0;) {
    uint32_t loop = run->cfg->blocks.items[block].loop;
    if (loop == LC_NO_INDEX)
      continue;
    LC_EACH_INSN (at, run->flow->code, block)
      lc_executor_mark_written(&run->executor, at, written_by(run, loop));
    uint32_t parent = run->cfg->loops.items[loop].parent;
    if (parent != LC_NO_INDEX && lc_cfg_is_header(run->cfg, block))
      for (size_t variable = 0; variable < run->variable_count; variable++)
        written_by(run, parent)[variable] |= written_by(run, loop)[variable];
  }
}

// Side entries of an irreducible loop are left out: they say nothing about its steady state.
static struct lc_indices forward_predecessors(const struct evaluation *run, uint32_t block,
                                              struct lc_arena *arena) {
  const struct lc_block *to = &run->cfg->blocks.items[block];
  bool is_inside = to->loop != LC_NO_INDEX && !lc_cfg_is_header(run->cfg, block);
  struct lc_indices inner = {0}, all = {0};
  LC_EACH (from, to->predecessors) {
    if (*from < block)
      LC_PUSH(arena, &all, *from);
    if (*from < block && is_inside && lc_cfg_loop_holds(run->cfg, to->loop, *from))
      LC_PUSH(arena, &inner, *from);
  }
  return inner.count ? inner : all;
}

static struct lc_value *join(struct evaluation *run, uint32_t block, struct lc_indices from,
                             size_t variable) {
  struct lc_values *values = &run->flow->values;
  if (!from.count && variable < LC_REG_COUNT && run->lanes_in[variable])
    return lc_value_constant(values, run->lanes_in[variable]);
  if (!from.count)
    return lc_value_fresh(values, LC_VALUE_GIVEN, block, NULL);
  struct lc_value *first = state_after(run, from.items[0])[variable], *joined = NULL;
  LC_EACH (other, from) {
    struct lc_value *value = state_after(run, *other)[variable];
    if (value != first && !joined)
      joined = lc_value_fresh(values, LC_VALUE_JOINED, block, first);
    if (value != first)
      lc_value_add_input(values, joined, value);
  }
  return joined ? joined : first;
}

static void enter_block(struct evaluation *run, uint32_t block, struct lc_arena *scratch) {
  struct lc_value **state = state_after(run, block);
  struct lc_indices from = forward_predecessors(run, block, scratch);
  uint32_t loop = run->cfg->blocks.items[block].loop;
  bool is_header = lc_cfg_is_header(run->cfg, block);
  run->executor.state = state;
  if (from.count == 1 && !is_header) {
    memcpy(state, state_after(run, from.items[0]), run->variable_count * sizeof *state);
    return;
  }
  if (is_header)
    run->flow->carried[loop].count = 0;
  for (size_t variable = 0; variable < run->variable_count; variable++) {
    state[variable] = join(run, block, from, variable);
    if (is_header && written_by(run, loop)[variable]) {
      state[variable] =
          lc_value_fresh(&run->flow->values, LC_VALUE_CARRIED, block, state[variable]);
      LC_PUSH(run->flow->values.arena, &run->flow->carried[loop], state[variable]);
    }
  }
  if (is_header)
    memcpy(run->flow->at_header + (size_t)loop * LC_REG_COUNT, state, LC_REG_COUNT * sizeof *state);
}

static void add_back_edges(struct evaluation *run, uint32_t loop) {
  uint32_t header = run->cfg->loops.items[loop].header;
  for (size_t variable = 0, closed = 0; variable < run->variable_count; variable++) {
    if (!written_by(run, loop)[variable])
      continue;
    struct lc_value *carried = run->flow->carried[loop].items[closed++];
    LC_EACH (latch, run->cfg->blocks.items[header].predecessors)
      if (*latch >= header)
        lc_value_add_input(&run->flow->values, carried, state_after(run, *latch)[variable]);
  }
}

// Whether it is one of a set of phi nodes that only pass its first value around (Braun et al.), as
// when a register is reloaded from its spill slot after a call on one path.
static bool is_redundant(const struct evaluation *run, uint32_t loop, struct lc_value *carried) {
  struct lc_value *phis[MAX_REDUNDANT_PHIS];
  phis[0] = carried;
  struct lc_value_set seen = {.items = phis, .count = 1};
  for (size_t at = 0; at < seen.count; at++)
    LC_EACH (term, phis[at]->terms) {
      struct lc_value *input = term->value;
      if (input == lc_value_input(carried, 0) || lc_value_set_has(&seen, input))
        continue;
      if ((input->kind != LC_VALUE_JOINED && input->kind != LC_VALUE_CARRIED) ||
          !lc_cfg_loop_holds(run->cfg, loop, input->block) || seen.count == MAX_REDUNDANT_PHIS)
        return false;
      phis[seen.count++] = input;
    }
  return true;
}

// Returns whether some variable came back unchanged.
static bool drop_unchanged(struct evaluation *run, uint32_t loop) {
  bool any_unchanged = false, *written = written_by(run, loop);
  for (size_t variable = 0, closed = 0; variable < run->variable_count; variable++)
    if (written[variable] && is_redundant(run, loop, run->flow->carried[loop].items[closed++])) {
      written[variable] = false;
      any_unchanged = true;
    }
  return any_unchanged;
}

// The loop's one comparison of two scalars into a mask, with its block; else NULL.
static const struct lc_insn *only_while(const struct evaluation *run, uint32_t loop,
                                        uint32_t *in_block) {
  const struct lc_insn *found = NULL;
  LC_EACH (block, run->cfg->loops.items[loop].blocks)
    LC_EACH_INSN (at, run->flow->code, *block) {
      const struct lc_insn *insn = &run->flow->code->insns.items[at];
      lc_reg mask = lc_regs_next(insn->writes, LC_REG_MASK - 1);
      if (insn->operation != LC_OP_COMPARE || !insn->effect_count || !mask || mask >= LC_REG_FLAGS)
        continue;
      if (found)
        return NULL;
      found = insn;
      *in_block = *block;
    }
  return found;
}

// SVE's `whilelo p1.d, x0, x1` gives a lane to each of x0, x0 + 1, and so on. So if a loop tests x0
// like that after `add x0, x0, x8`, x8 is the number of lanes, even if the code that sets it is not
// at hand, as in a pasted loop. Returns whether it found such a register.
static bool find_lane_count(struct evaluation *run, uint32_t loop) {
  uint32_t block = 0;
  const struct lc_insn *insn =
      run->cfg->loops.items[loop].children.count ? NULL : only_while(run, loop, &block);
  const struct lc_value *test = insn ? run->flow->tests[block] : NULL;
  if (!test || test->kind != LC_VALUE_COMPARED)
    return false;
  struct lc_value *next = lc_value_input(test, 0);
  struct lc_value **at_header = run->flow->at_header + (size_t)loop * LC_REG_COUNT;
  LC_EACH (carried, run->flow->carried[loop]) {
    if (LC_LAST((*carried)->terms).value != next)
      continue;
    const struct lc_value *step = lc_value_add(&run->flow->values, next, -1, *carried);
    for (lc_reg reg = LC_REG_GENERAL; step->kind == LC_VALUE_GIVEN && reg < LC_REG_VECTOR; reg++)
      if (at_header[reg] == step && state_after(run, 0)[reg] == step) {
        run->lanes_in[reg] = insn->lanes;
        return true;
      }
  }
  return false;
}

// Returns whether another pass would see more.
static bool run_pass(struct evaluation *run, struct lc_arena *scratch) {
  run->flow->values = (struct lc_values){.arena = run->flow->values.arena};
  for (uint32_t block = 0; block < run->cfg->blocks.count; block++) {
    enter_block(run, block, scratch);
    LC_EACH_INSN (at, run->flow->code, block)
      lc_executor_run(&run->executor, at);
  }
  for (uint32_t loop = 0; loop < run->cfg->loops.count; loop++)
    add_back_edges(run, loop);
  bool has_learnt = false;
  for (uint32_t loop = 0; loop < run->cfg->loops.count; loop++) {
    has_learnt |= find_lane_count(run, loop);
    has_learnt |= drop_unchanged(run, loop);
  }
  return has_learnt;
}

// Most functions name few of the vector and mask registers. If calls changed the others too, each
// would need a phi node wherever a path with a call meets another.
static struct lc_regs clobbered_in(const struct lc_code *code) {
  struct lc_regs named = {0};
  for (lc_reg reg = LC_REG_GENERAL; lc_reg_is_general(reg); reg++)
    lc_regs_add(&named, reg);
  LC_EACH (insn, code->insns) {
    named = lc_regs_union(named, lc_regs_union(insn->reads, insn->writes));
    lc_regs_add(&named, insn->access.base);
    lc_regs_add(&named, insn->access.index);
  }
  return lc_regs_common(named, code->abi->call_clobbered);
}

struct lc_dataflow *lc_dataflow_evaluate(const struct lc_code *code, enum lc_escape escape,
                                         struct lc_arena *arena) {
  const struct lc_cfg *cfg = code->cfg;
  struct lc_dataflow *flow = LC_NEW(arena, struct lc_dataflow, 1);
  *flow = (struct lc_dataflow){.code = code,
                               .frame = lc_frame_find(code, escape, arena),
                               .values.arena = arena,
                               .addresses = LC_NEW(arena, struct lc_value *, code->insns.count),
                               .results = LC_NEW(arena, struct lc_value *, code->insns.count),
                               .targets = LC_NEW(arena, struct lc_value *, code->insns.count),
                               .counts = LC_NEW(arena, struct lc_value *, code->insns.count),
                               .tests = LC_NEW(arena, struct lc_value *, cfg->blocks.count),
                               .carried = LC_NEW(arena, struct lc_value_set, cfg->loops.count)};
  flow->at_header = LC_NEW(arena, struct lc_value *, cfg->loops.count * LC_REG_COUNT);
  LC_SCRATCH(scratch);
  bool follows_slots = flow->frame.slots.count * cfg->blocks.count <= MAX_STATE;
  size_t variables = LC_REG_COUNT + (follows_slots ? flow->frame.slots.count : 0);
  struct evaluation run = {.flow = flow,
                           .cfg = cfg,
                           .variable_count = variables,
                           .written = LC_NEW(&scratch, bool, cfg->loops.count *variables),
                           .after =
                               LC_NEW(&scratch, struct lc_value *, cfg->blocks.count * variables),
                           .executor = {.flow = flow,
                                        .values = &flow->values,
                                        .clobbered = clobbered_in(code),
                                        .follows_slots = follows_slots}};
  find_written(&run);
  if (run_pass(&run, &scratch))
    run_pass(&run, &scratch);
  return flow;
}
