// An instance's accesses are grouped into regions, which are mostly arrays. A probe is an access
// whose address follows from the registers anywhere in its loop. Where none tells the iteration of
// the outermost loop, as when addresses are spilled, its counter may.
//
// The outermost loop was under way when it was observed, so only its end is known. Probes find its
// start: if a[i] and b[i] both lie 500 iterations before what is known of them, the loop is that
// much longer. The longest rest among n samples falls short by one part in n + 1, as in the German
// tank problem.
//
// Each run of the instance that is sampled gives each region a reuse distance. Samples miss loops
// that ran in between, so distances err low, and a high quantile of them is the working set.
#include "sampler/nests/instance.h"

#include "base/integer.h"
#include "image/address_map.h"
#include "profile/nests.h"
#include "sampler/nests/irregularity.h"
#include "sampler/nests/registers.h"
#include "sampler/nests/strides.h"

#include <math.h>

enum { KEPT_VALUES = 32, MIN_STRAYS = 4 };
// One sample makes the outermost loop at most so many times longer. Addresses that are further
// off may well be another array's.
enum { MAX_GROWTH = 4, MAX_GROWTH_BY_INDEX = 64 };
// Where samples in a row do not tell their iterations, the nest is taken to repeat once they are so
// many. If it is one run after all, its data is beyond any cache either way.
enum { LONG_STREAK = 16 };
// Rests up to this say nothing against the mean of whole entries.
enum { SHORT_ENTRY = 64 };
// Iterations by which two estimates of a place may differ, beside a share of their size.
enum { SLACK_ITERATIONS = 4 };
static const double working_set_quantile = 0.7, probe_tolerance = 0.25, end_tolerance = 0.02;
// A profile can hold no more.
static const double max_iterations = 1e12;

// The latest few of a series.
struct latest {
  uint64_t items[KEPT_VALUES];
  size_t count, total;
};

struct region {
  struct lc_touched_range touched;
  struct latest distances; // UINT64_MAX for data that was not seen before
  struct latest strays;    // addresses at which samples had it elsewhere
};

struct probe {
  const struct lc_op *op;
  uint64_t header; // of its loop
  uint32_t access;
};

struct lc_nest_instance {
  struct lc_nest nest;
  LC_ARRAY(struct region) regions;
  uint32_t *region_of; // for each access
  LC_ARRAY(struct probe) probes;
  struct lc_counter_register counter;
  double traced;         // iterations of the outermost loop, skipped ones included
  double rests;          // that the outermost loop's length is the longest of; infinite if known
  double last_iteration; // of the latest sample
  double observations;   // the replays that found it on this data
};

static void remember(struct latest *latest, uint64_t value) {
  latest->items[latest->total++ % KEPT_VALUES] = value;
  latest->count = LC_MIN(latest->total, KEPT_VALUES);
}

// Regions

static double outer_stride(const struct lc_nest *nest, const struct lc_nest_access *access) {
  return (double)access->strides[lc_nest_depth(nest, access->loop) - 1];
}

// Over so many of the loops around it, from its own outwards.
static struct lc_touched_range touched_by(const struct lc_nest *nest,
                                          const struct lc_nest_access *access, unsigned levels) {
  double low = 0, high = fmax(access->bytes, access->irregularity.extent);
  double bytes = fmax(high, LC_LINE_BYTES);
  uint32_t loop = access->loop;
  for (unsigned level = 0; level < levels; level++, loop = nest->loops.items[loop].parent) {
    double stride = (double)access->strides[level], count = nest->loops.items[loop].iterations;
    low += fmin(0, stride * (count - 1));
    high += fmax(0, stride * (count - 1));
    bytes += fmin(fabs(stride) * bytes / fmin(bytes, LC_LINE_BYTES), bytes) * (count - 1);
    bytes = fmin(bytes, high - low + LC_LINE_BYTES);
  }
  double first = (double)(int64_t)access->first, most = (double)LC_MAX_NEST_ADDRESS;
  struct lc_range range = {(uint64_t)fmin(fmax(first + low, 0), most),
                           (uint64_t)fmin(fmax(first + high, 0), most) + LC_LINE_BYTES};
  return (struct lc_touched_range){range, bytes};
}

