#include "isa/family.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

static bool matches_one(const char *name, const char *pattern, size_t length) {
  if (isalpha((unsigned char)*pattern) && *pattern != *name)
    return false; // the common case, and far cheaper than fnmatch
  char terminated[64];
  (void)snprintf(terminated, sizeof terminated, "%.*s", (int)length, pattern);
  return fnmatch(terminated, name, 0) == 0;
}

bool lc_name_matches(const char *name, const char *patterns) {
  while (*patterns) {
    size_t length = strcspn(patterns, " ");
    if (matches_one(name, patterns, length))
      return true;
    patterns += length + (patterns[length] == ' ');
  }
  return false;
}

const struct lc_opcode_family *lc_opcode_family_find(const struct lc_opcode_family *table,
                                                     const char *name) {
  while (!lc_name_matches(name, table->patterns))
    table++;
  return table;
}
