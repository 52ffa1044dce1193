#include "render/loops/explain_text.h"

#include "analysis/selector.h"
#include "base/text.h"
#include "image/listing.h"
#include "render/loops/account_output.h"
#include "render/loops/findings_output.h"
#include "render/loops/profile_output.h"
#include "render/loops/wording.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// "the scalar tail and fallback"
static const char *role_of(const struct lc_loop_result *loop, struct lc_arena *arena) {
  if (loop->source_loop->loops.count == 1)
    return "the only copy";
  struct lc_strings roles = {0};
  for (unsigned rest = loop->roles; rest; rest &= rest - 1)
    LC_PUSH(arena, &roles, rest == LC_ROLE_MAIN ? "main loop" : lc_role_name(rest & -rest));
  bool has_width = loop->is_innermost && loop->shape.vector_width;
  const char *kind = "";
  if (has_width && loop->shape.vector_width > 1)
    kind = "vector ";
  else if (has_width && !loop->shape.is_packed)
    kind = "scalar ";
  return roles.count ? lc_arena_printf(arena, "the %s%s", kind, lc_wording_list(&roles, arena))
                     : "a copy";
}

static const struct lc_loop_result *only_selected(const struct lc_loop_results *loops) {
  const struct lc_loop_result *selected = NULL;
  LC_EACH (loop, *loops) {
    if ((*loop)->is_selected && selected)
      return NULL;
    if ((*loop)->is_selected)
      selected = *loop;
  }
  return selected;
}

static void print_answer(const struct lc_terminal *terminal,
                         const struct lc_source_loop_result *source_loop, struct lc_arena *arena) {
  const char *place = lc_wording_place(source_loop, arena);
  const struct lc_loop_result *selected = only_selected(&source_loop->loops);
  if (selected)
    lc_terminal_line(terminal, LC_STRONG, "Loop %u is %s of the loop at %s", selected->id,
                     role_of(selected, arena), place);
  else if (source_loop->loops.count)
    lc_terminal_line(terminal, LC_STRONG, "The loop at %s became %zu binary loops", place,
                     source_loop->loops.count);
  else
    lc_terminal_line(terminal, LC_STRONG, "The loop at %s %s", place,
                     lc_wording_fate(source_loop, arena));
}

static void print_trip_count(const struct lc_terminal *terminal,
                             const struct lc_source_loop_result *source_loop) {
  if (!source_loop->trip_count || isnan(source_loop->cycles_per_iteration))
    return;
  if (source_loop->has_measured_trip_count)
    lc_terminal_print(terminal, LC_PLAIN, "With its data in L1, each takes %.2f cycles",
                      source_loop->cycles_per_iteration);
  else
    lc_terminal_print(terminal, LC_PLAIN,
                      "With %s%" PRIu64 " iteration%s per entry, each takes %.2f cycles",
                      source_loop->has_constant_trip_count ? "its " : "", source_loop->trip_count,
                      lc_plural(source_loop->trip_count), source_loop->cycles_per_iteration);
  bool holds_loops = source_loop->loops.count > 0;
  LC_EACH (loop, source_loop->loops)
    holds_loops &= !(*loop)->is_innermost;
  if (holds_loops)
    lc_terminal_print(terminal, LC_PLAIN, " besides its inner loops");
  LC_EACH (run, source_loop->by_trip_count)
    if ((!source_loop->has_measured_trip_count || source_loop->profile.trips.count == 1) &&
        run->trip_count == source_loop->trip_count && run->main_trips < run->trip_count)
      lc_terminal_print(terminal, LC_PLAIN, "; the main loop leaves %" PRIu64 " of them over",
                        run->trip_count - run->main_trips);
  lc_terminal_end_line(terminal);
}

