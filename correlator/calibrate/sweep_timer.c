// A sweep first runs until the caches hold what they would after a long run, and is then timed for
// some milliseconds. Other programs share L3 and memory, so its shortest time is no more typical
// than its longest. The result is the median over rounds that span the whole measurement.
//
// Sweeps over more than the caches hold are timed on a part of their data. Each goes on where the
// one before stopped. If all started alike, they would share a part that is little larger than L3.
//
// The data comes from malloc, and so has the pages that a program's arrays have. A page lies in the
// memory nearest to the thread that wrote it first. So the time is divided into a few periods, in
// each of which first all CPUs and then one get new pages for their sweeps.
#include "calibrate/sweep_timer.h"

#include "base/parallel.h"
#include "process/clock.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { LINE_BYTES = 64, PAGE_BYTES = 4096, WARMING_PASSES = 3 };
enum { STREAM_LINES = 1 << 19, RANDOM_LINES = 1 << 17 };
enum { PERIODS = 5 };
static const double ALL_CPUS_SHARE = 0.06; // of the time

// A sweep under way. It goes on where it stopped, so that it meets the lines that it met longest
// ago.
struct cursor {
  struct lc_memory_sweep *sweep;
  char *data;
  size_t iteration; // of streams
  struct lc_random_walk walk;
  LC_ARRAY(double) cycles; // of each round
};

static struct cursor cursor_at(struct lc_memory_sweep *sweep, char *data) {
  return (struct cursor){
      sweep, data, .walk = {data, .mask = sweep->lines - 1, .spacing = sweep->spacing, .step = 1}};
}

// Some cores skip the write-back of zeros.
static void fill(char *data, size_t bytes) {
  for (uint64_t *word = (uint64_t *)data; word < (uint64_t *)(data + bytes); word++)
    *word = LC_SWEEP_WORD;
}

static size_t stream_bytes(const struct lc_memory_sweep *sweep) {
  return sweep->lines * sweep->spacing / sweep->streams / PAGE_BYTES * PAGE_BYTES;
}

// Of each stream, in one iteration of the probe.
static size_t step_bytes(const struct lc_memory_sweep *sweep) {
  return (size_t)sweep->probe->operations / sweep->streams * sweep->spacing;
}

static size_t iterations_per_pass(const struct lc_memory_sweep *sweep) {
  return stream_bytes(sweep) / step_bytes(sweep);
}

static size_t run_streams(struct cursor *cursor, size_t lines) {
  const struct lc_memory_sweep *sweep = cursor->sweep;
  size_t operations = sweep->probe->operations, step = step_bytes(sweep);
  size_t argument = sweep->streams > 1 ? stream_bytes(sweep) + LC_SWEEP_SKEW : sweep->spacing;
  size_t per_pass = iterations_per_pass(sweep);
  for (size_t left = lines / operations, count; left; left -= count) {
    count = LC_MIN(left, per_pass - cursor->iteration);
    sweep->probe->code((long)count, cursor->data + cursor->iteration * step, (long)argument);
    cursor->iteration += count;
    if (cursor->iteration == per_pass)
      cursor->iteration = 0;
  }
  return lines / operations * operations;
}

static size_t run_random(struct cursor *cursor, const struct lc_probe *probe, size_t lines) {
  probe->code((long)(lines / probe->operations), (char *)&cursor->walk, 0);
  return lines;
}

// The latest sweeps that the caches could not hold; NULL before the first.
struct latest {
  const struct cursor *streams, *random;
};

static void take_over(struct cursor *cursor, struct latest *latest) {
  const struct cursor **last = cursor->sweep->streams ? &latest->streams : &latest->random;
  if (*last && cursor->sweep->streams) {
    cursor->iteration = (*last)->iteration * iterations_per_pass(cursor->sweep) /
                        iterations_per_pass((*last)->sweep);
  } else if (*last) {
    cursor->walk.index = (*last)->walk.index;
    cursor->walk.step = (*last)->walk.step;
  }
  *last = cursor;
}

