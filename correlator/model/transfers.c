// A cache serves the reuses whose distance it holds, which gives the lines that move at each level.
// Three things then take time, and each overlaps with the core's work as far as the CPU's model
// says.
//
// Transfers follow the Execution-Cache-Memory model (Hager et al.). A line costs what was measured
// for its level and its order, and the times of the levels overlap or add up.
//
// Misses that no prefetcher foresees follow interval analysis (Karkhanis and Smith). Those within
// one reorder buffer's reach overlap, so the core waits for one latency in each such window. It is
// shorter where a register file, a queue or a scheduler fills first; see reach.c.
//
// A chain of dependent misses takes the sum of their latencies, which the caller has worked out.
//
// Say that memory has `line_cycles: 8`, `write_back_cycles: 6` and `one_stream: {load: 12}`. For
// eight doubles, a[i] = b[i] + c[i] reads three lines and writes one back, in 3 * 8 + 6 cycles. The
// 4 that a single stream takes longer are paid once, so an iteration takes 34 / 8 cycles. A random
// gather with 46 micro-ops between its loads has 4 of them in a reorder buffer of 184. At a latency
// of 400 it takes 100 cycles for each, however many misses the core could keep in flight.
#include "model/transfers.h"

#include "cpu/tables.h"
#include "reuse/nest.h"

#include <math.h>

// A cache goes from holding all reuses to holding none over so many doublings of their distance.
// L1's sets follow the virtual address. Those of the others fill unevenly, by where the pages fall.
static const double L1_EDGE_DOUBLINGS = 0.5, EDGE_DOUBLINGS = 2;
// The misses of a window queue up, and it waits for the last. This share of their transfers adds to
// a stall of the same length. It fits random loads on Zen 5 with 7 to 110 of them in a window.
static const double EXPOSED_QUEUEING = 0.6;

// Which level serves a reuse

// Threads are taken to be spread evenly over the host.
static double sharers_of(const struct lc_hierarchy *hierarchy, enum lc_level level,
                         double threads) {
  double shared_by = fmax(1, hierarchy->levels[level].shared_by);
  double cpus = fmax(shared_by, hierarchy->levels[LC_LEVEL_MEMORY].shared_by);
  return fmin(fmax(1, threads * shared_by / cpus), shared_by);
}

static double miss_share(const struct lc_cpu *cpu, enum lc_level cache, double distance,
                         double threads) {
  double bytes = cpu->l1.bytes, doublings = L1_EDGE_DOUBLINGS;
  if (cache != LC_LEVEL_L1) {
    bytes = cpu->hierarchy.levels[cache].bytes / sharers_of(&cpu->hierarchy, cache, threads);
    doublings = EDGE_DOUBLINGS;
  }
  double part = fmin(fmax(0.5 + log2(distance / bytes) / doublings, 0), 1);
  return part * part * (3 - 2 * part);
}

// The share of such reuses that no cache nearer than `level` serves.
static double share_from(const struct lc_cpu *cpu, enum lc_level level, double distance,
                         double threads) {
  double share = 1;
  for (enum lc_level cache = LC_LEVEL_L1; cache < level; cache++)
    if (cache == LC_LEVEL_L1 || lc_hierarchy_has(&cpu->hierarchy, cache))
      share = fmin(share, miss_share(cpu, cache, distance, threads));
  return share;
}

// A prefetcher follows a stride only within a small page, so the first line in each is a surprise.
// What that costs a sequential stream is part of the figures for its lines.
static double unforeseen_share(const struct lc_reuse *reuse) {
  if (reuse->order == LC_ORDER_SEQUENTIAL)
    return 0;
  if (reuse->order == LC_ORDER_RANDOM || reuse->kind == LC_REUSE_PAGE)
    return 1;
  return fmin(1, (double)reuse->stride / LC_SMALL_PAGE_BYTES);
}

// Of the lines that a load reads, the share that it waits for.
static double awaited_share(const struct lc_cpu *cpu, const struct lc_reuse *reuse) {
  double per_page = cpu->hierarchy.gather_misses_per_page;
  if (reuse->kind != LC_REUSE_LOAD || reuse->is_prefetched)
    return 0;
  if (!reuse->is_gathered || !per_page)
    return unforeseen_share(reuse);
  return reuse->order == LC_ORDER_SEQUENTIAL ? per_page * LC_LINE_BYTES / LC_SMALL_PAGE_BYTES : 1;
}

