// Adds up each round's time by group of loops, so that both sides are charged for the same work.
// A loop also pays for the loops in it that only one build has, and for the functions that it calls
// in only one build.
#include "experiment/timing/paired_times.h"

#include "base/text.h"
#include "diff/pair_group.h"
#include "experiment/timing/calls.h"

#include <math.h>

enum { SHORT_TRIP_COUNT = 64 };

// A call is not taken to cost more than this many times the loop that makes it.
static const double dearest_call = 100;

struct tally {
  struct lc_paired_times *times;
  struct lc_arena *arena;
  const struct lc_loop_time **partners[LC_SIDE_COUNT]; // for each account; NULL if it has none
  const struct lc_loop_time **payers[LC_SIDE_COUNT];   // for each account; NULL if it pays itself
};

static const struct lc_attribution *sheet_of(const struct tally *tally, enum lc_side side) {
  return &tally->times->builds[side]->sheet;
}

static size_t index_of(const struct tally *tally, enum lc_side side,
                       const struct lc_loop_time *account) {
  return account - sheet_of(tally, side)->accounts.items;
}

static const struct lc_loop_time *partner_of(const struct tally *tally, enum lc_side side,
                                             const struct lc_loop_time *account) {
  return tally->partners[side][index_of(tally, side, account)];
}

static struct lc_group *group_of(const struct tally *tally, enum lc_side side,
                                 const struct lc_loop_time *account) {
  struct lc_group *group = &tally->times->groups[side][index_of(tally, side, account)];
  while (group->leader && group->leader != group)
    group = group->leader;
  return group;
}

static const struct lc_loop_time *account_of(const struct tally *tally, enum lc_side side,
                                             const struct lc_source_loop_result *loop) {
  const struct lc_attribution *sheet = sheet_of(tally, side);
  return loop ? &sheet->accounts.items[lc_attribution_find(sheet, loop)] : NULL;
}

// A group is one of the diff's nests, or several that share an instance.
static void form_group(const struct tally *tally, const struct lc_pair_group *nest) {
  struct lc_group *leader = NULL;
  LC_EACH (member, nest->members)
    LC_EACH_SIDE (side) {
      const struct lc_loop_time *account = account_of(tally, side, lc_member_loop(*member, side));
      if (!account)
        continue;
      enum lc_side other = lc_side_other(side);
      tally->partners[side][index_of(tally, side, account)] =
          account_of(tally, other, lc_member_loop(*member, other));
      struct lc_group *group = group_of(tally, side, account);
      leader = leader ? leader : group;
      group->leader = leader;
    }
}

static void form_groups(const struct tally *tally) {
  LC_SCRATCH(scratch);
  struct lc_diff diff = {.base = &tally->times->builds[LC_SIDE_BASE]->result,
                         .new = &tally->times->builds[LC_SIDE_NEW]->result};
  lc_diff_pair_instances(&diff, &scratch);
  struct lc_pair_groups nests = lc_pair_groups_of(&diff, &scratch);
  LC_EACH (nest, nests)
    form_group(tally, *nest);
}

static double mean_seconds(const struct tally *tally, enum lc_side side,
                           const struct lc_loop_time *account) {
  double sum = 0;
  LC_EACH (lap, tally->times->builds[side]->laps)
    sum += lap->loop_seconds ? lap->loop_seconds[index_of(tally, side, account)] : 0;
  return sum / tally->times->rounds;
}

static bool has_same_shape(const struct lc_loop_time *a, const struct lc_loop_time *b) {
  const struct lc_loop_result *left = lc_widest_main(a->loop), *right = lc_widest_main(b->loop);
  return left && right && left->shape.factor == right->shape.factor;
}

static bool is_short(const struct lc_loop_time *account) {
  const struct lc_trips *trips = &account->loop->profile.trips;
  return trips->basis != LC_TRIPS_UNKNOWN && trips->mean <= SHORT_TRIP_COUNT;
}

