// The instructions before a nest are run again, as a debugger would rematerialize a variable. A
// pass backwards from the sample finds what registers held: each has had the sample's value since
// its last write, and one that was copied to a place that has not changed since had that place's. A
// pass forwards then computes the rest. A load counts only if no later store goes to its address.
//
// Before the loop `for (i = low; i < high; i++) sum += a[i / n]` stand `vpbroadcastq %rcx, %zmm0`
// and `mov %rcx, 8(%rsp)`. The loop changes both registers but not the stack slot, so the sample's
// stack gives the vector of counters that the loop began with.
#include "sampler/replay/prologue.h"

enum { MAX_BLOCKS_BEFORE = 32 };

// An instruction that may have run between the prologue's start and the sample.
struct step {
  struct lc_op *op;
  bool ran_once; // and before the nest
};

// What a general register held after a step that wrote it.
struct fact {
  const struct step *step;
  lc_reg reg;
  struct lc_memory_cell value;
};

struct store {
  const struct step *step;
  struct lc_range bytes;
};

struct prologue {
  LC_ARRAY(struct step) steps;
  const struct step *nest; // the first of its steps
  // Both have the latest first.
  LC_ARRAY(struct fact) facts;
  LC_ARRAY(struct store) stores; // to addresses that are known
  struct lc_regs written_in_nest;
  bool rewinds;
};

static struct lc_regs changed_by(const struct lc_emulator *emulator, const struct lc_op *op) {
  return lc_insn_is_call(&op->insn) ? emulator->abi->call_clobbered : op->insn.writes;
}

static void add_block(struct prologue *prologue, struct lc_replay_function *function,
                      uint32_t block, bool ran_once, struct lc_arena *arena) {
  LC_EACH (op, *lc_replay_function_ops(function, block))
    LC_PUSH(arena, &prologue->steps, {op, ran_once && !op->insn.brief.control});
}

// Those of the blocks that lead to the nest within the loop around it, and then its own.
static void find_steps(struct prologue *prologue, struct lc_replay_function *function,
                       const struct lc_loop *nest, struct lc_arena *arena) {
  const struct lc_cfg *cfg = &function->cfg;
  uint32_t first = nest->header - LC_MIN(nest->header, MAX_BLOCKS_BEFORE);
  bool leads[MAX_BLOCKS_BEFORE + 1] = {0};
  leads[nest->header - first] = true;
  for (uint32_t block = nest->header; block-- > first;)
    LC_EACH (to, cfg->blocks.items[block].successors)
      leads[block - first] |= *to > block && *to <= nest->header && leads[*to - first];
  size_t before = 0;
  for (uint32_t block = first; block <= nest->header; block++) {
    uint32_t loop = cfg->blocks.items[block].loop;
    before = prologue->steps.count;
    if (leads[block - first] && loop == nest->parent)
      add_block(prologue, function, block, lc_cfg_dominates(cfg, block, nest->header), arena);
    else if (leads[block - first] && lc_cfg_is_header(cfg, block) &&
             cfg->loops.items[loop].parent == nest->parent)
      LC_EACH (own, cfg->loops.items[loop].blocks)
        add_block(prologue, function, *own, false, arena);
  }
  prologue->nest = prologue->steps.items + before;
}

// The last step to store to any of the bytes that this one accesses, or else this one.
static const struct step *last_store(const struct prologue *prologue, const struct step *step,
                                     uint64_t address) {
  LC_EACH (store, prologue->stores)
    if (store->step > step && store->bytes.start < address + step->op->insn.access.bytes &&
        address < store->bytes.end)
      return store->step;
  return step;
}

static struct lc_memory_cell *cell_of(struct lc_emulator *emulator, lc_reg reg) {
  return &emulator->registers[reg - LC_REG_GENERAL];
}

// The general register that an instruction copies, or none.
static lc_reg copied_by(const struct lc_insn *insn) {
  const struct lc_effect *effect = insn->effects;
  bool copies = insn->effect_count == 1 && effect->kind == LC_EFFECT_COPY &&
                effect->a.kind == LC_OPERAND_REGISTER && lc_reg_is_general(effect->a.reg) &&
                effect->a.bits == effect->to.bits && !effect->a.shift;
  return copies ? effect->a.reg : LC_REG_NONE;
}

