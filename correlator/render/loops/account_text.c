#include "base/text.h"
#include "render/loops/account_output.h"
#include "render/loops/wording.h"

#include <math.h>

enum { BAR_WIDTH = 20 };
// A smaller part of the cycles needs no reason.
static const double min_share = 0.02;

static const char *transfer_bound_of(const struct lc_account *account, struct lc_arena *arena) {
  const struct lc_memory_cost *transfers = &account->transfers;
  switch (transfers->bound) {
  case LC_MEMORY_BANDWIDTH:
    return lc_arena_printf(arena, "%.0f%% of what one core can draw",
                           fmin(100, 100 * transfers->peak_cycles / account->cycles));
  case LC_MEMORY_SHARED_BANDWIDTH:
    return lc_arena_printf(arena, "%.0f threads share the bandwidth", account->threads);
  case LC_MEMORY_LATENCY:
    return "no prefetcher foresees the misses, and few overlap";
  case LC_MEMORY_CHAIN:
    return "each miss waits for the last";
  default:
    return "most of the wait is for the TLB";
  }
}

static const char *memory_reason(const struct lc_account *account, struct lc_arena *arena) {
  enum lc_level level = account->transfers.level;
  const char *size = lc_wording_bytes(account->working_set, arena);
  bool is_hidden = account->memory < min_share * account->cycles;
  if (is_hidden && account->left_out)
    return "not known, as some addresses are not";
  if (level == LC_LEVEL_L1 && is_hidden)
    return lc_arena_printf(arena, "its %s stay in L1", size);
  if (level == LC_LEVEL_L1 && account->transfers.bound == LC_MEMORY_TLB)
    return lc_arena_printf(arena, "its %s stay in L1, but lie in too many pages for the TLB", size);
  if (level == LC_LEVEL_L1)
    return lc_arena_printf(arena, "its %s stay in L1, but it also runs on more data", size);
  return lc_arena_printf(arena, "%.3g bytes an iteration from %s, of %s; %s",
                         account->transfers.bytes[level], lc_level_name(level), size,
                         is_hidden ? "the core's work hides them"
                                   : transfer_bound_of(account, arena));
}

static const char *exit_reason(double misses_per_entry, struct lc_arena *arena) {
  if (misses_per_entry > 1.25)
    return lc_arena_printf(arena, "its exits and guards are missed %.1f times in each entry",
                           misses_per_entry);
  if (misses_per_entry > 0.8)
    return "the exit is missed in each entry";
  return lc_arena_printf(arena, "the exit is missed once in %.*f entries", misses_per_entry > 0.1,
                         1 / misses_per_entry);
}

static const char *branch_reason(const struct lc_account *account, struct lc_arena *arena) {
  const struct lc_mispredictions *missed = &account->mispredictions;
  struct lc_strings reasons = {0};
  if (missed->body.cycles >= min_share * account->cycles)
    lc_strings_printf(arena, &reasons, "%s%s is missed in %.0f%% of its runs",
                      missed->worst_at.line ? "the branch at " : "a branch",
                      missed->worst_at.line ? lc_wording_position(missed->worst_at, arena) : "",
                      100 * missed->worst_rate);
  if (missed->exits.cycles >= min_share * account->cycles)
    LC_PUSH(arena, &reasons, exit_reason(missed->misses_per_entry, arena));
  return lc_strings_join(arena, &reasons, "; ");
}

static const char *sharing_reason(const struct lc_account *account, struct lc_arena *arena) {
  struct lc_strings reasons = {0};
  if (account->shared_time > 0)
    lc_strings_printf(arena, &reasons,
                      "another hardware thread ran on its core for %.0f%% of the time",
                      fmax(1, 100 * account->shared_time));
  if (account->memory_stretch > 1 && account->transfers.bytes[LC_LEVEL_MEMORY] > 0)
    lc_strings_printf(arena, &reasons, "memory was %.1f times as slow as at its best",
                      account->memory_stretch);
  return lc_strings_join(arena, &reasons, "; ");
}

struct parts {
  const struct lc_terminal *terminal;
  double total; // that a whole bar stands for
};

static void print_part(const struct parts *parts, const char *name, double cycles,
                       const char *reason) {
  LC_SCRATCH(scratch);
  static const char bar[BAR_WIDTH + 1] = "####################";
  int length = (int)lround(BAR_WIDTH * cycles / parts->total);
  int digits = snprintf(NULL, 0, "%.2f", parts->total);
  const char *lead = lc_arena_printf(&scratch, "  %-13s%*.2f%s%.*s", name, digits, cycles,
                                     length ? "  " : "", length, bar);
  if (*reason)
    lc_terminal_paragraph(parts->terminal,
                          lc_arena_printf(&scratch, "%-*s", 19 + digits + BAR_WIDTH, lead), reason);
  else
    lc_terminal_line(parts->terminal, LC_PLAIN, "%s", lead);
}

