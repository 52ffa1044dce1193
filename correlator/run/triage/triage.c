// The steps of a triage, and how times and the model come to one verdict. On the host's CPU nothing
// is slower or faster unless the times show it.
#include "run/triage/triage.h"

#include "base/text.h"
#include "run/timing/race.h"

#include <math.h>
#include <string.h>

enum { USUAL_ROUNDS = 6, MOST_ROUNDS = 40, MODEL_ROUNDS = 4, MOST_OVERHEADS = 3 };

static const double race_seconds = 20;
static const double notable_share = 0.01; // of the run
static const double gated_coverage = 5;   // percent, unless the user selects loops
static const double brief_run = 0.02;     // seconds

static struct lc_error *prepare_builds(struct lc_triage *triage) {
  struct lc_bench *bench = &triage->bench;
  LC_EACH_SIDE (side) {
    lc_bench_tell(bench, "building %s: %s", lc_side_name(side), bench->setup->commands[side]);
    LC_TRY(lc_program_build(&triage->builds[side], bench, lc_side_name(side), side,
                            &(struct lc_tweak){0}));
  }
  LC_EACH_SIDE (side) {
    lc_bench_tell(bench, "running %s", lc_side_name(side));
    LC_TRY(lc_program_study(&triage->builds[side], bench, bench->notes));
  }
  const struct lc_program *base = &triage->builds[LC_SIDE_BASE],
                          *new = &triage->builds[LC_SIDE_NEW];
  LC_TRY(lc_programs_are_alike(base, new, &triage->has_same_code));
  if (triage->has_same_code && base->tree)
    lc_notes_add(bench->notes, "both builds have the same code; see that --build uses $CC and "
                               "$CFLAGS, and rebuilds all");
  if (bench->samples && !(base->module.profiled && base->module.profiled->sample_count) &&
      base->profile.seconds > brief_run)
    lc_notes_add(bench->notes, "the run spends no time in %s; see that it runs the one just built",
                 lc_path_name(base->path));
  triage->host_cpu = lc_cpu_host_name(new->module.cpu->arch, bench->arena);
  bool is_foreign =
      bench->setup->analysis.cpu && !lc_text_equal(new->module.cpu->name, triage->host_cpu);
  triage->basis = is_foreign || bench->setup->by_model ? LC_BASIS_MODEL
                  : bench->samples                     ? LC_BASIS_LOOP_TIMES
                                                       : LC_BASIS_RUN_TIMES;
  return NULL;
}

static bool is_settled(void *context) {
  LC_SCRATCH(scratch);
  const struct lc_triage *triage = context;
  struct lc_duel duel;
  lc_duel_init(&duel, &triage->builds[LC_SIDE_BASE], &triage->builds[LC_SIDE_NEW], &scratch);
  return lc_duel_is_settled(&duel);
}

static struct lc_error *time_builds(struct lc_triage *triage, struct lc_duel *duel) {
  struct lc_program *builds[] = {&triage->builds[LC_SIDE_BASE], &triage->builds[LC_SIDE_NEW]};
  struct lc_race race = {builds,       LC_SIDE_COUNT, USUAL_ROUNDS, MOST_ROUNDS,
                         race_seconds, is_settled,    triage};
  if (triage->basis == LC_BASIS_MODEL) // the times decide nothing
    race.usual_rounds = race.most_rounds = MODEL_ROUNDS;
  lc_bench_tell(&triage->bench, "timing both in turns");
  LC_TRY(lc_race_run(&race, &triage->bench));
  lc_duel_init(duel, builds[LC_SIDE_BASE], builds[LC_SIDE_NEW], triage->bench.arena);
  triage->rounds = duel->rounds;
  triage->whole = lc_duel_whole(duel);
  triage->wall = lc_duel_wall(duel);
  triage->whole_verdict = lc_estimate_verdict(&triage->whole);
  triage->output =
      lc_transcripts_compare(&builds[LC_SIDE_BASE]->transcript, &builds[LC_SIDE_NEW]->transcript);
  if (fmax(triage->whole.seconds[LC_SIDE_BASE], triage->whole.seconds[LC_SIDE_NEW]) < brief_run)
    lc_notes_add(triage->bench.notes,
                 "a run takes under %.0f ms, which is mostly start-up; give it more work",
                 brief_run * 1e3);
  return NULL;
}

static int compare_losses(const void *a, const void *b) {
  return LC_COMPARE(((const struct lc_overhead *)b)->seconds,
                    ((const struct lc_overhead *)a)->seconds);
}

