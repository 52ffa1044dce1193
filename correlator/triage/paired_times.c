// Adds up each round's time by group of loops, so that both sides are charged for the same work.
// The groups are diff's, joined by union-find where they share an instance. A loop is also charged
// for the loops in it that only one build has, and for the functions that it calls in only one
// build.
//
// Say a loop takes 1 s in both builds. The base inlined its call to f, and the new build spends 2 s
// in f. The loop then counts 1 s against 3 s, a ratio of 3.
#include "triage/paired_times.h"

#include "base/assert.h"
#include "base/text.h"
#include "diff/pair_group.h"
#include "diff/pairing.h"
#include "triage/calls.h"
#include "triage/function_times.h"

#include <math.h>

enum { SHORT_TRIP_COUNT = 64 };

// A call is not taken to cost more than this many times the loop that makes it.
static const double max_call_ratio = 100;

// One side's source loop, with its links to the other side.
struct entry {
  const struct lc_source_loop_result *loop;
  enum lc_side side;
  size_t index; // of its node, its group and its seconds in a run
  struct lc_time_group *group;
  const struct entry *parent, *partner; // or NULL
  const struct entry *charged_to;       // itself, unless its time counts as an inner loop's
};

struct builder {
  struct lc_paired_times *times;
  struct lc_arena *arena;
  LC_ARRAY(struct entry) entries[LC_SIDE_COUNT];
};

static void add_entries(struct builder *builder, enum lc_side side) {
  const struct lc_attribution *attribution = &builder->times->variants[side]->attribution;
  const struct lc_loop_node *nodes = attribution->nodes.items;
  size_t count = builder->entries[side].count = attribution->nodes.count;
  struct entry *entries = LC_NEW(builder->arena, struct entry, count);
  struct lc_time_group *groups = LC_NEW(builder->arena, struct lc_time_group, count);
  for (size_t i = 0; i < count; i++) {
    const struct entry *parent = nodes[i].parent ? &entries[nodes[i].parent - nodes] : NULL;
    entries[i] = (struct entry){nodes[i].loop, side, i, &groups[i], parent, NULL, &entries[i]};
  }
  builder->entries[side].items = entries;
  builder->times->groups[side] = groups;
}

static struct entry *entry_of(const struct builder *builder, const struct lc_member *member,
                              enum lc_side side) {
  const struct lc_source_loop_result *loop = lc_member_loop(member, side);
  const struct lc_attribution *attribution = &builder->times->variants[side]->attribution;
  return loop ? &builder->entries[side].items[lc_attribution_find(attribution, loop)] : NULL;
}

static struct lc_time_group *group_of(const struct entry *entry) {
  struct lc_time_group *group = entry->group;
  while (group->leader && group->leader != group)
    group = group->leader;
  return group;
}

static void form_group(const struct builder *builder, const struct lc_pair_group *pair_group) {
  struct lc_time_group *leader = NULL;
  LC_EACH (member, pair_group->members)
    LC_EACH_SIDE (side) {
      struct entry *entry = entry_of(builder, *member, side);
      if (!entry)
        continue;
      entry->partner = entry_of(builder, *member, lc_side_other(side));
      if (!leader)
        leader = group_of(entry);
      group_of(entry)->leader = leader;
    }
}

static void form_groups(const struct builder *builder) {
  LC_SCRATCH(scratch);
  struct lc_diff diff = {.base = &builder->times->variants[LC_SIDE_BASE]->result,
                         .new = &builder->times->variants[LC_SIDE_NEW]->result};
  lc_diff_pair_instances(&diff, &scratch);
  struct lc_pair_groups pair_groups = lc_pair_groups_of(&diff, &scratch);
  LC_EACH (pair_group, pair_groups)
    form_group(builder, *pair_group);
}

static double mean_seconds(const struct builder *builder, const struct entry *entry) {
  double sum = 0;
  LC_EACH (run, builder->times->variants[entry->side]->runs)
    sum += run->loop_seconds ? run->loop_seconds[entry->index] : 0;
  return sum / builder->times->rounds;
}