static bool is_plain(const struct lc_loop_time *account) {
  const struct lc_cost_result *cost = &lc_widest_main(account->loop)->cost;
  return !lc_cost_is_partial(cost) && cost->bottleneck != LC_BOTTLENECK_DIVIDER;
}

// The core overlaps a short loop with the one around it, so samples cannot tell them apart. If only
// the inner one was reshaped, and the outer one has little work of its own, the inner one pays.
static void choose_payer(const struct tally *tally, const struct lc_loop_time *base) {
  const struct lc_loop_time *inner[] = {base, partner_of(tally, LC_SIDE_BASE, base)};
  if (!base->parent || !inner[LC_SIDE_NEW] || !inner[LC_SIDE_NEW]->parent || !is_short(base) ||
      has_same_shape(base, inner[LC_SIDE_NEW]) ||
      !has_same_shape(base->parent, inner[LC_SIDE_NEW]->parent))
    return;
  bool is_light = false;
  LC_EACH_SIDE (side) {
    if (!is_plain(inner[side]->parent))
      return;
    is_light |=
        2 * mean_seconds(tally, side, inner[side]->parent) < mean_seconds(tally, side, inner[side]);
  }
  LC_EACH_SIDE (side)
    if (is_light)
      tally->payers[side][index_of(tally, side, inner[side]->parent)] = inner[side];
}

static void add_seconds(const struct tally *tally, struct lc_group *group, enum lc_side side,
                        size_t round, double seconds) {
  const struct lc_paired_times *times = tally->times;
  LC_EACH_SIDE (each)
    if (!group->seconds[each])
      group->seconds[each] = LC_NEW(tally->arena, double, times->rounds);
  group->seconds[side][round] += seconds;
}

static void charge(const struct tally *tally, enum lc_side side, const struct lc_loop_time *account,
                   size_t round, double seconds) {
  tally->times->outside[side][round] -= seconds;
  if (tally->payers[side][index_of(tally, side, account)])
    account = tally->payers[side][index_of(tally, side, account)];
  bool pays = true;
  for (const struct lc_group *last = NULL; account; account = account->parent) {
    struct lc_group *group = group_of(tally, side, account);
    if (group != last && pays)
      add_seconds(tally, group, side, round, seconds);
    if (group != last && side == LC_SIDE_BASE)
      group->nest_seconds += seconds / tally->times->rounds;
    pays &= !partner_of(tally, side, account);
    last = group;
  }
}

// Shares out what one side spent more in a place among the loops that call it on that side alone,
// by how hot they are. Returns how much that was.
static double charge_callers(const struct tally *tally, enum lc_side side, size_t round,
                             const struct lc_overhead *overhead) {
  LC_SCRATCH(scratch);
  enum lc_side other = lc_side_other(side);
  const struct lc_timed_run *lap = &tally->times->builds[side]->laps.items[round];
  const double *other_seconds = tally->times->builds[other]->laps.items[round].loop_seconds;
  size_t count = sheet_of(tally, side)->accounts.count;
  const struct lc_loop_time *accounts = sheet_of(tally, side)->accounts.items;
  double *weights = LC_NEW(&scratch, double, count), total = 0;
  for (size_t i = 0; i < count; i++) {
    const struct lc_loop_time *partner = tally->partners[side][i];
    double heat =
        partner ? lap->loop_seconds[i] + other_seconds[index_of(tally, other, partner)] : 0;
    if (partner && heat && lc_calls_alone(accounts[i].loop, partner->loop, lap, overhead))
      total += weights[i] = heat;
  }
  double charged = fmin(fabs(overhead->seconds), dearest_call * total);
  for (size_t i = 0; i < count; i++)
    if (weights[i])
      charge(tally, side, &accounts[i], round, charged * weights[i] / total);
  return charged;
}