// Each side's time outside loops is added to the base's whole time, so that the ratio says what
// the loss does to the run.
static struct lc_outside find_outside(const struct lc_duel *duel, struct lc_arena *arena) {
  double *without = LC_NEW(arena, double, duel->rounds),
         *with = LC_NEW(arena, double, duel->rounds);
  for (size_t round = 0; round < duel->rounds; round++) {
    double run = duel->builds[LC_SIDE_BASE]->laps.items[round].seconds;
    without[round] = run + fmax(duel->outside[LC_SIDE_BASE][round], 0);
    with[round] = run + fmax(duel->outside[LC_SIDE_NEW][round], 0);
  }
  struct lc_estimate estimate = lc_estimate_ratio(without, with, duel->rounds);
  struct lc_outside outside = {.seconds_lost = (estimate.ratio - 1) * estimate.seconds[0],
                               .is_slower = estimate.low > 1 + notable_share};
  struct lc_overheads losses = duel->losses;
  LC_SORT(losses, compare_losses);
  LC_EACH (loss, losses)
    if (outside.is_slower && outside.overheads.count < MOST_OVERHEADS &&
        loss->seconds > outside.seconds_lost / 10)
      LC_PUSH(arena, &outside.overheads, *loss);
  return outside;
}

struct evidence {
  const struct lc_duel *duel;
  enum lc_basis basis;
};

static struct lc_measurement measure(void *context, const struct lc_pair *pair) {
  const struct evidence *evidence = context;
  struct lc_loop_timing timing = lc_duel_loop(evidence->duel, LC_SIDE_NEW, pair->new);
  return (struct lc_measurement){timing.estimate.ratio, evidence->basis == LC_BASIS_MODEL
                                                            ? LC_VERDICT_UNKNOWN
                                                            : timing.verdict};
}

// Takes back what only the model claims.
static void hold_to_times(struct lc_triage *triage, const struct lc_duel *duel,
                          struct lc_pair *pair) {
  if (triage->basis == LC_BASIS_MODEL || pair->measured.verdict != LC_VERDICT_UNKNOWN ||
      pair->verdict == LC_VERDICT_SAME || !pair->base || !pair->new)
    return;
  if (triage->basis == LC_BASIS_LOOP_TIMES) {
    pair->doubt = lc_duel_loop(duel, LC_SIDE_NEW, pair->new).doubt;
    pair->to_run = NULL;
  } else if (pair->verdict == triage->whole_verdict || pair->verdict == LC_VERDICT_UNKNOWN) {
    return;
  } else {
    pair->doubt = "the whole run's time does not bear out the model";
  }
  pair->verdict = LC_VERDICT_UNKNOWN;
}

// The race's times are surer than those of the one profile that the diff has seen.
static void adopt_times(const struct lc_triage *triage, const struct lc_duel *duel,
                        struct lc_pair *pair) {
  if (!pair->base || !pair->new)
    return;
  struct lc_estimate times = lc_duel_loop(duel, LC_SIDE_NEW, pair->new).estimate;
  if (!isnan(times.ratio)) {
    memcpy(pair->seconds, times.seconds, sizeof pair->seconds);
    pair->coverage = 0;
    LC_EACH_SIDE (side)
      pair->coverage =
          fmax(pair->coverage, fmin(100 * times.seconds[side] / triage->whole.seconds[side], 100));
  }
  // A loop that is too brief to time is as good as one that never ran.
  pair->never_ran = isnan(times.ratio) && (pair->never_ran || triage->basis == LC_BASIS_LOOP_TIMES);
  pair->seconds_lost = triage->basis == LC_BASIS_MODEL && !isnan(pair->ratio)
                           ? pair->seconds[LC_SIDE_BASE] * (pair->ratio - 1)
                           : pair->seconds[LC_SIDE_NEW] - pair->seconds[LC_SIDE_BASE];
}

static double stake_of(const struct lc_pair *pair) {
  return isnan(pair->seconds_lost) ? 0 : fabs(pair->seconds_lost);
}

// Keeps the diff's order among equals.
static int compare_pairs(const void *left, const void *right) {
  const struct lc_pair *a = *(const struct lc_pair *const *)left;
  const struct lc_pair *b = *(const struct lc_pair *const *)right;
  const int orders[] = {LC_COMPARE(a->never_ran, b->never_ran), LC_COMPARE(a->verdict, b->verdict),
                        LC_COMPARE(stake_of(b), stake_of(a))};
  for (size_t i = 0; i < LC_COUNT_OF(orders); i++)
    if (orders[i])
      return orders[i];
  return LC_COMPARE(a, b);
}

