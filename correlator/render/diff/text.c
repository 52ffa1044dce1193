// For each loop, the verdict and the cause first, then the evidence.
#include "base/text.h"
#include "render/diff/output.h"
#include "render/diff/wording.h"
#include "render/loops/wording.h"

// Of each verdict, so many loops are shown in full, and so many more in one line each.
enum { MOST_IN_FULL = 5, MOST_IN_BRIEF = 20, MOST_REMARKS = 4, MOST_INSTRUCTIONS = 3 };

static const enum lc_style styles[] = {[LC_VERDICT_SLOWER] = LC_BAD,
                                       [LC_VERDICT_UNKNOWN] = LC_STRONG,
                                       [LC_VERDICT_FASTER] = LC_GOOD,
                                       [LC_VERDICT_SAME] = LC_STRONG};

static void print_field(const struct lc_page *page, const char *label, const char *text) {
  LC_SCRATCH(scratch);
  if (text && *text)
    lc_page_paragraph(page, lc_arena_printf(&scratch, "  %-9s ", label), text);
}

static void print_cause(const struct lc_page *page, const struct lc_pair *pair,
                        const struct lc_cause *cause) {
  LC_SCRATCH(scratch);
  bool is_first = cause == pair->causes.items;
  const char *standing = lc_phrase_standing(cause, &scratch);
  lc_page_print(page, LC_PLAIN, "  %-9s ",
                pair->verdict == LC_VERDICT_UNKNOWN ? "suspect"
                : is_first                          ? "cause"
                                                    : "also");
  lc_page_print(page, LC_STRONG, "%s", cause->name);
  lc_page_line(page, LC_PLAIN, *standing ? " (%s)" : "%s", standing);
  print_field(page, "", cause->evidence);
  for (size_t at = 0; is_first && at < LC_MIN(cause->instructions.count, MOST_INSTRUCTIONS); at++)
    lc_page_line(page, LC_FAINT, "%14s%s", "", cause->instructions.items[at]);
  print_field(page, "proof", cause->proof);
  if (is_first && !cause->proof && cause->experiments.count)
    print_field(page, "try", lc_phrase_experiment(cause->experiments.items, &scratch));
}

static void print_remarks(const struct lc_page *page, const char *label,
                          const struct lc_strings *remarks, bool shows_all) {
  size_t shown = shows_all ? remarks->count : LC_MIN(remarks->count, MOST_REMARKS);
  for (size_t at = 0; at < shown; at++)
    print_field(page, at ? "" : label, remarks->items[at]);
  if (shown < remarks->count)
    lc_page_line(page, LC_FAINT, "%12sand %zu more", "", remarks->count - shown);
}

static void add_side(struct lc_table *table, const char *name,
                     const struct lc_source_loop_result *side) {
  if (!side)
    return;
  LC_EACH (loop, side->loops)
    lc_loop_table_add(table, loop == side->loops.items ? name : "", *loop);
  if (!side->loops.count)
    lc_table_caption(
        table, LC_PLAIN,
        lc_arena_printf(table->arena, "%-6s  it %s", name, lc_phrase_fate(side, table->arena)));
}

static void print_loops(const struct lc_page *page, const struct lc_pair *pair) {
  LC_SCRATCH(scratch);
  struct lc_table table = lc_loop_table(&scratch);
  if (!(pair->base && pair->base->loops.count) && !(pair->new && pair->new->loops.count))
    table.rows.count = 0;
  add_side(&table, "  base", pair->base);
  add_side(&table, "  new", pair->new);
  lc_page_end_line(page);
  lc_table_print(&table, page);
}

