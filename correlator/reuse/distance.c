// last_use.c says how many iterations of which loop lie between two uses of a line. The distance is
// the footprint of those iterations: each run of an access adds a line to it, unless that line's
// last use lies within them too.
//
// In a five-point stencil, the row below is new, and the other two rows were last used one
// iteration of the outer loop ago. In that iteration three rows are read and one is written, so
// their distance is four rows.
//
// Irregular accesses are taken to fall anywhere in their extent, independently of each other. Their
// distances within it are then spread evenly. A chase comes back to a line only after all others.
#include "reuse/distance.h"

#include "base/integer.h"
#include "reuse/last_use.h"
#include "reuse/streams.h"

#include <math.h>

enum { QUANTILES = 8 };

// The analysis of a nest in lines or in pages.
struct analysis {
  const struct lc_nest *nest;
  double granule;
  const struct lc_last_uses *uses; // for each access
  double *iterations;              // for each loop, in one run of the nest
  double *pooled; // for each irregular access: the new lines of all those in its extent, likewise
  double total;   // the footprint of one run
  double limit;   // to all distances; infinite without a given working set
  struct lc_reuse_options options;
  const struct lc_access_stream *streams; // for each access
};

static const struct lc_access_stream *stream_of(const struct analysis *analysis,
                                                const struct lc_nest_access *access) {
  return &analysis->streams[access - analysis->nest->accesses.items];
}

// Footprints

// The lines that an access meets per iteration. A line is met if any of its elements is, and the
// lanes of a gather share lines.
static double touches_of(const struct analysis *analysis, const struct lc_nest_access *access) {
  const struct lc_irregularity *irregularity = &access->irregularity;
  if (lc_nest_access_is_irregular(access))
    return access->runs *
           (analysis->granule == LC_LINE_BYTES ? irregularity->lines : irregularity->pages);
  double lines = (double)lc_magnitude(access->strides[0]) / analysis->granule;
  if (access->runs >= 1)
    return fmin(access->runs, fmax(1, lines));
  double chances = fmin(1 / lines, analysis->nest->loops.items[access->loop].iterations);
  return fmin(1, access->runs * fmax(1, chances));
}

static bool share_extent(const struct lc_nest_access *a, const struct lc_nest_access *b) {
  double apart = (double)(int64_t)(b->first - a->first);
  return lc_nest_access_is_irregular(a) && lc_nest_access_is_irregular(b) &&
         apart < a->irregularity.extent && -apart < b->irregularity.extent;
}

// The lines that one access adds in so many iterations of a loop around it. UINT32_MAX stands for a
// loop around the nest.
static double lines_within(const struct analysis *analysis, size_t at, uint32_t loop,
                           double iterations) {
  const struct lc_nest_access *access = &analysis->nest->accesses.items[at];
  double all = loop == UINT32_MAX ? 1 : analysis->iterations[loop];
  double touches = touches_of(analysis, access) * analysis->iterations[access->loop] / all;
  if (!(touches > 0))
    return 0;
  if (lc_nest_access_is_irregular(access)) {
    double lines = access->irregularity.extent / analysis->granule;
    double pooled = analysis->pooled[at] / all, drawn = pooled * iterations / lines;
    return touches / pooled * lines *
           (access->irregularity.is_chased ? fmin(drawn, 1) : 1 - exp(-drawn));
  }
  double lines = 0;
  LC_EACH (use, analysis->uses[at])
    if (use->carrier == UINT32_MAX || !lc_nest_holds(analysis->nest, loop, use->carrier))
      lines += use->share * iterations;
    else if (use->carrier == loop)
      lines += use->share * fmin(iterations, use->iterations);
  return touches * lines;
}

static double footprint(const struct analysis *analysis, uint32_t loop, double iterations) {
  double lines = 0;
  for (size_t at = 0; at < analysis->nest->accesses.count; at++)
    if (lc_nest_holds(analysis->nest, loop, analysis->nest->accesses.items[at].loop))
      lines += lines_within(analysis, at, loop, iterations);
  return lines * analysis->granule;
}

