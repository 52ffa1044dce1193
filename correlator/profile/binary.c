// A profile names a module by its build, never by its path alone, so that the samples of one build
// are not laid over the code of another.
#include "profile/binary.h"

#include "base/file.h"
#include "base/text.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

const char *lc_build_id_text(struct lc_bytes id, struct lc_arena *arena) {
  char *text = LC_NEW(arena, char, 2 * id.size + 1);
  for (size_t at = 0; at < id.size; at++)
    snprintf(text + 2 * at, 3, "%02x", id.data[at]);
  return text;
}

// The ELF header is left out, since stripping changes it.
static const char *checksum_of(Elf *elf, const struct lc_binary *binary, struct lc_arena *arena) {
  size_t size = 0;
  const Bytef *bytes = (const Bytef *)elf_rawfile(elf, &size);
  uLong sum = 0;
  LC_EACH (segment, binary->segments) {
    uint64_t start = LC_MAX(segment->offset, sizeof(Elf64_Ehdr));
    uint64_t end = LC_MIN(segment->offset + segment->size, size);
    if (bytes && start < end)
      sum = crc32_z(sum, bytes + start, end - start);
  }
  return lc_arena_printf(arena, "crc32:%08lx", sum);
}

static struct lc_binary describe(Elf *elf, struct lc_arena *arena) {
  struct lc_binary binary = {0};
  GElf_Phdr header;
  for (int at = 0; gelf_getphdr(elf, at, &header); at++)
    if (header.p_type == PT_LOAD && header.p_flags & PF_X)
      LC_PUSH(arena, &binary.segments, {header.p_offset, header.p_filesz, header.p_vaddr});
  const void *id;
  ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
  binary.build_id = size > 0 ? lc_build_id_text((struct lc_bytes){id, (size_t)size}, arena)
                             : checksum_of(elf, &binary, arena);
  return binary;
}

struct lc_binary lc_binary_read(const char *path, struct lc_arena *arena) {
  struct lc_binary binary = {0};
  int file = lc_file_time(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0)
    return binary;
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
  if (elf_kind(elf) == ELF_K_ELF)
    binary = describe(elf, arena);
  elf_end(elf);
  close(file);
  return binary;
}

uint64_t lc_binary_address(const struct lc_binary *binary, uint64_t offset) {
  LC_EACH (segment, binary->segments)
    if (offset - segment->offset < segment->size) {
      uint64_t address = segment->address + (offset - segment->offset);
      return address <= INT64_MAX ? address : 0;
    }
  return 0;
}

struct lc_error *lc_profile_check_build(const struct lc_profile_module *module, const char *path) {
  LC_SCRATCH(scratch);
  const char *build_id = lc_binary_read(path, &scratch).build_id;
  if (!build_id)
    return lc_error_format("%s is gone or unreadable; put the file that ran back there", path);
  if (module->build_id && !lc_text_equal(module->build_id, build_id))
    return lc_error_format("%s was rebuilt since the profile was recorded (build-id %.14s, was "
                           "%.14s); record it again",
                           path, build_id, module->build_id);
  if (module->is_unplaced)
    return lc_error_format("%s was rebuilt or moved after it ran, so its samples cannot be placed; "
                           "record it again",
                           module->path);
  return NULL;
}
