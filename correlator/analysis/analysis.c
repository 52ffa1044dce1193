// A selection takes two rounds. The first only matches the functions that may hold the selected
// loops; the second analyses those that fit best in detail. A loop's id needs only the second.
#include "analysis/analysis.h"

#include "analysis/dump.h"
#include "analysis/selector.h"
#include "analysis/source_loop.h"
#include "analysis/whole_function.h"
#include "analysis/workers.h"
#include "base/text.h"

static int compare_ids(const void *left, const void *right) {
  const struct lc_loop_result *a = *(struct lc_loop_result *const *)left;
  const struct lc_loop_result *b = *(struct lc_loop_result *const *)right;
  int order = LC_COMPARE(b->is_selected, a->is_selected);
  return order ? order : LC_COMPARE(a->id, b->id);
}

static void sort_result(struct lc_result *result) {
  LC_SORT(result->loops, compare_ids);
  LC_SORT(result->source_loops, lc_source_loop_result_compare);
}

// Analyses the wanted functions, or all if `is_wanted` is NULL, and appends their units to `units`.
static struct lc_error *analyse(const struct lc_module *module, const bool *is_wanted,
                                enum lc_detail_level detail_level, struct lc_units *units,
                                struct lc_result *result) {
  struct lc_function_requests requests = {0};
  for (uint32_t function = 0; function < lc_image_functions(module->image)->count; function++)
    if (!is_wanted || is_wanted[function])
      LC_PUSH(&result->arena, &requests, {function, .detail_level = detail_level});
  LC_TRY(lc_analyse_functions(module, &requests, result));
  LC_EACH (request, requests) {
    const struct lc_unit *unit = lc_module_unit_of(module, request->function);
    if (unit && (!units->count || LC_LAST(*units) != unit))
      LC_PUSH(&result->arena, units, unit);
  }
  return NULL;
}

static struct lc_error *analyse_all(const struct lc_module *module,
                                    enum lc_detail_level detail_level, struct lc_result *result) {
  struct lc_units units = {0};
  lc_debug_read_all(lc_image_debug(module->image));
  LC_TRY(analyse(module, NULL, detail_level, &units, result));
  lc_add_vanished_loops(result, &units);
  sort_result(result);
  return lc_result_dump(result);
}

struct lc_error *lc_analyse_module(const struct lc_module *module, struct lc_result *result) {
  return analyse_all(module, LC_DETAIL_LEVEL_SUMMARY, result);
}

struct lc_error *lc_analyse_module_to_compare(const struct lc_module *module,
                                              struct lc_result *result) {
  LC_TRY(lc_analyse_module(module, result));
  return lc_add_whole_functions(result);
}

struct lc_error *lc_analyse_symbols(const struct lc_module *module,
                                    const struct lc_strings *symbols, struct lc_result *result) {
  const struct lc_functions *functions = lc_image_functions(module->image);
  bool *is_wanted = LC_NEW(&result->arena, bool, functions->count);
  LC_EACH (function, *functions)
    is_wanted[function - functions->items] =
        function->symbol && lc_strings_contain(symbols, function->symbol);
  LC_TRY(analyse(module, is_wanted, LC_DETAIL_LEVEL_SUMMARY, &(struct lc_units){0}, result));
  sort_result(result);
  return lc_add_whole_functions(result);
}

struct lc_error *lc_analyse_module_to_save(const struct lc_module *module,
                                           struct lc_result *result) {
  return analyse_all(module, LC_DETAIL_LEVEL_SAVED, result);
}

struct selection {
  struct lc_selector selector;
  struct lc_result matched; // by the first round
  bool *is_candidate;       // for each function
  unsigned best_fit;
  struct lc_arena *arena;
};

static void add_functions(struct selection *selection, bool is_wider) {
  struct lc_indices functions =
      lc_selector_functions(&selection->selector, is_wider, selection->arena);
  LC_EACH (function, functions)
    selection->is_candidate[*function] = true;
}