static bool has_same_shape(const struct entry *a, const struct entry *b) {
  const struct lc_loop_result *left = lc_widest_main(a->loop), *right = lc_widest_main(b->loop);
  return left && right && left->shape.factor == right->shape.factor;
}

static bool is_short(const struct entry *entry) {
  const struct lc_trips *trips = &entry->loop->profile.trips;
  return trips->basis != LC_TRIPS_UNKNOWN && trips->mean <= SHORT_TRIP_COUNT;
}

static bool is_plain(const struct entry *entry) {
  const struct lc_cost_result *cost = &lc_widest_main(entry->loop)->cost;
  return !lc_cost_is_partial(cost) && cost->bottleneck != LC_BOTTLENECK_DIVIDER;
}

// The core overlaps a short loop with the one around it, so samples cannot tell them apart. If only
// the inner loop's factor changed, and the outer loop's own time is under half of the inner's, both
// times count as the inner loop's.
static void merge_outer_loop(const struct builder *builder, const struct entry *base) {
  const struct entry *new = base->partner, *inner[] = {base, new};
  if (!base->parent || !new || !new->parent || !is_short(base) || has_same_shape(base, new) ||
      !has_same_shape(base->parent, new->parent) || !is_plain(base->parent) ||
      !is_plain(new->parent))
    return;
  if (2 * mean_seconds(builder, base->parent) < mean_seconds(builder, base) ||
      2 * mean_seconds(builder, new->parent) < mean_seconds(builder, new))
    LC_EACH_SIDE (side)
      builder->entries[side].items[inner[side]->parent->index].charged_to = inner[side];
}

static void start_timing(const struct builder *builder, struct lc_time_group *group) {
  LC_EACH_SIDE (side)
    if (!group->seconds[side])
      group->seconds[side] = LC_NEW(builder->arena, double, builder->times->rounds);
}

// The time of a loop that has no partner also goes to the loops around it, up to one that has.
static void charge(const struct builder *builder, const struct entry *entry, size_t round,
                   double seconds) {
  builder->times->outside[entry->side][round] -= seconds;
  bool is_charged = true;
  const struct lc_time_group *last = NULL;
  for (entry = entry->charged_to; entry; entry = entry->parent) {
    struct lc_time_group *group = group_of(entry);
    if (group != last && is_charged) {
      start_timing(builder, group);
      group->seconds[entry->side][round] += seconds;
    }
    if (group != last && entry->side == LC_SIDE_BASE)
      group->nest_seconds += seconds / builder->times->rounds;
    is_charged &= !entry->partner;
    last = group;
  }
}

static struct lc_placed_loop placed(const struct builder *builder, const struct entry *entry) {
  return (struct lc_placed_loop){builder->times->variants[entry->side], entry->loop};
}

// One side spent more time in a function or a library. This charges that time to the loops that
// call it on that side alone, in proportion to their own times, and returns how much was charged.
static double charge_callers(const struct builder *builder, enum lc_side side, size_t round,
                             const struct lc_overhead *overhead) {
  LC_SCRATCH(scratch);
  const struct lc_timed_run *run = &builder->times->variants[side]->runs.items[round];
  const struct lc_timed_run *other =
      &builder->times->variants[lc_side_other(side)]->runs.items[round];
  double *weights = LC_NEW(&scratch, double, builder->entries[side].count), total = 0;
  LC_EACH (entry, builder->entries[side]) {
    if (!entry->partner)
      continue;
    double weight = run->loop_seconds[entry->index] + other->loop_seconds[entry->partner->index];
    if (weight &&
        lc_calls_alone(placed(builder, entry), placed(builder, entry->partner), run, overhead))
      total += weights[entry->index] = weight;
  }
  double charged = fmin(fabs(overhead->seconds), max_call_ratio * total);
  LC_EACH (entry, builder->entries[side])
    if (weights[entry->index])
      charge(builder, entry, round, charged * weights[entry->index] / total);
  return charged;
}

