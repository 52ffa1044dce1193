// Whether the experiment can be trusted, and whether the program is one that loop tuning can help.
// Most checks hold one percentage against a limit.
#include "advice/recipe.h"
#include "base/text.h"
#include "report/steps.h"

#include <math.h>

enum { MIN_SAMPLES = 2500 }; // then a coverage is within 2 points, 19 times in 20

// If one of these fails, every figure of the report may mislead.
static const char grave_checks[] =
    "sample_count exit_status lost_samples unknown_code optimization";

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
struct limit {
  const char *key;
  double percent; // NaN if it is not known
  double min, max;
  const char *finding; // follows the percentage
  const char *advice;
  const char *if_unknown; // NULL to leave the check out then
};

static void add_check(struct lc_report *report, const char *key, enum lc_tristate passed,
                      const char *finding, const char *advice) {
  LC_PUSH(&report->arena, &report->checks,
          {key, false, passed, finding, passed == LC_YES ? NULL : advice,
           passed == LC_NO && lc_text_matches(key, grave_checks)});
}

static void add_limits(struct lc_report *report, const struct limit *limits, size_t count) {
  for (const struct limit *limit = limits; limit < limits + count; limit++) {
    double percent = fmin(limit->percent, 100);
    if (!isnan(limit->percent))
      add_check(report, limit->key, lc_tristate_of(percent >= limit->min && percent <= limit->max),
                lc_arena_printf(&report->arena, "%.1f%% %s", percent, limit->finding),
                limit->advice);
    else if (limit->if_unknown)
      add_check(report, limit->key, LC_UNKNOWN, limit->if_unknown, NULL);
  }
}

static void check_run(struct lc_report *report) {
  const struct lc_profile *profile = report->profile;
  struct lc_arena *arena = &report->arena;
  double samples = (double)profile->sample_count;
  add_check(report, "sample_count", lc_tristate_of(samples >= MIN_SAMPLES),
            lc_arena_printf(arena, "With %.0f samples, a share may be off by %.1f%% of the run",
                            samples, fmin(100, 98 / sqrt(samples))),
            "Record a longer run.");
  add_check(report, "exit_status", lc_tristate_of(!profile->exit_status),
            lc_arena_printf(arena, "The program ended with status %d", profile->exit_status),
            "The profile may hold only a part of the run.");
  add_check(report, "trip_counts", lc_tristate_of(profile->has_trip_counts),
            profile->has_trip_counts ? "Trip counts and paths were measured"
                                     : "The profile has no trip counts",
            "Gains assume long loops, and few loops have an account; `loopcorr record` sees both.");
  if (!report->program)
    return;
  const struct lc_cpu *cpu = report->program->cpu;
  bool has_model = cpu->evidence != LC_EVIDENCE_LLVM;
  add_check(report, "cpu_model", lc_tristate_of(has_model),
            lc_arena_printf(arena, "Cycles for %s come from %s", cpu->name,
                            has_model ? "a model file" : "LLVM's tables alone"),
            "`loopcorr calibrate` measures that CPU and writes a model file.");
}

// The user's time in functions of which something is known to be true, and false.
struct tally {
  double seconds[LC_YES + 1];
  const struct lc_producer *first_failing; // of the hottest function of which it is false, or NULL
};

static void tally_add(struct tally *tally, enum lc_tristate is_so,
                      const struct lc_report_function *function) {
  tally->seconds[is_so] += function->seconds;
  if (is_so == LC_NO && !tally->first_failing)
    tally->first_failing = &function->build.producer;
}

// `sentence`, and the flags that do it for the first compiler that failed, if any are known.
static const char *with_flags(struct lc_report *report, const char *sentence, struct tally tally,
                              enum lc_request request, const char *argument) {
  const char *flags = NULL;
  if (tally.first_failing && report->program) {
    struct lc_build_info build = {.producer = *tally.first_failing,
                                  .arch = report->program->cpu->arch};
    flags = lc_spell(&build, request, argument, &report->arena).flags;
  }
  if (!flags)
    return lc_arena_printf(&report->arena, "%s.", sentence);
  return lc_arena_printf(&report->arena, "%s: `%s`.", sentence, flags);
}

