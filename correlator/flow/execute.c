// The transfer function of the symbolic execution. Where an instruction's effects (isa/insn.h) give
// an exact expression for what it writes, that is used: `lea 8(%rdi,%rax,4), %rcx` makes rcx
// 8 + rdi + 4 * rax. Anything else that it writes becomes a COMPUTED value, which says only what it
// depends on: after `popcnt %rax, %rcx`, rcx is some function of rax.
#include "flow/execute.h"

enum { MAX_SLOT_BYTES = 64 };

// The slots [first, end) that may overlap a store.
struct slot_range {
  uint32_t first, end;
};

static uint32_t followed_slot(const struct lc_executor *exec, uint32_t insn) {
  return exec->follows_slots ? exec->flow->frame.slot_of[insn] : LC_NO_INDEX;
}

static struct slot_range slots_stored(const struct lc_executor *exec, uint32_t insn) {
  const struct lc_access *access = &exec->flow->code->insns.items[insn].access;
  uint32_t slot = followed_slot(exec, insn);
  if (!access->stores || slot == LC_NO_INDEX)
    return (struct slot_range){0};
  const struct lc_frame *frame = &exec->flow->frame;
  const struct lc_slot *slots = frame->slots.items, *own = &slots[slot];
  struct slot_range range = {slot, slot + 1};
  for (uint32_t below = slot - 1; below < slot && slots[below].anchor == own->anchor &&
                                  own->offset - slots[below].offset < MAX_SLOT_BYTES;
       below--)
    if (slots[below].offset + slots[below].bytes > own->offset)
      range.first = below;
  while (range.end < frame->slots.count && slots[range.end].anchor == own->anchor &&
         slots[range.end].offset < own->offset + access->bytes)
    range.end++;
  return range;
}

void lc_executor_mark_written(const struct lc_executor *exec, uint32_t insn, bool *written) {
  const struct lc_code *code = exec->flow->code;
  bool calls = lc_insn_is_call(&code->insns.items[insn]);
  struct lc_regs regs = calls ? exec->clobbered : code->insns.items[insn].writes;
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(regs, reg));)
    written[reg] = true;
  struct slot_range stored = slots_stored(exec, insn);
  for (uint32_t slot = stored.first; slot < stored.end; slot++)
    written[LC_REG_COUNT + slot] = true;
  const struct lc_frame *frame = &exec->flow->frame;
  for (size_t slot = 0; calls && exec->follows_slots && slot < frame->slots.count; slot++)
    written[LC_REG_COUNT + slot] |= frame->slots.items[slot].escapes;
}

static struct lc_value *fresh(const struct lc_executor *exec, enum lc_value_kind kind,
                              struct lc_value *input) {
  return lc_value_fresh(exec->values, kind, exec->flow->code->block_of[exec->index], input);
}

static struct lc_value *constant(const struct lc_executor *exec, int64_t value) {
  return lc_value_constant(exec->values, value);
}

static struct lc_value *address_of(const struct lc_executor *exec) {
  const struct lc_access *access = &exec->insn->access;
  struct lc_value *address = constant(exec, access->displacement);
  if (access->base != LC_REG_NONE)
    address = lc_value_add(exec->values, address, 1, exec->state[access->base]);
  if (access->index != LC_REG_NONE)
    address = lc_value_add(exec->values, address, access->scale, exec->state[access->index]);
  return address;
}

// The variable for the memory `distance` bytes into the access, or NULL if it is not a slot.
static struct lc_value **slot_variable(const struct lc_executor *exec, int64_t distance) {
  uint32_t slot =
      lc_frame_slot_above(&exec->flow->frame, followed_slot(exec, exec->index), distance);
  return slot == LC_NO_INDEX ? NULL : &exec->state[LC_REG_COUNT + slot];
}

static struct lc_value *load(const struct lc_executor *exec, int64_t distance) {
  struct lc_value **slot = slot_variable(exec, distance);
  if (slot)
    return *slot;
  struct lc_value *address = exec->flow->addresses[exec->index];
  if (!address)
    address = address_of(exec);
  address = lc_value_add(exec->values, address, 1, constant(exec, distance));
  return lc_value_load(exec->values, address, exec->calls + (int64_t)address->stored_in.count);
}

static struct lc_value *read_unshifted(const struct lc_executor *exec,
                                       const struct lc_operand *operand) {
  if (operand->kind == LC_OPERAND_REGISTER)
    return exec->state[operand->reg];
  if (operand->kind == LC_OPERAND_MEMORY)
    return load(exec, operand->value);
  return operand->kind == LC_OPERAND_ADDRESS ? address_of(exec) : constant(exec, operand->value);
}

static struct lc_value *read_operand(const struct lc_executor *exec,
                                     const struct lc_operand *operand) {
  struct lc_value *value = read_unshifted(exec, operand);
  return lc_value_scale(exec->values, value, (int64_t)(1ULL << operand->shift));
}

