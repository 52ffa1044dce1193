// timer LIBRARY KERNEL... prints each kernel's hot loop and its cycles per iteration, on x86-64.
//
// Single-stepping at two trip counts shows which instructions repeat, and how often. Cycles are the
// slope of time over trip count, in units of a dependent add, so neither counters nor the clock
// rate are needed. Each time is the least of many short ones, which finds the moments when the
// core is not shared. A loop is left out unless two slopes agree.
#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <ucontext.h>
#include <x86intrin.h>

enum { STEP_BYTES = 2048, SIZES = 3, ROUNDS = 1000, CALLS = 16, CODE_BYTES = 1 << 14 };
enum { TRAP_FLAG = 0x100, FLUSH_DENORMALS = 0x8040, ARRAY_BYTES = (1 << 16) + 1344 };

typedef double kernel_function(long, long, long, void *, void *, void *, const long *);

struct kernel {
  kernel_function *run;
  long step; // elements
  double seconds[SIZES];
};

static alignas(4096) char arrays[3][ARRAY_BYTES];
static long indices[SIZES * STEP_BYTES];
static uintptr_t traced_code;
static int executions[CODE_BYTES], weight;

static void call(const struct kernel *kernel, int size) {
  kernel->run(kernel->step * (size + 1), 1, 1, arrays[0], arrays[1], arrays[2], indices);
}

static void count_step(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)info;
  uintptr_t offset = ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] - traced_code;
  if (offset < CODE_BYTES)
    executions[offset] += weight;
}

static void trace(const struct kernel *kernel, int size, int sign) {
  traced_code = (uintptr_t)kernel->run;
  weight = sign;
  __writeeflags(__readeflags() | TRAP_FLAG);
  call(kernel, size);
  __writeeflags(__readeflags() & ~TRAP_FLAG);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void time_once(struct kernel *kernel) {
  for (int array = 0; array < 3; array++)
    memset(arrays[array], 0x3f, SIZES * STEP_BYTES);
  for (int size = 0; size < SIZES; size++)
    for (int attempt = 0; attempt < 2; attempt++) {
      double start = now();
      for (int repeat = 0; repeat < CALLS; repeat++)
        call(kernel, size);
      double seconds = (now() - start) / CALLS;
      if (kernel->seconds[size] == 0 || seconds < kernel->seconds[size])
        kernel->seconds[size] = seconds;
    }
}

static double time_cycle(void) {
  long sum = 1;
  double start = now();
  for (int repeat = 0; repeat < 1000; repeat++)
    __asm__ volatile(".rept 50; add %0, %0; .endr" : "+r"(sum));
  return (now() - start) / (1000 * 50);
}

// Prints the addresses of the loop's first and last instructions, as in the library's file.
static void report(const char *name, const struct kernel *kernel, double cycle) {
  memset(executions, 0, sizeof executions);
  trace(kernel, 1, 1);
  trace(kernel, 0, -1);
  int first = -1, last = -1;
  for (int at = 0; at < CODE_BYTES; at++)
    if (executions[at]) {
      first = first < 0 ? at : first;
      last = at;
      if (executions[at] != executions[first])
        return;
    }
  double early = kernel->seconds[1] - kernel->seconds[0];
  double late = kernel->seconds[2] - kernel->seconds[1];
  Dl_info library;
  if (first < 0 || fabs(early / late - 1) > 0.04 || !dladdr((void *)kernel->run, &library))
    return;
  uintptr_t address = traced_code - (uintptr_t)library.dli_fbase;
  printf("%s %#lx %#lx %.2f\n", name, address + first, address + last,
         (early + late) / 2 / cycle / executions[first]);
}

static void *find(void *library, const char *prefix, const char *name) {
  char symbol[256];
  snprintf(symbol, sizeof symbol, "%s_%s", prefix, name);
  void *address = library ? dlsym(library, symbol) : NULL;
  if (!address) {
    fprintf(stderr, "timer: %s\n", dlerror());
    exit(2);
  }
  return address;
}

int main(int argc, char **argv) {
  void *library = dlopen(argv[1], RTLD_NOW);
  struct kernel *kernels = calloc(argc, sizeof *kernels);
  for (int at = 2; at < argc; at++)
    kernels[at] = (struct kernel){.run = (kernel_function *)find(library, "k", argv[at]),
                                  .step = STEP_BYTES / *(long *)find(library, "size", argv[at])};
  for (size_t at = 0; at < sizeof indices / sizeof *indices; at++)
    indices[at] = (long)(at * 97 % 256);
  _mm_setcsr(_mm_getcsr() | FLUSH_DENORMALS);
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = count_step, .sa_flags = SA_SIGINFO}, NULL);

  double cycle = INFINITY;
  for (int round = 0; round < ROUNDS; round++) {
    cycle = fmin(cycle, time_cycle());
    for (int at = 2; at < argc; at++)
      time_once(&kernels[at]);
  }
  for (int at = 2; at < argc; at++)
    report(argv[at], &kernels[at], cycle);
  free(kernels);
}
