// ELF, DWARF and machine code, through every stage to the JSON of `loops` and `explain`.
#include "fuzz.h"

#include "analysis/analysis.h"
#include "render/loops/result_json.h"

static void analyse(const char *path, struct lc_notes *notes) {
  struct lc_module_options options = {.trip_count = 27, .sources.no_scan = true};
  LC_CLEANUP(lc_module_deinit) struct lc_module module;
  LC_CLEANUP(lc_result_deinit) struct lc_result all = {0};
  LC_CLEANUP(lc_result_deinit) struct lc_result first = {0};
  if (!is_accepted(lc_module_init(&module, path, &options, notes)))
    return;
  FILE *sink = lc_check_allocation(fopen("/dev/null", "we"));
  if (is_accepted(lc_analyse_module(&module, &all)))
    lc_json_print_result(sink, &all, false);
  if (is_accepted(lc_analyse_selection(&module, "0", &first)))
    lc_json_print_result(sink, &first, false);
  fclose(sink);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  LC_SCRATCH(arena);
  LC_CLEANUP(lc_notes_deinit) struct lc_notes notes;
  lc_notes_init(&notes);
  analyse(as_file(data, size, &arena), &notes);
  return 0;
}