static struct lc_touched_range touched_in_all(const struct lc_nest *nest, size_t at) {
  const struct lc_nest_access *access = &nest->accesses.items[at];
  return touched_by(nest, access, lc_nest_depth(nest, access->loop));
}

static void place_regions(struct lc_nest_instance *instance) {
  LC_EACH (region, instance->regions)
    region->touched = (struct lc_touched_range){{UINT64_MAX, 0}, 0};
  for (size_t at = 0; at < instance->nest.accesses.count; at++) {
    struct lc_touched_range own = touched_in_all(&instance->nest, at);
    struct lc_touched_range *all = &instance->regions.items[instance->region_of[at]].touched;
    all->range.start = LC_MIN(all->range.start, own.range.start);
    all->range.end = LC_MAX(all->range.end, own.range.end);
    all->bytes += own.bytes;
  }
  LC_EACH (region, instance->regions) {
    struct lc_touched_range *all = &region->touched;
    all->bytes = fmin(all->bytes, (double)(all->range.end - all->range.start));
  }
}

// Accesses whose ranges overlap by more than a line or two are one region.
static void find_regions(struct lc_nest_instance *instance, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  LC_ARRAY(struct lc_span) spans = {0};
  instance->region_of = LC_NEW(arena, uint32_t, instance->nest.accesses.count);
  for (size_t at = 0; at < instance->nest.accesses.count; at++)
    LC_PUSH(&scratch, &spans,
            {touched_in_all(&instance->nest, at).range, &instance->region_of[at]});
  LC_SORT(spans, lc_compare_uint64);
  uint64_t reach = 0;
  LC_EACH (span, spans) {
    bool is_inside = span->range.end <= reach + LC_LINE_BYTES;
    if (!reach || (!is_inside && span->range.start + 2 * (uint64_t)LC_LINE_BYTES >= reach))
      LC_PUSH(arena, &instance->regions, {.touched.bytes = 0});
    reach = LC_MAX(reach, span->range.end);
    *(uint32_t *)span->value = (uint32_t)instance->regions.count - 1;
  }
}

// Makes the outermost loop start so many iterations earlier, if that is positive.
static void extend(struct lc_nest_instance *instance, double iterations) {
  struct lc_nest *nest = &instance->nest;
  iterations = ceil(fmax(0, fmin(iterations, max_iterations - nest->loops.items[0].iterations)));
  LC_EACH (access, nest->accesses)
    access->first -= (uint64_t)iterations * (uint64_t)(int64_t)outer_stride(nest, access);
  nest->loops.items[0].iterations += iterations;
  instance->last_iteration += iterations;
  instance->counter.first -= (uint64_t)iterations * (uint64_t)instance->counter.step;
  place_regions(instance);
}

// Probes

static bool has_probe(const struct lc_nest_instance *instance, uint64_t header, uint32_t region) {
  LC_EACH (probe, instance->probes)
    if (probe->header == header && instance->region_of[probe->access] == region)
      return true;
  return false;
}

static bool is_stream(const struct lc_nest_access *access) {
  for (size_t level = 0; level < LC_MAX_NEST_DEPTH; level++)
    if (access->strides[level])
      return !lc_nest_access_is_irregular(access);
  return false;
}

// Each loop gets at most one for each region.
static void find_probes(struct lc_nest_instance *instance, const struct lc_address_trace *trace,
                        struct lc_arena *arena) {
  struct lc_regs reused = {0};
  uint32_t loop = LC_NO_INDEX;
  for (uint32_t at = 0; at < trace->accesses.count; at++) {
    const struct lc_traced_access *traced = trace->accesses.items[at];
    const struct lc_nest_access *access = &instance->nest.accesses.items[at];
    const struct lc_access *operand = &traced->op->insn.access;
    uint64_t header = instance->nest.loops.items[access->loop].header;
    if (traced->loop != loop)
      reused = lc_reused_registers(trace->function, loop = traced->loop);
    if (is_stream(access) && !traced->is_in_callee && !operand->is_gather &&
        !lc_regs_have(reused, operand->base) && !lc_regs_have(reused, operand->index) &&
        !has_probe(instance, header, instance->region_of[at]))
      LC_PUSH(arena, &instance->probes, {traced->op, header, at});
  }
}