static struct lc_error *match_candidates(struct selection *selection) {
  const struct lc_selector *selector = &selection->selector;
  const struct lc_module *module = selector->module;
  struct lc_result *matched = &selection->matched;
  lc_result_deinit(matched);
  struct lc_units units = {0};
  LC_TRY(analyse(module, selection->is_candidate, LC_DETAIL_LEVEL_MATCH, &units, matched));
  if (selector->kind == LC_SELECT_LINE && !units.count)
    units = lc_debug_units_naming(lc_image_debug(module->image), selector->name, selection->arena);
  lc_add_vanished_loops(matched, &units);

  LC_EACH (loop, matched->loops)
    selection->best_fit = LC_MAX(selection->best_fit, lc_selector_fit_loop(selector, *loop));
  LC_EACH (loop, matched->source_loops)
    selection->best_fit = LC_MAX(selection->best_fit, lc_selector_fit_source_loop(selector, *loop));
  return NULL;
}

static struct lc_error *analyse_selected(const struct selection *selection,
                                         const struct lc_function_requests *requests,
                                         struct lc_result *result) {
  const struct lc_selector *selector = &selection->selector;
  LC_TRY(lc_analyse_functions(selector->module, requests, result));
  LC_EACH (loop, result->loops)
    (*loop)->is_selected = lc_selector_fit_loop(selector, *loop) == selection->best_fit;
  sort_result(result);
  return lc_result_dump(result);
}

static struct lc_error *analyse_by_id(struct selection *selection, struct lc_result *result) {
  uint32_t id = (uint32_t)selection->selector.number;
  struct lc_function_request request = {
      selection->selector.module->loop_index.loops.items[id].function,
      .detail_level = LC_DETAIL_LEVEL_DETAIL, .loop_ids = {.items = &id, .count = 1}};
  selection->best_fit = 1;
  return analyse_selected(selection, &(struct lc_function_requests){.items = &request, .count = 1},
                          result);
}

static struct lc_error *analyse_best(struct selection *selection, struct lc_result *result) {
  const struct lc_selector *selector = &selection->selector;
  const struct lc_module *module = selector->module;
  struct lc_function_requests requests = {0};
  LC_EACH (loop, selection->matched.loops)
    if (lc_selector_fit_loop(selector, *loop) == selection->best_fit)
      lc_request_detail(&requests, module->loop_index.loops.items[(*loop)->id].function,
                        (*loop)->source_loop, *loop, &result->arena);
  LC_EACH (source_loop, selection->matched.source_loops) {
    if (lc_selector_fit_source_loop(selector, *source_loop) != selection->best_fit)
      continue;
    if ((*source_loop)->function_index == LC_NO_INDEX)
      LC_PUSH(&result->arena, &result->source_loops, *source_loop);
    else
      lc_request_detail(&requests, (*source_loop)->function_index, *source_loop, NULL,
                        &result->arena);
  }
  LC_TRY(analyse_selected(selection, &requests, result));
  // The loops that left no code were described in the first round's arena.
  lc_arena_adopt(&result->arena, &selection->matched.arena);
  return NULL;
}

static struct lc_error *select_loops(struct selection *selection, struct lc_result *result) {
  const struct lc_selector *selector = &selection->selector;
  if (selector->kind == LC_SELECT_ID && selector->number < selector->module->loop_index.loops.count)
    return analyse_by_id(selection, result);
  add_functions(selection, false);
  // A function's loops include those that were inlined elsewhere.
  if (selector->kind == LC_SELECT_FUNCTION)
    add_functions(selection, true);
  LC_TRY(match_candidates(selection));
  if (!selection->best_fit && selector->kind == LC_SELECT_LINE) {
    add_functions(selection, true);
    LC_TRY(match_candidates(selection));
  }
  if (!selection->best_fit)
    return lc_selector_miss(selector, &selection->matched);
  return analyse_best(selection, result);
}

struct lc_error *lc_analyse_selection(const struct lc_module *module, const char *selector,
                                      struct lc_result *result) {
  LC_SCRATCH(scratch);
  struct selection selection = {
      lc_selector_parse(module, selector, &scratch), .arena = &scratch,
      .is_candidate = LC_NEW(&scratch, bool, lc_image_functions(module->image)->count)};
  struct lc_error *error = select_loops(&selection, result);
  lc_result_deinit(&selection.matched);
  return error;
}
