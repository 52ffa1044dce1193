#include "base/text.h"
#include "render/loops/profile_output.h"
#include "render/loops/wording.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_LISTED_COUNTS = 4, MAX_LISTED_BRANCHES = 4, MIN_SAMPLES = 20 };
// Smaller parts are not worth a mention.
static const double min_share = 0.005, min_unpredictable = 0.05, min_error = 0.1;

static const char *count_of(double mean, struct lc_arena *arena) {
  return lc_arena_printf(arena, "%.*f", mean < 100 && fabs(mean - round(mean)) >= 0.05, mean);
}

const char *lc_wording_trips(const struct lc_trips *trips, struct lc_arena *arena) {
  if (isnan(trips->mean))
    return NULL;
  static const char *const hedges[] = {[LC_TRIPS_ESTIMATED] = "about",
                                       [LC_TRIPS_AT_MOST] = "up to"};
  return lc_arena_printf(arena, "%s%s iteration%s per entry%s",
                         lc_wording_optional("%s ", hedges[trips->basis], arena),
                         count_of(trips->mean, arena), lc_plural(trips->mean),
                         trips->count > 1 ? " on average" : "");
}

// The source iterations that one binary loop runs, per entry to its source loop; NaN if unknown.
static double part_of(const struct lc_source_loop_result *source_loop,
                      const struct lc_loop_result *loop) {
  double part = loop->profile.activity.trip_count * loop->shape.factor;
  bool is_remainder = source_loop->loops.count > 1 && !(loop->roles & LC_ROLE_MAIN) &&
                      !source_loop->profile.fallback_seconds;
  bool is_counted = source_loop->profile.trips.basis == LC_TRIPS_COUNTED;
  return part > 0 && is_remainder && is_counted ? part : NAN;
}

void lc_print_share(const struct lc_terminal *terminal,
                    const struct lc_source_loop_result *source_loop,
                    const struct lc_loop_result *selected) {
  LC_SCRATCH(scratch);
  const struct lc_source_loop_profile *profile = &source_loop->profile;
  double coverage = selected ? selected->profile.coverage : profile->coverage;
  if (coverage > 0)
    lc_terminal_print(terminal, LC_PLAIN, "It takes %s of the run",
                      lc_wording_coverage(coverage, &scratch));
  else
    lc_terminal_print(terminal, LC_PLAIN, "It has no samples in the profile");
  if (coverage != profile->coverage)
    lc_terminal_print(terminal, LC_PLAIN, " (all copies: %s)",
                      lc_wording_coverage(profile->coverage, &scratch));
  const char *trips = profile->samples ? lc_wording_trips(&profile->trips, &scratch) : NULL;
  double part = selected && coverage > 0 ? part_of(source_loop, selected) : NAN;
  if (trips && !isnan(part))
    lc_terminal_print(terminal, LC_PLAIN, ": with %s, %s %s left over for it %s", trips,
                      count_of(part, &scratch), part == 1 ? "is" : "are",
                      profile->trips.count > 1 ? "when it runs" : "each time");
  else if (trips)
    lc_terminal_print(terminal, LC_PLAIN, ", with %s", trips);
  lc_terminal_end_line(terminal);
}

static const char *time_by_role(const struct lc_source_loop_result *source_loop,
                                struct lc_arena *arena) {
  const struct lc_source_loop_profile *profile = &source_loop->profile;
  const struct {
    const char *name;
    double seconds;
  } parts[] = {{"main", profile->main_seconds},
               {"peel", profile->peel_seconds},
               {"tail", profile->tail_seconds},
               {"fallback", profile->fallback_seconds}};
  struct lc_strings shares = {0};
  for (size_t at = 0; at < LC_COUNT_OF(parts) && source_loop->loops.count > 1; at++)
    if (parts[at].seconds >= min_share * profile->seconds)
      lc_strings_printf(arena, &shares, "%s %.0f%%", parts[at].name,
                        100 * parts[at].seconds / profile->seconds);
  const char *text = lc_arena_printf(
      arena, "%.3g s in %" PRIu64 " sample%s%s%s", profile->seconds, profile->samples,
      lc_plural(profile->samples), shares.count ? ": " : "", lc_strings_join(arena, &shares, ", "));
  if (profile->guard_seconds >= min_share * profile->seconds)
    text = lc_arena_printf(arena, "%s; %.3g s more in its guards and remainders", text,
                           profile->guard_seconds);
  if (profile->callee_seconds >= min_share * profile->seconds)
    text = lc_arena_printf(arena, "%s; %.3g s more in libraries that it calls", text,
                           profile->callee_seconds);
  return text;
}

