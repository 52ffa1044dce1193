// Builds a unit's inline tree in one depth-first walk over its entries. A scope's ranges are added
// after those of its callees, so the sealed map gives the innermost scope at each address. If `f`
// covers [0, 100) and an inlined `g` covers [20, 40), the map is f, g, f, and g's caller is f.
//
// A function's names may be spread over a chain of entries: the instance, its abstract origin and
// its declaration. The first entry that gives a field wins. Under link-time optimization the chain
// crosses units, so each file number is resolved in the unit of its own entry.
#include "base/text.h"
#include "image/debug_internal.h"

#include <dwarf.h>

enum { MAX_DEPTH = 2000, MAX_CHAIN_LENGTH = 16 };

struct walk {
  struct lc_debug *debug;
  struct lc_debug_unit *unit;
  struct lc_address_map ranges; // callees before their callers
  const void *last_entry;
  struct lc_arena *scratch;
};

// One pass over an entry's attributes, since looking each up would decode the entry again.
struct entry_reader {
  struct lc_scope *scope;
  const struct lc_debug_unit *unit; // of the entry
  bool has_next;
  Dwarf_Die next;
};

static void read_number(Dwarf_Attribute *attribute, uint32_t *field) {
  Dwarf_Word value;
  if (!*field && dwarf_formudata(attribute, &value) == 0)
    *field = value;
}

static void read_file(const struct entry_reader *reader, Dwarf_Attribute *attribute,
                      const char **field) {
  Dwarf_Word number;
  if (!*field && reader->unit && dwarf_formudata(attribute, &number) == 0)
    *field = lc_unit_file_path(reader->unit, number);
}

static int read_attribute(Dwarf_Attribute *attribute, void *context) {
  struct entry_reader *reader = context;
  struct lc_scope *scope = reader->scope;
  unsigned name = dwarf_whatattr(attribute);
  if (name == DW_AT_name && !scope->name)
    scope->name = dwarf_formstring(attribute);
  else if ((name == DW_AT_linkage_name || name == DW_AT_MIPS_linkage_name) && !scope->linkage_name)
    scope->linkage_name = dwarf_formstring(attribute);
  else if (name == DW_AT_decl_file)
    read_file(reader, attribute, &scope->declared.file);
  else if (name == DW_AT_decl_line)
    read_number(attribute, &scope->declared.line);
  else if (name == DW_AT_decl_column)
    read_number(attribute, &scope->declared.column);
  else if (name == DW_AT_call_file)
    read_file(reader, attribute, &scope->call.file);
  else if (name == DW_AT_call_line)
    read_number(attribute, &scope->call.line);
  else if (name == DW_AT_call_column)
    read_number(attribute, &scope->call.column);
  else if (name == DW_AT_artificial)
    dwarf_formflag(attribute, &scope->is_artificial);
  else if (name == DW_AT_abstract_origin || name == DW_AT_specification)
    reader->has_next = lc_die_follow(attribute, &reader->next);
  return DWARF_CB_OK;
}

// Compilers call these artificial, but their bodies are the user's own statements.
static bool wraps_user_code(const char *name) {
  return name && (lc_text_starts_with(name, "operator()") || strstr(name, "omp_outlined") ||
                  strstr(name, "omp_task_entry") || strstr(name, "._omp_fn."));
}

// For a function with no origin in a unit of source: link-time optimization made it up, or dwz
// moved its origin. `file` is where it is written, or NULL.
static const struct lc_unit *unit_without_origin(const struct walk *walk, const char *file) {
  const struct lc_unit *unit =
      file && !walk->unit->has_source ? lc_debug_unit_compiling(walk->debug, file) : NULL;
  return unit ? unit : &walk->unit->description;
}

