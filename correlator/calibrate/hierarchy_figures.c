// Each figure is model/transfers.c solved for one unknown, given the time of a sweep. So the model
// gives the sweeps their times back, and only has to interpolate for other loops. A sweep is timed
// on data that a level holds, and again in L1 to find the core's part.
//
// Say that one load for each line takes 11 cycles a line in memory and 0.5 in L1, and eight loads
// take 14 and 8. Of the 7.5 cycles of added accesses 3 show, so `exposed.accesses` is 0.4, and the
// transfers of one stream take 11 - 0.4 * 0.5 = 10.8 cycles.
#include "calibrate/hierarchy_figures.h"

#include "model/transfers.h"

#include <math.h>

enum { LINE_BYTES = 64, PAGE_BYTES = 4096, MIN_PAGES = 32 };
// Every other line uses every other set, and so fills a cache as all lines do.
enum { STRIDE = 2 * LINE_BYTES };
// One line in each page, and as many that lie close but not side by side. Both use every set.
enum { PAGE_SPACING = PAGE_BYTES + LINE_BYTES, CLOSE_SPACING = 3 * LINE_BYTES };

struct solver {
  const struct lc_host_caches *host;
  struct lc_sweeps *sweeps;
  struct lc_arena *arena;
  struct lc_hierarchy hierarchy;
};

static double cycles_of(struct solver *solver, struct lc_memory_sweep wanted) {
  LC_EACH (sweep, *solver->sweeps)
    if (sweep->probe == wanted.probe && sweep->lines == wanted.lines &&
        sweep->spacing == wanted.spacing && sweep->on_all_cpus == wanted.on_all_cpus)
      return sweep->cycles;
  wanted.cycles = NAN;
  LC_PUSH(solver->arena, solver->sweeps, wanted);
  return NAN;
}

// Unlike fmax, it keeps a NaN.
static double at_least(double least, double figure) {
  return figure <= least ? least : figure;
}

// Page walks and transfers overlap, so that the squares of their times add up.
static double without(double both, double other) {
  return sqrt(at_least(0, both * both - other * other));
}

// Lines that the level holds with room to spare, and that are far too many for the one before.
static size_t lines_for(const struct solver *solver, enum lc_level level) {
  const size_t *bytes = solver->host->bytes;
  // Arm's servers may have a cache in their interconnect that the kernel does not list.
  size_t cached = LC_MAX(bytes[LC_LEVEL_L2] + bytes[LC_LEVEL_L3], (size_t)8 << 20);
  size_t sizes[] = {bytes[LC_LEVEL_L1] / 2, bytes[LC_LEVEL_L2] / 3,
                    LC_MIN(4 * bytes[LC_LEVEL_L2], bytes[LC_LEVEL_L3] / 3),
                    LC_MIN(16 * cached, bytes[LC_LEVEL_MEMORY])};
  return sizes[level] / LINE_BYTES;
}

static struct lc_memory_sweep streams_of(const char *name, unsigned streams, size_t lines) {
  return (struct lc_memory_sweep){lc_probe_named(name), lines, LINE_BYTES, .streams = streams};
}

// For one line of each stream.
static double stream_cycles(struct solver *solver, const char *name, unsigned streams,
                            enum lc_level level) {
  return streams * cycles_of(solver, streams_of(name, streams, lines_for(solver, level)));
}

static double random_cycles(struct solver *solver, const char *name, size_t lines,
                            unsigned spacing) {
  return cycles_of(solver,
                   (struct lc_memory_sweep){lc_probe_named(name), lines, .spacing = spacing});
}

// The TLB

// Random accesses to so many bytes have their pages' distances spread evenly up to that.
static struct lc_tlb_cost mean_tlb_cost(const struct solver *solver, double bytes) {
  enum { QUANTILES = 32 };
  struct lc_tlb_cost mean = {0};
  for (int at = 0; at < QUANTILES; at++) {
    struct lc_tlb_cost cost =
        lc_tlb_cost_at(&solver->hierarchy.tlb, bytes * (at + 0.5) / QUANTILES);
    mean.latency += cost.latency / QUANTILES;
    mean.cycles += cost.cycles / QUANTILES;
  }
  return mean;
}

// Lines in pages of their own are slower than as many that lie close by what their pages add.
static void solve_tlb(struct solver *solver) {
  struct lc_tlb_costs *tlb = &solver->hierarchy.tlb;
  for (size_t pages = MIN_PAGES; pages * PAGE_BYTES <= solver->host->bytes[LC_LEVEL_MEMORY];
       pages *= 2) {
    struct lc_tlb_cost cost = mean_tlb_cost(solver, (double)pages * CLOSE_SPACING);
    cost.bytes = (unsigned)pages * PAGE_BYTES;
    cost.latency += random_cycles(solver, "random_chase", pages, PAGE_SPACING) -
                    random_cycles(solver, "random_chase", pages, CLOSE_SPACING);
    double lines =
        without(random_cycles(solver, "random_loads", pages, CLOSE_SPACING), cost.cycles);
    cost.cycles = without(random_cycles(solver, "random_loads", pages, PAGE_SPACING), lines);
    cost.latency = at_least(0, round(cost.latency));
    cost.cycles = round(10 * cost.cycles) / 10;
    LC_PUSH(solver->arena, tlb, cost);
  }
  // More pages never cost less. Where they seem to, the lines just filled a cache, and unevenly.
  for (size_t at = tlb->count - 1; at > 0; at--) {
    struct lc_tlb_cost *fewer = &tlb->items[at - 1];
    fewer->latency = fmin(fewer->latency, tlb->items[at].latency);
    fewer->cycles = fmin(fewer->cycles, tlb->items[at].cycles);
  }
}