static double percent_true(struct tally tally) {
  double known = tally.seconds[LC_YES] + tally.seconds[LC_NO];
  return known > tally.seconds[LC_UNKNOWN] ? 100 * tally.seconds[LC_YES] / known : NAN;
}

static void check_builds(struct lc_report *report) {
  struct tally debug = {0}, decisions = {0}, optimized = {0}, specialized = {0}, framed = {0};
  bool has_clang = false;
  LC_EACH (place, report->functions) {
    const struct lc_build_facts *build = &(*place)->build;
    if ((*place)->category != LC_CATEGORY_USER)
      continue;
    bool can_record = !build->compiler || lc_producer_takes_known_flags(&build->producer);
    has_clang |= build->producer.family == LC_COMPILER_CLANG;
    tally_add(&debug, lc_tristate_of(build->compiler), *place);
    tally_add(&decisions, can_record ? lc_tristate_of(build->has_decisions) : LC_UNKNOWN, *place);
    tally_add(&optimized, build->is_optimized, *place);
    tally_add(&specialized, build->is_specialized, *place);
    tally_add(&framed, build->keeps_frame_pointer, *place);
  }
  // Call chains matter only for finding who calls the libraries.
  bool needs_chains = report->categories[LC_CATEGORY_USER] < 80 && report->profile->has_call_chains;
  const struct limit limits[] = {
      {"debug_info", percent_true(debug), 90, 100, "of the user code's time has debug info",
       "Compile with debug info (in clang and GCC, `-g`), which does not change the code."},
      {"decisions", percent_true(decisions), 90, 100,
       "of the user code's time has the optimizer's decisions on record",
       decisions.first_failing && decisions.first_failing->name
           ? "`loopcorr cflags` prints the flags that record them."
           : "clang and GCC can record them, in a build with debug info."},
      {"optimization", percent_true(optimized), 90, 100,
       "of the user code's time is in code compiled with -O2 or higher",
       with_flags(report, "Optimize for speed before tuning anything", optimized, LC_REQUEST_LEVEL,
                  "3"),
       has_clang
           ? "The optimization level is not on record; clang needs `-grecord-command-line` for that"
           : "The optimization level is not on record"},
      {"target_cpu", percent_true(specialized), 90, 100,
       "of the user code's time is in code compiled for a specific CPU",
       with_flags(report, "A build for the CPU that runs it may use wider vectors and FMA",
                  specialized, LC_REQUEST_HOST_CPU, NULL),
       "The CPU that it was compiled for is not on record"},
      {"frame_pointers", needs_chains ? percent_true(framed) : NAN, 90, 100,
       "of the user code's time has frame pointers",
       with_flags(report, "With frame pointers, more time in libraries is traced to its callers",
                  framed, LC_REQUEST_FRAME_POINTER, NULL)},
  };
  add_limits(report, limits, LC_COUNT_OF(limits));
}

static void check_samples(struct lc_report *report) {
  double lost = (double)report->profile->lost_samples, unreadable = 0;
  LC_EACH (module, report->modules)
    if (!module->image && module->category != LC_CATEGORY_SYSTEM)
      unreadable += module->coverage;
  const struct limit limits[] = {
      {"lost_samples", 100 * lost / (lost + (double)report->profile->sample_count), 0, 1,
       "of the samples were lost", "Sample less often, or on a machine that is less busy."},
      {"unknown_code", unreadable, 0, 20, "of the time is in code that cannot be read",
       "It was generated at run time, or its file has changed; `--module` names a moved one."},
      {"measured_speed",
       report->profile->has_trip_counts ? 100 * report->measured_coverage / report->loop_coverage
                                        : NAN,
       50, 100, "of the loops' time has a measured speed",
       "Record a longer run, or with `--thorough`."},
      {"shared_core", 100 * report->shared_time, 0, 10,
       "of the loops' time, another hardware thread ran on the same core",
       "Times are longer than on a core of its own, and vary with that thread's work."},
      {"explained_time", 100 * report->explained_share, 70, 100,
       "of the time of loops with a measured speed is explained by the model",
       "Modelled gains are in doubt. `loopcorr calibrate` measures this host's caches and memory."},
  };
  add_limits(report, limits, LC_COUNT_OF(limits));
}

