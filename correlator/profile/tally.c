// A long distribution is thinned by equal-depth binning: neighbours join a bin until it is full,
// and the bin's weighted median stands for them all. A mean would invent counts that never ran, and
// lose how the real ones divide by a loop's factor.
//
// An item's size is its share of the weight plus its share of the iterations, so that rare long
// entries stay apart. Take the counts 8, 9 and 1000 with the weights 0.5, 0.49 and 0.01. Their
// sizes are 0.73, 0.74 and 0.53, although the last has almost no weight.
#include "profile/tally.h"

#include "base/assert.h"
#include "image/address_map.h"
#include "profile/nests.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Sorts the items and adds each to the first of its equals. Returns how many are left.
static size_t condense(void *items, size_t count, size_t size,
                       int (*compare)(const void *, const void *),
                       void (*add)(void *sum, const void *item)) {
  if (!count)
    return 0;
  qsort(items, count, size, compare);
  char *first = items, *last = first;
  for (const char *item = first + size; item < first + count * size; item += size)
    if (compare(last, item) == 0)
      add(last, item);
    else
      memmove(last += size, item, size);
  return (size_t)(last - first) / size + 1;
}

#define CONDENSE(array, compare, add)                                                              \
  ((array).count = condense((array).items, (array).count, sizeof *(array).items, compare, add))

static void add_sample(void *sum, const void *item) {
  ((struct lc_sample *)sum)->count += ((const struct lc_sample *)item)->count;
  ((struct lc_sample *)sum)->seconds += ((const struct lc_sample *)item)->seconds;
}

static int compare_readings(const void *left, const void *right) {
  const struct lc_host_reading *a = left, *b = right;
  return a->address != b->address ? LC_COMPARE(a->address, b->address)
                                  : LC_COMPARE(a->figure, b->figure);
}

static void add_reading(void *sum, const void *item) {
  ((struct lc_host_reading *)sum)->samples += ((const struct lc_host_reading *)item)->samples;
}

static void add_branch(void *sum, const void *item) {
  ((struct lc_branch *)sum)->taken += ((const struct lc_branch *)item)->taken;
  ((struct lc_branch *)sum)->not_taken += ((const struct lc_branch *)item)->not_taken;
  ((struct lc_branch *)sum)->missed += ((const struct lc_branch *)item)->missed;
}

static double weighted_mean(double a, double a_weight, double b, double b_weight) {
  return a + (b - a) * b_weight / fmax(a_weight + b_weight, DBL_MIN);
}

// The ranks of a run may all err in the same way, so errors do not shrink as files are merged.
static void add_rate(void *sum, const void *item) {
  struct lc_iteration_rate *a = sum;
  const struct lc_iteration_rate *b = item;
  a->count_error = weighted_mean(a->count_error, a->iterations, b->count_error, b->iterations);
  a->rate_error = weighted_mean(a->rate_error, a->iterations, b->rate_error, b->iterations);
  a->iterations += b->iterations;
  a->seconds += b->seconds;
  a->timed_seconds += b->timed_seconds;
}

static void add_trip_error(void *sum, const void *item) {
  struct lc_trip_error *a = sum;
  const struct lc_trip_error *b = item;
  a->chance = weighted_mean(a->chance, (double)a->replays, b->chance, (double)b->replays);
  a->guesses = weighted_mean(a->guesses, (double)a->replays, b->guesses, (double)b->replays);
  a->replays += b->replays;
}

static void add_path(void *sum, const void *item) {
  ((struct lc_observed_path *)sum)->weight += ((const struct lc_observed_path *)item)->weight;
  ((struct lc_observed_path *)sum)->seen += ((const struct lc_observed_path *)item)->seen;
}

void lc_samples_condense(struct lc_samples *samples) {
  CONDENSE(*samples, lc_compare_uint64, add_sample);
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
  CONDENSE(*branches, lc_compare_uint64, add_branch);
}

// Paths through the same blocks come together, ordered by their iterations.
static int compare_paths(const void *left, const void *right) {
  const struct lc_observed_path *a = left, *b = right;
  if (a->owner != b->owner)
    return LC_COMPARE(a->owner, b->owner);
  if (a->kind != b->kind)
    return LC_COMPARE(a->kind, b->kind);
  int order = LC_COMPARE(a->nodes.count, b->nodes.count);
  for (size_t at = 0; !order && at < a->nodes.count; at++)
    order = LC_COMPARE(a->nodes.items[at].address, b->nodes.items[at].address);
  for (size_t at = 0; !order && at < a->nodes.count; at++)
    order = LC_COMPARE(a->nodes.items[at].iterations, b->nodes.items[at].iterations);
  return order;
}

