// The sheets about loops.
#include "render/loops/wording.h"
#include "render/report/tables.h"

#include <math.h>

// People get the function's name cut short, and scripts get it whole.
static void add_function(struct lc_sheet *sheet, const struct lc_hot_loop *hot) {
  lc_sheet_text(sheet, lc_phrase_function(hot->function, sheet->arena));
  lc_sheet_text(sheet, hot->function);
  lc_sheet_text(sheet, hot->module->path);
}

static void add_role_shares(struct lc_sheet *sheet, const struct lc_source_loop_profile *profile) {
  const double seconds[] = {profile->main_seconds, profile->peel_seconds, profile->tail_seconds,
                            profile->fallback_seconds};
  for (size_t role = 0; role < LC_COUNT_OF(seconds); role++)
    lc_sheet_number(sheet, seconds[role] ? 100 * seconds[role] / profile->seconds : NAN);
}

static double callee_coverage(const struct lc_report *report, const struct lc_hot_loop *hot) {
  return 100 * hot->profile.callee_seconds / report->profile->seconds;
}

struct lc_sheet lc_hot_loops_sheet(const struct lc_report *report, struct lc_arena *arena) {
  bool calls_matter = false;
  LC_EACH (hot, report->hot_loops)
    calls_matter |= callee_coverage(report, hot) >= 1;
  const struct lc_column columns[] = {
      {"coverage", "coverage", LC_CELL_SHARE},
      {"seconds", NULL, LC_CELL_SECONDS},
      {"callee_coverage", calls_matter ? "in libraries" : NULL, LC_CELL_PERCENT},
      {"loop", "loop", LC_CELL_NAME},
      {"anchor", NULL, LC_CELL_TEXT},
      {"main_share", "main", LC_CELL_PERCENT},
      {"peel_share", "peel", LC_CELL_PERCENT},
      {"tail_share", "tail", LC_CELL_PERCENT},
      {"fallback_share", "fallback", LC_CELL_PERCENT},
      {"trip_count", "trips", LC_CELL_NUMBER},
      {"measured_cycles", "cycles", LC_CELL_NUMBER},
      {"modelled_cycles", "model", LC_CELL_NUMBER},
      {"waits_for", "waits for", LC_CELL_TEXT},
      {"points", "points", LC_CELL_COUNT},
      {NULL, "function", LC_CELL_NAME},
      {"function", NULL, LC_CELL_NAME},
      {"module", NULL, LC_CELL_NAME},
      {"file", NULL, LC_CELL_NAME},
      {"line", NULL, LC_CELL_COUNT}};
  struct lc_sheet sheet = LC_SHEET(arena, columns);
  LC_EACH (hot, report->hot_loops) {
    lc_sheet_number(&sheet, hot->profile.coverage);
    lc_sheet_number(&sheet, hot->profile.seconds);
    lc_sheet_number(&sheet, callee_coverage(report, hot));
    lc_sheet_link(&sheet, hot->name, lc_link_to(report, hot));
    lc_sheet_text(&sheet, hot->anchor);
    add_role_shares(&sheet, &hot->profile);
    lc_sheet_figure(&sheet, hot->profile.trips.mean,
                    lc_phrase_trip_count(&hot->profile.trips, arena));
    lc_sheet_number(&sheet, hot->slowdown * hot->modelled_cycles);
    lc_sheet_number(&sheet, hot->modelled_cycles);
    lc_sheet_text(&sheet, lc_wait_names[hot->wait].key);
    lc_sheet_number(&sheet, hot->has_detail ? (double)hot->points : NAN);
    add_function(&sheet, hot);
    lc_sheet_text(&sheet, hot->source_loop ? hot->source_loop->at.file : NULL);
    lc_sheet_number(&sheet, hot->source_loop ? (double)hot->source_loop->at.line : NAN);
  }
  return sheet;
}

static void add_copy(struct lc_sheet *sheet, const struct lc_report *report,
                     const struct lc_hot_copy *copy) {
  lc_sheet_number(sheet, copy->loop->profile.coverage);
  lc_sheet_number(sheet, copy->loop->id);
  lc_sheet_link(sheet, copy->hot->name, lc_link_to(report, copy->hot));
  lc_sheet_text(sheet, copy->loop->roles ? lc_phrase_roles(copy->loop->roles, sheet->arena) : NULL);
  lc_sheet_text(sheet, copy->hot->module->path);
}

static void add_copy_columns(struct lc_sheet *sheet) {
  static const struct lc_column columns[] = {{"coverage", "coverage", LC_CELL_SHARE},
                                             {"id", "id", LC_CELL_COUNT},
                                             {"loop", "loop", LC_CELL_NAME},
                                             {"roles", "role", LC_CELL_TEXT},
                                             {"module", NULL, LC_CELL_NAME}};
  LC_SHEET_ADD(sheet, columns);
}

