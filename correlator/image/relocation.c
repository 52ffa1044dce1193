// One table per architecture says how each relocation computes its value and where the bits go, as
// the psABIs define. Thread-local offsets are resolved like addresses, which keeps variables apart.
//
// R_AARCH64_CALL26 is (CALLEE, PLACE, 2, 26, 0). For a call at 0x10000 of a function at 0x10040,
// the value is 0x40. Its 26 bits from bit 2 up, 0x10, go to bit 0 of the instruction.
#include "image/relocation.h"

#include "image/cursor.h"

#define RULE(type, referent, origin, low, width, position)                                         \
  {type, LC_REFERENT_##referent, LC_ORIGIN_##origin, low, width, position, false}
#define ADR_RULE(type, referent, origin, low)                                                      \
  {type, LC_REFERENT_##referent, LC_ORIGIN_##origin, low, 21, 0, true}

static const struct lc_relocation_rule x86_64_rules[] = {
    RULE(R_X86_64_32, SYMBOL, ZERO, 0, 32, 0),
    RULE(R_X86_64_64, SYMBOL, ZERO, 0, 64, 0),
    RULE(R_X86_64_32S, SYMBOL, ZERO, 0, 32, 0),
    RULE(R_X86_64_PC32, SYMBOL, PLACE, 0, 32, 0),
    RULE(R_X86_64_PC64, SYMBOL, PLACE, 0, 64, 0),
    RULE(R_X86_64_PLT32, CALLEE, PLACE, 0, 32, 0),
    RULE(R_X86_64_GOTPCREL, SLOT, PLACE, 0, 32, 0),
    RULE(R_X86_64_GOTPCRELX, SLOT, PLACE, 0, 32, 0),
    RULE(R_X86_64_REX_GOTPCRELX, SLOT, PLACE, 0, 32, 0),
    RULE(R_X86_64_GOTTPOFF, SLOT, PLACE, 0, 32, 0),
    RULE(R_X86_64_TLSGD, SLOT, PLACE, 0, 32, 0),
    RULE(R_X86_64_TPOFF32, SYMBOL, ZERO, 0, 32, 0),
    RULE(R_X86_64_DTPOFF32, SYMBOL, ZERO, 0, 32, 0),
    // The larger code models count from _GLOBAL_OFFSET_TABLE_.
    RULE(R_X86_64_GOTPC32, SYMBOL, PLACE, 0, 32, 0),
    RULE(R_X86_64_GOTPC64, SYMBOL, PLACE, 0, 64, 0),
    RULE(R_X86_64_GOTOFF64, SYMBOL, GOT, 0, 64, 0),
    RULE(R_X86_64_PLTOFF64, CALLEE, GOT, 0, 64, 0),
    RULE(R_X86_64_GOT64, SLOT, GOT, 0, 64, 0),
    RULE(R_X86_64_GOTPLT64, SLOT, GOT, 0, 64, 0),
    RULE(R_X86_64_GOTPCREL64, SLOT, PLACE, 0, 64, 0),
};

static const struct lc_relocation_rule aarch64_rules[] = {
    RULE(R_AARCH64_ABS32, SYMBOL, ZERO, 0, 32, 0),
    RULE(R_AARCH64_ABS64, SYMBOL, ZERO, 0, 64, 0),
    RULE(R_AARCH64_PREL32, SYMBOL, PLACE, 0, 32, 0),
    RULE(R_AARCH64_PREL64, SYMBOL, PLACE, 0, 64, 0),
    RULE(R_AARCH64_CALL26, CALLEE, PLACE, 2, 26, 0),
    RULE(R_AARCH64_JUMP26, CALLEE, PLACE, 2, 26, 0),
    RULE(R_AARCH64_CONDBR19, CALLEE, PLACE, 2, 19, 5),
    RULE(R_AARCH64_TSTBR14, CALLEE, PLACE, 2, 14, 5),
    RULE(R_AARCH64_LD_PREL_LO19, SYMBOL, PLACE, 2, 19, 5),
    ADR_RULE(R_AARCH64_ADR_PREL_LO21, SYMBOL, PLACE, 0),
    ADR_RULE(R_AARCH64_ADR_PREL_PG_HI21, SYMBOL, PAGE, 12),
    ADR_RULE(R_AARCH64_ADR_PREL_PG_HI21_NC, SYMBOL, PAGE, 12),
    RULE(R_AARCH64_ADD_ABS_LO12_NC, SYMBOL, ZERO, 0, 12, 10),
    RULE(R_AARCH64_LDST8_ABS_LO12_NC, SYMBOL, ZERO, 0, 12, 10),
    RULE(R_AARCH64_LDST16_ABS_LO12_NC, SYMBOL, ZERO, 1, 11, 10),
    RULE(R_AARCH64_LDST32_ABS_LO12_NC, SYMBOL, ZERO, 2, 10, 10),
    RULE(R_AARCH64_LDST64_ABS_LO12_NC, SYMBOL, ZERO, 3, 9, 10),
    RULE(R_AARCH64_LDST128_ABS_LO12_NC, SYMBOL, ZERO, 4, 8, 10),
    ADR_RULE(R_AARCH64_ADR_GOT_PAGE, SLOT, PAGE, 12),
    RULE(R_AARCH64_LD64_GOT_LO12_NC, SLOT, ZERO, 3, 9, 10),
    RULE(R_AARCH64_LD64_GOTPAGE_LO15, SLOT, GOT, 3, 12, 10),
    RULE(R_AARCH64_GOT_LD_PREL19, SLOT, PLACE, 2, 19, 5),
    RULE(R_AARCH64_MOVW_UABS_G0_NC, SYMBOL, ZERO, 0, 16, 5),
    RULE(R_AARCH64_MOVW_UABS_G1_NC, SYMBOL, ZERO, 16, 16, 5),
    RULE(R_AARCH64_MOVW_UABS_G2_NC, SYMBOL, ZERO, 32, 16, 5),
    RULE(R_AARCH64_MOVW_UABS_G3, SYMBOL, ZERO, 48, 16, 5),
};

const struct lc_relocation_rule *lc_relocation_rule(enum lc_arch arch, uint32_t type) {
  bool is_x86 = arch == LC_ARCH_X86_64;
  const struct lc_relocation_rule *rules = is_x86 ? x86_64_rules : aarch64_rules;
  size_t count = is_x86 ? LC_COUNT_OF(x86_64_rules) : LC_COUNT_OF(aarch64_rules);
  for (size_t at = 0; at < count; at++)
    if (rules[at].type == type)
      return &rules[at];
  return NULL;
}

static uint64_t insert_bits(uint64_t word, uint64_t value, unsigned width, unsigned position) {
  uint64_t mask = UINT64_MAX >> (64 - width) << position;
  return (word & ~mask) | (value << position & mask);
}

void lc_relocation_apply(const struct lc_relocation_rule *rule, const GElf_Rela *entry,
                         uint64_t referent, struct lc_bytes contents, uint64_t base) {
  size_t size = rule->width == 64 ? 8 : 4;
  struct lc_cursor cursor = lc_cursor_at(contents, entry->r_offset);
  uint8_t *field = (uint8_t *)cursor.at;
  uint64_t word = lc_cursor_fixed(&cursor, size);
  if (cursor.failed)
    return;

  uint64_t value = referent + entry->r_addend, place = base + entry->r_offset;
  if (rule->origin == LC_ORIGIN_PLACE || rule->origin == LC_ORIGIN_PAGE)
    value -= rule->origin == LC_ORIGIN_PAGE ? place >> 12 << 12 : place;
  value >>= rule->low;
  word = rule->is_adr ? insert_bits(insert_bits(word, value, 2, 29), value >> 2, 19, 5)
                      : insert_bits(word, value, rule->width, rule->position);
  for (size_t at = 0; at < size; at++)
    field[at] = word >> 8 * at;
}