// The lines of an iteration that come from one level or from beyond it.
struct lines {
  double sequential, strided, unforeseen; // that are read
  double awaited;                         // those of them that loads wait for
  struct lc_bunch bunches;                // summed over the awaited ones
  double write_backs, unforeseen_write_backs;
  // Of the sequential ones: those that stores read and those that go back, and the most that any
  // one stream reads and writes back.
  double stored, written, max_read, max_written;
  double max_loaded; // that any one stream of loads reads
};

static double lines_of_stream(const struct lc_cpu *cpu, const struct lc_memory_demand *demand,
                              enum lc_level level, const struct lc_reuse *member) {
  double lines = 0;
  LC_EACH (reuse, demand->reuses)
    if (reuse->stream == member->stream && reuse->kind == member->kind &&
        reuse->order == LC_ORDER_SEQUENTIAL)
      lines += reuse->count * share_from(cpu, level, reuse->distance, demand->threads);
  return lines;
}

static struct lines lines_from(const struct lc_cpu *cpu, const struct lc_memory_demand *demand,
                               enum lc_level level) {
  struct lines lines = {0};
  LC_EACH (reuse, demand->reuses) {
    double count = reuse->count * share_from(cpu, level, reuse->distance, demand->threads);
    if (reuse->kind == LC_REUSE_PAGE || !(count > 0))
      continue;
    bool is_sequential = reuse->order == LC_ORDER_SEQUENTIAL;
    double of_stream = is_sequential ? lines_of_stream(cpu, demand, level, reuse) : 0;
    if (reuse->kind == LC_REUSE_WRITE_BACK) {
      lines.write_backs += count;
      lines.unforeseen_write_backs += count * unforeseen_share(reuse);
      lines.written += is_sequential ? count : 0;
      lines.max_written = fmax(lines.max_written, of_stream);
    } else if (is_sequential) {
      lines.sequential += count;
      lines.stored += reuse->kind == LC_REUSE_STORE ? count : 0;
      lines.max_read = fmax(lines.max_read, of_stream);
      if (reuse->kind == LC_REUSE_LOAD)
        lines.max_loaded = fmax(lines.max_loaded, of_stream);
    } else {
      double unforeseen = count * unforeseen_share(reuse);
      lines.strided += count - unforeseen;
      lines.unforeseen += unforeseen;
    }
    double awaited = count * awaited_share(cpu, reuse);
    lines.awaited += awaited;
    lines.bunches.lines += awaited * reuse->bunch.lines;
    lines.bunches.density += awaited * reuse->bunch.density;
  }
  return lines;
}

static double reads_of(const struct lines *lines) {
  return lines->sequential + lines->strided + lines->unforeseen;
}

// What lines cost

static double latency_of(const struct lc_cpu *cpu, enum lc_level level) {
  if (level != LC_LEVEL_L1)
    return cpu->hierarchy.levels[level].latency;
  double latency = cpu->machine.loads[LC_ACCESS_GENERAL].latency;
  return latency > 0 ? latency : cpu->tables->general_load_latency;
}

static enum lc_level level_before(const struct lc_cpu *cpu, enum lc_level level) {
  do
    level--;
  while (level != LC_LEVEL_L1 && !lc_hierarchy_has(&cpu->hierarchy, level));
  return level;
}

static double added_latency(const struct lc_cpu *cpu, enum lc_level level) {
  return fmax(0, latency_of(cpu, level) - latency_of(cpu, level_before(cpu, level)));
}

// Prefetchers run only so far ahead in each stream, so one stream cannot draw what many can.
static double stream_cycles(const struct lc_level_figures *figures, const struct lines *lines) {
  double together = lines->sequential * figures->line_cycles +
                    lines->written * figures->write_back_cycles +
                    lines->max_read * fmax(0, figures->one_stream.load - figures->line_cycles);
  double stored = lines->written > 0 ? fmin(1, lines->stored / lines->written) : 0;
  double alone = stored * figures->one_stream.store + (1 - stored) * figures->one_stream.update;
  return fmax(together, lines->max_written * alone);
}

