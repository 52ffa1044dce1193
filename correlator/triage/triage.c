// The steps of a triage: build, study, time, judge and inquire.
#include "triage/triage.h"

#include "base/text.h"
#include "experiment/build/provenance.h"
#include "experiment/timing/timing_rounds.h"

#include <math.h>

enum { USUAL_ROUNDS = 6, MOST_ROUNDS = 40, MODEL_ROUNDS = 4 };

static const double race_seconds = 20;
static const double brief_run = 0.02; // seconds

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
  if (base->tree)
    LC_TRY(lc_provenance_check(triage->builds, bench));
  LC_TRY(lc_programs_are_alike(base, new, &triage->has_same_code));
  if (triage->has_same_code && base->tree && !lc_text_equal(base->command, new->command))
    lc_notes_add(bench->notes, "both builds have the same code; see that --build uses $CC and "
                               "$CFLAGS, and rebuilds all");
  if (bench->samples && !(base->module.profiled && base->module.profiled->sample_count) &&
      base->profile.seconds > brief_run)
    lc_notes_add(bench->notes,
                 "the run spends no time in %s; name the file that does with --module",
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

struct lc_error *lc_triage_run(struct lc_triage *triage, const struct lc_setup *setup,
                               struct lc_arena *arena, struct lc_notes *notes) {
  *triage = (struct lc_triage){.modelled_ratio = NAN, .outside.seconds_lost = NAN};
  LC_TRY(lc_bench_init(&triage->bench, setup, arena, notes));
  LC_TRY(prepare_builds(triage));
  struct lc_duel duel;
  LC_TRY(time_builds(triage, &duel));
  if (triage->bench.samples)
    triage->outside = lc_duel_outside(&duel, arena);
  LC_TRY(lc_triage_judge(triage, &duel));
  return lc_triage_inquire(triage);
}

void lc_triage_deinit(struct lc_triage *triage) {
  LC_EACH_SIDE (side)
    lc_program_deinit(&triage->builds[side]);
  lc_bench_deinit(&triage->bench);
}