// Only a loop with a remainder has a cost that depends much on its trip count.
static void print_by_trip_count(const struct lc_terminal *terminal,
                                const struct lc_source_loop_result *source_loop, bool verbose,
                                struct lc_arena *arena) {
  if (!source_loop->by_trip_count.count ||
      (!verbose && source_loop->loops.count + source_loop->remainders.count < 2))
    return;
  struct lc_table table = {.arena = arena, .alignment = "l", .indent = 3};
  lc_table_add(&table, LC_FAINT, "trip count");
  LC_EACH (run, source_loop->by_trip_count)
    lc_table_cell(&table, "%" PRIu64, run->trip_count);
  lc_table_add(&table, LC_PLAIN, "cycles per iteration");
  LC_EACH (run, source_loop->by_trip_count)
    lc_table_cell(&table, "%.2f", run->cycles / (double)run->trip_count);
  lc_table_cell(&table, "if entries overlap");
  lc_terminal_end_line(terminal);
  lc_table_print(&table, terminal);
}

static void print_source(const struct lc_terminal *terminal,
                         const struct lc_source_loop_result *source_loop, struct lc_arena *arena) {
  if (!source_loop->text && !source_loop->inlined_at.count)
    return;
  lc_terminal_end_line(terminal);
  if (source_loop->text) {
    lc_terminal_print(terminal, LC_FAINT, "  %u |", source_loop->at.line);
    lc_terminal_line(terminal, LC_PLAIN, "  %s",
                     source_loop->text + strspn(source_loop->text, " \t"));
  }
  LC_EACH (call, source_loop->inlined_at)
    lc_terminal_line(terminal, LC_FAINT, "  in %s, inlined at %s",
                     call->callee ? lc_function_stem(call->callee, arena) : "a function",
                     lc_wording_position(call->at, arena));
}

static void print_table(const struct lc_terminal *terminal, const struct lc_loop_results *loops,
                        struct lc_arena *arena) {
  if (!loops->count)
    return;
  struct lc_table table = lc_loop_table(arena);
  const struct lc_loop_result *selected = loops->count > 1 ? only_selected(loops) : NULL;
  LC_EACH (loop, *loops)
    lc_loop_table_add(&table, *loop == selected ? ">" : " ", *loop);
  lc_terminal_end_line(terminal);
  lc_table_print(&table, terminal);
}

static const char *fallback_sentence(const struct lc_loop_result *loop, struct lc_arena *arena) {
  static const char *const failures[] = {
      [LC_CHECK_OVERFLOW] = "an index may overflow",
      [LC_CHECK_STRIDE] = "a stride is not 1",
      [LC_CHECK_ALIAS] = "arrays overlap",
  };
  struct lc_strings reasons = {0};
  for (enum lc_check_kind kind = LC_CHECK_ALIAS; kind >= LC_CHECK_OVERFLOW; kind--) {
    const struct lc_check_result *first = NULL;
    size_t count = 0;
    LC_EACH (check, loop->checks)
      if (check->kind == kind && !count++)
        first = check;
    if (first)
      lc_strings_printf(arena, &reasons, "%s (checked at 0x%" PRIx64 "%s)", failures[kind],
                        first->address,
                        count > 1 ? lc_arena_printf(arena, " and %zu more", count - 1) : "");
  }
  return lc_arena_printf(arena, "Loop %u runs the bulk when %s.", loop->id,
                         lc_strings_join(arena, &reasons, " or when "));
}

static void add_loop_facts(struct lc_strings *facts, const struct lc_loop_results *loops,
                           struct lc_arena *arena) {
  LC_EACH (loop, *loops) {
    if ((*loop)->checks.count)
      LC_PUSH(arena, facts, fallback_sentence(*loop, arena));
    struct lc_cost_result calls = {.calls = (*loop)->cost.calls};
    struct lc_strings callees = lc_wording_unmodelled(&calls, arena);
    if (callees.count)
      lc_strings_printf(arena, facts, "The cycles of loop %u leave out the time in its %s.",
                        (*loop)->id, lc_wording_list(&callees, arena));
    if ((*loop)->cost.unmodelled.count)
      lc_strings_printf(arena, facts,
                        "Loop %u has instructions that the CPU's model has no figures for, so "
                        "their cycles are a guess: %s.",
                        (*loop)->id, lc_wording_list(&(*loop)->cost.unmodelled, arena));
  }
}

