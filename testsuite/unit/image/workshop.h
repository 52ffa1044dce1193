// Builds small modules with real compilers in a temporary folder, and opens them.
#pragma once

#include "image/debug.h"
#include "unit.h"

struct workshop {
  char folder[64];
  struct lc_notes notes;
  struct lc_image_options options;
  struct lc_image *image;
  struct lc_arena arena;
};

int workshop_set_up(void **state);
int workshop_tear_down(void **state);
#define WORKSHOP_TEST(test)                                                                        \
  cmocka_unit_test_setup_teardown(test, workshop_set_up, workshop_tear_down)

void workshop_write(const char *name, const char *text);
LC_PRINTF(1, 2) void workshop_run(const char *format, ...);
// Closes the image before, and forgets its notes.
struct lc_image *workshop_open(struct workshop *shop, const char *name);

// NULL if there is none.
const struct lc_function *workshop_find(const struct workshop *shop, const char *symbol);
// The first part of a function that must exist.
struct lc_range workshop_code(const struct workshop *shop, const char *symbol);
bool workshop_has_note(const struct workshop *shop, const char *text);
