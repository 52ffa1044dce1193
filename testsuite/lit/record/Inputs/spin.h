// SPIN(NAME) defines a function whose own loop runs for so many milliseconds of its thread's time.
#pragma once

#include <time.h>

static inline double thread_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

#define FOR_MILLISECONDS(time)                                                                     \
  for (double end = thread_milliseconds() + (time); thread_milliseconds() < end;)

#define SPIN(name)                                                                                 \
  __attribute__((noinline)) void name(double time) {                                               \
    FOR_MILLISECONDS(time)                                                                         \
    for (volatile int pass = 0; pass < 200000; pass++) {                                           \
    }                                                                                              \
  }