static void add_instance_facts(struct lc_strings *facts, const struct lc_module *module,
                               const struct lc_source_loop_result *source_loop,
                               struct lc_arena *arena) {
  static const char *const transformations[] = {
      "It was interchanged with a loop of its nest.",
      "It was distributed: its main loops each do a part of the body.",
      "It was fused with a neighbouring loop.",
      "It has several main loops; a condition that does not change while it runs picks one.",
      "Its function has a clone for each of several targets; the CPU picks one at load time.",
      "Its binary loops also run the iterations of another loop of its nest."};
  for (unsigned flags = source_loop->host.file ? 0 : source_loop->transformations; flags;
       flags &= flags - 1)
    LC_PUSH(arena, facts, transformations[__builtin_ctz(flags)]);
  LC_EACH (remainder, source_loop->remainders)
    lc_strings_printf(arena, facts, "Loop %u has %s.", remainder->loop_id,
                      lc_wording_remainder(remainder, arena));
  if (source_loop->loads_wait)
    LC_PUSH(arena, facts,
            "In the run, its loads mostly read what it had just stored, and waited for that.");
  if (source_loop->entries_wait)
    LC_PUSH(arena, facts,
            "Each entry waits for a result of the one before, which the loop around it passes on.");
  if (source_loop->break_even == LC_NEVER)
    LC_PUSH(arena, facts, "The main loop is no faster than its scalar tail would be alone.");
  else if (source_loop->break_even)
    lc_strings_printf(arena, facts, "The main loop pays from %" PRIu64 " iterations on.",
                      source_loop->break_even);
  if (lc_image_has_listing_lines(module->image))
    LC_PUSH(arena, facts,
            "The listing has no source lines, so roles and factors come from its code alone.");
  else if (!source_loop->is_statement)
    LC_PUSH(arena, facts,
            "No loop statement is known here, so the line comes from the line table alone.");
}

void lc_print_instance(const struct lc_terminal *terminal, const struct lc_module *module,
                       const struct lc_source_loop_result *source_loop,
                       const struct lc_loop_results *loops, bool verbose) {
  LC_SCRATCH(scratch);
  struct lc_strings facts = {0};
  add_loop_facts(&facts, loops, &scratch);
  if (source_loop) {
    print_answer(terminal, source_loop, &scratch);
    if (source_loop->profile.is_present)
      lc_print_share(terminal, source_loop, only_selected(loops));
    print_trip_count(terminal, source_loop);
    print_source(terminal, source_loop, &scratch);
    print_table(terminal, loops, &scratch);
    print_by_trip_count(terminal, source_loop, verbose, &scratch);
    lc_print_account(terminal, source_loop);
    add_instance_facts(&facts, module, source_loop, &scratch);
  } else {
    const struct lc_loop_result *loop = loops->items[0];
    lc_terminal_line(terminal, LC_STRONG,
                     "Loop %u is at 0x%" PRIx64 " in %s; its source is unknown", loop->id,
                     loop->header, lc_wording_function(loop->function, &scratch));
    print_table(terminal, loops, &scratch);
  }
  lc_print_measurements(terminal, source_loop, loops);
  lc_terminal_paragraphs(terminal, &facts);
  if (source_loop)
    lc_print_decisions(terminal, source_loop, verbose);
  lc_print_findings(terminal, loops, verbose);
  LC_EACH (loop, *loops)
    if (verbose && (*loop)->is_selected)
      lc_print_detail(terminal, module->cpu, *loop, true);
}

void lc_print_explanation(const struct lc_terminal *terminal, const struct lc_result *result,
                          bool verbose) {
  LC_SCRATCH(scratch);
  LC_EACH (source_loop, result->source_loops) {
    lc_print_instance(terminal, result->module, *source_loop, &(*source_loop)->loops, verbose);
    lc_terminal_end_line(terminal);
  }
  LC_EACH (loop, result->loops)
    if (!(*loop)->source_loop) {
      lc_print_instance(terminal, result->module, NULL, &(struct lc_loop_results){loop, 1, 1},
                        verbose);
      lc_terminal_end_line(terminal);
    }
  lc_terminal_line(terminal, LC_FAINT,
                   "Cycles are for %s; the core's assume L1 hits and predicted branches.",
                   lc_wording_cpu(result->module, &scratch));
}
