// The relocations of object files that decide an address in code, data or DWARF.
#pragma once

#include "image/elf_file.h"

// What a relocation points at. A call to an undefined symbol goes to its slot, as if to the PLT.
enum lc_referent { LC_REFERENT_SYMBOL, LC_REFERENT_CALLEE, LC_REFERENT_SLOT };

struct lc_relocation_rule {
  uint16_t type;
  enum lc_referent referent;
  enum { LC_ORIGIN_ZERO, LC_ORIGIN_PLACE, LC_ORIGIN_PAGE, LC_ORIGIN_GOT } origin;
  // The value's bits [low, low + width) go to bit `position`, or to the two fields of an ADR.
  uint8_t low, width, position;
  bool is_adr;
};

// NULL for a type that changes nothing that the analysis reads.
const struct lc_relocation_rule *lc_relocation_rule(enum lc_arch arch, uint32_t type);
// Patches `contents`, a section loaded at `base`, unless the entry lies outside it. For
// LC_ORIGIN_GOT, `referent` is already relative to that.
void lc_relocation_apply(const struct lc_relocation_rule *rule, const GElf_Rela *entry,
                         uint64_t referent, struct lc_bytes contents, uint64_t base);
