// Finds the files that hold a module's DWARF when the module itself does not.
#pragma once

#include "image/internal.h"

// Sets the image's `debug_file`, or else its `debug_file_error` if the module names one.
void lc_image_find_debug_file(struct lc_image *image);

// The file into which dwz moved what `file` shares with others; NULL if there is none.
LC_MUST_CHECK struct lc_error *lc_image_find_shared_debug_file(struct lc_image *image,
                                                               const struct lc_elf *file,
                                                               struct lc_elf **out);

// Appends the places where a file may be now that `file` names by the absolute or relative `path`.
void lc_debug_file_add_places(const struct lc_image *image, const struct lc_elf *file,
                              const char *path, struct lc_strings *places, struct lc_arena *arena);

bool lc_elf_has_dwarf(const struct lc_elf *file);
