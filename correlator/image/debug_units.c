// Opens the DWARF of each of the image's files and indexes its units by address. The index comes
// from the units' own ranges, because clang writes no .debug_aranges.
#include "base/text.h"
#include "image/debug_file.h"
#include "image/debug_internal.h"

#include <dwarf.h>
#include <string.h>

static void index_handle(struct lc_debug *debug, Dwarf_CU *handle, struct lc_debug_unit *unit) {
  struct lc_debug_unit **entry = lc_map_get(&debug->arena, &debug->units_by_handle, (void *)&handle,
                                            sizeof(Dwarf_CU *), sizeof *entry);
  *entry = unit;
}

struct lc_debug_unit *lc_debug_unit_of(struct lc_debug *debug, Dwarf_CU *handle) {
  struct lc_debug_unit **entry =
      lc_map_find(debug->units_by_handle, (void *)&handle, sizeof(Dwarf_CU *));
  if (!entry)
    return NULL;
  lc_debug_describe(debug, *entry);
  return *entry;
}

static void index_file(struct lc_debug *debug, const char *path, struct lc_debug_unit *unit) {
  const struct lc_unit **first =
      lc_map_get(&debug->arena, &debug->units_by_file, path, strlen(path), sizeof *first);
  if (!*first && unit->has_source)
    *first = &unit->description;
}

static void index_files(struct lc_debug *debug) {
  LC_EACH (unit, debug->units) {
    lc_debug_describe(debug, *unit);
    index_file(debug, (*unit)->description.path, *unit);
  }
  LC_EACH (unit, debug->units)
    LC_EACH (file, (*unit)->description.files)
      index_file(debug, file->path, *unit);
}

const struct lc_unit *lc_debug_unit_compiling(struct lc_debug *debug, const char *path) {
  if (!debug->units_by_file.entries)
    index_files(debug);
  const struct lc_unit **first = lc_map_find(debug->units_by_file, path, strlen(path));
  return first ? *first : NULL;
}

// Linkers point discarded code at 0, 1, -1 or -2, where no section of code is.
bool lc_debug_map_ranges(const struct lc_debug *debug, Dwarf_Die *die, uint64_t base, void *value,
                         struct lc_address_map *map, struct lc_arena *arena) {
  size_t count = map->count;
  Dwarf_Addr list_base, start, end;
  for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &list_base, &start, &end)) > 0;)
    if (lc_image_is_code(debug->image, base + start))
      lc_address_map_add(map, (struct lc_range){base + start, base + end}, value, arena);
  return map->count > count;
}

struct lc_error *lc_debug_begin(struct lc_debug *debug, struct lc_dwarf *dwarf) {
  LC_TRY(lc_dwarf_begin(dwarf, &debug->image->pool));
  LC_PUSH(&debug->arena, &debug->handles, dwarf->handle);
  return NULL;
}

// A later draft of version 6 may differ from the one that is read. A far larger number is damage.
void lc_debug_note_unreadable(const struct lc_debug *debug, const struct lc_dwarf *dwarf) {
  enum { LAST_PLAUSIBLE_VERSION = 9 };
  if (dwarf->newest_version > LC_DWARF_FINAL_VERSION &&
      dwarf->newest_version <= LAST_PLAUSIBLE_VERSION)
    lc_notes_add(debug->image->notes,
                 "%s has DWARF %u in a form that loopcorr cannot read, so some source lines are "
                 "missing; build it with -gdwarf-5",
                 dwarf->file->path, dwarf->newest_version);
  else
    lc_notes_add(
        debug->image->notes,
        "the debug info in %s is damaged, so some source lines are missing; build it again",
        dwarf->file->path);
}

static bool is_from_gcc_lto(Dwarf_Die *root) {
  return lc_text_equal(lc_die_string(root, DW_AT_name), "<artificial>");
}

static void add_units(struct lc_debug *debug, const struct lc_dwarf *dwarf) {
  Dwarf_CU *handle = NULL;
  Dwarf_Die root;
  int status;
  while ((status = dwarf_get_units(dwarf->handle, handle, &handle, NULL, NULL, &root, NULL)) == 0) {
    int tag = root.addr ? dwarf_tag(&root) : DW_TAG_invalid;
    if (tag != DW_TAG_compile_unit && tag != DW_TAG_skeleton_unit && tag != DW_TAG_partial_unit)
      continue;
    struct lc_debug_unit *unit = LC_NEW(&debug->arena, struct lc_debug_unit, 1);
    *unit = (struct lc_debug_unit){.dwarf = dwarf, .root = root, .entries = root};
    index_handle(debug, handle, unit);
    if (!debug->link_folder && is_from_gcc_lto(&root))
      debug->link_folder = lc_die_string(&root, DW_AT_comp_dir);
    if (tag != DW_TAG_partial_unit)
      LC_PUSH(&debug->arena, &debug->units, unit);
  }
  if (status < 0 || dwarf->newest_version > LC_DWARF_DRAFT_VERSION) {
    lc_debug_note_unreadable(debug, dwarf);
    debug->is_unreadable = true;
  }
}

