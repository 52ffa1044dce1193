// What a profile needs of an ELF file: which build it is, and where its code is loaded.
#pragma once

#include "image/image.h"
#include "profile/types.h"

struct lc_segment {
  uint64_t offset, size, address;
};

struct lc_binary {
  const char *build_id;                 // as in a profile; NULL if the file cannot be read as ELF
  LC_ARRAY(struct lc_segment) segments; // the executable ones
};

struct lc_binary lc_binary_read(const char *path, struct lc_arena *arena);
// The address of the code at a file offset; 0 if there is none.
uint64_t lc_binary_address(const struct lc_binary *binary, uint64_t offset);
const char *lc_build_id_text(struct lc_bytes id, struct lc_arena *arena);

// Fails unless the file at `path` is the build of the module that ran.
LC_MUST_CHECK struct lc_error *lc_profile_check_build(const struct lc_profile_module *module,
                                                      const char *path);

static inline struct lc_error *lc_profile_check_module(const struct lc_profile_module *module) {
  return lc_profile_check_build(module, module->path);
}
