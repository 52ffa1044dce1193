// Interval analysis, after Eyerman, Smith and Eeckhout: a miss costs the time to refill the
// pipeline, plus the time that its condition then takes to compute. The CPU's penalty is measured
// with a condition of one cycle, so only the rest is added. A coin that is loaded in 4 cycles and
// compared in 1, with a penalty of 18, costs 0.5 * (18 + 4) = 11 cycles per iteration.
//
// A recurrence that the condition does not wait for runs on while the pipeline refills. So if a sum
// holds that loop to 4 cycles where its instructions need 1.5, the misses add only 11 - 2.5.
//
// How often a branch is missed comes from the profile; see sampler/replay/predictor.c. So does that
// of an exit, unless the loop is too long for any history to reach back to its start.
#include "cost/mispredictions.h"

#include "cost/classify.h"
#include "image/address_map.h"

#include <math.h>

static const double latency_in_penalty = 1;
// Of a loop's cycles. Branches that could add no more, as in the tail of a long loop, do not
// matter.
static const double negligible_share = 0.005;

struct source_branch {
  struct lc_position at;
  double runs;
  struct lc_branch_cost cost;
};

struct counter {
  const struct lc_cost_context *context;
  const struct lc_trips *trips;
  struct lc_mispredictions result;
  // Of the cycles in `body` and `exits`, those that a recurrence may overlap.
  double free_in_body, free_in_exits;
  LC_ARRAY(struct source_branch) branches;
  struct lc_arena *arena;
};

// NaN if it was not observed.
static double miss_rate(const struct lc_branches *observed, uint64_t address) {
  const struct lc_branch *seen = LC_FIND(*observed, address);
  return seen ? (double)seen->missed / (double)(seen->taken + seen->not_taken) : NAN;
}

// When a value is ready, in cycles from the previous miss.
struct readiness {
  double cycles;
  bool awaits_recurrence; // the one that limits the loop, whose own cycles are in the core's
};

static struct readiness advance(struct readiness registers[LC_REG_COUNT],
                                const struct lc_weighted_trace *weighted, size_t at) {
  const struct lc_insn *insn = weighted->trace->items[at].insn;
  const struct lc_trace_insn_timing *timing = &weighted->timing->insns[at];
  struct lc_regs inputs = insn->reads;
  lc_regs_add(&inputs, insn->access.base);
  lc_regs_add(&inputs, insn->access.index);
  struct readiness ready = {0};
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(inputs, reg));) {
    ready.cycles = fmax(ready.cycles, registers[reg].cycles);
    ready.awaits_recurrence |= registers[reg].awaits_recurrence;
  }
  if (timing->on_critical_chain && weighted->timing->bottleneck == LC_BOTTLENECK_DEPENDENCY)
    ready.awaits_recurrence = true;
  else if (insn->brief.control == LC_CONTROL_NEXT || insn->access.loads)
    ready.cycles += timing->latency;
  for (lc_reg reg = LC_REG_NONE; (reg = lc_regs_next(insn->writes, reg));)
    registers[reg] = ready;
  return ready;
}

static struct lc_branch_cost cost_of(const struct counter *counter, double misses,
                                     struct readiness condition) {
  double late = fmax(condition.cycles - latency_in_penalty, 0);
  return (struct lc_branch_cost){misses,
                                 misses * (counter->context->cpu->branch_miss_penalty + late)};
}

static void add_cost(struct lc_branch_cost *sum, struct lc_branch_cost cost) {
  sum->misses += cost.misses;
  sum->cycles += cost.cycles;
}

static void add_exit(struct counter *counter, double misses, struct readiness condition) {
  struct lc_branch_cost cost = cost_of(counter, misses, condition);
  add_cost(&counter->result.exits, cost);
  counter->free_in_exits += condition.awaits_recurrence ? 0 : cost.cycles;
}

// The copies of a branch in an unrolled loop count as one.
static void add_body_branch(struct counter *counter, struct lc_position at, double runs,
                            double rate, struct readiness condition) {
  struct lc_branch_cost cost = cost_of(counter, runs * rate, condition);
  add_cost(&counter->result.body, cost);
  counter->free_in_body += condition.awaits_recurrence ? 0 : cost.cycles;
  size_t known = 0;
  while (known < counter->branches.count &&
         lc_position_compare(counter->branches.items[known].at, at) != 0)
    known++;
  if (known == counter->branches.count)
    LC_PUSH(counter->arena, &counter->branches, {.at = at});
  counter->branches.items[known].runs += runs;
  add_cost(&counter->branches.items[known].cost, cost);
}

