// A sample has no vector registers, and on AArch64 no flags. Both are recomputed by running earlier
// instructions again on the sample's registers, as a debugger would rematerialize a variable. That
// is right only for inputs that nothing has written since.
//
// Before the loop `for (i) sum += a[index[i] & mask]` stand `vmovd %ecx, %xmm1` and `vpbroadcastd
// %xmm1, %ymm1`. If no later instruction writes ecx or ymm1, the sample's ecx gives ymm1.
#include "sampler/replay/recovery.h"

#include "profile/observed_path.h"

enum { MAX_BLOCKS_BEFORE = 32 };

// Flags

static bool writes_flags(const struct lc_op *op) {
  return lc_regs_have(op->insn.writes, LC_REG_FLAGS);
}

static bool are_flags_needed(const struct lc_ops *ops, uint32_t next) {
  for (const struct lc_op *op = ops->items + next; op < ops->items + ops->count; op++)
    if (lc_regs_have(op->insn.reads, LC_REG_FLAGS) || writes_flags(op))
      return lc_regs_have(op->insn.reads, LC_REG_FLAGS);
  return false;
}

// Runs backwards over an instruction: a step by a constant is undone, and other results are lost.
static void undo(struct lc_emulator *emulator, const struct lc_insn *insn) {
  struct lc_regs lost = insn->writes;
  for (const struct lc_effect *effect = insn->effects; effect < insn->effects + insn->effect_count;
       effect++) {
    bool adds = effect->kind == LC_EFFECT_ADD;
    if ((adds || effect->kind == LC_EFFECT_SUB) && effect->b.kind == LC_OPERAND_IMMEDIATE &&
        effect->to.reg && effect->to.reg == effect->a.reg) {
      uint64_t step = (uint64_t)effect->b.value;
      emulator->registers[effect->to.reg - LC_REG_GENERAL].bits -= adds ? step : -step;
      lc_regs_remove(&lost, effect->to.reg);
    }
  }
  lc_emulator_forget(emulator, lost);
}

static bool recover_flags(struct lc_emulator *emulator, const struct lc_ops *ops, uint32_t next) {
  struct lc_emulator earlier = *emulator;
  uint32_t at = next;
  while (at > 0 && (at == next || !writes_flags(&ops->items[at]) ||
                    ops->items[at].semantics.is_conditional_compare))
    undo(&earlier, &ops->items[--at].insn);
  // No replay could decide a comparison of floats.
  if (at < next && writes_flags(&ops->items[at]) && !ops->items[at].insn.effect_count)
    return true;
  for (; at < next; at++)
    if (writes_flags(&ops->items[at]) || !lc_insn_moves_data(&ops->items[at].insn))
      lc_emulator_execute(&earlier, &ops->items[at]);
    else
      lc_emulator_forget(&earlier, ops->items[at].insn.writes);
  emulator->flags = earlier.flags;
  return emulator->flags.known;
}

// Vectors

static struct lc_regs changed_by(const struct lc_emulator *emulator, const struct lc_op *op) {
  if (lc_insn_is_call(&op->insn))
    return emulator->abi->call_clobbered;
  return op->insn.writes;
}

// Goes through the blocks from a little before the nest to its end. Those that must have run,
// and only once, are run again; what the others write is unknown. A general register takes the
// sample's value once its last write has passed.
static void recover_vectors(struct lc_emulator *emulator, struct lc_replay_function *function,
                            uint32_t sampled, const struct lc_loop *nest) {
  uint32_t first = nest->header - LC_MIN(nest->header, MAX_BLOCKS_BEFORE),
           last = LC_LAST(nest->blocks);
  const struct lc_op *last_write[LC_GENERAL_REGISTERS] = {0};
  struct lc_emulator earlier = *emulator;
  earlier.vectors.are_followed = true;
  for (uint32_t block = first; block <= last; block++)
    LC_EACH (op, *lc_replay_function_ops(function, block)) {
      struct lc_regs changed = changed_by(emulator, op);
      for (lc_reg reg = LC_REG_NONE; lc_reg_is_general(reg = lc_regs_next(changed, reg));)
        last_write[reg - LC_REG_GENERAL] = op;
      lc_emulator_forget(&earlier, changed);
    }
  for (uint32_t block = first; block <= last; block++) {
    bool ran_once = function->cfg.blocks.items[block].loop == LC_NO_INDEX &&
                    lc_cfg_dominates(&function->cfg, block, sampled);
    LC_EACH (op, *lc_replay_function_ops(function, block)) {
      // Memory may have changed too, unless it is a constant.
      bool is_repeatable = !op->insn.access.stores && !op->insn.brief.control &&
                           !(op->insn.access.loads && op->insn.access.base);
      if (ran_once && is_repeatable)
        lc_emulator_execute(&earlier, op);
      else
        lc_emulator_forget(&earlier, changed_by(emulator, op));
      for (unsigned at = 0; at < emulator->register_count; at++)
        if (last_write[at] == op)
          earlier.registers[at] = emulator->registers[at];
    }
  }
  emulator->vectors = earlier.vectors;
  for (size_t at = 0; at < LC_COUNT_OF(emulator->vectors.registers); at++)
    emulator->vectors.registers[at].stamp = emulator->vectors.registers[at].written_at = 0;
}

bool lc_recover_registers(struct lc_emulator *emulator, struct lc_replay_function *function,
                          uint32_t block, uint32_t next) {
  const struct lc_cfg *cfg = &function->cfg;
  uint32_t loop = cfg->blocks.items[block].loop;
  if (lc_loop_takes_addresses_from_vectors(function, loop))
    recover_vectors(emulator, function, block, &cfg->loops.items[lc_outermost_loop(cfg, loop)]);
  const struct lc_ops *ops = lc_replay_function_ops(function, block);
  return emulator->flags.known || !are_flags_needed(ops, next) ||
         recover_flags(emulator, ops, next);
}
