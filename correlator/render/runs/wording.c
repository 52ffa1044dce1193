#include "render/runs/wording.h"

#include "base/text.h"
#include "render/format/english.h"
#include "render/loops/wording.h"

enum { MAX_NAMED_RUNS = 3 };

// Of all that a run loses.
static const double min_named_loss = 0.05;
// Iterations that differ by less are not worth a word.
static const double min_work_factor = 1.1;
// A ratio whose interval spans a larger factor is no figure to quote.
static const double max_quoted_span = 3;
// An interval that reaches a larger ratio is as good as open.
static const double max_quoted_ratio = 10;

const struct lc_loss_name lc_loss_names[] = {
    [LC_LOSS_SERIAL] = {"serial", "serial code"},
    [LC_LOSS_IMBALANCE] = {"imbalance", "imbalance"},
    [LC_LOSS_NEW_CODE] = {"new_code", "new code"},
    [LC_LOSS_BANDWIDTH] = {"bandwidth", "memory bandwidth"},
    [LC_LOSS_MORE_WORK] = {"more_work", "more iterations"},
    [LC_LOSS_MORE_CPU_TIME] = {"more_cpu_time", "more CPU time"},
    [LC_LOSS_RUNTIME] = {"runtime", "waiting in the runtime"},
    [LC_LOSS_KERNEL] = {"kernel", "the kernel"},
    [LC_LOSS_IDLE] = {"idle", "idle time"},
};

const char *lc_scaling_name(enum lc_scaling scaling) {
  static const char *const names[] = {[LC_SCALING_STRONG] = "strong", [LC_SCALING_WEAK] = "weak"};
  return names[scaling];
}

const char *lc_wording_workers(const struct lc_run *run, struct lc_arena *arena) {
  if (run->processes > 1 && run->processes == run->workers)
    return lc_arena_printf(arena, "%u ranks", run->workers);
  const char *threads =
      lc_arena_printf(arena, "%u thread%s", run->workers, lc_plural(run->workers));
  if (run->processes > 1)
    return lc_arena_printf(arena, "%s in %u ranks", threads, run->processes);
  return threads;
}

static const char *change_text(const struct lc_time_ratio *change, struct lc_arena *arena) {
  double factor = fmax(change->ratio, 1 / change->ratio);
  if (isnan(factor))
    return NULL;
  if (change->verdict == LC_VERDICT_UNKNOWN)
    return "within noise";
  if (change->verdict == LC_VERDICT_SAME)
    return "same";
  if (isinf(factor))
    return change->ratio ? "new" : "gone";
  if (change->interval.high / change->interval.low > max_quoted_span)
    return lc_verdict_name(change->verdict);
  return lc_arena_printf(arena, "%.2fx %s", factor, lc_verdict_name(change->verdict));
}

const char *lc_wording_row_change(const struct lc_row_time *time, struct lc_arena *arena) {
  return time->doubt ? "unknown" : change_text(&time->change, arena);
}

const char *lc_wording_change_range(const struct lc_time_ratio *change, struct lc_arena *arena) {
  double low = 100 * (change->interval.low - 1), high = 100 * (change->interval.high - 1);
  if (!isfinite(change->ratio) || isnan(low))
    return NULL;
  if (change->interval.high > max_quoted_ratio * fmax(change->ratio / 2, 1))
    return lc_arena_printf(arena, "%+.0f%% or more", floor(low));
  return lc_arena_printf(arena, "%+.0f%% to %+.0f%%", floor(low), ceil(high));
}

static const char *efficiency_range(const struct lc_time_ratio *change, struct lc_arena *arena) {
  struct lc_interval interval = change->efficiency_interval;
  if (isnan(interval.low))
    return NULL;
  if (interval.high > max_quoted_ratio * fmax(change->efficiency / 2, 100))
    return lc_arena_printf(arena, "%.0f%% or more", floor(interval.low));
  return lc_arena_printf(arena, "%.0f%% to %.0f%%", floor(interval.low), ceil(interval.high));
}

const char *lc_wording_efficiency_range(const struct lc_row_time *time, struct lc_arena *arena) {
  return isnan(lc_sampled_efficiency(time)) ? NULL : efficiency_range(&time->change, arena);
}

const char *lc_wording_run_range(const struct lc_runs *runs, const struct lc_run *run,
                                 struct lc_arena *arena) {
  return runs->scaling ? efficiency_range(&run->change, arena)
                       : lc_wording_change_range(&run->change, arena);
}