static struct lc_error *attach_shared_file(struct lc_debug *debug, struct lc_dwarf *dwarf) {
  struct lc_elf *file;
  LC_TRY(lc_image_find_shared_debug_file(debug->image, dwarf->file, &file));
  if (!file)
    return NULL;
  struct lc_dwarf *shared = LC_NEW(&debug->arena, struct lc_dwarf, 1);
  LC_TRY(lc_dwarf_read_sections(shared, file, "", &debug->image->pool));
  // libdw refuses a file that shares nothing but strings, unless it seems to have lines.
  if (!shared->sections[LC_DWARF_LINE].size)
    shared->sections[LC_DWARF_LINE] = (struct lc_bytes){(const uint8_t *)"", 1};
  LC_TRY(lc_debug_begin(debug, shared));
  dwarf_setalt(dwarf->handle, shared->handle);
  dwarf->shared = shared;
  if (shared->sections[LC_DWARF_INFO].size)
    add_units(debug, shared);
  return NULL;
}

static struct lc_error *load_file(struct lc_debug *debug, const struct lc_elf *file) {
  if (!lc_elf_has_dwarf(file))
    return NULL;
  struct lc_dwarf *dwarf = LC_NEW(&debug->arena, struct lc_dwarf, 1);
  LC_TRY(lc_dwarf_read_sections(dwarf, file, "", &debug->image->pool));
  LC_TRY(lc_debug_begin(debug, dwarf));
  lc_notes_absorb(debug->image->notes, attach_shared_file(debug, dwarf));
  add_units(debug, dwarf);
  return NULL;
}

// The middle of a note: why the file has no lines, and what would give it some.
static const char *explain_absence(const struct lc_debug *debug) {
  const struct lc_elf *file = debug->image->files.items[0];
  if (debug->units.count)
    return "has debug info, but for none of its code; building all of it with -g";
  if (lc_elf_section(file, ".debug_line"))
    return "has a line table but no units, as from -gline-directives-only; building with -g "
           "instead";
  if (lc_elf_section(file, ".stab"))
    return "has debug info as STABS, not DWARF; building with -gdwarf instead";
  if (!file->symbols.count)
    return "was stripped; building with -g and not stripping";
  if (lc_elf_section(file, ".note.bolt_info"))
    return "was rewritten by BOLT, which drops debug info; building with -g and passing "
           "-update-debug-sections to llvm-bolt";
  return "has no debug info; building with -g";
}

// DWARF 2 cannot give a unit several ranges, so under -gstrict-dwarf GCC gives it none. Its line
// table has them.
static void map_unit(struct lc_debug *debug, struct lc_debug_unit *unit, struct lc_address_map *map,
                     struct lc_arena *arena) {
  Dwarf_Half version = 0;
  dwarf_cu_info(unit->root.cu, &version, NULL, NULL, NULL, NULL, NULL, NULL);
  if (lc_debug_map_ranges(debug, &unit->root, 0, unit, map, arena) || version != 2)
    return;
  lc_debug_describe(debug, unit);
  struct lc_sequences sequences = lc_debug_live_sequences(debug, unit, arena);
  LC_EACH (sequence, sequences)
    lc_address_map_add(map, sequence->range, unit, arena);
}

void lc_debug_load(struct lc_debug *debug) {
  const struct lc_image *image = debug->image;
  struct lc_error *first_error = NULL;
  LC_EACH (file, image->files) {
    struct lc_error *error = load_file(debug, image->debug_file ? image->debug_file : *file);
    if (first_error)
      lc_error_destroy(error);
    else
      first_error = error;
  }
  LC_SCRATCH(scratch);
  struct lc_address_map ranges = {0};
  LC_EACH (unit, debug->units)
    map_unit(debug, *unit, &ranges, &scratch);
  debug->unit_map = lc_address_map_seal(&ranges, &debug->arena);
  LC_EACH (span, debug->unit_map)
    ((struct lc_debug_unit *)span->value)->has_code = true;
  debug->nameless_scopes = LC_NEW(&debug->arena, struct lc_scope *, image->functions.count);
  if (first_error || ranges.count)
    lc_notes_absorb(image->notes, first_error);
  else if (image->debug_file_error)
    lc_notes_add(image->notes, "%s", image->debug_file_error->message);
  else if (!debug->is_unreadable && image->functions.count)
    lc_notes_add(image->notes, "%s %s gives source lines and roles", image->path,
                 explain_absence(debug));
}

