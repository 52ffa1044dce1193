// Follows the stack and frame pointers through the blocks, as offsets from an anchor. Anchor 1 is
// the stack pointer at the entry, and anchor 0 stands for any address outside the frame. Where
// paths join, they agree on both pointers, so any one predecessor will do.
//
//   push %rbp              rsp = entry - 8
//   mov  %rsp, %rbp        rbp = entry - 8
//   sub  $32, %rsp         rsp = entry - 40
//   mov  %edi, -4(%rbp)    the slot at entry - 12
//   mov  28(%rsp), %eax    the same slot
//   and  $-32, %rsp        rsp is now an anchor of its own
#include "flow/frame.h"

struct pointers {
  struct lc_slot stack, frame;
};

struct tracker {
  const struct lc_abi *abi;
  enum lc_escape escape;
  struct pointers now;
  LC_ARRAY(struct lc_slot) slots;
  LC_ARRAY(struct lc_slot) escaped;
  struct lc_arena *arena;
};

static struct lc_slot register_place(const struct tracker *tracker, lc_reg reg, int64_t distance) {
  if (reg != tracker->abi->stack_pointer && reg != tracker->abi->frame_pointer)
    return (struct lc_slot){0};
  struct lc_slot place =
      reg == tracker->abi->stack_pointer ? tracker->now.stack : tracker->now.frame;
  place.offset = (int64_t)((uint64_t)place.offset + (uint64_t)distance);
  return place;
}

static struct lc_slot access_place(const struct tracker *tracker, const struct lc_insn *insn) {
  if (insn->access.index != LC_REG_NONE)
    return (struct lc_slot){0};
  return register_place(tracker, insn->access.base, insn->access.displacement);
}

static struct lc_slot effect_place(const struct tracker *tracker, const struct lc_insn *insn,
                                   const struct lc_effect *effect) {
  if (effect->kind == LC_EFFECT_COPY && effect->a.kind == LC_OPERAND_ADDRESS)
    return access_place(tracker, insn);
  if (effect->a.kind != LC_OPERAND_REGISTER)
    return (struct lc_slot){0};
  if (effect->kind == LC_EFFECT_COPY)
    return register_place(tracker, effect->a.reg, 0);
  bool adds = effect->kind == LC_EFFECT_ADD, subtracts = effect->kind == LC_EFFECT_SUB;
  if (effect->b.kind != LC_OPERAND_IMMEDIATE || !(adds || subtracts))
    return (struct lc_slot){0};
  uint64_t distance = (uint64_t)effect->b.value << effect->b.shift;
  return register_place(tracker, effect->a.reg, (int64_t)(adds ? distance : -distance));
}

static void follow_insn(struct tracker *tracker, const struct lc_insn *insn, uint32_t at) {
  if (lc_insn_is_call(insn))
    return;
  struct pointers next = tracker->now;
  if (lc_regs_have(insn->writes, tracker->abi->stack_pointer))
    next.stack = (struct lc_slot){.anchor = at + 2};
  if (lc_regs_have(insn->writes, tracker->abi->frame_pointer))
    next.frame = (struct lc_slot){0};
  for (const struct lc_effect *effect = insn->effects; effect < insn->effects + insn->effect_count;
       effect++) {
    struct lc_slot place = effect_place(tracker, insn, effect);
    if (!place.anchor)
      continue;
    if (effect->to.reg == tracker->abi->stack_pointer)
      next.stack = place;
    else if (effect->to.reg == tracker->abi->frame_pointer)
      next.frame = place;
    if (effect->to.reg != tracker->abi->stack_pointer)
      LC_PUSH(tracker->arena, &tracker->escaped, place);
  }
  tracker->now = next;
}

static int compare_slots(const void *left, const void *right) {
  const struct lc_slot *a = left, *b = right;
  if (a->anchor != b->anchor)
    return LC_COMPARE(a->anchor, b->anchor);
  return LC_COMPARE(a->offset, b->offset);
}

static uint32_t find_slot(const struct lc_frame *frame, struct lc_slot place) {
  if (!place.anchor)
    return LC_NO_INDEX;
  const struct lc_slot *slot = LC_SEARCH(frame->slots, &place, compare_slots);
  return slot ? (uint32_t)(slot - frame->slots.items) : LC_NO_INDEX;
}

uint32_t lc_frame_slot_above(const struct lc_frame *frame, uint32_t slot, int64_t distance) {
  if (slot == LC_NO_INDEX || !distance)
    return slot;
  struct lc_slot place = frame->slots.items[slot];
  place.offset += distance;
  return find_slot(frame, place);
}

static void collect_slots(struct lc_frame *frame, struct tracker *tracker, struct lc_arena *arena) {
  LC_SORT(tracker->slots, compare_slots);
  LC_SORT(tracker->escaped, compare_slots);
  size_t passed = 0; // the escaped addresses at or below the slot
  LC_EACH (slot, tracker->slots) {
    if (frame->slots.count && compare_slots(slot, &LC_LAST(frame->slots)) == 0) {
      LC_LAST(frame->slots).bytes = LC_MAX(LC_LAST(frame->slots).bytes, slot->bytes);
      continue;
    }
    while (passed < tracker->escaped.count &&
           compare_slots(&tracker->escaped.items[passed], slot) <= 0)
      passed++;
    const struct lc_slot *below = passed ? &tracker->escaped.items[passed - 1] : NULL;
    slot->escapes =
        below && below->anchor == slot->anchor && slot->offset - below->offset < tracker->escape;
    LC_PUSH(arena, &frame->slots, *slot);
  }
}

struct lc_frame lc_frame_find(const struct lc_code *code, enum lc_escape escape,
                              struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct tracker tracker = {
      .abi = code->abi, .escape = escape, .now.stack.anchor = 1, .arena = &scratch};
  struct pointers *after = LC_NEW(&scratch, struct pointers, code->cfg->blocks.count);
  struct lc_slot *places = LC_NEW(&scratch, struct lc_slot, code->insns.count);
  for (uint32_t block = 0; block < code->cfg->blocks.count; block++) {
    LC_EACH (from, code->cfg->blocks.items[block].predecessors)
      if (*from < block)
        tracker.now = after[*from];
    LC_EACH_INSN (at, code, block) {
      const struct lc_insn *insn = &code->insns.items[at];
      if (lc_insn_moves_data(insn))
        places[at] = access_place(&tracker, insn);
      places[at].bytes = insn->access.bytes;
      if (places[at].anchor)
        LC_PUSH(&scratch, &tracker.slots, places[at]);
      follow_insn(&tracker, insn, at);
    }
    after[block] = tracker.now;
  }

  struct lc_frame frame = {.slot_of = LC_NEW(arena, uint32_t, code->insns.count)};
  collect_slots(&frame, &tracker, arena);
  for (size_t at = 0; at < code->insns.count; at++)
    frame.slot_of[at] = find_slot(&frame, places[at]);
  return frame;
}
