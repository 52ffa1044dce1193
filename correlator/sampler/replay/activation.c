#include "sampler/replay/activation.h"

struct lc_regs lc_call_results(enum lc_arch arch) {
  struct lc_regs results = {0};
  lc_regs_add(&results, LC_REG_GENERAL);
  lc_regs_add(&results, LC_REG_GENERAL + (arch == LC_ARCH_X86_64 ? 2 : 1));
  lc_regs_add(&results, LC_REG_FLAGS);
  return results;
}

bool lc_activation_restore(const struct lc_activation *call, struct lc_emulator *emulator) {
  if (call->is_sampled)
    return true;
  struct lc_range stack = emulator->memory->sampled;
  lc_emulator_forget(emulator, lc_call_results(emulator->arch));
  for (unsigned at = 0; at < emulator->register_count; at++) {
    uint64_t slot = stack.start + call->saved_at[at] - 1;
    if (call->saved_at[at])
      emulator->registers[at] = slot + 8 <= stack.end ? lc_memory_load(emulator->memory, slot, 8)
                                                      : (struct lc_memory_cell){0};
  }
  emulator->registers[emulator->abi->stack_pointer - LC_REG_GENERAL].bits = call->stack_pointer;
  return call->stack_pointer;
}
