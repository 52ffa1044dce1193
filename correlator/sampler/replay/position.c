// This runs a slice of the loop: three iterations of its own instructions, so that loop_steps.c can
// learn its counters and exit tests. It enters no call, and never takes an exit. At the header of
// an inner loop it forgets all that this loop writes, and then takes the first way out of it. So
// the cost is some microseconds, however deep the nest is.
//
// Say the gap of the exit test reads -3996, -3992 and -3988 in the three iterations after the
// sample's. Then 1000 were left after that one. A loop that ends on a clock or on convergence has
// no such number, but any of its counters will do: if `sweeps += 800` gave 4,000 at one sample and
// 36,000 at another, 40 iterations lie between them.
#include "sampler/replay/position.h"

#include <math.h>

// The fourth arrival at a header shows a loop's steps. Where each path has its own copy of the exit
// test, it takes more.
enum { ARRIVALS_TO_LEARN = 4, MAX_ARRIVALS = 10, VALUES_TO_TRUST = 3, MAX_STEPS = 20000 };
static const double max_iterations = 0x1p39;

struct lc_loop_writes {
  bool is_known, is_checked;
  struct lc_regs registers;
  LC_ARRAY(const struct lc_op *) stores; // that may be of a scalar variable
};

struct slice {
  struct lc_replayer *replayer;
  struct lc_replay_function *function;
  uint32_t loop, min_arrivals;
  struct lc_emulator emulator;
  struct lc_slots slots;
  struct lc_loop_steps steps;
};

static struct lc_loop_writes *writes_of(struct lc_replay_function *function, uint32_t loop) {
  struct lc_replay_functions *owner = function->owner;
  if (!function->writes)
    function->writes = LC_NEW(owner->arena, struct lc_loop_writes, function->cfg.loops.count);
  struct lc_loop_writes *writes = &function->writes[loop];
  if (writes->is_known)
    return writes;
  writes->is_known = true;
  LC_EACH (block, function->cfg.loops.items[loop].blocks)
    LC_EACH (op, *lc_replay_function_ops(function, *block)) {
      const struct lc_insn *insn = &op->insn;
      writes->registers = lc_regs_union(
          writes->registers, lc_insn_is_call(insn) ? lc_call_results(owner->arch) : insn->writes);
      if (insn->access.stores && !insn->is_float && !insn->writes_back)
        LC_PUSH(owner->arena, &writes->stores, op);
    }
  lc_regs_remove(&writes->registers, lc_decoder_abi(owner->decoder)->stack_pointer);
  return writes;
}

static bool run_from(struct slice *slice, uint32_t block, uint64_t address);

// A register that an inner loop writes may be one that it only borrows. So that loop's own slice
// is run once, and shows those that come back to its header as they were.
static void spare_restored(const struct slice *outer, uint32_t loop, struct lc_regs *registers) {
  LC_SCRATCH(scratch);
  struct slice *inner = lc_arena_copy(&scratch, outer, 1, sizeof *outer);
  inner->loop = loop;
  inner->min_arrivals = MAX_ARRIVALS;
  inner->emulator.slots = &inner->slots;
  if (!run_from(inner, outer->function->cfg.loops.items[loop].header, 0))
    return;
  for (unsigned at = 0; at < outer->emulator.register_count; at++) {
    const struct lc_progression *value = &inner->steps.values[at];
    if (!value->is_irregular && !value->step && value->last == outer->emulator.registers[at].bits)
      lc_regs_remove(registers, (lc_reg)(LC_REG_GENERAL + at));
  }
}

static void forget_writes(struct slice *slice, uint32_t loop) {
  struct lc_loop_writes *writes = writes_of(slice->function, loop);
  if (!writes->is_checked) {
    writes->is_checked = true;
    spare_restored(slice, loop, &writes->registers);
  }
  lc_emulator_forget(&slice->emulator, writes->registers);
  LC_EACH (op, writes->stores) {
    uint64_t addresses[LC_MAX_ADDRESSES];
    if (!(*op)->insn.access.is_gather && lc_emulator_addresses(&slice->emulator, *op, addresses))
      lc_memory_store(slice->emulator.memory, addresses[0], (*op)->insn.access.bytes,
                      (struct lc_memory_cell){0});
  }
}

