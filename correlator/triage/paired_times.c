// Adds up each round's time by group of loops, so that both sides are charged for the same work.
// The groups are diff's, joined by union-find where they share an instance. A loop is also charged
// for the loops in it that only one build has, and for the functions that it calls in only one
// build.
//
// Say a loop takes 1 s in both builds. The base inlined its call to f, and the new build spends 2 s
// in f. The loop then counts 1 s against 3 s, a ratio of 3.
#include "triage/paired_times.h"

#include "base/text.h"
#include "diff/pair_group.h"
#include "diff/pairing.h"
#include "triage/calls.h"

#include <math.h>

enum { SHORT_TRIP_COUNT = 64 };

// A call is not taken to cost more than this many times the loop that makes it.
static const double max_call_ratio = 100;

struct builder {
  struct lc_paired_times *times;
  struct lc_arena *arena;
  const struct lc_loop_node **partners[LC_SIDE_COUNT];   // for each node; NULL if it has none
  const struct lc_loop_node **charged_to[LC_SIDE_COUNT]; // for each node; NULL if it keeps its time
};

static const struct lc_attribution *attribution_of(const struct builder *builder,
                                                   enum lc_side side) {
  return &builder->times->variants[side]->attribution;
}

static size_t index_of(const struct builder *builder, enum lc_side side,
                       const struct lc_loop_node *node) {
  return node - attribution_of(builder, side)->nodes.items;
}

static const struct lc_loop_node *partner_of(const struct builder *builder, enum lc_side side,
                                             const struct lc_loop_node *node) {
  return builder->partners[side][index_of(builder, side, node)];
}

static struct lc_time_group *group_of(const struct builder *builder, enum lc_side side,
                                      const struct lc_loop_node *node) {
  struct lc_time_group *group = &builder->times->groups[side][index_of(builder, side, node)];
  while (group->leader && group->leader != group)
    group = group->leader;
  return group;
}

static const struct lc_loop_node *node_of(const struct builder *builder, enum lc_side side,
                                          const struct lc_source_loop_result *loop) {
  const struct lc_attribution *attribution = attribution_of(builder, side);
  return loop ? &attribution->nodes.items[lc_attribution_find(attribution, loop)] : NULL;
}

