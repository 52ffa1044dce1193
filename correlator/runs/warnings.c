// What else differs between the runs, or is missing from one, so that their times may mislead.
#include "base/text.h"
#include "profile/core_shares.h"
#include "profile/core_sharing.h"
#include "runs/steps.h"

#include <inttypes.h>
#include <string.h>

// With fewer, a loop with a fifth of the run must change by half to be noticed.
enum { MIN_SAMPLES = 500 };

static const double max_work_factor = 1.25, max_clock_factor = 1.05, max_dispatch_factor = 1.1;
static const double min_coverage = 1;           // percent
static const double min_new_share = 0.05;       // of the run's time
static const double max_unsampled_change = 0.1; // of the base's time

// Only the first of each kind is kept, so that a long series does not fill the screen.
LC_PRINTF(3, 4) static void warn(struct lc_runs *runs, const char *key, const char *format, ...) {
  LC_EACH (warning, runs->warnings)
    if (lc_text_equal(warning->key, key))
      return;
  va_list values;
  va_start(values, format);
  LC_PUSH(&runs->arena, &runs->warnings, {key, lc_arena_vprintf(&runs->arena, format, values)});
  va_end(values);
}

static bool differ(double a, double b, double factor) {
  return fabs(log(a / b)) > log(factor);
}

static void check_module(struct lc_runs *runs, const struct lc_run *run,
                         const struct lc_run_module *module) {
  const struct lc_report_module *reported = module->reported;
  if (reported->coverage < min_coverage || reported->path[0] == '[' ||
      (reported->category != LC_CATEGORY_USER && reported->category != LC_CATEGORY_LIBRARY))
    return;
  if (!reported->image)
    warn(runs, "rebuilt",
         "%s was rebuilt or removed since %s ran it, so only its total is compared. Name a copy of "
         "that build with `--module`.",
         reported->path, run->label);
  else if (reported->analysed && module->group->has_many_builds && module->whole.loops.count &&
           !module->whole.source_loops.count)
    warn(runs, "debug_info", "%s has no source lines to pair its loops by. Build it with `-g`.",
         reported->path);
}

static void check_recording(struct lc_runs *runs, const struct lc_run *run) {
  const struct lc_profile *profile = &run->profile;
  if (profile->exit_status)
    warn(runs, "exit_status", "%s ended with status %d, so it may not have done all its work.",
         run->label, profile->exit_status);
  if (run->missing_ranks)
    warn(runs, "missing_ranks", "%s has only %u of its %u ranks, so scaling is not judged.",
         run->label, profile->rank_count, profile->rank_count + run->missing_ranks);
}

static void check_run(struct lc_runs *runs, const struct lc_run *run) {
  const struct lc_profile *profile = &run->profile;
  LC_EACH (module, run->modules)
    check_module(runs, run, module);
  check_recording(runs, run);
  if (run->samples < MIN_SAMPLES)
    warn(runs, "sample_count",
         "%s has only %" PRIu64 " samples, so only large changes show. Record longer runs.",
         run->label, run->samples);
  uint64_t cores = (uint64_t)profile->machine.cores * profile->host_count;
  if (cores && run->workers > cores)
    warn(runs, "workers",
         "%s has %u workers on %" PRIu64 " logical cores. If they never ran all at once, give "
         "their number with `--workers`.",
         run->label, run->workers, cores);
}

// The program's own name differs between builds.
static bool has_same_arguments(const struct lc_strings *a, const struct lc_strings *b) {
  bool is_same = a->count == b->count;
  for (size_t at = 1; is_same && at < a->count; at++)
    is_same = lc_text_equal(a->items[at], b->items[at]);
  return is_same;
}

static void check_work(struct lc_runs *runs, const struct lc_run *run, const struct lc_run *base) {
  double expected = runs->scaling == LC_SCALING_WEAK ? (double)run->workers / base->workers : 1;
  bool is_same_command = has_same_arguments(&run->profile.command, &base->profile.command);
  bool differs = lc_work_differs(run->work, expected, max_work_factor);
  if (differs && runs->scaling)
    warn(runs, "work",
         "The loops of %s ran %.2f times the iterations of those of %s, where the efficiency takes "
         "it to be %.3g.",
         run->label, run->work.ratio, base->label, expected);
  else if (differs)
    warn(runs, "work",
         "The work differs: the loops of %s ran %.2f times the iterations of those of %s.",
         run->label, run->work.ratio, base->label);
  else if (runs->is_scaling_assumed && (!is_same_command || run->processes != base->processes))
    warn(runs, "work",
         "Too few iterations were counted to tell the work, so it is taken to be the same. If it "
         "grows with the workers, add `--scaling weak`.");
  else if (!is_same_command && !runs->scaling && !(run->work.error < log(max_work_factor)))
    warn(runs, "work", "%s and %s had different arguments, so their work may differ.", base->label,
         run->label);
}

