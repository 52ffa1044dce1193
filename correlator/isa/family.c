#include "isa/family.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

bool lc_name_matches(const char *name, const char *patterns) {
  for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
    length = strcspn(patterns, " ");
    if (isalpha((unsigned char)*patterns) && *patterns != *name)
      continue; // the common case, and far cheaper than fnmatch
    char pattern[64];
    (void)snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
    if (fnmatch(pattern, name, 0) == 0)
      return true;
  }
  return false;
}

const struct lc_opcode_family *lc_opcode_family_find(const struct lc_opcode_family *table,
                                                     const char *name) {
  while (!lc_name_matches(name, table->patterns))
    table++;
  return table;
}