// A group is one of diff's pair groups, or several that share an instance.
static void form_group(const struct builder *builder, const struct lc_pair_group *pair_group) {
  struct lc_time_group *leader = NULL;
  LC_EACH (member, pair_group->members)
    LC_EACH_SIDE (side) {
      const struct lc_loop_node *node = node_of(builder, side, lc_member_loop(*member, side));
      if (!node)
        continue;
      enum lc_side other = lc_side_other(side);
      builder->partners[side][index_of(builder, side, node)] =
          node_of(builder, other, lc_member_loop(*member, other));
      struct lc_time_group *group = group_of(builder, side, node);
      if (!leader)
        leader = group;
      group->leader = leader;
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

static double mean_seconds(const struct builder *builder, enum lc_side side,
                           const struct lc_loop_node *node) {
  double sum = 0;
  LC_EACH (run, builder->times->variants[side]->runs)
    sum += run->loop_seconds ? run->loop_seconds[index_of(builder, side, node)] : 0;
  return sum / builder->times->rounds;
}

static bool has_same_shape(const struct lc_loop_node *a, const struct lc_loop_node *b) {
  const struct lc_loop_result *left = lc_widest_main(a->loop), *right = lc_widest_main(b->loop);
  return left && right && left->shape.factor == right->shape.factor;
}

static bool is_short(const struct lc_loop_node *node) {
  const struct lc_trips *trips = &node->loop->profile.trips;
  return trips->basis != LC_TRIPS_UNKNOWN && trips->mean <= SHORT_TRIP_COUNT;
}

static bool is_plain(const struct lc_loop_node *node) {
  const struct lc_cost_result *cost = &lc_widest_main(node->loop)->cost;
  return !lc_cost_is_partial(cost) && cost->bottleneck != LC_BOTTLENECK_DIVIDER;
}

// The core overlaps a short loop with the one around it, so samples cannot tell them apart. If only
// the inner loop's factor changed, and the outer loop's own time is under half of the inner's, both
// times count as the inner loop's.
static void merge_outer_loop(const struct builder *builder, const struct lc_loop_node *base) {
  const struct lc_loop_node *inner[] = {base, partner_of(builder, LC_SIDE_BASE, base)};
  if (!base->parent || !inner[LC_SIDE_NEW] || !inner[LC_SIDE_NEW]->parent || !is_short(base) ||
      has_same_shape(base, inner[LC_SIDE_NEW]) ||
      !has_same_shape(base->parent, inner[LC_SIDE_NEW]->parent))
    return;
  bool is_light = false;
  LC_EACH_SIDE (side) {
    if (!is_plain(inner[side]->parent))
      return;
    is_light |= 2 * mean_seconds(builder, side, inner[side]->parent) <
                mean_seconds(builder, side, inner[side]);
  }
  LC_EACH_SIDE (side)
    if (is_light)
      builder->charged_to[side][index_of(builder, side, inner[side]->parent)] = inner[side];
}

static void add_seconds(const struct builder *builder, struct lc_time_group *group,
                        enum lc_side side, size_t round, double seconds) {
  const struct lc_paired_times *times = builder->times;
  LC_EACH_SIDE (each)
    if (!group->seconds[each])
      group->seconds[each] = LC_NEW(builder->arena, double, times->rounds);
  group->seconds[side][round] += seconds;
}

static void charge(const struct builder *builder, enum lc_side side,
                   const struct lc_loop_node *node, size_t round, double seconds) {
  builder->times->outside[side][round] -= seconds;
  if (builder->charged_to[side][index_of(builder, side, node)])
    node = builder->charged_to[side][index_of(builder, side, node)];
  bool is_charged = true;
  for (const struct lc_time_group *last = NULL; node; node = node->parent) {
    struct lc_time_group *group = group_of(builder, side, node);
    if (group != last && is_charged)
      add_seconds(builder, group, side, round, seconds);
    if (group != last && side == LC_SIDE_BASE)
      group->nest_seconds += seconds / builder->times->rounds;
    is_charged &= !partner_of(builder, side, node);
    last = group;
  }
}

// One side spent more time in a function or a library. This charges that time to the loops that
// call it on that side alone, in proportion to their own times, and returns how much was charged.
static double charge_callers(const struct builder *builder, enum lc_side side, size_t round,
                             const struct lc_overhead *overhead) {
  LC_SCRATCH(scratch);
  enum lc_side other = lc_side_other(side);
  const struct lc_timed_run *run = &builder->times->variants[side]->runs.items[round];
  const double *other_seconds = builder->times->variants[other]->runs.items[round].loop_seconds;
  size_t count = attribution_of(builder, side)->nodes.count;
  const struct lc_loop_node *nodes = attribution_of(builder, side)->nodes.items;
  double *weights = LC_NEW(&scratch, double, count), total = 0;
  for (size_t i = 0; i < count; i++) {
    const struct lc_loop_node *partner = builder->partners[side][i];
    if (!partner)
      continue;
    double weight = run->loop_seconds[i] + other_seconds[index_of(builder, other, partner)];
    if (weight && lc_calls_alone(nodes[i].loop, partner->loop, run, overhead))
      total += weights[i] = weight;
  }
  double charged = fmin(fabs(overhead->seconds), max_call_ratio * total);
  for (size_t i = 0; i < count; i++)
    if (weights[i])
      charge(builder, side, &nodes[i], round, charged * weights[i] / total);
  return charged;
}

static void add_round(const struct builder *builder, size_t round) {
  LC_SCRATCH(scratch);
  struct lc_paired_times *times = builder->times;
  struct lc_overheads losses = {0};
  LC_EACH_SIDE (side) {
    const struct lc_timed_run *run = &times->variants[side]->runs.items[round];
    times->outside[side][round] = run->seconds;
    for (size_t i = 0; run->loop_seconds && i < attribution_of(builder, side)->nodes.count; i++)
      if (run->loop_seconds[i])
        charge(builder, side, &attribution_of(builder, side)->nodes.items[i], round,
               run->loop_seconds[i]);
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
  LC_EACH (node, attribution_of(builder, side)->nodes) {
    struct lc_time_group *group = group_of(builder, side, node);
    builder->times->groups[side][index_of(builder, side, node)].leader = group;
    struct lc_time_group *parent = node->parent ? group_of(builder, side, node->parent) : NULL;
    if (parent != group && !group->parent)
      group->parent = parent;
  }
}

static void sum_losses(const struct builder *builder, enum lc_side side) {
  for (size_t i = 0; i < attribution_of(builder, side)->nodes.count; i++) {
    struct lc_time_group *group = &builder->times->groups[side][i];
    for (size_t round = 0; group->seconds[side] && round < builder->times->rounds; round++)
      group->lost += (group->seconds[LC_SIDE_NEW][round] - group->seconds[LC_SIDE_BASE][round]) /
                     builder->times->rounds;
    if (group->parent)
      group->parent->lost_inside += group->lost;
  }
}

static void note_calls(const struct builder *builder) {
  const struct lc_variant *base = builder->times->variants[LC_SIDE_BASE];
  LC_EACH (node, base->attribution.nodes) {
    struct lc_time_group *group = group_of(builder, LC_SIDE_BASE, node);
    const struct lc_loop_node *partner = partner_of(builder, LC_SIDE_BASE, node);
    if (!partner || !group->seconds[LC_SIDE_BASE])
      continue;
    double called = lc_common_call_seconds(base, node->loop, partner->loop);
    if (called > group->called) {
      group->called = called;
      group->leaf_losses = LC_NEW(builder->arena, double, builder->times->rounds);
      lc_add_leaf_losses(base, builder->times->variants[LC_SIDE_NEW], node->loop, partner->loop,
                         group->leaf_losses);
    }
  }
}

void lc_paired_times_init(struct lc_paired_times *times, const struct lc_variant *base,
                          const struct lc_variant *new, struct lc_arena *arena) {
  *times = (struct lc_paired_times){.variants = {base, new}, .rounds = base->runs.count};
  struct builder builder = {.times = times, .arena = arena};
  LC_EACH_SIDE (side) {
    size_t count = attribution_of(&builder, side)->nodes.count;
    times->groups[side] = LC_NEW(arena, struct lc_time_group, count);
    times->outside[side] = LC_NEW(arena, double, times->rounds);
    builder.partners[side] = LC_NEW(arena, const struct lc_loop_node *, count);
    builder.charged_to[side] = LC_NEW(arena, const struct lc_loop_node *, count);
  }
  form_groups(&builder);
  LC_EACH (node, base->attribution.nodes)
    merge_outer_loop(&builder, node);
  for (size_t round = 0; round < times->rounds; round++)
    add_round(&builder, round);
  LC_EACH_SIDE (side)
    link_groups(&builder, side);
  LC_EACH_SIDE (side)
    sum_losses(&builder, side);
  note_calls(&builder);
}
