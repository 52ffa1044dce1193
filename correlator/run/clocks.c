#include "run/clocks.h"

#include "run/replay/emulator.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// An unprivileged user may lock 512 KiB for each CPU, and each process 8 MiB beyond that.
enum { MOST_RING_PAGES = 128, LEAST_RING_PAGES = 4, PAGES_FOR_ALL_RINGS = 1024 };
enum { LONGEST_CHAIN = 32, UNWINDING_STACK_BYTES = 1024 };
#ifdef __x86_64__
static const uint64_t unwinding_registers = 1 << PERF_REG_X86_BP | 1 << PERF_REG_X86_SP;
#else
static const uint64_t unwinding_registers =
    1U << PERF_REG_ARM64_X29 | 1U << PERF_REG_ARM64_LR | 1U << PERF_REG_ARM64_SP;
#endif
static const double first_clock_share = 0.5453;

static struct perf_event_attr attributes_for(unsigned frequency, bool for_replays) {
  return (struct perf_event_attr){
      .size = sizeof(struct perf_event_attr),
      .type = PERF_TYPE_SOFTWARE,
      .config = PERF_COUNT_SW_CPU_CLOCK,
      .sample_period = (uint64_t)(1e9 / (first_clock_share * frequency)),
      .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
                     PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_USER,
      .sample_regs_user = for_replays ? lc_sampled_registers : unwinding_registers,
      .sample_stack_user = for_replays ? LC_SAMPLED_STACK_BYTES : UNWINDING_STACK_BYTES,
      .sample_max_stack = LONGEST_CHAIN,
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
  char setting[16] = "";
  FILE *file = fopen("/proc/sys/kernel/perf_event_paranoid", "re");
  if (file) {
    setting[fread(setting, 1, sizeof setting - 1, file)] = 0;
    fclose(file);
  }
  long paranoia = strtol(setting, NULL, 10);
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

static struct lc_error *add_ring(struct lc_clocks *clocks, int event, size_t *pages) {
  LC_PUSH(&clocks->arena, &clocks->rings, {0});
  for (; !lc_ring_init(&LC_LAST(clocks->rings), event, *pages); *pages /= 2)
    if (*pages <= LEAST_RING_PAGES)
      return lc_error_format("cannot lock memory for samples; raise `ulimit -l` or the sysctl "
                             "kernel.perf_event_mlock_kb");
  return NULL;
}

static struct lc_error *add_second_clock(struct lc_clocks *clocks, int pid, int cpu,
                                         unsigned frequency) {
  struct perf_event_attr second = clocks->attributes;
  second.sample_period = (uint64_t)(1e9 / ((1 - first_clock_share) * frequency));
  second.mmap = second.mmap2 = second.comm = second.comm_exec = second.task = false;
  int event = lc_event_open(&second, pid, cpu);
  if (event >= 0)
    LC_PUSH(&clocks->arena, &clocks->second_events, event);
  return event < 0 || ioctl(event, PERF_EVENT_IOC_SET_OUTPUT, LC_LAST(clocks->rings).event) != 0
             ? refusal(errno)
             : NULL;
}

static void allow_open_files(rlim_t more) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < 2 * more) {
    limit.rlim_cur = LC_MIN(limit.rlim_cur + more, limit.rlim_max);
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

struct lc_error *lc_clocks_init(struct lc_clocks *clocks, int pid, unsigned frequency,
                                bool for_replays) {
  *clocks = (struct lc_clocks){.attributes = attributes_for(frequency, for_replays),
                               .seconds_per_sample = 1.0 / frequency};
  size_t cpus = (size_t)sysconf(_SC_NPROCESSORS_CONF), pages = MOST_RING_PAGES;
  size_t least_pages = LEAST_RING_PAGES;
  // A rank that is bound to a core may still leave it, but a node cannot spare it large rings
  // there.
  cpu_set_t usual;
  bool is_bound = sched_getaffinity(pid, sizeof usual, &usual) == 0;
  while (pages > LEAST_RING_PAGES &&
         pages * (is_bound ? (size_t)CPU_COUNT(&usual) : cpus) > PAGES_FOR_ALL_RINGS)
    pages /= 2;
  allow_open_files(2 * cpus);
  for (int cpu = 0; cpu < (int)cpus; cpu++) {
    int event = open_as_allowed(&clocks->attributes, pid, cpu);
    if (event < 0 && errno == ENODEV) // it is offline
      continue;
    if (event < 0)
      return refusal(errno);
    LC_TRY(add_ring(clocks, event, is_bound && !CPU_ISSET(cpu, &usual) ? &least_pages : &pages));
    LC_TRY(add_second_clock(clocks, pid, cpu, frequency));
  }
  return clocks->rings.count ? NULL : refusal(ENODEV);
}

void lc_clocks_deinit(struct lc_clocks *clocks) {
  LC_EACH (event, clocks->second_events)
    close(*event);
  LC_EACH (ring, clocks->rings)
    lc_ring_deinit(ring);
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
  LC_EACH (ring, clocks->rings)
    lc_ring_drain(ring, &clocks->attributes, now, &events, arena);
  LC_SORT(events, compare_times);
  return events;
}
