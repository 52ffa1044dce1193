// The options by which a command gives something other than text or JSON.
#pragma once

#include "cli/command.h"
#include "render/diagnostics/diagnostics.h"

// A command sets those that it has.
struct lc_formats {
  const char *html; // a path
  const char *csv;  // a table's key
  size_t table;     // its place among the command's
  bool markdown, diagnostics, sarif;
};

// Adds --diagnostics and --sarif.
void lc_formats_add_diagnostics(struct lc_formats *formats, struct lc_invocation *invocation);
// Fails if two of them, or one and --json, would go to the standard output.
LC_MUST_CHECK struct lc_error *lc_formats_check(const struct lc_formats *formats,
                                                const struct lc_invocation *invocation);
// Sets `table` to the place of the one that --csv names. Each of `tables` has `size` bytes and
// starts with its key, which is NULL in the last.
LC_MUST_CHECK struct lc_error *lc_formats_find_table(struct lc_formats *formats, const void *tables,
                                                     size_t size);

static inline bool lc_formats_want_diagnostics(const struct lc_formats *formats) {
  return formats->diagnostics || formats->sarif;
}

void lc_formats_print_diagnostics(const struct lc_formats *formats,
                                  struct lc_invocation *invocation,
                                  struct lc_diagnostics diagnostics);
