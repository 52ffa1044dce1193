// A header that is gone leaves a loop's types unknown. Lanes then pass for iterations, so the factor
// of a loop over pairs must not be given with confidence.
// RUN: rm -rf %t && mkdir %t && echo '#define REAL float' > %t/real.h
// RUN: g++ -O3 -g -march=haswell -DHEADER='"%t/real.h"' -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 --json | jq -c '.loops[] | [.vector_width, .confidence]' \
// RUN:   | FileCheck %s
// CHECK: [{{[48]}},"medium"]
#ifdef HEADER
#include HEADER
#elif defined(__clang_analyzer__)
#define REAL float
#endif

struct Pair {
  REAL x, y;
};

void advance(Pair *__restrict to, const REAL *by, long count) {
  for (long at = 0; at < count; at++) {
    REAL x = by[2 * at], y = by[2 * at + 1];
    to[at] = {to[at].x + x, to[at].y + y};
  }
}
