// Gives each sample to its function, and each function to a category.
#include "cpu/demangle.h"
#include "report/steps.h"

#include <math.h>

static size_t function_count(const struct lc_report_module *module) {
  return module->image ? lc_image_functions(module->image)->count : 0;
}

struct lc_report_function **lc_report_function_at(const struct lc_report_module *module,
                                                  uint64_t address) {
  const struct lc_function *found =
      module->image ? lc_image_function_at(module->image, address) : NULL;
  return found ? &module->functions[found - lc_image_functions(module->image)->items]
               : &module->functions[function_count(module)];
}

static struct lc_report_function *describe_function(const struct lc_report_module *module,
                                                    uint32_t index, struct lc_arena *arena) {
  struct lc_report_function *function = LC_NEW(arena, struct lc_report_function, 1);
  *function = (struct lc_report_function){module, .category = module->category,
                                          .loop_coverage = module->analysed ? 0 : NAN};
  if (index == function_count(module))
    return function;
  const struct lc_function *code = &lc_image_functions(module->image)->items[index];
  function->symbol = code->symbol;
  function->name = lc_demangle(code->symbol, arena);
  function->entry = code->parts.items[0].start;
  if (module->analysed)
    function->build = lc_compilation_of(module->analysed, index, arena);
  // What the user compiled is the user's, whatever its name.
  if (!function->build.compiler || module->category != LC_CATEGORY_USER)
    function->category = lc_symbol_category(code->symbol, module->category);
  return function;
}

void lc_report_add_functions(struct lc_report *report, struct lc_report_module *module) {
  module->functions =
      LC_NEW(&report->arena, struct lc_report_function *, function_count(module) + 1);
  LC_EACH (sample, module->profiled->samples) {
    struct lc_report_function **place = lc_report_function_at(module, sample->address);
    if (!*place) {
      *place = describe_function(module, (uint32_t)(place - module->functions), &report->arena);
      LC_PUSH(&report->arena, &report->functions, *place);
    }
    struct lc_report_function *function = *place;
    function->samples += sample->count;
    function->seconds += sample->seconds;
    function->coverage = lc_report_coverage(report, function->seconds);
    report->categories[function->category] += lc_report_coverage(report, sample->seconds);
  }
}
