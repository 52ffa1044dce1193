// loopcorr diff BASE NEW
#include "analysis/analysis.h"
#include "base/text.h"
#include "cli/module_options.h"
#include "render/diff_output.h"

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"all", LC_OPTION_MORE, NULL, 0, "Also show the loops that did not change", 0}, {0}},
    .parser = lc_take_command_option,
    .children = lc_module_parsers,
    .args_doc = "BASE NEW",
    .doc = "Sets the roles, factors and modelled cycles of two builds' loops side by side, worst "
           "first. It runs nothing.\v"
           "Examples:\n"
           "  loopcorr diff solver.generic solver.native\n"
           "  loopcorr diff old/libk.so new/libk.so --cpu znver3 --trip-count 27 --json"};

// With no CPU named, one that the host cannot stand in for decides, so that both builds run on it.
static struct lc_error *open_both(struct lc_module *base, struct lc_module *new,
                                  struct lc_invocation *invocation,
                                  const struct lc_module_options *options) {
  LC_TRY(lc_module_init(base, invocation->operands.items[0], options, &invocation->notes));
  LC_TRY(lc_module_init(new, invocation->operands.items[1], options, &invocation->notes));
  if (base->cpu->arch != new->cpu->arch)
    return lc_error_format("%s and %s are for different architectures; compare builds for one",
                           base->path, new->path);
  if (options->cpu || lc_text_equal(base->cpu->name, new->cpu->name))
    return NULL;
  bool base_decides = new->cpu_choice == LC_CPU_HOST;
  return lc_module_adopt_cpu(base_decides ? new : base, base_decides ? base : new);
}

static struct lc_error *analyse(const struct lc_module *module, struct lc_result *result) {
  LC_TRY(lc_analyse_module(module, result));
  if (result->loops.count && !result->source_loops.count)
    return lc_error_format("%s has no source lines to pair its loops by; build it with -g",
                           module->path);
  return NULL;
}

static struct lc_error *run(struct lc_invocation *invocation) {
  struct lc_module_arguments arguments = {.arena = &invocation->arena};
  LC_TRY(lc_invocation_parse(invocation, &parser, &arguments, 2, 2));
  LC_CLEANUP(lc_module_deinit) struct lc_module base = {0};
  LC_CLEANUP(lc_module_deinit) struct lc_module new = {0};
  LC_TRY(open_both(&base, &new, invocation, &arguments.options));
  LC_CLEANUP(lc_result_deinit) struct lc_result base_result = {0};
  LC_CLEANUP(lc_result_deinit) struct lc_result new_result = {0};
  LC_TRY(analyse(&base, &base_result));
  LC_TRY(analyse(&new, &new_result));

  struct lc_diff diff;
  LC_TRY(lc_diff_results(&base_result, &new_result, &(struct lc_diff_options){0},
                         &invocation->arena, &diff));
  if (invocation->json)
    lc_json_print(invocation->page.file, lc_json_diff(&diff));
  else
    lc_print_diff(&invocation->page, &diff, arguments.shows_more);
  return NULL;
}

const struct lc_command lc_diff_command = {"diff", "Set the loops of two builds side by side", run};
