// A sample has no vector registers, and on AArch64 no flags. prologue.c works out the former. The
// flags are recomputed by running backwards to the comparison before the sample, and forwards
// again.
#include "sampler/replay/recovery.h"

#include "sampler/replay/prologue.h"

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

bool lc_recover_registers(struct lc_emulator *emulator, struct lc_replay_function *function,
                          uint32_t block, uint32_t next) {
  uint32_t loop = function->cfg.blocks.items[block].loop;
  if (!emulator->ignores_vectors && loop != LC_NO_INDEX &&
      (function->needs_vectors || lc_loop_leaves_vectors(function, loop)))
    lc_prologue_recover_vectors(emulator, function, loop);
  const struct lc_ops *ops = lc_replay_function_ops(function, block);
  return emulator->flags.known || !are_flags_needed(ops, next) ||
         recover_flags(emulator, ops, next);
}
