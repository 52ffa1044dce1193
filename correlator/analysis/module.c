#include "analysis/module.h"

#include "image/debug.h"

static bool has_code(void *image, const char *file, uint32_t first_line, uint32_t last_line) {
  LC_SCRATCH(scratch);
  return lc_debug_functions_at(lc_image_debug(image), file, first_line, last_line, &scratch).count;
}

struct lc_error *lc_module_init(struct lc_module *module, const char *path,
                                const struct lc_module_options *options, struct lc_notes *notes) {
  *module = (struct lc_module){.path = path, .trip_count = options->trip_count, .notes = notes};
  LC_TRY(lc_image_open(path, &options->image, notes, &module->image));
  enum lc_arch arch = lc_image_arch(module->image);
  if (options->cpu)
    LC_TRY(lc_cpu_open(options->cpu, arch, &module->cpu));

  struct lc_bytes record = lc_image_record(module->image);
  struct lc_catalog_options sources = options->sources;
  sources.module_path = path;
  sources.arch = arch;
  sources.witness = (struct lc_code_witness){has_code, module->image};
  sources.record = record.data;
  sources.record_size = record.size;
  LC_TRY(lc_catalog_create(&sources, notes, &module->catalog));
  LC_TRY(lc_survey_init(&module->survey, module->image, notes));
  lc_image_debug(module->image); // says so if there is none, even where there is no loop
  return module->cpu ? NULL : lc_module_choose_cpu(module);
}

void lc_module_deinit(struct lc_module *module) {
  if (module->cpu)
    lc_cpu_close(module->cpu);
  lc_survey_deinit(&module->survey);
  if (module->catalog)
    lc_catalog_destroy(module->catalog);
  if (module->image)
    lc_image_close(module->image);
}

const struct lc_unit *lc_module_unit_of(const struct lc_module *module, uint32_t function) {
  uint64_t entry = lc_image_functions(module->image)->items[function].parts.items[0].start;
  const struct lc_scope *scope = lc_debug_locate(lc_image_debug(module->image), entry).scope;
  while (scope && scope->caller)
    scope = scope->caller;
  return scope ? scope->unit : NULL;
}
