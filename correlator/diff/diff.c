// Judges each pair by its cycles per source iteration. A verdict needs figures that mean the same
// on both sides; where they may not, it is unknown, with the reason.
#include "diff/diff.h"

#include "analysis/source_loop.h"
#include "base/text.h"

#include <math.h>

static const double same_within = 0.05;

const char *lc_verdict_name(enum lc_verdict verdict) {
  static const char *const names[] = {"slower", "unknown", "faster", "same"};
  return names[verdict];
}

enum lc_verdict lc_verdict_of(double ratio) {
  return isnan(ratio)              ? LC_VERDICT_UNKNOWN
         : ratio > 1 + same_within ? LC_VERDICT_SLOWER
         : ratio < 1 - same_within ? LC_VERDICT_FASTER
                                   : LC_VERDICT_SAME;
}

// The main loop with the largest factor, or NULL.
static const struct lc_loop_result *main_of(const struct lc_source_loop_result *source_loop) {
  const struct lc_loop_result *main = NULL;
  LC_EACH (loop, source_loop->loops)
    if ((*loop)->roles & LC_ROLE_MAIN && (!main || (*loop)->shape.factor > main->shape.factor))
      main = *loop;
  return main;
}

static void note_number(struct lc_pair *pair, const char *what, size_t base, size_t new,
                        struct lc_arena *arena) {
  if (base && new && base != new)
    LC_PUSH(arena, &pair->changes, lc_arena_printf(arena, "%s %zu -> %zu", what, base, new));
}

static void find_changes(struct lc_pair *pair, struct lc_arena *arena) {
  if (pair->base->fate != pair->new->fate)
    LC_PUSH(arena, &pair->changes,
            lc_arena_printf(arena, "fate %s -> %s", lc_fate_name(pair->base->fate),
                            lc_fate_name(pair->new->fate)));
  const struct lc_loop_result *base = main_of(pair->base), *new = main_of(pair->new);
  if (!base || !new)
    return;
  note_number(pair, "factor", base->shape.factor, new->shape.factor, arena);
  note_number(pair, "vector width", base->shape.vector_width, new->shape.vector_width, arena);
  note_number(pair, "binary loops", pair->base->loops.count, pair->new->loops.count, arena);
  if (pair->base->is_multi_versioned != pair->new->is_multi_versioned)
    LC_PUSH(arena, &pair->changes,
            pair->new->is_multi_versioned ? "now multi-versioned" : "no longer multi-versioned");
}

static bool lack_the_same(const struct lc_cost *base, const struct lc_cost *new) {
  LC_EACH (name, base->unmodelled)
    if (!lc_strings_contain(&new->unmodelled, *name))
      return false;
  return base->unmodelled.count == new->unmodelled.count;
}

// The cheapest paths of both sides, and the dearest, must tell the same story as the means.
static bool paths_agree(const struct lc_pair *pair, const struct lc_cost *base,
                        const struct lc_cost *new) {
  double scale = pair->ratio / (new->cycles / base->cycles);
  return lc_verdict_of(scale * new->least_cycles / base->least_cycles) == pair->verdict &&
         lc_verdict_of(scale * new->most_cycles / base->most_cycles) == pair->verdict;
}

static const char *find_doubt(const struct lc_pair *pair) {
  if (isnan(pair->ratio))
    return "a side has no cycles per source iteration";
  if (pair->base->trip_count != pair->new->trip_count &&
      (pair->base->trip_count && pair->new->trip_count))
    return "the trip counts differ";
  const struct lc_loop_result *base = main_of(pair->base), *new = main_of(pair->new);
  if (!base || !new)
    return NULL;
  if (base->is_innermost != new->is_innermost)
    return "only one side has loops inside it, and their cycles are not counted";
  if (!lack_the_same(&base->cost, &new->cost))
    return "the sides differ in calls or instructions that the model lacks";
  if (pair->verdict == LC_VERDICT_SAME && base->cost.least_cycles == new->cost.least_cycles &&
      base->cost.most_cycles == new->cost.most_cycles)
    return NULL;
  if (base->cost.paths_are_sample || new->cost.paths_are_sample)
    return "it has too many paths to compare";
  return paths_agree(pair, &base->cost, &new->cost) ? NULL
                                                    : "it depends on which path the data takes";
}

static void judge(struct lc_pair *pair, struct lc_arena *arena) {
  if (!pair->base || !pair->new) {
    *pair = (struct lc_pair){pair->base, pair->new, NAN, LC_VERDICT_UNKNOWN,
                             .doubt = pair->new ? "only the new build has it"
                                                : "only the base build has it"};
    return;
  }
  find_changes(pair, arena);
  bool both_deleted = pair->base->fate == LC_FATE_DELETED && pair->new->fate == LC_FATE_DELETED;
  pair->ratio =
      both_deleted ? 1 : pair->new->cycles_per_iteration / pair->base->cycles_per_iteration;
  pair->verdict = lc_verdict_of(pair->ratio);
  pair->doubt = find_doubt(pair);
  if (pair->doubt)
    pair->verdict = LC_VERDICT_UNKNOWN;
}

static int compare_pairs(const void *left, const void *right) {
  const struct lc_pair *a = left, *b = right;
  if (a->verdict != b->verdict)
    return LC_COMPARE(a->verdict, b->verdict);
  double a_ratio = isnan(a->ratio) ? 0 : a->ratio, b_ratio = isnan(b->ratio) ? 0 : b->ratio;
  if (a_ratio != b_ratio)
    return LC_COMPARE(b_ratio, a_ratio);
  const struct lc_source_loop_result *a_loop = lc_pair_either(a), *b_loop = lc_pair_either(b);
  return lc_source_loop_result_compare(&a_loop, &b_loop);
}

struct lc_error *lc_diff_results(const struct lc_result *base, const struct lc_result *new,
                                 const struct lc_diff_options *options, struct lc_arena *arena,
                                 struct lc_diff *diff) {
  *diff = (struct lc_diff){.base = base, .new = new};
  lc_diff_pair_instances(diff, arena);
  LC_EACH (pair, diff->pairs) {
    judge(pair, arena);
    pair->seconds_lost = pair->coverage = NAN;
    pair->measured = options->measure && pair->base && pair->new
                         ? options->measure(options->context, pair)
                         : (struct lc_measurement){NAN, LC_VERDICT_UNKNOWN};
    if (pair->measured.verdict != LC_VERDICT_UNKNOWN)
      pair->verdict = pair->measured.verdict;
  }
  LC_SORT(diff->pairs, compare_pairs);
  return NULL;
}

bool lc_diff_exceeds(const struct lc_diff *diff, double percent) {
  LC_EACH (pair, diff->pairs) {
    double ratio =
        pair->measured.verdict == LC_VERDICT_UNKNOWN ? pair->ratio : pair->measured.ratio;
    if (pair->verdict != LC_VERDICT_UNKNOWN && !pair->never_ran && ratio > 1 + percent / 100)
      return true;
  }
  return false;
}
