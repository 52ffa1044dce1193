// loopcorr diff BASE NEW
#include "base/text.h"
#include "cli/diff_builds.h"
#include "cli/formats.h"
#include "render/diff/output.h"

#include <math.h>

struct arguments {
  struct lc_module_arguments module;
  struct lc_diff_options selection;
  double fail_over; // NaN without the option
  struct lc_formats formats;
  bool shows_all;
};

static struct lc_error *check_coverage(const struct lc_diff_builds *builds,
                                       const struct arguments *arguments) {
  bool is_known = arguments->module.profile_paths.count;
  LC_EACH (loop, builds->results[LC_SIDE_BASE].source_loops)
    is_known |= (*loop)->profile.is_present;
  if (!is_known && arguments->selection.min_coverage)
    return lc_error_format("--min-coverage needs a profile; add --profile");
  return NULL;
}

// A gate that looks at nothing would always pass.
static struct lc_error *check_selection(const struct lc_diff *diff,
                                        const struct arguments *arguments, struct lc_notes *notes) {
  size_t gated = 0, unknown = 0, exempt = 0;
  LC_EACH (pair, diff->pairs) {
    gated += !pair->is_exempt;
    unknown += pair->verdict == LC_VERDICT_UNKNOWN && !pair->judged_with && !pair->never_ran &&
               !pair->is_exempt;
    exempt += pair->is_exempt && pair->verdict == LC_VERDICT_SLOWER && !pair->never_ran;
  }
  if (!gated && arguments->selection.only.count && !diff->below_coverage)
    return lc_error_format("no loop is selected; --only takes a function, a file or FILE:LINE, as "
                           "`loopcorr loops %s` shows them",
                           diff->new->module->path);
  if (!gated && diff->below_coverage)
    lc_notes_add(notes, "no selected loop takes %g%% of the run",
                 arguments->selection.min_coverage);
  else if (!gated && !isnan(arguments->fail_over))
    lc_notes_add(notes, "--fail-over passes, as there is no loop to compare");
  if (unknown && !isnan(arguments->fail_over))
    lc_notes_add(notes, "--fail-over does not count the %zu whose verdict is unknown", unknown);
  if (exempt && !isnan(arguments->fail_over))
    lc_notes_add(notes,
                 "--fail-over counts a function without loops only if --only names it; of the "
                 "others, %zu got slower",
                 exempt);
  return NULL;
}

static void print_diff(struct lc_invocation *invocation, const struct arguments *arguments,
                       const struct lc_diff *diff) {
  const struct lc_formats *formats = &arguments->formats;
  if (invocation->json)
    lc_json_print_diff(invocation->terminal.file, diff);
  else if (formats->markdown)
    lc_print_diff_markdown(invocation->terminal.file, diff, arguments->shows_all);
  else if (lc_formats_want_diagnostics(formats))
    lc_formats_print_diagnostics(
        formats, invocation,
        lc_diagnostics_of_diff(diff, arguments->fail_over, &invocation->arena));
  else if (!formats->html)
    lc_print_diff(&invocation->terminal, diff, arguments->shows_all);
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct arguments arguments = {.fail_over = NAN};

  const struct lc_option options[] = {
      {"all", NULL, "Show every loop in full", 'v', .flag = &arguments.shows_all},
      {"markdown", NULL, "Print a bug report", .flag = &arguments.formats.markdown},
      {"html", "OUT", "Write a web page to OUT instead, with both builds' code side by side",
       .text = &arguments.formats.html},
      {"only", "GLOB", "Only the loops whose function, file or FILE:LINE fits; may be repeated",
       .list = &arguments.selection.only},
      {"min-coverage", "PERCENT", "Only the loops that take this much of either profiled run",
       .number = {&arguments.selection.min_coverage, 0, 100}},
      {"fail-over", "PERCENT", "Exit with 1 if a loop slowed by more than this; needs --cpu",
       .number = {&arguments.fail_over, 0, 1e6}}};
  lc_formats_add_diagnostics(&arguments.formats, invocation);
  LC_TRY(lc_module_arguments_parse(&arguments.module, invocation, options, LC_COUNT_OF(options)));
  LC_TRY(lc_formats_check(&arguments.formats, invocation));
  const char *cpu = arguments.module.options.cpu;
  if (!isnan(arguments.fail_over) && (!cpu || lc_text_equal(cpu, "native")))
    return lc_error_format("--fail-over needs --cpu with a name, so that the result does not "
                           "depend on this machine; `loopcorr cpus` lists them");
  LC_CLEANUP(lc_output_deinit) struct lc_output page = {0};
  struct lc_strings inputs = lc_module_arguments_inputs(&arguments.module, &invocation->arena);
  lc_strings_append(&invocation->arena, &inputs, invocation->operands);
  if (arguments.formats.html)
    LC_TRY(lc_invocation_open_output(invocation, arguments.formats.html, &inputs, &page));

  LC_CLEANUP(lc_diff_builds_deinit) struct lc_diff_builds builds;
  LC_TRY(lc_diff_builds_init(&builds, invocation, &arguments.module));
  LC_TRY(check_coverage(&builds, &arguments));

  struct lc_diff diff;
  LC_TRY(lc_diff_results(&builds.results[LC_SIDE_BASE], &builds.results[LC_SIDE_NEW],
                         &arguments.selection, &invocation->arena, &diff));
  diff.command = invocation->command_line;
  LC_TRY(check_selection(&diff, &arguments, &invocation->notes));
  if (arguments.formats.html) {
    LC_EACH_SIDE (side)
      lc_output_add_sources(&page, &builds.modules[side]);
    lc_write_html_diff(page.file, &diff, arguments.shows_all);
    LC_TRY(lc_output_commit(&page));
  }
  print_diff(invocation, &arguments, &diff);
  invocation->exit_status = lc_diff_exceeds(&diff, arguments.fail_over);
  return NULL;
}

const struct lc_command lc_diff_command = {
    "diff", "Say which loops got slower between two builds, and why", run,
    .operands = {"BASE NEW", 2, 2},
    .help =
        "Says which loops got slower or faster between two builds, and why, worst first. It runs "
        "nothing. BASE may be the saved JSON of `loops`, and either may be an assembly listing.\v"
        "Examples:\n"
        "  loopcorr diff solver.generic solver.native\n"
        "  loopcorr diff old.so new.so --cpu znver3 --trip-count 27 --markdown\n"
        "  loopcorr diff old new --profile old.profile --profile new.profile\n"
        "  loopcorr diff old/solver solver --html diff.html --sarif > diff.sarif\n"
        "  loopcorr diff base.json solver --cpu znver4 --only 'smooth*' --fail-over 10"};