// A TLB entry maps a huge page only if the hypervisor's page under it is huge too. A few huge pages
// fit any TLB, so if they cost more than a hit in its second level, they are small ones to it.
static unsigned translated_page_bytes(const struct solver *solver) {
  enum { FEW_PAGES = 16, MAX_HIT_LATENCY = 15 };
  unsigned bytes = solver->sweeps->page_bytes, small = solver->host->page_bytes;
  double latency = lc_tlb_cost_at(&solver->hierarchy.tlb, (double)FEW_PAGES * bytes).latency;
  return latency > MAX_HIT_LATENCY ? small : LC_MAX(bytes, small);
}

// Overlap

// The times of a stream with work on each line.
struct loaded_stream {
  double core, cycles;
};

// The probes KIND_2, KIND_4 and so on do ever more. This is the last whose work takes at most
// `limit` cycles, or else the first.
static struct loaded_stream with_work(struct solver *solver, const char *kind, enum lc_level level,
                                      double limit) {
  struct loaded_stream chosen = {NAN, NAN};
  for (unsigned count = 2;; count *= 2) {
    const char *name = lc_arena_printf(solver->arena, "%s_%u", kind, count);
    if (!lc_probe_named(name))
      return chosen;
    struct loaded_stream stream = {stream_cycles(solver, name, 1, LC_LEVEL_L1),
                                   stream_cycles(solver, name, 1, level)};
    if (count == 2 || stream.core <= limit)
      chosen = stream;
  }
}

static double exposed_accesses(struct solver *solver, enum lc_level level) {
  double bare = stream_cycles(solver, "line_load", 1, level);
  struct loaded_stream stream = with_work(solver, "line_loads", level, bare);
  double added = stream.core - stream_cycles(solver, "line_load", 1, LC_LEVEL_L1);
  return 1 - at_least(0, 1 - at_least(0, (stream.cycles - bare) / added));
}

static double exposed_arithmetic(struct solver *solver, enum lc_level level, double transfers) {
  enum { STEPS = 100 };
  struct loaded_stream stream = with_work(solver, "line_products", level, M_SQRT2 * transfers);
  if (isnan(stream.cycles + stream.core + transfers))
    return NAN;
  double step = 0;
  while (step < STEPS && lc_overlapped_cycles(stream.core, transfers, step / STEPS) < stream.cycles)
    step++;
  return step / STEPS;
}

// A level

static double transfer_cycles(struct solver *solver, const char *name, unsigned streams,
                              enum lc_level level) {
  return at_least(0, stream_cycles(solver, name, streams, level) -
                         solver->hierarchy.levels[level].exposed.accesses *
                             stream_cycles(solver, name, streams, LC_LEVEL_L1));
}

static void solve_streams(struct solver *solver, enum lc_level level) {
  // No level delivers more than a line in a cycle; this allows for twice that.
  static const double MIN_LINE_CYCLES = 0.5;
  struct lc_level_figures *figures = &solver->hierarchy.levels[level];
  figures->exposed.accesses = exposed_accesses(solver, level);
  double one = figures->one_stream.load = transfer_cycles(solver, "line_load", 1, level);
  figures->one_stream.store = transfer_cycles(solver, "line_store", 1, level);
  figures->one_stream.update = transfer_cycles(solver, "line_update", 1, level);
  figures->exposed.arithmetic = exposed_arithmetic(solver, level, one);

  double four = transfer_cycles(solver, "four_streams", 4, level);
  double line = four < 4 * one ? (four - one) / 3 : four / 4;
  figures->line_cycles = line = at_least(MIN_LINE_CYCLES, line);
  figures->write_back_cycles =
      at_least(0, transfer_cycles(solver, "triad", 3, level) - 2 * line - at_least(line, one));
}

// What each of so many accesses adds to each line of a stream that comes from the level.
static double trailing_cycles(struct solver *solver, const char *name, unsigned followers,
                              enum lc_level level) {
  const struct lc_level_figures *figures = &solver->hierarchy.levels[level];
  double each = stream_cycles(solver, "four_streams", 4, LC_LEVEL_L1) / 4;
  double accesses = figures->exposed.accesses * each * (1 + followers);
  double all = stream_cycles(solver, name, 1, level);
  return at_least(0, (all - accesses - figures->one_stream.load) / followers);
}