static double random_line_cycles(const struct lc_level_figures *figures) {
  return figures->misses_in_flight ? figures->latency / figures->misses_in_flight
                                   : figures->line_cycles;
}

static double unforeseen_cycles(const struct lc_level_figures *figures, const struct lines *lines) {
  double read = random_line_cycles(figures), write_back = figures->write_back_cycles;
  if (figures->random_update_cycles)
    write_back = fmax(0, figures->random_update_cycles - read);
  return lines->unforeseen * read + lines->unforeseen_write_backs * write_back;
}

static double transfer_cycles(const struct lc_cpu *cpu, enum lc_level level,
                              const struct lines *lines) {
  if (level == LC_LEVEL_L1)
    return 0;
  const struct lc_level_figures *figures = &cpu->hierarchy.levels[level];
  double strided_cycles = figures->strided_cycles ? figures->strided_cycles : figures->line_cycles;
  double strided_write_backs = lines->write_backs - lines->written - lines->unforeseen_write_backs;
  return stream_cycles(figures, lines) + lines->strided * strided_cycles +
         strided_write_backs * figures->write_back_cycles + unforeseen_cycles(figures, lines);
}

// The time that the core waits for misses, and what that adds to its own work.
struct stalls {
  double cycles, exposed;
};

// A full window drains while the core waits, so a stall overlaps in part with the work in its
// window, and not at all with the work between two windows. A misprediction does not end a window:
// the wrong path soon joins the right one, and fetches the same lines. `bunches` is summed over the
// misses.
static void add_stalls(struct stalls *stalls, const struct lc_cpu *cpu,
                       const struct lc_memory_demand *demand, double misses,
                       struct lc_bunch bunches, double latency) {
  double window = cpu->machine.windows[LC_WINDOW_REORDER_BUFFER];
  double iterations = fmin(window / fmax(1, demand->micro_ops), 1 / demand->window_load);
  double in_bunch = fmin(bunches.lines / misses, bunches.density * iterations);
  double windows = misses / fmax(1, fmax(misses * iterations, in_bunch));
  double cycles = windows * latency, work = windows * iterations * demand->core_cycles;
  stalls->cycles += cycles;
  stalls->exposed += hypot(cycles, work) - work;
}

// Where misses in one set of L1 wait for each other, a stride that reaches 4 sets takes a quarter
// of L2's latency for each line that moves. A load also waits for the dirty line that it evicts.
static double set_conflict_cycles(const struct lc_cpu *cpu, const struct lc_memory_demand *demand) {
  if (!cpu->l1.misses_per_set)
    return 0;
  double waits[LC_REUSE_KIND_COUNT] = {0};
  LC_EACH (reuse, demand->reuses)
    if (reuse->order == LC_ORDER_STRIDED)
      waits[reuse->kind] += reuse->count * miss_share(cpu, LC_LEVEL_L1, reuse->distance, 1) /
                            lc_cache_sets_reached(&cpu->l1, reuse->stride);
  double all = waits[LC_REUSE_LOAD] + waits[LC_REUSE_STORE] + waits[LC_REUSE_WRITE_BACK] +
               fmin(waits[LC_REUSE_LOAD], waits[LC_REUSE_WRITE_BACK]);
  return all * latency_of(cpu, LC_LEVEL_L2) / cpu->l1.misses_per_set;
}

// What the lines that no prefetcher foresees take longer than if L2 had them all.
static double cycles_beyond_l2(const struct lc_cpu *cpu, const struct lines lines[LC_LEVEL_COUNT]) {
  const struct lc_level_figures *levels = cpu->hierarchy.levels;
  double cycles = 0, in_l2 = random_line_cycles(&levels[LC_LEVEL_L2]);
  for (enum lc_level level = LC_LEVEL_L3; level < LC_LEVEL_COUNT; level++)
    cycles = fmax(cycles, lines[level].unforeseen * (random_line_cycles(&levels[level]) - in_l2));
  return cycles;
}