// DWARF 6 names the language apart from its version. The codes of recent standards are given as
// numbers, since libdw's header may be older than they are.
static enum lc_language language_of(Dwarf_Die *root) {
  enum { AT_LANGUAGE_NAME = 0x90 };
  enum { CXX_17 = 0x2a, CXX_20, C_17, FORTRAN_18, CXX_23 = 0x3a, C_23 = 0x3e, FORTRAN_23 };
  static const struct {
    enum lc_language language;
    uint8_t name, codes[8]; // a zero ends the codes
  } languages[] = {
      {LC_LANGUAGE_C, 3, {DW_LANG_C89, DW_LANG_C, DW_LANG_C99, DW_LANG_C11, C_17, C_23}},
      {LC_LANGUAGE_CXX,
       4,
       {DW_LANG_C_plus_plus, DW_LANG_C_plus_plus_03, DW_LANG_C_plus_plus_11, DW_LANG_C_plus_plus_14,
        CXX_17, CXX_20, CXX_23}},
      {LC_LANGUAGE_FORTRAN,
       9,
       {DW_LANG_Fortran77, DW_LANG_Fortran90, DW_LANG_Fortran95, DW_LANG_Fortran03,
        DW_LANG_Fortran08, FORTRAN_18, FORTRAN_23}},
  };
  uint64_t name = lc_die_number(root, AT_LANGUAGE_NAME, 0);
  uint64_t code = lc_die_number(root, DW_AT_language, 0);
  for (size_t at = 0; at < LC_COUNT_OF(languages); at++)
    for (const uint8_t *known = languages[at].codes; *known; known++)
      if (name == languages[at].name || code == *known)
        return languages[at].language;
  return LC_LANGUAGE_OTHER;
}

static void join_split_unit(struct lc_debug *debug, struct lc_debug_unit *unit) {
  struct lc_error *error = lc_debug_join_split_unit(debug, unit);
  if (unit->entries.cu != unit->root.cu)
    index_handle(debug, unit->entries.cu, unit);
  // A build folder that is gone takes every unit's file with it: one note says enough.
  if (error && !debug->has_noted_split_error)
    lc_notes_add(debug->image->notes, "%s", error->message);
  debug->has_noted_split_error |= error != NULL;
  lc_error_destroy(error);
}

// -ffile-prefix-map is often given to the compiler but not to the link. Under GCC's LTO, the lines
// then name a file by its full path and the entries by the mapped one, unless the map is undone.
static const char *folder_of(struct lc_debug *debug, struct lc_debug_unit *unit) {
  const char *folder = lc_die_string(&unit->root, DW_AT_comp_dir), *link = debug->link_folder;
  if (!folder || !*folder)
    return NULL;
  folder = lc_path_resolve(&debug->arena, NULL, folder);
  bool is_link_folder = link && (lc_text_equal(folder, ".") || lc_path_ends_with(link, folder));
  return is_link_folder ? lc_path_resolve(&debug->arena, NULL, link) : folder;
}

void lc_debug_describe(struct lc_debug *debug, struct lc_debug_unit *unit) {
  if (unit->is_described)
    return;
  unit->is_described = true;
  struct lc_unit *description = &unit->description;
  description->folder = folder_of(debug, unit);
  description->written_folder = lc_die_string(&unit->root, DW_AT_comp_dir);
  uint64_t lines = lc_die_number(&unit->root, DW_AT_stmt_list, UINT64_MAX);
  if (lines != UINT64_MAX &&
      !lc_line_program_read(&unit->lines, unit->dwarf, lines, description, &debug->arena))
    lc_debug_note_unreadable(debug, unit->dwarf);
  join_split_unit(debug, unit);

  const char *name = lc_die_string(&unit->entries, DW_AT_name);
  unit->has_source = dwarf_tag(&unit->root) != DW_TAG_partial_unit && !is_from_gcc_lto(&unit->root);
  if (name)
    description->path = lc_path_resolve(&debug->arena, description->folder, name);
  else
    description->path = description->files.count ? description->files.items[0].path : "";
  description->producer = lc_producer_parse(lc_die_string(&unit->entries, DW_AT_producer),
                                            language_of(&unit->entries), &debug->arena);
}

const char *lc_unit_file_path(const struct lc_debug_unit *unit, uint64_t number) {
  uint64_t index = number - unit->lines.first_file;
  return index < unit->description.files.count ? unit->description.files.items[index].path : NULL;
}
