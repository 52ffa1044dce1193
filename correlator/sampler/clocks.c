// The two clocks of a CPU work like a vernier scale. At 400 samples a second, one ticks every 4.27
// ms and the other every 6.04 ms. Their ratio is the root of 2, which is far from any small
// fraction, so the gap between their ticks soon takes every length. About one sample in six is
// followed by another within 0.15 to 1 ms.
#include "sampler/clocks.h"

#include "sampler/host.h"
#include "sampler/replay/breakpoint.h"
#include "sampler/replay/emulator.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// A ring that has had no event for so many nanoseconds may go to another CPU.
enum { IDLE_RING_TIME = 20000000 };
enum { MAX_CHAIN_DEPTH = 32, UNWINDING_STACK_BYTES = 1024 };
#ifdef __x86_64__
static const uint64_t unwinding_registers = 1 << PERF_REG_X86_BP | 1 << PERF_REG_X86_SP;
#else
static const uint64_t unwinding_registers =
    1U << PERF_REG_ARM64_X29 | 1U << PERF_REG_ARM64_LR | 1U << PERF_REG_ARM64_SP;
#endif
static const double first_clock_share = 0.5858;

static struct perf_event_attr attributes_for(unsigned frequency, bool for_replays) {
  return (struct perf_event_attr){
      .size = sizeof(struct perf_event_attr),
      .type = PERF_TYPE_SOFTWARE,
      .config = PERF_COUNT_SW_CPU_CLOCK,
      .sample_period = (uint64_t)(1e9 / (first_clock_share * frequency)),
      .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
                     PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_USER,
      .sample_regs_user = for_replays ? lc_sampled_registers(LC_HOST_ARCH) : unwinding_registers,
      .sample_stack_user = for_replays ? LC_SAMPLED_STACK_BYTES : UNWINDING_STACK_BYTES,
      .sample_max_stack = MAX_CHAIN_DEPTH,
      .disabled = true,
      .enable_on_exec = true,
      .inherit = true,
      .exclude_hv = true,
      .exclude_callchain_kernel = true,
      .mmap = true,
      .mmap2 = true,
      .comm = true,
      .comm_exec = true,
      .task = true,
      .sample_id_all = true,
      .use_clockid = true,
      .clockid = CLOCK_MONOTONIC};
}

static const struct perf_event_attr fault_attributes = {
    .size = sizeof(struct perf_event_attr),
    .type = PERF_TYPE_SOFTWARE,
    .config = PERF_COUNT_SW_PAGE_FAULTS,
    .sample_period = LC_FAULTS_PER_RECORD,
    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU,
    .disabled = true,
    .enable_on_exec = true,
    .inherit = true,
    .exclude_kernel = true,
    .exclude_hv = true,
    .sample_id_all = true,
    .use_clockid = true,
    .clockid = CLOCK_MONOTONIC};

// Gives up the kernel's time, then call chains, if they are refused.
static int open_as_allowed(struct perf_event_attr *attributes, int pid, int cpu) {
  for (;;) {
    int event = lc_event_open(attributes, pid, cpu);
    if (event >= 0 || (errno != EACCES && errno != EPERM && errno != EOVERFLOW) ||
        !(attributes->sample_type & PERF_SAMPLE_CALLCHAIN))
      return event;
    if (attributes->exclude_kernel)
      attributes->sample_type &= ~(uint64_t)PERF_SAMPLE_CALLCHAIN;
    attributes->exclude_kernel = true;
  }
}

static struct lc_error *refusal(int reason) {
  long paranoia = lc_sysctl_number("perf_event_paranoid");
  if (reason == EMFILE)
    return lc_error_format(
        "cannot sample: it takes two open files for each CPU; raise `ulimit -n`");
  if (reason != EACCES && reason != EPERM)
    return lc_error_format("cannot sample: perf_event_open: %s; it needs a kernel with "
                           "CONFIG_PERF_EVENTS, and a sandbox that passes the call on",
                           strerror(reason));
  if (paranoia > 2)
    return lc_error_format("sampling is refused, as kernel.perf_event_paranoid is %ld; run `sudo "
                           "sysctl kernel.perf_event_paranoid=2`",
                           paranoia);
  return lc_error_format("sampling is refused, though kernel.perf_event_paranoid allows it; in a "
                         "container, allow perf_event_open (docker run --cap-add PERFMON)");
}