// The first misses for each line of a stream of loads hold up its prefetches, and those of all
// other streams with them. Further ones add only the time that they would take from L2.
static double cycles_among_misses(const struct lc_cpu *cpu, enum lc_level level,
                                  const struct lines lines[LC_LEVEL_COUNT]) {
  enum { MAX_MISSES = 8 };
  const struct lc_level_figures *figures = &cpu->hierarchy.levels[level];
  double each =
      figures->nearer_random_cycles ? figures->nearer_random_cycles : figures->nearer_line_cycles;
  double misses = lines[LC_LEVEL_L2].unforeseen;
  double first = fmin(misses, MAX_MISSES * lines[level].max_loaded);
  if (!(each > 0 && misses > 0))
    return 0;
  return first * (each + cycles_beyond_l2(cpu, lines) / misses) +
         (misses - first) * fmin(each, random_line_cycles(&cpu->hierarchy.levels[LC_LEVEL_L2]));
}

// All lines pass through the same few buffers on their way to L1, so those from nearer levels hold
// up the prefetches of a stream. The figure is timed with three for each line of it, and was seen
// to hold up to seven. Loads that follow a stream hold it up even if L1 still has their lines.
static double cycles_beside_nearer(const struct lc_cpu *cpu, enum lc_level level,
                                   const struct lc_memory_demand *demand,
                                   const struct lines lines[LC_LEVEL_COUNT]) {
  enum { MAX_NEARER_LINES = 7, MAX_HELD_LINES = 14 };
  const struct lc_level_figures *figures = &cpu->hierarchy.levels[level];
  const struct lines *missed = &lines[LC_LEVEL_L2];
  double held = fmax(0, demand->lines_loaded - (reads_of(missed) - missed->stored));
  double streamed = lines[level].sequential + lines[level].strided;
  double nearer = missed->sequential + missed->strided - streamed;
  return transfer_cycles(cpu, level, &lines[level]) - unforeseen_cycles(figures, &lines[level]) +
         cycles_among_misses(cpu, level, lines) +
         fmin(nearer, MAX_NEARER_LINES * streamed) * figures->nearer_line_cycles +
         fmin(held, MAX_HELD_LINES * streamed) * figures->held_line_cycles;
}

// The times of one iteration, before they overlap.
struct times {
  double transfers; // at what one core can draw
  double scattered; // the part of those that is for unforeseen lines
  double shared;    // at the share of the bandwidth that the other threads leave
  struct stalls stalls;
  double delay; // the sum of the latencies that loads wait for
  double exposed_accesses, exposed_arithmetic;
};

// A level's figures are for the whole way to L1, so its own leg is the difference to those of the
// level before. If accesses to L1 do not overlap with transfers from L2, no legs overlap.
static struct times times_of(const struct lc_cpu *cpu, const struct lc_memory_demand *demand,
                             const struct lines lines[LC_LEVEL_COUNT]) {
  struct times times = {0};
  double sum = 0, longest = 0, weights = 0, mixed = 0;
  for (enum lc_level level = LC_LEVEL_L2; level < LC_LEVEL_COUNT; level++) {
    if (!lc_hierarchy_has(&cpu->hierarchy, level))
      continue;
    const struct lc_level_figures *figures = &cpu->hierarchy.levels[level];
    double cycles = transfer_cycles(cpu, level, &lines[level]);
    sum += fmax(0, cycles - transfer_cycles(cpu, level_before(cpu, level), &lines[level]));
    if (cycles > longest) {
      longest = cycles;
      times.scattered = unforeseen_cycles(figures, &lines[level]);
    }
    mixed = fmax(mixed, cycles_beside_nearer(cpu, level, demand, lines));
    // The weights favour the level that takes longest.
    double weight = cycles * cycles;
    weights += weight;
    times.exposed_accesses += weight * figures->exposed.accesses;
    times.exposed_arithmetic += weight * figures->exposed.arithmetic;

    double sharers = sharers_of(&cpu->hierarchy, level, demand->threads);
    double moved = reads_of(&lines[level]) + lines[level].write_backs;
    if (sharers > 1)
      times.shared = fmax(times.shared, sharers * moved * figures->shared_cycles);
    add_stalls(&times.stalls, cpu, demand, lines[level].awaited, lines[level].bunches,
               added_latency(cpu, level));
    times.delay += lines[level].awaited * added_latency(cpu, level);
  }
  times.transfers =
      longest + cpu->hierarchy.levels[LC_LEVEL_L2].exposed.accesses * fmax(0, sum - longest);
  times.transfers = fmax(fmax(times.transfers, mixed), set_conflict_cycles(cpu, demand));
  if (weights > 0) {
    times.exposed_accesses /= weights;
    times.exposed_arithmetic /= weights;
  }
  return times;
}