static void check_repeats(struct lc_runs *runs, const struct lc_run *run) {
  LC_EACH (repeat, run->repeats) {
    check_recording(runs, *repeat);
    if (!has_same_arguments(&run->profile.command, &(*repeat)->profile.command))
      warn(runs, "arguments",
           "The recordings of %s had different arguments, so their work may differ.", run->label);
  }
}

static void check_noise(struct lc_runs *runs, size_t at) {
  if (!lc_knows_noise(runs, at))
    warn(runs, "repeat",
         "%s and %s have one recording each, so the noise between recordings is unknown, and could "
         "be all "
         "of a change. To measure it, give several, as in `a1 a2 a3 vs b1 b2 b3`.",
         runs->items[0]->label, runs->items[at]->label);
}

static void check_new_code(struct lc_runs *runs, const struct lc_run *run) {
  double share = run->change.losses[LC_LOSS_NEW_CODE] / run->seconds;
  if (share >= min_new_share)
    warn(runs, "new_code",
         "%s spends %.0f%% of its time in new code, which %s never ran. If that takes over from "
         "other code, the other's efficiency is too high.",
         run->label, 100 * share, runs->items[0]->label);
}

static double unsampled_seconds(const struct lc_run *run) {
  return run->seconds - run->busiest_seconds;
}

static double dispatch_cycles_of(const struct lc_run *run) {
  double sum = lc_mean_dispatch_cycles(&run->profile);
  LC_EACH (repeat, run->repeats)
    sum += lc_mean_dispatch_cycles(&(*repeat)->profile);
  return sum / (double)(run->repeats.count + 1);
}

static void check_sharing(struct lc_runs *runs, const struct lc_run *run,
                          const struct lc_run *base) {
  const struct lc_profile_machine *own = &run->profile.machine, *other = &base->profile.machine;
  bool is_same_core =
      lc_text_equal(own->cpu, other->cpu) && !lc_run_mixes_cores(own) && !lc_run_mixes_cores(other);
  double ratio = dispatch_cycles_of(run) / dispatch_cycles_of(base);
  if (is_same_core && differ(ratio, 1, max_dispatch_factor))
    warn(runs, "shared_core",
         "Another hardware thread took more of the core in %s than in %s. That alone makes busy "
         "loops up to %.2f times as slow.",
         (ratio > 1 ? run : base)->label, (ratio > 1 ? base : run)->label, fmax(ratio, 1 / ratio));
}

static void check_against_base(struct lc_runs *runs, const struct lc_run *run,
                               const struct lc_run *base) {
  const struct lc_profile_machine *own = &run->profile.machine, *other = &base->profile.machine;
  check_work(runs, run, base);
  check_sharing(runs, run, base);
  if (own->cpu_title && other->cpu_title && !lc_text_equal(own->cpu_title, other->cpu_title))
    warn(runs, "machine", "%s ran on %s, and %s on %s.", base->label, other->cpu_title, run->label,
         own->cpu_title);
  else if (differ(own->hertz, other->hertz,
                  max_clock_factor * exp(fmax(0, hypot(own->hertz_error, other->hertz_error)))))
    warn(runs, "machine", "The clock ran at %.2f GHz in %s, and at %.2f GHz in %s.",
         other->hertz / 1e9, base->label, own->hertz / 1e9, run->label);
  if (!runs->scaling &&
      fabs(unsampled_seconds(run) - unsampled_seconds(base)) > max_unsampled_change * base->seconds)
    warn(
        runs, "unsampled",
        "The busiest thread has no samples for %.2f s of %s and %.2f s of %s. It slept, was in the "
        "kernel or had no core, which no function's time shows.",
        unsampled_seconds(base), base->label, unsampled_seconds(run), run->label);
}

void lc_runs_add_warnings(struct lc_runs *runs) {
  LC_EACH (run, *runs) {
    check_run(runs, *run);
    check_repeats(runs, *run);
  }
  for (size_t at = 1; at < runs->count; at++)
    check_against_base(runs, runs->items[at], runs->items[0]);
  check_new_code(runs, LC_LAST(*runs));
  if (runs->scaling && runs->has_many_builds)
    warn(runs, "builds",
         "The builds differ too, so an efficiency also holds what changed in the code.");
  for (size_t at = 1; at < runs->count; at++)
    check_noise(runs, at);
}