static void add_round(const struct builder *builder, size_t round) {
  LC_SCRATCH(scratch);
  struct lc_paired_times *times = builder->times;
  struct lc_overheads losses = {0};
  LC_EACH_SIDE (side) {
    const struct lc_timed_run *run = &times->variants[side]->runs.items[round];
    times->outside[side][round] = run->seconds;
    LC_EACH (entry, builder->entries[side])
      if (run->loop_seconds && run->loop_seconds[entry->index])
        charge(builder, entry, round, run->loop_seconds[entry->index]);
    LC_EACH (overhead, run->overheads) {
      struct lc_overhead loss = *overhead;
      loss.seconds *= side == LC_SIDE_NEW ? 1 : -1;
      lc_overheads_add(&losses, loss, &scratch);
    }
  }
  LC_EACH (loss, losses) {
    enum lc_side side = loss->seconds > 0 ? LC_SIDE_NEW : LC_SIDE_BASE;
    if (!lc_text_equal(loss->name, "[kernel]"))
      loss->seconds -= copysign(charge_callers(builder, side, round, loss), loss->seconds);
    loss->seconds /= times->rounds;
    lc_overheads_add(&times->losses, *loss, builder->arena);
  }
}

static void link_groups(const struct builder *builder, enum lc_side side) {
  LC_EACH (entry, builder->entries[side]) {
    struct lc_time_group *group = entry->group->leader = group_of(entry);
    if (entry->parent && group_of(entry->parent) != group && !group->parent)
      group->parent = group_of(entry->parent);
  }
}

static void sum_losses(const struct builder *builder, enum lc_side side) {
  size_t rounds = builder->times->rounds;
  LC_EACH (entry, builder->entries[side]) {
    struct lc_time_group *group = entry->group;
    for (size_t round = 0; group->seconds[side] && round < rounds; round++)
      group->lost +=
          (group->seconds[LC_SIDE_NEW][round] - group->seconds[LC_SIDE_BASE][round]) / rounds;
    if (group->parent)
      group->parent->lost_inside += group->lost;
  }
}

static void add_common_calls(const struct builder *builder, const struct entry *entry) {
  struct lc_time_group *group = group_of(entry);
  if (!entry->partner)
    return;
  struct lc_placed_loop base = placed(builder, entry), new = placed(builder, entry->partner);
  bool owns_leaves = lc_owns_leaves(base, new);
  if (owns_leaves)
    start_timing(builder, group);
  if (!group->seconds[LC_SIDE_BASE])
    return;
  struct lc_common_calls calls = lc_common_calls_of(base, new, builder->arena);
  if (calls.seconds > group->called) {
    group->called = calls.seconds;
    group->leaf_losses = calls.leaf_losses;
    group->owns_leaves = (owns_leaves || calls.has_callee_with_loops) && !calls.shares_callee;
  }
}

void lc_paired_times_init(struct lc_paired_times *times, const struct lc_variant *base,
                          const struct lc_variant *new, struct lc_arena *arena) {
  LC_ASSERT(base->runs.count == new->runs.count);
  *times = (struct lc_paired_times){.variants = {base, new}, .rounds = base->runs.count};
  struct builder builder = {.times = times, .arena = arena};
  LC_EACH_SIDE (side) {
    times->outside[side] = LC_NEW(arena, double, times->rounds);
    add_entries(&builder, side);
  }
  form_groups(&builder);
  LC_EACH (entry, builder.entries[LC_SIDE_BASE])
    merge_outer_loop(&builder, entry);
  for (size_t round = 0; round < times->rounds; round++)
    add_round(&builder, round);
  LC_EACH_SIDE (side)
    link_groups(&builder, side);
  LC_EACH_SIDE (side)
    sum_losses(&builder, side);
  LC_EACH (entry, builder.entries[LC_SIDE_BASE])
    add_common_calls(&builder, entry);
  times->functions = lc_match_functions(&base->result, &new->result, arena);
  times->function_groups = lc_function_times(times->variants, &times->functions, arena);
}