// Some accesses wait for their pages while others wait for their lines, so the two times overlap.
static struct times with_translation(const struct lc_cpu *cpu,
                                     const struct lc_memory_demand *demand, struct times times) {
  double misses = 0, delay = 0, walks = 0;
  LC_EACH (reuse, demand->reuses) {
    struct lc_tlb_cost cost = lc_tlb_cost_at(&cpu->hierarchy.tlb, reuse->distance);
    if (reuse->kind != LC_REUSE_PAGE)
      continue;
    double count = reuse->count * unforeseen_share(reuse);
    misses += cost.latency > 0 ? count : 0;
    delay += count * cost.latency;
    walks += count * cost.cycles;
  }
  double exposed = hypot(times.transfers, walks) - times.transfers;
  times.transfers += exposed;
  times.scattered += exposed;
  times.delay += delay;
  if (misses > 0)
    add_stalls(&times.stalls, cpu, demand, misses, (struct lc_bunch){0}, delay / misses);
  return times;
}

// How times overlap

// A p-norm, with p such that two equal times take 1 + `exposed` as long as one.
double lc_overlapped_cycles(double a, double b, double exposed) {
  double longer = fmax(a, b), root = log2(1 + exposed);
  if (!(longer > 0 && root > 0))
    return longer;
  return longer * pow(1 + pow(fmin(a, b) / longer, 1 / root), root);
}

// Prefetches go on during a stall, so stalls overlap better with transfers than with the core's
// work. A chain's time already holds the stalls and transfers of its misses.
static double unshared_cycles(const struct lc_memory_demand *demand, const struct times *times,
                              double chain_cycles) {
  double busy =
      fmax(lc_overlapped_cycles(demand->core_cycles, times->transfers, times->exposed_arithmetic),
           times->transfers + times->exposed_accesses * demand->access_cycles);
  double stalled = demand->core_cycles + times->stalls.exposed;
  double queued = lc_overlapped_cycles(times->stalls.cycles, times->scattered, EXPOSED_QUEUEING);
  return fmax(fmax(hypot(times->stalls.cycles, busy), stalled), fmax(queued, chain_cycles));
}

static double added_cycles(const struct lc_memory_demand *demand, const struct times *times,
                           double chain_cycles) {
  return fmax(unshared_cycles(demand, times, chain_cycles), times->shared) - demand->core_cycles;
}

// The result

static enum lc_memory_bound bound_of(const struct lc_memory_demand *demand,
                                     const struct times *times, const struct lc_memory_cost *cost) {
  if (times->shared > unshared_cycles(demand, times, demand->chain_cycles))
    return LC_MEMORY_SHARED_BANDWIDTH;
  if (cost->tlb_cycles > cost->cycles / 2)
    return LC_MEMORY_TLB;
  if (demand->chain_cycles > fmax(demand->core_cycles, times->transfers) &&
      demand->chain_cycles - demand->core_cycles > cost->cycles / 2)
    return LC_MEMORY_CHAIN;
  if (fmax(times->stalls.cycles, times->scattered) > times->transfers - times->scattered)
    return LC_MEMORY_LATENCY;
  return LC_MEMORY_BANDWIDTH;
}

// The level whose own lines take longest. If the loop waits for latencies, those count.
static enum lc_level slowest_level(const struct lc_cpu *cpu,
                                   const struct lines lines[LC_LEVEL_COUNT], bool waits) {
  enum lc_level slowest = LC_LEVEL_L1;
  double longest = 0;
  const struct lines *beyond = &(struct lines){0};
  for (enum lc_level level = LC_LEVEL_MEMORY; level != LC_LEVEL_L1;
       level = level_before(cpu, level)) {
    double cycles =
        transfer_cycles(cpu, level, &lines[level]) - transfer_cycles(cpu, level, beyond);
    if (waits)
      cycles += (lines[level].awaited - beyond->awaited) * latency_of(cpu, level);
    if (cycles > longest) {
      longest = cycles;
      slowest = level;
    }
    beyond = &lines[level];
  }
  return slowest;
}