struct lc_nest_instance *lc_nest_instance_create(const struct lc_address_trace *trace,
                                                 struct lc_arena *arena) {
  struct lc_nest_instance *instance = LC_NEW(arena, struct lc_nest_instance, 1);
  instance->nest = lc_nest_of_trace(trace, arena);
  instance->rests = trace->was_under_way ? 1 : INFINITY;
  instance->traced = trace->first_iterations;
  instance->observations = 1;
  find_regions(instance, arena);
  find_probes(instance, trace, arena);
  instance->counter = lc_find_counter(trace);
  const struct lc_traced_loop *root = &trace->loops[trace->root];
  double *iterations = &instance->nest.loops.items[0].iterations;
  double mean = root->entries ? root->iterations / root->entries : 0;
  if (mean && (mean >= *iterations || *iterations <= SHORT_ENTRY)) {
    extend(instance, mean - *iterations);
    *iterations = mean;
    instance->rests = INFINITY;
  }
  place_regions(instance);
  return instance;
}

static double end_of(const struct lc_nest *nest, const struct lc_nest_access *access) {
  return (double)(int64_t)access->first +
         outer_stride(nest, access) * nest->loops.items[0].iterations;
}

// Whether the accesses that both start with all end in the same places.
static bool ends_alike(const struct lc_nest *a, const struct lc_nest *b) {
  double iterations = fmax(a->loops.items[0].iterations, b->loops.items[0].iterations);
  for (size_t at = 0; at < LC_MIN(a->accesses.count, b->accesses.count); at++) {
    const struct lc_nest_access *own = &a->accesses.items[at], *other = &b->accesses.items[at];
    if (own->insn != other->insn)
      return at > 0;
    double slack = fabs(outer_stride(a, own)) * (SLACK_ITERATIONS + end_tolerance * iterations);
    if (fabs(end_of(a, own) - end_of(b, other)) > slack + own->irregularity.extent)
      return false;
  }
  return true;
}

static bool has_loop(const struct lc_nest_instance *instance, uint64_t header) {
  LC_EACH (loop, instance->nest.loops)
    if (loop->header == header)
      return true;
  return false;
}

static void pool(double *figure, double other, double weight) {
  *figure += (other - *figure) * weight;
}

// One replay sees only a few entries, in one part of the data.
static void pool_irregularity(struct lc_nest_instance *instance,
                              const struct lc_nest_instance *other) {
  instance->observations += other->observations;
  double weight = other->observations / instance->observations;
  LC_EACH (access, instance->nest.accesses)
    LC_EACH (seen, other->nest.accesses) {
      if (seen->insn != access->insn ||
          lc_nest_access_is_irregular(seen) != lc_nest_access_is_irregular(access))
        continue;
      pool(&access->erratic_starts, seen->erratic_starts, weight);
      pool(&access->irregularity.lines, seen->irregularity.lines, weight);
      pool(&access->irregularity.pages, seen->irregularity.pages, weight);
      pool(&access->irregularity.streams, seen->irregularity.streams, weight);
      pool(&access->irregularity.sequential, seen->irregularity.sequential, weight);
    }
}

// The one that was traced further has the better mean strides.
bool lc_nest_instance_merge(struct lc_nest_instance *instance,
                            const struct lc_nest_instance *newer) {
  LC_EACH (loop, newer->nest.loops)
    if (!has_loop(instance, loop->header))
      return false;
  if (!ends_alike(&instance->nest, &newer->nest))
    return false;
  struct lc_nest_instance other = *newer;
  if (newer->traced > instance->traced && newer->nest.loops.count == instance->nest.loops.count) {
    other = *instance;
    *instance = *newer;
    instance->nest.weight = other.nest.weight;
    if (instance->regions.count == other.regions.count)
      for (size_t at = 0; at < other.regions.count; at++)
        instance->regions.items[at].distances = other.regions.items[at].distances;
  }
  if (isfinite(instance->rests))
    extend(instance,
           other.nest.loops.items[0].iterations - instance->nest.loops.items[0].iterations);
  instance->rests += other.rests;
  pool_irregularity(instance, &other);
  return true;
}

// Samples

struct reading {
  uint64_t address;
  bool is_inside;   // its region
  double iteration; // NaN unless the address tells
};

