// Maps a file, checks that it is a complete ELF file for a known target, and reads its section
// headers and symbol tables through libelf. For any other file, the error says what it is instead.
#include "image/elf_file.h"

#include "base/text.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define WHAT_TO_PASS "pass an executable, shared library, object file, archive or assembly listing"

void lc_file_pool_deinit(struct lc_file_pool *pool) {
  while (pool->handles.count)
    elf_end(pool->handles.items[--pool->handles.count]);
  LC_EACH (mapping, pool->mappings)
    munmap((void *)mapping->data, mapping->size);
  lc_arena_deinit(&pool->arena);
}

static struct lc_error *map_descriptor(int descriptor, const char *path, struct lc_bytes *out) {
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) < 0)
    return lc_error_format("cannot open %s: %m; check the path and its permissions", path);
  if (S_ISDIR(status.st_mode))
    return lc_error_format("%s is a directory; " WHAT_TO_PASS, path);
  if (!S_ISREG(status.st_mode))
    return lc_error_format("%s is a pipe or device; save it to a regular file first", path);
  if (status.st_size == 0)
    return lc_error_format("%s is empty; make it again", path);
  void *data = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
                    descriptor, 0);
  if (data == MAP_FAILED)
    return lc_error_format("cannot map %s: %m; copy it to a local disk", path);
  *out = (struct lc_bytes){data, status.st_size};
  return NULL;
}

struct lc_error *lc_file_pool_map(struct lc_file_pool *pool, const char *path,
                                  struct lc_bytes *out) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a FIFO must not block
  struct lc_error *error = map_descriptor(descriptor, path, out);
  if (descriptor >= 0)
    close(descriptor);
  if (!error)
    LC_PUSH(&pool->arena, &pool->mappings, *out);
  return error;
}

static struct lc_error *foreign_format_error(const char *path, struct lc_bytes bytes) {
  static const char bitcode[] = "LLVM bitcode, which has no machine code yet; pass the linked "
                                "program, or compile without -flto";
  static const char script[] = "a linker script, not an ELF file; pass the library that it names";
  static const char compressed[] = "compressed; unpack it first";
  static const struct {
    const char *magic, *description;
  } formats[] = {
      {"BC\xc0\xde", bitcode},
      {"\xde\xc0\x17\x0b", bitcode},
      {"#!", "a script, not an ELF file; pass the program that it runs"},
      {"/* GNU ld script", script},
      {"INPUT(", script},
      {"INPUT (", script},
      {"GROUP(", script},
      {"GROUP (", script},
      {"MZ", "a Windows program, not an ELF file; build it for Linux"},
      {"\xcf\xfa\xed\xfe", "a Mach-O file, not an ELF file; build it for Linux"},
      {"\x1f\x8b", compressed},
      {"\xfd\x37zXZ", compressed},
      {"\x28\xb5\x2f\xfd", compressed},
  };
  for (size_t at = 0; at < LC_COUNT_OF(formats); at++)
    if (lc_bytes_start_with(bytes, formats[at].magic))
      return lc_error_format("%s is %s", path, formats[at].description);
  return lc_error_format("%s is not an ELF file; " WHAT_TO_PASS, path);
}

static struct lc_error *damaged_error(const char *path) {
  return lc_error_format("%s is truncated or damaged; copy or build it again", path);
}

static struct lc_error *check_header(const char *path, const GElf_Ehdr *header) {
  if (header->e_type == ET_CORE)
    return lc_error_format("%s is a core file; pass the program that dumped it", path);
  bool is_64_bit = header->e_ident[EI_CLASS] == ELFCLASS64;
  bool is_little_endian = header->e_ident[EI_DATA] == ELFDATA2LSB;
  if (!is_64_bit || !is_little_endian ||
      (header->e_machine != EM_X86_64 && header->e_machine != EM_AARCH64)) {
    const char *machine = dwelf_elf_e_machine_string(header->e_machine);
    const char *byte_order = is_little_endian ? "" : " big-endian";
    if (!machine)
      machine = "an unknown architecture";
    return lc_error_format("%s is %s-bit%s code for %s; build it for 64-bit x86-64 or AArch64",
                           path, is_64_bit ? "64" : "32", byte_order, machine);
  }
  if (header->e_shoff == 0)
    return lc_error_format("%s was stripped of its section headers; pass the file as it was "
                           "before it was stripped or packed",
                           path);
  return NULL;
}

static struct lc_error *read_sections(struct lc_elf *file, size_t file_size,
                                      struct lc_arena *arena) {
  size_t count, names;
  if (elf_getshdrnum(file->handle, &count) || elf_getshdrstrndx(file->handle, &names) || !count)
    return damaged_error(file->path);
  file->sections.items = LC_NEW(arena, struct lc_section, count);
  for (; file->sections.count < count; file->sections.count++) {
    struct lc_section *section = &file->sections.items[file->sections.count];
    GElf_Shdr *header = &section->header;
    section->file = file;
    section->handle = elf_getscn(file->handle, file->sections.count);
    if (!gelf_getshdr(section->handle, header))
      return damaged_error(file->path);
    section->name = elf_strptr(file->handle, names, header->sh_name);
    bool is_stored = header->sh_type != SHT_NOBITS && header->sh_type != SHT_NULL;
    bool fits = header->sh_offset <= file_size && header->sh_size <= file_size - header->sh_offset;
    if (!section->name || (is_stored && !fits))
      return damaged_error(file->path);
  }
  return NULL;
}

