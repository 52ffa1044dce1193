// Questions that go from the source to the code. Each reads no more of a unit than it must.
#include "base/text.h"
#include "image/code_lines.h"
#include "image/debug.h"
#include "image/debug_internal.h"

static bool names_file(struct lc_debug *debug, struct lc_debug_unit *unit, const char *file) {
  const struct lc_unit *description = lc_debug_description(debug, unit);
  LC_EACH (named, description->files)
    if (lc_path_ends_with(named->path, file))
      return true;
  return false;
}

struct lc_units lc_debug_units_naming(struct lc_debug *debug, const char *file,
                                      struct lc_arena *arena) {
  struct lc_units units = {0};
  LC_EACH (unit, debug->units)
    if (names_file(debug, *unit, file) && (*unit)->has_source)
      LC_PUSH(arena, &units, &(*unit)->description);
  return units;
}

static void mark_function_at(const struct lc_image *image, uint64_t address, bool *is_marked) {
  const struct lc_function *function = lc_image_function_at(image, address);
  if (function)
    is_marked[function - image->functions.items] = true;
}

static struct lc_indices marked_functions(const struct lc_image *image, const bool *is_marked,
                                          struct lc_arena *arena) {
  struct lc_indices indices = {0};
  for (uint32_t at = 0; at < image->functions.count; at++)
    if (is_marked[at])
      LC_PUSH(arena, &indices, at);
  return indices;
}

// A line of a file, and a function that has code from it.
struct line_use {
  uint32_t line, function;
};

struct line_uses {
  LC_ARRAY_FIELDS(struct line_use);
};

// One for each row in the lines [first_line, last_line] of the file.
static struct line_uses uses_of_lines(struct lc_debug *debug, const char *file, uint32_t first_line,
                                      uint32_t last_line, struct lc_arena *arena) {
  struct line_uses uses = {0};
  LC_EACH (unit, debug->units) {
    if (!names_file(debug, *unit, file))
      continue;
    const struct lc_unit_tables *tables = lc_debug_tables(debug, *unit);
    LC_EACH (sequence, tables->sequences)
      LC_EACH (row, *sequence) {
        struct lc_position at = lc_row_position(*unit, row);
        if (!at.file || at.line < first_line || at.line > last_line ||
            !lc_path_ends_with(at.file, file))
          continue;
        const struct lc_function *function = lc_image_function_at(debug->image, row->address);
        if (function)
          LC_PUSH(arena, &uses, {at.line, (uint32_t)(function - debug->image->functions.items)});
      }
  }
  return uses;
}

struct lc_indices lc_debug_functions_at(struct lc_debug *debug, const char *file,
                                        uint32_t first_line, uint32_t last_line,
                                        struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct line_uses uses = uses_of_lines(debug, file, first_line, last_line, &scratch);
  bool *is_marked = LC_NEW(&scratch, bool, debug->image->functions.count);
  LC_EACH (use, uses)
    is_marked[use->function] = true;
  return marked_functions(debug->image, is_marked, arena);
}

struct lc_indices lc_debug_code_lines(struct lc_debug *debug, const char *file,
                                      struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct line_uses uses = uses_of_lines(debug, file, 0, UINT32_MAX, &scratch);
  struct lc_indices lines = {0};
  LC_EACH (use, uses)
    LC_PUSH(arena, &lines, use->line);
  LC_SORT(lines, lc_compare_uint32);
  return lines;
}

static bool is_within_inlined(const struct lc_scope *scope, const char *name) {
  for (; scope->caller; scope = scope->caller)
    if (lc_text_equal(scope->name, name) || lc_text_equal(scope->linkage_name, name))
      return true;
  return false;
}

struct lc_indices lc_debug_functions_inlining(struct lc_debug *debug, const char *name,
                                              struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  bool *is_marked = LC_NEW(&scratch, bool, debug->image->functions.count);
  LC_EACH (unit, debug->units) {
    const struct lc_unit_tables *tables = lc_debug_tables(debug, *unit);
    LC_EACH (span, tables->scope_map)
      if (is_within_inlined(span->value, name))
        mark_function_at(debug->image, span->range.start, is_marked);
  }
  return marked_functions(debug->image, is_marked, arena);
}
