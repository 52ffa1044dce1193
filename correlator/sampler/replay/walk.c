// Follows control from block to block, into calls and out of them. It keeps to the home's module
// and the program's own: a call to any other is skipped, and a return to one ends the replay.
#include "profile/observed_path.h"
#include "sampler/replay/state.h"

// Room for a callee's own loops.
enum { LEVELS_PER_CALL = 8 };

struct destination {
  struct lc_replay_function *routine; // NULL if the replay does not go there
  uint64_t bias, address;
};

static struct destination find_destination(const struct lc_replay_state *run, uint64_t address) {
  const struct lc_mapping *mapping = lc_mapping_at(run->process, address);
  if (!mapping || (run->home && mapping->file != run->home->file &&
                   mapping->file != run->process->mappings.items[0].file))
    return (struct destination){0};
  struct lc_code_place place = lc_collector_place(run->replayer->collector, run->process, address);
  return (struct destination){lc_replay_function_at(run->replayer->routines, place),
                              address - place.address, place.address};
}

static struct destination find_callee(struct lc_replay_state *run, uint64_t address) {
  struct destination callee = find_destination(run, address);
  struct lc_code_place stub = {run->call->routine->file, callee.address};
  if (callee.routine || !callee.address || callee.bias != run->emulator.bias)
    return callee;
  uint64_t slot = lc_stub_slot(run->replayer->routines, stub);
  return slot ? find_destination(run,
                                 lc_memory_load(run->emulator.memory, slot + callee.bias, 8).bits)
              : callee;
}

// Goes on in a call that was made before the sample.
static bool join_call(struct lc_replay_state *run, struct destination at) {
  uint32_t block = at.routine ? lc_replay_function_block_at(at.routine, at.address) : LC_NO_INDEX;
  if (block == LC_NO_INDEX)
    return false;
  const struct lc_ops *ops = lc_replay_function_ops(run->replayer->routines, at.routine, block);
  lc_replay_state_enter_call(run, at.routine, at.bias, block, true);
  LC_EACH (op, *ops)
    if (op->insn.address == at.address) {
      run->call->op = (uint32_t)(op - ops->items);
      return !run->is_over;
    }
  return false;
}

bool lc_replay_state_start(struct lc_replay_state *run, const struct lc_perf_event *sample) {
  run->replayer->replays++;
  run->process = lc_collector_process(run->replayer->collector, sample->pid);
  run->emulator.memory = run->replayer->memory;
  struct destination start = find_destination(run, sample->ip);
  run->home = start.routine;
  uint32_t block = run->home ? lc_replay_function_block_at(run->home, start.address) : LC_NO_INDEX;
  uint32_t loop = block == LC_NO_INDEX ? LC_NO_INDEX : run->home->cfg.blocks.items[block].loop;
  run->nest = loop == LC_NO_INDEX ? loop : lc_outermost_loop(&run->home->cfg, loop);
  if (run->home && !run->hurries)
    run->owners = LC_NEW(run->arena, struct lc_owner, run->home->cfg.loops.count + 1);
  return lc_emulator_start(&run->emulator, sample) && join_call(run, start);
}

static void return_from_call(struct lc_replay_state *run) {
  uint64_t address = lc_emulator_pop(&run->emulator);
  lc_replay_state_leave_call(run);
  if (!run->call && !join_call(run, find_destination(run, address)))
    run->is_over = true;
}

static bool can_enter(const struct lc_replay_state *run, struct destination callee) {
  return callee.routine && callee.address == callee.routine->entry &&
         callee.routine->cfg.blocks.count &&
         run->top - run->replayer->levels < LC_MAX_LEVELS - LEVELS_PER_CALL;
}

static void skip_call(struct lc_replay_state *run) {
  lc_emulator_skip_call(&run->emulator);
  run->clock.skipped_calls++;
}

static void call(struct lc_replay_state *run, struct lc_op *op) {
  struct destination callee = find_callee(run, lc_emulator_target(&run->emulator, op));
  if (!can_enter(run, callee)) {
    skip_call(run);
    return;
  }
  lc_emulator_push(&run->emulator, op->insn.address + op->insn.brief.length + run->emulator.bias);
  lc_replay_state_enter_call(run, callee.routine, callee.bias, 0, false);
}

static uint32_t block_starting_at(const struct lc_replay_frame *call, uint64_t address) {
  const struct lc_block *blocks = call->routine->cfg.blocks.items;
  if (blocks[call->block].successors.count <= 2)
    LC_EACH (to, blocks[call->block].successors)
      if (blocks[*to].range.start == address)
        return *to;
  uint32_t block = lc_replay_function_block_at(call->routine, address);
  return block != LC_NO_INDEX && blocks[block].range.start == address ? block : LC_NO_INDEX;
}

static void fall_through(struct lc_replay_state *run) {
  const struct lc_block *block = &run->call->routine->cfg.blocks.items[run->call->block];
  uint32_t next = block_starting_at(run->call, block->range.end);
  if (next == LC_NO_INDEX || block->control == LC_CONTROL_TRAP)
    run->is_over = true;
  else
    lc_replay_state_move(run, next);
}

// A jump out of the function is a call that returns for it.
static void jump(struct lc_replay_state *run, struct lc_op *op) {
  uint64_t target = lc_emulator_target(&run->emulator, op);
  uint32_t block = block_starting_at(run->call, target - run->emulator.bias);
  if (block != LC_NO_INDEX) {
    lc_replay_state_move(run, block);
    return;
  }
  if (!target || run->top != run->call) {
    run->is_over = true;
    return;
  }
  struct destination callee = find_callee(run, target);
  if (can_enter(run, callee)) {
    lc_replay_state_leave_call(run);
    lc_replay_state_enter_call(run, callee.routine, callee.bias, 0, false);
  } else {
    skip_call(run);
    return_from_call(run);
  }
}

static void transfer(struct lc_replay_state *run, struct lc_op *op) {
  switch (op->insn.brief.control) {
  case LC_CONTROL_BRANCH:
    if (lc_replay_state_branch(run, op))
      jump(run, op);
    break;
  case LC_CONTROL_JUMP:
  case LC_CONTROL_INDIRECT_JUMP:
    jump(run, op);
    break;
  case LC_CONTROL_CALL:
  case LC_CONTROL_INDIRECT_CALL:
    call(run, op);
    break;
  case LC_CONTROL_RETURN:
    return_from_call(run);
    break;
  default:
    run->is_over = true;
  }
}

void lc_replay_state_advance(struct lc_replay_state *run) {
  struct lc_replay_frame *call = run->call;
  const struct lc_ops *ops =
      lc_replay_function_ops(run->replayer->routines, call->routine, call->block);
  if (call->op == ops->count) {
    run->emulator.steps++;
    fall_through(run);
    return;
  }
  uint32_t first = call->op;
  struct lc_op *op;
  do {
    op = &ops->items[call->op++];
    if (op->insn.brief.control == LC_CONTROL_NEXT)
      lc_emulator_execute(&run->emulator, op);
  } while (op->insn.brief.control == LC_CONTROL_NEXT && call->op < ops->count);
  run->clock.all += call->op - first;
  if (call->routine == run->home) {
    run->clock.at_home += call->op - first;
    run->clock.in_nest += run->top > call && call[1].loop == run->nest ? call->op - first : 0;
  }
  run->is_over |= lc_memory_trouble(run->emulator.memory) != 0;
  if (op->insn.brief.control != LC_CONTROL_NEXT && !run->is_over) {
    run->emulator.steps++;
    transfer(run, op);
  }
}