static void describe_scope(struct walk *walk, struct lc_scope *scope, Dwarf_Die die,
                           const struct lc_scope *around) {
  struct entry_reader reader = {.scope = scope, .has_next = true, .next = die};
  for (int link = 0; link < MAX_CHAIN_LENGTH && reader.has_next; link++) {
    die = reader.next;
    reader.has_next = false;
    reader.unit = lc_debug_unit_of(walk->debug, die.cu);
    if (reader.unit && reader.unit->has_source)
      scope->unit = &reader.unit->description;
    dwarf_getattrs(&die, read_attribute, &reader, 0);
  }
  if (!scope->unit)
    scope->unit = around && !scope->declared.file ? around->unit
                                                  : unit_without_origin(walk, scope->declared.file);
  if (!scope->linkage_name)
    scope->linkage_name = scope->name;
  scope->is_artificial &= !wraps_user_code(scope->name);
}

static void walk_children(struct walk *walk, Dwarf_Die *parent, const struct lc_scope *around,
                          unsigned depth);

static void walk_function(struct walk *walk, Dwarf_Die *die, bool is_inlined,
                          const struct lc_scope *around, unsigned depth) {
  struct lc_debug_unit *unit = walk->unit;
  struct lc_address_map own = {0};
  // What was inlined into a discarded function may seem to lie in live code.
  if ((is_inlined && !around) ||
      !lc_debug_map_ranges(walk->debug, die, unit->base, NULL, &own, walk->scratch)) {
    walk_children(walk, die, NULL, depth);
    return;
  }
  struct lc_scope *scope = LC_NEW(&unit->arena, struct lc_scope, 1);
  scope->caller = is_inlined ? around : NULL;
  describe_scope(walk, scope, *die, around);
  walk_children(walk, die, scope, depth);
  LC_EACH (span, own)
    lc_address_map_add(&walk->ranges, span->range, scope, walk->scratch);
}

// Functions lie within namespaces, modules, classes, blocks and other functions.
static void walk_children(struct walk *walk, Dwarf_Die *parent, const struct lc_scope *around,
                          unsigned depth) {
  Dwarf_Die die;
  if (depth > MAX_DEPTH || dwarf_child(parent, &die) != 0)
    return;
  do {
    if (die.addr <= walk->last_entry) // a damaged link to a sibling
      return;
    walk->last_entry = die.addr;
    int tag = dwarf_tag(&die);
    if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
      walk_function(walk, &die, tag == DW_TAG_inlined_subroutine, around, depth + 1);
    else if (tag != DW_TAG_enumeration_type && tag != DW_TAG_call_site)
      walk_children(walk, &die, around, depth + 1);
  } while (dwarf_siblingof(&die, &die) == 0);
}

// With -gline-tables-only, clang describes just the functions that something was inlined into.
static void add_nameless_scopes(struct walk *walk, const struct lc_address_map *named,
                                const struct lc_sequence *sequence) {
  struct lc_debug *debug = walk->debug;
  struct lc_address_map parts = lc_address_map_slice(&debug->image->function_map, sequence->range);
  LC_EACH (part, parts) {
    if (lc_address_map_find(named, part->range.start) &&
        lc_address_map_find(named, part->range.end - 1))
      continue;
    const struct lc_function *function = part->value;
    struct lc_scope **scope = &debug->nameless_scopes[function - debug->image->functions.items];
    if (!*scope) {
      size_t rank = LC_RANK(*sequence, part->range.start);
      const struct lc_row *row = &sequence->items[rank ? rank - 1 : 0];
      *scope = LC_NEW(&debug->arena, struct lc_scope, 1);
      (*scope)->unit = unit_without_origin(walk, lc_row_position(walk->unit, row).file);
    }
    lc_address_map_add(&walk->ranges, part->range, *scope, walk->scratch);
  }
}

void lc_debug_read_scopes(struct lc_debug *debug, struct lc_debug_unit *unit) {
  LC_SCRATCH(scratch);
  struct walk walk = {.debug = debug, .unit = unit, .scratch = &scratch};
  walk_children(&walk, &unit->entries, NULL, 0);
  struct lc_address_map named = lc_address_map_seal(&walk.ranges, &unit->arena);
  size_t named_count = walk.ranges.count;
  LC_EACH (sequence, unit->tables.sequences)
    add_nameless_scopes(&walk, &named, sequence);
  unit->tables.scope_map =
      walk.ranges.count == named_count ? named : lc_address_map_seal(&walk.ranges, &unit->arena);
}
