// Functions match by their names, without the suffixes of clones, and by the names of their files.
// So `static void init()` of a.c is not that of b.c, and f.constprop.0 is f. A file that only one
// build has may have been renamed, so the functions of all such files match by name alone.
#include "diff/function_pairing.h"

#include "base/file.h"
#include "base/map.h"

#include <string.h>

struct entry {
  const struct lc_source_loop_result *function;
  enum lc_side side;
  const char *file; // empty if only one side has it
};

static int compare_keys(const struct entry *a, const struct entry *b) {
  int order = strcmp(a->function->written_in, b->function->written_in);
  return order ? order : strcmp(a->file, b->file);
}

// Of copies, the one with the most samples comes first, and else the original before its clones.
static int compare_entries(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  int order = compare_keys(a, b);
  if (!order)
    order = LC_COMPARE(b->function->profile.samples, a->function->profile.samples);
  if (!order)
    order = strcmp(a->function->function, b->function->function);
  if (!order)
    order = lc_position_compare(a->function->at, b->function->at);
  return order ? order : LC_COMPARE(a->function->function_index, b->function->function_index);
}

struct entries {
  LC_ARRAY_FIELDS(struct entry);
};

static struct entries sorted_entries(const struct lc_result *const *results,
                                     struct lc_arena *arena) {
  struct entries entries = {0};
  struct lc_map sides_by_file = {0};
  LC_EACH_SIDE (side)
    LC_EACH (function, results[side]->functions) {
      if (!function->whole.function || !function->whole.at.file)
        continue;
      const char *file = lc_path_name(function->whole.at.file);
      *(unsigned *)lc_map_get(arena, &sides_by_file, file, strlen(file), sizeof(unsigned)) |=
          1U << side;
      LC_PUSH(arena, &entries, {&function->whole, side, file});
    }
  LC_EACH (entry, entries) {
    const unsigned *sides = lc_map_find(sides_by_file, entry->file, strlen(entry->file));
    if (*sides == 1U << entry->side)
      entry->file = "";
  }
  LC_SORT(entries, compare_entries);
  return entries;
}

struct lc_function_matches lc_match_functions(const struct lc_result *base,
                                              const struct lc_result *new, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  const struct lc_result *results[] = {base, new};
  struct lc_function_matches matches = {0};
  LC_EACH_SIDE (side) {
    matches.of[side] = LC_NEW(arena, uint32_t, results[side]->functions.count);
    for (size_t at = 0; at < results[side]->functions.count; at++)
      matches.of[side][at] = LC_NO_INDEX;
  }
  struct entries entries = sorted_entries(results, &scratch);
  for (size_t first = 0, end = 0; first < entries.count; first = end) {
    struct lc_function_match match = {0};
    for (; end < entries.count && !compare_keys(&entries.items[first], &entries.items[end]); end++)
      LC_PUSH(arena, &match.copies[entries.items[end].side],
              entries.items[end].function->function_index);
    if (!match.copies[LC_SIDE_BASE].count || !match.copies[LC_SIDE_NEW].count)
      continue;
    LC_EACH_SIDE (side)
      LC_EACH (copy, match.copies[side])
        matches.of[side][*copy] = (uint32_t)matches.count;
    LC_PUSH(arena, &matches, match);
  }
  return matches;
}
