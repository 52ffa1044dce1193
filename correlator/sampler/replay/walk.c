// Follows control from block to block, into calls and out of them. A replay keeps to the sampled
// module and the program's own. A call to any other is skipped, and a return to one ends it.
#include "sampler/replay/walk.h"

#include "flow/code.h"
#include "profile/observed_path.h"
#include "sampler/replay/branch.h"
#include "sampler/replay/frames.h"
#include "sampler/replay/outcomes.h"
#include "sampler/replay/prologue.h"
#include "sampler/replay/recovery.h"

// Room for a callee's own loops.
enum { FRAMES_PER_CALL = 8 };

struct destination {
  struct lc_replay_function *function; // NULL if the replay does not go there
  uint64_t bias, address;
};

static struct destination find_destination(const struct lc_replay_state *state, uint64_t address) {
  const struct lc_mapping *mapping = lc_mapping_at(state->process, address);
  if (!mapping || (state->sampled && mapping->file != state->sampled->file &&
                   mapping->file != state->process->mappings.items[0].file))
    return (struct destination){0};
  struct lc_code_place place =
      lc_collector_place(state->replayer->collector, state->process, address);
  return (struct destination){lc_replay_function_at(&state->replayer->functions, place),
                              address - place.address, place.address};
}

static struct destination find_callee(struct lc_replay_state *state, uint64_t address) {
  if (state->skips_calls)
    return (struct destination){0};
  struct destination callee = find_destination(state, address);
  struct lc_code_place stub = {state->call->function->file, callee.address};
  if (callee.function || !callee.address || callee.bias != state->emulator.bias)
    return callee;
  uint64_t slot = lc_stub_slot(&state->replayer->functions, stub);
  if (!slot)
    return callee;
  return find_destination(state,
                          lc_memory_load(state->emulator.memory, slot + callee.bias, 8).bits);
}

// Goes on in a call that was made before the sample.
static bool join_call(struct lc_replay_state *state, struct destination at) {
  uint32_t block = lc_replay_function_block_at(at.function, at.address);
  if (block == LC_NO_INDEX)
    return false;
  const struct lc_ops *ops = lc_replay_function_ops(at.function, block);
  lc_frames_enter_call(state, at.function, at.bias, block, true);
  LC_EACH (op, *ops)
    if (op->insn.address == at.address) {
      state->call->op = (uint32_t)(op - ops->items);
      return !state->is_over;
    }
  return false;
}

bool lc_walk_start(struct lc_replay_state *state, const struct lc_perf_event *sample) {
  state->replayer->replays++;
  state->process = lc_collector_process(state->replayer->collector, sample->pid);
  state->emulator.memory = &state->replayer->memory;
  const struct lc_activation *caller = state->start;
  struct destination start =
      find_destination(state, caller ? caller->address + caller->bias : sample->ip);
  state->sampled = start.function;
  uint32_t block = lc_replay_function_block_at(state->sampled, start.address);
  if (block == LC_NO_INDEX)
    return false;
  state->nest =
      lc_outermost_loop(&state->sampled->cfg, state->sampled->cfg.blocks.items[block].loop);
  if (!state->fast_forwards)
    state->owners = LC_NEW(state->arena, struct lc_owner, state->sampled->cfg.loops.count + 1);
  if (!lc_emulator_start(&state->emulator, &state->replayer->functions, sample) ||
      (caller && !lc_activation_restore(caller, &state->emulator)))
    return false;
  bool needs_vectors = state->sampled->needs_vectors && (state->before_op || !state->fast_forwards);
  state->emulator.vectors.are_followed = needs_vectors;
  state->emulator.ignores_vectors = !needs_vectors && !state->before_op;
  return join_call(state, start) &&
         lc_recover_registers(&state->emulator, state->sampled, block, state->call->op);
}

void lc_walk_rewind(struct lc_replay_state *state) {
  lc_prologue_rewind(&state->emulator, state->sampled, state->nest);
  state->top = state->call;
  lc_frames_move(state, state->sampled->cfg.loops.items[state->nest].header);
}

static void return_from_call(struct lc_replay_state *state) {
  uint64_t address = lc_emulator_return(&state->emulator);
  lc_frames_leave_call(state);
  if (!state->call && !join_call(state, find_destination(state, address)))
    state->is_over = true;
}

static bool can_enter(const struct lc_replay_state *state, struct destination callee) {
  return callee.function && callee.address == callee.function->entry &&
         callee.function->cfg.blocks.count &&
         state->top - state->replayer->frames < LC_MAX_FRAMES - FRAMES_PER_CALL;
}