static struct lc_error *open_cpu(struct lc_clocks *clocks, int pid, int cpu, unsigned frequency) {
  int first = open_as_allowed(&clocks->attributes, pid, cpu);
  if (first < 0 && errno == ENODEV) // the CPU is offline
    return NULL;
  if (first < 0)
    return refusal(errno);
  struct perf_event_attr attributes = clocks->attributes;
  attributes.sample_period = (uint64_t)(1e9 / ((1 - first_clock_share) * frequency));
  attributes.mmap = attributes.mmap2 = attributes.task = false;
  attributes.comm = attributes.comm_exec = false;
  int second = lc_event_open(&attributes, pid, cpu);
  if (second < 0) {
    struct lc_error *error = refusal(errno);
    close(first);
    return error;
  }
  LC_PUSH(&clocks->arena, &clocks->cpus, {{.event = first}, second, -1, .cpu = cpu});
  return NULL;
}

static bool add_ring(struct lc_clocks *clocks, struct lc_cpu_clocks *cpu, size_t pages) {
  if (!lc_ring_map(&cpu->ring, pages))
    return false;
  if (ioctl(cpu->second_event, PERF_EVENT_IOC_SET_OUTPUT, cpu->ring.event) != 0 ||
      (cpu->fault_event >= 0 &&
       ioctl(cpu->fault_event, PERF_EVENT_IOC_SET_OUTPUT, cpu->ring.event) != 0)) {
    lc_ring_unmap(&cpu->ring);
    return false;
  }
  clocks->ring_count++;
  cpu->last_used = lc_event_now();
  return true;
}

static void remove_ring(struct lc_clocks *clocks, struct lc_cpu_clocks *cpu) {
  clocks->ring_count -= cpu->ring.header != NULL;
  lc_ring_unmap(&cpu->ring);
}

// The nanoseconds that the command has run on the CPU since the last call.
static uint64_t read_clock(struct lc_cpu_clocks *cpu) {
  uint64_t before = cpu->counted;
  if (read(cpu->ring.event, &cpu->counted, sizeof cpu->counted) < 0 || cpu->counted < before)
    return 0;
  return cpu->counted - before;
}

// Maps the rings that the plan has from the start, or none. If it has too few for the usual CPUs,
// the best guess is the recorder's own and the next.
static bool map_planned(struct lc_clocks *clocks, const cpu_set_t *usual) {
  const struct lc_ring_plan *plan = &clocks->plan;
  size_t own = (size_t)LC_MAX(sched_getcpu(), 0);
  bool fits = true;
  for (size_t at = 0; fits && at < clocks->cpus.count && clocks->ring_count < plan->rings; at++) {
    struct lc_cpu_clocks *cpu = &clocks->cpus.items[(own + at) % clocks->cpus.count];
    size_t pages = CPU_ISSET(cpu->cpu, usual) ? plan->pages : plan->other_pages;
    fits = !pages || add_ring(clocks, cpu, pages);
  }
  if (fits && clocks->ring_count)
    return true;
  LC_EACH (cpu, clocks->cpus)
    remove_ring(clocks, cpu);
  return false;
}

// Other processes of the user may hold more than their part, so a plan can fail.
static struct lc_error *map_rings(struct lc_clocks *clocks, int pid, size_t reserve,
                                  size_t recorders) {
  cpu_set_t usual;
  if (sched_getaffinity(pid, sizeof usual, &usual) != 0)
    memset(&usual, UINT8_MAX, sizeof usual);
  struct rlimit limit = {0};
  getrlimit(RLIMIT_MEMLOCK, &limit);
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  struct lc_ring_limits limits = {
      .cpus = clocks->cpus.count,
      .usual_cpus = LC_MIN((size_t)CPU_COUNT(&usual), clocks->cpus.count),
      .recorders = recorders,
      .pages_per_cpu = (size_t)lc_sysctl_number("perf_event_mlock_kb") * 1024 / page,
      .pages_per_process = limit.rlim_cur / page};
  for (size_t budget = lc_ring_budget(&limits); budget; budget /= 2) {
    clocks->plan = lc_ring_plan_for(&limits, budget - LC_MIN(reserve, budget / 2));
    if (map_planned(clocks, &usual))
      return NULL;
  }
  return lc_error_format("cannot lock memory for samples; raise `ulimit -l` or the sysctl "
                         "kernel.perf_event_mlock_kb");
}

