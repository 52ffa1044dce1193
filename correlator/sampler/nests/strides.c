// An access's strides are found from its own loop outwards. For each loop, its first address in
// each iteration is taken back to where the inner loops start, and the steps between those are
// compared.
//
// Say the rows of a sparse matrix start at the elements 0, 5, 12 and, after a skip to row 1000, at
// 6000. In the inner loop all steps of a[k] are 8 bytes, which is its stride. In the outer loop
// they differ but all go forwards, so it has the mean stride 48. The steps of x[column[k]] go both
// ways, so it is irregular.
#include "sampler/nests/strides.h"

#include "base/integer.h"
#include "profile/nests.h"
#include "profile/observed_path.h"
#include "sampler/nests/dependences.h"
#include "sampler/nests/irregularity.h"

#include <math.h>

// One step in so many may differ from a constant stride, or go against a mean one.
enum { STEPS_PER_EXCEPTION = 64, STEPS_PER_REVERSAL = 16 };
// In an outer loop one in so many may, as where an index wraps around during a skip.
enum { STEPS_PER_WRAP = 4 };
// In an access's own loop, uneven steps that are wider than this in the mean are no stream.
enum { MAX_UNEVEN_STRIDE = 512 };
// With so many erratic starts in the window, an access is irregular even if it has a stride.
enum { MIN_ERRATIC_STARTS = 3 };
// So many rows at random from one page would have a repeat among them.
enum { STEPS_TO_TELL_TABLE = 12 };
// So many equal steps from one iteration to the next outweigh the mean over a skip.
enum { MIN_STEPS_TO_TRUST = 3 };
// Buffers that take turns are recognized up to this number.
enum { MAX_CYCLE = 4 };
// Accesses that start so many iterations apart may still be one stream.
enum { MAX_ITERATIONS_APART = 8 };
static const double row_tolerance = 0.2;

enum motion_kind {
  MOTION_CONSTANT,
  MOTION_MONOTONE,
  MOTION_NEARLY_MONOTONE,
  MOTION_CYCLIC, // it comes back to where it was, as with two grids that are swapped
  MOTION_ERRATIC,
};

// Of one access in one loop around it.
struct motion {
  enum motion_kind kind;
  double stride;     // the constant one, or else the mean
  double iterations; // that it was followed over
  size_t steps_in_window;
  double near_stride; // the mean without the steps that span a skip
};

// Where an access was when an iteration first ran it.
struct position {
  uint64_t origin; // its address, had all loops inside been in their first iteration
  uint64_t iteration;
  uint32_t entry;
};

// The level counts loops from the access's own outwards. The one beyond the root has the root's
// entries for its iterations.
static struct position position_of(const struct lc_address_trace *trace,
                                   const struct lc_traced_address *seen, const int64_t *strides,
                                   unsigned level) {
  struct position position = {seen->address, seen->iteration, seen->entry};
  for (unsigned inner = 0; inner < level; inner++) {
    const struct lc_traced_entry *entry = &trace->entries.items[position.entry];
    position.origin -= position.iteration * (uint64_t)strides[inner];
    position.iteration = entry->parent == LC_NO_INDEX ? position.entry : entry->parent_iteration;
    position.entry = entry->parent;
  }
  return position;
}

struct steps {
  LC_ARRAY(double) strides; // bytes per iteration
  double bytes, iterations; // over them all
  size_t in_window, returns;
  bool has_repeats;              // it came back to a recent place
  uint64_t bits;                 // that any of them has, in bytes
  double near_bytes, near_count; // of those from one iteration to the next
};

static bool has_returned(const struct position *positions, size_t last, size_t most) {
  for (size_t back = 2; back <= LC_MIN(last, most); back++)
    if (positions[last - back].origin == positions[last].origin)
      return true;
  return false;
}

static struct steps steps_of(const struct lc_address_trace *trace,
                             const struct lc_traced_access *access, const int64_t *strides,
                             unsigned level, struct lc_arena *arena) {
  struct steps steps = {0};
  LC_ARRAY(struct position) positions = {0}; // in one entry
  LC_EACH (seen, access->addresses) {
    struct position now = position_of(trace, seen, strides, level);
    if (positions.count && LC_LAST(positions).entry != now.entry)
      positions.count = 0;
    if (positions.count && LC_LAST(positions).iteration == now.iteration)
      continue;
    LC_PUSH(arena, &positions, now);
    if (positions.count == 1)
      continue;
    struct position before = positions.items[positions.count - 2];
    double bytes = (double)(int64_t)(now.origin - before.origin);
    double iterations = (double)(now.iteration - before.iteration);
    LC_PUSH(arena, &steps.strides, bytes / iterations);
    steps.bits |= now.origin - before.origin;
    steps.bytes += bytes;
    steps.iterations += iterations;
    steps.near_bytes += iterations == 1 ? bytes : 0;
    steps.near_count += iterations == 1;
    steps.in_window += seen->is_in_window;
    steps.returns += has_returned(positions.items, positions.count - 1, MAX_CYCLE);
    steps.has_repeats =
        steps.has_repeats ||
        (level == 1 && has_returned(positions.items, positions.count - 1, STEPS_TO_TELL_TABLE));
  }
  return steps;
}