struct lc_sheet lc_copies_sheet(const struct lc_report *report, struct lc_arena *arena) {
  static const struct lc_column columns[] = {{"factor", "factor", LC_CELL_COUNT},
                                             {"vectorization_ratio", "vectorized", LC_CELL_PERCENT},
                                             {"vector_efficiency", "vector use", LC_CELL_PERCENT},
                                             {"percent_of_peak", "of peak", LC_CELL_PERCENT},
                                             {"arithmetic_intensity", "FLOP/B", LC_CELL_NUMBER},
                                             {"cycles", "model", LC_CELL_NUMBER},
                                             {"limited_by", "limited by", LC_CELL_TEXT}};
  struct lc_sheet sheet = {.arena = arena};
  add_copy_columns(&sheet);
  LC_SHEET_ADD(&sheet, columns);
  LC_EACH (copy, report->copies) {
    const struct lc_loop_result *loop = copy->loop;
    const struct lc_metrics *metrics = loop->detail ? &loop->detail->metrics : NULL;
    if (!loop->profile.activity.samples)
      continue;
    add_copy(&sheet, report, copy);
    lc_sheet_number(&sheet, loop->shape.factor ? (double)loop->shape.factor : NAN);
    lc_sheet_number(&sheet, metrics ? metrics->vectorization_ratio[LC_WORK_ALL] : NAN);
    lc_sheet_number(&sheet, metrics ? metrics->vector_efficiency[LC_WORK_ALL] : NAN);
    lc_sheet_number(&sheet, metrics ? metrics->percent_of_peak : NAN);
    lc_sheet_number(&sheet, metrics ? metrics->arithmetic_intensity : NAN);
    lc_sheet_number(&sheet, loop->cost.cycles);
    lc_sheet_text(&sheet, loop->cost.limit);
  }
  return sheet;
}

static void add_issue(struct lc_sheet *sheet, const struct lc_issue *issue) {
  lc_sheet_number(sheet, issue->points);
  lc_sheet_text(sheet, issue->kind);
  lc_sheet_text(sheet, issue->group);
  lc_sheet_text(sheet, lc_issue_effect_on_vectorization(issue));
  lc_sheet_number(sheet, issue->count);
  lc_sheet_text(sheet, issue->title);
}

static void add_issue_columns(struct lc_sheet *sheet) {
  static const struct lc_column columns[] = {
      {"points", "points", LC_CELL_COUNT}, {"kind", NULL, LC_CELL_TEXT},
      {"group", "group", LC_CELL_TEXT},    {"vectorization", "vectorization", LC_CELL_TEXT},
      {"count", "count", LC_CELL_COUNT},   {"title", "issue", LC_CELL_TEXT}};
  LC_SHEET_ADD(sheet, columns);
}

// Those of a copy that never ran do not matter.
static struct lc_issues issues_of(const struct lc_loop_result *loop) {
  return loop->detail && loop->profile.activity.samples ? loop->detail->issues
                                                        : (struct lc_issues){0};
}

struct lc_sheet lc_issues_sheet(const struct lc_report *report, struct lc_arena *arena) {
  struct lc_sheet sheet = {.arena = arena};
  add_copy_columns(&sheet);
  add_issue_columns(&sheet);
  LC_EACH (copy, report->copies) {
    struct lc_issues issues = issues_of(copy->loop);
    LC_EACH (issue, issues) {
      add_copy(&sheet, report, copy);
      add_issue(&sheet, issue);
    }
  }
  return sheet;
}

struct lc_sheet lc_own_issues_sheet(const struct lc_hot_loop *hot, struct lc_arena *arena) {
  static const struct lc_column columns[] = {{"id", "id", LC_CELL_COUNT}};
  struct lc_sheet sheet = LC_SHEET(arena, columns);
  add_issue_columns(&sheet);
  LC_EACH (loop, hot->loops) {
    struct lc_issues issues = issues_of(*loop);
    LC_EACH (issue, issues) {
      lc_sheet_number(&sheet, (*loop)->id);
      add_issue(&sheet, issue);
    }
  }
  return sheet;
}

struct lc_sheet lc_potentials_sheet(const struct lc_report *report, struct lc_arena *arena) {
  static const struct lc_column columns[] = {
      {"what_if", NULL, LC_CELL_TEXT},
      {NULL, "if", LC_CELL_TEXT},
      {"speedup", "modelled", LC_CELL_FACTOR},
      {"capped_speedup", "capped", LC_CELL_FACTOR},
      {"loops_for_80_percent", "loops for 80%", LC_CELL_COUNT},
      {"loops", "of", LC_CELL_COUNT}};
  struct lc_sheet sheet = LC_SHEET(arena, columns);
  LC_EACH (potential, report->potentials) {
    lc_sheet_text(&sheet, potential->key);
    lc_sheet_text(&sheet, potential->label);
    lc_sheet_number(&sheet, potential->speedup);
    lc_sheet_number(&sheet, potential->capped_speedup);
    lc_sheet_number(&sheet, (double)potential->loops_for_80_percent);
    lc_sheet_number(&sheet, (double)potential->steps.count);
  }
  return sheet;
}

struct lc_sheet lc_gain_steps_sheet(const struct lc_report *report, struct lc_arena *arena) {
  static const struct lc_column columns[] = {{"what_if", NULL, LC_CELL_TEXT},
                                             {NULL, "if", LC_CELL_TEXT},
                                             {"loops", "loops so far", LC_CELL_COUNT},
                                             {"speedup", "modelled", LC_CELL_FACTOR},
                                             {"capped_speedup", "capped", LC_CELL_FACTOR}};
  struct lc_sheet sheet = LC_SHEET(arena, columns);
  add_copy_columns(&sheet);
  LC_EACH (potential, report->potentials)
    LC_EACH (step, potential->steps) {
      lc_sheet_text(&sheet, potential->key);
      lc_sheet_text(&sheet, potential->label);
      lc_sheet_number(&sheet, (double)(step - potential->steps.items + 1));
      lc_sheet_number(&sheet, step->speedup);
      lc_sheet_number(&sheet, step->capped_speedup);
      add_copy(&sheet, report, &step->copy);
    }
  return sheet;
}
