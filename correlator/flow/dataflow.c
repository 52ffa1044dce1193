// A variable is a register or a frame slot. Blocks come in an order where only back edges go
// backwards, so one pass sees every other predecessor first. At a loop's header, each variable that
// the loop writes becomes a carried value, whose inputs from the back edges are filled in at the
// end. If some turn out to come back unchanged, as around a push and a pop, a second pass does
// without them.
#include "flow/dataflow.h"

#include "flow/execute.h"

// Beyond this many variables in all blocks together, slots are treated as plain memory.
enum { MAX_STATE = 1 << 22 };

struct evaluation {
  struct lc_dataflow *flow;
  const struct lc_cfg *cfg;
  size_t variable_count;
  bool *written;             // for each loop and variable
  struct lc_value **after;   // for each block and variable
  struct lc_value **carried; // for each loop and variable
  struct lc_executor machine;
};

static bool *written_by(const struct evaluation *run, uint32_t loop) {
  return run->written + loop * run->variable_count;
}

static struct lc_value **state_after(const struct evaluation *run, uint32_t block) {
  return run->after + block * run->variable_count;
}

static void find_written(struct evaluation *run) {
  for (uint32_t block = 0; block < run->cfg->blocks.count; block++) {
    uint32_t loop = run->cfg->blocks.items[block].loop;
    if (loop != LC_NO_INDEX)
      LC_EACH_INSN (at, run->flow->code, block)
        lc_executor_mark_written(&run->machine, at, written_by(run, loop));
  }
  // A child's header comes after its parent's.
  for (uint32_t block = (uint32_t)run->cfg->blocks.count; block-- > 0;) {
    uint32_t loop = run->cfg->blocks.items[block].loop;
    if (loop == LC_NO_INDEX || run->cfg->loops.items[loop].header != block)
      continue;
    uint32_t parent = run->cfg->loops.items[loop].parent;
    for (size_t variable = 0; parent != LC_NO_INDEX && variable < run->variable_count; variable++)
      written_by(run, parent)[variable] |= written_by(run, loop)[variable];
  }
}

// Side entries of an irreducible loop are left out: they say nothing about its steady state.
static struct lc_indices forward_predecessors(const struct evaluation *run, uint32_t block,
                                              struct lc_arena *arena) {
  const struct lc_block *to = &run->cfg->blocks.items[block];
  bool is_inside = to->loop != LC_NO_INDEX && run->cfg->loops.items[to->loop].header != block;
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
  if (!from.count)
    return lc_value_fresh(values, LC_VALUE_GIVEN, block);
  struct lc_value *first = state_after(run, from.items[0])[variable], *joined = NULL;
  LC_EACH (other, from) {
    struct lc_value *value = state_after(run, *other)[variable];
    if (value != first && !joined) {
      joined = lc_value_fresh(values, LC_VALUE_JOINED, block);
      lc_value_add_input(values, joined, first);
    }
    if (value != first)
      lc_value_add_input(values, joined, value);
  }
  return joined ? joined : first;
}

static void enter_block(struct evaluation *run, uint32_t block, struct lc_arena *scratch) {
  struct lc_value **state = state_after(run, block);
  struct lc_indices from = forward_predecessors(run, block, scratch);
  uint32_t loop = run->cfg->blocks.items[block].loop;
  bool is_header = loop != LC_NO_INDEX && run->cfg->loops.items[loop].header == block;
  for (size_t variable = 0; variable < run->variable_count; variable++) {
    state[variable] = join(run, block, from, variable);
    if (!is_header || !written_by(run, loop)[variable])
      continue;
    struct lc_value *carried = lc_value_fresh(&run->flow->values, LC_VALUE_CARRIED, block);
    lc_value_add_input(&run->flow->values, carried, state[variable]);
    state[variable] = run->carried[loop * run->variable_count + variable] = carried;
  }
  run->machine.state = state;
}

// Returns whether some variable came back unchanged.
static bool close_loop(struct evaluation *run, uint32_t loop) {
  uint32_t header = run->cfg->loops.items[loop].header;
  bool any_unchanged = false;
  run->flow->carried[loop].count = 0;
  for (size_t variable = 0; variable < run->variable_count; variable++) {
    if (!written_by(run, loop)[variable])
      continue;
    struct lc_value *carried = run->carried[loop * run->variable_count + variable];
    bool changes = false;
    LC_EACH (latch, run->cfg->blocks.items[header].predecessors)
      if (*latch >= header) {
        struct lc_value *next = state_after(run, *latch)[variable];
        lc_value_add_input(&run->flow->values, carried, next);
        changes |= next != carried && next != lc_value_input(carried, 0);
      }
    LC_PUSH(run->flow->values.arena, &run->flow->carried[loop], carried);
    written_by(run, loop)[variable] = changes;
    any_unchanged |= !changes;
  }
  return any_unchanged;
}

// Returns whether another pass would see more.
static bool run_pass(struct evaluation *run, struct lc_arena *scratch) {
  run->flow->values = (struct lc_values){.arena = run->flow->values.arena};
  for (uint32_t block = 0; block < run->cfg->blocks.count; block++) {
    enter_block(run, block, scratch);
    LC_EACH_INSN (at, run->flow->code, block)
      lc_executor_step(&run->machine, at);
  }
  bool any_unchanged = false;
  for (uint32_t loop = 0; loop < run->cfg->loops.count; loop++)
    any_unchanged |= close_loop(run, loop);
  return any_unchanged;
}

struct lc_dataflow *lc_dataflow_evaluate(const struct lc_code *code, struct lc_arena *arena) {
  return lc_dataflow_evaluate_in(code, lc_frame_find(code, LC_ESCAPE_SMALL_STRUCT, arena), arena);
}

struct lc_dataflow *lc_dataflow_evaluate_in(const struct lc_code *code, struct lc_frame frame,
                                            struct lc_arena *arena) {
  const struct lc_cfg *cfg = code->cfg;
  struct lc_dataflow *flow = LC_NEW(arena, struct lc_dataflow, 1);
  *flow = (struct lc_dataflow){.code = code,
                               .frame = frame,
                               .values.arena = arena,
                               .addresses = LC_NEW(arena, struct lc_value *, code->insns.count),
                               .results = LC_NEW(arena, struct lc_value *, code->insns.count),
                               .targets = LC_NEW(arena, struct lc_value *, code->insns.count),
                               .tests = LC_NEW(arena, struct lc_value *, cfg->blocks.count),
                               .carried = LC_NEW(arena, struct lc_value_set, cfg->loops.count)};
  LC_SCRATCH(scratch);
  bool follows_slots = flow->frame.slots.count * cfg->blocks.count <= MAX_STATE;
  size_t variables = LC_REG_COUNT + (follows_slots ? flow->frame.slots.count : 0);
  struct evaluation run = {
      .flow = flow,
      .cfg = cfg,
      .variable_count = variables,
      .written = LC_NEW(&scratch, bool, cfg->loops.count *variables),
      .after = LC_NEW(&scratch, struct lc_value *, cfg->blocks.count * variables),
      .carried = LC_NEW(&scratch, struct lc_value *, cfg->loops.count * variables),
      .machine = {.flow = flow, .follows_slots = follows_slots}};
  find_written(&run);
  if (run_pass(&run, &scratch))
    run_pass(&run, &scratch);
  return flow;
}
