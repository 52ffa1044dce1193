// What the files that build an image share. lc_image_open runs the steps in the order below.
#pragma once

#include "image/address_map.h"
#include "image/elf_file.h"

// A loaded section.
struct lc_region {
  const struct lc_section *section;
  struct lc_bytes bytes; // empty for .bss
  bool is_code, is_plt;
};

// A pointer that the loader fills in, such as a GOT slot; or the placeholder for an undefined
// symbol.
struct lc_pointer_slot {
  uint64_t address;
  uint64_t value;    // 0 if it points into another module
  const char *name;  // of the symbol, or NULL
  uint64_t resolver; // of the module's own ifunc that fills it, or 0
};

// A symbol in code.
struct lc_label {
  uint64_t address, size;
  const char *name; // without its version
  unsigned char type, binding;
  uint32_t source; // which source file a local symbol is from; 0 if that is not known
};

struct lc_labels {
  LC_ARRAY_FIELDS(struct lc_label);
};

// An entry of the unwind table.
struct lc_unwind_entry {
  struct lc_range range;
  size_t order;           // in the table
  uint64_t follows;       // the start of the entry before it in the table
  uint64_t handler_table; // the LSDA, or 0
  bool starts_mid_frame;  // the stack is not as a call leaves it
};

// An instruction, and the address that a dump gives it.
struct lc_listed_address {
  uint64_t address, shown;
};

struct lc_image {
  struct lc_file_pool pool;
  struct lc_arena arena;
  struct lc_notes *notes;
  const char *path;
  struct lc_image_options options; // its folders end with the system's

  LC_ARRAY(struct lc_elf *) files;   // one, unless it is an archive
  struct lc_elf *debug_file;         // detached, or NULL
  struct lc_error *debug_file_error; // why the debug file that the module names was not used

  const struct lc_listing_object *listing; // that the one file was assembled from, or NULL
  LC_ARRAY(struct lc_listed_address) listed_addresses; // by address

  struct lc_address_map regions;
  struct lc_range synthetic_got;                   // of objects, which have none of their own
  LC_ARRAY(struct lc_pointer_slot) slots;          // by address
  struct lc_labels labels;                         // by address, the best name first
  LC_ARRAY(struct lc_unwind_entry) unwind_entries; // by address
  struct lc_functions functions;
  struct lc_address_map function_map;
  struct lc_bytes plugin_data;
  struct lc_debug *debug;
};

// archive.c
LC_MUST_CHECK struct lc_error *lc_image_read_files(struct lc_image *image);

// listing.c
bool lc_path_is_stream(const char *path);
bool lc_file_is_listing(const char *path, struct lc_bytes bytes);
LC_MUST_CHECK struct lc_error *lc_image_read_stream(struct lc_image *image);
LC_MUST_CHECK struct lc_error *lc_image_read_listing(struct lc_image *image, struct lc_bytes bytes);
void lc_image_read_listed_addresses(struct lc_image *image); // once it is linked

// link.c: gives the sections of objects their addresses, and relocates the loaded ones.
LC_MUST_CHECK struct lc_error *lc_image_link(struct lc_image *image);
void lc_section_relocate_debug(const struct lc_section *section, struct lc_bytes contents);

// symbols.c
void lc_image_read_labels(struct lc_image *image);
struct lc_labels lc_labels_of_debug_file(struct lc_image *image);
struct lc_labels lc_labels_at(const struct lc_labels *labels, uint64_t address);

// slots.c
void lc_image_read_dynamic_relocations(struct lc_image *image);

// unwind.c
void lc_image_read_unwind_entries(struct lc_image *image);

// functions.c
void lc_image_find_functions(struct lc_image *image);

// cold_parts.c: moves the image's functions that are parts of others into those.
void lc_image_join_cold_parts(struct lc_image *image);

// far_branches.c: finds direct calls and far jumps without decoding, so it may see a few too many.
enum lc_far_branch_kind { LC_FAR_BRANCH_CALL, LC_FAR_BRANCH_JUMP };
// Advances the start of `code` past the next one; false if there is none.
bool lc_image_next_far_branch(const struct lc_image *image, struct lc_range *code,
                              enum lc_far_branch_kind kind, uint64_t *target);

// debug.c: reads nothing until lc_image_debug is called.
struct lc_debug *lc_debug_create(struct lc_image *image);
void lc_debug_destroy(struct lc_debug *debug);

// image.c: whether the address is in a section of code other than the PLT.
bool lc_image_is_code(const struct lc_image *image, uint64_t address);
