// Turns dynamic relocations into slots: the pointers that the loader would fill in.
#include "base/libfunc.h"
#include "image/internal.h"

// Where a program takes an ifunc's address, lld and mold move its symbol to the PLT, and leave only
// aliases such as sinf32x at the resolver.
static const char *ifunc_resolved_by(const struct lc_image *image, uint64_t resolver) {
  struct lc_labels labels = lc_labels_at(&image->labels, resolver);
  LC_EACH (label, labels)
    if (label->type == STT_GNU_IFUNC) {
      struct lc_libfunc function = lc_libfunc_of(label->name);
      return function.is_vector ? label->name : function.scalar;
    }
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
    slot.resolver = entry->r_addend;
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
      else if (symbol->section)
        slot.resolver = symbol->entry.st_value;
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
  LC_SORT(image->slots, lc_compare_uint64);
}
