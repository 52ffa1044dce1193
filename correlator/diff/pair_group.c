// Each pair is linked to the pairs around it, on each side. Pairs that share machine code on either
// side are then joined, by union-find with union by size.
//
// Take `for i { for j < 4 }`. If the new build unrolls the j loop fully, its code is part of the i
// loop's there, so the two pairs form one group. The j loop's fate changed, so it is the primary.
#include "diff/pair_group.h"

#include "base/map.h"

// A called loop with more iterations than this hides the cost of the call.
enum { MAX_CALLED_TRIPS = 16 };

// Finds members from what one side's result says.
struct index {
  enum lc_side side;
  struct lc_map by_instance, by_loop_id;
};

static void enter(struct lc_map *map, uint64_t key, struct lc_member *member,
                  struct lc_arena *arena) {
  *(struct lc_member **)lc_map_get(arena, map, &key, sizeof key, sizeof(struct lc_member *)) =
      member;
}

static struct lc_member *find(struct lc_map map, uint64_t key) {
  struct lc_member **member = lc_map_find(map, &key, sizeof key);
  return member ? *member : NULL;
}

// An instance that is in several pairs belongs to the first.
static struct index index_of(const struct lc_members *members, enum lc_side side,
                             struct lc_arena *arena) {
  struct index index = {.side = side};
  LC_EACH (member, *members) {
    const struct lc_source_loop_result *loop = lc_member_loop(*member, side);
    if (!loop || (*member)->pair->borrows[side])
      continue;
    enter(&index.by_instance, (uint64_t)loop->function_index << 32 | loop->instance_index, *member,
          arena);
    LC_EACH (binary_loop, loop->loops)
      enter(&index.by_loop_id, (*binary_loop)->id, *member, arena);
  }
  return index;
}

// A member that borrows an instance is linked to the one that borrows `owner`'s along with it.
static struct lc_member *borrowed_with(const struct lc_member *member, struct lc_member *owner,
                                       enum lc_side side) {
  if (!member->pair->borrows[side] || !owner)
    return owner;
  enum lc_side other = lc_side_other(side);
  for (struct lc_member *up = member->parent[other]; up; up = up->parent[other])
    if (lc_member_loop(up, side) == lc_member_loop(owner, side))
      return up;
  for (struct lc_member *up = member->around[other]; up; up = up->around[other])
    if (lc_member_loop(up, side) == lc_member_loop(owner, side))
      return up;
  return NULL;
}

static void link_member(struct lc_member *member, const struct index *index,
                        struct lc_arena *arena) {
  enum lc_side side = index->side;
  const struct lc_source_loop_result *loop = lc_member_loop(member, side);
  if (!loop)
    return;
  uint64_t parent = (uint64_t)loop->function_index << 32 | loop->parent_index;
  member->parent[side] = borrowed_with(member, find(index->by_instance, parent), side);
  LC_EACH (binary_loop, loop->loops) {
    struct lc_member *around =
        borrowed_with(member, find(index->by_loop_id, (*binary_loop)->parent), side);
    if (around != member && !member->around[side])
      member->around[side] = around;
  }
  // Copies of two loops may each lie in the other.
  for (struct lc_member *outer = member->around[side]; outer; outer = outer->around[side])
    if (outer == member)
      member->around[side] = NULL;
  if (member->around[side])
    LC_PUSH(arena, &member->around[side]->inside[side], member);
}

static bool is_around(const struct lc_member *outer, const struct lc_member *inner,
                      enum lc_side side) {
  for (inner = inner->around[side]; inner && inner != outer;)
    inner = inner->around[side];
  return inner != NULL;
}

bool lc_member_holds(const struct lc_member *outer, const struct lc_member *inner) {
  LC_EACH_SIDE (side)
    for (const struct lc_member *up = inner->parent[side]; up; up = up->parent[side])
      if (up == outer)
        return true;
  return is_around(outer, inner, LC_SIDE_BASE) != is_around(outer, inner, LC_SIDE_NEW) &&
         !(lc_member_runs(inner, LC_SIDE_BASE) && lc_member_runs(inner, LC_SIDE_NEW));
}