static void solve_trailing(struct solver *solver, enum lc_level level) {
  struct lc_level_figures *figures = &solver->hierarchy.levels[level];
  figures->nearer_line_cycles = trailing_cycles(solver, "trailing_streams", 3, level);
  figures->nearer_random_cycles = trailing_cycles(solver, "stream_among_misses", 8, level);
  // A cache delivers faster than the core gets through so many loads.
  if (level == LC_LEVEL_MEMORY)
    figures->held_line_cycles = trailing_cycles(solver, "close_streams", 6, level);
}

static void solve_scattered(struct solver *solver, enum lc_level level) {
  struct lc_level_figures *figures = &solver->hierarchy.levels[level];
  size_t lines = (size_t)exp2(round(log2((double)lines_for(solver, level))));
  struct lc_tlb_cost tlb = mean_tlb_cost(solver, (double)lines * LINE_BYTES);
  figures->latency =
      at_least(1, round(random_cycles(solver, "random_chase", lines, LINE_BYTES) - tlb.latency));
  double random =
      at_least(figures->line_cycles,
               without(random_cycles(solver, "random_loads", lines, LINE_BYTES), tlb.cycles));
  figures->misses_in_flight = at_least(1, figures->latency / random);
  figures->random_update_cycles = at_least(
      random, without(random_cycles(solver, "random_updates", lines, LINE_BYTES), tlb.cycles));

  size_t bytes = lines_for(solver, level) * LINE_BYTES;
  struct lc_memory_sweep strided = {lc_probe_named("strided_loads"), bytes / STRIDE, STRIDE,
                                    .streams = 1};
  double walks = lc_tlb_cost_at(&solver->hierarchy.tlb, (double)bytes).cycles * STRIDE /
                 solver->hierarchy.page_bytes;
  figures->strided_cycles =
      at_least(figures->line_cycles, without(cycles_of(solver, strided), walks));
}

// Other guests of a host use its L3 too. A program's part is where a stream is half way from the
// time in L3 to that in memory.
static unsigned effective_l3_bytes(struct solver *solver) {
  const size_t *nominal = solver->host->bytes;
  double fits = (double)lines_for(solver, LC_LEVEL_L3) * LINE_BYTES, found = 0;
  double limit = fmin(2.0 * (double)nominal[LC_LEVEL_L3], (double)nominal[LC_LEVEL_MEMORY] / 2);
  double before = stream_cycles(solver, "line_load", 1, LC_LEVEL_L3);
  double half_way = (before + stream_cycles(solver, "line_load", 1, LC_LEVEL_MEMORY)) / 2;
  for (int step = 1; fits * exp2(step / 2.0) <= limit; step++) {
    size_t lines = (size_t)(fits * exp2(step / 2.0)) / LINE_BYTES;
    double cycles = cycles_of(solver, streams_of("line_load", 1, lines));
    if (!found && before < half_way && cycles >= half_way)
      found = fits * exp2((step - (cycles - half_way) / (cycles - before)) / 2);
    before = cycles;
  }
  if (!found)
    return (unsigned)nominal[LC_LEVEL_L3];
  // The figures of L3 already hold what misses there are at the size that they were timed with.
  return (unsigned)fmax(found, 2 * fits) >> 16 << 16;
}

// A triad reads three lines and writes one back.
static double shared_memory_cycles(struct solver *solver) {
  if (solver->host->shared_by[LC_LEVEL_MEMORY] < 2)
    return NAN;
  struct lc_memory_sweep triad = streams_of("triad", 3, lines_for(solver, LC_LEVEL_MEMORY));
  triad.on_all_cpus = true;
  return cycles_of(solver, triad) * 3 / 4;
}

struct lc_hierarchy lc_hierarchy_from_sweeps(const struct lc_host_caches *host,
                                             struct lc_sweeps *sweeps, struct lc_arena *arena) {
  struct solver solver = {host, sweeps, .arena = arena};
  struct lc_level_figures *levels = solver.hierarchy.levels;
  solve_tlb(&solver);
  solver.hierarchy.page_bytes = translated_page_bytes(&solver);
  for (enum lc_level level = LC_LEVEL_L2; level < LC_LEVEL_COUNT; level++) {
    if (!host->bytes[level])
      continue;
    levels[level].shared_by = host->shared_by[level];
    levels[level].shared_cycles = NAN;
    solve_streams(&solver, level);
    solve_scattered(&solver, level);
    if (level != LC_LEVEL_L2)
      solve_trailing(&solver, level);
  }
  levels[LC_LEVEL_L2].bytes = (unsigned)host->bytes[LC_LEVEL_L2];
  if (host->bytes[LC_LEVEL_L3])
    levels[LC_LEVEL_L3].bytes = effective_l3_bytes(&solver);
  levels[LC_LEVEL_MEMORY].shared_cycles = shared_memory_cycles(&solver);
  return solver.hierarchy;
}
