// Finds the direct calls and jumps that can reach another function or section, by their opcode
// alone and without decoding. That is enough to confirm what symbols and unwind tables suggest,
// because other bytes rarely spell both such an opcode and a target in the right place.
#include "image/cursor.h"
#include "image/image.h"
#include "image/internal.h"

// Both give the distance to the target from the opcode's address, if `code` starts with one.

static bool x86_64_branch(struct lc_cursor code, enum lc_far_branch_kind kind, int64_t *distance) {
  const uint8_t *start = code.at;
  uint8_t opcode = lc_cursor_fixed(&code, 1);
  bool is_jump = opcode == 0xe9 || (opcode == 0x0f && lc_cursor_fixed(&code, 1) >> 4 == 8);
  if (kind == LC_FAR_BRANCH_CALL ? opcode != 0xe8 : !is_jump)
    return false;
  *distance = lc_sign_extend(lc_cursor_fixed(&code, 4), 32);
  *distance += code.at - start;
  return !code.failed;
}

static bool aarch64_branch(struct lc_cursor code, enum lc_far_branch_kind kind, int64_t *distance) {
  uint64_t word = lc_cursor_fixed(&code, 4);
  *distance = 4 * lc_sign_extend(word, 26);
  return word >> 26 == (kind == LC_FAR_BRANCH_CALL ? 0x25 : 0x05);
}

bool lc_image_next_far_branch(const struct lc_image *image, struct lc_range *code,
                              enum lc_far_branch_kind kind, uint64_t *target) {
  bool is_x86 = lc_image_arch(image) == LC_ARCH_X86_64;
  unsigned step = is_x86 ? 1 : 4;
  struct lc_cursor cursor = lc_cursor_at(lc_image_bytes(image, code->start), 0);
  for (; code->start < code->end && cursor.left; lc_cursor_take(&cursor, step)) {
    uint64_t address = code->start;
    int64_t distance;
    code->start += step;
    if (is_x86 ? x86_64_branch(cursor, kind, &distance) : aarch64_branch(cursor, kind, &distance)) {
      *target = address + distance;
      return true;
    }
  }
  return false;
}
