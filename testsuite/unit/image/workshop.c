#include "workshop.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

int workshop_set_up(void **state) {
  struct workshop *shop = lc_check_allocation(malloc(sizeof *shop));
  *shop = (struct workshop){.folder = "/tmp/loopcorr-test-XXXXXX"};
  lc_notes_init(&shop->notes);
  *state = shop;
  return mkdtemp(shop->folder) ? chdir(shop->folder) : -1;
}

int workshop_tear_down(void **state) {
  struct workshop *shop = *state;
  int status = chdir("/");
  workshop_run("rm -r '%s'", shop->folder);
  lc_image_close(shop->image);
  lc_notes_deinit(&shop->notes);
  lc_arena_deinit(&shop->arena);
  free(shop);
  return status;
}

void workshop_write(const char *name, const char *text) {
  FILE *file = lc_check_allocation(fopen(name, "w"));
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
}

void workshop_run(const char *format, ...) {
  LC_SCRATCH(scratch);
  va_list values;
  va_start(values, format);
  const char *command = lc_arena_vprintf(&scratch, format, values);
  va_end(values);
  if (system(command) != 0) // NOLINT(bugprone-command-processor): the tests' own commands
    fail_msg("failed: %s", command);
}

struct lc_image *workshop_open(struct workshop *shop, const char *name) {
  lc_image_close(shop->image);
  shop->notes.messages.count = 0;
  struct lc_error *error = lc_image_open(name, &shop->options, &shop->notes, &shop->image);
  if (error)
    fail_msg("%s", error->message);
  return shop->image;
}

const struct lc_function *workshop_find(const struct workshop *shop, const char *symbol) {
  const struct lc_functions *functions = lc_image_functions(shop->image);
  LC_EACH (function, *functions)
    if (lc_text_equal(function->symbol, symbol))
      return function;
  return NULL;
}

struct lc_range workshop_code(const struct workshop *shop, const char *symbol) {
  const struct lc_function *function = workshop_find(shop, symbol);
  if (!function)
    fail_msg("no function is named %s", symbol);
  return function ? function->parts.items[0] : (struct lc_range){0};
}

bool workshop_has_note(const struct workshop *shop, const char *text) {
  LC_EACH (message, shop->notes.messages)
    if (strstr(*message, text))
      return true;
  return false;
}
