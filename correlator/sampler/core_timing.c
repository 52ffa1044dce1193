#include "sampler/core_timing.h"

#include "sampler/ring.h"

#include <math.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

void lc_run_on_cpu(uint32_t cpu, void (*read)(void *context), void *context) {
  cpu_set_t usual, one;
  CPU_ZERO(&one);
  CPU_SET(cpu, &one);
  bool has_moved = sched_getcpu() != (int)cpu && sched_getaffinity(0, sizeof usual, &usual) == 0 &&
                   sched_setaffinity(0, sizeof one, &one) == 0;
  read(context);
  if (has_moved)
    sched_setaffinity(0, sizeof usual, &usual);
}

static double seconds_since(uint64_t began) {
  return 1e-9 * fmax((double)(lc_event_now() - began), 1);
}

// They add a register, because some cores fold the additions of a constant.
double lc_time_additions(int hundreds) {
  uint64_t sum = 1, began = lc_event_now();
#pragma GCC unroll 1
  for (int at = 0; at < hundreds; at++)
#ifdef __x86_64__
    __asm__ volatile(".rept 100\nadd %0, %0\n.endr" : "+r"(sum));
#else
    __asm__ volatile(".rept 100\nadd %0, %0, %0\n.endr" : "+r"(sum));
#endif
  return seconds_since(began);
}

#ifdef __x86_64__
// Each of the two timings takes about 2 microseconds.
enum { ADDITION_HUNDREDS = 60, DISPATCH_HUNDREDS = 360, TRIALS = 4 };

// Work for two kinds of port and for none, so that only dispatch limits it.
static double time_dispatch(void) {
  long left = DISPATCH_HUNDREDS / 2;
  uint64_t began = lc_event_now();
  __asm__ volatile(".p2align 6\n1:\n.rept 50\n"
                   "lea 1(%1), %%eax\nxorps %%xmm0, %%xmm0\nlea 2(%1), %%edx\nmov (%1), %%ecx\n"
                   ".endr\ndec %0\njnz 1b"
                   : "+r"(left)
                   : "r"(&began), "m"(began)
                   : "rax", "rcx", "rdx", "xmm0");
  return seconds_since(began);
}

struct dispatch_reading {
  uint32_t cpu;
  unsigned cycles;
};

// The first trial finds the caches cold. Of the others the median counts, as one may be
// interrupted.
static void read_dispatch_cycles(void *context) {
  struct dispatch_reading *reading = context;
  if (sched_getcpu() != (int)reading->cpu)
    return;
  uint64_t trials[TRIALS];
  for (int at = 0; at < TRIALS; at++) {
    double cycle = lc_time_additions(ADDITION_HUNDREDS) / (100 * ADDITION_HUNDREDS);
    trials[at] = (uint64_t)llround(time_dispatch() / DISPATCH_HUNDREDS / cycle);
  }
  qsort(trials + 1, TRIALS - 1, sizeof *trials, lc_compare_uint64);
  reading->cycles = (unsigned)trials[TRIALS / 2];
}
#endif

unsigned lc_dispatch_cycles_on(uint32_t cpu) {
#ifdef __x86_64__
  struct dispatch_reading reading = {cpu, 0};
  lc_run_on_cpu(cpu, read_dispatch_cycles, &reading);
  return reading.cycles;
#else
  (void)cpu;
  return 0;
#endif
}

double lc_page_fault_seconds(void) {
  enum { PAGES = 32 };
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  volatile char *data =
      mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED)
    return NAN;
  uint64_t began = lc_event_now();
  for (size_t at = 0; at < PAGES; at++)
    data[at * page] = 1;
  double seconds = seconds_since(began) / PAGES;
  munmap((void *)data, PAGES * page);
  return seconds;
}
