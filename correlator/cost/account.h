// A source loop's account: its modelled cycles per iteration, by what they are spent on. It never
// uses the loop's measured time.
#pragma once

#include "cost/demands.h"

// The levels keep their numbers from lc_level, since a loop with its data in L1 is limited by the
// core.
enum lc_account_limit {
  LC_LIMITED_BY_CORE = LC_LEVEL_L1,
  LC_LIMITED_BY_L2 = LC_LEVEL_L2,
  LC_LIMITED_BY_L3 = LC_LEVEL_L3,
  LC_LIMITED_BY_MEMORY = LC_LEVEL_MEMORY,
  LC_LIMITED_BY_BRANCHES,
};

struct lc_account {
  double cycles;                 // the sum of the next three; NaN if the loop has no account
  double core, memory, branches; // with data in L1 and branches predicted, and what each adds
  double sharing;                // what others on the same core or memory added in the profiled run
  double shared_time;    // the share of it with another thread on the core; NaN if not known
  double memory_stretch; // how many times as long as at its best memory then took; or 0
  double calls; // what the math library's code added in that run; 0 also where that is not known
  enum lc_account_limit limit;
  double working_set;
  enum lc_working_set_basis basis;
  double threads;
  // Of the nest that takes most of the time, but for `bytes`, which are the mean over all.
  struct lc_memory_cost transfers;
  struct lc_mispredictions mispredictions;
  unsigned left_out; // accesses whose addresses are not known, and which are taken to hit L1
};

extern const struct lc_account lc_no_account;

// To be set beside the measured cycles.
static inline double lc_account_in_run(const struct lc_account *account) {
  return account->cycles + account->calls + account->sharing;
}

struct lc_account lc_account_of(const struct lc_cpu *cpu, const struct lc_demands *demands);
// The usual way from a cost to its account. `working_set` is the user's, or 0.
struct lc_account lc_account_for(struct lc_cost_context *context, const struct lc_cost_query *query,
                                 const struct lc_source_cost *cost, double working_set);
// A working set that is well within a level, and well beyond the one before; 0 if there is none.
double lc_working_set_in(const struct lc_cpu *cpu, enum lc_level level);

// "core", "L2", "L3", "memory" or "branches"
const char *lc_account_limit_name(enum lc_account_limit limit);

// The memory's part of an account in two figures, from which it follows for other work of the core.
struct lc_transfer_time {
  double cycles;  // if the core took no time
  double exposed; // the share of the shorter of the two times that adds to the longer
};

struct lc_transfer_time lc_transfer_time_of(const struct lc_cpu *cpu,
                                            const struct lc_demands *demands);
