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
#include <emmintrin.h>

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

// The first trial finds the caches cold. Of the others the median counts, as one may be
// interrupted.
static unsigned dispatch_cycles(void) {
  uint64_t trials[TRIALS];
  for (int at = 0; at < TRIALS; at++) {
    double cycle = lc_time_additions(ADDITION_HUNDREDS) / (100 * ADDITION_HUNDREDS);
    trials[at] = (uint64_t)llround(time_dispatch() / DISPATCH_HUNDREDS / cycle);
  }
  qsort(trials + 1, TRIALS - 1, sizeof *trials, lc_compare_uint64);
  return (unsigned)trials[TRIALS / 2];
}

// Stores that bypass the caches leave the lines in memory alone. The streams start at different
// places in their pages, as a program's do.
static double line_seconds(void) {
  enum { STREAMS = 4, LINES = 1033, PER_LINE = 64 / sizeof(__m128i) };
  static _Alignas(64) __m128i streams[STREAMS][LINES][PER_LINE];
  for (int stream = 0; stream < STREAMS; stream++)
    for (int line = 0; line < LINES; line++)
      for (int at = 0; at < PER_LINE; at++)
        _mm_stream_si128(&streams[stream][line][at], _mm_set1_epi32(line));
  _mm_mfence();
  uint64_t began = lc_event_now();
  for (int line = 0; line < LINES; line++)
    for (int stream = 0; stream < STREAMS; stream++)
      (void)*(volatile __m128i *)streams[stream][line];
  _mm_lfence();
  return seconds_since(began) / (STREAMS * LINES);
}

struct visit {
  uint32_t cpu;
  struct lc_core_reading reading;
};

static void read_core(void *context) {
  struct visit *visit = context;
  if (sched_getcpu() == (int)visit->cpu)
    visit->reading = (struct lc_core_reading){dispatch_cycles(), line_seconds()};
}
#endif

struct lc_core_reading lc_core_reading_on(uint32_t cpu) {
#ifdef __x86_64__
  struct visit visit = {.cpu = cpu};
  lc_run_on_cpu(cpu, read_core, &visit);
  return visit.reading;
#else
  (void)cpu;
  return (struct lc_core_reading){0};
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
