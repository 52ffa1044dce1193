// What `explain --verbose` adds for one binary loop.
#include "base/text.h"
#include "model/metrics_table.h"
#include "render/loops/explain_text.h"
#include "render/loops/wording.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum { MAX_SHOWN_RANGES = 4, METRICS_PER_ROW = 3 };

static const char *route_of(const struct lc_ranges *ranges, struct lc_arena *arena) {
  struct lc_strings parts = {0};
  for (size_t at = 0; at < LC_MIN(ranges->count, MAX_SHOWN_RANGES); at++)
    lc_strings_printf(arena, &parts, "%" PRIx64 "-%" PRIx64, ranges->items[at].start,
                      ranges->items[at].end);
  if (ranges->count > MAX_SHOWN_RANGES)
    LC_PUSH(arena, &parts, "...");
  return lc_strings_join(arena, &parts, " ");
}

static void print_paths(const struct lc_terminal *terminal, const struct lc_loop_result *loop,
                        struct lc_arena *arena) {
  if (loop->detail->paths.count < 2)
    return;
  lc_terminal_heading(terminal, "Loop %u: %s", loop->id,
                      loop->cost.paths_are_sample ? "a sample of its many paths" : "paths");
  struct lc_table table = {.arena = arena, .alignment = "rrrll", .indent = 2};
  lc_table_add(&table, LC_FAINT, "%s|cycles|instructions|limited by|addresses",
               loop->cost.has_profile_weights ? "weight" : "");
  LC_EACH (path, loop->detail->paths)
    lc_table_add(
        &table, LC_PLAIN, "%s|%.2f|%g|%s|%s",
        loop->cost.has_profile_weights ? lc_arena_printf(arena, "%.0f%%", 100 * path->weight) : "",
        path->cycles, path->metrics.instructions, path->limit, route_of(&path->ranges, arena));
  lc_table_print(&table, terminal);
}

static const char *ports_of(const struct lc_cpu *cpu, const double *port_cycles,
                            struct lc_arena *arena) {
  struct lc_strings parts = {0};
  for (size_t port = 0; port_cycles && port < cpu->port_names.count; port++)
    if (port_cycles[port] >= 0.005)
      lc_strings_printf(arena, &parts, "%s:%.2f", cpu->port_names.items[port], port_cycles[port]);
  return lc_strings_join(arena, &parts, " ");
}

// Ports whose names differ only in a last digit go together, with their cycles summed: "FP01:1".
static const char *port_sets_of(const struct lc_cpu *cpu, const double *port_cycles,
                                struct lc_arena *arena) {
  struct lc_strings parts = {0};
  const char *const *names = cpu->port_names.items;
  for (size_t port = 0; port < cpu->port_names.count;) {
    const char *first = names[port], *digits = "";
    int stem = (int)strlen(first) - !!isdigit((unsigned char)first[strlen(first) - 1]);
    double cycles = 0;
    for (; port < cpu->port_names.count && strlen(names[port]) == strlen(first) &&
           strncmp(names[port], first, stem) == 0;
         port++) {
      cycles += port_cycles[port];
      if (port_cycles[port] >= 0.005)
        digits = lc_arena_printf(arena, "%s%s", digits, names[port] + stem);
    }
    if (cycles >= 0.005)
      lc_strings_printf(arena, &parts, "%.*s%s:%g", stem, first, digits, round(100 * cycles) / 100);
  }
  return lc_strings_join(arena, &parts, " ");
}

static void print_bounds(const struct lc_terminal *terminal, const struct lc_cpu *cpu,
                         const struct lc_loop_result *loop, struct lc_arena *arena) {
  const struct lc_timing *timing = &loop->detail->timing;
  lc_terminal_heading(terminal, "Loop %u: %.2f cycles for %g micro-ops%s", loop->id, timing->cycles,
                      timing->micro_ops, loop->cost.path_count > 1 ? " on its typical path" : "");
  struct lc_table table = {.arena = arena, .alignment = "lrl", .indent = 2};
  for (enum lc_bottleneck bound = 0; bound < LC_BOTTLENECK_COUNT; bound++) {
    bool limits = lc_timing_is_limited_by(timing, bound);
    lc_table_add(&table, limits ? LC_STRONG : LC_PLAIN, "%s|%.2f|%s", lc_bottleneck_name(bound),
                 timing->bounds[bound], limits ? "<- bottleneck" : "");
  }
  if (timing->stall_resource)
    lc_table_add(&table, LC_PLAIN, "stalls|%+.2f|%s", timing->stall_cycles, timing->stall_resource);
  lc_table_print(&table, terminal);
  lc_terminal_paragraph(terminal, "  cycles per port  ", ports_of(cpu, timing->port_cycles, arena));
}

