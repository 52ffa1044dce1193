// Each build's summary comes first, then what to triage, then every benchmark.
#include "render/suite_output.h"

#include "render/format/table.h"

#include "render/format/english.h"

#include <math.h>

static const char *ratio_text(double ratio, struct lc_arena *arena) {
  return isnan(ratio) ? "-" : lc_arena_printf(arena, "%.3f", ratio);
}

static const char *title_of(const struct lc_benchmark *benchmark, struct lc_arena *arena) {
  return benchmark->unit ? lc_arena_printf(arena, "%s (%s)", benchmark->name, benchmark->unit)
                         : benchmark->name;
}

// Harnesses round their own figures, but for hyperfine's seconds.
static const char *value_text(double value, struct lc_arena *arena) {
  return value ? lc_arena_printf(arena, value < 1e6 ? "%.6g" : "%.0f", value) : "-";
}

static const char *loss_word(const struct lc_suite *suite) {
  return suite->metric ? "worse" : "slower";
}

static void print_summaries(const struct lc_terminal *terminal, const struct lc_suite *suite) {
  LC_SCRATCH(scratch);
  struct lc_table table = {.arena = &scratch, .alignment = "l", .indent = 2};
  lc_table_add(&table, LC_FAINT, "build|geometric mean|wins|losses|same|unknown");
  for (size_t build = 0; build < suite->builds.count; build++) {
    const struct lc_build_summary *summary = &suite->summaries[build];
    if (build == suite->base)
      continue;
    lc_table_add(&table, LC_PLAIN, "%s|%s|%zu|%zu|%zu|%zu", suite->builds.items[build],
                 ratio_text(summary->geometric_mean, &scratch),
                 summary->verdicts[LC_VERDICT_FASTER], summary->verdicts[LC_VERDICT_SLOWER],
                 summary->verdicts[LC_VERDICT_SAME], summary->verdicts[LC_VERDICT_UNKNOWN]);
  }
  lc_table_print(&table, terminal);
}

static void print_regressions(const struct lc_terminal *terminal, const struct lc_suite *suite) {
  LC_SCRATCH(scratch);
  if (!suite->regressions.count) {
    lc_terminal_line(terminal, LC_GOOD, "Nothing is clearly %s by more than %g%%.",
                     loss_word(suite), suite->threshold);
    return;
  }
  lc_terminal_line(terminal, LC_STRONG, "Worth a triage");
  struct lc_table table = {.arena = &scratch, .alignment = "rlll", .indent = 2};
  LC_EACH (regression, suite->regressions) {
    const struct lc_score *scores = regression->benchmark->scores;
    lc_table_add(&table, LC_BAD, "%.2fx %s|%s|%s -> %s|%s", scores[regression->build].ratio,
                 loss_word(suite), suite->builds.items[regression->build],
                 value_text(scores[suite->base].value, &scratch),
                 value_text(scores[regression->build].value, &scratch),
                 title_of(regression->benchmark, &scratch));
  }
  lc_table_print(&table, terminal);
}

static void print_benchmarks(const struct lc_terminal *terminal, const struct lc_suite *suite) {
  static const char marks[] = {[LC_VERDICT_SLOWER] = '-',
                               [LC_VERDICT_UNKNOWN] = '?',
                               [LC_VERDICT_FASTER] = '+',
                               [LC_VERDICT_SAME] = ' '};
  LC_SCRATCH(scratch);
  const char *alignment = lc_arena_printf(&scratch, "%*s", (int)suite->builds.count + 1, "l");
  struct lc_table table = {.arena = &scratch, .alignment = alignment, .indent = 2};
  lc_table_add(&table, LC_FAINT, "%s", suite->builds.items[suite->base]);
  for (size_t build = 0; build < suite->builds.count; build++)
    if (build != suite->base)
      lc_table_cell(&table, "%s", suite->builds.items[build]);
  lc_table_cell(&table, "benchmark");
  LC_EACH (benchmark, suite->benchmarks) {
    const struct lc_score *scores = (*benchmark)->scores;
    lc_table_add(&table, LC_PLAIN, "%s", value_text(scores[suite->base].value, &scratch));
    for (size_t build = 0; build < suite->builds.count; build++)
      if (isnan(scores[build].ratio) && build != suite->base)
        lc_table_cell(&table, "n/a  ");
      else if (build != suite->base)
        lc_table_cell(&table, "%.3f %c", scores[build].ratio, marks[scores[build].verdict]);
    lc_table_cell(&table, "%s", title_of(*benchmark, &scratch));
  }
  lc_table_print(&table, terminal);
}

