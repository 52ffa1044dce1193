// Two real builds with made-up times, which depend on where a layout puts the loop.
#include "triage/placement.h"
#include "unit.h"

#include "base/text.h"
#include "experiment/experiment.h"
#include "triage/gate.h"
#include "triage/verdicts.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { ROUNDS = 6, MOVED = 7, CHANGED = 10, CALLING = 13 }; // the loops' lines

static const char source[] = "volatile int n; int a[999];\n"
                             "#ifdef NEW\n"
                             "void before(void) { n = 1; }\n"
                             "#endif\n"
                             "__attribute__((noipa)) int step(int x) { return x STEP 3; }\n"
                             "void moved(void) {\n"
                             "  for (int i = 0; i < n; i++) a[i] += i;\n"
                             "}\n"
                             "void changed(void) {\n"
                             "  for (int i = 0; i < n; i++) a[i] = a[i] STEP 3;\n"
                             "}\n"
                             "int main(void) {\n"
                             "  for (int i = 0; i < n; i++) a[i] = step(i);\n"
                             "}\n";

static struct {
  char path[32];
  struct lc_arena arena;
  struct lc_notes notes;
  struct lc_triage triage;
} the = {.path = "/tmp/placement-XXXXXX.c",
         .triage.options = {.workspace = {.no_profile = true, .analysis.cpu = "znver3"},
                            .toolchains = {{"base", .command = "gcc -O2 -DSTEP=^"},
                                           {"new", .command = "gcc -O2 -DSTEP=+ -DNEW"}}}};
static struct lc_triage *const triage = &the.triage;

static int build_both(void **state) {
  (void)state;
  int file = mkstemps(the.path, 2);
  assert_true(dprintf(file, "%s", source) > 0);
  close(file);
  struct lc_triage_options *options = &triage->options;
  LC_PUSH(&the.arena, &options->workspace.sources, the.path);
  lc_notes_init(&the.notes);
  assert_null(lc_workspace_init(&triage->workspace, &options->workspace, options->toolchains,
                                LC_SIDE_COUNT, &the.arena, &the.notes));
  LC_EACH_SIDE (side) {
    assert_null(lc_variant_build(&triage->variants[side], &triage->workspace, lc_side_name(side),
                                 &options->toolchains[side], &(struct lc_build_change){0}));
    assert_null(lc_variant_analyse(&triage->variants[side], &the.notes));
  }
  return 0;
}

static int clean_up(void **state) {
  (void)state;
  LC_EACH_SIDE (side)
    lc_variant_deinit(&triage->variants[side]);
  lc_workspace_deinit(&triage->workspace);
  lc_notes_deinit(&the.notes);
  lc_arena_deinit(&the.arena);
  return unlink(the.path);
}

// The whole run is in one loop, which takes these seconds at each offset; as built, at the first.
static const struct lc_pair *judge(uint32_t line, struct lc_timing_design design,
                                   const double seconds[LC_SIDE_COUNT][LC_OFFSETS]) {
  struct lc_variant *variants = triage->variants;
  LC_EACH_SIDE (side) {
    struct lc_variant *variant = &variants[side];
    variant->design = design;
    variant->runs.count = 0;
    for (int round = 0; round < (design.varies_layout ? LC_LAYOUTS : ROUNDS); round++) {
      struct lc_timed_run run = {seconds[side][design.varies_layout ? round % LC_OFFSETS : 0],
                                 .loop_seconds =
                                     LC_NEW(&the.arena, double, variant->attribution.nodes.count)};
      LC_EACH (node, variant->attribution.nodes)
        if (node->loop->at.line == line)
          run.loop_seconds[node - variant->attribution.nodes.items] = run.seconds;
      LC_PUSH(&the.arena, &variant->runs, run);
    }
  }
  triage->placement = (struct lc_placement){0};
  triage->whole = lc_variants_ratio(&variants[LC_SIDE_BASE], &variants[LC_SIDE_NEW], LC_CPU_TIME);
  triage->whole_verdict = lc_estimate_verdict(&triage->whole);
  struct lc_paired_times times;
  lc_paired_times_init(&times, &variants[LC_SIDE_BASE], &variants[LC_SIDE_NEW], &the.arena);
  assert_null(lc_triage_set_verdicts(triage, &times));
  assert_int_equal(triage->diff.pairs.items->new->at.line, line);
  return triage->diff.pairs.items;
}

static bool is_in_question(uint32_t line, double ratio) {
  judge(line, (struct lc_timing_design){0}, (const double[][LC_OFFSETS]){{1}, {ratio}});
  return lc_placement_is_in_question(triage);
}