// Page walks come with the size of the data, so they count for the level that holds it. A column
// walk takes only one line in 8 or 16 from there, and finds it again in a cache.
static enum lc_level home_level(const struct lines lines[LC_LEVEL_COUNT]) {
  enum { MAX_USES_OF_A_LINE = 32 };
  enum lc_level level = LC_LEVEL_MEMORY;
  while (level != LC_LEVEL_L1 &&
         MAX_USES_OF_A_LINE * reads_of(&lines[level]) <= reads_of(&lines[LC_LEVEL_L2]))
    level--;
  return level;
}

struct lc_memory_cost lc_memory_cost_of(const struct lc_cpu *cpu,
                                        const struct lc_memory_demand *demand) {
  struct lc_memory_cost cost = {.cycles = NAN, .tlb_cycles = NAN, .peak_cycles = NAN};
  if (!lc_hierarchy_is_known(&cpu->hierarchy))
    return cost;
  struct lines lines[LC_LEVEL_COUNT] = {0};
  for (enum lc_level level = LC_LEVEL_MEMORY; level != LC_LEVEL_L1;
       level = level_before(cpu, level)) {
    lines[level] = lines_from(cpu, demand, level);
    cost.bytes[level] = (reads_of(&lines[level]) + lines[level].write_backs) * LC_LINE_BYTES;
  }
  struct times untranslated = times_of(cpu, demand, lines);
  struct times times = with_translation(cpu, demand, untranslated);
  cost.cycles = added_cycles(demand, &times, demand->chain_cycles);

  // The TLB has the same part in a chain's delay as in that of all loads.
  double chain_cycles = demand->chain_cycles;
  if (times.delay > 0)
    chain_cycles -=
        fmax(0, chain_cycles - demand->core_cycles) * (1 - untranslated.delay / times.delay);
  cost.tlb_cycles = fmax(0, cost.cycles - added_cycles(demand, &untranslated, chain_cycles));

  cost.bound = bound_of(demand, &times, &cost);
  if (cost.bound == LC_MEMORY_TLB)
    cost.level = home_level(lines);
  else
    cost.level =
        slowest_level(cpu, lines, fmax(times.stalls.cycles, chain_cycles) > times.transfers);
  const struct lc_level_figures *figures = &cpu->hierarchy.levels[cost.level];
  cost.peak_cycles = reads_of(&lines[cost.level]) * figures->line_cycles +
                     lines[cost.level].write_backs * figures->write_back_cycles;
  return cost;
}

double lc_read_bandwidth(const struct lc_cpu *cpu, enum lc_level level, double threads) {
  const struct lc_level_figures *figures = &cpu->hierarchy.levels[level];
  double sharers = sharers_of(&cpu->hierarchy, level, threads);
  double shared_cycles = sharers > 1 ? sharers * figures->shared_cycles : 0;
  return LC_LINE_BYTES / fmax(figures->line_cycles, shared_cycles);
}

double lc_mean_delay(const struct lc_cpu *cpu, const struct lc_reuses *reuses, double threads) {
  if (!lc_hierarchy_is_known(&cpu->hierarchy))
    return 0;
  double delay = 0;
  LC_EACH (reuse, *reuses) {
    double count = reuse->count * unforeseen_share(reuse);
    if (reuse->kind == LC_REUSE_PAGE)
      delay += count * lc_tlb_cost_at(&cpu->hierarchy.tlb, reuse->distance).latency;
    if (reuse->kind != LC_REUSE_LOAD)
      continue;
    for (enum lc_level level = LC_LEVEL_MEMORY; level != LC_LEVEL_L1;
         level = level_before(cpu, level))
      delay += count * share_from(cpu, level, reuse->distance, threads) * added_latency(cpu, level);
  }
  return delay;
}
