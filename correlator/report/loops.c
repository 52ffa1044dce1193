// Finds the hot loops in two rounds. The first sums up every function that has samples, and the
// second analyses the hottest of their loops in detail.
#include "analysis/workers.h"
#include "base/file.h"
#include "base/text.h"
#include "report/steps.h"

#include <ctype.h>
#include <string.h>

static const char *place_name(struct lc_position at, struct lc_arena *arena) {
  return lc_arena_printf(arena, "%s:%u", at.file ? lc_path_name(at.file) : "?", at.line);
}

// A library's loop is also named by the user's line that brought it in.
static const char *name_of(const struct lc_source_loop_result *source_loop,
                           struct lc_arena *arena) {
  const char *name = place_name(source_loop->at, arena);
  LC_EACH (call, source_loop->inlined_at)
    if (source_loop->in_system_header && call->at.file && !lc_path_is_installed(call->at.file))
      return lc_arena_printf(arena, "%s via %s", name, place_name(call->at, arena));
  return name;
}

static struct lc_hot_loop from_source_loop(const struct lc_report_module *module,
                                           const struct lc_source_loop_result *source_loop,
                                           struct lc_arena *arena) {
  return (struct lc_hot_loop){module,
                              source_loop,
                              source_loop->loops,
                              .name = name_of(source_loop, arena),
                              .function = source_loop->function,
                              .profile = source_loop->profile,
                              .account = source_loop->account,
                              .cycles = {[LC_PART_CORE] = source_loop->cycles_per_iteration}};
}

static struct lc_hot_loop from_binary_loop(const struct lc_report_module *module,
                                           struct lc_loop_result **place, struct lc_arena *arena) {
  const struct lc_loop_result *loop = *place;
  const struct lc_loop_activity *activity = &loop->profile.activity;
  return (struct lc_hot_loop){
      module,
      .loops = {place, 1, 1},
      .name = lc_arena_printf(arena, "loop %u of %s", loop->id, lc_path_name(module->path)),
      .function = loop->function,
      .profile = {.coverage = loop->profile.coverage,
                  .seconds = activity->seconds,
                  .samples = activity->samples,
                  .trips = lc_unknown_trips,
                  .measured_cycles = loop->profile.measured_cycles,
                  .measured_interval = loop->profile.measured_interval},
      .account = lc_no_account,
      .cycles = {[LC_PART_CORE] = loop->cost.cycles}};
}

// Sums up the module's functions that have samples, and adds their sampled loops.
static struct lc_error *add_sampled(struct lc_report *report, struct lc_report_module *module) {
  struct lc_arena *arena = &report->arena;
  struct lc_function_requests requests = {0};
  for (uint32_t index = 0; index < lc_image_functions(module->image)->count; index++)
    if (module->functions[index] && module->functions[index]->category == module->category)
      LC_PUSH(arena, &requests, {.function = index, .detail_level = LC_DETAIL_LEVEL_SUMMARY});
  LC_TRY(lc_analyse_functions(module->analysed, &requests, &module->summary));
  LC_EACH (source_loop, module->summary.source_loops)
    if ((*source_loop)->profile.samples && (*source_loop)->loops.count)
      LC_PUSH(arena, &report->hot_loops, from_source_loop(module, *source_loop, arena));
  LC_EACH (loop, module->summary.loops)
    if ((*loop)->profile.activity.samples && !(*loop)->source_loop)
      LC_PUSH(arena, &report->hot_loops, from_binary_loop(module, loop, arena));
  return NULL;
}

static uint32_t first_id(const struct lc_hot_loop *hot) {
  return hot->loops.items[0]->id;
}

static uint32_t function_index(const struct lc_hot_loop *hot) {
  return hot->module->analysed->loop_index.loops.items[first_id(hot)].function;
}

static int compare_hot_loops(const void *left, const void *right) {
  const struct lc_hot_loop *a = left, *b = right;
  if (a->profile.seconds != b->profile.seconds)
    return LC_COMPARE(b->profile.seconds, a->profile.seconds);
  return a->module != b->module ? LC_COMPARE(a->module, b->module)
                                : LC_COMPARE(first_id(a), first_id(b));
}

