// The saved JSON of `loops`, and the diff of whatever is accepted. After a form feed comes the
// other side's; without one, a result is set against itself.
#include "fuzz.h"

#include "diff/diff.h"
#include "diff/saved/result.h"
#include "render/diff/output.h"

#include <string.h>

static void compare(const struct lc_result *results) {
  LC_SCRATCH(arena);
  struct lc_diff diff;
  FILE *sink = fopen("/dev/null", "we");
  if (!sink || !is_accepted(lc_diff_results(&results[LC_SIDE_BASE], &results[LC_SIDE_NEW],
                                            &(struct lc_diff_options){0}, &arena, &diff)))
    abort();
  lc_print_diff(&(struct lc_terminal){.file = sink}, &diff, true);
  lc_print_diff_markdown(sink, &diff, false);
  lc_json_print_diff(sink, &diff);
  fclose(sink);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static struct lc_module module = {.path = "saved.json"};
  if (!module.cpu && !is_accepted(lc_cpu_open("znver3", LC_ARCH_X86_64, &module.cpu)))
    abort();
  const char *bytes = (const char *)data, *feed = memchr(bytes, '\f', size), *cpu;
  const char *starts[] = {bytes, feed ? feed + 1 : bytes};
  const char *ends[] = {feed ? feed : bytes + size, bytes + size};
  struct lc_result results[LC_SIDE_COUNT] = {{.module = &module}, {.module = &module}};
  bool are_read = true;
  LC_EACH_SIDE (side)
    are_read &= is_accepted(lc_saved_result_parse(starts[side], ends[side] - starts[side],
                                                  module.path, &results[side], &cpu));
  if (are_read)
    compare(results);
  LC_EACH_SIDE (side)
    lc_result_deinit(&results[side]);
  return 0;
}
