// The wording that the report's formats share.
#include "base/text.h"
#include "model/model.h"
#include "render/loops/findings_output.h"
#include "render/report/tables.h"

#include "render/format/english.h"

#include <math.h>

const char *lc_wording_run(const struct lc_report *report, struct lc_arena *arena) {
  const struct lc_profile *profile = report->profile;
  const char *program = report->program ? report->program->path : profile->modules.items[0].path;
  size_t threads = report->balance.team_size;
  const char *run = lc_arena_printf(
      arena, "%s: %.2f s on %zu thread%s%s", lc_path_name(program), report->balance.wall_seconds,
      threads, lc_plural(threads),
      profile->rank_count > 1 ? lc_arena_printf(arena, " in %u ranks", profile->rank_count) : "");
  if (report->balance.recordings == 1)
    return run;
  return lc_arena_printf(arena, "%s in the first of %zu recordings", run,
                         report->balance.recordings);
}

const char *lc_wording_limit(const struct lc_hot_loop *hot, struct lc_arena *arena) {
  if (lc_is_mostly_unexplained(hot))
    return "unknown";
  if (!lc_has_account(hot))
    return NULL;
  if (hot->account.calls > hot->account.cycles)
    return "calls";
  if (hot->account.limit != LC_LIMITED_BY_CORE)
    return lc_account_limit_name(hot->account.limit);
  if (hot->source_loop && lc_share_left_by_overlap(hot->source_loop) < 0.5)
    return "core";
  const struct lc_loop_result *hottest = hot->loops.items[0];
  LC_EACH (loop, hot->loops)
    if ((*loop)->profile.coverage > hottest->profile.coverage)
      hottest = *loop;
  return lc_arena_printf(arena, "core: %s", lc_bottleneck_name(hottest->cost.bottleneck));
}

const char lc_joint_footnote[] = "* Its part of its nest's time, as samples cannot tell a loop "
                                 "from its calls or short inner loops.";

const char *lc_wording_check(const struct lc_quality_check *check, struct lc_arena *arena) {
  return lc_arena_printf(arena, "%s.%s", check->finding,
                         lc_wording_optional(" %s", check->advice, arena));
}

static const char *origin_of_ceilings(const struct lc_report *report, struct lc_arena *arena) {
  const struct lc_roofline *roofline = &report->roofline;
  if (!lc_has_ceilings(roofline))
    return "No ceilings are known; `loopcorr calibrate` measures them.";
  const struct lc_cpu *cpu = report->program->cpu;
  const char *subject = lc_arena_printf(arena, "The ceilings, for %.0f thread%s of one host,",
                                        roofline->threads, lc_plural(roofline->threads));
  if (roofline->basis == LC_CEILINGS_MEASURED)
    return lc_arena_printf(arena, "%s were measured by `loopcorr calibrate`.", subject);
  if (roofline->basis == LC_CEILINGS_FROM_FILE)
    return lc_arena_printf(arena, "%s are from the model file %s.", subject, cpu->model);
  return lc_arena_printf(arena,
                         "%s are the built-in figures for %s, and were not measured on that host; "
                         "`loopcorr calibrate` does that.",
                         subject, cpu->name);
}

const char *lc_wording_roofline(const struct lc_report *report, struct lc_arena *arena) {
  static const char *const reasons[] = {[LC_OMITTED_NO_FLOP] = "with no FLOP",
                                        [LC_OMITTED_NO_SPEED] = "with no measured speed",
                                        [LC_OMITTED_NOT_ANALYSED] = "whose FLOP were not counted"};
  struct lc_strings omitted = {0};
  for (enum lc_omission omission = 0; omission < LC_OMISSION_COUNT; omission++) {
    size_t count = report->roofline.omitted[omission].count;
    if (count)
      lc_strings_printf(arena, &omitted, "%zu loop%s %s (%.1f%% of the run)", count,
                        lc_plural(count), reasons[omission],
                        report->roofline.omitted[omission].coverage);
  }
  const char *list = omitted.count ? lc_wording_list(&omitted, arena) : NULL;
  return lc_arena_printf(arena, "%s%s", origin_of_ceilings(report, arena),
                         lc_wording_optional(" Not shown: %s.", list, arena));
}

static void add_share(struct lc_time_shares *shares, const char *key, const char *name,
                      double coverage, struct lc_arena *arena) {
  if (coverage > 0.5)
    LC_PUSH(arena, shares, {key, coverage, lc_arena_printf(arena, "%s %.0f%%", name, coverage)});
}

struct lc_time_shares lc_time_shares_of(const struct lc_report *report, struct lc_arena *arena) {
  struct lc_time_shares shares = {0};
  for (enum lc_part part = 0; part < LC_PART_COUNT; part++)
    add_share(&shares, lc_part_names[part], lc_part_names[part], report->parts[part], arena);
  add_share(&shares, "other", "loops with no account", report->unaccounted_coverage, arena);
  add_share(&shares, "outside", "outside loops", 100 - report->loop_coverage, arena);
  return shares;
}

const char *lc_wording_speedup(const struct lc_action *action, struct lc_arena *arena) {
  return isnan(action->speedup) ? "?" : lc_arena_printf(arena, "%.2fx", action->speedup);
}

const char *lc_wording_after_subject(const struct lc_action *action) {
  return action->loops.count ? ", probably called from " : "";
}

const char *lc_wording_separator(const struct lc_action *action, size_t at, size_t named,
                                 struct lc_arena *arena) {
  size_t after = action->loops.count - at - 1;
  if (after && at + 1 == named)
    return lc_arena_printf(arena, " and %zu more", after);
  if (after > 1)
    return ", ";
  return after ? " and " : "";
}

const char *lc_wording_subject(const struct lc_action *action, size_t named,
                               struct lc_arena *arena) {
  const char *text = "";
  if (action->subject)
    text = lc_arena_printf(arena, "%s%s", action->subject, lc_wording_after_subject(action));
  for (size_t at = 0; at < LC_MIN(action->loops.count, named); at++)
    text = lc_arena_printf(arena, "%s%s%s", text, action->loops.items[at]->name,
                           lc_wording_separator(action, at, named, arena));
  return text;
}

const char *lc_wording_action_grounds(const struct lc_action *action, struct lc_arena *arena) {
  const struct lc_finding finding = {.reason = action->reason,
                                     .caveat = action->caveat,
                                     .gain = action->gain,
                                     .is_upper_bound = action->is_upper_bound,
                                     .changes_rounding = action->changes_rounding};
  const char *grounds = lc_wording_grounds(&finding, arena);
  if (action->subject)
    return grounds;
  const struct lc_hot_loop *first = action->loops.items[0];
  bool has_others = action->loops.count > 1;
  if (!(action->gain > 0))
    return has_others ? lc_arena_printf(arena, "%s: %s", first->name, grounds) : grounds;
  return lc_arena_printf(arena, "%s gains %s. %s", has_others ? first->name : "The loop",
                         lc_wording_gain(&finding, arena), grounds);
}

const char *lc_wording_trip_count(const struct lc_trips *trips, struct lc_arena *arena) {
  if (isnan(trips->mean))
    return NULL;
  if (trips->basis == LC_TRIPS_ESTIMATED) {
    double unit = pow(10, fmax(0, floor(log10(trips->mean)) - 1)); // two digits
    return lc_arena_printf(arena, "~%.0f", round(trips->mean / unit) * unit);
  }
  return lc_arena_printf(arena, "%s%.*f", trips->basis == LC_TRIPS_AT_MOST ? "<=" : "",
                         trips->mean < 100 && trips->count > 1, trips->mean);
}
