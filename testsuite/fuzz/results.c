// A benchmark suite's results, as any of the harnesses writes them, and the comparison of whatever
// is accepted. A form feed starts another file.
#include "fuzz.h"

#include "render/suite_output.h"

#include <string.h>

enum { MAX_FILES = 4 };

static struct lc_results_files split_files(const char *bytes, size_t size, struct lc_arena *arena) {
  struct lc_results_files files = {0};
  for (const char *end = bytes + size; bytes <= end && files.count < MAX_FILES;) {
    const char *feed = memchr(bytes, '\f', end - bytes);
    size_t length = (feed ? feed : end) - bytes;
    char *text = memcpy(LC_NEW(arena, char, length + 1), bytes, length);
    LC_PUSH(arena, &files,
            {lc_arena_printf(arena, "%zu.txt", files.count), {text, length}, .build = files.count});
    if (!feed)
      break;
    bytes = feed + 1;
  }
  return files;
}

static void compare(const struct lc_results_files *files, const char *builds_by) {
  LC_SCRATCH(arena);
  LC_CLEANUP(lc_notes_deinit) struct lc_notes notes;
  lc_notes_init(&notes);
  struct lc_suite suite = {.arena = &arena, .notes = &notes};
  if (!is_accepted(lc_suite_read(&suite, files, builds_by)) ||
      !is_accepted(lc_suite_compare(&suite, NULL, 5)))
    return;
  FILE *sink = fopen("/dev/null", "we");
  if (!sink)
    abort();
  lc_print_suite(&(struct lc_terminal){.file = sink}, &suite);
  lc_json_print(sink, lc_json_suite(&suite));
  fclose(sink);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const layouts[] = {NULL, "files", "commands", "cc"};
  LC_SCRATCH(arena);
  struct lc_results_files files = split_files((const char *)data, size, &arena);
  for (size_t i = 0; i < LC_COUNT_OF(layouts); i++)
    compare(&files, layouts[i]);
  return 0;
}