static void take_detail(struct lc_hot_loop *hot, struct lc_arena *arena) {
  LC_EACH (loop, hot->module->detail.loops)
    if ((*loop)->id == first_id(hot))
      *hot = (*loop)->source_loop ? from_source_loop(hot->module, (*loop)->source_loop, arena)
                                  : from_binary_loop(hot->module, loop, arena);
  hot->has_detail = true;
  LC_SCRATCH(scratch);
  struct lc_listed_insns insns = {0};
  LC_EACH (loop, hot->loops) {
    (*loop)->is_selected = true;
    LC_EACH (insn, (*loop)->detail->listing)
      LC_PUSH(&scratch, &insns, *insn);
    LC_EACH (issue, (*loop)->detail->issues)
      hot->points += (*loop)->profile.activity.samples ? issue->points : 0;
  }
  if (hot->source_loop)
    hot->lines = lc_quote_source(hot->module->analysed, hot->source_loop, &insns, arena);
}

static struct lc_error *detail_hottest(struct lc_report *report, struct lc_report_module *module,
                                       size_t count) {
  LC_SCRATCH(scratch);
  struct lc_function_requests requests = {0};
  LC_ARRAY(struct lc_hot_loop *) chosen = {0};
  LC_EACH (hot, report->hot_loops)
    if (hot->module == module && (size_t)(hot - report->hot_loops.items) < count) {
      lc_request_detail(&requests, function_index(hot), hot->source_loop, hot->loops.items[0],
                        &scratch);
      LC_PUSH(&scratch, &chosen, hot);
    }
  LC_TRY(lc_analyse_functions(module->analysed, &requests, &module->detail));
  LC_EACH (hot, chosen)
    take_detail(*hot, &report->arena);
  return NULL;
}

static void label_module(struct lc_report *report, struct lc_report_module *module) {
  char *label = lc_arena_strdup(&report->arena, lc_path_name(module->path));
  for (char *at = label; *at; at++)
    if (!isascii(*at) || (!isalnum(*at) && !strchr(".-", *at)))
      *at = '_';
  LC_EACH (other, report->modules)
    module->namesakes += lc_text_equal(other->label, label);
  module->label = label;
}

const char *lc_anchor_of(const struct lc_report_module *module, uint32_t id,
                         struct lc_arena *arena) {
  if (module->namesakes)
    return lc_arena_printf(arena, "%s-%u.%u", module->label, id, module->namesakes + 1);
  return lc_arena_printf(arena, "%s-%u", module->label, id);
}

static int compare_binary_loops(const void *left, const void *right) {
  const struct lc_hot_binary_loop *a = left, *b = right;
  if (a->loop->profile.coverage != b->loop->profile.coverage)
    return LC_COMPARE(b->loop->profile.coverage, a->loop->profile.coverage);
  return a->hot != b->hot ? LC_COMPARE(a->hot, b->hot) : LC_COMPARE(a->loop->id, b->loop->id);
}

struct lc_error *lc_report_add_loops(struct lc_report *report, size_t detailed) {
  LC_EACH (module, report->modules)
    if (module->analysed) {
      label_module(report, module);
      LC_TRY(add_sampled(report, module));
    }
  LC_SORT(report->hot_loops, compare_hot_loops);
  LC_EACH (module, report->modules)
    if (module->analysed)
      LC_TRY(detail_hottest(report, module, detailed));
  LC_EACH (hot, report->hot_loops) {
    struct lc_report_function *holder = hot->module->functions[function_index(hot)];
    hot->anchor = lc_anchor_of(hot->module, first_id(hot), &report->arena);
    hot->holder = holder;
    holder->loop_coverage += hot->profile.coverage;
    LC_PUSH(&report->arena, &holder->loops, hot);
    LC_EACH (loop, hot->loops)
      LC_PUSH(&report->arena, &report->binary_loops, {hot, *loop});
  }
  LC_SORT(report->binary_loops, compare_binary_loops);
  return NULL;
}
