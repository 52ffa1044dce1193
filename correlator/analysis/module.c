#include "analysis/module.h"

#include "base/parallel.h"
#include "base/text.h"
#include "image/debug.h"
#include "image/listing.h"
#include "profile/core_shares.h"

#include <string.h>

static bool has_code(void *image, const char *file, uint32_t first_line, uint32_t last_line) {
  LC_SCRATCH(scratch);
  return lc_debug_functions_at(lc_image_debug(image), file, first_line, last_line, &scratch).count;
}

// A module that never ran is no error: its loops just have no samples.
static struct lc_error *join_profile(struct lc_module *module, const struct lc_profile *profile) {
  static const struct lc_profile_module never_ran = {0};
  module->profile = profile;
  LC_TRY(lc_profile_find_module(profile, module->path, &module->profiled));
  if (!module->profiled) {
    module->profiled = &never_ran;
    lc_notes_add(module->notes, "the profile has no samples in %s%s%s", module->path,
                 profile->modules.count ? "; most of them are in " : "",
                 profile->modules.count ? profile->modules.items[0].path : "");
  }
  return NULL;
}

struct open_job {
  struct lc_module *module;
  struct lc_error *error;
};

// Inflating debug info keeps one core busy, so the search for loops runs beside it.
static void open_part(void *context, size_t part, unsigned worker) {
  (void)worker;
  struct open_job *job = context;
  struct lc_module *module = job->module;
  if (part == 0)
    job->error = lc_loop_index_init(&module->loop_index, module->image, module->notes);
  else
    lc_image_debug(module->image); // says so if there is none, even where there is no loop
}

struct lc_error *lc_module_init(struct lc_module *module, const char *path,
                                const struct lc_module_options *options, struct lc_notes *notes) {
  *module = (struct lc_module){.path = lc_module_path_name(path),
                               .trip_count = options->trip_count,
                               .working_set = (double)options->working_set,
                               .notes = notes};
  memcpy(module->dumps, options->dumps, sizeof module->dumps);
  LC_TRY(lc_image_open(path, &options->image, notes, &module->image));
  if (lc_image_is_listing(module->image) && options->profile)
    return lc_error_format("%s is a listing, which a profile has no samples of; pass the program "
                           "that ran",
                           module->path);
  if (options->profile)
    LC_TRY(join_profile(module, options->profile));
  enum lc_arch arch = lc_image_arch(module->image);
  if (options->cpu)
    LC_TRY(lc_cpu_open(options->cpu, arch, &module->cpu));

  struct lc_bytes record = lc_image_plugin_data(module->image);
  struct lc_catalog_options sources = options->sources;
  sources.module_path = path;
  sources.arch = arch;
  sources.line_table = (struct lc_line_table_query){has_code, module->image};
  sources.plugin_data = record.data;
  sources.plugin_data_size = record.size;
  LC_TRY(lc_catalog_create(&sources, notes, &module->catalog));
  struct open_job job = {.module = module};
  lc_parallel_for(2, lc_parallel_workers(), open_part, &job);
  LC_TRY(job.error);
  return module->cpu ? NULL : lc_module_choose_cpu(module);
}

void lc_module_deinit(struct lc_module *module) {
  lc_cpu_close(module->cpu);
  lc_loop_index_deinit(&module->loop_index);
  lc_catalog_destroy(module->catalog);
  lc_image_close(module->image);
}

const struct lc_unit *lc_module_unit_of(const struct lc_module *module, uint32_t function) {
  uint64_t entry = lc_image_functions(module->image)->items[function].parts.items[0].start;
  const struct lc_scope *scope = lc_debug_locate(lc_image_debug(module->image), entry).scope;
  while (scope && scope->caller)
    scope = scope->caller;
  return scope ? scope->unit : NULL;
}

// If not, the measured time says nothing of the model. A profile from perf may not name its CPU.
static bool models_profiled_cpu(const struct lc_module *module) {
  const char *name = module->profile->machine.cpu;
  if (lc_run_mixes_cores(&module->profile->machine))
    return false;
  return !name || module->cpu_choice == LC_CPU_PROFILED || lc_text_equal(name, module->cpu->name);
}

struct lc_error *lc_module_init_cost_context(const struct lc_module *module,
                                             struct lc_cost_context *context) {
  *context = (struct lc_cost_context){.image = module->image,
                                      .loop_index = &module->loop_index,
                                      .catalog = module->catalog,
                                      .cpu = module->cpu,
                                      .models_profiled_cpu =
                                          module->profile && models_profiled_cpu(module),
                                      .profile = module->profiled,
                                      .run = module->profile};
  return lc_cost_context_init(context);
}