static void allow_open_files(rlim_t more) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < 2 * more) {
    limit.rlim_cur = LC_MIN(limit.rlim_cur + more, limit.rlim_max);
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

struct lc_error *lc_clocks_init(struct lc_clocks *clocks, int pid, unsigned frequency,
                                bool for_replays, size_t recorders) {
  *clocks = (struct lc_clocks){.attributes = attributes_for(frequency, for_replays),
                               .seconds_per_sample = 1.0 / frequency};
  int cpus = (int)sysconf(_SC_NPROCESSORS_CONF);
  allow_open_files(3 * (rlim_t)cpus);
  for (int cpu = 0; cpu < cpus; cpu++)
    LC_TRY(open_cpu(clocks, pid, cpu, frequency));
  if (!clocks->cpus.count)
    return refusal(ENODEV);
  // These come last, as a run can do without them.
  LC_EACH (cpu, clocks->cpus)
    if (for_replays) {
      struct perf_event_attr attributes = fault_attributes;
      cpu->fault_event = lc_event_open(&attributes, pid, cpu->cpu);
      cpu->ring.faults = &fault_attributes;
    }
  return map_rings(clocks, pid, for_replays ? LC_BREAKPOINT_PAGES : 0, recorders);
}

void lc_clocks_deinit(struct lc_clocks *clocks) {
  LC_EACH (cpu, clocks->cpus) {
    close(cpu->second_event);
    if (cpu->fault_event >= 0)
      close(cpu->fault_event);
    lc_ring_deinit(&cpu->ring);
  }
  lc_arena_deinit(&clocks->arena);
  *clocks = (struct lc_clocks){0};
}

static int compare_times(const void *left, const void *right) {
  const struct lc_perf_event *a = left, *b = right;
  return LC_COMPARE(a->time, b->time);
}

// Later events stay in their rings: a mapping that they need may be in one that was already read.
struct lc_perf_events lc_clocks_drain(struct lc_clocks *clocks, struct lc_arena *arena) {
  struct lc_perf_events events = {0};
  uint64_t now = lc_event_now();
  LC_EACH (cpu, clocks->cpus)
    if (cpu->ring.header && lc_ring_filled(&cpu->ring)) {
      lc_ring_drain(&cpu->ring, &clocks->attributes, now, &events, arena);
      cpu->last_used = now;
    }
  LC_SORT(events, compare_times);
  return events;
}

static void remove_idlest_ring(struct lc_clocks *clocks) {
  struct lc_cpu_clocks *idlest = NULL;
  LC_EACH (cpu, clocks->cpus)
    if (cpu->ring.header && !lc_ring_filled(&cpu->ring) &&
        (!idlest || cpu->last_used < idlest->last_used))
      idlest = cpu;
  if (!idlest || lc_event_now() - idlest->last_used < IDLE_RING_TIME)
    return;
  read_clock(idlest);
  remove_ring(clocks, idlest);
}

// If all its rings are busy, a recorder goes beyond its plan: the allowance grows with the CPUs,
// and no other rank is using these.
bool lc_clocks_follow(struct lc_clocks *clocks) {
  bool has_missed = false;
  clocks->scanned_at = lc_event_now();
  LC_EACH (cpu, clocks->cpus) {
    uint64_t missed = cpu->ring.header ? 0 : read_clock(cpu);
    if (!missed)
      continue;
    if (clocks->ring_count >= clocks->plan.rings)
      remove_idlest_ring(clocks);
    for (size_t pages = clocks->plan.pages; pages && !add_ring(clocks, cpu, pages);)
      pages /= 2;
    clocks->unsampled_seconds += 1e-9 * (double)(missed + read_clock(cpu));
    has_missed = true;
  }
  return has_missed;
}
