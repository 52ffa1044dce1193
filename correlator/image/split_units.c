// Split DWARF leaves a skeleton unit in the module, with the lines and the addresses. The entries
// are in a .dwo file or in the package MODULE.dwp. This file puts the two halves together as the
// sections of one ordinary unit, which libdw can read:
//
//   .debug_info, _abbrev, _str_offsets, _rnglists    the unit's contributions to the split file
//   .debug_str                                       all of the split file's
//   .debug_addr, _ranges                             the module's, from the skeleton's bases on
#include "image/debug_file.h"
#include "image/debug_internal.h"

#include <dwarf.h>
#include <unistd.h>

// Each is opened once: all units share a package, and under LTO a .dwo file.
struct split_file {
  const char *path;
  struct lc_dwarf dwarf;
  struct lc_bytes index; // of a package
  const char *error;     // why it cannot be read, or NULL
};

static struct lc_error *read_split_file(struct split_file *split, struct lc_file_pool *pool) {
  struct lc_elf *file;
  LC_TRY(lc_elf_open(pool, split->path, &file));
  struct lc_section *index = lc_elf_section(file, ".debug_cu_index");
  if (index)
    LC_TRY(lc_section_inflate(index, pool, &split->index));
  return lc_dwarf_read_sections(&split->dwarf, file, ".dwo", pool);
}

static const struct split_file *split_file_at(struct lc_debug *debug, const char *path) {
  struct split_file *split = lc_map_find(debug->split_files, path, strlen(path));
  if (split || access(path, F_OK) != 0)
    return split;
  split = lc_map_get(&debug->arena, &debug->split_files, path, strlen(path), sizeof *split);
  split->path = lc_arena_strdup(&debug->arena, path);
  struct lc_error *error = read_split_file(split, &debug->image->pool);
  split->error = error ? lc_arena_strdup(&debug->arena, error->message) : NULL;
  lc_error_destroy(error);
  return split;
}

static uint64_t table_item(struct lc_cursor table, uint64_t index, unsigned size) {
  lc_cursor_take(&table, index * size);
  return lc_cursor_fixed(&table, size);
}

// The index starts with a hash table from unit ids to rows, which count from 1.
static uint64_t package_row(struct lc_cursor *index, uint64_t slot_count, uint64_t id) {
  struct lc_cursor ids = lc_cursor_take(index, 8 * slot_count);
  struct lc_cursor rows = lc_cursor_take(index, 4 * slot_count);
  for (uint64_t probe = 0; probe < slot_count && !index->failed; probe++) {
    uint64_t slot = (id + probe * (id >> 32 | 1)) & (slot_count - 1);
    uint64_t row = table_item(rows, slot, 4);
    if (!row || table_item(ids, slot, 8) == id)
      return row;
  }
  return 0;
}

static struct lc_bytes *package_column(struct lc_dwarf *dwarf, unsigned version, uint64_t column) {
  if (column == DW_SECT_INFO)
    return &dwarf->sections[LC_DWARF_INFO];
  if (column == DW_SECT_ABBREV)
    return &dwarf->sections[LC_DWARF_ABBREV];
  if (column == DW_SECT_STR_OFFSETS)
    return &dwarf->sections[LC_DWARF_STR_OFFSETS];
  return column == DW_SECT_RNGLISTS && version == 5 ? &dwarf->sections[LC_DWARF_RNGLISTS] : NULL;
}

// Narrows a package's sections to what one unit put in.
static bool narrow_to_unit(struct lc_dwarf *dwarf, struct lc_bytes index_bytes, uint64_t id) {
  struct lc_cursor index = lc_cursor_at(index_bytes, 0);
  uint16_t version = lc_cursor_fixed(&index, 4);
  uint64_t column_count = lc_cursor_fixed(&index, 4), row_count = lc_cursor_fixed(&index, 4);
  uint64_t row = package_row(&index, lc_cursor_fixed(&index, 4), id);
  struct lc_cursor columns = lc_cursor_take(&index, 4 * column_count);
  struct lc_cursor offsets = lc_cursor_take(&index, 4 * column_count * row_count), sizes = index;
  if (!row || index.failed)
    return false;
  for (uint64_t cell = (row - 1) * column_count; columns.left; cell++) {
    struct lc_bytes *section = package_column(dwarf, version, lc_cursor_fixed(&columns, 4));
    if (!section)
      continue;
    struct lc_cursor rest = lc_cursor_at(*section, table_item(offsets, cell, 4));
    struct lc_cursor contribution = lc_cursor_take(&rest, table_item(sizes, cell, 4));
    *section = (struct lc_bytes){contribution.at, contribution.left};
  }
  return true;
}

