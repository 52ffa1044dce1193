// A loop that runs on data of several sizes has a nest for each, weighed by its share of the
// samples. A slow nest takes more samples for the same iterations, so the mean over iterations is
// harmonic: half of the time at 2 cycles and half at 6 make 3 cycles per iteration.
#include "cost/account.h"

#include "cost/shared_core.h"
#include "profile/core_sharing.h"
#include "profile/observed_path.h"

#include <math.h>

// Transfers run beside the core's work, so any that add this share of it take longer than it does.
// Mispredictions come on top of that work, and must add more.
static const double min_memory_share = 0.3, min_branch_share = 0.5;
// Beyond so many times the last cache, it serves next to nothing.
static const double beyond_caches = 16;

const struct lc_account lc_no_account = {.cycles = NAN,
                                         .core = NAN,
                                         .memory = NAN,
                                         .branches = NAN,
                                         .shared_time = NAN,
                                         .working_set = NAN};

// Data that L1 holds may still lie in too many pages. That wait counts for the next level.
static enum lc_account_limit limit_of(const struct lc_account *account) {
  if (account->branches > fmax(account->memory, min_branch_share * account->core))
    return LC_LIMITED_BY_BRANCHES;
  if (account->memory <= min_memory_share * account->core)
    return LC_LIMITED_BY_CORE;
  if (account->transfers.level == LC_LEVEL_L1)
    return LC_LIMITED_BY_L2;
  return (enum lc_account_limit)account->transfers.level;
}

// In proportion to the iterations that run in the nest.
static double iterations_in(const struct lc_demands *demands, const struct lc_nest_demand *nest,
                            const struct lc_memory_cost *cost) {
  return nest->weight /
         (demands->core_cycles + lc_misprediction_cycles(&demands->mispredictions) + cost->cycles);
}

// The nest with the most of something so far.
struct leader {
  double amount;
  const struct lc_nest_demand *nest;
  struct lc_memory_cost cost;
};

// The heaviest nest speaks for the loop, unless the loop waits for its data and that nest does not.
static void describe_data(struct lc_account *account, const struct leader *heaviest,
                          const struct leader *longest_wait) {
  double least = min_memory_share * account->core;
  bool waits_elsewhere = account->memory > least && heaviest->cost.cycles <= least;
  const struct leader *leader = waits_elsewhere ? longest_wait : heaviest;
  account->transfers = leader->cost;
  account->working_set = leader->nest->working_set;
  account->threads = leader->nest->memory.threads;
}

struct lc_account lc_account_of(const struct lc_cpu *cpu, const struct lc_demands *demands) {
  if (!demands->nests.count)
    return lc_no_account;
  struct lc_account account = {.core = demands->core_cycles,
                               .branches = lc_misprediction_cycles(&demands->mispredictions),
                               .shared_time = NAN,
                               .basis = demands->basis,
                               .mispredictions = demands->mispredictions,
                               .left_out = demands->left_out};
  double iterations = 0, bytes[LC_LEVEL_COUNT] = {0};
  struct leader heaviest = {.nest = demands->nests.items}, longest_wait = heaviest;
  LC_EACH (nest, demands->nests) {
    struct lc_memory_cost cost = lc_memory_cost_of(cpu, &nest->memory);
    double share = iterations_in(demands, nest, &cost);
    iterations += share;
    account.memory += share * cost.cycles;
    for (enum lc_level level = 0; level < LC_LEVEL_COUNT; level++)
      bytes[level] += share * cost.bytes[level];
    if (nest->weight > heaviest.amount)
      heaviest = (struct leader){nest->weight, nest, cost};
    if (share * cost.cycles > longest_wait.amount)
      longest_wait = (struct leader){share * cost.cycles, nest, cost};
  }
  account.memory /= iterations;
  describe_data(&account, &heaviest, &longest_wait);
  for (enum lc_level level = 0; level < LC_LEVEL_COUNT; level++)
    account.transfers.bytes[level] = bytes[level] / iterations;
  account.cycles = account.core + account.memory + account.branches;
  account.limit = limit_of(&account);
  return isfinite(account.cycles) ? account : lc_no_account;
}