static const char *scaling_headline(const struct lc_runs *runs, struct lc_arena *arena) {
  const struct lc_run *last = LC_LAST(*runs);
  double speedup = 1 / last->change.ratio;
  const char *time = runs->scaling == LC_SCALING_STRONG
                         ? lc_arena_printf(arena, "%.2fx as fast", speedup)
                         : lc_arena_printf(arena, "%.2fx as long", last->change.ratio);
  return lc_arena_printf(arena, "On %s the run %s %s as on %s: %.0f%% efficiency in %s scaling",
                         lc_wording_workers(last, arena),
                         runs->scaling == LC_SCALING_STRONG ? "is" : "takes", time,
                         lc_wording_workers(runs->items[0], arena), last->change.efficiency,
                         lc_scaling_name(runs->scaling));
}

const char *lc_wording_runs_headline(const struct lc_runs *runs, struct lc_arena *arena) {
  const char *base = runs->items[0]->label;
  if (runs->scaling)
    return scaling_headline(runs, arena);
  if (runs->count > MAX_NAMED_RUNS + 1)
    return lc_arena_printf(arena, "%zu runs against %s", runs->count - 1, base);
  struct lc_strings claims = {0};
  for (size_t at = 1; at < runs->count; at++) {
    const struct lc_run *run = runs->items[at];
    if (lc_is_change(run->change.verdict))
      lc_strings_printf(arena, &claims, "%s is %s than %s", run->label,
                        change_text(&run->change, arena), base);
    else if (run->change.verdict == LC_VERDICT_UNKNOWN)
      lc_strings_printf(arena, &claims, "%s differs from %s by no more than the noise", run->label,
                        base);
    else
      lc_strings_printf(arena, &claims, "%s takes about as long as %s", run->label, base);
  }
  return lc_wording_list(&claims, arena);
}

struct loss {
  enum lc_loss kind;
  double seconds;
};

static int compare_losses(const void *left, const void *right) {
  const struct loss *a = left, *b = right;
  return a->seconds != b->seconds ? LC_COMPARE(b->seconds, a->seconds)
                                  : LC_COMPARE(a->kind, b->kind);
}

// "1.5 s to serial code and 0.6 s to imbalance"
static const char *loss_list(const struct lc_run *run, struct lc_arena *arena) {
  LC_ARRAY(struct loss) losses = {0};
  for (enum lc_loss kind = 0; kind < LC_LOSS_COUNT; kind++)
    LC_PUSH(arena, &losses, {kind, run->change.losses[kind]});
  LC_SORT(losses, compare_losses);
  struct lc_strings parts = {0};
  double least = fmax(min_named_loss * run->change.lost_seconds, lc_least_measured_seconds(run));
  double regained = 0;
  LC_EACH (loss, losses) {
    if (loss->seconds >= least)
      lc_strings_printf(arena, &parts, "%.2f s to %s", loss->seconds,
                        lc_loss_names[loss->kind].label);
    regained -= fmin(loss->seconds, 0);
  }
  const char *list = lc_wording_list(&parts, arena);
  if (regained < least)
    return list;
  return lc_arena_printf(arena, "%s, less %.2f s that it gains elsewhere", list, regained);
}

// " The region at ams.c:3662 in relax loses most."; empty if none loses beyond doubt.
static const char *largest_loser(const struct lc_runs *runs, struct lc_arena *arena) {
  LC_EACH (place, runs->regions) {
    const struct lc_runs_row *row = *place;
    if (row->times[runs->count - 1].change.limit == LC_LOSS_NONE)
      continue;
    if (row->kind != LC_ROW_REGION)
      return lc_arena_printf(arena, " Of the code, %s loses most.", lc_wording_row(row, arena));
    return lc_arena_printf(arena, " Of the code, the %s in %s loses most.",
                           lc_wording_row(row, arena), lc_wording_function(row->function, arena));
  }
  return "";
}

