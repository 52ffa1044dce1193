// Two real builds with made-up times: which loop is charged for what the samples show.
#include "triage/paired_verdict.h"
#include "unit.h"

#include "experiment/build/compile.h"

#include <stdio.h>
#include <unistd.h>

enum { ROUNDS = 6, OUTER = 4, INNER = 5, LOGS = 9, HELPED = 13 }; // the loops' lines

static const char source[] = "#include <math.h>\n"
                             "double a[9999]; volatile int n;\n"
                             "void nest(void) {\n"
                             "  for (int i = 0; i < n; i++)\n"
                             "    for (int j = 0; j < n; j++) a[i] += a[j];\n"
                             "}\n"
                             "double helper(double x) { return x * 3; }\n"
                             "void logs(void) {\n"
                             "  for (int i = 0; i < n; i++) a[i] = log(a[i]);\n"
                             "}\n"
                             "int main(void) {\n"
                             "  nest(), logs();\n"
                             "  for (int i = 0; i < n; i++) a[i] = helper(a[i]);\n"
                             "}\n";

static struct {
  char path[32];
  struct lc_arena arena;
  struct lc_notes notes;
  struct lc_workspace_options options;
  struct lc_toolchain toolchains[LC_SIDE_COUNT];
  struct lc_workspace workspace;
  struct lc_variant variants[LC_SIDE_COUNT];
} the = {.path = "/tmp/paired-XXXXXX.c",
         .options.no_profile = true,
         .toolchains = {{"base", .command = "gcc -O2 -lm"},
                        {"new", .command = "gcc -O2 -fno-inline -lm"}}};

static int build_both(void **state) {
  (void)state;
  int file = mkstemps(the.path, 2);
  assert_true(dprintf(file, "%s", source) > 0);
  close(file);
  LC_PUSH(&the.arena, &the.options.sources, the.path);
  lc_notes_init(&the.notes);
  assert_null(lc_workspace_init(&the.workspace, &the.options, the.toolchains, LC_SIDE_COUNT,
                                &the.arena, &the.notes));
  LC_EACH_SIDE (side) {
    struct lc_variant *variant = &the.variants[side];
    assert_null(lc_variant_build(variant, &the.workspace, lc_side_name(side), &the.toolchains[side],
                                 &(struct lc_build_change){0}));
    assert_null(lc_variant_analyse(variant, &the.notes));
  }
  return 0;
}

static int clean_up(void **state) {
  (void)state;
  LC_EACH_SIDE (side)
    lc_variant_deinit(&the.variants[side]);
  lc_workspace_deinit(&the.workspace);
  lc_notes_deinit(&the.notes);
  lc_arena_deinit(&the.arena);
  return unlink(the.path);
}

static int clear_runs(void **state) {
  (void)state;
  LC_EACH_SIDE (side) {
    struct lc_variant *variant = &the.variants[side];
    variant->runs.count = 0;
    for (int round = 0; round < ROUNDS; round++)
      LC_PUSH(&the.arena, &variant->runs,
              {.loop_seconds = LC_NEW(&the.arena, double, variant->attribution.nodes.count)});
  }
  return 0;
}

static void spend_in_loop(uint32_t line, double base, double new) {
  LC_EACH_SIDE (side) {
    const struct lc_variant *variant = &the.variants[side];
    LC_EACH (node, variant->attribution.nodes)
      LC_EACH (run, variant->runs)
        if (node->loop->at.line == line && node->loop->loops.count) {
          run->loop_seconds[node - variant->attribution.nodes.items] = side ? new : base;
          run->seconds += side ? new : base;
        }
  }
}

static void spend_outside(const char *name, bool is_module, double base, double new) {
  LC_EACH_SIDE (side)
    LC_EACH (run, the.variants[side].runs) {
      LC_PUSH(&the.arena, &run->overheads, {name, is_module, side ? new : base});
      run->seconds += side ? new : base;
    }
}

static struct lc_loop_timing timing_at(uint32_t line) {
  struct lc_paired_times times;
  lc_paired_times_init(&times, &the.variants[LC_SIDE_BASE], &the.variants[LC_SIDE_NEW], &the.arena);
  LC_EACH (node, the.variants[LC_SIDE_NEW].attribution.nodes)
    if (node->loop->at.line == line && node->loop->loops.count)
      return lc_time_group_timing(&times, lc_paired_times_group(&times, LC_SIDE_NEW, node->loop));
  fail();
  return lc_untimed_loop;
}

static void skid_is_not_blamed(void **state) {
  (void)state;
  spend_in_loop(INNER, 1, 5);
  spend_in_loop(OUTER, 0.03, 0.3);
  assert_int_equal(timing_at(INNER).verdict, LC_VERDICT_SLOWER);
  assert_float_equal(timing_at(INNER).estimate.ratio, 5, 1e-6);
  assert_int_equal(timing_at(OUTER).verdict, LC_VERDICT_UNKNOWN);
}

static void time_that_only_moved_is_not_blamed(void **state) {
  (void)state;
  spend_in_loop(INNER, 1, 1.4);
  spend_in_loop(OUTER, 1, 0.6);
  assert_int_equal(timing_at(INNER).verdict, LC_VERDICT_UNKNOWN);
  assert_int_equal(timing_at(OUTER).verdict, LC_VERDICT_UNKNOWN);
}

static void a_loop_pays_for_a_call_that_the_other_build_inlined(void **state) {
  (void)state;
  spend_in_loop(HELPED, 1, 1);
  spend_outside("helper", false, 0, 2);
  assert_float_equal(timing_at(HELPED).estimate.ratio, 3, 1e-6);
}

static void a_common_callee_outweighs_its_caller(void **state) {
  (void)state;
  spend_in_loop(LOGS, 0.002, 0.03);
  spend_outside("libm.so.6", true, 1, 1);
  assert_int_equal(timing_at(LOGS).verdict, LC_VERDICT_SAME);
  assert_float_equal(timing_at(LOGS).estimate.ratio, 1.03 / 1.002, 1e-6);
}

static void a_loss_in_a_library_is_not_the_callers(void **state) {
  (void)state;
  spend_in_loop(LOGS, 0.1, 0.1);
  spend_outside("libm.so.6", true, 1, 3);
  assert_int_equal(timing_at(LOGS).verdict, LC_VERDICT_SAME);
  struct lc_paired_times times;
  lc_paired_times_init(&times, &the.variants[LC_SIDE_BASE], &the.variants[LC_SIDE_NEW], &the.arena);
  struct lc_outside outside = lc_paired_times_outside(&times, &the.arena);
  assert_true(outside.is_slower);
  assert_float_equal(outside.seconds_lost, 2, 1e-6);
  assert_int_equal(outside.overheads.count, 1);
  assert_string_equal(outside.overheads.items[0].name, "libm.so.6");
}

static void a_few_samples_say_nothing(void **state) {
  (void)state;
  spend_in_loop(INNER, 0.001, 0.005);
  assert_int_equal(timing_at(INNER).verdict, LC_VERDICT_UNKNOWN);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup(skid_is_not_blamed, clear_runs),
      cmocka_unit_test_setup(time_that_only_moved_is_not_blamed, clear_runs),
      cmocka_unit_test_setup(a_loop_pays_for_a_call_that_the_other_build_inlined, clear_runs),
      cmocka_unit_test_setup(a_common_callee_outweighs_its_caller, clear_runs),
      cmocka_unit_test_setup(a_loss_in_a_library_is_not_the_callers, clear_runs),
      cmocka_unit_test_setup(a_few_samples_say_nothing, clear_runs),
  };
  return cmocka_run_group_tests(tests, build_both, clean_up);
}
