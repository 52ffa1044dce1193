// Links objects in memory, far enough that code reads as it would in a program. The address space
// holds, in order: the code, a GOT slot for each symbol, the data, placeholders for undefined
// symbols, and the .bss. A symbol is resolved within its own object first, then among the other
// members.
//
// In `call sin` with sin undefined, the call is pointed at a GOT slot that carries the name "sin".
// lc_image_callee then names it just as it names a call through the PLT of a linked program.
#include "base/assert.h"
#include "base/map.h"
#include "image/internal.h"
#include "image/relocation.h"

#include <string.h>

enum {
  FIRST_ADDRESS = 0x10000, // not zero, which marks discarded code in DWARF
  SLOT_SIZE = 8,
  MAX_ALIGNMENT = 1 << 16,
  // An undefined array's size is unknown, so placeholders lie far apart, within reach of 32 bits.
  PLACEHOLDER_SPACE = 1 << 30,
};

struct global {
  const char *name;
  const struct lc_elf_symbol *definition; // or NULL
  uint64_t placeholder, slot;
};

struct linker {
  struct lc_image *image;
  struct lc_map by_name;
  LC_ARRAY(struct global *) globals; // in the order of their first mention
  uint64_t next_address, next_slot;
  struct lc_arena *scratch;
};

enum contents { CODE, DATA, ZEROS };

static enum contents contents_of(const GElf_Shdr *header) {
  if (header->sh_type == SHT_NOBITS)
    return ZEROS;
  return header->sh_flags & SHF_EXECINSTR ? CODE : DATA;
}

static uint64_t reserve(struct linker *linker, uint64_t size, uint64_t alignment) {
  alignment = LC_MIN(LC_MAX(alignment, SLOT_SIZE), MAX_ALIGNMENT);
  uint64_t start = (linker->next_address + alignment - 1) / alignment * alignment;
  // The gap keeps code that runs off a section's end out of the next.
  linker->next_address = start + LC_MIN(size, (uint64_t)1 << 40) + 1;
  return start;
}

static void place_sections(struct linker *linker, enum contents contents) {
  LC_EACH (file, linker->image->files)
    LC_EACH (section, (*file)->sections) {
      GElf_Shdr *header = &section->header;
      if (!(header->sh_flags & SHF_ALLOC))
        header->sh_addr = 0;
      else if (contents_of(header) == contents)
        header->sh_addr = reserve(linker, header->sh_size, header->sh_addralign);
    }
}

static struct global *global_named(struct linker *linker, const char *name) {
  struct global *global =
      lc_map_get(linker->scratch, &linker->by_name, name, strlen(name), sizeof *global);
  if (!global->name)
    LC_PUSH(linker->scratch, &linker->globals, global);
  global->name = name;
  return global;
}

static void collect_globals(struct linker *linker, const struct lc_elf *file) {
  LC_EACH (symbol, file->symbols) {
    if (GELF_ST_BIND(symbol->entry.st_info) == STB_LOCAL)
      continue;
    struct global *global = global_named(linker, symbol->name);
    const struct lc_elf_symbol *known = global->definition;
    if (symbol->section && (!known || GELF_ST_BIND(known->entry.st_info) == STB_WEAK))
      global->definition = symbol;
  }
}

static void add_slot(struct linker *linker, struct lc_pointer_slot slot) {
  if (slot.name) // without its version
    slot.name = lc_arena_strndup(&linker->image->arena, slot.name, strcspn(slot.name, "@"));
  LC_PUSH(&linker->image->arena, &linker->image->slots, slot);
}

// Where _GLOBAL_OFFSET_TABLE_ is put. AArch64 counts from its page.
static uint64_t got_origin(const struct lc_image *image) {
  return image->synthetic_got.start >> 12 << 12;
}

static void place_placeholders(struct linker *linker) {
  size_t count = 1;
  LC_EACH (global, linker->globals)
    count += !(*global)->definition;
  LC_EACH (entry, linker->globals) {
    struct global *global = *entry;
    if (strcmp(global->name, "_GLOBAL_OFFSET_TABLE_") == 0) {
      global->placeholder = got_origin(linker->image);
    } else if (!global->definition) {
      global->placeholder = reserve(linker, PLACEHOLDER_SPACE / count, 64);
      add_slot(linker, (struct lc_pointer_slot){global->placeholder, .name = global->name});
    }
  }
}

static uint64_t own_address(const struct lc_elf_symbol *symbol) {
  return (symbol->section ? symbol->section->header.sh_addr : 0) + symbol->entry.st_value;
}