const char *lc_wording_losses(const struct lc_runs *runs, struct lc_arena *arena) {
  const struct lc_run *run = LC_LAST(*runs);
  if (run->change.against_ideal == LC_VERDICT_UNKNOWN)
    return lc_arena_printf(arena,
                           "As a whole, %s differs from perfect scaling by no more than the noise.",
                           run->label);
  if (run->change.against_ideal != LC_VERDICT_SLOWER)
    return lc_arena_printf(arena, "As a whole, %s loses next to nothing against perfect scaling.",
                           run->label);
  const char *lost = lc_arena_printf(arena, "%s loses %.2f s against perfect scaling", run->label,
                                     run->change.lost_seconds);
  if (run->change.limit == LC_LOSS_NONE)
    return lc_arena_printf(arena, "%s, with too few samples to tell to what.", lost);
  return lc_arena_printf(arena, "%s: %s.%s", lost, loss_list(run, arena),
                         largest_loser(runs, arena));
}

const char *lc_wording_row(const struct lc_runs_row *row, struct lc_arena *arena) {
  if (row->kind == LC_ROW_REGION)
    return lc_arena_printf(arena, "region at %s", row->name);
  return lc_wording_function(row->name, arena);
}

const char *lc_wording_row_scaling(const struct lc_row_time *time) {
  static const char *const words[] = {[LC_VERDICT_SLOWER] = "unknown",
                                      [LC_VERDICT_UNKNOWN] = "within noise",
                                      [LC_VERDICT_FASTER] = "better than perfect",
                                      [LC_VERDICT_SAME] = "scales well"};
  if (time->change.limit != LC_LOSS_NONE)
    return lc_loss_names[time->change.limit].label;
  if (time->doubt)
    return "unknown";
  if (time->change.against_ideal == LC_VERDICT_FASTER && !time->seconds)
    return "no longer runs";
  return isnan(time->change.lost_seconds) ? NULL : words[time->change.against_ideal];
}

// What the model says of a change that was measured. A cause is that of the slower side.
static const char *explanation_of(const struct lc_runs *runs, const struct lc_row_time *time,
                                  struct lc_arena *arena) {
  const struct lc_pair *pair = time->pair;
  if (time->cause && pair->verdict == LC_VERDICT_UNKNOWN)
    return lc_arena_printf(arena, "suspect: %s", time->cause->name);
  if (pair->verdict != time->change.verdict || lc_verdict_of(pair->ratio) != pair->verdict)
    return "the model does not explain the change";
  const char *modelled =
      lc_arena_printf(arena, "modelled %.2fx %s", fmax(pair->ratio, 1 / pair->ratio),
                      lc_verdict_name(pair->verdict));
  if (!time->cause)
    return modelled;
  if (pair->verdict == LC_VERDICT_SLOWER)
    return lc_arena_printf(arena, "%s, cause: %s", modelled, time->cause->name);
  return lc_arena_printf(arena, "%s, cause in %s: %s", modelled, runs->items[0]->label,
                         time->cause->name);
}

// With other numbers of workers, neither other iterations nor another time need a word.
const char *lc_wording_code(const struct lc_runs *runs, const struct lc_runs_row *row, size_t at,
                            struct lc_arena *arena) {
  const struct lc_row_time *time = &row->times[at];
  const struct lc_pair *pair = time->pair;
  bool is_like_base = runs->items[at]->workers == runs->items[0]->workers;
  struct lc_strings parts = {0};
  if (time->doubt)
    LC_PUSH(arena, &parts, time->doubt);
  if (is_like_base && lc_work_differs(time->work, 1, min_work_factor))
    lc_strings_printf(arena, &parts, "%.2f times the iterations", time->work.ratio);
  if (pair && pair->changes.count)
    LC_PUSH(arena, &parts, lc_strings_join(arena, &pair->changes, ", "));
  if (is_like_base && pair && pair->sides && lc_is_change(time->change.verdict))
    LC_PUSH(arena, &parts, explanation_of(runs, time, arena));
  return lc_strings_join(arena, &parts, "; ");
}

const char *lc_wording_rows_title(const struct lc_runs *runs, const char *kind,
                                  const struct lc_runs_rows *rows, struct lc_arena *arena) {
  bool has_ratio = false;
  LC_EACH (row, *rows)
    has_ratio |= !isnan((*row)->times[(*row)->telling_run].change.ratio);
  if (!has_ratio)
    return lc_arena_printf(arena, "%s, of which none could be compared", kind);
  if (!rows->items[0]->stands_out)
    return lc_arena_printf(arena, "%s, of which none stands out from the noise", kind);
  return lc_arena_printf(arena, "%s, the largest %s first", kind,
                         runs->scaling ? "loss or gain" : "change");
}
