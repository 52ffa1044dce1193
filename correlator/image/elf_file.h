// One ELF file that loopcorr can read, on disk or within an archive. It is mapped privately, so
// relocations may be written into its sections.
#pragma once

#include "image/types.h"

#include <gelf.h>

struct lc_section {
  struct lc_elf *file;
  Elf_Scn *handle;
  GElf_Shdr header; // in an object, sh_addr is where the image put it
  const char *name;
  struct lc_bytes inflated; // once read, if it is compressed
};

struct lc_elf_symbol {
  const char *name;
  GElf_Sym entry;
  const struct lc_section *section; // NULL if it is undefined, absolute or common
};

struct lc_elf_symbols {
  LC_ARRAY_FIELDS(struct lc_elf_symbol);
};

struct lc_elf {
  const char *path;   // for messages; a member's is "archive(member)"
  const char *member; // its name in the archive, or NULL
  Elf *handle;
  enum lc_arch arch;
  bool is_object;
  LC_ARRAY(struct lc_section) sections; // by index
  struct lc_elf_symbols symbols, dynamic_symbols;
};

// Owns mapped files and what is read from them. All zeros is empty.
struct lc_file_pool {
  LC_ARRAY(Elf *) handles;
  LC_ARRAY(struct lc_bytes) mappings;
  struct lc_arena arena;
};

void lc_file_pool_deinit(struct lc_file_pool *pool);
LC_MUST_CHECK struct lc_error *lc_file_pool_map(struct lc_file_pool *pool, const char *path,
                                                struct lc_bytes *out);

// The error says what the bytes are instead, and what to pass.
LC_MUST_CHECK struct lc_error *lc_elf_parse(struct lc_file_pool *pool, const char *path,
                                            struct lc_bytes bytes, struct lc_elf **out);
LC_MUST_CHECK struct lc_error *lc_elf_open(struct lc_file_pool *pool, const char *path,
                                           struct lc_elf **out);

// The last with that name that has contents and is in no group, or NULL.
struct lc_section *lc_elf_section(const struct lc_elf *file, const char *name);
struct lc_bytes lc_elf_build_id(const struct lc_elf *file);

// The contents as stored; empty if `section` is NULL or has none.
struct lc_bytes lc_section_bytes(const struct lc_section *section);
// The contents, inflated if they are compressed.
LC_MUST_CHECK struct lc_error *lc_section_inflate(struct lc_section *section,
                                                  struct lc_file_pool *pool, struct lc_bytes *out);
// Reads a relocation section's entry; false past the last.
bool lc_section_relocation(const struct lc_section *section, size_t index, GElf_Rela *out);

static inline bool lc_bytes_start_with(struct lc_bytes bytes, const char *magic) {
  size_t size = __builtin_strlen(magic);
  return bytes.size >= size && __builtin_memcmp(bytes.data, magic, size) == 0;
}