static void print_parts(const struct lc_terminal *terminal,
                        const struct lc_source_loop_result *source_loop, struct lc_arena *arena) {
  const struct lc_account *account = &source_loop->account;
  const struct lc_source_loop_profile *profile = &source_loop->profile;
  double measured = lc_cycles_to_account_for(profile, account);
  double modelled = lc_account_in_run(account);
  const char *place = lc_wording_position(source_loop->at, arena);
  if (account->calls > 0)
    place = lc_arena_printf(arena, "%s with its calls", place);
  if (isnan(measured) || profile->joint.loop_count > 1)
    lc_terminal_heading(terminal, "By the model, %s takes %.2f cycles per iteration", place,
                        modelled);
  else if (measured >= modelled)
    lc_terminal_heading(terminal, "%s takes %.2f cycles per iteration, and %.2f are accounted for",
                        place, measured, modelled);
  else
    lc_terminal_heading(terminal, "%s takes %.2f cycles per iteration, where the model has %.2f",
                        place, measured, modelled);
  struct parts parts = {terminal, fmax(measured, modelled)};
  print_part(&parts, "core", account->core, "");
  print_part(&parts, "memory", account->memory, memory_reason(account, arena));
  print_part(&parts, "branches", account->branches, branch_reason(account, arena));
  if (account->calls > 0)
    print_part(&parts, "calls", account->calls,
               "the math library's code, beyond what overlaps with the loop's own");
  if (account->sharing >= min_share * account->cycles)
    print_part(&parts, "sharing", account->sharing, sharing_reason(account, arena));
  if (measured - modelled >= min_share * measured)
    print_part(&parts, "unexplained", measured - modelled, "");
  if (measured < modelled && profile->callee_seconds > 0 && !account->calls)
    lc_terminal_paragraph(terminal, "  ",
                          "Its work overlaps with that of the libraries that it calls, so their "
                          "samples may hold some of its time.");
  if (profile->joint.loop_count > 1 && !isnan(measured))
    lc_terminal_paragraph(terminal, "  ", lc_wording_joint_time(&profile->joint, arena));
}

static void print_by_level(const struct lc_terminal *terminal, const struct lc_account *by_level,
                           struct lc_arena *arena) {
  struct lc_table table = {.arena = arena, .alignment = "l", .indent = 3};
  lc_table_add(&table, LC_FAINT, "with its data in");
  for (enum lc_level level = 0; level < LC_LEVEL_COUNT; level++)
    if (!isnan(by_level[level].cycles))
      lc_table_cell(&table, "%s", lc_level_name(level));
  lc_table_add(&table, LC_PLAIN, "cycles per iteration");
  for (enum lc_level level = 0; level < LC_LEVEL_COUNT; level++)
    if (!isnan(by_level[level].cycles))
      lc_table_cell(&table, "%.2f", by_level[level].cycles);
  lc_table_add(&table, LC_PLAIN, "bytes per iteration");
  for (enum lc_level level = 0; level < LC_LEVEL_COUNT; level++)
    if (!isnan(by_level[level].cycles))
      lc_table_cell(&table, "%.1f", by_level[level].transfers.bytes[level]);
  lc_terminal_end_line(terminal);
  lc_table_print(&table, terminal);
}

static void print_omissions(const struct lc_terminal *terminal, const struct lc_account *account,
                            struct lc_arena *arena) {
  struct lc_strings omitted = {0};
  if (account->left_out && account->basis == LC_WORKING_SET_PROFILE)
    lc_terminal_paragraph(terminal, "  ",
                          "That leaves out the cache misses of accesses whose addresses the "
                          "recorder could not follow.");
  else if (account->left_out)
    LC_PUSH(arena, &omitted, "the cache misses of accesses with no stride");
  if (account->mispredictions.unobserved > 0)
    LC_PUSH(arena, &omitted, "the mispredictions of branches on data");
  if (omitted.count)
    lc_terminal_paragraph(terminal, "  ",
                          lc_arena_printf(arena, "That leaves out %s, which only %s shows.",
                                          lc_wording_list(&omitted, arena),
                                          account->basis == LC_WORKING_SET_PROFILE
                                              ? "`loopcorr record --thorough`"
                                              : "`loopcorr record`"));
}

void lc_print_account(const struct lc_terminal *terminal,
                      const struct lc_source_loop_result *source_loop) {
  LC_SCRATCH(scratch);
  const struct lc_account *shown = NULL;
  if (!isnan(source_loop->account.cycles)) {
    shown = &source_loop->account;
    print_parts(terminal, source_loop, &scratch);
  }
  const struct lc_account *by_level = source_loop->by_level;
  if (by_level && by_level[LC_LEVEL_MEMORY].transfers.bytes[LC_LEVEL_MEMORY] > 0) {
    shown = shown ? shown : &by_level[LC_LEVEL_MEMORY];
    print_by_level(terminal, by_level, &scratch);
  }
  if (shown)
    print_omissions(terminal, shown, &scratch);
}
