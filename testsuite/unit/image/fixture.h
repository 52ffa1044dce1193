// Builds small modules with real compilers in a temporary folder, and opens them.
#pragma once

#include "image/debug.h"
#include "unit.h"

struct fixture {
  char folder[64];
  struct lc_notes notes;
  struct lc_image_options options;
  struct lc_image *image;
  struct lc_arena arena;
};

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

void fixture_write(const char *name, const char *text);
LC_PRINTF(1, 2) void fixture_run(const char *format, ...);
// Closes the image before, and forgets its notes.
struct lc_image *fixture_open(struct fixture *fixture, const char *name);

// NULL if there is none.
const struct lc_function *fixture_find(const struct fixture *fixture, const char *symbol);
// The first part of a function that must exist.
struct lc_range fixture_code(const struct fixture *fixture, const char *symbol);
bool fixture_has_note(const struct fixture *fixture, const char *text);