static void print_whatifs(const struct lc_terminal *terminal, const struct lc_loop_result *loop,
                          struct lc_arena *arena) {
  struct lc_table table = {.arena = arena, .alignment = "l", .indent = 2};
  for (enum lc_whatif whatif = 0; whatif < LC_WHATIF_COUNT; whatif++) {
    double cycles = loop->detail->whatif_cycles[whatif];
    if (isnan(cycles))
      continue;
    lc_table_add(&table, LC_PLAIN, "if %s|%.2f cycles|%.2fx", lc_whatif_names[whatif].label, cycles,
                 loop->cost.cycles / cycles);
  }
  if (table.rows.count)
    lc_terminal_heading(terminal, "Loop %u: what if", loop->id);
  lc_table_print(&table, terminal);
}

static void print_metrics(const struct lc_terminal *terminal, const struct lc_loop_result *loop,
                          struct lc_arena *arena) {
  lc_terminal_heading(terminal, "Loop %u: metrics", loop->id);
  struct lc_table table = {.arena = arena, .alignment = "rlrlrl", .indent = 4};
  const char *group = NULL;
  size_t in_group = 0;
  LC_EACH (metric, lc_metric_table) {
    double value = lc_metric_value(metric, &loop->detail->metrics);
    if (isnan(value))
      continue;
    if (!lc_text_equal(metric->group, group)) {
      lc_table_caption(&table, LC_FAINT, lc_arena_printf(arena, "  %s", metric->group));
      group = metric->group;
      in_group = 0;
    }
    if (in_group++ % METRICS_PER_ROW == 0)
      lc_table_row(&table, LC_PLAIN);
    lc_table_cell(&table, "%g%s", round(100 * value) / 100,
                  metric->unit == LC_METRIC_PERCENT ? "%" : "");
    lc_table_cell(&table, "%s", metric->label);
  }
  lc_table_print(&table, terminal);
}

static void print_listing(const struct lc_terminal *terminal, const struct lc_cpu *cpu,
                          const struct lc_loop_result *loop, struct lc_arena *arena) {
  lc_terminal_heading(terminal, "Loop %u: assembly (* is on the longest dependency chain)",
                      loop->id);
  struct lc_table table = {.arena = arena, .alignment = "lrrllrrl"};
  lc_table_add(&table, LC_FAINT, " |%s|address|source|instruction|uops|latency|cycles on ports",
               loop->profile.activity.samples ? "samples" : "");
  LC_EACH (insn, loop->detail->listing) {
    // With a precision of 0, a count of 0 samples is blank.
    lc_table_add(&table, insn->timing.on_critical_chain ? LC_STRONG : LC_PLAIN,
                 "%s|%.0" PRIu64 "|%" PRIx64 "|%s|%s", insn->timing.on_critical_chain ? "*" : " ",
                 insn->samples, insn->address,
                 insn->at.line ? lc_wording_position(insn->at, arena) : "", insn->text);
    if (!insn->timing.port_cycles)
      continue;
    lc_table_cell(&table, "%g", insn->timing.micro_ops);
    lc_table_cell(&table, "%g", insn->timing.latency);
    lc_table_cell(&table, "%s%s", port_sets_of(cpu, insn->timing.port_cycles, arena),
                  insn->timing.is_unknown ? " (a guess)" : "");
  }
  lc_table_print(&table, terminal);
}

void lc_print_detail(const struct lc_terminal *terminal, const struct lc_cpu *cpu,
                     const struct lc_loop_result *loop, bool with_assembly) {
  LC_SCRATCH(scratch);
  lc_terminal_heading(terminal, "Loop %u: evidence for the match (%s confidence)", loop->id,
                      lc_confidence_name(loop->match_confidence));
  LC_EACH (reason, loop->detail->evidence)
    lc_terminal_paragraph(terminal, "  ", *reason);
  if (!isnan(loop->cost.cycles)) {
    print_paths(terminal, loop, &scratch);
    print_bounds(terminal, cpu, loop, &scratch);
    print_whatifs(terminal, loop, &scratch);
  }
  print_metrics(terminal, loop, &scratch);
  if (with_assembly)
    print_listing(terminal, cpu, loop, &scratch);
}