// By the vote of Boyer and Moore: right if there is a majority.
static double usual_stride(const struct steps *steps) {
  double usual = 0;
  size_t lead = 0;
  LC_EACH (stride, steps->strides) {
    if (!lead)
      usual = *stride;
    lead = *stride == usual ? lead + 1 : lead - 1;
  }
  return usual;
}

// Rows that are visited nearly in order, as from a worklist, mostly lie a short step apart, and
// none comes twice. Returns the mean of those steps, or 0. A few steps must also agree in
// direction, or they might be among the rows of a small table.
static double stride_of_most(const struct steps *steps) {
  double bytes = 0, counts[2] = {0}, all = (double)steps->strides.count;
  LC_EACH (stride, steps->strides)
    if (fabs(*stride) <= LC_SMALL_PAGE_BYTES) {
      bytes += fabs(*stride);
      counts[*stride > 0]++;
    }
  double near = counts[0] + counts[1];
  double in_order = all < STEPS_TO_TELL_TABLE ? fmax(counts[0], counts[1]) : near;
  if (steps->has_repeats || in_order < fmax(MIN_ERRATIC_STARTS, all / 2))
    return 0;
  return copysign(bytes / near, counts[1] - counts[0]);
}

// A loop over tiles that divides its counter goes along a row of them, and then jumps to the next.
// The mean over a skip would hide that neighbouring iterations share lines and prefetches.
static bool has_rare_jumps(const struct steps *steps, double usual, size_t exceptions) {
  double skips = (double)steps->strides.count - steps->near_count;
  return steps->near_count >= MIN_STEPS_TO_TRUST &&
         (double)exceptions <= skips + steps->near_count / STEPS_PER_REVERSAL &&
         fabs(steps->bytes / steps->iterations) > fmax(2 * fabs(usual), LC_LINE_BYTES);
}

// Rows of any length may all be aligned for vectors, and their mean stride must not say otherwise.
static double keep_alignment(double stride, const struct steps *steps) {
  enum { MIN_VECTOR_BYTES = 16 };
  uint64_t bits = steps->bits | LC_LINE_BYTES;
  double grain = (double)(bits & -bits);
  return grain >= MIN_VECTOR_BYTES && fabs(stride) >= grain ? grain * round(stride / grain)
                                                            : stride;
}

static struct motion motion_of(const struct lc_address_trace *trace,
                               const struct lc_traced_access *access, const int64_t *strides,
                               unsigned level) {
  LC_SCRATCH(scratch);
  struct steps steps = steps_of(trace, access, strides, level, &scratch);
  struct motion motion = {MOTION_ERRATIC, steps.bytes / fmax(steps.iterations, 1), steps.iterations,
                          steps.in_window, steps.near_bytes / steps.near_count};
  double usual = usual_stride(&steps);
  size_t count = steps.strides.count, exceptions = 0, reversals = 0;
  LC_EACH (stride, steps.strides) {
    exceptions += *stride != usual;
    reversals += *stride && !(*stride * motion.stride > 0);
  }
  bool is_monotone = reversals <= count / STEPS_PER_REVERSAL &&
                     (level || fabs(motion.stride) <= MAX_UNEVEN_STRIDE);
  bool is_cyclic = level && steps.returns > count / 3;
  bool may_wrap = level && !is_monotone && !is_cyclic;
  if (exceptions <= count / (may_wrap ? STEPS_PER_WRAP : STEPS_PER_EXCEPTION) ||
      (level && has_rare_jumps(&steps, usual, exceptions))) {
    motion.kind = MOTION_CONSTANT;
    motion.stride = usual;
  } else if (is_monotone) {
    motion.kind = MOTION_MONOTONE;
  } else if (is_cyclic) {
    motion.kind = MOTION_CYCLIC;
  } else if (level == 1 && strides[0] && stride_of_most(&steps)) {
    motion.kind = MOTION_NEARLY_MONOTONE;
    motion.stride = stride_of_most(&steps);
  }
  if (motion.kind != MOTION_CONSTANT)
    motion.stride = keep_alignment(motion.stride, &steps);
  return motion;
}