static double top_share_of(const struct lc_trips *trips) {
  double top_share = trips->count ? 0 : 1;
  LC_EACH (share, *trips)
    top_share = fmax(top_share, share->share);
  return top_share;
}

// An exit is predicted anew in each iteration, so a long entry may miss it several times. Say half
// of the entries end after 1 iteration, 30% after 2 and 20% after 3. Half of the counts are then
// unforeseen, but the misses are 0.5 at the first test and 0.2 at the second: 1.4 for each of
// those.
static double misses_per_unforeseen_count(const struct lc_trips *trips) {
  double going_on = 1, misses = 0;
  LC_EACH (share, *trips) {
    going_on -= share->share;
    misses += share->trip_count ? fmin(share->share, fmax(going_on, 0)) : 0;
  }
  double unforeseen = 1 - top_share_of(trips);
  return misses > unforeseen && unforeseen > 0 ? misses / unforeseen : 1;
}

// For so many binary iterations per entry.
static double exit_miss_rate(const struct counter *counter, const struct lc_binary_loop *loop,
                             double iterations) {
  if (iterations > LC_BRANCH_HISTORY)
    return 1;
  const struct lc_profile_module *profile = counter->context->profile;
  double rate = profile && counter->trips->entries_seen
                    ? miss_rate(&profile->exits, loop->cfg_loop->address)
                    : NAN;
  if (isnan(rate))
    rate = 1 - top_share_of(counter->trips);
  return loop->shape.factor == 1 ? rate * misses_per_unforeseen_count(counter->trips) : rate;
}

// The entries to the trace's binary loop per iteration of it; NaN if that is not known.
static double entries_per_run(const struct counter *counter, const struct lc_source_cost *cost,
                              const struct lc_weighted_trace *weighted) {
  if (counter->trips->entries_seen && weighted->loop_cost->activity.trip_count >= 1)
    return 1 / weighted->loop_cost->activity.trip_count;
  double runs = 0;
  LC_EACH (other, cost->traces)
    runs += other->binary_loop == weighted->binary_loop ? other->runs : 0;
  double jam = weighted->factor / weighted->binary_loop->shape.factor;
  double entries = 1 / (counter->trips->mean * jam * runs);
  return entries > 1 ? 1 : entries;
}

static bool is_exit(const struct lc_weighted_trace *weighted, const struct lc_trace_insn *traced) {
  const struct lc_code *code = weighted->match->code;
  return weighted->binary_loop && !traced->depth &&
         traced->insn->brief.control == LC_CONTROL_BRANCH &&
         lc_cfg_exits_at(code->cfg, weighted->binary_loop->body.loop,
                         lc_code_block(code, traced->insn));
}

// After a miss, the rest of that iteration runs before the next one does.
static void finish_previous_iteration(struct readiness registers[LC_REG_COUNT],
                                      const struct lc_weighted_trace *weighted) {
  size_t restart = weighted->trace->count;
  for (size_t at = 0; weighted->loop_cost && at < weighted->trace->count; at++)
    if (lc_branches_on_data(weighted, &weighted->trace->items[at]))
      restart = at + 1;
  for (size_t at = restart; at < weighted->trace->count; at++)
    advance(registers, weighted, at);
}

// A library's function has many branches on one argument. Once one is missed, the later ones no
// longer wait for what it waited for.
static void allow_for_miss(struct readiness registers[LC_REG_COUNT], double rate, double cycles) {
  for (size_t reg = 0; reg < LC_REG_COUNT; reg++)
    registers[reg].cycles -= rate * fmin(registers[reg].cycles, cycles);
}

// An exit has outcomes of its own only if a breakpoint watched it. Any other is missed by the
// entry, and if there are several, the slowest is taken to be the one.
static void add_trace(struct counter *counter, const struct lc_source_cost *cost,
                      const struct lc_weighted_trace *weighted) {
  const struct lc_profile_module *profile = counter->context->profile;
  struct readiness registers[LC_REG_COUNT] = {0}, slowest_exit = {0};
  struct lc_position position = {0}; // a callee's branch stands at its call
  bool is_watched = false;
  double entries = weighted->binary_loop ? entries_per_run(counter, cost, weighted) : NAN;
  bool may_miss = profile || entries > 0; // else it does not matter when a condition is ready
  if (may_miss)
    finish_previous_iteration(registers, weighted);
  for (size_t at = 0; at < weighted->trace->count; at++) {
    const struct lc_trace_insn *traced = &weighted->trace->items[at];
    struct readiness ready = may_miss ? advance(registers, weighted, at) : (struct readiness){0};
    if (traced->insn->brief.control == LC_CONTROL_NEXT)
      continue;
    if (lc_code_holds(weighted->match->code, traced->insn))
      position = lc_code_location(weighted->match->code, traced->insn).at;
    double rate = profile ? miss_rate(&profile->branches, traced->insn->address) : NAN;
    if (traced->is_in_library) {
      rate = traced->miss_rate;
      allow_for_miss(registers, rate, cost_of(counter, 1, ready).cycles);
    }
    if (!is_exit(weighted, traced)) {
      if (rate > 0)
        add_body_branch(counter, position, weighted->runs, rate, ready);
      else if (isnan(rate) && lc_branches_on_data(weighted, traced))
        counter->result.unobserved += weighted->runs;
    } else if (rate > 0) {
      add_exit(counter, weighted->runs * rate, ready);
      is_watched = true;
    } else if (ready.cycles >= slowest_exit.cycles) {
      slowest_exit = ready;
    }
  }
  if (!is_watched && entries > 0)
    add_exit(counter,
             weighted->runs * entries * exit_miss_rate(counter, weighted->binary_loop, 1 / entries),
             slowest_exit);
}

