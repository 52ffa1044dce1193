#include "flow/code.h"

void lc_insns_decode(struct lc_insns *insns, const struct lc_image *image, struct lc_range range,
                     struct lc_decoder *decoder, struct lc_arena *arena) {
  struct lc_bytes bytes = lc_image_bytes(image, range.start);
  size_t size = LC_MIN(bytes.size, range.end - range.start);
  for (size_t at = 0; at < size; at += LC_LAST(*insns).brief.length) {
    // An instruction is large, so it is decoded in place.
    if (insns->count == insns->capacity)
      insns->items = lc_array_grow(arena, insns->items, &insns->capacity, sizeof *insns->items);
    if (!lc_decode(decoder, bytes.data + at, size - at, range.start + at,
                   &insns->items[insns->count]))
      break;
    insns->count++;
  }
}

const struct lc_insn *lc_code_branch(const struct lc_code *code, uint32_t block) {
  uint32_t end = code->block_starts[block + 1];
  if (end == code->block_starts[block])
    return NULL;
  const struct lc_insn *last = &code->insns.items[end - 1];
  return last->brief.control == LC_CONTROL_BRANCH ? last : NULL;
}

const char *lc_code_callee(const struct lc_code *code, const struct lc_insn *insn) {
  uint64_t target = insn->brief.target;
  if (!target || insn->brief.control == LC_CONTROL_NEXT ||
      (!lc_insn_is_call(insn) && lc_image_function_at(code->image, target) == code->cfg->function))
    return NULL;
  return lc_image_callee(code->image, target);
}
