// Whatever an instruction writes first becomes some function of all that it reads. Its effects then
// replace that with an exact expression where they can.
#include "flow/execute.h"

enum { WIDEST_SLOT_BYTES = 64 };

struct step {
  struct lc_executor *machine;
  struct lc_values *values;
  const struct lc_insn *insn;
  uint32_t block, slot;
  struct lc_value *address;
};

// The slots [first, end) that may overlap a store.
struct slot_range {
  uint32_t first, end;
};

static uint32_t followed_slot(const struct lc_executor *machine, uint32_t insn) {
  return machine->follows_slots ? machine->flow->frame.slot_of[insn] : LC_NO_INDEX;
}

static struct slot_range slots_stored(const struct lc_executor *machine, uint32_t insn) {
  const struct lc_access *access = &machine->flow->code->insns.items[insn].access;
  uint32_t slot = followed_slot(machine, insn);
  if (!access->stores || slot == LC_NO_INDEX)
    return (struct slot_range){0};
  const struct lc_frame *frame = &machine->flow->frame;
  const struct lc_slot *slots = frame->slots.items, *own = &slots[slot];
  struct slot_range range = {slot, slot + 1};
  for (uint32_t below = slot - 1; below < slot && slots[below].anchor == own->anchor &&
                                  own->offset - slots[below].offset < WIDEST_SLOT_BYTES;
       below--)
    if (slots[below].offset + slots[below].bytes > own->offset)
      range.first = below;
  while (range.end < frame->slots.count && slots[range.end].anchor == own->anchor &&
         slots[range.end].offset < own->offset + access->bytes)
    range.end++;
  return range;
}

void lc_executor_mark_written(const struct lc_executor *machine, uint32_t insn, bool *written) {
  const struct lc_code *code = machine->flow->code;
  bool calls = lc_insn_is_call(&code->insns.items[insn]);
  struct lc_regs regs = calls ? code->abi->call_clobbered : code->insns.items[insn].writes;
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(regs, reg));)
    written[reg] = true;
  struct slot_range stored = slots_stored(machine, insn);
  for (uint32_t slot = stored.first; slot < stored.end; slot++)
    written[LC_REG_COUNT + slot] = true;
  const struct lc_frame *frame = &machine->flow->frame;
  for (size_t slot = 0; calls && machine->follows_slots && slot < frame->slots.count; slot++)
    written[LC_REG_COUNT + slot] |= frame->slots.items[slot].escapes;
}

static struct lc_value *address_of(const struct step *step) {
  const struct lc_access *access = &step->insn->access;
  struct lc_value *address = lc_value_constant(step->values, access->displacement);
  if (access->base != LC_REG_NONE)
    address = lc_value_add(step->values, address, 1, step->machine->state[access->base]);
  if (access->index != LC_REG_NONE)
    address =
        lc_value_add(step->values, address, access->scale, step->machine->state[access->index]);
  return address;
}

// The variable for the memory `distance` bytes into the access, or NULL if it is not a slot.
static struct lc_value **slot_variable(const struct step *step, int64_t distance) {
  uint32_t slot = step->slot == LC_NO_INDEX
                      ? LC_NO_INDEX
                      : lc_frame_slot_above(&step->machine->flow->frame, step->slot, distance);
  return slot == LC_NO_INDEX ? NULL : &step->machine->state[LC_REG_COUNT + slot];
}

static struct lc_value *load(const struct step *step, int64_t distance) {
  struct lc_value **slot = slot_variable(step, distance);
  if (slot)
    return *slot;
  struct lc_value *address = step->address ? step->address : address_of(step);
  if (distance)
    address = lc_value_add(step->values, address, 1, lc_value_constant(step->values, distance));
  return lc_value_load(step->values, address,
                       step->machine->calls + (int64_t)address->stored_in.count);
}

static struct lc_value *read_operand(const struct step *step, const struct lc_operand *operand) {
  struct lc_value *value;
  switch (operand->kind) {
  case LC_OPERAND_REGISTER:
    value = step->machine->state[operand->reg];
    break;
  case LC_OPERAND_MEMORY:
    value = load(step, operand->value);
    break;
  case LC_OPERAND_ADDRESS:
    value = address_of(step);
    break;
  default:
    value = lc_value_constant(step->values, operand->value);
  }
  return operand->shift ? lc_value_scale(step->values, value, (int64_t)(1ULL << operand->shift))
                        : value;
}

// The flags that a branch or select reads.
static struct lc_value *read_flags(const struct step *step) {
  bool carry_alone = lc_regs_have(step->insn->reads, LC_REG_CARRY) &&
                     !lc_regs_have(step->insn->reads, LC_REG_FLAGS);
  return step->machine->state[carry_alone ? LC_REG_CARRY : LC_REG_FLAGS];
}