static struct analysis analyse(const struct lc_nest *nest, double granule, struct lc_arena *arena) {
  struct analysis analysis = {nest,
                              granule,
                              lc_last_uses_of(nest, granule, false, arena),
                              LC_NEW(arena, double, nest->loops.count),
                              LC_NEW(arena, double, nest->accesses.count),
                              .limit = INFINITY};
  for (uint32_t loop = 0; loop < nest->loops.count; loop++)
    analysis.iterations[loop] = lc_nest_iterations(nest, loop);
  for (size_t at = 0; at < nest->accesses.count; at++)
    LC_EACH (other, nest->accesses)
      if (share_extent(&nest->accesses.items[at], other))
        analysis.pooled[at] += touches_of(&analysis, other) * analysis.iterations[other->loop];
  analysis.total = footprint(&analysis, UINT32_MAX, 1);
  return analysis;
}

double lc_nest_footprint(const struct lc_nest *nest) {
  LC_SCRATCH(scratch);
  return analyse(nest, LC_LINE_BYTES, &scratch).total;
}

// Conflicts

// The largest power of two in a stride, as far as it chooses a line's set: within a small page.
static uint64_t set_spacing(uint64_t stride) {
  stride |= LC_SMALL_PAGE_BYTES;
  return stride & -stride;
}

// Lines that lie 1024 bytes apart use one set in 16, so each counts as 1024 bytes.
static double conflict_distance(const struct analysis *analysis,
                                const struct lc_nest_access *access, uint32_t loop,
                                double iterations) {
  if (analysis->granule != LC_LINE_BYTES)
    return 0;
  const struct lc_nest *nest = analysis->nest;
  uint64_t stride = stream_of(analysis, access)->leading_stride,
           spacing = set_spacing(stream_of(analysis, access)->widest_gap);
  if (!stride || spacing <= LC_LINE_BYTES)
    return 0;
  // A loop that moves it by less takes it to other sets.
  const int64_t *outer = access->strides;
  for (uint32_t around = access->loop; around != loop; around = nest->loops.items[around].parent)
    if (lc_magnitude(*outer++) % spacing && around != access->loop) {
      loop = around;
      iterations = 1;
      break;
    }
  double lines = 0;
  LC_EACH (other, nest->accesses) {
    uint64_t apart = (other->first - access->first) % spacing;
    if (other->loop == access->loop && stream_of(analysis, other)->leading_stride == stride)
      lines += fmax(0, 1 - (double)LC_MIN(apart, spacing - apart) / LC_LINE_BYTES) *
               lines_within(analysis, (size_t)(other - nest->accesses.items), loop, iterations);
  }
  return lines * (double)spacing;
}

// Distances

static double working_set_of(const struct analysis *analysis, const struct lc_nest_access *access) {
  if (isfinite(analysis->limit))
    return analysis->limit;
  return fmax(fmax(analysis->total, access->working_set), access->irregularity.extent);
}

static double distance_of(const struct analysis *analysis, const struct lc_nest_access *access,
                          const struct lc_last_use *use) {
  double iterations = fmax(1, use->iterations);
  double distance = use->carrier == UINT32_MAX ? working_set_of(analysis, access)
                                               : footprint(analysis, use->carrier, iterations);
  // A working set below the footprint stands for a smaller nest.
  double scale = fmin(1, analysis->limit / analysis->total);
  return fmax(fmin(distance, analysis->limit),
              scale * conflict_distance(analysis, access, use->carrier, iterations));
}

// A prefetcher runs further ahead the longer a stream has lasted. On Zen 5, loads waited for all
// lines of a row of 4 that began at a random place, for 10 of 16, and for 32 of 128, the longest
// timed.
static double lines_until_trained(double lines) {
  enum { MAX_LINES = 32 };
  return fmin(2.5 * sqrt(lines), MAX_LINES);
}

static double new_lines_per_entry(const struct analysis *analysis,
                                  const struct lc_nest_access *access,
                                  const struct lc_last_uses *uses) {
  double lines = 0;
  LC_EACH (use, *uses)
    lines += use->carrier == access->loop ? 0 : use->share * touches_of(analysis, access);
  return lines * analysis->nest->loops.items[access->loop].iterations;
}

// The first lines of an entry, where a prefetcher has to find the stream anew: after a jump, as
// from one row of a tile to the next, or at an erratic start. Its count is the share of such
// entries.
static struct lc_reuse start_of(const struct analysis *analysis,
                                const struct lc_nest_access *access, struct lc_reuse stream) {
  struct lc_reuse start = {stream.insn, stream.kind, LC_ORDER_STRIDED, .stream = stream.stream};
  if (!analysis->options.is_observed || stream.order != LC_ORDER_SEQUENTIAL)
    return start;
  if (access->erratic_starts > 0) {
    start.order = LC_ORDER_RANDOM;
    start.count = access->erratic_starts;
  } else if (stream.stream == stream.insn) {
    start.stride = stream_of(analysis, access)->jump;
    start.count = start.stride > 0;
  }
  return start;
}

