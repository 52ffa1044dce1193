// A set of DWARF sections, and libdw's view of them. libdw is shown sections that are already
// inflated, relocated and, in a package, cut down to one unit's contributions. So it reads
// objects, zstd and .dwp files alike, and nothing is spent on the sections that describe variables.
#pragma once

#include "image/elf_file.h"

#include <elfutils/libdw.h>

enum lc_dwarf_section {
  LC_DWARF_INFO,
  LC_DWARF_ABBREV,
  LC_DWARF_LINE,
  LC_DWARF_STR,
  LC_DWARF_LINE_STR,
  LC_DWARF_STR_OFFSETS,
  LC_DWARF_ADDR,
  LC_DWARF_RANGES,
  LC_DWARF_RNGLISTS,
  LC_DWARF_SECTION_COUNT,
};

enum { LC_DWARF_FINAL_VERSION = 5, LC_DWARF_DRAFT_VERSION = 6 };

struct lc_dwarf {
  const struct lc_elf *file;
  struct lc_bytes sections[LC_DWARF_SECTION_COUNT];
  unsigned newest_version;       // of its units
  const struct lc_dwarf *shared; // what dwz moved out, or NULL
  Dwarf *handle;                 // not thread-safe
};

// `suffix` is ".dwo" for the sections of split units, else "".
LC_MUST_CHECK struct lc_error *lc_dwarf_read_sections(struct lc_dwarf *dwarf,
                                                      const struct lc_elf *file, const char *suffix,
                                                      struct lc_file_pool *pool);
// Sets `handle`, which the caller must end before the pool.
LC_MUST_CHECK struct lc_error *lc_dwarf_begin(struct lc_dwarf *dwarf, struct lc_file_pool *pool);

// An attribute of the entry itself; `absent` or NULL if it has none.
uint64_t lc_die_number(Dwarf_Die *die, unsigned name, uint64_t absent);
const char *lc_die_string(Dwarf_Die *die, unsigned name);
// Finds the entry that an attribute refers to.
bool lc_die_follow(Dwarf_Attribute *reference, Dwarf_Die *out);
