// Reads .eh_frame, which survives stripping, for the extent of each function and its table of
// exception handlers (the LSDA). libdw splits the section into entries but leaves their encoded
// pointers to the caller.
//
// With the usual encoding, pcrel | sdata4, a field at 0x2020 that holds -0x1000 points at 0x1020.
#include "image/cursor.h"
#include "image/image.h"
#include "image/internal.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

// Bytes of the image, with the address that each is loaded at.
struct reader {
  struct lc_cursor cursor;
  uint64_t bias; // from a pointer to its address
};

// What a CIE says about its FDEs.
struct encodings {
  uint8_t address, handler_table;
  bool has_data;
};

static uint64_t read_number(struct lc_cursor *cursor, uint8_t encoding) {
  bool is_signed = encoding & DW_EH_PE_signed;
  unsigned format = encoding & 7, size = format == DW_EH_PE_absptr ? 8 : 1U << (format - 1);
  if (format == DW_EH_PE_uleb128)
    return lc_cursor_leb128(cursor, is_signed);
  uint64_t value = lc_cursor_fixed(cursor, size);
  return is_signed && size < 8 ? (uint64_t)lc_sign_extend(value, 8 * size) : value;
}

static uint64_t read_pointer(struct reader *reader, uint8_t encoding) {
  if (encoding == DW_EH_PE_omit)
    return 0;
  uint64_t place = (uintptr_t)reader->cursor.at + reader->bias;
  uint64_t value = read_number(&reader->cursor, encoding);
  return value && (encoding & 0x70) == DW_EH_PE_pcrel ? place + value : value;
}

static struct encodings read_encodings(const Dwarf_CIE *cie) {
  struct encodings encodings = {DW_EH_PE_absptr, DW_EH_PE_omit, cie->augmentation[0] == 'z'};
  struct lc_cursor data = {cie->augmentation_data, cie->augmentation_data_size, false};
  for (const char *letter = cie->augmentation; encodings.has_data && *letter; letter++)
    if (*letter == 'R')
      encodings.address = lc_cursor_fixed(&data, 1);
    else if (*letter == 'L')
      encodings.handler_table = lc_cursor_fixed(&data, 1);
    else if (*letter == 'P')
      read_number(&data, lc_cursor_fixed(&data, 1));
  return encodings;
}

static struct lc_unwind_entry read_entry(struct reader fde, struct encodings encodings) {
  struct lc_unwind_entry unwind = {.range.start = read_pointer(&fde, encodings.address)};
  unwind.range.end = unwind.range.start + read_number(&fde.cursor, encodings.address);
  if (encodings.has_data) {
    struct reader data = {lc_cursor_take(&fde.cursor, lc_cursor_uleb(&fde.cursor)), fde.bias};
    unwind.handler_table = read_pointer(&data, encodings.handler_table);
  }
  // A function's first rule takes effect after its first instruction.
  uint8_t rule = lc_cursor_fixed(&fde.cursor, 1);
  unwind.starts_mid_frame = rule > DW_CFA_advance_loc4 && (rule & 0xc0) != DW_CFA_advance_loc;
  return unwind;
}

static void read_table(struct lc_image *image, const struct lc_section *section) {
  struct lc_bytes bytes = lc_section_bytes(section);
  Elf_Data data = {.d_buf = (void *)bytes.data, .d_size = bytes.size};
  const unsigned char *ident = (const unsigned char *)elf_getident(section->file->handle, NULL);
  uint64_t bias = section->header.sh_addr - (uintptr_t)bytes.data, previous = 0;
  Dwarf_CFI_Entry entry, common;
  for (Dwarf_Off offset = 0, next, ignored;
       bytes.size && dwarf_next_cfi(ident, &data, true, offset, &next, &entry) == 0;
       offset = next) {
    if (dwarf_cfi_cie_p(&entry) || entry.fde.CIE_pointer >= offset ||
        dwarf_next_cfi(ident, &data, true, entry.fde.CIE_pointer, &ignored, &common) != 0 ||
        !dwarf_cfi_cie_p(&common))
      continue;
    struct reader fde = {{entry.fde.start, entry.fde.end - entry.fde.start, false}, bias};
    struct lc_unwind_entry unwind = read_entry(fde, read_encodings(&common.cie));
    unwind.order = image->unwind_entries.count;
    unwind.follows = previous;
    previous = unwind.range.start;
    if (unwind.range.start < unwind.range.end && lc_image_is_code(image, unwind.range.start))
      LC_PUSH(&image->arena, &image->unwind_entries, unwind);
  }
}

// Where BOLT rewrites a function in place, it keeps the stale entry after the new one. Of entries
// with one start, the first in the table goes last, where LC_FIND looks.
static int compare_entries(const void *left, const void *right) {
  const struct lc_unwind_entry *a = left, *b = right;
  int order = LC_COMPARE(a->range.start, b->range.start);
  return order ? order : LC_COMPARE(b->order, a->order);
}

void lc_image_read_unwind_entries(struct lc_image *image) {
  LC_EACH (file, image->files) {
    const struct lc_section *section = lc_elf_section(*file, ".eh_frame");
    if (section)
      read_table(image, section);
  }
  LC_SORT(image->unwind_entries, compare_entries);
}

static void read_landing_pads(const struct lc_image *image, const struct lc_unwind_entry *unwind,
                              struct lc_landing_pads *pads, struct lc_arena *arena) {
  struct lc_bytes bytes = lc_image_bytes(image, unwind->handler_table);
  struct reader table = {lc_cursor_at(bytes, 0), unwind->handler_table - (uintptr_t)bytes.data};
  uint64_t start = unwind->range.start;
  uint64_t pad_base = read_pointer(&table, lc_cursor_fixed(&table.cursor, 1));
  if (lc_cursor_fixed(&table.cursor, 1) != DW_EH_PE_omit)
    lc_cursor_uleb(&table.cursor); // where the types are
  uint8_t encoding = lc_cursor_fixed(&table.cursor, 1);
  struct lc_cursor sites = lc_cursor_take(&table.cursor, lc_cursor_uleb(&table.cursor));
  while (sites.left) {
    uint64_t first = start + read_number(&sites, encoding);
    struct lc_range calls = {first, first + read_number(&sites, encoding)};
    uint64_t pad = read_number(&sites, encoding);
    lc_cursor_uleb(&sites); // the action
    // With one section per block, a part's table runs on into those of the parts after it.
    if (sites.failed || !lc_range_holds(unwind->range, first))
      break;
    if (pad)
      LC_PUSH(arena, pads, (struct lc_landing_pad){calls, (pad_base ? pad_base : start) + pad});
  }
}

struct lc_landing_pads lc_image_landing_pads(const struct lc_image *image,
                                             const struct lc_function *function,
                                             struct lc_arena *arena) {
  struct lc_landing_pads pads = {0};
  LC_EACH (part, function->parts) {
    const struct lc_unwind_entry *unwind = LC_FIND(image->unwind_entries, part->start);
    if (unwind && unwind->handler_table)
      read_landing_pads(image, unwind, &pads, arena);
  }
  return pads;
}
