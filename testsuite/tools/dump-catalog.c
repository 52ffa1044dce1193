// dump-catalog MODULE FILE [SOURCE_MAP] prints what the catalog knows of the units that name FILE.
#include "image/debug.h"
#include "source/catalog.h"
#include "source/pragma.h"

#include <inttypes.h>
#include <stdio.h>

static void print_constant(const char *name, struct lc_constant constant) {
  if (constant.known)
    printf(" %s=%" PRId64, name, constant.value);
}

static void print_evolution(const struct lc_source_loop *loop) {
  static const char *const strides[] = {"unknown", "", "variable", "indirect"};
  print_constant("step", loop->step);
  print_constant("trips", loop->trip_count);
  LC_EACH (access, loop->accesses) {
    printf(" %s%s[%s", access->is_store ? "=" : "", access->array, strides[access->stride]);
    if (access->stride == LC_SOURCE_STRIDE_CONSTANT)
      printf("%" PRId64, access->stride_bytes);
    printf("]%s", access->is_conditional ? "?" : "");
  }
  putchar('\n');
}

static void print_loop(const struct lc_source_loop *loop) {
  static const char *const answers[] = {"unknown", "no", "yes"};
  printf("loop %s:%u%s%s%s", lc_path_name(loop->at.file), loop->at.line,
         loop->parent ? " nested" : "", loop->has_early_exit ? " exits" : "",
         loop->is_shared_out ? " shared" : "");
  print_evolution(loop);
  LC_EACH (instantiation, loop->instantiations) {
    printf("  instantiation");
    print_evolution(instantiation);
  }
  LC_EACH (pragma, loop->pragmas)
    printf("  %s: %s\n", pragma->text,
           answers[lc_pragma_honored(pragma, &loop->decisions, (struct lc_outcome){0})]);
  LC_EACH (decision, loop->decisions)
    printf("  %s %s in %s (%u %u %u): %s\n", decision->pass, decision->name,
           decision->function ? decision->function : "any", decision->width, decision->interleave,
           decision->count, decision->message);
}

static struct lc_error *dump(struct lc_image *image, struct lc_catalog_options options,
                             const char *file, struct lc_notes *notes) {
  LC_SCRATCH(scratch);
  struct lc_catalog *catalog;
  options.arch = lc_image_arch(image);
  options.plugin_data = lc_image_record(image).data;
  options.plugin_data_size = lc_image_record(image).size;
  LC_TRY(lc_catalog_create(&options, notes, &catalog));
  struct lc_units units = lc_debug_units_naming(lc_image_debug(image), file, &scratch);
  LC_EACH (unit, units) {
    const struct lc_source_unit *found = lc_catalog_unit(catalog, *unit);
    printf("unit from %s\n", !found                                 ? "nothing"
                             : found->origin == LC_SOURCE_FROM_SCAN ? "scan"
                                                                    : "record");
    if (found)
      LC_EACH (loop, found->loops)
        print_loop(loop);
  }
  lc_catalog_destroy(catalog);
  return NULL;
}

int main(int argc, const char **argv) {
  if (argc < 3)
    return 2;
  struct lc_notes notes;
  lc_notes_init(&notes);
  struct lc_catalog_options options = {.module_path = argv[1],
                                       .source_maps = {.items = argv + 3, .count = argc - 3}};
  struct lc_image *image;
  struct lc_error *error = lc_image_open(argv[1], &(struct lc_image_options){0}, &notes, &image);
  if (!error) {
    error = dump(image, options, argv[2], &notes);
    lc_image_close(image);
  }
  int status = error != NULL;
  lc_notes_absorb(&notes, error);
  LC_EACH (note, notes.messages)
    printf("note: %s\n", *note);
  lc_notes_deinit(&notes);
  return status;
}