// Where rows lie whole lines apart, a walk down their columns comes to new lines in all rows at
// once.
static struct lc_bunch bunch_of(const struct lc_nest *nest, const struct lc_nest_access *access,
                                const struct lc_last_use *use) {
  uint64_t along = lc_magnitude(access->strides[1]);
  if (!access->strides[0] || access->strides[0] % LC_LINE_BYTES || !along)
    return (struct lc_bunch){0};
  return (struct lc_bunch){nest->loops.items[access->loop].iterations,
                           fmin(1 / use->share, LC_LINE_BYTES / (double)along)};
}

static void add_strided(const struct analysis *analysis, const struct lc_nest_access *access,
                        const struct lc_last_uses *uses, struct lc_reuse reuse,
                        struct lc_reuses *reuses, struct lc_arena *arena) {
  const struct lc_access_stream *stream = stream_of(analysis, access);
  reuse.stride = LC_MAX(stream->widest_gap, LC_LINE_BYTES);
  bool skips = reuse.stride > LC_LINE_BYTES && !stream->crosses_few_rows;
  reuse.order = skips ? LC_ORDER_STRIDED : LC_ORDER_SEQUENTIAL;
  reuse.stream = stream->name;
  struct lc_reuse start = start_of(analysis, access, reuse);
  double lines = new_lines_per_entry(analysis, access, uses), starts = 0;
  if (start.count > 0 && lines > 0) {
    double first =
        fmin(lines, reuse.kind == LC_REUSE_LOAD ? fmax(1, lines_until_trained(lines)) : 1);
    starts = start.count * first / lines;
    start.bunch = (struct lc_bunch){first, 1 / starts};
  }
  LC_EACH (use, *uses) {
    double count = use->share * touches_of(analysis, access);
    start.count = use->carrier == access->loop ? 0 : starts * count;
    reuse.count = count - start.count;
    if (skips)
      reuse.bunch = bunch_of(analysis->nest, access, use);
    start.distance = reuse.distance = distance_of(analysis, access, use);
    LC_PUSH(arena, reuses, reuse);
    if (start.count > 0)
      LC_PUSH(arena, reuses, start);
  }
}

// Of a line that is used again after `quantile` of its extent has been.
static double irregular_distance(const struct analysis *analysis,
                                 const struct lc_nest_access *access, double quantile) {
  const struct lc_nest *nest = analysis->nest;
  const struct lc_irregularity *irregularity = &access->irregularity;
  double draws = irregularity->extent / analysis->granule;
  if (!irregularity->is_chased)
    draws *= -log(1 - quantile);
  // As a part of one run of the nest.
  double time = draws / analysis->pooled[access - nest->accesses.items];
  if (!irregularity->is_chased)
    time += irregularity->window / analysis->iterations[access->loop];
  for (uint32_t loop = access->loop; loop != UINT32_MAX; loop = nest->loops.items[loop].parent)
    if (time * analysis->iterations[loop] <= nest->loops.items[loop].iterations)
      return fmin(analysis->limit, footprint(analysis, loop, time * analysis->iterations[loop]));
  double working_set = working_set_of(analysis, access);
  return irregularity->is_chased ? working_set : quantile * working_set;
}

// An irregular load may walk along a row in each entry. After a jump, the first lines of that are
// misses although they follow each other. Of its unrolled copies, only one sees the jumps.
static struct lc_bunch start_of_rows(const struct analysis *analysis,
                                     const struct lc_nest_access *access) {
  double iterations = analysis->nest->loops.items[access->loop].iterations, jumps = 0;
  double lines = iterations * (double)access->irregularity.advance / LC_LINE_BYTES;
  LC_EACH (copy, analysis->nest->accesses)
    if (copy->loop == access->loop && copy->first == access->first)
      jumps += copy->runs * copy->irregularity.lines * (1 - copy->irregularity.sequential);
  if (!(lines > 1 && jumps > 0))
    return (struct lc_bunch){0};
  double first = fmin(lines, lines_until_trained(lines));
  return (struct lc_bunch){first, lines / first / fmin(1, jumps * iterations)};
}