static struct lc_value *choose(const struct step *step, struct lc_value *a, struct lc_value *b) {
  struct lc_value *selected = lc_value_fresh(step->values, LC_VALUE_SELECTED, step->block);
  lc_value_add_input(step->values, selected, a);
  lc_value_add_input(step->values, selected, b);
  lc_value_add_input(step->values, selected, read_flags(step));
  return selected;
}

// A conditional comparison may leave the outcome of the one before it instead.
static struct lc_value *compare(const struct step *step, struct lc_value *a, struct lc_value *b) {
  struct lc_value *flags = lc_value_combine(step->values, LC_VALUE_COMPARED, a, b);
  if (!lc_regs_have(step->insn->reads, LC_REG_FLAGS))
    return flags;
  struct lc_value *either = lc_value_fresh(step->values, LC_VALUE_COMPUTED, step->block);
  lc_value_add_input(step->values, either, flags);
  lc_value_add_input(step->values, either, read_flags(step));
  return either;
}

// Builds a wide constant piece by piece.
static struct lc_value *insert(const struct step *step, const struct lc_value *into,
                               const struct lc_operand *piece) {
  if (!lc_value_is_constant(into) || piece->kind != LC_OPERAND_IMMEDIATE || piece->bits >= 64)
    return NULL;
  uint64_t mask = ((UINT64_C(1) << piece->bits) - 1) << piece->shift;
  return lc_value_constant(step->values,
                           (int64_t)(((uint64_t)into->constant & ~mask) |
                                     ((uint64_t)piece->value << piece->shift & mask)));
}

// NULL if the result has no exact expression.
static struct lc_value *compute(const struct step *step, const struct lc_effect *effect) {
  struct lc_values *values = step->values;
  struct lc_value *a = read_operand(step, &effect->a);
  if (effect->kind == LC_EFFECT_COPY) {
    bool cuts = effect->a.kind == LC_OPERAND_REGISTER && effect->a.bits < 32 &&
                effect->a.bits < effect->to.bits && !effect->a.is_signed && !effect->a.shift;
    return cuts ? lc_value_combine(values, LC_VALUE_AND, a,
                                   lc_value_constant(values, (1 << effect->a.bits) - 1))
                : a;
  }
  struct lc_value *b = read_operand(step, &effect->b);
  switch (effect->kind) {
  case LC_EFFECT_ADD:
  case LC_EFFECT_SUB:
    return lc_value_add(values, a, effect->kind == LC_EFFECT_ADD ? 1 : -1, b);
  case LC_EFFECT_MUL:
    return lc_value_combine(values, LC_VALUE_PRODUCT, a, b);
  case LC_EFFECT_MUL_ADD:
  case LC_EFFECT_MUL_SUB:
    return lc_value_add(values, read_operand(step, &effect->c),
                        effect->kind == LC_EFFECT_MUL_ADD ? 1 : -1,
                        lc_value_combine(values, LC_VALUE_PRODUCT, a, b));
  case LC_EFFECT_SHIFT_LEFT:
    return lc_value_is_constant(b)
               ? lc_value_scale(values, a, (int64_t)(1ULL << (b->constant & 63)))
               : NULL;
  case LC_EFFECT_SHIFT_RIGHT:
    return lc_value_combine(values, LC_VALUE_SHIFTED, a, b);
  case LC_EFFECT_AND:
    return lc_value_combine(values, LC_VALUE_AND, a, b);
  case LC_EFFECT_OR:
    return lc_value_combine(values, LC_VALUE_OR, a, b);
  case LC_EFFECT_XOR:
    return lc_value_is(b, -1) ? lc_value_add(values, b, -1, a) : NULL;
  case LC_EFFECT_SELECT:
    return choose(step, a, b);
  case LC_EFFECT_NAMED:
    return NULL;
  case LC_EFFECT_INSERT:
    return insert(step, a, &effect->b);
  default:
    return compare(step, a, b);
  }
}

// Some function of all that the instruction reads.
static struct lc_value *compute_roughly(const struct step *step) {
  struct lc_value *rough = lc_value_fresh(step->values, LC_VALUE_COMPUTED, step->block);
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(step->insn->reads, reg));)
    lc_value_add_input(step->values, rough, step->machine->state[reg]);
  if (step->insn->access.loads)
    lc_value_add_input(step->values, rough, load(step, 0));
  return rough;
}