// `own_slot` remembers the slot of a symbol that its object defines.
static uint64_t resolve(struct linker *linker, const struct lc_elf_symbol *symbol,
                        enum lc_referent referent, uint64_t *own_slot) {
  uint64_t address = own_address(symbol), *slot = own_slot;
  const struct lc_elf_symbol *definition = symbol;
  if (!symbol->section && symbol->entry.st_shndx != SHN_ABS && *symbol->name) {
    struct global *global = global_named(linker, symbol->name);
    address = global->definition ? own_address(global->definition) : global->placeholder;
    definition = global->definition;
    slot = &global->slot;
  }
  // The code at an ifunc's address is its resolver, which the call does not reach.
  bool is_bound_late = !definition || GELF_ST_TYPE(definition->entry.st_info) == STT_GNU_IFUNC;
  bool needs_slot =
      referent == LC_REFERENT_SLOT || (referent == LC_REFERENT_CALLEE && is_bound_late);
  if (needs_slot && !*slot) {
    LC_ASSERT(lc_range_holds(linker->image->synthetic_got, linker->next_slot));
    *slot = linker->next_slot;
    linker->next_slot += SLOT_SIZE;
    add_slot(linker,
             (struct lc_pointer_slot){*slot, address, .name = *symbol->name ? symbol->name : NULL});
  }
  return needs_slot ? *slot : address;
}

// Without a linker, only the object's own symbols are resolved.
static void relocate(struct linker *linker, const struct lc_section *entries,
                     struct lc_bytes contents, uint64_t *own_slots) {
  const struct lc_elf *file = entries->file;
  uint64_t base = file->sections.items[entries->header.sh_info].header.sh_addr;
  GElf_Rela entry;
  for (size_t at = 0; lc_section_relocation(entries, at, &entry); at++) {
    const struct lc_relocation_rule *rule =
        lc_relocation_rule(file->arch, GELF_R_TYPE(entry.r_info));
    size_t index = GELF_R_SYM(entry.r_info);
    if (!rule || index >= file->symbols.count)
      continue;
    const struct lc_elf_symbol *symbol = &file->symbols.items[index];
    uint64_t referent =
        linker ? resolve(linker, symbol, rule->referent, &own_slots[index]) : own_address(symbol);
    if (linker && rule->origin == LC_ORIGIN_GOT)
      referent -= got_origin(linker->image);
    lc_relocation_apply(rule, &entry, referent, contents, base);
  }
}

static struct lc_error *relocate_loaded_sections(struct linker *linker, const struct lc_elf *file) {
  enum { SECTION_TYPE_CREL = 0x40000014 };
  uint64_t *own_slots = LC_NEW(linker->scratch, uint64_t, file->symbols.count);
  LC_EACH (entries, file->sections) {
    if (entries->header.sh_type == SECTION_TYPE_CREL)
      return lc_error_format("%s has compact relocations; pass the linked program, or compile "
                             "without -Wa,--crel",
                             file->path);
    if (entries->header.sh_type != SHT_RELA || entries->header.sh_info >= file->sections.count)
      continue;
    const struct lc_section *target = &file->sections.items[entries->header.sh_info];
    if (target->header.sh_flags & SHF_ALLOC)
      relocate(linker, entries, lc_section_bytes(target), own_slots);
  }
  return NULL;
}

struct lc_error *lc_image_link(struct lc_image *image) {
  LC_SCRATCH(scratch);
  struct linker linker = {.image = image, .next_address = FIRST_ADDRESS, .scratch = &scratch};
  size_t symbol_count = 0;
  LC_EACH (file, image->files) {
    collect_globals(&linker, *file);
    symbol_count += (*file)->symbols.count;
  }
  place_sections(&linker, CODE);
  linker.next_slot = reserve(&linker, SLOT_SIZE * symbol_count, SLOT_SIZE);
  image->synthetic_got = (struct lc_range){linker.next_slot, linker.next_address};
  place_sections(&linker, DATA);
  place_placeholders(&linker);
  place_sections(&linker, ZEROS);

  LC_EACH (file, image->files)
    LC_TRY(relocate_loaded_sections(&linker, *file));
  LC_SORT(image->slots, lc_compare_uint64);
  return NULL;
}

void lc_section_relocate_debug(const struct lc_section *section, struct lc_bytes contents) {
  const struct lc_elf *file = section->file;
  LC_EACH (entries, file->sections)
    if (file->is_object && entries->header.sh_info == section - file->sections.items)
      relocate(NULL, entries, contents, NULL);
}