static void small_losses_and_unchanged_loops_are_in_question(void **state) {
  (void)state;
  assert_true(is_in_question(MOVED, 1.5));
  assert_true(is_in_question(MOVED, 0.7));
  assert_true(is_in_question(CHANGED, 1.1));
  assert_false(is_in_question(MOVED, 1.03));
  assert_false(is_in_question(MOVED, 8));
  assert_false(is_in_question(CHANGED, 1.5));
  assert_false(is_in_question(CALLING, 1.5));
}

static const struct lc_pair *judge_over_layouts(double threshold, double ratio_as_built,
                                                const double seconds[LC_SIDE_COUNT][LC_OFFSETS]) {
  struct lc_timing_design design = {.threshold = threshold};
  judge(MOVED, design, (const double[][LC_OFFSETS]){{1}, {ratio_as_built}});
  struct lc_triage as_built = *triage;
  design.varies_layout = true;
  const struct lc_pair *pair = judge(MOVED, design, seconds);
  lc_placement_explain(triage, &as_built);
  return pair;
}

static void a_gap_that_moves_with_the_offset_is_alignment(void **state) {
  (void)state;
  const struct lc_pair *pair =
      judge_over_layouts(5, 1.5, (const double[][LC_OFFSETS]){{1, 1, 1.5, 1}, {1.5, 1, 1, 1}});
  assert_int_equal(pair->verdict, LC_VERDICT_SAME);
  assert_int_equal(pair->causes.count, 1);
  assert_string_equal(pair->causes.items->name, "alignment");
  assert_true(triage->placement.whole.is_cause);
  assert_false(lc_triage_exceeds(triage, 5));
}

static void a_gap_that_does_not_recur_was_chance(void **state) {
  (void)state;
  const struct lc_pair *pair =
      judge_over_layouts(5, 1.5, (const double[][LC_OFFSETS]){{1, 1, 1, 1}, {1, 1, 1, 1}});
  assert_int_equal(pair->verdict, LC_VERDICT_SAME);
  assert_int_equal(pair->causes.count, 0);
  assert_false(triage->placement.whole.is_cause);
}

// As built, luck hides it.
static void a_small_loss_at_every_offset_is_slower(void **state) {
  (void)state;
  const struct lc_pair *pair = judge_over_layouts(
      2, 0.8, (const double[][LC_OFFSETS]){{1.25, 1, 1, 1}, {1.02, 1.275, 1.02, 1.02}});
  assert_int_equal(pair->verdict, LC_VERDICT_SLOWER);
  assert_float_equal(pair->measured.ratio, 1.02, 1e-6);
  assert_false(triage->placement.loops->is_cause);
  assert_true(lc_placement_matters_to_trials(triage));
}

static void without_layouts_an_unchanged_loop_is_unknown(void **state) {
  (void)state;
  assert_true(is_in_question(MOVED, 1.5));
  lc_placement_cast_doubt(triage);
  assert_int_equal(triage->diff.pairs.items->verdict, LC_VERDICT_UNKNOWN);
  assert_int_equal(triage->whole_verdict, LC_VERDICT_UNKNOWN);
  assert_true(lc_triage_exceeds(triage, 5)); // it may run for more iterations
  assert_true(is_in_question(CHANGED, 1.1));
  lc_placement_cast_doubt(triage);
  assert_true(lc_triage_exceeds(triage, 5));
}

static uint64_t start_of(const struct lc_image *image, const char *symbol) {
  LC_EACH (function, *lc_image_functions(image))
    if (lc_text_equal(function->symbol, symbol))
      return function->parts.items->start;
  fail();
  return 0;
}

static void samples_lead_back_to_the_variant(void **state) {
  (void)state;
  struct lc_variant *variant = &triage->variants[LC_SIDE_NEW];
  assert_null(lc_variant_lay_out(variant, INFINITY));
  uint64_t original = start_of(variant->module.image, "changed");
  for (const struct lc_layout *layout = variant->layouts; layout < variant->layouts + LC_LAYOUTS;
       layout++) {
    struct lc_image *image;
    assert_null(lc_image_open(layout->path, &(struct lc_image_options){0}, &the.notes, &image));
    uint64_t moved = start_of(image, "changed");
    lc_image_close(image);
    assert_int_not_equal(moved, original);
    assert_int_equal(lc_layout_original(layout, moved), original);
    assert_int_equal(lc_layout_original(layout, moved + 9), original + 9);
    assert_int_equal(lc_layout_original(layout, 1), 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_losses_and_unchanged_loops_are_in_question),
      cmocka_unit_test(a_gap_that_moves_with_the_offset_is_alignment),
      cmocka_unit_test(a_gap_that_does_not_recur_was_chance),
      cmocka_unit_test(a_small_loss_at_every_offset_is_slower),
      cmocka_unit_test(without_layouts_an_unchanged_loop_is_unknown),
      cmocka_unit_test(samples_lead_back_to_the_variant),
  };
  return cmocka_run_group_tests(tests, build_both, clean_up);
}
