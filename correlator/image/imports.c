// What the loader would fill in, and so what a call reaches. Dynamic relocations become slots. A
// PLT stub is named after the slot that it jumps through, which holds for every linker's layout.
#include "base/text.h"
#include "image/cursor.h"
#include "image/internal.h"

enum { LONGEST_STUB = 16 };

static const char *ifunc_resolved_by(const struct lc_image *image, uint64_t resolver) {
  struct lc_labels labels = lc_labels_at(&image->labels, resolver);
  LC_EACH (label, labels)
    if (label->type == STT_GNU_IFUNC)
      return label->name;
  return NULL;
}

// The two architectures' relocation numbers do not collide.
static void add_slot(struct lc_image *image, const struct lc_elf *file, const GElf_Rela *entry) {
  struct lc_pointer_slot slot = {.address = entry->r_offset};
  size_t index = GELF_R_SYM(entry->r_info);
  switch (GELF_R_TYPE(entry->r_info)) {
  case R_X86_64_RELATIVE:
  case R_AARCH64_RELATIVE:
    slot.value = entry->r_addend;
    break;
  case R_X86_64_IRELATIVE:
  case R_AARCH64_IRELATIVE:
    slot.name = ifunc_resolved_by(image, entry->r_addend);
    break;
  case R_X86_64_64:
  case R_X86_64_GLOB_DAT:
  case R_X86_64_JUMP_SLOT:
  case R_AARCH64_ABS64:
  case R_AARCH64_GLOB_DAT:
  case R_AARCH64_JUMP_SLOT:
    if (index && index < file->dynamic_symbols.count) {
      const struct lc_elf_symbol *symbol = &file->dynamic_symbols.items[index];
      slot.name = symbol->name;
      if (symbol->section && GELF_ST_TYPE(symbol->entry.st_info) != STT_GNU_IFUNC)
        slot.value = symbol->entry.st_value + entry->r_addend;
    }
    break;
  default:
    return;
  }
  LC_PUSH(&image->arena, &image->slots, slot);
}

void lc_image_read_dynamic_relocations(struct lc_image *image) {
  const struct lc_elf *file = image->files.items[0];
  GElf_Rela entry;
  LC_EACH (section, file->sections)
    if (section->header.sh_flags & SHF_ALLOC)
      for (size_t at = 0; lc_section_relocation(section, at, &entry); at++)
        add_slot(image, file, &entry);
  LC_SORT(image->slots, lc_address_compare);
}

const struct lc_pointer_slot *lc_image_slot(const struct lc_image *image, uint64_t address) {
  size_t rank = LC_RANK(image->slots, address);
  const struct lc_pointer_slot *slot = rank ? &image->slots.items[rank - 1] : NULL;
  return slot && slot->address == address ? slot : NULL;
}

// Each of these gives the slot that the code at `address` jumps through, or 0.

// jmp *slot(%rip)
static uint64_t x86_64_jump_slot(const struct lc_image *image, uint64_t address) {
  struct lc_cursor code = lc_cursor_at(lc_image_bytes(image, address), 0);
  if (lc_cursor_fixed(&code, 2) != 0x25ff)
    return 0;
  return address + 6 + lc_sign_extend(lc_cursor_fixed(&code, 4), 32);
}

// adrp x16, slot; ldr x17, [x16, :lo12:slot]
static uint64_t aarch64_jump_slot(const struct lc_image *image, uint64_t address) {
  struct lc_cursor code = lc_cursor_at(lc_image_bytes(image, address), 0);
  uint64_t adrp = lc_cursor_fixed(&code, 4), load = lc_cursor_fixed(&code, 4);
  if (address % 4 || (adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
    return 0;
  uint64_t pages = lc_sign_extend((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);
  return ((address >> 12) + pages) << 12 | (load >> 10 & 0xfff) << 3;
}

// The jump may follow a landing-pad instruction, a prefix or the loading of an index.
static const struct lc_pointer_slot *stub_slot(const struct lc_image *image, uint64_t stub) {
  const struct lc_pointer_slot *slot = NULL;
  for (uint64_t at = stub; at < stub + LONGEST_STUB && !slot; at++)
    slot =
        lc_image_slot(image, lc_image_arch(image) == LC_ARCH_X86_64 ? x86_64_jump_slot(image, at)
                                                                    : aarch64_jump_slot(image, at));
  return slot;
}

const char *lc_image_callee(const struct lc_image *image, uint64_t address) {
  const struct lc_region *region = lc_address_map_find(&image->regions, address);
  const struct lc_pointer_slot *slot =
      region && region->is_plt ? stub_slot(image, address) : lc_image_slot(image, address);
  // A pointer in writable data is a variable, whatever it starts as.
  bool is_got = region && lc_text_starts_with(region->section->name, ".got");
  if (slot && slot->name && (!region || region->is_plt || is_got))
    return slot->name;
  if (is_got && !lc_image_read(image, address, 8, &address))
    return NULL;
  struct lc_labels labels = lc_labels_at(&image->labels, address);
  return labels.count ? labels.items[0].name : NULL;
}