static void add_in_order(struct lc_reuse reuse, double lines, double in_order,
                         struct lc_reuses *reuses, struct lc_arena *arena) {
  if (in_order > 0)
    LC_PUSH(arena, reuses,
            {reuse.insn, reuse.kind, LC_ORDER_SEQUENTIAL, LC_LINE_BYTES, lines * in_order,
             reuse.distance, .stream = reuse.insn});
  reuse.order = LC_ORDER_RANDOM;
  reuse.count = lines * (1 - in_order);
  if (reuse.count > 0)
    LC_PUSH(arena, reuses, reuse);
}

// The neighbours of a mesh's cell make several streams in one array. The first of them brings a
// line from afar, and the others find it within the extent.
static void add_irregular(const struct analysis *analysis, const struct lc_nest_access *access,
                          struct lc_reuse reuse, struct lc_reuses *reuses, struct lc_arena *arena) {
  const struct lc_irregularity *irregularity = &access->irregularity;
  double touches = touches_of(analysis, access), sequential = irregularity->sequential;
  if (!(touches > 0))
    return;
  struct lc_bunch start = start_of_rows(analysis, access);
  if (start.lines > 0 && (reuse.kind == LC_REUSE_LOAD || reuse.kind == LC_REUSE_PAGE)) {
    sequential = fmin(sequential, 1 - 1 / start.density);
    reuse.bunch = start;
  }
  double tracked = 1 - stream_of(analysis, access)->untracked_share;
  double leading = sequential / fmax(1, irregularity->streams);
  reuse.distance = working_set_of(analysis, access);
  if (leading > 0)
    add_in_order(reuse, touches * leading, tracked, reuses, arena);
  int count = irregularity->is_chased ? 1 : QUANTILES;
  for (int at = 0; at < count && leading < 1; at++) {
    reuse.distance = irregular_distance(analysis, access, (at + 0.5) / count);
    add_in_order(reuse, touches * (1 - leading) / count,
                 tracked * (sequential - leading) / (1 - leading), reuses, arena);
  }
}

static bool is_written(const struct lc_nest *nest, const struct lc_nest_access *access) {
  LC_EACH (other, nest->accesses)
    if (other->stores && share_extent(access, other))
      return true;
  return false;
}

static void add_reuses(const struct analysis *analysis, const struct lc_last_uses *uses,
                       enum lc_reuse_kind kind, struct lc_reuses *reuses, struct lc_arena *arena) {
  const struct lc_nest *nest = analysis->nest;
  for (size_t at = 0; at < nest->accesses.count; at++) {
    const struct lc_nest_access *access = &nest->accesses.items[at];
    struct lc_reuse reuse = {access->insn, .kind = kind};
    if (kind == LC_REUSE_LOAD && !access->loads)
      reuse.kind = LC_REUSE_STORE;
    if (!lc_nest_access_is_irregular(access))
      add_strided(analysis, access, &uses[at], reuse, &reuses[at], arena);
    else if (kind != LC_REUSE_WRITE_BACK || is_written(nest, access))
      add_irregular(analysis, access, reuse, &reuses[at], arena);
  }
}

struct lc_reuses *lc_nest_reuses(const struct lc_nest *nest, struct lc_reuse_options options,
                                 struct lc_arena *arena) {
  LC_SCRATCH(scratch);
  struct analysis lines = analyse(nest, LC_LINE_BYTES, &scratch);
  struct analysis pages = analyse(nest, options.page_bytes, &scratch);
  lines.options = pages.options = options;
  lines.streams = pages.streams = lc_streams_of(nest, &scratch);
  if (options.working_set > 0) {
    lines.limit = options.working_set;
    pages.limit = fmax(lines.limit, pages.total * fmin(1, lines.limit / lines.total));
  }
  struct lc_reuses *reuses = LC_NEW(arena, struct lc_reuses, nest->accesses.count);
  add_reuses(&lines, lines.uses, LC_REUSE_LOAD, reuses, arena);
  add_reuses(&lines, lc_last_uses_of(nest, LC_LINE_BYTES, true, &scratch), LC_REUSE_WRITE_BACK,
             reuses, arena);
  add_reuses(&pages, pages.uses, LC_REUSE_PAGE, reuses, arena);
  return reuses;
}
