#include "profile/tally.h"

#include "image/address_map.h"

// Half of them are spent by weight and half by iterations, so that rare long entries stay.
enum { MAX_PASSAGES = 768 };

void lc_samples_condense(struct lc_samples *samples) {
  LC_SORT(*samples, lc_address_compare);
  size_t kept = 0;
  LC_EACH (sample, *samples)
    if (kept && samples->items[kept - 1].address == sample->address) {
      samples->items[kept - 1].count += sample->count;
      samples->items[kept - 1].seconds += sample->seconds;
    } else {
      samples->items[kept++] = *sample;
    }
  samples->count = kept;
}

struct lc_sample lc_samples_within(const struct lc_samples *samples, uint64_t start, uint64_t end) {
  struct lc_sample sum = {.address = start};
  for (size_t at = start ? LC_RANK(*samples, start - 1) : 0;
       at < samples->count && samples->items[at].address < end; at++) {
    sum.count += samples->items[at].count;
    sum.seconds += samples->items[at].seconds;
  }
  return sum;
}

void lc_branches_condense(struct lc_branches *branches) {
  LC_SORT(*branches, lc_address_compare);
  size_t kept = 0;
  LC_EACH (branch, *branches)
    if (kept && branches->items[kept - 1].address == branch->address) {
      branches->items[kept - 1].taken += branch->taken;
      branches->items[kept - 1].not_taken += branch->not_taken;
      branches->items[kept - 1].missed += branch->missed;
    } else {
      branches->items[kept++] = *branch;
    }
  branches->count = kept;
}

static void condense_paces(struct lc_iteration_rates *paces) {
  LC_SORT(*paces, lc_address_compare);
  size_t kept = 0;
  LC_EACH (pace, *paces)
    if (kept && paces->items[kept - 1].address == pace->address) {
      paces->items[kept - 1].turns += pace->turns;
      paces->items[kept - 1].seconds += pace->seconds;
    } else {
      paces->items[kept++] = *pace;
    }
  paces->count = kept;
}

// Passages with the same way come together, ordered by their iterations.
static int compare_passages(const void *left, const void *right) {
  const struct lc_observed_path *a = left, *b = right;
  if (a->owner != b->owner)
    return LC_COMPARE(a->owner, b->owner);
  if (a->kind != b->kind)
    return LC_COMPARE(a->kind, b->kind);
  int order = LC_COMPARE(a->stops.count, b->stops.count);
  for (size_t at = 0; !order && at < a->stops.count; at++)
    order = LC_COMPARE(a->stops.items[at].address, b->stops.items[at].address);
  for (size_t at = 0; !order && at < a->stops.count; at++)
    order = LC_COMPARE(a->stops.items[at].iterations, b->stops.items[at].iterations);
  return order;
}

static double work_of(const struct lc_observed_path *passage) {
  double iterations = 1;
  LC_EACH (stop, passage->stops)
    iterations += (double)stop->iterations;
  return passage->weight * iterations;
}

// The passage in the middle by weight stands for all.
static struct lc_observed_path join(const struct lc_observed_path *first,
                                    const struct lc_observed_path *end) {
  struct lc_observed_path joined = {.owner = first->owner, .kind = first->kind};
  for (const struct lc_observed_path *passage = first; passage < end; passage++) {
    joined.weight += passage->weight;
    joined.seen += passage->seen;
  }
  for (double before = 0; first + 1 < end && before + first->weight < joined.weight / 2; first++)
    before += first->weight;
  joined.stops = first->stops;
  return joined;
}

// Joins light neighbours of [first, end) and writes what is left from `out` on; returns its end.
static struct lc_observed_path *thin(const struct lc_observed_path *first,
                                     const struct lc_observed_path *end,
                                     struct lc_observed_path *out) {
  double weight = 0, work = 0;
  for (const struct lc_observed_path *passage = first; passage < end; passage++) {
    weight += passage->weight;
    work += work_of(passage);
  }
  double max_share = end - first > MAX_PASSAGES ? 4.0 / MAX_PASSAGES : -1;
  while (first < end) {
    const struct lc_observed_path *next = first;
    double share = 0;
    for (; next < end; next++) {
      share += weight > 0 ? next->weight / weight + work_of(next) / work : 0;
      if (next > first && share > max_share)
        break;
    }
    *out++ = join(first, next);
    first = next;
  }
  return out;
}

void lc_observed_paths_condense(struct lc_observed_paths *passages) {
  if (!passages->count)
    return;
  LC_SORT(*passages, compare_passages);
  struct lc_observed_path *items = passages->items, *end = items + passages->count, *out = items;
  for (struct lc_observed_path *first = items, *next = items; first < end; first = next) {
    while (next < end && compare_passages(first, next) == 0)
      next++;
    *out++ = join(first, next);
  }
  end = out;
  out = items;
  for (struct lc_observed_path *first = items, *next = items; first < end; first = next) {
    while (next < end && next->owner == first->owner && next->kind == first->kind)
      next++;
    out = thin(first, next, out);
  }
  passages->count = (size_t)(out - items);
}

void lc_observed_paths_add(struct lc_observed_paths *passages,
                           const struct lc_observed_path *passage, struct lc_arena *arena) {
  struct lc_observed_path copy = *passage;
  copy.stops.items =
      lc_arena_copy(arena, copy.stops.items, copy.stops.count, sizeof *copy.stops.items);
  copy.stops.capacity = copy.stops.count;
  LC_PUSH(arena, passages, copy);
}

void lc_profile_module_append(struct lc_profile_module *module,
                              const struct lc_profile_module *from, struct lc_arena *arena) {
  LC_EACH (call, from->calls)
    LC_PUSH(arena, &module->calls, *call);
  LC_EACH (pace, from->paces)
    LC_PUSH(arena, &module->paces, *pace);
  LC_EACH (branch, from->branches)
    LC_PUSH(arena, &module->branches, *branch);
  LC_EACH (passage, from->passages)
    lc_observed_paths_add(&module->passages, passage, arena);
}

void lc_profile_module_condense(struct lc_profile_module *module) {
  lc_samples_condense(&module->samples);
  lc_samples_condense(&module->calls);
  condense_paces(&module->paces);
  lc_branches_condense(&module->branches);
  lc_observed_paths_condense(&module->passages);
}
