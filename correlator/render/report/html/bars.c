// Bars that are split into coloured segments: the run's time, and a loop's roles and its account.
#include "render/format/bar.h"
#include "render/loops/wording.h"
#include "render/report/html/parts.h"

void lc_html_run_bar(struct lc_html *html, const struct lc_report *report) {
  struct lc_time_shares shares = lc_time_shares_of(report, html->arena);
  struct lc_bar segments = {0};
  LC_EACH (share, shares)
    LC_PUSH(html->arena, &segments, {share->key, share->coverage, share->label});
  lc_html_open(html, "div class=large");
  lc_html_bar(html, segments, 100);
  lc_html_open(html, "p class=legend");
  lc_html_keys(html, segments);
  lc_html_close(html);
  lc_html_close(html);
}

static const char *const role_names[] = {"peel", "main", "tail", "fallback", "other"};

const char *lc_html_role_class(const struct lc_loop_result *loop) {
  return loop->roles ? lc_role_name(loop->roles & -loop->roles) : "other";
}

void lc_html_role_bar(struct lc_html *html, const struct lc_hot_loop *hot, double full_coverage) {
  const struct lc_source_loop_profile *profile = &hot->profile;
  double seconds[] = {profile->peel_seconds, profile->main_seconds, profile->tail_seconds,
                      profile->fallback_seconds, profile->seconds};
  struct lc_bar segments = {0};
  for (size_t role = 0; role < LC_COUNT_OF(seconds); role++) {
    double share = 100 * seconds[role] / profile->seconds;
    seconds[LC_COUNT_OF(seconds) - 1] -= seconds[role];
    if (share >= 0.05)
      LC_PUSH(html->arena, &segments,
              {role_names[role], share * profile->coverage / 100,
               lc_arena_printf(html->arena, "%s %.0f%%", role_names[role], share)});
  }
  lc_html_open(html, "span class=roles");
  lc_html_bar(html, segments, full_coverage);
  lc_html_close(html);
}

static struct lc_bar parts_of(const struct lc_hot_loop *hot, struct lc_arena *arena) {
  struct lc_bar parts = {0};
  for (enum lc_part part = 0; part < LC_PART_COUNT; part++)
    LC_PUSH(arena, &parts,
            {lc_part_names[part], hot->cycles[part],
             lc_arena_printf(arena, "%s %.2f", lc_part_names[part], hot->cycles[part])});
  return parts;
}

static const char *measured_label(const struct lc_hot_loop *hot, struct lc_arena *arena) {
  if (!isnan(lc_joint_cycles(hot)))
    return lc_arena_printf(arena, "its part of its nest's measured time, %.2f",
                           lc_joint_cycles(hot));
  const struct lc_source_loop_profile *profile = &hot->profile;
  struct lc_interval interval = profile->measured_interval;
  if (isnan(profile->measured_cycles))
    return "speed not measured";
  if (isnan(interval.low))
    return lc_arena_printf(arena, "measured %.2f", profile->measured_cycles);
  return lc_arena_printf(arena, "measured %.2f (%.2f to %.2f)", profile->measured_cycles,
                         interval.low, interval.high);
}

void lc_html_account_bar(struct lc_html *html, const struct lc_hot_loop *hot) {
  struct lc_bar parts = parts_of(hot, html->arena);
  struct lc_interval interval = hot->profile.measured_interval;
  double measured = hot->profile.measured_cycles, full = 0;
  if (!isnan(lc_joint_cycles(hot))) {
    measured = lc_joint_cycles(hot);
    interval = (struct lc_interval){NAN, NAN};
  }
  LC_EACH (part, parts)
    full += fmax(part->size, 0);
  full = fmax(full, interval.high);
  lc_html_open(html, "span class=account");
  lc_html_bar(html, parts, full);
  lc_html_open(html, "span class=lane title=\"%s\"", measured_label(hot, html->arena));
  if (measured > 0 && full > 0)
    lc_html_empty(html, "i class=measured style=\"width:%.2f%%\"", 100 * measured / full);
  if (interval.high > 0)
    lc_html_empty(html, "i class=interval style=\"left:%.2f%%;width:%.2f%%\"",
                  100 * interval.low / full, 100 * (interval.high - interval.low) / full);
  lc_html_close(html);
  lc_html_close(html);
}

void lc_html_account(struct lc_html *html, const struct lc_hot_loop *hot) {
  lc_html_open(html, "div class=large");
  lc_html_element(html, "h4", "Cycles per %s iteration", hot->source_loop ? "source" : "binary");
  lc_html_account_bar(html, hot);
  lc_html_open(html, "p class=legend");
  lc_html_keys(html, parts_of(hot, html->arena));
  lc_html_key(html, "measured", measured_label(hot, html->arena));
  lc_html_close(html);
  if (hot->profile.joint.loop_count && !isnan(hot->profile.measured_cycles))
    lc_html_element(html, "p", "%s", lc_wording_joint_time(&hot->profile.joint, html->arena));
  lc_html_close(html);
}

void lc_html_bar_legend(struct lc_html *html) {
  lc_html_open(html, "p class=legend");
  lc_html_element(html, "b", "Time by role");
  for (size_t role = 0; role < LC_COUNT_OF(role_names) - 1; role++)
    lc_html_key(html, role_names[role], role_names[role]);
  lc_html_element(html, "b", "Cycles of an iteration");
  for (enum lc_part part = 0; part < LC_PART_COUNT; part++)
    lc_html_key(html, lc_part_names[part], lc_part_names[part]);
  lc_html_key(html, "measured", "measured, with its interval");
  lc_html_close(html);
}
