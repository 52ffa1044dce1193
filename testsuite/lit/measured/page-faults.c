// A loop that first touches its pages spends most of its time in the kernel. That is no part of its
// speed, so its iterations are right or unknown, and never too few.
//
// RUN: rm -rf %t && mkdir %t && cd %t && clang-19 -O2 -g -fopenmp -fno-vectorize %s -o fresh
// RUN: loopcorr record -q --thorough -- ./fresh > truth
// RUN: loopcorr loops fresh --profile loopcorr.profile --cpu znver3 --json | %assert-json \
// RUN:   --argjson truth $(cat truth) 'any(.source_loops[]; .samples > 10 and .trip_count > 1e5 \
// RUN:   and (.iterations == null or .iterations > $truth / 2))'
#include "../record/Inputs/spin.h"

#include <stdio.h>
#include <sys/mman.h>

enum { COUNT = 1 << 21 };

int main(void) {
  long iterations = 0;
  FOR_MILLISECONDS(400) {
    double *data = mmap(NULL, COUNT * sizeof *data, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(data, COUNT * sizeof *data, MADV_NOHUGEPAGE);
#pragma omp parallel for num_threads(1) schedule(static)
    for (long at = 0; at < COUNT; at++)
      data[at] = 1 / (double)(at + 1);
    munmap(data, COUNT * sizeof *data);
    iterations += COUNT;
  }
  printf("%ld\n", iterations);
  return 0;
}
