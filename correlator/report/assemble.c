// Opens the modules that have samples, then runs the steps. A runtime library is only asked for the
// names of its functions.
#include "report/assemble.h"

#include "report/steps.h"

enum { DETAILED_LOOPS = 100 };

// Percentages of the run from which a module's loops are worth finding.
static const double min_user_coverage = 0.1, min_library_coverage = 5;

static struct lc_error *list_modules(struct lc_report *report, const struct lc_strings *moved) {
  const struct lc_profile *profile = report->profile;
  LC_EACH (profiled, profile->modules)
    LC_PUSH(&report->arena, &report->modules,
            {profiled, profiled->path, lc_module_category(profiled->path),
             .coverage = lc_report_coverage(report, profiled->seconds)});
  LC_EACH (path, *moved) {
    const struct lc_profile_module *profiled = NULL;
    LC_TRY(lc_profile_find_module(profile, *path, &profiled));
    if (!profiled)
      return lc_error_format("the profile has no samples in %s; name a module that ran", *path);
    struct lc_report_module *module = &report->modules.items[profiled - profile->modules.items];
    module->path = *path;
    module->category = LC_CATEGORY_USER;
  }
  return NULL;
}

static bool is_worth_analysing(const struct lc_report_module *module) {
  return (module->category == LC_CATEGORY_USER && module->coverage >= min_user_coverage) ||
         (module->category == LC_CATEGORY_LIBRARY && module->coverage >= min_library_coverage);
}

static struct lc_error *open_module(struct lc_report *report, struct lc_report_module *module,
                                    const struct lc_module_options *options,
                                    struct lc_notes *notes) {
  if (module->path == module->profiled->path)
    LC_TRY(lc_profile_check_module(module->profiled));
  if (!is_worth_analysing(module))
    return lc_image_open(module->path, &options->image, notes, &module->image);

  struct lc_module *analysed = LC_NEW(&report->arena, struct lc_module, 1);
  struct lc_error *error = lc_module_init(analysed, module->path, options, notes);
  if (error) {
    lc_module_deinit(analysed);
    return error;
  }
  module->analysed = analysed;
  module->image = analysed->image;
  if (!report->program)
    report->program = analysed;
  return NULL;
}

static struct lc_error *suggest_module_option(struct lc_error *cause) {
  struct lc_error *error =
      lc_error_format("%s, or name the file that ran with --module", cause->message);
  lc_error_destroy(cause);
  return error;
}

static bool has_changed(const struct lc_report_module *module) {
  struct lc_error *error = lc_profile_check_build(module->profiled, module->path);
  lc_error_destroy(error);
  return error;
}

// The report can do without any module but the user's hottest.
static struct lc_error *open_modules(struct lc_report *report,
                                     const struct lc_module_options *options, bool skips_changed,
                                     struct lc_notes *notes) {
  LC_EACH (module, report->modules) {
    bool is_file = module->profiled->path[0] != '[' && module->profiled->samples.count &&
                   !(skips_changed && has_changed(module));
    struct lc_error *error = is_file ? open_module(report, module, options, notes) : NULL;
    if (error && !report->program && module->category == LC_CATEGORY_USER &&
        is_worth_analysing(module))
      return module->path == module->profiled->path ? suggest_module_option(error) : error;
    if (module->coverage >= min_user_coverage)
      lc_notes_absorb(notes, error);
    else
      lc_error_destroy(error);
    lc_report_add_functions(report, module);
  }
  return NULL;
}

static int compare_functions(const void *left, const void *right) {
  const struct lc_report_function *a = *(struct lc_report_function *const *)left;
  const struct lc_report_function *b = *(struct lc_report_function *const *)right;
  if (a->seconds != b->seconds)
    return LC_COMPARE(b->seconds, a->seconds);
  return a->module != b->module ? LC_COMPARE(a->module, b->module) : LC_COMPARE(a->entry, b->entry);
}

static struct lc_error *add_times(struct lc_report *report, const struct lc_module_options *options,
                                  const struct lc_strings *moved, bool skips_changed,
                                  size_t detailed_loops, struct lc_notes *notes) {
  *report = (struct lc_report){.profile = options->profile};
  if (!(report->profile->seconds > 0))
    return lc_error_format("the profile has no samples; record a run that computes for longer");
  LC_TRY(list_modules(report, moved));
  LC_TRY(open_modules(report, options, skips_changed, notes));
  LC_SORT(report->functions, compare_functions);
  LC_TRY(lc_report_add_loops(report, detailed_loops));
  lc_report_add_accounts(report);
  LC_TRY(lc_report_add_balance(report));
  lc_report_add_totals(report);
  return NULL;
}

static void add_advice(struct lc_report *report) {
  lc_report_add_roofline(report);
  lc_report_add_potentials(report);
  lc_report_add_actions(report);
  lc_report_add_checks(report);
}

struct lc_error *lc_report_init(struct lc_report *report, const struct lc_module_options *options,
                                const struct lc_strings *moved, struct lc_notes *notes) {
  LC_TRY(add_times(report, options, moved, false, DETAILED_LOOPS, notes));
  add_advice(report);
  return NULL;
}

struct lc_error *lc_report_init_as_is(struct lc_report *report,
                                      const struct lc_module_options *options,
                                      const struct lc_strings *moved, bool only_times,
                                      struct lc_notes *notes) {
  LC_TRY(add_times(report, options, moved, true, only_times ? 0 : DETAILED_LOOPS, notes));
  if (!only_times)
    add_advice(report);
  return NULL;
}

void lc_report_deinit(struct lc_report *report) {
  LC_EACH (module, report->modules) {
    lc_result_deinit(&module->summary);
    lc_result_deinit(&module->detail);
    if (module->analysed)
      lc_module_deinit(module->analysed);
    else
      lc_image_close(module->image);
  }
  lc_arena_deinit(&report->arena);
}
