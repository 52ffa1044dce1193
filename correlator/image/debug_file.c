// Looks for detached debug info where GDB does: by build id, then by the name in .gnu_debuglink.
// A file counts only if its build id, or failing that its checksum, is the one that the module
// expects. libdwfl's search is used for debuginfod alone, because it cannot say that a file was
// stale, and goes to the network unasked.
#include "image/debug_file.h"

#include "base/file.h"
#include "base/position.h"
#include "image/cursor.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>
#include <zlib.h>

struct search {
  struct lc_image *image;
  struct lc_bytes build_id;
  bool has_checksum;
  GElf_Word checksum;
  struct lc_elf *found;
  struct lc_error *error; // why the first file that exists was not used
};

bool lc_elf_has_dwarf(const struct lc_elf *file) {
  return lc_elf_section(file, ".debug_info") || lc_elf_section(file, ".zdebug_info");
}

// Returns the name of a file that several modules share, and sets its id. DWARF 5 puts the same
// section, without a name, into that file.
static const char *read_shared_link(const struct lc_elf *file, struct lc_bytes *id) {
  const struct lc_section *standard = lc_elf_section(file, ".debug_sup");
  const struct lc_section *section =
      standard ? standard : lc_elf_section(file, ".gnu_debugaltlink");
  struct lc_cursor link = lc_cursor_at(lc_section_bytes(section), standard ? 3 : 0);
  const char *name = lc_cursor_string(&link);
  if (standard)
    link = lc_cursor_take(&link, lc_cursor_uleb(&link));
  *id = (struct lc_bytes){link.at, link.left};
  return name;
}

static bool is_wanted(const struct search *search, const struct lc_elf *file) {
  struct lc_bytes wanted = search->build_id, id = lc_elf_build_id(file);
  if (!id.size && lc_elf_section(file, ".debug_sup") && !search->has_checksum)
    read_shared_link(file, &id);
  if (wanted.size && id.size)
    return id.size == wanted.size && memcmp(id.data, wanted.data, id.size) == 0;
  size_t size;
  const Bytef *contents = (const Bytef *)elf_rawfile(file->handle, &size);
  return search->has_checksum && crc32_z(0, contents, size) == search->checksum;
}

static void try_file(struct search *search, const char *path) {
  if (search->found || access(path, F_OK) != 0)
    return;
  struct lc_elf *file;
  struct lc_error *error = lc_elf_open(&search->image->pool, path, &file);
  if (!error && !is_wanted(search, file))
    error = lc_error_format("%s is from another build than %s; make it again from this build", path,
                            search->image->path);
  // A link may have the name of the stripped module itself.
  if (!error && (lc_elf_has_dwarf(file) || !lc_elf_section(file, ".gnu_debuglink")))
    search->found = file;
  if (search->error)
    lc_error_destroy(error);
  else
    search->error = error;
}

static void try_build_id(struct search *search) {
  enum { MAX_ID_LENGTH = 64 };
  LC_SCRATCH(scratch);
  struct lc_bytes id = search->build_id;
  if (id.size < 2 || id.size > MAX_ID_LENGTH)
    return;
  const char *name = lc_arena_printf(&scratch, "%02x/", id.data[0]);
  for (size_t at = 1; at < id.size; at++)
    name = lc_arena_printf(&scratch, "%s%02x", name, id.data[at]);
  LC_EACH (folder, search->image->options.debug_folders)
    try_file(search, lc_arena_printf(&scratch, "%s/.build-id/%s.debug", *folder, name));
}

void lc_debug_file_add_places(const struct lc_image *image, const struct lc_elf *file,
                              const char *path, struct lc_strings *places, struct lc_arena *arena) {
  const char *module = file->member ? image->path : file->path, *real = lc_path_real(arena, module);
  const char *beside = lc_path_folder(arena, real ? real : module), *name = lc_path_name(path);
  LC_PUSH(arena, places, lc_path_resolve(arena, beside, path));
  LC_PUSH(arena, places, lc_arena_printf(arena, "%s/%s", beside, name));
  LC_PUSH(arena, places, lc_arena_printf(arena, "%s/.debug/%s", beside, name));
  LC_EACH (folder, image->options.debug_folders) {
    LC_PUSH(arena, places, lc_arena_printf(arena, "%s/%s", *folder, name));
    LC_PUSH(arena, places, lc_arena_printf(arena, "%s%s/%s", *folder, beside, name));
  }
}

// libdwfl leaves the download in debuginfod's cache.
static void try_debuginfod(struct search *search) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
  if (search->found || !search->image->options.use_debuginfod || !search->build_id.size)
    return;
  Dwfl *session = lc_check_allocation(dwfl_begin(&callbacks));
  Dwfl_Module *module = dwfl_report_module(session, "", 0, 1);
  char *path = NULL;
  int descriptor = -1;
  if (dwfl_module_report_build_id(module, search->build_id.data, search->build_id.size, 0) == 0)
    descriptor = dwfl_standard_find_debuginfo(module, NULL, "", 0, NULL, NULL, 0, &path);
  if (descriptor >= 0) {
    LC_SCRATCH(scratch);
    try_file(search, lc_arena_printf(&scratch, "/proc/self/fd/%d", descriptor));
    close(descriptor);
  } else if (!search->error) {
    search->error = lc_error_format("debuginfod has no debug info for %s; check DEBUGINFOD_URLS, "
                                    "or build with -g",
                                    search->image->path);
  }
  free(path);
  dwfl_end(session);
}

// `name` is NULL if the module gives only its build id.
static struct lc_error *run_search(struct search *search, const struct lc_elf *file,
                                   const char *name) {
  LC_SCRATCH(scratch);
  struct lc_strings places = {0};
  if (name)
    lc_debug_file_add_places(search->image, file, name, &places, &scratch);
  try_build_id(search);
  LC_EACH (place, places)
    try_file(search, *place);
  try_debuginfod(search);
  if (search->found) {
    lc_error_destroy(search->error);
    return NULL;
  }
  if (search->error || !name)
    return search->error;
  return lc_error_format("%s was stripped, and its debug file %s is missing; put that beside it, "
                         "install its debug package, or build with -g",
                         search->image->path, name);
}

void lc_image_find_debug_file(struct lc_image *image) {
  const struct lc_elf *file = image->files.items[0];
  if (file->is_object || lc_elf_has_dwarf(file))
    return;
  struct search search = {.image = image, .build_id = lc_elf_build_id(file)};
  const char *name = dwelf_elf_gnu_debuglink(file->handle, &search.checksum);
  search.has_checksum = name != NULL;
  image->debug_file_error = run_search(&search, file, name);
  image->debug_file = search.found;
}

struct lc_error *lc_image_find_shared_debug_file(struct lc_image *image, const struct lc_elf *file,
                                                 struct lc_elf **out) {
  struct search search = {.image = image};
  const char *name = read_shared_link(file, &search.build_id);
  struct lc_error *error = *name ? run_search(&search, file, name) : NULL;
  *out = search.found;
  return error;
}