static const struct lc_section *section_of_type(const struct lc_elf *file, unsigned type) {
  LC_EACH (section, file->sections)
    if (section->header.sh_type == type)
      return section;
  return NULL;
}

static struct lc_elf_symbols read_symbols(const struct lc_elf *file, unsigned type,
                                          struct lc_arena *arena) {
  const struct lc_section *table = section_of_type(file, type);
  const struct lc_section *overflow = section_of_type(file, SHT_SYMTAB_SHNDX);
  Elf_Data *entries = table ? elf_getdata(table->handle, NULL) : NULL;
  if (!entries)
    return (struct lc_elf_symbols){0};
  Elf_Data *indices = overflow && type == SHT_SYMTAB ? elf_getdata(overflow->handle, NULL) : NULL;
  struct lc_elf_symbols symbols = {.count = entries->d_size / sizeof(Elf64_Sym)};
  symbols.items = LC_NEW(arena, struct lc_elf_symbol, symbols.count);
  LC_EACH (symbol, symbols) {
    Elf32_Word index = 0;
    gelf_getsymshndx(entries, indices, symbol - symbols.items, &symbol->entry, &index);
    const char *name = elf_strptr(file->handle, table->header.sh_link, symbol->entry.st_name);
    symbol->name = name ? name : "";
    if (symbol->entry.st_shndx < SHN_LORESERVE)
      index = symbol->entry.st_shndx;
    if (index && index < file->sections.count)
      symbol->section = &file->sections.items[index];
  }
  return symbols;
}

struct lc_error *lc_elf_parse(struct lc_file_pool *pool, const char *path, struct lc_bytes bytes,
                              struct lc_elf **out) {
  if (!lc_bytes_start_with(bytes, ELFMAG))
    return foreign_format_error(path, bytes);
  elf_version(EV_CURRENT);
  Elf *handle = elf_memory((char *)bytes.data, bytes.size);
  LC_PUSH(&pool->arena, &pool->handles, handle);
  GElf_Ehdr header;
  if (!gelf_getehdr(handle, &header))
    return damaged_error(path);
  LC_TRY(check_header(path, &header));

  struct lc_elf *file = LC_NEW(&pool->arena, struct lc_elf, 1);
  file->path = lc_arena_strdup(&pool->arena, path);
  file->handle = handle;
  file->arch = header.e_machine == EM_X86_64 ? LC_ARCH_X86_64 : LC_ARCH_AARCH64;
  file->is_object = header.e_type == ET_REL;
  LC_TRY(read_sections(file, bytes.size, &pool->arena));
  file->symbols = read_symbols(file, SHT_SYMTAB, &pool->arena);
  file->dynamic_symbols = read_symbols(file, SHT_DYNSYM, &pool->arena);
  LC_EACH (symbol, file->symbols)
    if (file->is_object && lc_text_equal(symbol->name, "__gnu_lto_slim"))
      return lc_error_format("%s is GCC's LTO bitcode, which has no machine code yet; pass the "
                             "linked program, or compile without -flto",
                             path);
  *out = file;
  return NULL;
}

struct lc_error *lc_elf_open(struct lc_file_pool *pool, const char *path, struct lc_elf **out) {
  struct lc_bytes bytes = {0};
  LC_TRY(lc_file_pool_map(pool, path, &bytes));
  return lc_elf_parse(pool, path, bytes, out);
}

struct lc_section *lc_elf_section(const struct lc_elf *file, const char *name) {
  struct lc_section *found = NULL;
  LC_EACH (section, file->sections)
    if (section->header.sh_type != SHT_NOBITS && !(section->header.sh_flags & SHF_GROUP) &&
        strcmp(section->name, name) == 0)
      found = section;
  return found;
}

struct lc_bytes lc_elf_build_id(const struct lc_elf *file) {
  const void *id;
  ssize_t size = dwelf_elf_gnu_build_id(file->handle, &id);
  return size > 0 ? (struct lc_bytes){id, size} : (struct lc_bytes){0};
}

struct lc_bytes lc_section_bytes(const struct lc_section *section) {
  Elf_Data *data = section ? elf_rawdata(section->handle, NULL) : NULL;
  return data && data->d_buf ? (struct lc_bytes){data->d_buf, data->d_size} : (struct lc_bytes){0};
}

bool lc_section_relocation(const struct lc_section *section, size_t index, GElf_Rela *out) {
  return section->header.sh_type == SHT_RELA &&
         gelf_getrela(elf_getdata(section->handle, NULL), (int)index, out);
}
