// A table's length is not stored; it shows in the comparison that guards the jump. That may test
// another copy of the index than the one that the jump uses. So the index and each compared value
// are traced back through copies, along every path, until they are in the same place:
//
//   cmp $5, %edi          the guard is on edi, with a limit of 6
//   ja  default
//   mov %edi, %eax        above this copy, the index is in edi too
//   jmp *table(,%rax,8)
//
// Without a guard, a mask or a narrow type still limits the index: `and $7, %eax` to 8.
#include "flow/jump_table_limit.h"

// A guard stands close to its jump.
enum { MAX_STEPS = 300, MAX_GUARDS = 4, MAX_ENTRIES = 1 << 17 };

struct guard {
  struct lc_place place;
  uint32_t limit;
};

// What is known at some point on one path back from the jump.
struct state {
  struct lc_place index;
  uint32_t limit;              // by masks and types; MAX_ENTRIES if there is none
  enum lc_condition condition; // that the next comparison found must meet to lead to the jump
  struct guard guards[MAX_GUARDS];
  size_t guard_count;
};

struct tracer {
  struct lc_slicer *slicer;
  uint32_t guarded_limit, other_limit; // the largest over the paths so far
};

static uint64_t low_bits(uint64_t value, unsigned bits) {
  return bits && bits < 64 ? value & ((UINT64_C(1) << bits) - 1) : value;
}

static bool is_place(const struct lc_operand *operand) {
  return operand->kind == LC_OPERAND_REGISTER || operand->kind == LC_OPERAND_MEMORY;
}

static void narrow(struct state *state, uint64_t largest) {
  if (largest < state->limit)
    state->limit = (uint32_t)largest + 1;
}

// Moves the index to before the instruction. Returns false if it was computed there.
static bool trace_index(const struct tracer *tracer, struct state *state,
                        const struct lc_insn *insn) {
  const struct lc_effect *effect;
  if (!lc_slicer_writes(tracer->slicer, insn, state->index, &effect))
    return true;
  if (!effect)
    return false;
  bool by_immediate = effect->b.kind == LC_OPERAND_IMMEDIATE;
  if (effect->kind == LC_EFFECT_AND && by_immediate)
    narrow(state, low_bits((uint64_t)effect->b.value, effect->to.bits));
  if (effect->kind == LC_EFFECT_SHIFT_RIGHT && by_immediate && !effect->a.is_signed)
    narrow(state, low_bits(UINT64_MAX, effect->a.bits) >> (effect->b.value & 63));
  // Unoptimized code scales the index in an instruction of its own.
  const struct lc_access *access = &insn->access;
  if (effect->kind == LC_EFFECT_COPY && effect->a.kind == LC_OPERAND_ADDRESS) {
    state->index = (struct lc_place){.reg = access->index};
    return access->index && !access->base && !access->displacement;
  }
  bool scales = effect->kind == LC_EFFECT_SHIFT_LEFT && by_immediate;
  bool truncates = effect->kind == LC_EFFECT_AND && by_immediate &&
                   !((uint64_t)effect->b.value & ((uint64_t)effect->b.value + 1));
  if (!is_place(&effect->a) || !(effect->kind == LC_EFFECT_COPY || scales || truncates))
    return false;
  if (!effect->a.is_signed)
    narrow(state, low_bits(UINT64_MAX, effect->a.bits));
  state->index = lc_place_of(insn, &effect->a);
  return true;
}

static void trace_guards(const struct tracer *tracer, struct state *state,
                         const struct lc_insn *insn) {
  for (size_t i = state->guard_count; i--;) {
    const struct lc_effect *effect;
    if (!lc_slicer_writes(tracer->slicer, insn, state->guards[i].place, &effect))
      continue;
    if (effect && effect->kind == LC_EFFECT_COPY && is_place(&effect->a))
      state->guards[i].place = lc_place_of(insn, &effect->a);
    else
      state->guards[i] = state->guards[--state->guard_count];
  }
}