static void check_code(struct lc_report *report) {
  const struct lc_balance *balance = &report->balance;
  double blas[3] = {0}; // the coverage of each level
  LC_EACH (function, report->functions)
    if ((*function)->category == LC_CATEGORY_BLAS && (*function)->symbol)
      blas[lc_blas_level((*function)->symbol)] += (*function)->coverage;
  double hottest = report->hot_loops.count ? report->hot_loops.items[0].profile.coverage : 0;
  const struct limit limits[] = {
      {"loop_time", report->loop_coverage, 30, 100, "of the time is in loops",
       "Tuning loops will gain little; start from the functions and categories."},
      {"innermost_time", report->innermost_coverage, 15, 100, "of the time is in innermost loops",
       "Vectorizing and unrolling will gain little."},
      {"outer_time", fmax(0, report->loop_coverage - report->innermost_coverage), 0,
       report->innermost_coverage + 1e-9, "of the time is in outer loops",
       "The inner loops are probably short: collapse or interchange them, or unroll them fully."},
      {"hot_spot", hottest, 4, 100, "of the time is in the hottest loop",
       "The profile is flat, so flags and data layout will pay more than edits to single loops."},
      {"tail_time", report->tail_coverage, 0, 10, "of the time is in peel and tail loops",
       "The main loops take too many iterations at a time for these trip counts."},
      {"fallback_time", report->fallback_coverage, 0, 5, "of the time is in fallback loops",
       "Run-time checks fail, so the optimized loops are passed over."},
      {"waiting_time", report->waiting_coverage, 0, 30,
       "of the time is in loops that are limited by memory or by mispredictions",
       "Memory and branches matter more here than the instructions do."},

      {"activity", balance->activity, 90, 100, "of the wall time, the working threads ran",
       "They sleep, wait for input and output, or share their cores."},
      {"affinity", balance->affinity, 90, 100,
       "of the samples found their thread on the CPU where it was before",
       "Threads that move lose their caches: pin them, as with `OMP_PROC_BIND=true` or the "
       "launcher's binding."},
      {"idle_threads",
       balance->team_size > 1 ? 100 * (1 - balance->mean_work / balance->max_seconds) : NAN, 0, 10,
       "of the threads' time goes to waiting for each other, or to the runtimes",
       "See the load balance."},
      {"serial_time", balance->serial_share, 0, 10,
       "of the busiest thread's time is in functions that at most half of the threads run",
       "Parallelize those: the table of functions counts their threads."},

      {"blas1_time", blas[1], 0, 10, "of the time is in level 1 BLAS",
       "Written as loops, these could be fused with their neighbours."},
      {"blas2_time", blas[2], 0, 10, "of the time is in level 2 BLAS",
       "These reuse no data: gather the vectors into a matrix for level 3."},
      {"math_time", report->categories[LC_CATEGORY_MATH], 0, 10, "of the time is in math functions",
       "Hoist the calls, or let the compiler call a vector math library."},
  };
  size_t first = report->checks.count;
  add_limits(report, limits, LC_COUNT_OF(limits));
  for (size_t at = first; at < report->checks.count; at++)
    report->checks.items[at].is_about_code = true;
}

void lc_report_add_checks(struct lc_report *report) {
  check_run(report);
  check_samples(report);
  check_builds(report);
  check_code(report);
}