// Takes the emulator from after a step to before it.
static void undo(struct prologue *prologue, const struct step *step, struct lc_emulator *emulator,
                 struct lc_arena *arena) {
  const struct lc_insn *insn = &step->op->insn;
  lc_reg source = step->ran_once ? copied_by(insn) : LC_REG_NONE;
  struct lc_memory_cell copy = {0};
  if (source && lc_reg_is_general(insn->effects->to.reg))
    copy = *cell_of(emulator, insn->effects->to.reg);
  struct lc_regs changed = changed_by(emulator, step->op);
  for (lc_reg reg = LC_REG_NONE; lc_reg_is_general(reg = lc_regs_next(changed, reg));)
    if (step < prologue->nest && cell_of(emulator, reg)->known_bits)
      LC_PUSH(arena, &prologue->facts, {step, reg, *cell_of(emulator, reg)});
  lc_emulator_forget(emulator, changed);
  uint64_t addresses[LC_MAX_ADDRESSES];
  if (insn->access.stores && lc_emulator_addresses(emulator, step->op, addresses) == 1) {
    if (source && last_store(prologue, step, *addresses) == step &&
        lc_range_holds(emulator->memory->sampled, *addresses))
      copy = lc_memory_load(emulator->memory, *addresses, insn->access.bytes);
    LC_PUSH(arena, &prologue->stores, {step, {*addresses, *addresses + insn->access.bytes}});
  }
  if (source)
    copy.known_bits = LC_MIN(copy.known_bits, insn->effects->a.bits);
  if (source && copy.known_bits > cell_of(emulator, source)->known_bits)
    *cell_of(emulator, source) = copy;
}

// The sample may be anywhere in the nest, so no register that the nest writes tells anything.
static void run_backwards(struct prologue *prologue, struct lc_emulator *emulator,
                          struct lc_arena *arena) {
  for (const struct step *step = prologue->nest; step <= &LC_LAST(prologue->steps); step++)
    prologue->written_in_nest =
        lc_regs_union(prologue->written_in_nest, changed_by(emulator, step->op));
  lc_emulator_forget(emulator, prologue->written_in_nest);
  for (size_t at = prologue->steps.count; at-- > 0;)
    undo(prologue, &prologue->steps.items[at], emulator, arena);
}

// Returns false if it cannot run again.
static bool run_again(const struct prologue *prologue, const struct step *step,
                      struct lc_emulator *emulator) {
  const struct lc_insn *insn = &step->op->insn;
  uint64_t addresses[LC_MAX_ADDRESSES];
  if (lc_insn_moves_data(insn)) {
    if (!lc_emulator_addresses(emulator, step->op, addresses))
      return false;
    const struct step *last = last_store(prologue, step, *addresses);
    if (insn->access.loads && (last != step || insn->access.stores))
      return false;
    if (insn->access.stores && !(prologue->rewinds && last >= prologue->nest))
      return false;
  }
  lc_emulator_execute(emulator, step->op);
  return true;
}

static void run_forwards(struct prologue *prologue, struct lc_emulator *emulator) {
  LC_EACH (store, prologue->stores)
    if (prologue->rewinds && store->step >= prologue->nest)
      lc_memory_store(emulator->memory, store->bytes.start,
                      (unsigned)(store->bytes.end - store->bytes.start),
                      (struct lc_memory_cell){0});
  emulator->vectors.are_followed = true;
  for (const struct step *step = prologue->steps.items; step < prologue->nest; step++) {
    if (!step->ran_once || !run_again(prologue, step, emulator))
      lc_emulator_forget(emulator, changed_by(emulator, step->op));
    while (prologue->facts.count && LC_LAST(prologue->facts).step == step) {
      struct fact fact = prologue->facts.items[--prologue->facts.count];
      if (fact.value.known_bits >= cell_of(emulator, fact.reg)->known_bits)
        *cell_of(emulator, fact.reg) = fact.value;
    }
  }
}

// Leaves the emulator at the nest's entry, and returns the registers that the nest writes.
static struct lc_regs run_prologue(struct lc_emulator *emulator,
                                   struct lc_replay_function *function, uint32_t nest,
                                   bool rewinds) {
  LC_SCRATCH(scratch);
  struct prologue prologue = {.rewinds = rewinds};
  find_steps(&prologue, function, &function->cfg.loops.items[nest], &scratch);
  run_backwards(&prologue, emulator, &scratch);
  run_forwards(&prologue, emulator);
  emulator->memory->error = 0; // what it read may have been freed since
  return prologue.written_in_nest;
}

void lc_prologue_recover_vectors(struct lc_emulator *emulator, struct lc_replay_function *function,
                                 uint32_t loop) {
  uint32_t parent = function->cfg.loops.items[loop].parent;
  if (parent != LC_NO_INDEX)
    lc_prologue_recover_vectors(emulator, function, parent);
  struct lc_emulator earlier = *emulator;
  lc_emulator_forget(&earlier, run_prologue(&earlier, function, loop, false));
  emulator->vectors = earlier.vectors;
  for (size_t at = 0; at < LC_COUNT_OF(emulator->vectors.registers); at++)
    emulator->vectors.registers[at].stamp = emulator->vectors.registers[at].written_at = 0;
}

void lc_prologue_rewind(struct lc_emulator *emulator, struct lc_replay_function *function,
                        uint32_t nest) {
  emulator->vectors = (struct lc_vectors){0};
  run_prologue(emulator, function, nest, true);
}