// `built` is what the last pair said of the builds, which is not repeated.
static void print_pair(const struct lc_page *page, const struct lc_pair *pair, bool shows_all,
                       const char **built, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  const struct lc_source_loop_result *loop = lc_pair_either(pair);
  lc_page_end_line(page);
  lc_page_line(page, styles[pair->verdict], "%s: %s", lc_phrase_place(loop, &scratch),
               lc_phrase_verdict(pair, &scratch));
  if (loop->text)
    lc_page_line(page, LC_FAINT, "  %7u | %s", loop->at.line,
                 loop->text + strspn(loop->text, " \t"));
  if (pair->judged_with) {
    print_field(page, "part of", lc_phrase_place(pair->judged_with, &scratch));
    return;
  }
  print_field(page, "because", pair->doubt);
  print_field(page, "to know", pair->to_run);
  LC_EACH (cause, pair->causes)
    print_cause(page, pair, cause);
  print_field(page, "model", lc_phrase_pair_cycles(pair, &scratch));
  print_field(page, "but", lc_phrase_pair_caveats(pair, &scratch));
  print_field(page, "profile", lc_phrase_pair_time(pair, &scratch));
  print_field(page, "changed", lc_strings_join(&scratch, &pair->changes, ", "));
  const char *builds = lc_strings_join(arena, &pair->build_changes, ", ");
  if (*builds && !lc_text_equal(builds, *built))
    print_field(page, "built", *built = builds);
  if (pair->sides) {
    print_remarks(page, "only base", &pair->sides[LC_SIDE_BASE].remarks, shows_all);
    print_remarks(page, "only new", &pair->sides[LC_SIDE_NEW].remarks, shows_all);
  }
  print_loops(page, pair);
}

static void add_brief(struct lc_table *table, const struct lc_pair *pair) {
  lc_table_row(table, LC_PLAIN);
  lc_table_cell(table, "%s", lc_phrase_place(lc_pair_either(pair), table->arena));
  lc_table_cell(table, "%s", lc_phrase_verdict(pair, table->arena));
  lc_table_cell(table, "%s",
                pair->doubt          ? pair->doubt
                : pair->causes.count ? pair->causes.items[0].name
                                     : "");
}

// A regression leaves less room for the loops that are merely in doubt.
static size_t most_in_full(const struct lc_diff *diff, enum lc_verdict verdict) {
  bool has_regression = diff->pairs.items[0].verdict == LC_VERDICT_SLOWER;
  return verdict == LC_VERDICT_UNKNOWN && has_regression ? 0 : MOST_IN_FULL;
}

void lc_print_diff_pairs(const struct lc_page *page, const struct lc_diff *diff, bool shows_all) {
  LC_SCRATCH(scratch);
  struct lc_table brief = {.arena = &scratch, .alignment = "lll", .indent = 2};
  size_t seen[LC_VERDICT_SAME + 1] = {0}, hidden = 0;
  const char *built = NULL;
  LC_EACH (pair, diff->pairs) {
    size_t rank = lc_pair_is_notable(pair) ? seen[pair->verdict]++ : SIZE_MAX;
    if (shows_all || rank < most_in_full(diff, pair->verdict))
      print_pair(page, pair, shows_all, &built, &scratch);
    else if (rank < MOST_IN_FULL + MOST_IN_BRIEF)
      add_brief(&brief, pair);
    else
      hidden += !pair->judged_with;
  }
  lc_page_end_line(page);
  if (brief.rows.count) {
    lc_page_line(page, LC_STRONG, "Other loops");
    lc_table_print(&brief, page);
    lc_page_end_line(page);
  }
  if (hidden || brief.rows.count)
    lc_page_line(page, LC_FAINT, "--all shows %zu more in full; --only GLOB picks some.",
                 hidden + brief.rows.count);
  lc_page_line(page, LC_FAINT, "Cycles are for %s, with data in L1 and branches predicted.",
               lc_phrase_cpu(diff->new->module, &scratch));
}

void lc_print_diff(const struct lc_page *page, const struct lc_diff *diff, bool shows_all) {
  LC_SCRATCH(scratch);
  lc_page_line(page, LC_STRONG, "From %s to %s: %s", diff->base->module->path,
               diff->new->module->path, lc_phrase_verdict_counts(diff, &scratch));
  lc_print_diff_pairs(page, diff, shows_all);
}