static uint64_t quantile(const struct lc_trips *trips, double wanted) {
  LC_EACH (share, *trips) {
    wanted -= share->share;
    if (wanted <= 0)
      return share->trip_count;
  }
  return LC_LAST(*trips).trip_count;
}

static int compare_shares(const void *left, const void *right) {
  const struct lc_trip_share *a = left, *b = right;
  return a->share != b->share ? LC_COMPARE(b->share, a->share)
                              : LC_COMPARE(a->trip_count, b->trip_count);
}

// The commonest counts if they are nearly all there is, or else the quartiles.
static const char *distribution_of(const struct lc_trips *trips, struct lc_arena *arena) {
  if (trips->count == 1)
    return lc_arena_printf(arena, "%" PRIu64 " in each", trips->items[0].trip_count);
  struct lc_trips sorted = *trips;
  sorted.items = lc_arena_copy(arena, trips->items, trips->count, sizeof *trips->items);
  LC_SORT(sorted, compare_shares);
  sorted.count = LC_MIN(sorted.count, MAX_LISTED_COUNTS);
  struct lc_strings parts = {0};
  double listed = 0;
  LC_EACH (share, sorted) {
    listed += share->share;
    if (share->share >= min_share)
      lc_strings_printf(arena, &parts, "%" PRIu64 " in %.0f%%", share->trip_count,
                        100 * share->share);
  }
  if (listed > 0.9)
    return lc_strings_join(arena, &parts, ", ");
  return lc_arena_printf(
      arena, "%" PRIu64 " to %" PRIu64 ", with quartiles %" PRIu64 ", %" PRIu64 " and %" PRIu64,
      trips->items[0].trip_count, LC_LAST(*trips).trip_count, quantile(trips, 0.25),
      quantile(trips, 0.5), quantile(trips, 0.75));
}

// Empty if the mean is sure enough.
static const char *doubt_about_mean(const struct lc_trips *trips, struct lc_arena *arena) {
  if (!(trips->mean_error > min_error) || trips->basis == LC_TRIPS_AT_MOST)
    return "";
  struct lc_interval interval = lc_trip_count_interval(trips);
  return lc_arena_printf(arena, "; the mean may be %s to %s", count_of(interval.low, arena),
                         count_of(interval.high, arena));
}

// NULL for a constant.
static const char *trip_counts_of(const struct lc_trips *trips, struct lc_arena *arena) {
  if (trips->basis == LC_TRIPS_CONSTANT)
    return NULL;
  if (trips->basis == LC_TRIPS_UNKNOWN)
    return "not measured; `loopcorr record --thorough` follows more loops";
  if (!trips->entries_seen)
    return lc_arena_printf(arena, "estimated from what was left of entries under way%s",
                           doubt_about_mean(trips, arena));
  static const char *const limits[] = {[LC_TRIPS_AT_MOST] = "but not their early exits",
                                       [LC_TRIPS_ESTIMATED] = "not all exactly"};
  return lc_arena_printf(
      arena, "%s (%" PRIu64 " entr%s followed%s)%s", distribution_of(trips, arena),
      trips->entries_seen, trips->entries_seen == 1 ? "y" : "ies",
      lc_wording_optional(", %s", limits[trips->basis], arena), doubt_about_mean(trips, arena));
}

static const char *cycles_of(const struct lc_source_loop_result *source_loop,
                             struct lc_arena *arena) {
  struct lc_interval interval = source_loop->profile.measured_interval;
  const char *range = isnan(interval.low)
                          ? ""
                          : lc_arena_printf(arena, " (%.2f to %.2f)", interval.low, interval.high);
  if (source_loop->profile.callee_cycles > 0)
    return lc_arena_printf(arena, "%.2f per iteration%s, and %.2f more in its calls",
                           source_loop->profile.measured_cycles, range,
                           source_loop->profile.callee_cycles);
  if (!isnan(source_loop->account.cycles))
    return lc_arena_printf(arena, "%.2f per iteration%s, against %.2f in the account%s",
                           source_loop->profile.measured_cycles, range,
                           lc_account_in_run(&source_loop->account),
                           source_loop->account.sharing > 0 ? ", with sharing" : "");
  return lc_arena_printf(arena, "%.2f per iteration%s, against %s with its data in L1",
                         source_loop->profile.measured_cycles, range,
                         lc_wording_cycles(source_loop->cycles_per_iteration, arena));
}

