// Profiles: read, merged, and laid over the loops of the program in $FUZZ_PROGRAM, whatever build
// they name.
#include "fuzz.h"

#include "analysis/analysis.h"
#include "render/loops/explain_text.h"
#include "render/loops/result_json.h"

static struct lc_notes notes;

static struct lc_module *the_module(void) {
  static struct lc_module module;
  if (module.image)
    return &module;
  lc_notes_init(&notes);
  struct lc_module_options options = {.cpu = "znver3"};
  if (!is_accepted(lc_module_init(&module, getenv("FUZZ_PROGRAM"), &options, &notes)))
    abort();
  return &module;
}

static void ignore_thread(void *context, const struct lc_profile_thread *thread) {
  (void)context;
  (void)thread;
}

static void explain(const struct lc_module *module) {
  LC_CLEANUP(lc_result_deinit) struct lc_result result = {0};
  if (!is_accepted(lc_analyse_selection(module, "0", &result)))
    return;
  struct lc_terminal terminal = {.file = fopen("/dev/null", "we")};
  if (!terminal.file)
    abort();
  lc_json_print_result(terminal.file, &result, false);
  lc_print_explanation(&terminal, &result, true);
  fclose(terminal.file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  LC_SCRATCH(arena);
  struct lc_module *module = the_module();
  LC_CLEANUP(lc_notes_deinit) struct lc_notes own_notes;
  lc_notes_init(&own_notes);
  const char *path = as_file(data, size, &arena);
  LC_CLEANUP(lc_profile_deinit) struct lc_profile profile;
  if (!is_accepted(lc_profile_read(&profile, &(struct lc_strings){&path, 1, 1}, &own_notes)) ||
      !profile.modules.count)
    return 0;
  if (!is_accepted(lc_profile_each_thread(&profile, ignore_thread, NULL)))
    abort();
  module->profile = &profile;
  module->profiled = profile.modules.items;
  explain(module);
  return 0;
}
