// The roofline (Williams, Waterman and Patterson) of one host. No loop can do more FLOP in a second
// than the cores' peak, nor more than a level's bandwidth times the FLOP that the loop does for
// each byte from that level.
//
// a[i] = b[i] + s * c[i] does 2 FLOP, and on large arrays of doubles it moves 32 bytes to and from
// memory, so its intensity is 1/16. If the threads can draw 40 GB/s, its ceiling is 2.5 GFLOP/s.
// Two threads that each take 6 cycles for an iteration at 3 GHz reach 2 GFLOP/s.
#include "base/text.h"
#include "report/steps.h"

#include <math.h>

// A loop that fetches a smaller share of the bytes that it accesses has its data in L1.
static const double min_fetched_share = 0.05;

// A model file inherits the figures that it does not give.
static bool has_built_in_memory(const struct lc_cpu *cpu) {
  struct lc_cpu *built_in = NULL;
  lc_error_destroy(lc_cpu_open(cpu->name, cpu->arch, &built_in));
  if (!built_in)
    return false;
  const struct lc_level_figures *own = &cpu->hierarchy.levels[LC_LEVEL_MEMORY];
  const struct lc_level_figures *base = &built_in->hierarchy.levels[LC_LEVEL_MEMORY];
  bool is_same = own->line_cycles == base->line_cycles && own->latency == base->latency;
  lc_cpu_close(built_in);
  return is_same;
}

static enum lc_ceiling_basis basis_of(const struct lc_cpu *cpu) {
  if (has_built_in_memory(cpu))
    return LC_CEILINGS_BUILT_IN;
  return lc_text_ends_with(cpu->title, ", calibrated") ? LC_CEILINGS_MEASURED
                                                       : LC_CEILINGS_FROM_FILE;
}

static double threads_per_host(const struct lc_report *report) {
  const struct lc_profile *profile = report->profile;
  double threads = ceil((double)report->balance.team_size / fmax(1, profile->host_count));
  return profile->machine.cores ? fmin(threads, profile->machine.cores) : threads;
}

static void set_ceilings(struct lc_roofline *roofline, const struct lc_cpu *cpu, double gigahertz) {
  double gigacycles = roofline->threads * gigahertz;
  roofline->basis = basis_of(cpu);
  if (cpu->peak_flop > 0)
    roofline->peak = cpu->peak_flop * gigacycles;
  // Lines pass through the nearer levels.
  double bytes = INFINITY;
  for (enum lc_level level = LC_LEVEL_L2; level < LC_LEVEL_COUNT; level++)
    if (lc_hierarchy_has(&cpu->hierarchy, level)) {
      bytes = fmin(bytes, lc_read_bandwidth(cpu, level, roofline->threads));
      roofline->bandwidths[level] = bytes * gigacycles;
    }
}

// A binary loop with no source has the mean over its paths.
static struct lc_iteration_work work_of(const struct lc_hot_loop *hot) {
  if (hot->source_loop && hot->source_loop->work)
    return *hot->source_loop->work;
  if (hot->source_loop || !hot->has_detail)
    return (struct lc_iteration_work){.flop = NAN};
  const struct lc_loop_detail *detail = hot->loops.items[0]->detail;
  struct lc_iteration_work work = {0};
  LC_EACH (path, detail->paths)
    lc_iteration_work_add(&work, &path->metrics,
                          isnan(path->weight) ? 1 / (double)detail->paths.count : path->weight);
  return work;
}

static struct lc_roofline_dot dot_of(const struct lc_roofline *roofline,
                                     const struct lc_hot_loop *hot,
                                     const struct lc_iteration_work *work, double gigahertz) {
  struct lc_roofline_dot dot = {hot, .level = LC_LEVEL_L1, .threads = roofline->threads};
  double bytes = work->bytes;
  if (lc_has_account(hot)) {
    const struct lc_memory_cost *transfers = &hot->account.transfers;
    dot.threads = fmin(hot->account.threads, roofline->threads);
    if (lc_wait_of(hot) == LC_PART_MEMORY ||
        transfers->bytes[transfers->level] >= min_fetched_share * work->bytes)
      dot.level = transfers->level;
    if (dot.level != LC_LEVEL_L1)
      bytes = transfers->bytes[dot.level];
  } else {
    dot.threads = fmin(hot->holder->thread_count, roofline->threads);
  }
  dot.intensity = work->flop / bytes;
  dot.rate = work->flop / (hot->profile.measured_cycles + hot->profile.callee_cycles) * gigahertz *
             dot.threads;
  dot.ceiling = fmin(roofline->peak * work->flop / work->flop_as_double,
                     roofline->bandwidths[dot.level] * dot.intensity);
  return dot;
}

static void add_loop(struct lc_report *report, const struct lc_hot_loop *hot, double gigahertz) {
  struct lc_roofline *roofline = &report->roofline;
  struct lc_iteration_work work = work_of(hot);
  struct lc_roofline_dot dot = dot_of(roofline, hot, &work, gigahertz);
  enum lc_omission omission = LC_OMITTED_NO_SPEED;
  if (isnan(work.flop)) {
    omission = LC_OMITTED_NOT_ANALYSED;
  } else if (!work.flop) {
    omission = LC_OMITTED_NO_FLOP;
  } else if (isnormal(dot.rate)) {
    LC_PUSH(&report->arena, &roofline->dots, dot);
    if (work.flop > work.flop_as_double)
      roofline->single_peak = 2 * roofline->peak;
    return;
  }
  roofline->omitted[omission].count++;
  roofline->omitted[omission].coverage += hot->profile.coverage;
}

void lc_report_add_roofline(struct lc_report *report) {
  struct lc_roofline *roofline = &report->roofline;
  *roofline =
      (struct lc_roofline){.threads = threads_per_host(report), .peak = NAN, .single_peak = NAN};
  for (enum lc_level level = 0; level < LC_LEVEL_COUNT; level++)
    roofline->bandwidths[level] = NAN;
  double gigahertz = report->profile->machine.hertz / 1e9;
  if (report->program && gigahertz > 0)
    set_ceilings(roofline, report->program->cpu, gigahertz);
  LC_EACH (hot, report->hot_loops)
    add_loop(report, hot, gigahertz);
}
