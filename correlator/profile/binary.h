// What a profile needs of an ELF file: which build it is, and where its code is loaded.
#pragma once

#include "image/image.h"

struct lc_segment {
  uint64_t offset, size, address;
};

struct lc_binary {
  const char *build_id;                 // as in a profile; NULL if the file cannot be read as ELF
  LC_ARRAY(struct lc_segment) segments; // the executable ones
};

struct lc_binary lc_binary_read(const char *path, struct lc_arena *arena);
// The address of the code at a file offset; false if there is none.
bool lc_binary_place(const struct lc_binary *binary, uint64_t offset, uint64_t *address);
const char *lc_build_id_text(struct lc_bytes id, struct lc_arena *arena);