static void sort_pairs(struct lc_diff *diff, struct lc_arena *arena) {
  LC_ARRAY(const struct lc_pair *) order = {0};
  LC_EACH (pair, diff->pairs)
    LC_PUSH(arena, &order, pair);
  LC_SORT(order, compare_pairs);
  diff->pairs = (__typeof__(diff->pairs)){0};
  LC_EACH (pair, order)
    LC_PUSH(arena, &diff->pairs, **pair);
}

// Each loop with a verdict is scaled by its modelled ratio, and the rest of the run stays.
static double model_whole(const struct lc_triage *triage) {
  double lost = 0;
  LC_EACH (pair, triage->diff.pairs)
    if (pair->verdict != LC_VERDICT_UNKNOWN && !pair->judged_with &&
        !isnan(pair->ratio * pair->seconds_lost))
      lost += pair->seconds[LC_SIDE_BASE] * (pair->ratio - 1);
  return 1 + lost / triage->whole.seconds[LC_SIDE_BASE];
}

static struct lc_error *judge_loops(struct lc_triage *triage, const struct lc_duel *duel) {
  struct lc_arena *arena = triage->bench.arena;
  struct lc_diff_options options = triage->bench.setup->selection;
  LC_EACH_SIDE (side)
    options.commands[side] = triage->builds[side].command;
  options.measure = measure;
  options.context = &(struct evidence){duel, triage->basis};
  LC_TRY(lc_diff_results(&triage->builds[LC_SIDE_BASE].result, &triage->builds[LC_SIDE_NEW].result,
                         &options, arena, &triage->diff));
  if (!triage->diff.pairs.count && options.only.count) // a gate that looks at nothing always passes
    return lc_error_format("no loop is selected; --only takes a function, a file or FILE:LINE");
  LC_EACH (pair, triage->diff.pairs) {
    hold_to_times(triage, duel, pair);
    adopt_times(triage, duel, pair);
  }
  sort_pairs(&triage->diff, arena);
  if (triage->bench.samples)
    triage->modelled_ratio = model_whole(triage);
  triage->loop_times = LC_NEW(arena, struct lc_estimate, triage->diff.pairs.count);
  LC_EACH (pair, triage->diff.pairs)
    triage->loop_times[pair - triage->diff.pairs.items] =
        lc_duel_loop(duel, pair->new ? LC_SIDE_NEW : LC_SIDE_BASE, lc_pair_either(pair)).estimate;
  return NULL;
}

struct lc_error *lc_triage_run(struct lc_triage *triage, const struct lc_setup *setup,
                               struct lc_arena *arena, struct lc_notes *notes) {
  *triage = (struct lc_triage){.modelled_ratio = NAN, .outside.seconds_lost = NAN};
  LC_TRY(lc_bench_init(&triage->bench, setup, arena, notes));
  LC_TRY(prepare_builds(triage));
  struct lc_duel duel;
  LC_TRY(time_builds(triage, &duel));
  if (triage->bench.samples)
    triage->outside = find_outside(&duel, arena);
  LC_TRY(judge_loops(triage, &duel));
  return lc_triage_inquire(triage);
}

void lc_triage_deinit(struct lc_triage *triage) {
  LC_EACH_SIDE (side)
    lc_program_deinit(&triage->builds[side]);
  lc_bench_deinit(&triage->bench);
}

bool lc_triage_exceeds(const struct lc_triage *triage, double percent) {
  const struct lc_diff_options *selection = &triage->bench.setup->selection;
  bool is_selective = selection->only.count || selection->least_coverage;
  double limit = 1 + percent / 100;
  bool run_exceeds = triage->whole_verdict == LC_VERDICT_SLOWER && triage->whole.ratio > limit;
  if (run_exceeds && !is_selective && triage->basis != LC_BASIS_MODEL)
    return true;
  if (!run_exceeds && triage->basis == LC_BASIS_RUN_TIMES)
    return false;
  LC_EACH (pair, triage->diff.pairs) {
    double ratio = triage->basis == LC_BASIS_LOOP_TIMES ? pair->measured.ratio : pair->ratio;
    if (pair->verdict == LC_VERDICT_SLOWER && !pair->never_ran && ratio > limit &&
        (is_selective || !(pair->coverage < gated_coverage)))
      return true;
  }
  return false;
}
