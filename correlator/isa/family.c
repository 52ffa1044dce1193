#include "isa/family.h"

const struct lc_opcode_family *lc_opcode_family_find(const struct lc_opcode_family *table,
                                                     const char *name) {
  while (!lc_text_matches(name, table->patterns))
    table++;
  return table;
}
