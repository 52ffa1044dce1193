#include "render/loops/loops_text.h"

#include "base/text.h"
#include "render/loops/profile_output.h"
#include "render/loops/wording.h"

static const char *caption_of(const struct lc_source_loop_result *source_loop,
                              struct lc_arena *arena) {
  const char *place = lc_wording_place(source_loop, arena);
  if (!source_loop->loops.count)
    return lc_arena_printf(arena, "%s %s", place, lc_wording_fate(source_loop, arena));
  struct lc_strings facts = {0};
  const struct lc_source_loop_profile *profile = &source_loop->profile;
  if (profile->samples)
    lc_strings_printf(arena, &facts, "%s of the run",
                      lc_wording_coverage(profile->coverage, arena));
  if (profile->samples && profile->trips.basis != LC_TRIPS_UNKNOWN)
    LC_PUSH(arena, &facts, lc_wording_trips(&profile->trips, arena));
  if (source_loop->is_multi_versioned)
    LC_PUSH(arena, &facts, "multi-versioned");
  for (unsigned flags = source_loop->transformations; flags; flags &= flags - 1)
    LC_PUSH(arena, &facts, lc_transformation_name(flags & -flags));
  LC_EACH (remainder, source_loop->remainders) {
    const char *phrase = lc_wording_remainder(remainder, arena);
    if (!lc_strings_contain(&facts, phrase))
      LC_PUSH(arena, &facts, phrase);
  }
  return lc_arena_printf(arena, "%s%s", place,
                         lc_wording_optional(": %s", lc_strings_join(arena, &facts, ", "), arena));
}

static int compare_seconds(const void *left, const void *right) {
  const struct lc_source_loop_result *a = *(struct lc_source_loop_result *const *)left;
  const struct lc_source_loop_result *b = *(struct lc_source_loop_result *const *)right;
  return LC_COMPARE(b->profile.seconds, a->profile.seconds);
}

// Those with samples come first, and the others stay in their order.
static struct lc_source_loop_results hottest_first(const struct lc_source_loop_results *all,
                                                   struct lc_arena *arena) {
  struct lc_source_loop_results ordered = {0};
  LC_EACH (source_loop, *all)
    if ((*source_loop)->profile.samples)
      LC_PUSH(arena, &ordered, *source_loop);
  LC_SORT(ordered, compare_seconds);
  LC_EACH (source_loop, *all)
    if (!(*source_loop)->profile.samples)
      LC_PUSH(arena, &ordered, *source_loop);
  return ordered;
}

void lc_print_loops(const struct lc_terminal *terminal, const struct lc_result *result) {
  LC_SCRATCH(scratch);
  lc_terminal_line(terminal, LC_STRONG, "%s has %zu binary loop%s; cycles are for %s",
                   result->module->path, result->loops.count, lc_plural(result->loops.count),
                   lc_wording_cpu(result->module, &scratch));
  if (!result->loops.count && !result->source_loops.count)
    return;
  lc_terminal_end_line(terminal);

  struct lc_table table = lc_loop_table(&scratch);
  struct lc_source_loop_results ordered = hottest_first(&result->source_loops, &scratch);
  LC_EACH (source_loop, ordered) {
    lc_table_caption(&table, (*source_loop)->loops.count ? LC_STRONG : LC_FAINT,
                     caption_of(*source_loop, &scratch));
    LC_EACH (loop, (*source_loop)->loops)
      lc_loop_table_add(&table, " ", *loop);
  }
  const struct lc_loop_result *previous = NULL;
  LC_EACH (loop, result->loops) {
    if ((*loop)->source_loop)
      continue;
    if (!previous || !lc_text_equal(previous->function, (*loop)->function))
      lc_table_caption(&table, LC_STRONG,
                       lc_arena_printf(&scratch, "no source line, in %s",
                                       lc_wording_function((*loop)->function, &scratch)));
    lc_loop_table_add(&table, " ", *loop);
    previous = *loop;
  }
  lc_table_print(&table, terminal);
}