// The statement's branches beside its binary loops. The one that ran most does so in every entry.
static void add_guards(struct counter *counter, const struct lc_weighted_trace *weighted) {
  const struct lc_profile_module *profile = counter->context->profile;
  const struct lc_code *code = weighted->match->code;
  if (!profile || !counter->trips->entries_seen || !(counter->trips->mean > 0))
    return;
  double missed = 0, entries = 1;
  for (uint32_t block = 0; block < code->cfg->blocks.count; block++) {
    const struct lc_block *guard = &code->cfg->blocks.items[block];
    const struct lc_branch *seen = lc_branch_outcomes(profile, guard);
    if (seen && guard->loop == weighted->binary_loop->cfg_loop->parent &&
        weighted->match->owner_of[code->block_starts[block + 1] - 1] ==
            weighted->binary_loop->instance) {
      missed += (double)seen->missed;
      entries = fmax(entries, (double)(seen->taken + seen->not_taken));
    }
  }
  add_exit(counter, missed / entries / counter->trips->mean, (struct readiness){0});
}

// The cycles in which the core only waits for a recurrence.
static double slack_of(const struct lc_source_cost *cost) {
  double slack = cost->cycles;
  LC_EACH (weighted, cost->traces) {
    double busy = 0;
    for (int bound = 0; bound < LC_BOTTLENECK_COUNT; bound++)
      if (bound != LC_BOTTLENECK_DEPENDENCY)
        busy = fmax(busy, weighted->timing->bounds[bound]);
    bool waits = weighted->timing->bottleneck == LC_BOTTLENECK_DEPENDENCY;
    slack -= weighted->runs * (waits ? busy : weighted->timing->cycles);
  }
  return fmax(slack, 0);
}

static void subtract_overlap(struct counter *counter, double slack) {
  double free = counter->free_in_body + counter->free_in_exits;
  double hidden = free > slack ? slack / free : 1;
  counter->result.body.cycles -= hidden * counter->free_in_body;
  counter->result.exits.cycles -= hidden * counter->free_in_exits;
}

struct lc_mispredictions lc_mispredictions_in(const struct lc_cost_context *context,
                                              const struct lc_source_cost *cost,
                                              const struct lc_trips *trips) {
  LC_SCRATCH(scratch);
  struct counter counter = {context, trips, .arena = &scratch};
  const struct lc_weighted_trace *in_loop = NULL;
  LC_EACH (weighted, cost->traces) {
    bool is_guard_or_remainder = !weighted->binary_loop && weighted->serves;
    if (!is_guard_or_remainder)
      add_trace(&counter, cost, weighted);
    if (weighted->serves || weighted->binary_loop)
      in_loop = weighted->serves ? weighted->serves : weighted;
  }
  if (in_loop)
    add_guards(&counter, in_loop);
  subtract_overlap(&counter, slack_of(cost));
  // The core's cycles have short entries overlap, which they cannot if each has a miss in its body.
  if (cost->steady_cycles > cost->cycles && trips->mean > 0)
    counter.result.body.cycles +=
        (cost->steady_cycles - cost->cycles) * fmin(counter.result.body.misses * trips->mean, 1);
  double most = 0;
  LC_EACH (branch, counter.branches)
    if (branch->cost.cycles > most) {
      most = branch->cost.cycles;
      counter.result.worst_at = branch->at;
      counter.result.worst_rate = branch->cost.misses / branch->runs;
    }
  if (counter.result.unobserved * context->cpu->branch_miss_penalty <
      negligible_share * cost->cycles)
    counter.result.unobserved = 0;
  counter.result.misses_per_entry = counter.result.exits.misses * trips->mean;
  return counter.result;
}