static void skip_call(struct lc_emulator *emulator) {
  lc_emulator_forget_referenced(emulator);
  lc_emulator_forget(emulator, lc_call_results(emulator->arch));
}

// Returns the block's last instruction.
static struct lc_op *run_block(struct slice *slice, uint32_t block, uint64_t from) {
  struct lc_emulator *emulator = &slice->emulator;
  const struct lc_ops *ops = lc_replay_function_ops(slice->function, block);
  struct lc_op *op = ops->items, *end = op + ops->count;
  while (op < end && op->insn.address < from)
    op++;
  for (emulator->steps++; op < end; op++) {
    emulator->steps += op->inert_count;
    op += op->inert_count;
    if (op->insn.brief.control == LC_CONTROL_NEXT)
      lc_emulator_execute(emulator, op);
    else if (lc_insn_is_call(&op->insn))
      skip_call(emulator);
  }
  return ops->count ? end - 1 : NULL;
}

static bool stays(const struct slice *slice, uint32_t block) {
  const struct lc_cfg *cfg = &slice->function->cfg;
  return lc_cfg_loop_holds(cfg, slice->loop, block) && !cfg->blocks.items[block].is_landing_pad;
}

// Of the successors in the loop: one that leaves an inner loop, or else any.
static uint32_t guess_successor(struct slice *slice, const struct lc_block *block) {
  uint32_t chosen = LC_NO_INDEX, count = 0;
  LC_EACH (to, block->successors) {
    if (!stays(slice, *to))
      continue;
    if (!lc_cfg_loop_holds(&slice->function->cfg, block->loop, *to))
      return *to;
    if (lc_replayer_random(slice->replayer) % ++count == 0)
      chosen = *to;
  }
  return chosen;
}

static uint32_t follow_branch(struct slice *slice, const struct lc_block *block,
                              const struct lc_op *branch) {
  const uint32_t *sides = block->successors.items;
  struct lc_flags flags = lc_emulator_condition(&slice->emulator, branch);
  enum lc_branch_direction outcome = lc_flags_decide(flags, branch);
  for (int side = 0; side < 2; side++) {
    if (stays(slice, sides[side]))
      continue;
    // A check that aborts has passed, or the run would not go on.
    if (slice->function->cfg.blocks.items[sides[side]].control != LC_CONTROL_TRAP)
      lc_loop_steps_see_exit(&slice->steps, branch, flags);
    return sides[!side];
  }
  return outcome == LC_UNDECIDED ? guess_successor(slice, block) : sides[outcome != LC_TAKEN];
}

static uint32_t successor_of(struct slice *slice, const struct lc_block *block,
                             const struct lc_op *last) {
  if (block->control == LC_CONTROL_BRANCH && block->successors.count == 2)
    return follow_branch(slice, block, last);
  if (block->control == LC_CONTROL_BRANCH || block->control == LC_CONTROL_INDIRECT_JUMP) {
    slice->steps.has_open_exit |= block->successors.count == 1;
    LC_EACH (to, block->successors)
      slice->steps.has_open_exit |= !stays(slice, *to);
  }
  return guess_successor(slice, block);
}

static double iterations_left(const struct lc_loop_steps *steps) {
  double least = INFINITY;
  for (const struct lc_exit_test *test = steps->tests; test < steps->tests + steps->test_count;
       test++) {
    if (test->gap.seen < VALUES_TO_TRUST || !test->gap.step)
      continue;
    double left = ceil(-(double)(int64_t)test->gap.last / (double)test->gap.step) + test->arrival;
    if (left >= -1 && left < max_iterations)
      least = fmin(least, left + 1);
  }
  return least;
}

static bool has_learnt(const struct slice *slice) {
  const struct lc_loop_steps *steps = &slice->steps;
  if (steps->arrivals < slice->min_arrivals)
    return false;
  return steps->arrivals == MAX_ARRIVALS || !steps->test_count || isfinite(iterations_left(steps));
}

static bool run_from(struct slice *slice, uint32_t block, uint64_t address) {
  const struct lc_cfg *cfg = &slice->function->cfg;
  lc_loop_steps_reset(&slice->steps);
  for (uint32_t at = block; !has_learnt(slice); address = 0) {
    const struct lc_op *last = run_block(slice, at, address);
    at = last ? successor_of(slice, &cfg->blocks.items[at], last) : LC_NO_INDEX;
    if (at == LC_NO_INDEX || slice->emulator.steps > MAX_STEPS)
      return false;
    if (at == cfg->loops.items[slice->loop].header)
      lc_loop_steps_see_header(&slice->steps, &slice->emulator);
    else if (lc_cfg_is_header(cfg, at))
      forget_writes(slice, cfg->blocks.items[at].loop);
  }
  return true;
}