// The flags that a branch or select reads.
static struct lc_value *read_flags(const struct lc_executor *exec) {
  bool carry_alone = lc_regs_have(exec->insn->reads, LC_REG_CARRY) &&
                     !lc_regs_have(exec->insn->reads, LC_REG_FLAGS);
  return exec->state[carry_alone ? LC_REG_CARRY : LC_REG_FLAGS];
}

static struct lc_value *select_between(const struct lc_executor *exec, struct lc_value *a,
                                       struct lc_value *b) {
  struct lc_value *selected = fresh(exec, LC_VALUE_SELECTED, a);
  lc_value_add_input(exec->values, selected, b);
  lc_value_add_input(exec->values, selected, read_flags(exec));
  return selected;
}

// A conditional comparison may leave the outcome of the one before it instead.
static struct lc_value *compare(const struct lc_executor *exec, struct lc_value *a,
                                struct lc_value *b) {
  struct lc_value *flags = lc_value_combine(exec->values, LC_VALUE_COMPARED, a, b);
  if (!lc_regs_have(exec->insn->reads, LC_REG_FLAGS))
    return flags;
  struct lc_value *either = fresh(exec, LC_VALUE_COMPUTED, flags);
  lc_value_add_input(exec->values, either, read_flags(exec));
  return either;
}

// Builds a wide constant piece by piece.
static struct lc_value *insert(const struct lc_executor *exec, const struct lc_value *into,
                               const struct lc_operand *piece) {
  if (!lc_value_is_constant(into) || piece->kind != LC_OPERAND_IMMEDIATE || piece->bits >= 64)
    return NULL;
  uint64_t mask = ((UINT64_C(1) << piece->bits) - 1) << piece->shift;
  return constant(exec, (int64_t)(((uint64_t)into->constant & ~mask) |
                                  ((uint64_t)piece->value << piece->shift & mask)));
}

// NULL if the result has no exact expression.
static struct lc_value *compute(const struct lc_executor *exec, const struct lc_effect *effect) {
  struct lc_values *values = exec->values;
  struct lc_value *a = read_operand(exec, &effect->a);
  if (effect->kind == LC_EFFECT_COPY) {
    bool truncates = effect->a.kind == LC_OPERAND_REGISTER && effect->a.bits < 32 &&
                     effect->a.bits < effect->to.bits && !effect->a.is_signed && !effect->a.shift;
    if (!truncates)
      return a;
    return lc_value_combine(values, LC_VALUE_AND, a, constant(exec, (1 << effect->a.bits) - 1));
  }
  struct lc_value *b = read_operand(exec, &effect->b);
  switch (effect->kind) {
  case LC_EFFECT_ADD:
  case LC_EFFECT_SUB:
    return lc_value_add(values, a, effect->kind == LC_EFFECT_ADD ? 1 : -1, b);
  case LC_EFFECT_MUL:
    return lc_value_combine(values, LC_VALUE_PRODUCT, a, b);
  case LC_EFFECT_MUL_ADD:
  case LC_EFFECT_MUL_SUB:
    return lc_value_add(values, read_operand(exec, &effect->c),
                        effect->kind == LC_EFFECT_MUL_ADD ? 1 : -1,
                        lc_value_combine(values, LC_VALUE_PRODUCT, a, b));
  case LC_EFFECT_SHIFT_LEFT:
    if (!lc_value_is_constant(b))
      return NULL;
    return lc_value_scale(values, a, (int64_t)(1ULL << (b->constant & 63)));
  case LC_EFFECT_SHIFT_RIGHT:
    return lc_value_combine(values, LC_VALUE_SHIFTED, a, b);
  case LC_EFFECT_AND:
    return lc_value_combine(values, LC_VALUE_AND, a, b);
  case LC_EFFECT_OR:
    return lc_value_combine(values, LC_VALUE_OR, a, b);
  case LC_EFFECT_XOR:
    return lc_value_is(b, -1) ? lc_value_add(values, b, -1, a) : NULL;
  case LC_EFFECT_SELECT:
    return select_between(exec, a, b);
  case LC_EFFECT_NAMED:
    return NULL;
  case LC_EFFECT_INSERT:
    return insert(exec, a, &effect->b);
  default:
    return compare(exec, a, b);
  }
}

// Some function of all that the instruction reads.
static struct lc_value *compute_opaque(const struct lc_executor *exec) {
  struct lc_value *opaque = fresh(exec, LC_VALUE_COMPUTED, NULL);
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(exec->insn->reads, reg));)
    lc_value_add_input(exec->values, opaque, exec->state[reg]);
  if (exec->insn->access.loads)
    lc_value_add_input(exec->values, opaque, load(exec, 0));
  return opaque;
}

