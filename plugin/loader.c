// loopcorr.so. A clang plugin works only in the clang that it was built against, so this file links
// no LLVM: it finds the library or program that holds the running clang's code, and loads the
// module of that name from the folder beside itself.
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// clang::CompilerInstance::ExecuteAction, which every version has.
static const char clang_symbol[] =
    "_ZN5clang16CompilerInstance13ExecuteActionERNS_14FrontendActionE";

struct search {
  uintptr_t address;
  const char *file; // empty for the program itself
};

static int find_segment(struct dl_phdr_info *object, size_t size, void *context) {
  (void)size;
  struct search *search = context;
  for (int i = 0; i < object->dlpi_phnum && !search->file; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD &&
        search->address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
      search->file = object->dlpi_name;
  }
  return search->file != NULL;
}

// Sets `path` to the library that `address` lies in, and returns the slash before its name. dladdr
// would also look for the address among all of clang's symbols, which takes a millisecond.
static char *find_file(const void *address, char path[PATH_MAX]) {
  struct search search = {.address = (uintptr_t)address};
  if (!dl_iterate_phdr(find_segment, &search) || !realpath(search.file, path))
    return NULL;
  return strrchr(path, '/');
}

__attribute__((constructor)) static void load_module(void) {
  char folder[PATH_MAX], clang[PATH_MAX], module[2 * PATH_MAX + 32];
  char *folder_end = find_file(clang_symbol, folder);
  const char *name = find_file(dlsym(RTLD_DEFAULT, clang_symbol), clang);
  if (!name && realpath("/proc/self/exe", clang))
    name = strrchr(clang, '/');
  if (!folder_end || !name)
    return;
  *folder_end = '\0';
  snprintf(module, sizeof module, "%s/loopcorr-modules%s.so", folder, name);

  if (access(module, F_OK) != 0)
    fprintf(stderr,
            "loopcorr: warning: nothing is recorded: there is no module for %s. Install this "
            "clang's development packages, or pass its prefix as -DLOOPCORR_CLANG, and rebuild "
            "loopcorr; or use the flags that `loopcorr cflags --cc COMPILER` prints\n",
            clang);
  else if (!dlopen(module, RTLD_LAZY))
    // The version here also makes each release's loader differ, which is all that ccache hashes.
    fprintf(stderr,
            "loopcorr: warning: nothing is recorded: %s. Rebuild loopcorr " LOOPCORR_VERSION
            " for this clang\n",
            dlerror());
}
