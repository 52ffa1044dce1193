#include "model/counted_loop.h"

#include "isa/isa.h"

struct lc_trace counted_loop(struct listing *listing, const char *body, int step) {
  const char *assembly =
      listing->cpu->arch == LC_ARCH_X86_64
          ? lc_arena_printf(&listing->arena, "1: %s\n add $%d, %%rax; cmp %%rax, %%r15; jne 1b",
                            body, step)
          : lc_arena_printf(&listing->arena, "1: %s\n add x0, x0, %d; cmp x0, x15; b.ne 1b", body,
                            step);
  struct lc_trace trace = listing_trace(listing, assembly);
  LC_EACH (item, trace) {
    lc_reg base = item->insn->access.base;
    item->controls_loop = item >= trace.items + trace.count - 3;
    item->address.stream = item->address.base ? base : 0;
    item->address.on_stack = base == lc_decoder_abi(listing->decoder)->stack_pointer;
  }
  return trace;
}