static void call(struct lc_replay_state *state, struct lc_op *op) {
  struct destination callee = find_callee(state, lc_emulator_target(&state->emulator, op));
  if (!can_enter(state, callee)) {
    lc_emulator_skip_call(&state->emulator);
    return;
  }
  lc_emulator_call(&state->emulator,
                   op->insn.address + op->insn.brief.length + state->emulator.bias);
  lc_frames_enter_call(state, callee.function, callee.bias, 0, false);
}

static uint32_t block_starting_at(const struct lc_replay_frame *call, uint64_t address) {
  const struct lc_block *blocks = call->function->cfg.blocks.items;
  if (blocks[call->block].successors.count <= 2)
    LC_EACH (to, blocks[call->block].successors)
      if (blocks[*to].range.start == address)
        return *to;
  uint32_t block = lc_replay_function_block_at(call->function, address);
  return block != LC_NO_INDEX && blocks[block].range.start == address ? block : LC_NO_INDEX;
}

static void fall_through(struct lc_replay_state *state) {
  const struct lc_block *block = &state->call->function->cfg.blocks.items[state->call->block];
  uint32_t next = block_starting_at(state->call, block->range.end);
  if (next == LC_NO_INDEX || block->control == LC_CONTROL_TRAP)
    state->is_over = true;
  else
    lc_frames_move(state, next);
}

// A jump out of the function is a tail call.
static void jump(struct lc_replay_state *state, struct lc_op *op) {
  uint64_t target = lc_emulator_target(&state->emulator, op);
  uint32_t block = block_starting_at(state->call, target - state->emulator.bias);
  if (block != LC_NO_INDEX) {
    lc_frames_move(state, block);
    return;
  }
  if (!target || state->top != state->call) {
    state->is_over = true;
    return;
  }
  struct destination callee = find_callee(state, target);
  if (can_enter(state, callee)) {
    lc_frames_leave_call(state);
    lc_frames_enter_call(state, callee.function, callee.bias, 0, false);
  } else {
    lc_emulator_skip_call(&state->emulator);
    return_from_call(state);
  }
}

// One through a fixed slot, as to a library, always goes to the same place.
static void note_target(struct lc_replay_state *state, struct lc_op *op) {
  uint64_t target = op->insn.brief.target ? 0 : lc_emulator_target(&state->emulator, op);
  if (!target)
    return;
  state->top->has_branches = true;
  lc_note_target(state, op, target);
}

static void transfer(struct lc_replay_state *state, struct lc_op *op) {
  if (lc_insn_is_indirect(&op->insn))
    note_target(state, op);
  switch (op->insn.brief.control) {
  case LC_CONTROL_BRANCH:
    if (lc_branch_is_taken(state, op))
      jump(state, op);
    break;
  case LC_CONTROL_JUMP:
  case LC_CONTROL_INDIRECT_JUMP:
    jump(state, op);
    break;
  case LC_CONTROL_CALL:
  case LC_CONTROL_INDIRECT_CALL:
    call(state, op);
    break;
  case LC_CONTROL_RETURN:
    return_from_call(state);
    break;
  default:
    state->is_over = true;
  }
}

void lc_walk_advance(struct lc_replay_state *state) {
  struct lc_replay_frame *call = state->call;
  const struct lc_ops *ops = lc_replay_function_ops(call->function, call->block);
  if (call->op == ops->count) {
    state->emulator.steps++;
    fall_through(state);
    return;
  }
  uint32_t first = call->op;
  struct lc_op *op;
  do {
    if (!state->before_op && !state->emulator.vectors.are_followed) {
      state->emulator.steps += ops->items[call->op].inert_count;
      call->op += ops->items[call->op].inert_count;
    }
    op = &ops->items[call->op++];
    if (state->before_op)
      state->before_op(state, op);
    if (op->insn.brief.control == LC_CONTROL_NEXT)
      lc_emulator_execute(&state->emulator, op);
  } while (op->insn.brief.control == LC_CONTROL_NEXT && call->op < ops->count);
  state->counts.all += call->op - first;
  if (call->function == state->sampled)
    state->counts.own += call->op - first;
  state->is_over |= state->emulator.memory->error != 0;
  if (op->insn.brief.control != LC_CONTROL_NEXT && !state->is_over) {
    state->emulator.steps++;
    transfer(state, op);
  }
}
