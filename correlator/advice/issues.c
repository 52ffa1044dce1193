// Counts a loop's issues and gives each its points. docs/findings.md has the table.
#include "advice/issues.h"

#include "base/text.h"
#include "model/metrics.h"

enum { MANY_PATHS = 5, MANY_PATHS_POINTS = 4 };

static const char COMPUTATION[] = "computation", CONTROL[] = "control flow", DATA[] = "data access";

static bool has_few_fmas(const struct lc_metrics *metrics) {
  double others = metrics->flop_add_sub + metrics->flop_mul;
  return metrics->flop_add_sub > 0 && metrics->flop_mul > 0 &&
         metrics->flop_fma < 0.1 * (others + metrics->flop_fma);
}

// Where there is no other work, integers are no overhead.
static bool has_much_scalar_integer(const struct lc_metrics *metrics) {
  return metrics->vector_registers > 0 && metrics->scalar_integer > 0.25 * metrics->instructions;
}

// Ties stay in the order of the table.
static void insert(struct lc_issues *issues, struct lc_issue issue, struct lc_arena *arena) {
  LC_PUSH(arena, issues, issue);
  size_t at = issues->count - 1;
  for (; at && issues->items[at - 1].points < issue.points; at--)
    issues->items[at] = issues->items[at - 1];
  issues->items[at] = issue;
}

struct lc_issues lc_issues_of(const struct lc_cpu *cpu, const struct lc_binary_loop *binary_loop,
                              const struct lc_loop_cost *loop_cost, bool is_innermost,
                              struct lc_arena *arena) {
  const struct lc_metrics metrics = lc_metrics_of(&binary_loop->body.trace, cpu);
  const double *streams = metrics.streams;
  unsigned paths = (unsigned)loop_cost->paths.count, misaligned = 0;
  for (size_t at = 0; at < loop_cost->paths.items[loop_cost->typical].trace.count; at++)
    misaligned += loop_cost->timings[loop_cost->typical].insns[at].is_misaligned;
  const struct lc_issue table[] = {
      {"peel-tail", "peel or tail loop", CONTROL,
       !!(binary_loop->roles & (LC_ROLE_PEEL | LC_ROLE_TAIL)), 5},
      {"many-paths", "paths", CONTROL, paths > 1 ? paths : 0, 1},
      {"not-innermost", "not innermost", CONTROL, !is_innermost, 2},
      {"call", "calls", CONTROL, (unsigned)metrics.calls, 1},
      {"expensive-fp", "divisions and square roots", COMPUTATION, (unsigned)metrics.expensive_fp,
       4},
      {"few-fmas", "under 10% of FP arithmetic is FMA", COMPUTATION, has_few_fmas(&metrics), 4},
      {"scalar-integer", "many scalar integer instructions", COMPUTATION,
       has_much_scalar_integer(&metrics), 2},
      {"conversions", "conversions", COMPUTATION, (unsigned)metrics.conversions, 1},
      {"indirect-access", "indirect accesses", DATA, (unsigned)streams[LC_STRIDE_INDIRECT], 4},
      {"non-unit-stride", "non-unit strides", DATA,
       (unsigned)(streams[LC_STRIDE_CONSTANT] + streams[LC_STRIDE_UNKNOWN]), 2},
      {"unaligned-access", "unaligned vector accesses", DATA, misaligned, 1},
      {"shuffles", "shuffles, inserts and extracts", DATA, (unsigned)metrics.shuffles, 1},
      {"spills", "over 20% of loads are from the stack", DATA,
       metrics.stack_loads > 0.2 * metrics.loads, 2},
  };
  struct lc_issues issues = {0};
  for (size_t row = 0; row < LC_COUNT_OF(table); row++) {
    struct lc_issue issue = table[row];
    issue.points *= issue.count;
    if (strcmp(issue.kind, "many-paths") == 0 && issue.count >= MANY_PATHS)
      issue.points += MANY_PATHS_POINTS;
    if (issue.count)
      insert(&issues, issue, arena);
  }
  return issues;
}

const char *lc_issue_effect_on_vectorization(const struct lc_issue *issue) {
  if (lc_text_matches(issue->kind, "many-paths not-innermost call indirect-access non-unit-stride"))
    return "hinders";
  return lc_text_matches(issue->kind, "shuffles unaligned-access") ? "slows" : NULL;
}