bool lc_member_repeats(const struct lc_member *outer, const struct lc_member *inner,
                       enum lc_side side) {
  return is_around(outer, inner, side) ||
         (lc_member_holds(outer, inner) && !is_around(inner, outer, side));
}

// A count beats an estimate, which beats a bound. Of equals, the one that saw more entries wins.
static bool has_surer_trips(const struct lc_source_loop_result *a,
                            const struct lc_source_loop_result *b) {
  const struct lc_trips *own = &a->profile.trips, *other = &b->profile.trips;
  return own->basis != other->basis ? own->basis < other->basis
                                    : own->entries_seen > other->entries_seen;
}

// The side with the surer measured trip counts; NULL if neither has any.
static const struct lc_source_loop_result *measured_side(const struct lc_member *member) {
  const struct lc_source_loop_result *best = NULL;
  LC_EACH_SIDE (side) {
    const struct lc_source_loop_result *loop = lc_member_loop(member, side);
    if (loop && loop->has_measured_trip_count && (!best || has_surer_trips(loop, best)))
      best = loop;
  }
  return best;
}

uint64_t lc_member_trip_count(const struct lc_member *member, enum lc_side side) {
  const struct lc_source_loop_result *own = lc_member_loop(member, side);
  const struct lc_source_loop_result *other = lc_member_loop(member, lc_side_other(side));
  if (own && own->has_constant_trip_count)
    return own->trip_count;
  if (other && other->has_constant_trip_count)
    return other->trip_count;
  if (member->inferred_trips.count)
    return (uint64_t)(member->inferred_trips.mean + 0.5);
  // The same count on both sides, so that the noise of two profiles is no difference.
  const struct lc_source_loop_result *base = member->pair->base, *new = member->pair->new;
  if (base && base->trip_count)
    return (base->has_measured_trip_count ? measured_side(member) : base)->trip_count;
  return new ? new->trip_count : 0;
}

double lc_member_trips(const struct lc_member *member, enum lc_side side) {
  uint64_t count = lc_member_trip_count(member, side);
  return count ? (double)count : LC_MANY_TRIPS;
}

// Both sides are costed over the same counts, the surer of the two profiles'.
struct lc_trips lc_member_trip_counts(const struct lc_member *member, enum lc_side side,
                                      struct lc_arena *arena) {
  struct lc_trips trips = lc_unknown_trips;
  if (!lc_member_runs(member, side)) {
    lc_trips_fix(&trips, (uint64_t)lc_member_trips(member, side), arena);
    return trips;
  }
  if (member->inferred_trips.count)
    return member->inferred_trips;
  bool is_given = false;
  LC_EACH_SIDE (each) {
    const struct lc_source_loop_result *loop = lc_member_loop(member, each);
    is_given |= loop && !loop->has_measured_trip_count && loop->trip_count;
  }
  if (is_given)
    lc_trips_fix(&trips, lc_member_trip_count(member, side), arena);
  else if (measured_side(member))
    trips = measured_side(member)->profile.trips;
  return trips;
}

bool lc_member_has_entry_plan(const struct lc_member *member) {
  return member->group->is_reordered ||
         (!member->inside[LC_SIDE_BASE].count && !member->inside[LC_SIDE_NEW].count);
}

static void join(struct lc_member *a, struct lc_member *b, struct lc_arena *arena) {
  if (!b || a->group == b->group)
    return;
  struct lc_pair_group *large =
      a->group->members.count > b->group->members.count ? a->group : b->group;
  struct lc_pair_group *small = large == a->group ? b->group : a->group;
  LC_EACH (member, small->members) {
    (*member)->group = large;
    LC_PUSH(arena, &large->members, *member);
  }
  large->is_reordered |= small->is_reordered;
  small->members.count = 0;
}

// The member whose code has taken this one's in, on a side where it has no binary loop.
static struct lc_member *host_of(const struct lc_member *member, const struct index *index) {
  enum lc_side side = index->side, other = lc_side_other(side);
  const struct lc_source_loop_result *loop = lc_member_loop(member, side);
  if (loop && loop->host_loop_ids.count)
    return find(index->by_loop_id, loop->host_loop_ids.items[0]);
  if (member->parent[side])
    return member->parent[side];
  // With no statements to go by, a loop that was unrolled is simply missing.
  if (!loop && !lc_member_loop(member, other)->has_constant_trip_count)
    return NULL;
  return member->parent[other] ? member->parent[other] : member->around[other];
}

