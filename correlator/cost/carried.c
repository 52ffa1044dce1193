// A forward taint analysis. The registers that the recurrence leaves its result in are followed
// once around the outer loop, and it is carried if they reach the inner loop's header again. For
// `sum += a[i][j]` the sum's register does. If each row starts with `sum = 0`, that write clears
// it.
#include "cost/carried.h"

static bool meet(struct lc_regs a, struct lc_regs b) {
  return lc_regs_next(lc_regs_common(a, b), LC_REG_NONE) != LC_REG_NONE;
}

static struct lc_regs inputs_of(const struct lc_insn *insn) {
  struct lc_regs inputs = insn->reads;
  lc_regs_add(&inputs, insn->access.base);
  lc_regs_add(&inputs, insn->access.index);
  return inputs;
}

// The registers that depend on `tainted` after the block.
static struct lc_regs spread(const struct lc_code *code, uint32_t block, struct lc_regs tainted) {
  LC_EACH_INSN (at, code, block) {
    const struct lc_insn *insn = &code->insns.items[at];
    if (meet(inputs_of(insn), tainted))
      tainted = lc_regs_union(tainted, insn->writes);
    else
      tainted = lc_regs_without(tainted, insn->writes);
  }
  return tainted;
}

// Those that the recurrence reads before any instruction has written them.
static struct lc_regs chain_registers(const struct lc_trace *trace,
                                      const struct lc_timing *timing) {
  struct lc_regs written = {0}, incoming = {0}, results = {0};
  for (size_t at = 0; at < trace->count; at++) {
    const struct lc_insn *insn = trace->items[at].insn;
    if (timing->insns[at].on_critical_chain) {
      incoming = lc_regs_union(incoming, lc_regs_without(inputs_of(insn), written));
      results = lc_regs_union(results, insn->writes);
    }
    written = lc_regs_union(written, insn->writes);
  }
  return lc_regs_common(incoming, results);
}

static bool comes_back(const struct lc_code *code, uint32_t loop, struct lc_regs chain) {
  LC_SCRATCH(scratch);
  const struct lc_loop *inner = &code->cfg->loops.items[loop];
  const struct lc_loop *outer = &code->cfg->loops.items[inner->parent];
  size_t count = outer->blocks.count;
  struct lc_regs *arriving = LC_NEW(&scratch, struct lc_regs, count);
  for (size_t at = 0; at < count; at++) {
    uint32_t block = outer->header + (inner->header - outer->header + at) % count;
    struct lc_regs leaving = lc_cfg_loop_holds(code->cfg, loop, block)
                                 ? chain
                                 : spread(code, block, arriving[block - outer->header]);
    LC_EACH (to, code->cfg->blocks.items[block].successors)
      if (lc_cfg_loop_holds(code->cfg, inner->parent, *to) && (*to > block || *to == outer->header))
        arriving[*to - outer->header] = lc_regs_union(arriving[*to - outer->header], leaving);
  }
  return meet(arriving[inner->header - outer->header], chain);
}

double lc_carried_cycles(const struct lc_code *code, uint32_t loop,
                         const struct lc_loop_cost *loop_cost) {
  const struct lc_timing *timing = &loop_cost->timings[loop_cost->typical];
  double cycles = timing->bounds[LC_BOTTLENECK_DEPENDENCY];
  if (code->cfg->loops.items[loop].parent == LC_NO_INDEX || cycles <= 1)
    return 0; // a counter's single cycle is never the limit of a whole entry
  struct lc_regs chain = chain_registers(&loop_cost->paths.items[loop_cost->typical].trace, timing);
  return comes_back(code, loop, chain) ? LC_MIN(cycles, loop_cost->cycles) : 0;
}
