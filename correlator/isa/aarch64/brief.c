// AArch64's control flow, straight from the encoding: a few masks, and no decoder.
#include "isa/aarch64/aarch64.h"

static const struct {
  uint32_t mask, value;
  enum lc_control control;
  unsigned high, low; // the field that counts words to the target, if `high` is not 0
} transfers[] = {
    {0xfc000000, 0x14000000, LC_CONTROL_JUMP, 25, 0},         // b
    {0xfc000000, 0x94000000, LC_CONTROL_CALL, 25, 0},         // bl
    {0xff00000e, 0x5400000e, LC_CONTROL_JUMP, 23, 5},         // b.al
    {0xff000000, 0x54000000, LC_CONTROL_BRANCH, 23, 5},       // b.cond
    {0x7e000000, 0x34000000, LC_CONTROL_BRANCH, 23, 5},       // cbz, cbnz
    {0x7e000000, 0x36000000, LC_CONTROL_BRANCH, 18, 5},       // tbz, tbnz
    {0x7e000000, 0x74000000, LC_CONTROL_BRANCH, 13, 5},       // cbgt and the like
    {0xfeff0000, 0xd61f0000, LC_CONTROL_INDIRECT_JUMP, 0, 0}, // br, braa
    {0xfeff0000, 0xd63f0000, LC_CONTROL_INDIRECT_CALL, 0, 0}, // blr, blraa
    {0xffff0000, 0xd65f0000, LC_CONTROL_RETURN, 0, 0},        // ret, retaa
    {0xffff0000, 0xd69f0000, LC_CONTROL_RETURN, 0, 0},        // eret
    {0xffe0001f, 0xd4200000, LC_CONTROL_TRAP, 0, 0},          // brk
    {0xffe0001f, 0xd4400000, LC_CONTROL_TRAP, 0, 0},          // hlt
};

struct lc_insn_brief lc_a64_brief(uint32_t word, uint64_t address) {
  // Linkers fill gaps with zeros, which are udf.
  struct lc_insn_brief brief = {.length = 4,
                                .is_padding = word == 0xd503201f || word == 0,
                                .control = word >> 16 ? LC_CONTROL_NEXT : LC_CONTROL_TRAP};
  if (lc_a64_field(word, 28, 26) != 5) // the group of branches and system instructions
    return brief;
  for (size_t at = 0; at < LC_COUNT_OF(transfers); at++) {
    if ((word & transfers[at].mask) != transfers[at].value)
      continue;
    brief.control = transfers[at].control;
    if (transfers[at].high)
      brief.target =
          address + 4 * (uint64_t)lc_a64_signed_field(word, transfers[at].high, transfers[at].low);
    break;
  }
  return brief;
}