// The share is one of time, so the mean over iterations is harmonic here too.
static double cycles_in_run(struct lc_cost_context *context, const struct lc_source_cost *cost,
                            const struct lc_demands *demands, struct lc_core_sharing sharing,
                            double memory_stretch) {
  struct lc_cpu busy = lc_with_busy_memory(context->cpu, memory_stretch);
  double alone = lc_account_of(&busy, demands).cycles;
  if (!(sharing.share > 0))
    return alone;
  LC_SCRATCH(scratch);
  struct lc_cpu half = lc_half_core_of(&busy);
  struct lc_demands shared =
      lc_demands_on_half_core(context->model, &half, cost, demands, sharing.stretch, &scratch);
  double together = lc_account_of(&half, &shared).cycles;
  return 1 / (sharing.share / together + (1 - sharing.share) / alone);
}

static void add_sharing(struct lc_cost_context *context, const struct lc_cost_query *query,
                        const struct lc_source_cost *cost, const struct lc_demands *demands,
                        struct lc_account *account) {
  const struct lc_cfg *cfg = &query->function->cfg;
  uint64_t nest = lc_header_address(cfg, lc_outermost_loop(cfg, query->instance->loops.items[0]));
  struct lc_core_sharing sharing = lc_unknown_sharing;
  if (context->cpu->threads_per_core > 1)
    sharing = lc_core_sharing_in_nest(context->profile, nest, context->cpu->machine.dispatch_width);
  account->shared_time = sharing.share;
  account->memory_stretch = lc_memory_stretch_in_nest(context->profile, nest);
  account->sharing = fmax(
      0, cycles_in_run(context, cost, demands, sharing, account->memory_stretch) - account->cycles);
}

struct lc_account lc_account_for(struct lc_cost_context *context, const struct lc_cost_query *query,
                                 const struct lc_source_cost *cost, double working_set) {
  LC_SCRATCH(scratch);
  if (isnan(cost->cycles) || !lc_hierarchy_is_known(&context->cpu->hierarchy))
    return lc_no_account;
  struct lc_loop_nests nests = lc_loop_nests_of(context, query, cost, working_set, &scratch);
  if (nests.basis == LC_WORKING_SET_UNKNOWN)
    return lc_no_account;
  struct lc_demands demands = lc_demands_of(context, query, cost, &nests, &scratch);
  struct lc_account account = lc_account_of(context->cpu, &demands);
  if (!isnan(account.cycles) && nests.basis != LC_WORKING_SET_GIVEN &&
      context->models_profiled_cpu && query->instance->loops.count)
    add_sharing(context, query, cost, &demands, &account);
  return account;
}

double lc_working_set_in(const struct lc_cpu *cpu, enum lc_level level) {
  const struct lc_hierarchy *hierarchy = &cpu->hierarchy;
  if (!lc_hierarchy_is_known(hierarchy))
    return 0;
  if (level == LC_LEVEL_L1)
    return cpu->l1.bytes / 2.0;
  double before = cpu->l1.bytes;
  for (enum lc_level nearer = LC_LEVEL_L2; nearer < level; nearer++)
    before = fmax(before, hierarchy->levels[nearer].bytes);
  if (level == LC_LEVEL_MEMORY)
    return beyond_caches * before;
  return sqrt(before * hierarchy->levels[level].bytes);
}

const char *lc_account_limit_name(enum lc_account_limit limit) {
  if (limit == LC_LIMITED_BY_BRANCHES)
    return "branches";
  return limit == LC_LIMITED_BY_CORE ? "core" : lc_level_name((enum lc_level)limit);
}

// A chain's time holds the core's too.
static double cycles_without_core(const struct lc_cpu *cpu, struct lc_memory_demand demand) {
  demand.chain_cycles = fmax(0, demand.chain_cycles - demand.core_cycles);
  demand.core_cycles = demand.access_cycles = 0;
  return lc_memory_cost_of(cpu, &demand).cycles;
}

struct lc_transfer_time lc_transfer_time_of(const struct lc_cpu *cpu,
                                            const struct lc_demands *demands) {
  double iterations = 0, alone = 0, added = 0;
  LC_EACH (nest, demands->nests) {
    struct lc_memory_cost cost = lc_memory_cost_of(cpu, &nest->memory);
    double share = iterations_in(demands, nest, &cost);
    iterations += share;
    alone += share * cycles_without_core(cpu, nest->memory);
    added += share * cost.cycles;
  }
  double cycles = alone / iterations, core = demands->core_cycles;
  if (!(cycles > 0))
    return (struct lc_transfer_time){0};
  double beyond_longer = core + added / iterations - fmax(core, cycles);
  return (struct lc_transfer_time){cycles, fmin(fmax(beyond_longer / fmin(core, cycles), 0), 1)};
}