static void add_round(const struct tally *tally, size_t round) {
  LC_SCRATCH(scratch);
  struct lc_paired_times *times = tally->times;
  struct lc_overheads losses = {0};
  LC_EACH_SIDE (side) {
    const struct lc_timed_run *lap = &times->builds[side]->laps.items[round];
    times->outside[side][round] = lap->seconds;
    for (size_t i = 0; lap->loop_seconds && i < sheet_of(tally, side)->accounts.count; i++)
      if (lap->loop_seconds[i])
        charge(tally, side, &sheet_of(tally, side)->accounts.items[i], round, lap->loop_seconds[i]);
    LC_EACH (overhead, lap->overheads) {
      struct lc_overhead loss = *overhead;
      loss.seconds *= side == LC_SIDE_NEW ? 1 : -1;
      lc_overheads_add(&losses, loss, &scratch);
    }
  }
  LC_EACH (loss, losses) {
    enum lc_side side = loss->seconds > 0 ? LC_SIDE_NEW : LC_SIDE_BASE;
    if (!lc_text_equal(loss->name, "[kernel]"))
      loss->seconds -= copysign(charge_callers(tally, side, round, loss), loss->seconds);
    loss->seconds /= times->rounds;
    lc_overheads_add(&times->losses, *loss, tally->arena);
  }
}

static void link_groups(const struct tally *tally, enum lc_side side) {
  LC_EACH (account, sheet_of(tally, side)->accounts) {
    struct lc_group *group = group_of(tally, side, account);
    tally->times->groups[side][index_of(tally, side, account)].leader = group;
    struct lc_group *parent = account->parent ? group_of(tally, side, account->parent) : NULL;
    if (parent != group && !group->parent)
      group->parent = parent;
  }
}

static void sum_losses(const struct tally *tally, enum lc_side side) {
  for (size_t i = 0; i < sheet_of(tally, side)->accounts.count; i++) {
    struct lc_group *group = &tally->times->groups[side][i];
    for (size_t round = 0; group->seconds[side] && round < tally->times->rounds; round++)
      group->lost += (group->seconds[LC_SIDE_NEW][round] - group->seconds[LC_SIDE_BASE][round]) /
                     tally->times->rounds;
    if (group->parent)
      group->parent->lost_inside += group->lost;
  }
}

static void note_calls(const struct tally *tally) {
  const struct lc_variant *base = tally->times->builds[LC_SIDE_BASE];
  LC_EACH (account, base->sheet.accounts) {
    struct lc_group *group = group_of(tally, LC_SIDE_BASE, account);
    const struct lc_loop_time *partner = partner_of(tally, LC_SIDE_BASE, account);
    if (!partner || !group->seconds[LC_SIDE_BASE])
      continue;
    double called = lc_common_call_seconds(base, account->loop, partner->loop);
    if (called > group->called) {
      group->called = called;
      group->helpers_lost = LC_NEW(tally->arena, double, tally->times->rounds);
      lc_add_helper_losses(base, tally->times->builds[LC_SIDE_NEW], account->loop, partner->loop,
                           group->helpers_lost);
    }
  }
}

void lc_paired_times_init(struct lc_paired_times *times, const struct lc_variant *base,
                          const struct lc_variant *new, struct lc_arena *arena) {
  *times = (struct lc_paired_times){.builds = {base, new}, .rounds = base->laps.count};
  struct tally tally = {.times = times, .arena = arena};
  LC_EACH_SIDE (side) {
    size_t count = sheet_of(&tally, side)->accounts.count;
    times->groups[side] = LC_NEW(arena, struct lc_group, count);
    times->outside[side] = LC_NEW(arena, double, times->rounds);
    tally.partners[side] = LC_NEW(arena, const struct lc_loop_time *, count);
    tally.payers[side] = LC_NEW(arena, const struct lc_loop_time *, count);
  }
  form_groups(&tally);
  LC_EACH (account, base->sheet.accounts)
    choose_payer(&tally, account);
  for (size_t round = 0; round < times->rounds; round++)
    add_round(&tally, round);
  LC_EACH_SIDE (side)
    link_groups(&tally, side);
  LC_EACH_SIDE (side)
    sum_losses(&tally, side);
  note_calls(&tally);
}