static double work_of(const struct lc_observed_path *path) {
  double iterations = 1;
  LC_EACH (node, path->nodes)
    iterations += (double)node->iterations;
  return path->weight * iterations;
}

struct lc_bin lc_bin_from(const struct lc_bin *items, size_t first, size_t count, double max_size) {
  LC_ASSERT(first < count);
  struct lc_bin bin = {items[first].weight, items[first].size, first + 1, first};
  for (; bin.end < count && !(bin.size + items[bin.end].size > max_size); bin.end++) {
    bin.size += items[bin.end].size;
    bin.weight += items[bin.end].weight;
  }
  for (double before = 0;
       bin.median + 1 < bin.end && before + items[bin.median].weight < bin.weight / 2;)
    before += items[bin.median++].weight;
  return bin;
}

// Appends the thinned paths to `out`, whose items may be the same array.
static void thin(const struct lc_observed_path *paths, size_t count, size_t most,
                 struct lc_observed_paths *out) {
  LC_SCRATCH(scratch);
  struct lc_bin *items = LC_NEW(&scratch, struct lc_bin, count);
  double weight = 0, work = 0;
  for (size_t at = 0; at < count; at++) {
    weight += items[at].weight = paths[at].weight;
    work += work_of(&paths[at]);
  }
  for (size_t at = 0; at < count && weight > 0; at++)
    items[at].size = paths[at].weight / weight + work_of(&paths[at]) / work;
  for (size_t at = 0; at < count;) {
    struct lc_bin bin = lc_bin_from(items, at, count, count > most ? 4 / (double)most : -1);
    struct lc_observed_path joined = paths[bin.median];
    joined.weight = bin.weight;
    for (joined.seen = 0; at < bin.end; at++)
      joined.seen += paths[at].seen;
    out->items[out->count++] = joined;
  }
}

void lc_observed_paths_thin(struct lc_observed_paths *paths, size_t most) {
  const struct lc_observed_path *items = paths->items;
  size_t count = paths->count;
  paths->count = 0;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && items[end].owner == items[first].owner &&
           items[end].kind == items[first].kind)
      end++;
    thin(items + first, end - first, most, paths);
  }
}

void lc_observed_paths_condense(struct lc_observed_paths *paths) {
  CONDENSE(*paths, compare_paths, add_path);
  lc_observed_paths_thin(paths, LC_MAX_OBSERVED_PATHS);
}

void lc_observed_paths_add(struct lc_observed_paths *paths, const struct lc_observed_path *path,
                           struct lc_arena *arena) {
  struct lc_observed_path copy = *path;
  copy.nodes.items =
      lc_arena_copy(arena, copy.nodes.items, copy.nodes.count, sizeof *copy.nodes.items);
  copy.nodes.capacity = copy.nodes.count;
  LC_PUSH(arena, paths, copy);
}

void lc_profile_module_append(struct lc_profile_module *module,
                              const struct lc_profile_module *from, struct lc_arena *arena) {
  LC_EACH (sample, from->samples)
    LC_PUSH(arena, &module->samples, *sample);
  LC_EACH (call, from->calls)
    LC_PUSH(arena, &module->calls, *call);
  LC_EACH (rate, from->rates)
    LC_PUSH(arena, &module->rates, *rate);
  LC_EACH (error, from->trip_errors)
    LC_PUSH(arena, &module->trip_errors, *error);
  LC_EACH (branch, from->branches)
    LC_PUSH(arena, &module->branches, *branch);
  LC_EACH (exit, from->exits)
    LC_PUSH(arena, &module->exits, *exit);
  LC_EACH (reading, from->dispatch)
    LC_PUSH(arena, &module->dispatch, *reading);
  LC_EACH (reading, from->memory)
    LC_PUSH(arena, &module->memory, *reading);
  LC_EACH (path, from->observed_paths)
    lc_observed_paths_add(&module->observed_paths, path, arena);
  LC_EACH (nest, from->nests)
    lc_nests_add(&module->nests, nest, arena);
}

void lc_profile_module_condense(struct lc_profile_module *module) {
  lc_samples_condense(&module->samples);
  lc_samples_condense(&module->calls);
  CONDENSE(module->rates, lc_compare_uint64, add_rate);
  CONDENSE(module->trip_errors, lc_compare_uint64, add_trip_error);
  lc_branches_condense(&module->branches);
  lc_branches_condense(&module->exits);
  CONDENSE(module->dispatch, compare_readings, add_reading);
  CONDENSE(module->memory, compare_readings, add_reading);
  lc_observed_paths_condense(&module->observed_paths);
  lc_nests_condense(&module->nests);
}
