// loopcorr diff BASE NEW
#include "analysis/analysis.h"
#include "base/text.h"
#include "cli/module_options.h"
#include "diff/saved.h"
#include "render/diff_output.h"
#include "source/file.h"

#include <math.h>

enum { OPTION_FAIL_OVER = 0x300, OPTION_ONLY, OPTION_MIN_COVERAGE, OPTION_MARKDOWN };

struct arguments {
  struct lc_module_arguments module; // first, as the shared parsers take this struct for that
  struct lc_diff_options selection;
  double fail_over; // NaN without the option
  bool markdown;
};

struct build {
  struct lc_module module;
  struct lc_result result;
};

static const struct argp_option options[] = {
    {"all", LC_OPTION_MORE, NULL, 0, "Show every loop in full", 0},
    {"markdown", OPTION_MARKDOWN, NULL, 0, "Print a bug report", 0},
    {"only", OPTION_ONLY, "GLOB", 0,
     "Only the loops whose function, file or FILE:LINE fits; may be repeated", 0},
    {"min-coverage", OPTION_MIN_COVERAGE, "PERCENT", 0,
     "Only the loops that take this much of either profiled run", 0},
    {"fail-over", OPTION_FAIL_OVER, "PERCENT", 0,
     "Exit with 1 if a loop slowed by more than this; needs --cpu", 0},
    {0}};

static error_t take_option(int key, char *value, struct argp_state *state) {
  struct arguments *arguments = state->input;
  switch (key) {
  case OPTION_MARKDOWN:
    arguments->markdown = true;
    return 0;
  case OPTION_ONLY:
    LC_PUSH(arguments->module.arena, &arguments->selection.only, value);
    return 0;
  case OPTION_MIN_COVERAGE:
    arguments->selection.least_coverage = lc_parse_number(value, "--min-coverage", 0, 100, state);
    return 0;
  case OPTION_FAIL_OVER:
    arguments->fail_over = lc_parse_number(value, "--fail-over", 0, 1e6, state);
    return 0;
  default:
    return lc_take_command_option(key, value, state);
  }
}

static const struct argp parser = {
    .options = options,
    .parser = take_option,
    .children = lc_module_parsers,
    .args_doc = "BASE NEW",
    .doc =
        "Says which loops got slower or faster between two builds, and why, worst first. It runs "
        "nothing. BASE may be the saved JSON of `loops`.\v"
        "Examples:\n"
        "  loopcorr diff solver.generic solver.native\n"
        "  loopcorr diff old/libk.so new/libk.so --cpu znver3 --trip-count 27 --markdown\n"
        "  loopcorr diff old/solver new/solver --profile old.profile --profile new.profile\n"
        "  loopcorr diff baseline.json solver --cpu znver4 --only 'smooth*' --fail-over 10"};

static struct lc_error *check_usage(const struct arguments *arguments, bool json) {
  if (arguments->markdown && json)
    return lc_error_format("choose one of --markdown and --json");
  if (!isnan(arguments->fail_over) &&
      (!arguments->module.options.cpu || lc_text_equal(arguments->module.options.cpu, "native")))
    return lc_error_format(
        "--fail-over needs --cpu with a name, so that the result does not depend "
        "on this machine; `loopcorr cpus` lists them");
  if (arguments->selection.least_coverage > 0)
    return lc_error_format("--min-coverage needs a profile; add --profile");
  return NULL;
}

static void build_deinit(struct build *build) {
  lc_result_deinit(&build->result);
  lc_module_deinit(&build->module);
}