static double cycles_of(struct cursor *cursor, struct latest *latest,
                        const struct lc_host_caches *host) {
  const struct lc_memory_sweep *sweep = cursor->sweep;
  size_t warming = WARMING_PASSES * sweep->lines, lines = LC_MAX(sweep->lines, STREAM_LINES);
  size_t cached = (host->bytes[LC_LEVEL_L2] + host->bytes[LC_LEVEL_L3]) / LINE_BYTES;
  // If the caches cannot hold the lines, it is enough to drive out those of the last sweep.
  if (sweep->lines > 2 * cached) {
    warming = cached;
    lines = STREAM_LINES;
    take_over(cursor, latest);
  }
  if (sweep->streams)
    run_streams(cursor, warming);
  else if (sweep->probe == lc_probe_named("random_chase")) // which would take too long
    run_random(cursor, lc_probe_named("random_walk"), warming);
  else
    run_random(cursor, sweep->probe, warming);
  double start = lc_seconds_now();
  lines =
      sweep->streams ? run_streams(cursor, lines) : run_random(cursor, sweep->probe, RANDOM_LINES);
  double seconds = lc_seconds_now() - start;
  return seconds / (double)lines / lc_cycle_seconds();
}

struct team {
  struct lc_memory_sweep share; // of each worker
  char *data;
  double seconds;
  atomic_uint unready;     // workers that have not written their data yet
  double *lines_per_cycle; // of each worker
};

// A worker is timed once all draw on the memory. It does not wait for ever, since the system may
// have refused a thread.
static void draw(void *context, size_t item, unsigned worker) {
  struct team *team = context;
  size_t bytes = team->share.lines * LINE_BYTES, lines = 0;
  struct cursor cursor = cursor_at(&team->share, team->data + item * bytes);
  fill(cursor.data, bytes);
  team->unready--;
  for (double end = lc_seconds_now() + team->seconds; team->unready && lc_seconds_now() < end;)
    run_streams(&cursor, STREAM_LINES);
  double start = lc_seconds_now(), seconds;
  do
    lines += run_streams(&cursor, STREAM_LINES);
  while ((seconds = lc_seconds_now() - start) < team->seconds);
  team->lines_per_cycle[worker] = (double)lines / seconds * lc_cycle_seconds();
}

static double cycles_on_all_cpus(const struct lc_memory_sweep *sweep, char *data, unsigned cpus,
                                 double seconds) {
  if (lc_parallel_workers() < cpus)
    return NAN;
  LC_SCRATCH(scratch);
  struct team team = {*sweep, data, seconds, cpus, LC_NEW(&scratch, double, cpus)};
  team.share.lines /= cpus;
  madvise(data, sweep->lines * LINE_BYTES, MADV_DONTNEED);
  lc_parallel_for(cpus, cpus, draw, &team);
  double lines_per_cycle = 0;
  for (unsigned worker = 0; worker < cpus; worker++)
    lines_per_cycle += team.lines_per_cycle[worker];
  return 1 / lines_per_cycle;
}

static int compare_cycles(const void *a, const void *b) {
  return LC_COMPARE(*(const double *)a, *(const double *)b);
}

void lc_sweeps_take(struct lc_sweeps *sweeps, const struct lc_host_caches *host, double seconds,
                    lc_probe_timer_progress *progress, void *context) {
  if (!sweeps->count)
    return;
  double start = lc_seconds_now(), period = seconds / PERIODS;
  size_t bytes = host->bytes[LC_LEVEL_MEMORY] / 32 * 33;
  char *data = aligned_alloc(host->page_bytes, bytes);
  if (!data)
    return;
  sweeps->page_bytes = lc_host_page_bytes(bytes);

  LC_SCRATCH(scratch);
  LC_ARRAY(struct cursor) cursors = {0};
  LC_EACH (sweep, *sweeps)
    LC_PUSH(&scratch, &cursors, cursor_at(sweep, data));
  struct latest latest = {0};
  double elapsed;
  int periods = 0;
  do {
    LC_EACH (cursor, cursors)
      if (cursor->sweep->on_all_cpus)
        LC_PUSH(&scratch, &cursor->cycles,
                cycles_on_all_cpus(cursor->sweep, data, host->shared_by[LC_LEVEL_MEMORY],
                                   ALL_CPUS_SHARE * period));
    madvise(data, bytes, MADV_DONTNEED);
    fill(data, bytes);
    periods++;
    do {
      LC_EACH (cursor, cursors)
        if (!cursor->sweep->on_all_cpus)
          LC_PUSH(&scratch, &cursor->cycles, cycles_of(cursor, &latest, host));
      elapsed = lc_seconds_now() - start;
      progress(fmin(elapsed / seconds, 1), context);
    } while (elapsed < periods * period);
  } while (periods < PERIODS && elapsed < seconds);

  LC_EACH (cursor, cursors) {
    LC_SORT(cursor->cycles, compare_cycles);
    cursor->sweep->cycles = cursor->cycles.items[cursor->cycles.count / 2];
  }
  free(data);
}