static uint64_t address_table_start(Dwarf_Die *root) {
  return lc_die_number(root, DW_AT_addr_base, lc_die_number(root, DW_AT_GNU_addr_base, 0));
}

// A unit's table of addresses ends where the next unit's begins. Before DWARF 5, nothing else gives
// its end.
static struct lc_cursor address_table(struct lc_debug_unit *skeleton) {
  uint64_t start = address_table_start(&skeleton->root), end = 0;
  Dwarf_CU *next;
  Dwarf_Die root;
  Dwarf *dwarf = skeleton->dwarf->handle;
  if (dwarf_get_units(dwarf, skeleton->root.cu, &next, NULL, NULL, &root, NULL) == 0 && root.addr)
    end = address_table_start(&root);
  struct lc_cursor rest = lc_cursor_at(skeleton->dwarf->sections[LC_DWARF_ADDR], start);
  return end > start ? lc_cursor_take(&rest, end - start) : rest;
}

// Range lists count from the skeleton's first address, which libdw will take to be zero; so the
// table of addresses is made to count from there too.
static void add_skeleton_sections(struct lc_debug *debug, struct lc_debug_unit *skeleton,
                                  struct lc_dwarf *dwarf) {
  Dwarf_Die *root = &skeleton->root;
  struct lc_cursor ranges = lc_cursor_at(skeleton->dwarf->sections[LC_DWARF_RANGES],
                                         lc_die_number(root, DW_AT_GNU_ranges_base, 0));
  dwarf->sections[LC_DWARF_RANGES] = (struct lc_bytes){ranges.at, ranges.left};

  struct lc_cursor table = address_table(skeleton);
  dwarf->sections[LC_DWARF_ADDR] = (struct lc_bytes){table.at, table.left};
  if (dwarf_lowpc(root, &skeleton->base) != 0 || !skeleton->base)
    return;
  uint64_t *addresses = LC_NEW(&debug->arena, uint64_t, table.left / 8 + 1);
  dwarf->sections[LC_DWARF_ADDR].data = (const uint8_t *)addresses;
  while (table.left)
    *addresses++ = lc_cursor_fixed(&table, 8) - skeleton->base;
}

static uint64_t unit_id(Dwarf_CU *handle) {
  uint64_t id = 0;
  dwarf_cu_info(handle, NULL, NULL, NULL, NULL, &id, NULL, NULL);
  return id;
}

static struct lc_error *join(struct lc_debug *debug, struct lc_debug_unit *skeleton,
                             const struct split_file *split) {
  if (split->error)
    return lc_error_format("%s", split->error);
  uint64_t id = unit_id(skeleton->root.cu);
  struct lc_dwarf dwarf = split->dwarf;
  if (!split->index.size || narrow_to_unit(&dwarf, split->index, id)) {
    add_skeleton_sections(debug, skeleton, &dwarf);
    LC_TRY(lc_debug_begin(debug, &dwarf));
    Dwarf_Die root;
    for (Dwarf_CU *handle = NULL;
         dwarf_get_units(dwarf.handle, handle, &handle, NULL, NULL, &root, NULL) == 0;)
      if (root.addr && unit_id(handle) == id) {
        skeleton->entries = root;
        return NULL;
      }
  }
  return lc_error_format("%s is from another build than %s, so inlined functions are unknown; "
                         "build both again",
                         split->path, debug->image->path);
}

struct lc_error *lc_debug_join_split_unit(struct lc_debug *debug, struct lc_debug_unit *skeleton) {
  const char *name = lc_die_string(&skeleton->root, DW_AT_dwo_name);
  if (!name)
    name = lc_die_string(&skeleton->root, DW_AT_GNU_dwo_name);
  if (!name)
    return NULL;
  LC_SCRATCH(scratch);
  const struct lc_image *image = debug->image;
  const char *package = lc_arena_printf(&scratch, "%s.dwp", image->path);
  const char *names[] = {lc_path_name(package),
                         lc_path_resolve(&scratch, skeleton->description.folder, name), name};
  struct lc_strings places = {0};
  LC_PUSH(&scratch, &places, package);
  for (size_t at = 0; at < LC_COUNT_OF(names); at++)
    lc_debug_file_add_places(image, image->files.items[0], names[at], &places, &scratch);

  struct lc_error *error =
      lc_error_format("the split DWARF file %s is missing, so inlined functions are "
                      "unknown; put the .dwo files or %s beside the module",
                      name, names[0]);
  LC_EACH (place, places) {
    const struct split_file *split = split_file_at(debug, *place);
    if (!split)
      continue;
    lc_error_destroy(error);
    error = join(debug, skeleton, split);
    if (!error)
      return NULL;
  }
  skeleton->base = 0;
  return error;
}
