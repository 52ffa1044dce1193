// dump-catalog MODULE FILE [SOURCE_MAP] prints what the catalog knows of the units that name FILE.
#include "image/debug.h"
#include "source/catalog.h"
#include "source/dump.h"

static struct lc_error *dump(struct lc_image *image, struct lc_catalog_options options,
                             const char *file, struct lc_notes *notes) {
  LC_SCRATCH(scratch);
  struct lc_catalog *catalog;
  options.arch = lc_image_arch(image);
  options.plugin_data = lc_image_plugin_data(image).data;
  options.plugin_data_size = lc_image_plugin_data(image).size;
  LC_TRY(lc_catalog_create(&options, notes, &catalog));
  struct lc_units units = lc_debug_units_naming(lc_image_debug(image), file, &scratch);
  LC_EACH (unit, units)
    lc_source_unit_dump(stdout, lc_catalog_unit(catalog, *unit));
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