// Returns false if the probe says nothing at this sample.
static bool read_probe(const struct lc_nest_instance *instance, const struct probe *probe,
                       struct lc_loop_sample sample, struct reading *out) {
  uint64_t addresses[LC_MAX_ADDRESSES];
  if (probe->header != sample.header ||
      !lc_emulator_addresses(sample.emulator, probe->op, addresses))
    return false;
  const struct lc_nest *nest = &instance->nest;
  const struct lc_nest_access *access = &nest->accesses.items[probe->access];
  struct lc_range region =
      instance->regions.items[instance->region_of[probe->access]].touched.range;
  // The registers may have moved on to the next iteration, or not yet to this one.
  uint64_t slack = lc_magnitude(access->strides[0]);
  *out = (struct reading){
      addresses[0], addresses[0] + slack >= region.start && addresses[0] < region.end + slack, NAN};
  struct lc_range inner = touched_by(nest, access, lc_nest_depth(nest, access->loop) - 1).range;
  double stride = outer_stride(nest, access);
  if (stride &&
      SLACK_ITERATIONS * fabs(stride) + 2 * LC_LINE_BYTES >= (double)(inner.end - inner.start))
    out->iteration = (double)(int64_t)(out->address - access->first) / stride;
  return true;
}

static struct lc_fit fit_by_probes(const struct lc_nest_instance *instance,
                                   struct lc_loop_sample sample) {
  double count = 0, inside = 0, explained = 0, least = NAN, most = NAN, iteration = NAN;
  struct reading reading;
  LC_EACH (probe, instance->probes)
    if (read_probe(instance, probe, sample, &reading)) {
      count++;
      inside += reading.is_inside;
      explained += reading.is_inside || reading.iteration < 0;
      least = fmin(least, reading.iteration);
      most = fmax(most, reading.iteration);
      if (reading.is_inside)
        iteration = fmax(iteration, reading.iteration);
    }
  if (!count)
    return (struct lc_fit){instance->probes.count ? LC_FIT_UNTOLD : LC_FIT_BLIND, 0, NAN};
  if (inside == count)
    return (struct lc_fit){LC_FIT_WHOLE, 1, iteration};
  if (explained == count && isfinite(instance->rests) &&
      -least < (MAX_GROWTH - 1) * instance->nest.loops.items[0].iterations &&
      most - least <= SLACK_ITERATIONS - probe_tolerance * least)
    return (struct lc_fit){LC_FIT_WHOLE, 1, most};
  return (struct lc_fit){inside ? LC_FIT_PARTIAL : LC_FIT_OTHER_DATA, inside / count, iteration};
}

// NaN if there is no counter, or it is far from any value that it had.
static double iteration_by_counter(const struct lc_nest_instance *instance,
                                   struct lc_loop_sample sample) {
  struct lc_counter_register counter = instance->counter;
  if (!counter.step)
    return NAN;
  double moved = (double)(int64_t)(sample.emulator->registers[counter.number].bits - counter.first);
  double iteration = moved / (double)counter.step, count = instance->nest.loops.items[0].iterations;
  bool is_index = lc_magnitude((int64_t)counter.first) <= UINT32_MAX;
  double growth = is_index ? MAX_GROWTH_BY_INDEX : MAX_GROWTH;
  if (iteration > count + SLACK_ITERATIONS || count - iteration > growth * count)
    return NAN;
  return iteration;
}

struct lc_fit lc_nest_instance_fit(const struct lc_nest_instance *instance,
                                   struct lc_loop_sample sample) {
  if (!has_loop(instance, sample.header))
    return (struct lc_fit){LC_FIT_OTHER_LOOP, 0, NAN};
  struct lc_fit fit = fit_by_probes(instance, sample);
  if (isnan(fit.iteration) && (fit.kind == LC_FIT_WHOLE || fit.kind == LC_FIT_BLIND))
    fit.iteration = iteration_by_counter(instance, sample);
  return fit;
}

// A region that the sample has elsewhere is taken to be as large there. Marks those as known.
static void move_strays(struct lc_nest_instance *instance, struct lc_loop_sample sample,
                        struct lc_fit fit, struct lc_touched_range *ranges, bool *is_known) {
  double done = fit.iteration / instance->nest.loops.items[0].iterations;
  done = isnan(done) ? 0.5 : fmin(fmax(done, 0), 1);
  struct reading reading;
  LC_EACH (probe, instance->probes)
    if (read_probe(instance, probe, sample, &reading) && !reading.is_inside &&
        reading.address < LC_MAX_NEST_ADDRESS) {
      uint32_t region = instance->region_of[probe->access];
      struct lc_range *range = &ranges[region].range;
      uint64_t size = range->end - range->start;
      range->start = reading.address - LC_MIN(reading.address, (uint64_t)(done * (double)size));
      range->end = range->start + size;
      remember(&instance->regions.items[region].strays, reading.address);
      is_known[region] = true;
    }
}

