// The data tables of the loops' accounts, and of the roofline.
#include "render/loops/wording.h"
#include "render/report/tables.h"

// An interval that reaches further is too lopsided for a plus or minus.
static const double max_plain_error = 0.5;

// "3.29 +- 4%", by the farther end of the interval; "1.44 to 3.94"; or "2.78*".
static const char *measured_text(const struct lc_hot_loop *hot, struct lc_arena *arena) {
  if (!isnan(lc_joint_cycles(hot)))
    return lc_arena_printf(arena, "%s*", lc_wording_number(lc_joint_cycles(hot), arena));
  struct lc_interval interval = hot->profile.measured_interval;
  double cycles = hot->profile.measured_cycles;
  double error = fmax(interval.high - cycles, cycles - interval.low) / cycles;
  if (isnan(error))
    return NULL;
  if (error > max_plain_error)
    return lc_arena_printf(arena, "%s to %s", lc_wording_number(interval.low, arena),
                           lc_wording_number(interval.high, arena));
  return lc_arena_printf(arena, "%s +-%2.0f%%", lc_wording_number(cycles, arena),
                         fmax(1, 100 * error));
}

void lc_accounts_table(struct lc_data_table *table, const struct lc_report *report) {
  const char *sharing = report->parts[LC_PART_SHARING] > 0.5 ? "sharing" : NULL;
  const char *calls = NULL;
  LC_EACH (hot, report->hot_loops)
    calls = hot->account.calls > 0 ? "calls" : calls;
  const struct lc_column columns[] = {
      {"coverage", "coverage", LC_CELL_SHARE},  {"loop", "loop", LC_CELL_NAME},
      {"anchor", NULL, LC_CELL_TEXT},           {"measured_cycles", "measured", LC_CELL_NUMBER},
      {"measured_low", NULL, LC_CELL_NUMBER},   {"measured_high", NULL, LC_CELL_NUMBER},
      {"joint_cycles", NULL, LC_CELL_NUMBER},   {"cycles", NULL, LC_CELL_NUMBER},
      {"core", "core", LC_CELL_NUMBER},         {"memory", "memory", LC_CELL_NUMBER},
      {"branches", "branches", LC_CELL_NUMBER}, {"calls", calls, LC_CELL_NUMBER},
      {"sharing", sharing, LC_CELL_NUMBER},     {"unexplained", "unexplained", LC_CELL_NUMBER},
      {"limited_by", NULL, LC_CELL_TEXT},       {NULL, "limited by", LC_CELL_TEXT}};
  LC_DATA_TABLE_ADD(table, columns);
  LC_EACH (hot, report->hot_loops) {
    const struct lc_source_loop_profile *profile = &hot->profile;
    lc_data_table_number(table, profile->coverage);
    lc_data_table_link(table, hot->name, hot->anchor);
    lc_data_table_text(table, hot->anchor);
    lc_data_table_figure(table, profile->measured_cycles, measured_text(hot, table->arena));
    lc_data_table_number(table, profile->measured_interval.low);
    lc_data_table_number(table, profile->measured_interval.high);
    lc_data_table_number(table, lc_joint_cycles(hot));
    lc_data_table_number(table, hot->account.cycles);
    for (enum lc_part part = 0; part < LC_PART_COUNT; part++)
      lc_data_table_number(table, hot->cycles[part]);
    lc_data_table_text(table,
                       lc_has_account(hot) ? lc_account_limit_name(hot->account.limit) : NULL);
    const char *limit = lc_wording_limit(hot, table->arena);
    lc_data_table_text(table, limit ? limit : "no account");
  }
}

void lc_roofline_record(struct lc_data_table *table, const struct lc_report *report) {
  static const char *const bases[] = {[LC_CEILINGS_BUILT_IN] = "built-in",
                                      [LC_CEILINGS_MEASURED] = "measured",
                                      [LC_CEILINGS_FROM_FILE] = "file"};
  static const struct lc_column columns[] = {
      {"threads", NULL, LC_CELL_COUNT},
      {"ceilings", NULL, LC_CELL_TEXT},
      {"peak_gflops", "peak in double precision, GFLOP/s", LC_CELL_NUMBER},
      {"single_peak_gflops", "peak in single precision, GFLOP/s", LC_CELL_NUMBER},
      {"l2_gb_per_second", "L2, GB/s", LC_CELL_NUMBER},
      {"l3_gb_per_second", "L3, GB/s", LC_CELL_NUMBER},
      {"memory_gb_per_second", "memory, GB/s", LC_CELL_NUMBER},
      {"loops_without_flop", NULL, LC_CELL_COUNT},
      {"coverage_without_flop", NULL, LC_CELL_PERCENT},
      {"loops_without_speed", NULL, LC_CELL_COUNT},
      {"coverage_without_speed", NULL, LC_CELL_PERCENT},
      {"loops_not_analysed", NULL, LC_CELL_COUNT},
      {"coverage_not_analysed", NULL, LC_CELL_PERCENT}};
  const struct lc_roofline *roofline = &report->roofline;
  LC_DATA_TABLE_ADD(table, columns);
  table->is_record = true;
  lc_data_table_number(table, roofline->threads);
  lc_data_table_text(table, lc_has_ceilings(roofline) ? bases[roofline->basis] : NULL);
  lc_data_table_number(table, roofline->peak);
  lc_data_table_number(table, roofline->single_peak);
  for (enum lc_level level = LC_LEVEL_L2; level < LC_LEVEL_COUNT; level++)
    lc_data_table_number(table, roofline->bandwidths[level]);
  for (enum lc_omission omission = 0; omission < LC_OMISSION_COUNT; omission++) {
    lc_data_table_number(table, (double)roofline->omitted[omission].count);
    lc_data_table_number(table, roofline->omitted[omission].coverage);
  }
}

void lc_roofline_loops_table(struct lc_data_table *table, const struct lc_report *report) {
  static const struct lc_column columns[] = {{"coverage", "coverage", LC_CELL_SHARE},
                                             {"loop", "loop", LC_CELL_NAME},
                                             {"anchor", NULL, LC_CELL_TEXT},
                                             {"level", "bytes from", LC_CELL_TEXT},
                                             {"flop_per_byte", "FLOP/B", LC_CELL_NUMBER},
                                             {"threads", "threads", LC_CELL_NUMBER},
                                             {"gflops", "GFLOP/s", LC_CELL_NUMBER},
                                             {"ceiling_gflops", "ceiling", LC_CELL_NUMBER},
                                             {"percent_of_ceiling", "of it", LC_CELL_PERCENT}};
  LC_DATA_TABLE_ADD(table, columns);
  LC_EACH (dot, report->roofline.dots) {
    lc_data_table_number(table, dot->hot->profile.coverage);
    lc_data_table_link(table, dot->hot->name, dot->hot->anchor);
    lc_data_table_text(table, dot->hot->anchor);
    lc_data_table_text(table, lc_level_name(dot->level));
    lc_data_table_number(table, dot->intensity);
    lc_data_table_number(table, dot->threads);
    lc_data_table_number(table, dot->rate);
    lc_data_table_number(table, dot->ceiling);
    lc_data_table_number(table, 100 * dot->rate / dot->ceiling);
  }
}