void lc_print_suite(const struct lc_terminal *terminal, const struct lc_suite *suite) {
  lc_terminal_line(terminal, LC_STRONG, "%s against %s, over %zu benchmark%s; above 1 is %s",
                   suite->metric ? suite->metric : "Time", suite->builds.items[suite->base],
                   suite->benchmarks.count, lc_plural(suite->benchmarks.count), loss_word(suite));
  lc_terminal_end_line(terminal);
  print_summaries(terminal, suite);
  lc_terminal_end_line(terminal);
  print_regressions(terminal, suite);
  lc_terminal_end_line(terminal);
  print_benchmarks(terminal, suite);
  lc_terminal_end_line(terminal);
  lc_terminal_line(terminal, LC_FAINT,
                   "+ wins and - loses by more than %g%%; ? is within the noise.",
                   suite->threshold);
}

static json_t *json_score(const struct lc_suite *suite, const struct lc_benchmark *benchmark,
                          size_t build) {
  const struct lc_score *score = &benchmark->scores[build];
  return json_pack("{so so so ss}", "build", lc_json_text(suite->builds.items[build]), "value",
                   score->value ? json_real(score->value) : json_null(), "ratio",
                   lc_json_number(score->ratio), "verdict", lc_verdict_name(score->verdict));
}

static json_t *json_benchmark(const struct lc_suite *suite, const struct lc_benchmark *benchmark) {
  json_t *results = json_array();
  for (size_t build = 0; build < suite->builds.count; build++)
    lc_json_push(results, json_score(suite, benchmark, build));
  return json_pack("{so so sb so}", "name", lc_json_text(benchmark->name), "unit",
                   lc_json_text(benchmark->unit), "higher_is_better", benchmark->higher_is_better,
                   "results", results);
}

static json_t *json_summary(const char *build, const struct lc_build_summary *summary) {
  const size_t *verdicts = summary->verdicts;
  return json_pack("{so so si si si si}", "name", lc_json_text(build), "geometric_mean",
                   lc_json_number(summary->geometric_mean), "wins",
                   (int)verdicts[LC_VERDICT_FASTER], "losses", (int)verdicts[LC_VERDICT_SLOWER],
                   "same", (int)verdicts[LC_VERDICT_SAME], "unknown",
                   (int)verdicts[LC_VERDICT_UNKNOWN]);
}

json_t *lc_json_suite(const struct lc_suite *suite) {
  json_t *builds = json_array(), *benchmarks = json_array(), *regressions = json_array();
  for (size_t build = 0; build < suite->builds.count; build++)
    lc_json_push(builds, json_summary(suite->builds.items[build], &suite->summaries[build]));
  LC_EACH (benchmark, suite->benchmarks)
    lc_json_push(benchmarks, json_benchmark(suite, *benchmark));
  LC_EACH (regression, suite->regressions) {
    json_t *entry = json_score(suite, regression->benchmark, regression->build);
    lc_json_set(entry, "benchmark", lc_json_text(regression->benchmark->name));
    lc_json_push(regressions, entry);
  }
  return json_pack("{so so so so so so}", "base", lc_json_text(suite->builds.items[suite->base]),
                   "metric", lc_json_text(suite->metric), "threshold",
                   lc_json_number(suite->threshold), "builds", builds, "regressions", regressions,
                   "benchmarks", benchmarks);
}