// Its cycles hold for the CPU that it was saved for, and no other.
static struct lc_error *open_saved(struct build *base, struct build *new,
                                   struct lc_invocation *invocation,
                                   struct lc_module_options chosen) {
  LC_SCRATCH(scratch);
  const char *path = invocation->operands.items[0], *cpu;
  struct lc_text text;
  LC_TRY(lc_file_read(path, &scratch, &text));
  LC_TRY(lc_saved_result_parse(text.bytes, text.size, path, &base->result, &cpu));
  if (!chosen.cpu && strchr(cpu, '/'))
    return lc_error_format("%s names no known CPU; name it with --cpu", path);
  chosen.cpu = chosen.cpu ? chosen.cpu : cpu;
  LC_TRY(lc_module_init(&new->module, invocation->operands.items[1], &chosen, &invocation->notes));
  if (!lc_text_equal(cpu, new->module.cpu->name))
    return lc_error_format("%s has cycles for %s, not %s; save it again with that --cpu", path, cpu,
                           new->module.cpu->name);
  base->module = (struct lc_module){.path = path, .notes = &invocation->notes};
  base->result.module = &base->module;
  return lc_cpu_open(chosen.cpu, new->module.cpu->arch, &base->module.cpu);
}

// With no CPU named, one that the host cannot stand in for decides, so that both builds run on it.
static struct lc_error *open_both(struct lc_module *base, struct lc_module *new,
                                  struct lc_invocation *invocation,
                                  const struct lc_module_options *chosen) {
  LC_TRY(lc_module_init(base, invocation->operands.items[0], chosen, &invocation->notes));
  LC_TRY(lc_module_init(new, invocation->operands.items[1], chosen, &invocation->notes));
  if (base->cpu->arch != new->cpu->arch)
    return lc_error_format("%s and %s are for different architectures; compare builds for one",
                           base->path, new->path);
  if (chosen->cpu || lc_text_equal(base->cpu->name, new->cpu->name))
    return NULL;
  bool base_decides = new->cpu_choice == LC_CPU_HOST;
  return lc_module_adopt_cpu(base_decides ? new : base, base_decides ? base : new);
}

static struct lc_error *analyse(struct build *build) {
  if (build->module.image)
    LC_TRY(lc_analyse_module(&build->module, &build->result));
  if (build->result.loops.count && !build->result.source_loops.count)
    return lc_error_format("%s has no source lines to pair its loops by; build it with -g",
                           build->module.path);
  return NULL;
}

// A gate that looks at nothing would always pass.
static struct lc_error *check_selection(const struct lc_diff *diff,
                                        const struct arguments *arguments, struct lc_notes *notes) {
  if (!diff->pairs.count && arguments->selection.only.count)
    return lc_error_format("no loop is selected; --only takes a function, a file or FILE:LINE, as "
                           "`loopcorr loops %s` shows them",
                           diff->new->module->path);
  size_t unknown = 0;
  LC_EACH (pair, diff->pairs)
    unknown += pair->verdict == LC_VERDICT_UNKNOWN && !pair->judged_with && !pair->never_ran;
  if (unknown && !isnan(arguments->fail_over))
    lc_notes_add(notes, "--fail-over does not count the %zu whose verdict is unknown", unknown);
  return NULL;
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct arguments arguments = {.module.arena = &invocation->arena, .fail_over = NAN};
  LC_TRY(lc_invocation_parse(invocation, &parser, &arguments, 2, 2));
  LC_TRY(check_usage(&arguments, invocation->json));
  LC_CLEANUP(build_deinit) struct build base = {0};
  LC_CLEANUP(build_deinit) struct build new = {0};
  if (lc_saved_result_is_at(invocation->operands.items[0]))
    LC_TRY(open_saved(&base, &new, invocation, arguments.module.options));
  else
    LC_TRY(open_both(&base.module, &new.module, invocation, &arguments.module.options));
  LC_TRY(analyse(&base));
  LC_TRY(analyse(&new));

  struct lc_diff diff;
  LC_TRY(
      lc_diff_results(&base.result, &new.result, &arguments.selection, &invocation->arena, &diff));
  LC_TRY(check_selection(&diff, &arguments, &invocation->notes));
  if (invocation->json)
    lc_json_print_diff(invocation->page.file, &diff);
  else if (arguments.markdown)
    lc_print_diff_markdown(invocation->page.file, &diff, arguments.module.shows_more);
  else
    lc_print_diff(&invocation->page, &diff, arguments.module.shows_more);
  invocation->exit_status = lc_diff_exceeds(&diff, arguments.fail_over);
  return NULL;
}

const struct lc_command lc_diff_command = {
    "diff", "Say which loops got slower between two builds, and why", run};