static int64_t whole_stride(double stride) {
  return llround(fmax(-LC_MAX_STRIDE, fmin(stride, LC_MAX_STRIDE)));
}

struct motions {
  struct motion of[LC_MAX_NEST_DEPTH];
};

// Returns false if the access is irregular. A start that is erratic gets the stride that leads just
// past all that the loops inside have touched.
static bool find_strides(const struct lc_address_trace *trace,
                         const struct lc_traced_access *traced, const struct lc_nest *nest,
                         struct lc_nest_access *access, struct motions *motions) {
  double span = fmax(access->bytes, LC_LINE_BYTES);
  uint32_t loop = access->loop;
  for (unsigned level = 0;; level++, loop = nest->loops.items[loop].parent) {
    struct motion motion = motion_of(trace, traced, access->strides, level);
    if (motion.kind == MOTION_ERRATIC && motion.steps_in_window >= (level ? MIN_ERRATIC_STARTS : 1))
      return false;
    if (loop == UINT32_MAX)
      return true;
    motions->of[level] = motion;
    if (motion.kind != MOTION_CYCLIC)
      access->strides[level] = whole_stride(motion.kind == MOTION_ERRATIC ? span : motion.stride);
    span += fabs((double)access->strides[level]) * (nest->loops.items[loop].iterations - 1);
  }
}

// The extent of an irregular access may drift, as the band of a matrix does. That shows where a
// loop takes it well beyond the extent.
static void find_drift(const struct lc_address_trace *trace, const struct lc_traced_access *traced,
                       const struct lc_nest *nest, struct lc_nest_access *access) {
  uint32_t loop = access->loop;
  for (unsigned level = 0; loop != UINT32_MAX; level++, loop = nest->loops.items[loop].parent) {
    LC_SCRATCH(scratch);
    struct steps steps = steps_of(trace, traced, access->strides, level, &scratch);
    double drift = steps.bytes / fmax(steps.iterations, 1);
    double iterations = fmin(steps.iterations, nest->loops.items[loop].iterations);
    bool drifts = fabs(drift) <= MAX_UNEVEN_STRIDE &&
                  fabs(drift) * iterations > 2 * access->irregularity.extent;
    access->strides[level] = drifts ? whole_stride(drift) : 0;
  }
}

static void describe_irregular(const struct lc_address_trace *trace, const bool *is_irregular,
                               struct lc_nest *nest) {
  lc_find_extents(trace, is_irregular, nest);
  for (size_t at = 0; at < trace->accesses.count; at++)
    if (is_irregular[at])
      find_drift(trace, trace->accesses.items[at], nest, &nest->accesses.items[at]);
  lc_count_new_lines(trace, nest);
}

static bool is_same_stream(const struct lc_nest_access *a, struct motion of_a,
                           const struct lc_nest_access *b, struct motion of_b) {
  double apart = fabs((double)(int64_t)(a->first - b->first)), ratio = of_b.stride / of_a.stride;
  return apart <= MAX_ITERATIONS_APART * fabs(of_a.stride) &&
         (!of_b.iterations || (ratio > 0.5 && ratio < 2));
}

// A main loop and its tail are seen in different rows, so their mean strides differ a little, and
// they would seem to walk apart. Both get that of the one that was followed furthest.
static void share_mean_stride(struct lc_nest *nest, const bool *is_irregular,
                              struct motions *motions, size_t from, unsigned level, uint32_t loop) {
  const struct lc_nest_access *source = &nest->accesses.items[from];
  struct motion motion = motions[from].of[level];
  for (size_t at = 0; at < nest->accesses.count; at++) {
    struct lc_nest_access *access = &nest->accesses.items[at];
    if (is_irregular[at] || !lc_nest_holds(nest, loop, access->loop))
      continue;
    unsigned own = lc_nest_depth(nest, access->loop) - lc_nest_depth(nest, loop);
    struct motion *old = &motions[at].of[own];
    if (old->iterations <= motion.iterations && is_same_stream(source, motion, access, *old)) {
      *old = motion;
      old->kind = MOTION_CONSTANT; // it has been shared
      access->strides[own] = source->strides[level];
    }
  }
}

static void share_mean_strides(struct lc_nest *nest, const bool *is_irregular,
                               struct motions *motions) {
  for (size_t at = 0; at < nest->accesses.count; at++) {
    uint32_t loop = nest->accesses.items[at].loop;
    for (unsigned level = 0; loop != UINT32_MAX; level++, loop = nest->loops.items[loop].parent)
      if (!is_irregular[at] && motions[at].of[level].kind == MOTION_MONOTONE)
        share_mean_stride(nest, is_irregular, motions, at, level, loop);
  }
}

