// An image is a module's code in one address space: an executable or shared library as linked, an
// object or archive laid out and relocated as a linker would. Nothing here depends on DWARF, so
// neither do loop ids. An open image never changes, and any thread may read it.
#pragma once

#include "image/types.h"

struct lc_image;

// An exception thrown by a call within `calls` resumes at `pad`.
struct lc_landing_pad {
  struct lc_range calls;
  uint64_t pad;
};

struct lc_landing_pads {
  LC_ARRAY_FIELDS(struct lc_landing_pad);
};

LC_MUST_CHECK struct lc_error *lc_image_open(const char *path,
                                             const struct lc_image_options *options,
                                             struct lc_notes *notes, struct lc_image **out);
void lc_image_close(struct lc_image *image);

enum lc_arch lc_image_arch(const struct lc_image *image);
const struct lc_functions *lc_image_functions(const struct lc_image *image);
// The function with a part that holds `address`, or NULL.
const struct lc_function *lc_image_function_at(const struct lc_image *image, uint64_t address);
// The symbol that a call reaches: `address` is a function, a veneer, a PLT stub, a GOT slot, or the
// placeholder for an object's undefined symbol. NULL if unknown.
const char *lc_image_callee(const struct lc_image *image, uint64_t address);
// The resolver, if `address` is one of the module's own ifuncs, or a PLT stub or GOT slot for one;
// else 0.
uint64_t lc_image_ifunc_resolver(const struct lc_image *image, uint64_t address);
// Where a call of `address` goes on after any veneers: jumps that a linker adds to extend its
// range.
uint64_t lc_image_skip_veneers(const struct lc_image *image, uint64_t address);
// The GOT slot that the indirect call after the straight-line code `before` goes through, where it
// takes several instructions to say so, as on AArch64 with -fno-plt; else 0.
uint64_t lc_image_slot_called(const struct lc_image *image, struct lc_range before);
// Whether a pointer there is the linker's, and so never changes once it is loaded.
bool lc_image_is_got(const struct lc_image *image, uint64_t address);
struct lc_landing_pads lc_image_landing_pads(const struct lc_image *image,
                                             const struct lc_function *function,
                                             struct lc_arena *arena);

// From `address` to the end of its section; empty if the file has no bytes there.
struct lc_bytes lc_image_bytes(const struct lc_image *image, uint64_t address);
// Reads 1, 2, 4 or 8 bytes as the loaded program would see them, relative relocations applied.
bool lc_image_read(const struct lc_image *image, uint64_t address, unsigned size, uint64_t *value);
// The address as objdump shows it: in an object, the offset within its section.
uint64_t lc_image_shown_address(const struct lc_image *image, uint64_t address);

// The plugin's section `.loopcorr`, with those of an archive's members joined; empty if there is
// none.
struct lc_bytes lc_image_plugin_data(const struct lc_image *image);
