// The loader binds a symbol by its version, and an ifunc by the CPU's features. A profile records
// neither, but its samples show the outcome: of the functions that a symbol may stand for, only one
// has any.
//
// glibc's `sin` is a resolver that takes the addresses of four functions without names, for SSE2,
// AVX, FMA and FMA4. Its `exp` is two wrappers of different versions, which call such an ifunc.
#include "cost/libraries.h"

#include "base/libfunc.h"
#include "base/text.h"
#include "flow/code.h"

static double seconds_in(const struct lc_library *library, const struct lc_function *function) {
  double seconds = 0;
  LC_EACH (part, function->parts)
    seconds += lc_samples_within(&library->profile->samples, part->start, part->end).seconds;
  return seconds;
}

const struct lc_function *lc_library_ifunc_choice(const struct lc_library *library, uint64_t target,
                                                  struct lc_decoder *decoder) {
  uint64_t address = lc_image_ifunc_resolver(library->image, target);
  const struct lc_function *resolver = lc_image_function_at(library->image, address);
  if (!address || !resolver)
    return NULL;
  LC_SCRATCH(scratch);
  struct lc_insns insns = {0};
  lc_insns_decode(&insns, library->image, resolver->parts.items[0], decoder, &scratch);
  const struct lc_function *chosen = NULL;
  double most = 0;
  LC_EACH (insn, insns) {
    uint64_t taken = (uint64_t)insn->access.displacement;
    const struct lc_function *function = lc_image_function_at(library->image, taken);
    if (function && function->parts.items[0].start == taken &&
        seconds_in(library, function) > most) {
      most = seconds_in(library, function);
      chosen = function;
    }
  }
  return chosen;
}

static bool succeeds(struct lc_error *error) {
  bool is_none = !error;
  lc_error_destroy(error);
  return is_none;
}

static void open_all(struct lc_libraries *libraries) {
  lc_notes_init(&libraries->notes);
  LC_EACH (module, libraries->profile->modules) {
    LC_PUSH(&libraries->arena, &libraries->opened, {.profile = module});
    struct lc_image **image = &LC_LAST(libraries->opened).image;
    if (module != libraries->caller && succeeds(lc_profile_check_module(module)))
      lc_error_destroy(lc_image_open(module->path, NULL, &libraries->notes, image));
  }
}

static bool is_named(const struct lc_function *function, const char *symbol) {
  return lc_text_equal(function->symbol, symbol) || lc_strings_contain(&function->aliases, symbol);
}

static bool index_loops(struct lc_library *library, struct lc_notes *notes) {
  if (!library->is_indexed)
    library->is_indexed = succeeds(lc_loop_index_init(&library->loop_index, library->image, notes));
  return library->is_indexed;
}

struct lc_library_function lc_libraries_find(struct lc_libraries *libraries, const char *symbol,
                                             struct lc_decoder *decoder) {
  struct lc_library_function found = {0};
  if (!lc_libfunc_of(symbol).element_bits)
    return found;
  if (!libraries->opened.count)
    open_all(libraries);
  double most = -1; // a short wrapper may have no sample
  LC_EACH (library, libraries->opened) {
    if (!library->image)
      continue;
    LC_EACH (named, *lc_image_functions(library->image)) {
      if (!is_named(named, symbol))
        continue;
      uint64_t entry = named->parts.items[0].start;
      const struct lc_function *function = lc_image_ifunc_resolver(library->image, entry)
                                               ? lc_library_ifunc_choice(library, entry, decoder)
                                               : named;
      if (function && seconds_in(library, function) > most) {
        most = seconds_in(library, function);
        found = (struct lc_library_function){library, function};
      }
    }
  }
  if (found.library && !index_loops(found.library, &libraries->notes))
    return (struct lc_library_function){0};
  return found;
}

void lc_libraries_deinit(struct lc_libraries *libraries) {
  LC_EACH (library, libraries->opened) {
    lc_loop_index_deinit(&library->loop_index);
    lc_image_close(library->image);
  }
  if (libraries->opened.count)
    lc_notes_deinit(&libraries->notes);
  lc_arena_deinit(&libraries->arena);
}
