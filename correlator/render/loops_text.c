#include "render/loops_text.h"

#include "base/text.h"
#include "render/phrase.h"

static const char *caption_of(const struct lc_source_loop_result *source_loop,
                              struct lc_arena *arena) {
  const char *place = lc_phrase_place(source_loop, arena);
  if (!source_loop->loops.count)
    return lc_arena_printf(arena, "%s %s", place, lc_phrase_fate(source_loop, arena));
  struct lc_strings traits = {0};
  if (source_loop->is_multi_versioned)
    LC_PUSH(arena, &traits, "multi-versioned");
  for (unsigned flags = source_loop->transformations; flags; flags &= flags - 1)
    LC_PUSH(arena, &traits, lc_transformation_name(flags & -flags));
  LC_EACH (remainder, source_loop->remainders) {
    const char *phrase = lc_phrase_remainder(remainder, arena);
    if (!lc_strings_contain(&traits, phrase))
      LC_PUSH(arena, &traits, phrase);
  }
  return lc_arena_printf(arena, "%s%s%s", place, traits.count ? ": " : "",
                         lc_strings_join(arena, &traits, ", "));
}

void lc_print_loops(const struct lc_page *page, const struct lc_result *result) {
  LC_SCRATCH(scratch);
  lc_page_line(page, LC_STRONG, "%s has %zu binary loop%s; cycles are for %s", result->module->path,
               result->loops.count, result->loops.count == 1 ? "" : "s",
               lc_phrase_cpu(result->module, &scratch));
  if (!result->loops.count && !result->source_loops.count)
    return;
  lc_page_end_line(page);

  struct lc_table table = lc_loop_table(&scratch);
  LC_EACH (source_loop, result->source_loops) {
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
                                       lc_phrase_function((*loop)->function, &scratch)));
    lc_loop_table_add(&table, " ", *loop);
    previous = *loop;
  }
  lc_table_print(&table, page);
}