static void call(struct lc_executor *exec) {
  const struct lc_frame *frame = &exec->flow->frame;
  // Only general registers can hold a result that is followed further, so the others share one.
  struct lc_value *garbage = fresh(exec, LC_VALUE_RETURNED, NULL);
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(exec->clobbered, reg));)
    exec->state[reg] = lc_reg_is_general(reg) ? fresh(exec, LC_VALUE_RETURNED, NULL) : garbage;
  for (size_t slot = 0; exec->follows_slots && slot < frame->slots.count; slot++)
    if (frame->slots.items[slot].escapes)
      exec->state[LC_REG_COUNT + slot] = fresh(exec, LC_VALUE_RETURNED, NULL);
  exec->calls++;
}

// The flags that the effects leave, or that a compare-and-branch tests; NULL if they are not known.
static struct lc_value *flags_after(const struct lc_executor *exec,
                                    struct lc_value *const *results) {
  for (size_t at = 0; at < exec->insn->effect_count; at++)
    if (exec->insn->effects[at].kind == LC_EFFECT_COMPARE)
      return results[at];
  if (!results[0])
    return NULL;
  return lc_value_combine(exec->values, LC_VALUE_COMPARED, results[0], constant(exec, 0));
}

static void write_result(const struct lc_executor *exec, const struct lc_operand *to,
                         struct lc_value *result) {
  if (to->bits == 32 && lc_value_is_constant(result))
    result = constant(exec, (int32_t)result->constant);
  struct lc_value **variable = to->kind == LC_OPERAND_REGISTER ? &exec->state[to->reg] : NULL;
  if (to->kind == LC_OPERAND_MEMORY)
    variable = slot_variable(exec, to->value);
  if (variable && to->reg != LC_REG_FLAGS)
    *variable = exec->flow->results[exec->index] = result;
}

static bool is_flag(lc_reg reg) {
  return reg == LC_REG_FLAGS || reg == LC_REG_CARRY;
}

static bool has_exact_result(const struct lc_executor *exec, struct lc_value *const *results,
                             lc_reg reg) {
  for (size_t effect = 0; effect < exec->insn->effect_count; effect++)
    if (results[effect] && exec->insn->effects[effect].to.reg == reg && reg != LC_REG_FLAGS)
      return true;
  return false;
}

static void write_all(const struct lc_executor *exec, struct lc_value *const *results) {
  uint32_t at = exec->index;
  const struct lc_insn *insn = exec->insn;
  bool writes_flags =
      lc_regs_have(insn->writes, LC_REG_FLAGS) || lc_regs_have(insn->writes, LC_REG_CARRY);
  struct lc_value *flags = writes_flags ? flags_after(exec, results) : NULL;
  bool is_exact = !(insn->access.stores && followed_slot(exec, at) != LC_NO_INDEX);
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->writes, reg));)
    is_exact &= is_flag(reg) ? flags != NULL : has_exact_result(exec, results, reg);
  struct lc_value **state = exec->state, *opaque = is_exact ? NULL : compute_opaque(exec);
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->writes, reg));)
    state[reg] = is_flag(reg) && flags ? flags : opaque;
  struct slot_range stored = slots_stored(exec, at);
  // Each slot gets a value of its own: the lanes of a stored vector are not equal.
  for (uint32_t slot = stored.first; slot < stored.end; slot++)
    state[LC_REG_COUNT + slot] = fresh(exec, LC_VALUE_COMPUTED, opaque);
  if (insn->access.stores)
    LC_PUSH(exec->values->arena, &exec->flow->addresses[at]->stored_in,
            exec->flow->code->block_of[at]);
  for (size_t effect = 0; effect < insn->effect_count; effect++)
    if (results[effect])
      write_result(exec, &insn->effects[effect].to, results[effect]);
}

void lc_executor_run(struct lc_executor *exec, uint32_t at) {
  struct lc_dataflow *flow = exec->flow;
  const struct lc_insn *insn = exec->insn = &flow->code->insns.items[at];
  exec->index = at;
  if (lc_insn_moves_data(insn) || insn->access.prefetches)
    flow->addresses[at] = address_of(exec);
  if (lc_insn_is_indirect(insn))
    flow->targets[at] =
        insn->access.loads ? load(exec, 0) : exec->state[lc_regs_next(insn->reads, LC_REG_NONE)];
  if (insn->repeat_count)
    flow->counts[at] = exec->state[insn->repeat_count];
  else if (insn->brief.control != LC_CONTROL_NEXT)
    flow->counts[at] = exec->state[flow->code->abi->third_argument];
  if (lc_insn_is_call(insn)) {
    call(exec);
    return;
  }
  struct lc_value *results[LC_MAX_EFFECTS] = {0};
  for (size_t effect = 0; effect < insn->effect_count; effect++)
    results[effect] = compute(exec, &insn->effects[effect]);
  if (insn->brief.control == LC_CONTROL_BRANCH)
    flow->tests[flow->code->block_of[at]] =
        insn->effect_count ? flags_after(exec, results) : read_flags(exec);
  write_all(exec, results);
}
