// The header of a line table: the parameters of its opcodes, then its folders and files. Before
// DWARF 5 those are lists of strings; since then each list describes its own columns.
#include "base/position.h"
#include "image/line_program.h"

#include <dwarf.h>

struct header {
  struct lc_cursor cursor;
  unsigned offset_size;
  const struct lc_dwarf *dwarf;
  struct lc_strings folders;
  struct lc_unit *unit;
  struct lc_arena *arena, *scratch;
};

struct entry {
  const char *path;
  uint64_t folder;
  const uint8_t *md5;
};

static void add_folder(struct header *header, struct entry entry) {
  LC_PUSH(header->scratch, &header->folders, entry.path);
}

static void add_file(struct header *header, struct entry entry) {
  LC_SCRATCH(scratch);
  // Folder 0 is where the compiler ran, and the others are relative to it.
  const char *base = header->folders.count ? header->folders.items[0] : NULL, *path = entry.path;
  if (entry.folder && entry.folder < header->folders.count)
    path = lc_path_resolve(&scratch, header->folders.items[entry.folder], path);
  if (header->unit->folder && (!base || *base != '/'))
    base = header->unit->folder;
  struct lc_unit_file file = {.path = lc_path_resolve(header->arena, base, path)};
  // Zeros stand for a file without a checksum among files that have one.
  if (entry.md5 && memcmp(entry.md5, file.md5, sizeof file.md5) != 0) {
    memcpy(file.md5, entry.md5, sizeof file.md5);
    file.has_md5 = true;
  }
  LC_PUSH(header->arena, &header->unit->files, file);
}

static void read_old_lists(struct header *header) {
  struct lc_cursor *cursor = &header->cursor;
  add_folder(header, (struct entry){.path = header->unit->folder});
  for (const char *path; *(path = lc_cursor_string(cursor));)
    add_folder(header, (struct entry){.path = path});
  for (const char *path; *(path = lc_cursor_string(cursor));) {
    add_file(header, (struct entry){.path = path, .folder = lc_cursor_uleb(cursor)});
    lc_cursor_uleb(cursor); // time
    lc_cursor_uleb(cursor); // size
  }
}

static const char *read_string_offset(struct header *header, const struct lc_dwarf *dwarf,
                                      enum lc_dwarf_section section) {
  uint64_t offset = lc_cursor_fixed(&header->cursor, header->offset_size);
  struct lc_cursor text =
      dwarf ? lc_cursor_at(dwarf->sections[section], offset) : (struct lc_cursor){0};
  return lc_cursor_string(&text);
}

// A value has one of the entry's three types, which its form decides.
static struct entry read_value(struct header *header, uint64_t form) {
  struct lc_cursor *cursor = &header->cursor;
  switch (form) {
  case DW_FORM_string:
    return (struct entry){.path = lc_cursor_string(cursor)};
  case DW_FORM_line_strp:
    return (struct entry){.path = read_string_offset(header, header->dwarf, LC_DWARF_LINE_STR)};
  case DW_FORM_strp:
    return (struct entry){.path = read_string_offset(header, header->dwarf, LC_DWARF_STR)};
  case DW_FORM_strp_sup:
  case DW_FORM_GNU_strp_alt:
    return (struct entry){.path = read_string_offset(header, header->dwarf->shared, LC_DWARF_STR)};
  case DW_FORM_udata:
    return (struct entry){.folder = lc_cursor_uleb(cursor)};
  case DW_FORM_data1:
    return (struct entry){.folder = lc_cursor_fixed(cursor, 1)};
  case DW_FORM_data2:
    return (struct entry){.folder = lc_cursor_fixed(cursor, 2)};
  case DW_FORM_data4:
    return (struct entry){.folder = lc_cursor_fixed(cursor, 4)};
  case DW_FORM_data8:
    return (struct entry){.folder = lc_cursor_fixed(cursor, 8)};
  case DW_FORM_data16:
    return (struct entry){.md5 = lc_cursor_take(cursor, 16).at};
  case DW_FORM_block:
    lc_cursor_take(cursor, lc_cursor_uleb(cursor));
    return (struct entry){0};
  default:
    lc_cursor_fail(cursor);
    return (struct entry){0};
  }
}

static struct entry read_entry(struct header *header, struct lc_cursor columns, unsigned count) {
  struct entry entry = {0};
  while (count--) {
    uint64_t meaning = lc_cursor_uleb(&columns);
    struct entry value = read_value(header, lc_cursor_uleb(&columns));
    if (meaning == DW_LNCT_path)
      entry.path = value.path;
    else if (meaning == DW_LNCT_directory_index)
      entry.folder = value.folder;
    else if (meaning == DW_LNCT_MD5)
      entry.md5 = value.md5;
  }
  return entry;
}

static void read_list(struct header *header, void (*add)(struct header *, struct entry)) {
  struct lc_cursor *cursor = &header->cursor;
  unsigned column_count = lc_cursor_fixed(cursor, 1);
  struct lc_cursor columns = *cursor;
  for (unsigned at = 0; at < 2 * column_count; at++)
    lc_cursor_uleb(cursor);
  for (uint64_t count = lc_cursor_uleb(cursor); count && !cursor->failed; count--) {
    struct entry entry = read_entry(header, columns, column_count);
    if (!entry.path || cursor->failed)
      lc_cursor_fail(cursor);
    else
      add(header, entry);
  }
}

static void read_parameters(struct lc_line_program *program, struct lc_cursor *cursor,
                            unsigned version) {
  program->first_file = version < 5;
  program->instruction_size = lc_cursor_fixed(cursor, 1);
  if (version >= 4)
    lc_cursor_take(cursor, 1); // operations per VLIW instruction
  program->is_statement = lc_cursor_fixed(cursor, 1);
  program->line_base = (int8_t)lc_cursor_fixed(cursor, 1);
  program->line_range = lc_cursor_fixed(cursor, 1);
  program->opcode_base = lc_cursor_fixed(cursor, 1);
  program->operand_counts = lc_cursor_take(cursor, program->opcode_base - 1).at;
}

bool lc_line_program_read(struct lc_line_program *program, const struct lc_dwarf *dwarf,
                          uint64_t offset, struct lc_unit *unit, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct header header = {.dwarf = dwarf, .unit = unit, .arena = arena, .scratch = &scratch};
  struct lc_cursor section = lc_cursor_at(dwarf->sections[LC_DWARF_LINE], offset);
  uint64_t length = lc_cursor_fixed(&section, 4);
  header.offset_size = length == UINT32_MAX ? 8 : 4;
  struct lc_cursor table =
      lc_cursor_take(&section, length == UINT32_MAX ? lc_cursor_fixed(&section, 8) : length);
  unsigned version = lc_cursor_fixed(&table, 2);
  if (version < 2 || version > 5)
    return false;
  if (version == 5)
    lc_cursor_take(&table, 2); // the sizes of an address and a segment
  header.cursor = lc_cursor_take(&table, lc_cursor_fixed(&table, header.offset_size));

  read_parameters(program, &header.cursor, version);
  if (version == 5) {
    read_list(&header, add_folder);
    read_list(&header, add_file);
  } else {
    read_old_lists(&header);
  }
  if (header.cursor.failed || !program->line_range)
    return false;
  program->opcodes = table;
  return true;
}