static void call(const struct step *step) {
  struct lc_executor *machine = step->machine;
  const struct lc_frame *frame = &machine->flow->frame;
  // Only general registers can hold a result that is followed further, so the others share one.
  struct lc_value *garbage = lc_value_fresh(step->values, LC_VALUE_RETURNED, step->block);
  struct lc_regs clobbered = machine->flow->code->abi->call_clobbered;
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(clobbered, reg));)
    machine->state[reg] = lc_reg_is_general(reg)
                              ? lc_value_fresh(step->values, LC_VALUE_RETURNED, step->block)
                              : garbage;
  for (size_t slot = 0; machine->follows_slots && slot < frame->slots.count; slot++)
    if (frame->slots.items[slot].escapes)
      machine->state[LC_REG_COUNT + slot] =
          lc_value_fresh(step->values, LC_VALUE_RETURNED, step->block);
  machine->calls++;
}

// The flags that the effects leave, or that a compare-and-branch tests; NULL if they are not known.
static struct lc_value *flags_after(const struct step *step, struct lc_value *const *results) {
  for (size_t at = 0; at < step->insn->effect_count; at++)
    if (step->insn->effects[at].kind == LC_EFFECT_COMPARE)
      return results[at];
  return results[0] ? lc_value_combine(step->values, LC_VALUE_COMPARED, results[0],
                                       lc_value_constant(step->values, 0))
                    : NULL;
}

static void write_result(const struct step *step, const struct lc_operand *to,
                         struct lc_value *result) {
  if (to->bits == 32 && lc_value_is_constant(result))
    result = lc_value_constant(step->values, (int32_t)result->constant);
  struct lc_value **variable = to->kind == LC_OPERAND_REGISTER ? &step->machine->state[to->reg]
                               : to->kind == LC_OPERAND_MEMORY ? slot_variable(step, to->value)
                                                               : NULL;
  if (variable && to->reg != LC_REG_FLAGS) {
    struct lc_dataflow *flow = step->machine->flow;
    *variable = flow->results[lc_code_index(flow->code, step->insn)] = result;
  }
}

static bool is_flag(lc_reg reg) {
  return reg == LC_REG_FLAGS || reg == LC_REG_CARRY;
}

static bool has_exact_result(const struct step *step, struct lc_value *const *results, lc_reg reg) {
  for (size_t effect = 0; effect < step->insn->effect_count; effect++)
    if (results[effect] && step->insn->effects[effect].to.reg == reg && reg != LC_REG_FLAGS)
      return true;
  return false;
}

static void write_all(const struct step *step, uint32_t at, struct lc_value *const *results) {
  const struct lc_insn *insn = step->insn;
  bool writes_flags =
      lc_regs_have(insn->writes, LC_REG_FLAGS) || lc_regs_have(insn->writes, LC_REG_CARRY);
  struct lc_value *flags = writes_flags ? flags_after(step, results) : NULL;
  bool is_exact = !(insn->access.stores && step->slot != LC_NO_INDEX);
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->writes, reg));)
    is_exact &= is_flag(reg) ? flags != NULL : has_exact_result(step, results, reg);
  struct lc_value **state = step->machine->state, *rough = is_exact ? NULL : compute_roughly(step);
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->writes, reg));)
    state[reg] = is_flag(reg) && flags ? flags : rough;
  struct slot_range stored = slots_stored(step->machine, at);
  for (uint32_t slot = stored.first; slot < stored.end; slot++) {
    // Each slot gets a value of its own: the lanes of a stored vector are not equal.
    state[LC_REG_COUNT + slot] = lc_value_fresh(step->values, LC_VALUE_COMPUTED, step->block);
    lc_value_add_input(step->values, state[LC_REG_COUNT + slot], rough);
  }
  if (insn->access.stores)
    LC_PUSH(step->values->arena, &step->address->stored_in, step->block);
  for (size_t effect = 0; effect < insn->effect_count; effect++)
    if (results[effect])
      write_result(step, &insn->effects[effect].to, results[effect]);
}

void lc_executor_step(struct lc_executor *machine, uint32_t insn) {
  struct lc_dataflow *flow = machine->flow;
  struct step step = {machine,
                      &flow->values,
                      &flow->code->insns.items[insn],
                      flow->code->block_of[insn],
                      followed_slot(machine, insn),
                      NULL};
  if (lc_insn_moves_data(step.insn) || step.insn->access.prefetches)
    step.address = flow->addresses[insn] = address_of(&step);
  if (lc_insn_is_indirect(step.insn))
    flow->targets[insn] = step.insn->access.loads
                              ? load(&step, 0)
                              : machine->state[lc_regs_next(step.insn->reads, LC_REG_NONE)];
  if (lc_insn_is_call(step.insn)) {
    call(&step);
    return;
  }
  struct lc_value *results[LC_MAX_EFFECTS] = {0};
  for (size_t effect = 0; effect < step.insn->effect_count; effect++)
    results[effect] = compute(&step, &step.insn->effects[effect]);
  if (step.insn->brief.control == LC_CONTROL_BRANCH)
    flow->tests[step.block] =
        step.insn->effect_count ? flags_after(&step, results) : read_flags(&step);
  write_all(&step, insn, results);
}
