// The steps of a triage: build, study, time, judge and inquire.
#include "triage/triage.h"

#include "base/text.h"
#include "experiment/build/provenance.h"
#include "experiment/timing/timing_rounds.h"

#include <math.h>

enum { USUAL_ROUNDS = 6, MAX_ROUNDS = 40, MODEL_ROUNDS = 4 };

static const double race_seconds = 20;
static const double brief_run = 0.02; // seconds

static struct lc_error *prepare_builds(struct lc_triage *triage) {
  struct lc_workspace *workspace = &triage->workspace;
  LC_EACH_SIDE (side) {
    lc_workspace_tell(workspace, "building %s: %s", lc_side_name(side),
                      workspace->setup->commands[side]);
    LC_TRY(lc_variant_build(&triage->builds[side], workspace, lc_side_name(side), side,
                            &(struct lc_variant_change){0}));
  }
  LC_EACH_SIDE (side) {
    lc_workspace_tell(workspace, "running %s", lc_side_name(side));
    LC_TRY(lc_variant_profile(&triage->builds[side], workspace, workspace->notes));
  }
  const struct lc_variant *base = &triage->builds[LC_SIDE_BASE],
                          *new = &triage->builds[LC_SIDE_NEW];
  if (base->tree)
    LC_TRY(lc_provenance_check(triage->builds, workspace));
  LC_TRY(lc_variants_are_alike(base, new, &triage->has_same_code));
  if (triage->has_same_code && base->tree && !lc_text_equal(base->command, new->command))
    lc_notes_add(workspace->notes, "both builds have the same code; see that --build uses $CC and "
                                   "$CFLAGS, and rebuilds all");
  if (workspace->samples && !(base->module.profiled && base->module.profiled->sample_count) &&
      base->profile.seconds > brief_run)
    lc_notes_add(workspace->notes,
                 "the run spends no time in %s; name the file that does with --module",
                 lc_path_name(base->path));
  triage->host_cpu = lc_cpu_host_name(new->module.cpu->arch, workspace->arena);
  bool is_foreign =
      workspace->setup->analysis.cpu && !lc_text_equal(new->module.cpu->name, triage->host_cpu);
  triage->basis = is_foreign || workspace->setup->by_model ? LC_BASIS_MODEL
                  : workspace->samples                     ? LC_BASIS_LOOP_TIMES
                                                           : LC_BASIS_RUN_TIMES;
  return NULL;
}

static bool is_settled(void *context) {
  LC_SCRATCH(scratch);
  const struct lc_triage *triage = context;
  struct lc_paired_times times;
  lc_paired_times_init(&times, &triage->builds[LC_SIDE_BASE], &triage->builds[LC_SIDE_NEW],
                       &scratch);
  return lc_paired_times_is_settled(&times);
}

static struct lc_error *time_builds(struct lc_triage *triage, struct lc_paired_times *times) {
  struct lc_variant *builds[] = {&triage->builds[LC_SIDE_BASE], &triage->builds[LC_SIDE_NEW]};
  struct lc_timing_rounds race = {builds,       LC_SIDE_COUNT, USUAL_ROUNDS, MAX_ROUNDS,
                                  race_seconds, is_settled,    triage};
  if (triage->basis == LC_BASIS_MODEL) // the times decide nothing
    race.usual_rounds = race.max_rounds = MODEL_ROUNDS;
  lc_workspace_tell(&triage->workspace, "timing both in turns");
  LC_TRY(lc_timing_rounds_run(&race, &triage->workspace));
  lc_paired_times_init(times, builds[LC_SIDE_BASE], builds[LC_SIDE_NEW], triage->workspace.arena);
  triage->rounds = times->rounds;
  triage->whole = lc_paired_times_whole(times);
  triage->wall = lc_paired_times_wall(times);
  triage->whole_verdict = lc_estimate_verdict(&triage->whole);
  triage->output = lc_program_outputs_compare(&builds[LC_SIDE_BASE]->program_output,
                                              &builds[LC_SIDE_NEW]->program_output);
  if (fmax(triage->whole.seconds[LC_SIDE_BASE], triage->whole.seconds[LC_SIDE_NEW]) < brief_run)
    lc_notes_add(triage->workspace.notes,
                 "a run takes under %.0f ms, which is mostly start-up; give it more work",
                 brief_run * 1e3);
  return NULL;
}

struct lc_error *lc_triage_run(struct lc_triage *triage, const struct lc_setup *setup,
                               struct lc_arena *arena, struct lc_notes *notes) {
  *triage = (struct lc_triage){.modelled_ratio = NAN, .outside.seconds_lost = NAN};
  LC_TRY(lc_workspace_init(&triage->workspace, setup, arena, notes));
  LC_TRY(prepare_builds(triage));
  struct lc_paired_times times;
  LC_TRY(time_builds(triage, &times));
  if (triage->workspace.samples)
    triage->outside = lc_paired_times_outside(&times, arena);
  LC_TRY(lc_triage_judge(triage, &times));
  return lc_triage_search(triage);
}

void lc_triage_deinit(struct lc_triage *triage) {
  LC_EACH_SIDE (side)
    lc_variant_deinit(&triage->builds[side]);
  lc_workspace_deinit(&triage->workspace);
}
