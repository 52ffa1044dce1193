// loopcorr report [FILE...]
#include "base/text.h"
#include "cli/formats.h"
#include "cli/module_options.h"
#include "render/report/output.h"
#include "report/assemble.h"

struct arguments {
  struct lc_module_arguments module;
  struct lc_strings moved;
  struct lc_formats formats;
  uint64_t top;
  bool verbose;
};

static void print_report(struct lc_invocation *invocation, const struct arguments *arguments,
                         const struct lc_report *report) {
  const struct lc_formats *formats = &arguments->formats;
  if (formats->csv) {
    struct lc_data_table table = {.arena = &invocation->arena};
    lc_report_tables[formats->table].fill(&table, report);
    lc_print_csv(invocation->terminal.file, &table);
  } else if (invocation->json) {
    lc_json_print_report(invocation->terminal.file, report);
  } else if (lc_formats_want_diagnostics(formats)) {
    lc_formats_print_diagnostics(formats, invocation,
                                 lc_diagnostics_of_report(report, &invocation->arena));
  } else if (!formats->html && arguments->verbose) {
    lc_print_whole_report(&invocation->terminal, report, arguments->top);
  } else if (!formats->html) {
    lc_print_report_summary(&invocation->terminal, report, arguments->top);
  }
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct arguments arguments = {0};
  const struct lc_option options[] = {
      {"html", "OUT", "Write the report to OUT as one web page, instead of text",
       .text = &arguments.formats.html},
      {"csv", "TABLE",
       "Print one table as CSV instead of text: hot_loops, functions, actions, threads, ...",
       .text = &arguments.formats.csv},
      {"top", "N",
       "Rows in each table of the text (default: 3 to 5), and with --verbose loops to explain (10)",
       .count = {&arguments.top, 1, UINT64_MAX}},
      {"verbose", NULL, "Print all tables and checks, and each hot loop's analysis", 'v',
       .flag = &arguments.verbose},
      {"module", "PATH", "A program or library that has moved since the run; may be repeated",
       .list = &arguments.moved}};
  lc_formats_add_diagnostics(&arguments.formats, invocation);
  LC_TRY(lc_module_arguments_parse(&arguments.module, invocation, options, LC_COUNT_OF(options)));
  LC_TRY(lc_formats_check(&arguments.formats, invocation));
  LC_TRY(lc_formats_find_table(&arguments.formats, lc_report_tables, sizeof *lc_report_tables));
  struct lc_strings *paths = &arguments.module.profile_paths;
  lc_strings_append(&invocation->arena, paths, invocation->operands);
  if (!paths->count)
    LC_PUSH(&invocation->arena, paths, LC_DEFAULT_PROFILE);
  LC_CLEANUP(lc_output_deinit) struct lc_output page = {0};
  struct lc_strings inputs = lc_module_arguments_inputs(&arguments.module, &invocation->arena);
  if (arguments.formats.html)
    LC_TRY(lc_invocation_open_output(invocation, arguments.formats.html, &inputs, &page));

  LC_CLEANUP(lc_profile_deinit) struct lc_profile profile;
  LC_TRY(lc_module_arguments_read_profile(&arguments.module, &profile, &invocation->notes));
  LC_CLEANUP(lc_report_deinit) struct lc_report report;
  LC_TRY(lc_report_init(&report, &arguments.module.options, &arguments.moved, &invocation->notes));
  if (arguments.formats.html) {
    LC_EACH (module, report.modules)
      if (module->analysed)
        lc_output_add_sources(&page, module->analysed);
    lc_write_html_report(page.file, &report);
    LC_TRY(lc_output_commit(&page));
  }
  print_report(invocation, &arguments, &report);
  return NULL;
}

const struct lc_command lc_report_command = {
    "report", "Say where a run spent its time, and what would pay", run,
    .operands = {"[FILE...]", 0, SIZE_MAX},
    .help =
        "Says where a run spent its time and what is most worth doing about it. Each FILE is a "
        "profile (default: " LC_DEFAULT_PROFILE "), a folder of them or perf's perf.data; several "
        "are merged.\v"
        "Examples:\n"
        "  loopcorr record -- ./solver && loopcorr report\n"
        "  loopcorr report --html report.html\n"
        "  loopcorr report --diagnostics > hot.txt && vim -q hot.txt\n"
        "  loopcorr report perf.data --csv functions\n"
        "  loopcorr report ranks/ --module build/solver --json"};