static int compare_branches(const void *left, const void *right) {
  const struct lc_body_branch *a = left, *b = right;
  return a->missed != b->missed ? LC_COMPARE(b->missed, a->missed)
                                : LC_COMPARE(a->address, b->address);
}

// Those that follow no pattern, the worst first; empty if there is none.
static const char *unpredictable_branches_of(const struct lc_loop_results *loops,
                                             struct lc_arena *arena) {
  struct lc_body_branches branches = {0};
  LC_EACH (loop, *loops)
    LC_EACH (branch, (*loop)->profile.activity.body_branches)
      if (branch->missed >= min_unpredictable && branch->seen >= MIN_SAMPLES)
        LC_PUSH(arena, &branches, *branch);
  LC_SORT(branches, compare_branches);
  branches.count = LC_MIN(branches.count, MAX_LISTED_BRANCHES);
  struct lc_strings parts = {0};
  LC_EACH (branch, branches) {
    const char *line = branch->at.line ? lc_wording_position(branch->at, arena) : NULL;
    lc_strings_printf(arena, &parts, "%.0f%% at %s0x%" PRIx64, 100 * branch->missed,
                      lc_wording_optional("%s, ", line, arena), branch->address);
  }
  return lc_wording_optional("outcomes that follow no pattern: %s",
                             lc_strings_join(arena, &parts, "; "), arena);
}

// NULL if it has one path, or they were not weighed.
static const char *weights_of(const struct lc_loop_result *loop, struct lc_arena *arena) {
  if (!loop->detail || loop->cost.path_count < 2 || !loop->cost.has_profile_weights ||
      loop->cost.paths_are_sample || !loop->profile.activity.samples)
    return NULL;
  struct lc_strings parts = {0};
  LC_EACH (path, loop->detail->paths)
    if (path->weight >= min_share)
      lc_strings_printf(arena, &parts, "%.0f%% at %.2f", 100 * path->weight, path->cycles);
  if (parts.count == 1 || parts.count > MAX_LISTED_COUNTS)
    return lc_arena_printf(arena, "loop %u took %zu of its %zu", loop->id, parts.count,
                           loop->cost.path_count);
  return lc_arena_printf(arena, "loop %u ran %s cycles", loop->id, lc_wording_list(&parts, arena));
}

static void add_field(struct lc_strings *fields, const char *name, const char *text,
                      struct lc_arena *arena) {
  if (!text || !*text)
    return;
  lc_strings_printf(arena, fields, "  %-13s", name);
  LC_PUSH(arena, fields, text);
}

void lc_print_measurements(const struct lc_terminal *terminal,
                           const struct lc_source_loop_result *source_loop,
                           const struct lc_loop_results *loops) {
  LC_SCRATCH(scratch);
  struct lc_strings fields = {0};
  if (source_loop && source_loop->profile.samples) {
    const struct lc_source_loop_profile *profile = &source_loop->profile;
    add_field(&fields, "time", time_by_role(source_loop, &scratch), &scratch);
    if (loops->count && profile->counts_trips)
      add_field(&fields, "trip counts", trip_counts_of(&profile->trips, &scratch), &scratch);
    if (profile->samples >= LC_MIN_MEASURED_SAMPLES && !isnan(profile->measured_cycles))
      add_field(&fields, "cycles", cycles_of(source_loop, &scratch), &scratch);
  }
  LC_EACH (loop, *loops)
    add_field(&fields, "paths", weights_of(*loop, &scratch), &scratch);
  add_field(&fields, "branches", unpredictable_branches_of(loops, &scratch), &scratch);
  if (!fields.count)
    return;
  lc_terminal_heading(terminal, "In the run");
  for (size_t at = 0; at < fields.count; at += 2)
    lc_terminal_paragraph(terminal, fields.items[at], fields.items[at + 1]);
}
