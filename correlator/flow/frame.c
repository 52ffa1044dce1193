// Follows the stack and frame pointers through the blocks. Where ways join, they agree on both, so
// any one predecessor will do.
#include "flow/frame.h"

// An anchor of 0 is not in the frame.
struct place {
  uint32_t anchor;
  int64_t offset;
};

struct pointers {
  struct place stack, frame;
};

struct walk {
  const struct lc_abi *abi;
  enum lc_escape escape;
  struct pointers now;
  LC_ARRAY(struct lc_slot) slots;
  LC_ARRAY(struct lc_slot) escaped;
  struct lc_arena *arena;
};

static struct place register_place(const struct walk *walk, lc_reg reg, int64_t distance) {
  struct place place = reg == walk->abi->stack_pointer   ? walk->now.stack
                       : reg == walk->abi->frame_pointer ? walk->now.frame
                                                         : (struct place){0};
  place.offset = (int64_t)((uint64_t)place.offset + (uint64_t)distance);
  return place;
}

static struct place access_place(const struct walk *walk, const struct lc_insn *insn) {
  if (insn->access.index != LC_REG_NONE)
    return (struct place){0};
  return register_place(walk, insn->access.base, insn->access.displacement);
}

static struct place effect_place(const struct walk *walk, const struct lc_insn *insn,
                                 const struct lc_effect *effect) {
  if (effect->kind == LC_EFFECT_COPY && effect->a.kind == LC_OPERAND_ADDRESS)
    return access_place(walk, insn);
  if (effect->a.kind != LC_OPERAND_REGISTER)
    return (struct place){0};
  if (effect->kind == LC_EFFECT_COPY)
    return register_place(walk, effect->a.reg, 0);
  bool adds = effect->kind == LC_EFFECT_ADD, subtracts = effect->kind == LC_EFFECT_SUB;
  if (effect->b.kind != LC_OPERAND_IMMEDIATE || !(adds || subtracts))
    return (struct place){0};
  uint64_t distance = (uint64_t)effect->b.value << effect->b.shift;
  return register_place(walk, effect->a.reg, (int64_t)(adds ? distance : -distance));
}

static void follow_insn(struct walk *walk, const struct lc_insn *insn, uint32_t at) {
  if (lc_insn_is_call(insn))
    return;
  struct pointers next = walk->now;
  if (lc_regs_have(insn->writes, walk->abi->stack_pointer))
    next.stack = (struct place){.anchor = at + 2};
  if (lc_regs_have(insn->writes, walk->abi->frame_pointer))
    next.frame = (struct place){0};
  for (const struct lc_effect *effect = insn->effects; effect < insn->effects + insn->effect_count;
       effect++) {
    struct place place = effect_place(walk, insn, effect);
    if (!place.anchor)
      continue;
    if (effect->to.reg == walk->abi->stack_pointer)
      next.stack = place;
    else if (effect->to.reg == walk->abi->frame_pointer)
      next.frame = place;
    if (effect->to.reg != walk->abi->stack_pointer)
      LC_PUSH(walk->arena, &walk->escaped, {.anchor = place.anchor, .offset = place.offset});
  }
  walk->now = next;
}

static int compare_slots(const void *left, const void *right) {
  const struct lc_slot *a = left, *b = right;
  return a->anchor != b->anchor ? LC_COMPARE(a->anchor, b->anchor)
                                : LC_COMPARE(a->offset, b->offset);
}

static uint32_t find_slot(const struct lc_frame *frame, struct place place) {
  if (!place.anchor || !frame->slots.count)
    return LC_NO_INDEX;
  const struct lc_slot key = {.anchor = place.anchor, .offset = place.offset};
  const struct lc_slot *slot =
      bsearch(&key, frame->slots.items, frame->slots.count, sizeof key, compare_slots);
  return slot ? (uint32_t)(slot - frame->slots.items) : LC_NO_INDEX;
}

uint32_t lc_frame_slot_above(const struct lc_frame *frame, uint32_t slot, int64_t distance) {
  const struct lc_slot *from = &frame->slots.items[slot];
  return distance ? find_slot(frame, (struct place){from->anchor, from->offset + distance}) : slot;
}

static void collect_slots(struct lc_frame *frame, struct walk *walk, struct lc_arena *arena) {
  LC_SORT(walk->slots, compare_slots);
  LC_SORT(walk->escaped, compare_slots);
  size_t passed = 0; // the escaped addresses at or below the slot
  LC_EACH (slot, walk->slots) {
    if (frame->slots.count && compare_slots(slot, &LC_LAST(frame->slots)) == 0) {
      LC_LAST(frame->slots).bytes = LC_MAX(LC_LAST(frame->slots).bytes, slot->bytes);
      continue;
    }
    while (passed < walk->escaped.count && compare_slots(&walk->escaped.items[passed], slot) <= 0)
      passed++;
    const struct lc_slot *below = passed ? &walk->escaped.items[passed - 1] : NULL;
    slot->escapes =
        below && below->anchor == slot->anchor && slot->offset - below->offset < walk->escape;
    LC_PUSH(arena, &frame->slots, *slot);
  }
}

struct lc_frame lc_frame_find(const struct lc_code *code, enum lc_escape escape,
                              struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct walk walk = {.abi = code->abi, .escape = escape, .now.stack.anchor = 1, .arena = &scratch};
  struct pointers *after = LC_NEW(&scratch, struct pointers, code->cfg->blocks.count);
  struct place *places = LC_NEW(&scratch, struct place, code->insns.count);
  for (uint32_t block = 0; block < code->cfg->blocks.count; block++) {
    LC_EACH (from, code->cfg->blocks.items[block].predecessors)
      if (*from < block)
        walk.now = after[*from];
    LC_EACH_INSN (at, code, block) {
      const struct lc_insn *insn = &code->insns.items[at];
      if (lc_insn_moves_data(insn))
        places[at] = access_place(&walk, insn);
      if (places[at].anchor)
        LC_PUSH(&scratch, &walk.slots,
                {places[at].anchor, places[at].offset, insn->access.bytes, false});
      follow_insn(&walk, insn, at);
    }
    after[block] = walk.now;
  }

  struct lc_frame frame = {.slot_of = LC_NEW(arena, uint32_t, code->insns.count)};
  collect_slots(&frame, &walk, arena);
  for (size_t at = 0; at < code->insns.count; at++)
    frame.slot_of[at] = find_slot(&frame, places[at]);
  return frame;
}