// Whether the sample is in the run of the instance that the one before was in.
static bool is_same_run(const struct lc_nest_instance *instance, struct lc_fit fit,
                        uint32_t streak) {
  if (!streak || fit.kind == LC_FIT_PARTIAL || fit.kind == LC_FIT_OTHER_DATA)
    return false;
  if (fit.kind == LC_FIT_UNTOLD)
    return true;
  return isnan(fit.iteration) ? streak < LONG_STREAK : fit.iteration >= instance->last_iteration;
}

void lc_nest_instance_add_sample(struct lc_nest_instance *instance, struct lc_loop_sample sample,
                                 struct lc_fit fit, uint32_t streak, struct lc_lru_stack *stack) {
  instance->nest.weight++;
  bool goes_on = is_same_run(instance, fit, streak);
  if (fit.kind != LC_FIT_UNTOLD || !streak)
    instance->last_iteration = fit.kind == LC_FIT_UNTOLD ? 0 : fit.iteration;
  if (fit.kind != LC_FIT_PARTIAL && !isnan(fit.iteration) && isfinite(instance->rests)) {
    instance->rests++;
    if (fit.iteration < 0)
      extend(instance, -fit.iteration);
  }
  if (goes_on)
    return;
  LC_SCRATCH(scratch);
  size_t count = instance->regions.count;
  struct lc_touched_range *ranges = LC_NEW(&scratch, struct lc_touched_range, count);
  double *distances = LC_NEW(&scratch, double, count);
  bool *is_known = LC_NEW(&scratch, bool, count);
  // A nest that follows itself unseen may well be on other data each time.
  bool is_placed = fit.kind == LC_FIT_BLIND ? instance->observations > 1 || !streak
                                            : fit.kind > LC_FIT_OTHER_DATA;
  for (size_t at = 0; at < count; at++) {
    ranges[at] = instance->regions.items[at].touched;
    is_known[at] = is_placed;
  }
  if (fit.kind != LC_FIT_WHOLE)
    move_strays(instance, sample, fit, ranges, is_known);
  lc_lru_stack_touch(stack, ranges, count, distances);
  // That data is new at the instance's first sample says nothing.
  for (size_t at = 0; at < count; at++)
    if (is_known[at] && (isfinite(distances[at]) || instance->nest.weight > 1))
      remember(&instance->regions.items[at].distances,
               distances[at] < (double)LC_MAX_NEST_ADDRESS ? (uint64_t)distances[at] : UINT64_MAX);
}

// Data that is new whenever it is sampled, such as the row of a matrix that a function is called
// for, comes round again after all its places.
static double working_set_of(struct region *region, double resident_bytes, double threads) {
  struct latest *distances = &region->distances;
  LC_SORT(*distances, lc_compare_uint64);
  uint64_t distance = distances->items[(size_t)(working_set_quantile * (double)distances->count)];
  if (distances->count && distance != UINT64_MAX)
    return fmin((double)distance, resident_bytes);
  if (region->strays.count < MIN_STRAYS)
    return resident_bytes / threads;
  return fmin(resident_bytes,
              region->touched.bytes + lc_extent_of(region->strays.items, region->strays.count));
}

struct lc_nest lc_nest_instance_finish(struct lc_nest_instance *instance, double resident_bytes,
                                       double threads) {
  struct lc_nest *nest = &instance->nest;
  nest->threads = threads;
  nest->weight = fmax(nest->weight, 1);
  extend(instance, floor(nest->loops.items[0].iterations / instance->rests));
  for (size_t at = 0; at < nest->accesses.count; at++) {
    struct lc_nest_access *access = &nest->accesses.items[at];
    access->working_set =
        working_set_of(&instance->regions.items[instance->region_of[at]], resident_bytes, threads);
    access->irregularity.extent = fmin(access->irregularity.extent, resident_bytes);
    access->first %= LC_MAX_NEST_ADDRESS;
  }
  return *nest;
}
