#include "fixture.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

int fixture_set_up(void **state) {
  struct fixture *fixture = lc_check_allocation(malloc(sizeof *fixture));
  *fixture = (struct fixture){.folder = "/tmp/loopcorr-test-XXXXXX"};
  lc_notes_init(&fixture->notes);
  *state = fixture;
  return mkdtemp(fixture->folder) ? chdir(fixture->folder) : -1;
}

int fixture_tear_down(void **state) {
  struct fixture *fixture = *state;
  int status = chdir("/");
  fixture_run("rm -r '%s'", fixture->folder);
  lc_image_close(fixture->image);
  lc_notes_deinit(&fixture->notes);
  lc_arena_deinit(&fixture->arena);
  free(fixture);
  return status;
}

void fixture_write(const char *name, const char *text) {
  FILE *file = lc_check_allocation(fopen(name, "w"));
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
}

void fixture_run(const char *format, ...) {
  LC_SCRATCH(scratch);
  va_list values;
  va_start(values, format);
  const char *command = lc_arena_vprintf(&scratch, format, values);
  va_end(values);
  if (system(command) != 0) // NOLINT(bugprone-command-processor): the tests' own commands
    fail_msg("failed: %s", command);
}

struct lc_image *fixture_open(struct fixture *fixture, const char *name) {
  lc_image_close(fixture->image);
  fixture->notes.messages.count = 0;
  struct lc_error *error = lc_image_open(name, &fixture->options, &fixture->notes, &fixture->image);
  if (error)
    fail_msg("%s", error->message);
  return fixture->image;
}

const struct lc_function *fixture_find(const struct fixture *fixture, const char *symbol) {
  const struct lc_functions *functions = lc_image_functions(fixture->image);
  LC_EACH (function, *functions)
    if (lc_text_equal(function->symbol, symbol))
      return function;
  return NULL;
}

struct lc_range fixture_code(const struct fixture *fixture, const char *symbol) {
  const struct lc_function *function = fixture_find(fixture, symbol);
  if (!function)
    fail_msg("no function is named %s", symbol);
  return function ? function->parts.items[0] : (struct lc_range){0};
}

bool fixture_has_note(const struct fixture *fixture, const char *text) {
  LC_EACH (message, fixture->notes.messages)
    if (strstr(*message, text))
      return true;
  return false;
}
