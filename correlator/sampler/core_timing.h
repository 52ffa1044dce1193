// Short timings of the host, most of them on the core that the program runs on.
#pragma once

#include <stdint.h>

// Runs `read` on that CPU, or where the caller is if it may not run there.
void lc_run_on_cpu(uint32_t cpu, void (*read)(void *context), void *context);

// Of so many hundreds of additions in a chain, each of which takes one cycle.
double lc_time_additions(int hundreds);

struct lc_core_reading {
  // That it takes to dispatch 100 instructions which wait for nothing. That is 100 over its
  // dispatch width, and up to twice as many while another hardware thread shares its core.
  unsigned dispatch_cycles;
  double line_seconds; // that it takes to read a line from memory, in one of several streams
};

// Zeros if the caller may not run there, and on AArch64.
struct lc_core_reading lc_core_reading_on(uint32_t cpu);

// What the first store to a page of anonymous memory takes; NaN if none can be mapped.
double lc_page_fault_seconds(void);
