// libdw takes its sections from an ELF handle, so they are put into an empty one that exists only
// in memory.
#include "image/dwarf.h"

#include "image/cursor.h"
#include "image/internal.h"

#include <dwarf.h>
#include <string.h>

static const char *const section_names[LC_DWARF_SECTION_COUNT] = {
    [LC_DWARF_INFO] = ".debug_info",         [LC_DWARF_ABBREV] = ".debug_abbrev",
    [LC_DWARF_LINE] = ".debug_line",         [LC_DWARF_STR] = ".debug_str",
    [LC_DWARF_LINE_STR] = ".debug_line_str", [LC_DWARF_STR_OFFSETS] = ".debug_str_offsets",
    [LC_DWARF_ADDR] = ".debug_addr",         [LC_DWARF_RANGES] = ".debug_ranges",
    [LC_DWARF_RNGLISTS] = ".debug_rnglists",
};

// A section is a series of contributions, each of which starts with its length and version. Version
// 6, as clang 22 writes it, has new attributes in the layout of version 5, but libdw refuses the
// number. So that is lowered, in the private copy. Returns the newest version that the section had.
static unsigned lower_draft_version(struct lc_bytes section) {
  unsigned newest = 0;
  for (struct lc_cursor rest = lc_cursor_at(section, 0); rest.left;) {
    uint64_t length = lc_cursor_fixed(&rest, 4);
    struct lc_cursor contribution =
        lc_cursor_take(&rest, length == UINT32_MAX ? lc_cursor_fixed(&rest, 8) : length);
    uint8_t *field = (uint8_t *)contribution.at;
    unsigned version = lc_cursor_fixed(&contribution, 2);
    if (version == LC_DWARF_DRAFT_VERSION)
      *field = LC_DWARF_FINAL_VERSION;
    newest = LC_MAX(newest, version);
  }
  return newest;
}

struct lc_error *lc_dwarf_read_sections(struct lc_dwarf *dwarf, const struct lc_elf *file,
                                        const char *suffix, struct lc_file_pool *pool) {
  LC_SCRATCH(scratch);
  *dwarf = (struct lc_dwarf){.file = file};
  for (size_t at = 0; at < LC_DWARF_SECTION_COUNT; at++) {
    const char *name = lc_arena_printf(&scratch, "%s%s", section_names[at], suffix);
    struct lc_section *section = lc_elf_section(file, name);
    if (!section)
      section = lc_elf_section(file, lc_arena_printf(&scratch, ".z%s", name + 1));
    if (!section)
      continue;
    struct lc_bytes *bytes = &dwarf->sections[at];
    LC_TRY(lc_section_inflate(section, pool, bytes));
    lc_section_relocate_debug(section, *bytes);
    // libdw trusts a string to end within its section.
    while ((at == LC_DWARF_STR || at == LC_DWARF_LINE_STR) && bytes->size &&
           bytes->data[bytes->size - 1])
      bytes->size--;
  }
  dwarf->newest_version = lower_draft_version(dwarf->sections[LC_DWARF_INFO]);
  if (dwarf->newest_version == LC_DWARF_DRAFT_VERSION) {
    lower_draft_version(dwarf->sections[LC_DWARF_LINE]);
    lower_draft_version(dwarf->sections[LC_DWARF_STR_OFFSETS]);
    lower_draft_version(dwarf->sections[LC_DWARF_RNGLISTS]);
  }
  return NULL;
}

static size_t add_section(Elf *elf, size_t name, unsigned type, struct lc_bytes bytes) {
  Elf_Scn *section = lc_check_allocation(elf_newscn(elf));
  Elf_Data *data = lc_check_allocation(elf_newdata(section));
  data->d_buf = (void *)bytes.data;
  data->d_size = bytes.size;
  gelf_update_shdr(section, &(GElf_Shdr){.sh_name = name, .sh_type = type, .sh_size = bytes.size});
  return elf_ndxscn(section);
}

struct lc_error *lc_dwarf_begin(struct lc_dwarf *dwarf, struct lc_file_pool *pool) {
  enum { NAME_SIZE = 24 };
  Elf *elf = lc_check_allocation(elf_clone(dwarf->file->handle, ELF_C_EMPTY));
  LC_PUSH(&pool->arena, &pool->handles, elf);
  Elf64_Ehdr *header = lc_check_allocation(elf64_newehdr(elf));
  memcpy(header->e_ident, elf_getident(dwarf->file->handle, NULL), EI_NIDENT);

  size_t names_size = NAME_SIZE * (1 + LC_DWARF_SECTION_COUNT);
  char *names = LC_NEW(&pool->arena, char, names_size);
  for (size_t at = 0; at < LC_DWARF_SECTION_COUNT; at++) {
    size_t name = NAME_SIZE * (1 + at);
    memccpy(names + name, section_names[at], '\0', NAME_SIZE);
    if (dwarf->sections[at].size)
      add_section(elf, name, SHT_PROGBITS, dwarf->sections[at]);
  }
  header->e_shstrndx =
      add_section(elf, 0, SHT_STRTAB, (struct lc_bytes){(const uint8_t *)names, names_size});

  dwarf->handle = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
  if (!dwarf->handle)
    return lc_error_format("cannot read the debug info in %s: %s; build it again with -g",
                           dwarf->file->path, dwarf_errmsg(-1));
  return NULL;
}

uint64_t lc_die_number(Dwarf_Die *die, unsigned name, uint64_t absent) {
  Dwarf_Attribute attribute;
  Dwarf_Word value;
  return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? value : absent;
}

const char *lc_die_string(Dwarf_Die *die, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

bool lc_die_follow(Dwarf_Attribute *reference, Dwarf_Die *out) {
  // libdw 0.188 would look for this one in the wrong file. It is encoded like its GNU forerunner.
  Dwarf_Attribute known = *reference;
  if (known.form == DW_FORM_ref_sup4)
    known.form = DW_FORM_GNU_ref_alt;
  return dwarf_formref_die(&known, out) != NULL;
}