static bool run_slice(struct slice *slice, const struct lc_activation *call) {
  return run_from(slice, lc_activation_block(call, slice->function), call->address) &&
         !slice->slots.has_overflowed;
}

static bool start_slice(struct slice *slice, const struct lc_perf_event *sample,
                        const struct lc_activation *call) {
  struct lc_emulator *emulator = &slice->emulator;
  emulator->memory = &slice->replayer->memory;
  if (!lc_emulator_start(emulator, &slice->replayer->functions, sample))
    return false;
  emulator->ignores_vectors = emulator->ignores_arrays = true;
  emulator->bias = call->bias;
  emulator->slots = &slice->slots;
  return lc_activation_restore(call, emulator);
}

// A variable that the loop changes outside the sample's copy of the stack was read too late, and so
// was all that came of it. The slice then runs again without such variables.
static bool run_in_time(struct slice *slice, const struct lc_perf_event *sample,
                        const struct lc_activation *call) {
  if (!start_slice(slice, sample, call) || !run_slice(slice, call))
    return false;
  struct lc_memory *memory = slice->emulator.memory;
  bool is_late = false;
  LC_EACH (slot, slice->slots)
    if (!lc_range_holds(memory->sampled, slot->address)) {
      if (!is_late)
        start_slice(slice, sample, call);
      is_late = true;
      lc_memory_store(memory, slot->address, slot->size, (struct lc_memory_cell){0});
    }
  return !is_late || run_slice(slice, call);
}

// With the values that they had in the sampled iteration.
static struct lc_counters counters_of(const struct slice *slice) {
  const struct lc_loop_steps *steps = &slice->steps;
  size_t registers = slice->emulator.register_count;
  struct lc_counters counters = {0};
  for (size_t at = 0; at < steps->value_count && counters.count < LC_MAX_COUNTERS; at++) {
    const struct lc_progression *value = &steps->values[at];
    if (!value->is_irregular && value->step && value->seen >= VALUES_TO_TRUST)
      counters.items[counters.count++] = (struct lc_induction_value){
          at < registers ? at : slice->slots.items[at - registers].address,
          value->last - steps->arrivals * (uint64_t)value->step, value->step};
  }
  return counters;
}

bool lc_loop_position_at(struct lc_replayer *replayer, const struct lc_perf_event *sample,
                         const struct lc_activation *call, struct lc_loop_ref loop,
                         struct lc_loop_position *position) {
  struct slice slice = {replayer, loop.function, loop.loop, .min_arrivals = ARRIVALS_TO_LEARN};
  if (!run_in_time(&slice, sample, call))
    return false;
  const struct lc_loop_steps *steps = &slice.steps;
  double left = iterations_left(steps);
  *position = (struct lc_loop_position){left, steps->has_open_exit || isinf(left),
                                        (double)(slice.emulator.steps - steps->fresh_stamp) /
                                            (steps->arrivals - 2),
                                        counters_of(&slice)};
  return isfinite(left) || position->counters.count;
}

// A bound in memory is read after the sample, and may have changed. So a counter has to confirm the
// iterations left. Without those the counter that has moved most counts, since one that wraps, as
// an index into a ring does, shows too few.
double lc_iterations_between(const struct lc_loop_position *a, const struct lc_loop_position *b) {
  double by_exit = a->left - b->left, most = NAN;
  bool is_confirmed = !a->counters.count;
  LC_EACH (from, a->counters)
    LC_EACH (to, b->counters) {
      double steps = (double)(int64_t)(to->value - from->value) / (double)from->step;
      if (from->place != to->place || from->step != to->step || steps != floor(steps))
        continue;
      most = fmax(most, steps);
      is_confirmed |= fabs(steps - by_exit) <= 1;
    }
  if (isinf(a->left) && isinf(b->left))
    return most >= 0 ? most : NAN;
  return is_confirmed && by_exit >= 0 && isfinite(by_exit) ? by_exit : NAN;
}
