#include "suite/results.h"

#include "base/text.h"

size_t lc_suite_find_build(const struct lc_suite *suite, const char *name) {
  size_t build = 0;
  while (build < suite->builds.count && !lc_text_equal(suite->builds.items[build], name))
    build++;
  return build;
}

const char *lc_suite_number_name(const char *name, struct lc_strings *seen,
                                 struct lc_arena *arena) {
  size_t number = 1;
  LC_EACH (earlier, *seen)
    number += lc_text_equal(*earlier, name);
  LC_PUSH(arena, seen, name);
  return number > 1 ? lc_arena_printf(arena, "%s #%zu", name, number) : name;
}

struct lc_error *lc_suite_add_build(struct lc_suite *suite, const char *build) {
  size_t column = lc_suite_find_build(suite, build);
  if (column == LC_MAX_BUILDS)
    return lc_error_format("there are over %d builds; compare fewer at a time", LC_MAX_BUILDS);
  if (column == suite->builds.count)
    LC_PUSH(suite->arena, &suite->builds, build);
  return NULL;
}

struct lc_error *lc_suite_add(struct lc_suite *suite, const char *name, const char *unit,
                              bool higher_is_better, const char *build, struct lc_score score) {
  LC_TRY(lc_suite_add_build(suite, build));
  size_t column = lc_suite_find_build(suite, build);
  LC_EACH (known, suite->benchmarks)
    if (!(*known)->scores[column].value && (*known)->higher_is_better == higher_is_better &&
        lc_text_equal((*known)->name, name) && lc_text_equal((*known)->unit, unit)) {
      (*known)->scores[column] = score;
      return NULL;
    }
  if (suite->benchmarks.count == LC_MAX_BENCHMARKS)
    return lc_error_format("there are over %d benchmarks; compare fewer at a time",
                           LC_MAX_BENCHMARKS);
  struct lc_benchmark *added = LC_NEW(suite->arena, struct lc_benchmark, 1);
  *added = (struct lc_benchmark){name, unit, higher_is_better,
                                 LC_NEW(suite->arena, struct lc_score, LC_MAX_BUILDS)};
  added->scores[column] = score;
  LC_PUSH(suite->arena, &suite->benchmarks, added);
  return NULL;
}
