// Recognizes identical code folding. Linkers keep the line rows of a folded function even when they
// discard its entries, so several sequences start at one function. Instances of an inline function
// also meet at one address, but those start on the same line.
#include "base/text.h"
#include "image/debug.h"
#include "image/debug_internal.h"

static void find_folds(struct lc_debug *debug) {
  LC_SCRATCH(scratch);
  const struct lc_functions *functions = &debug->image->functions;
  struct lc_position *starts = LC_NEW(&scratch, struct lc_position, functions->count);
  debug->is_folded = LC_NEW(&debug->arena, bool, functions->count);
  LC_EACH (unit, debug->units) {
    LC_SCRATCH(rows);
    lc_debug_describe(debug, *unit);
    struct lc_sequences sequences = (*unit)->has_tables
                                        ? (*unit)->tables.sequences
                                        : lc_debug_live_sequences(debug, *unit, &rows);
    LC_EACH (sequence, sequences) {
      const struct lc_function *function =
          lc_image_function_at(debug->image, sequence->range.start);
      if (!function || function->parts.items[0].start != sequence->range.start)
        continue;
      size_t index = function - functions->items;
      struct lc_position start = lc_row_position(*unit, sequence->items);
      debug->is_folded[index] |=
          starts[index].file && start.file &&
          (start.line != starts[index].line ||
           strcmp(lc_path_name(start.file), lc_path_name(starts[index].file)) != 0);
      starts[index] = start;
    }
  }
}

// A constructor's variants (C1, C2), and likewise a destructor's, are one function under two names.
static bool is_same_structor(const char *a, const char *b) {
  size_t at = 0;
  while (a[at] && a[at] == b[at])
    at++;
  return lc_text_starts_with(a, "_Z") && at && a[at] && b[at] && strchr("CD", a[at - 1]) &&
         strchr("12", a[at]) && strchr("12", b[at]) && strcmp(a + at + 1, b + at + 1) == 0;
}

bool lc_debug_is_folded(struct lc_debug *debug, const struct lc_function *function) {
  // A function with only one name was not folded, which saves a pass over every line table.
  const struct lc_strings *aliases = &function->aliases;
  if (!aliases->count ||
      (aliases->count == 1 && is_same_structor(function->symbol, aliases->items[0])))
    return false;
  lc_debug_run_once(debug, &debug->has_folds, find_folds);
  return debug->is_folded[function - debug->image->functions.items];
}
