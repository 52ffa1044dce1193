// loopcorr report [FILE...]
#include "base/file.h"
#include "base/text.h"
#include "cli/module_options.h"
#include "render/report/output.h"

#include <ctype.h>

enum { OPTION_HTML = 0x300, OPTION_CSV, OPTION_TOP, OPTION_MODULE };

struct arguments {
  struct lc_module_arguments module;
  struct lc_strings moved;
  const char *html, *csv;
  size_t top;
};

static size_t parse_top(const char *text, struct argp_state *state) {
  char *end;
  size_t count = strtoull(text, &end, 10);
  if (!isdigit((unsigned char)*text) || *end || !count)
    argp_failure(state, argp_err_exit_status, 0, "--top takes a whole number from 1 up");
  return count;
}

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature
static error_t take_option(int key, char *value, struct argp_state *state) {
  struct arguments *arguments = state->input;
  if (key == ARGP_KEY_INIT)
    state->child_inputs[0] = &arguments->module;
  else if (key == OPTION_HTML)
    arguments->html = value;
  else if (key == OPTION_CSV)
    arguments->csv = value;
  else if (key == OPTION_TOP)
    arguments->top = parse_top(value, state);
  else if (key == OPTION_MODULE)
    LC_PUSH(arguments->module.arena, &arguments->moved, value);
  else if (key == LC_OPTION_MORE)
    arguments->module.shows_more = true;
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"html", OPTION_HTML, "OUT", 0,
             "Write the report to OUT as one web page, instead of text", 0},
            {"csv", OPTION_CSV, "TABLE", 0,
             "Print one table as CSV instead of text: hot_loops, functions, actions, threads, ...",
             0},
            {"top", OPTION_TOP, "N", 0,
             "Rows in each table of the text, and loops to explain (default: 10)", 0},
            {"verbose", LC_OPTION_MORE, NULL, 0,
             "Add each hot loop's metrics and assembly to the text", 0},
            {"module", OPTION_MODULE, "PATH", 0,
             "A program or library that has moved since the run; may be repeated", 0},
            {0}},
    .parser = take_option,
    .children = lc_module_parsers,
    .args_doc = "[FILE...]",
    .doc =
        "Says where a run spent its time and what is most worth doing about it. Each FILE is a "
        "profile (default: " LC_DEFAULT_PROFILE "), a folder of them or perf's perf.data; several "
        "are merged.\v"
        "Examples:\n"
        "  loopcorr record -- ./solver && loopcorr report\n"
        "  loopcorr report --html report.html\n"
        "  loopcorr report perf.data --csv functions\n"
        "  loopcorr report ranks/ --module build/solver --json"};

static struct lc_error *check_formats(const struct lc_invocation *invocation,
                                      const struct arguments *arguments) {
  if (arguments->html && lc_output_is_stdout(arguments->html) &&
      (arguments->csv || invocation->json))
    return lc_error_format("--html %s and --%s would both print; name a file for the page",
                           arguments->html, arguments->csv ? "csv" : "json");
  if (arguments->csv && invocation->json)
    return lc_error_format("--csv and --json would both print; choose one");
  if (!arguments->csv || lc_report_data_table_named(arguments->csv))
    return NULL;
  LC_SCRATCH(scratch);
  struct lc_strings names = lc_report_data_table_names(&scratch);
  return lc_error_format("there is no table '%s'; --csv takes one of %s", arguments->csv,
                         lc_strings_join(&scratch, &names, ", "));
}

// Modules need not be listed, as no ELF file is overwritten.
static struct lc_error *open_terminal(struct lc_invocation *invocation,
                                      const struct lc_module_arguments *arguments, const char *path,
                                      struct lc_output *terminal) {
  struct lc_arena *arena = &invocation->arena;
  struct lc_strings inputs = {0};
  LC_EACH (profile, arguments->profile_paths)
    LC_PUSH(arena, &inputs, *profile);
  LC_EACH (remarks, arguments->options.sources.remark_paths)
    LC_PUSH(arena, &inputs, *remarks);
  LC_PUSH(arena, &inputs, arguments->options.cpu);
  return lc_invocation_open_output(invocation, path, &inputs, terminal);
}

// A source may have any name.
static void add_files_of_run(struct lc_output *terminal, const struct lc_report *report) {
  LC_EACH (module, report->modules) {
    const struct lc_unit *last = NULL;
    for (uint32_t i = 0; module->analysed && i < lc_image_functions(module->image)->count; i++) {
      const struct lc_unit *unit = NULL;
      const struct lc_range *code = lc_image_functions(module->image)->items[i].parts.items;
      if (lc_samples_within(&module->profiled->samples, code->start, code->end).count)
        unit = lc_module_unit_of(module->analysed, i);
      if (!unit || unit == last)
        continue;
      LC_EACH (file, unit->files)
        lc_output_add_input(terminal, file->path);
      last = unit;
    }
  }
}

static struct lc_error *write_terminal(struct lc_output *terminal, const struct lc_report *report) {
  if (lc_file_time(terminal->path))
    add_files_of_run(terminal, report);
  lc_write_html_report(terminal->file, report);
  return lc_output_commit(terminal);
}

static void show(struct lc_invocation *invocation, const struct arguments *arguments,
                 const struct lc_report *report) {
  if (arguments->csv) {
    struct lc_data_table table =
        lc_report_data_table_named(arguments->csv)(report, &invocation->arena);
    lc_print_csv(invocation->terminal.file, &table);
  } else if (invocation->json)
    lc_json_print_report(invocation->terminal.file, report);
  else if (!arguments->html)
    lc_print_report(&invocation->terminal, report, arguments->top, arguments->module.shows_more);
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct arguments arguments = {.module.arena = &invocation->arena, .top = 10};
  LC_TRY(lc_invocation_parse(invocation, &parser, &arguments, 0, SIZE_MAX));
  LC_TRY(check_formats(invocation, &arguments));
  struct lc_strings *paths = &arguments.module.profile_paths;
  LC_EACH (path, invocation->operands)
    LC_PUSH(&invocation->arena, paths, *path);
  if (!paths->count)
    LC_PUSH(&invocation->arena, paths, LC_DEFAULT_PROFILE);
  LC_CLEANUP(lc_output_deinit) struct lc_output terminal = {0};
  if (arguments.html)
    LC_TRY(open_terminal(invocation, &arguments.module, arguments.html, &terminal));

  LC_CLEANUP(lc_profile_deinit) struct lc_profile profile;
  LC_TRY(lc_module_arguments_read_profile(&arguments.module, &profile, &invocation->notes));
  LC_CLEANUP(lc_report_deinit) struct lc_report report;
  LC_TRY(lc_report_init(&report, &arguments.module.options, &arguments.moved, &invocation->notes));
  if (arguments.html)
    LC_TRY(write_terminal(&terminal, &report));
  show(invocation, &arguments, &report);
  return NULL;
}

const struct lc_command lc_report_command = {
    "report", "Say where a run spent its time, and what would pay", run};
