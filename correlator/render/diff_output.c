#include "render/diff_output.h"

#include "base/text.h"
#include "render/phrase.h"
#include "render/result_json.h"

#include <math.h>

static void add_side(struct lc_table *table, const char *name,
                     const struct lc_source_loop_result *side) {
  if (!side)
    return;
  LC_EACH (loop, side->loops)
    lc_loop_table_add(table, loop == side->loops.items ? name : "", *loop);
  if (!side->loops.count)
    lc_table_caption(
        table, LC_PLAIN,
        lc_arena_printf(table->arena, "%s  it %s", name, lc_phrase_fate(side, table->arena)));
}

static const char *judgement_of(const struct lc_pair *pair, struct lc_arena *arena) {
  switch (pair->verdict) {
  case LC_VERDICT_SLOWER:
    return lc_arena_printf(arena, "%.2fx slower", pair->ratio);
  case LC_VERDICT_FASTER:
    return lc_arena_printf(arena, "%.2fx faster", 1 / pair->ratio);
  case LC_VERDICT_SAME:
    return "as fast";
  default:
    return lc_arena_printf(arena, "unknown, as %s", pair->doubt);
  }
}

static void print_pair(const struct lc_page *page, const struct lc_pair *pair) {
  static const enum lc_style styles[] = {LC_BAD, LC_STRONG, LC_GOOD, LC_STRONG};
  LC_SCRATCH(scratch);
  lc_page_end_line(page);
  lc_page_line(page, styles[pair->verdict], "%s: %s",
               lc_phrase_place(lc_pair_either(pair), &scratch), judgement_of(pair, &scratch));
  if (pair->changes.count)
    lc_page_line(page, LC_PLAIN, "  changed: %s", lc_strings_join(&scratch, &pair->changes, ", "));
  if (!isnan(pair->ratio) && pair->new->trip_count)
    lc_page_line(page, LC_PLAIN, "  at a trip count of %llu: %.2f -> %.2f cycles per iteration",
                 (unsigned long long)pair->new->trip_count, pair->base->cycles_per_iteration,
                 pair->new->cycles_per_iteration);
  struct lc_table table = lc_loop_table(&scratch);
  if (!(pair->base && pair->base->loops.count) && !(pair->new && pair->new->loops.count))
    table.rows.count = 0;
  add_side(&table, "  base", pair->base);
  add_side(&table, "  new", pair->new);
  lc_table_print(&table, page);
}

// Whether there is anything to see in a pair.
static bool is_notable(const struct lc_pair *pair) {
  if (pair->verdict == LC_VERDICT_SLOWER || pair->verdict == LC_VERDICT_FASTER ||
      pair->changes.count)
    return true;
  return pair->verdict == LC_VERDICT_UNKNOWN && lc_pair_either(pair)->loops.count;
}

void lc_print_diff(const struct lc_page *page, const struct lc_diff *diff, bool shows_all) {
  LC_SCRATCH(scratch);
  size_t counts[LC_VERDICT_SAME + 1] = {0}, hidden = 0;
  LC_EACH (pair, diff->pairs)
    counts[pair->verdict]++;
  lc_page_line(page, LC_STRONG, "From %s to %s: %zu slower, %zu faster, %zu the same, %zu unknown",
               diff->base->module->path, diff->new->module->path, counts[LC_VERDICT_SLOWER],
               counts[LC_VERDICT_FASTER], counts[LC_VERDICT_SAME], counts[LC_VERDICT_UNKNOWN]);
  LC_EACH (pair, diff->pairs) {
    if (shows_all || is_notable(pair))
      print_pair(page, pair);
    else
      hidden++;
  }
  lc_page_end_line(page);
  if (hidden)
    lc_page_line(page, LC_FAINT, "--all shows the %zu unchanged too.", hidden);
  lc_page_line(page, LC_FAINT, "Cycles are for %s, with data in L1 and branches predicted.",
               lc_phrase_cpu(diff->new->module, &scratch));
}

static json_t *json_side(const struct lc_result *result, const struct lc_source_loop_result *side) {
  if (!side)
    return json_null();
  json_t *object = lc_json_source_loop(side), *loops = json_array();
  LC_EACH (loop, side->loops)
    json_array_append_new(loops, lc_json_loop(result->module, *loop));
  json_object_set_new(object, "loops", loops);
  return object;
}

json_t *lc_json_diff(const struct lc_diff *diff) {
  json_t *pairs = json_array();
  LC_EACH (pair, diff->pairs)
    json_array_append_new(
        pairs,
        json_pack(
            "{so so so ss so so s[] so so}", "source", lc_json_position(lc_pair_either(pair)->at),
            "function", lc_json_text(lc_pair_either(pair)->function), "ratio",
            lc_json_number(pair->ratio), "verdict", lc_verdict_name(pair->verdict), "doubt",
            lc_json_text(pair->doubt), "changes", lc_json_strings(&pair->changes), "causes", "base",
            json_side(diff->base, pair->base), "new", json_side(diff->new, pair->new)));
  return json_pack("{so so so so}", "cpu", lc_json_text(diff->new->module->cpu->name), "base",
                   lc_json_text(diff->base->module->path), "new",
                   lc_json_text(diff->new->module->path), "loops", pairs);
}