static void note_comparison(struct state *state, const struct lc_insn *insn) {
  enum lc_condition condition = state->condition;
  state->condition = LC_CONDITION_OTHER;
  if (condition != LC_CONDITION_BELOW && condition != LC_CONDITION_BELOW_EQUAL)
    return;
  for (size_t i = 0;
       i < LC_MIN(insn->effect_count, LC_MAX_EFFECTS) && state->guard_count < MAX_GUARDS; i++) {
    const struct lc_effect *effect = &insn->effects[i];
    if ((effect->kind != LC_EFFECT_COMPARE && effect->kind != LC_EFFECT_SUB) ||
        !is_place(&effect->a) || effect->b.kind != LC_OPERAND_IMMEDIATE)
      continue;
    uint64_t bound = low_bits((uint64_t)effect->b.value << effect->b.shift, effect->a.bits);
    if (bound < MAX_ENTRIES)
      state->guards[state->guard_count++] = (struct guard){
          lc_place_of(insn, &effect->a), (uint32_t)bound + (condition == LC_CONDITION_BELOW_EQUAL)};
    return;
  }
}

// Returns whether the path goes on.
static bool step_back(struct tracer *tracer, struct state *state, const struct lc_insn *insn) {
  if (!trace_index(tracer, state, insn))
    return false;
  trace_guards(tracer, state, insn);
  if (lc_regs_have(insn->writes, LC_REG_FLAGS))
    note_comparison(state, insn);
  for (size_t i = 0; i < state->guard_count; i++) {
    if (lc_place_equal(state->guards[i].place, state->index)) {
      uint32_t limit = LC_MIN(state->guards[i].limit, state->limit);
      tracer->guarded_limit = LC_MAX(tracer->guarded_limit, limit);
      return false;
    }
  }
  return true;
}

// What holds on the edge from one block to another.
static enum lc_condition edge_condition(struct lc_slicer *slicer, uint32_t from, uint32_t to) {
  const struct lc_block *blocks = slicer->draft->blocks.items;
  const struct lc_insns *decoded = lc_slicer_block(slicer, from);
  if (blocks[from].control != LC_CONTROL_BRANCH || !decoded->count)
    return LC_CONDITION_OTHER;
  enum lc_condition taken = LC_LAST(*decoded).condition;
  return blocks[from].range.end == blocks[to].range.start ? lc_condition_negate(taken) : taken;
}

static void trace_back(struct tracer *tracer, struct state state, struct lc_point point,
                       int steps_left) {
  const struct lc_insns *block = lc_slicer_block(tracer->slicer, point.block);
  bool goes_on = true;
  for (size_t index = LC_MIN(point.index, block->count); goes_on && index--;)
    goes_on = --steps_left > 0 && step_back(tracer, &state, &block->items[index]);

  // The paths share the steps that are left.
  struct lc_indices predecessors = tracer->slicer->draft->blocks.items[point.block].predecessors;
  int share = goes_on && predecessors.count ? (steps_left - 1) / (int)predecessors.count : 0;
  if (share <= 0) {
    tracer->other_limit = LC_MAX(tracer->other_limit, state.limit);
    return;
  }
  LC_EACH (predecessor, predecessors) {
    struct state earlier = state;
    enum lc_condition condition = edge_condition(tracer->slicer, *predecessor, point.block);
    if (condition == LC_CONDITION_BELOW || condition == LC_CONDITION_BELOW_EQUAL)
      earlier.condition = condition;
    trace_back(tracer, earlier, (struct lc_point){*predecessor, UINT32_MAX}, share);
  }
}

struct lc_index_limit lc_index_limit_at(struct lc_slicer *slicer, lc_reg index,
                                        struct lc_point point) {
  struct tracer tracer = {.slicer = slicer};
  trace_back(&tracer, (struct state){.index.reg = index, .limit = MAX_ENTRIES}, point, MAX_STEPS);
  if (tracer.guarded_limit)
    return (struct lc_index_limit){tracer.guarded_limit, true};
  return (struct lc_index_limit){tracer.other_limit % MAX_ENTRIES, false};
}