// Whether one side has it inlined in a loop, where the other calls its function.
static bool is_called(const struct lc_member *member, enum lc_side side) {
  const struct lc_source_loop_result *own = lc_member_loop(member, side);
  const struct lc_source_loop_result *other = lc_member_loop(member, lc_side_other(side));
  return own && other && own->inlined_at.count < other->inlined_at.count &&
         member->parent[lc_side_other(side)] && !member->parent[side];
}

static void join_hosts(struct lc_member *member, const struct index *index,
                       struct lc_arena *arena) {
  enum lc_side side = index->side, other = lc_side_other(side);
  if (!lc_member_runs(member, side))
    join(member, host_of(member, index), arena);
  uint64_t trip_count = lc_member_trip_count(member, side);
  if (is_called(member, side) && trip_count && trip_count <= MAX_CALLED_TRIPS)
    join(member, member->parent[other], arena);
  for (struct lc_member *outer = member->around[side]; outer; outer = outer->around[side])
    if (is_around(member, outer, other)) {
      join(member, outer, arena);
      member->group->is_reordered = true;
    }
}

// How well a member stands for its group, from the worst to the best.
enum rank { ONE_SIDED, UNROLLED_OR_CALLED, BINARY_LOOP, CHANGED_FATE };

// Where a function is no longer inlined, the change is the caller's.
static enum rank rank_of(const struct lc_member *member) {
  const struct lc_pair *pair = member->pair;
  if (!pair->base || !pair->new)
    return ONE_SIDED;
  if (is_called(member, LC_SIDE_BASE) || is_called(member, LC_SIDE_NEW))
    return UNROLLED_OR_CALLED;
  if (lc_member_runs(member, LC_SIDE_BASE) != lc_member_runs(member, LC_SIDE_NEW) ||
      pair->base->fate == LC_FATE_LIBCALL || pair->new->fate == LC_FATE_LIBCALL)
    return CHANGED_FATE;
  return lc_member_runs(member, LC_SIDE_NEW) ? BINARY_LOOP : UNROLLED_OR_CALLED;
}

// Of the members with the best rank, the one that iterates most.
static void choose_primary(struct lc_pair_group *group) {
  double best_score = 0;
  LC_EACH (member, group->members) {
    enum rank rank = rank_of(*member);
    double iterations = lc_member_trips(*member, LC_SIDE_NEW);
    LC_EACH (outer, group->members)
      if (lc_member_holds(*outer, *member))
        iterations *= lc_member_trips(*outer, LC_SIDE_NEW);
    // Of loops that are unrolled on both sides, the outermost stands for all.
    double score = rank == UNROLLED_OR_CALLED ? 1 / iterations : iterations;
    if (!group->primary || rank > rank_of(group->primary) ||
        (rank == rank_of(group->primary) && score > best_score)) {
      group->primary = *member;
      best_score = score;
    }
  }
}

struct lc_pair_groups lc_pair_groups_of(struct lc_diff *diff, struct lc_arena *arena) {
  struct lc_members members = {0};
  LC_EACH (pair, diff->pairs) {
    struct lc_member *member = LC_NEW(arena, struct lc_member, 1);
    *member = (struct lc_member){.pair = pair, .group = LC_NEW(arena, struct lc_pair_group, 1)};
    member->group->diff = diff;
    LC_PUSH(arena, &member->group->members, member);
    LC_PUSH(arena, &members, member);
  }
  struct index indices[] = {index_of(&members, LC_SIDE_BASE, arena),
                            index_of(&members, LC_SIDE_NEW, arena)};
  for (int borrows = 0; borrows <= 1; borrows++)
    LC_EACH_SIDE (side)
      LC_EACH (member, members)
        if ((*member)->pair->borrows[side] == borrows)
          link_member(*member, &indices[side], arena);
  LC_EACH_SIDE (side)
    LC_EACH (member, members)
      join_hosts(*member, &indices[side], arena);

  struct lc_pair_groups groups = {0};
  LC_EACH (member, members)
    if (!(*member)->group->primary) {
      choose_primary((*member)->group);
      LC_PUSH(arena, &groups, (*member)->group);
    }
  return groups;
}