// The few rows that were followed may be shorter than most, as at the edge of a mesh. If a loop
// walked those from end to end, the mean stride over all rows gives its mean length.
static void fit_to_rows(struct lc_nest *nest, const struct lc_nest_access *access,
                        struct motion around) {
  struct lc_nest_loop *loop = &nest->loops.items[access->loop];
  double step = (double)access->strides[0];
  double walked = step * loop->iterations * loop->entries / around.near_stride;
  if (around.kind == MOTION_MONOTONE && fabs(walked - 1) < row_tolerance)
    loop->iterations = fmax(1, around.stride / step / loop->entries);
}

static struct lc_nest_loop loop_of(const struct lc_address_trace *trace, uint32_t index,
                                   const uint32_t *indices) {
  const struct lc_cfg *cfg = &trace->function->cfg;
  const struct lc_traced_loop *seen = &trace->loops[index];
  struct lc_nest_loop loop = {lc_header_address(cfg, index), UINT32_MAX,
                              fmax(trace->first_iterations, 1), 1};
  if (index == trace->root)
    return loop;
  uint32_t parent = cfg->loops.items[index].parent;
  // It may have run only after a skip.
  double entries = fmax(seen->run_entries, 0.5);
  loop.parent = indices[parent];
  loop.entries = entries / fmax(trace->loops[parent].run_iterations, 1);
  loop.iterations =
      fmax(1, seen->entries ? seen->iterations / seen->entries : seen->run_iterations / entries);
  return loop;
}

// Returns each of the function's loops' index in the nest.
static uint32_t *add_loops(const struct lc_address_trace *trace, struct lc_nest *nest,
                           struct lc_arena *arena) {
  const struct lc_cfg *cfg = &trace->function->cfg;
  uint32_t *indices = LC_NEW(arena, uint32_t, cfg->loops.count);
  LC_EACH (block, cfg->loops.items[trace->root].blocks) {
    uint32_t loop = cfg->blocks.items[*block].loop;
    if (lc_cfg_is_header(cfg, *block) && trace->loops[loop].is_entered) {
      indices[loop] = (uint32_t)nest->loops.count;
      LC_PUSH(arena, &nest->loops, loop_of(trace, loop, indices));
    }
  }
  return indices;
}

static struct lc_nest_access access_of(const struct lc_address_trace *trace,
                                       const struct lc_traced_access *traced, uint32_t loop) {
  const struct lc_insn *insn = &traced->op->insn;
  unsigned lanes = insn->access.is_gather ? LC_MAX(insn->lanes, 1) : 1;
  return (struct lc_nest_access){.insn = insn->address,
                                 .loop = loop,
                                 .bytes = LC_MAX(insn->access.bytes / lanes, 1),
                                 .loads = insn->access.loads,
                                 .stores = insn->access.stores,
                                 .runs = fmax(traced->runs, 0.5) /
                                         fmax(trace->loops[traced->loop].run_iterations, 1),
                                 .working_set = NAN};
}

struct lc_nest lc_nest_of_trace(const struct lc_address_trace *trace, struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct lc_nest nest = {0};
  const uint32_t *indices = add_loops(trace, &nest, arena);
  bool *is_irregular = LC_NEW(&scratch, bool, trace->accesses.count), has_irregular = false;
  struct motions *motions = LC_NEW(&scratch, struct motions, trace->accesses.count);
  for (size_t at = 0; at < trace->accesses.count; at++) {
    const struct lc_traced_access *traced = trace->accesses.items[at];
    struct lc_nest_access access = access_of(trace, traced, indices[traced->loop]);
    is_irregular[at] = !find_strides(trace, traced, &nest, &access, &motions[at]);
    has_irregular |= is_irregular[at];
    unsigned depth = lc_nest_depth(&nest, access.loop);
    access.first = position_of(trace, traced->addresses.items, access.strides, depth).origin;
    LC_PUSH(arena, &nest.accesses, access);
  }
  for (size_t at = 0; at < trace->accesses.count; at++)
    if (!is_irregular[at])
      fit_to_rows(&nest, &nest.accesses.items[at], motions[at].of[1]);
  share_mean_strides(&nest, is_irregular, motions);
  if (has_irregular)
    describe_irregular(trace, is_irregular, &nest);
  if (nest.loops.count > 1)
    lc_count_erratic_starts(trace, &nest);
  lc_find_dependences(trace, &nest);
  return nest;
}
