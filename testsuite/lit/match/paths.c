// Unrolled copies of one branch take the same side, so unrolling does not multiply paths. A body with
// very many paths is sampled.
//
// RUN: clang-19 -O2 -g -c %s -o %t.o
// RUN: loopcorr loops %t.o --cpu znver3 --json | jq -c '.loops[] | select(.roles == ["main"]) | [.function, .factor, .path_count, .cycles_range[0] < .cycles_range[1]]' | FileCheck %s

// CHECK: ["one_branch",4,2,true]
void one_branch(const int *key, volatile double *out, long n) {
#pragma unroll 4
  for (long i = 0; i < n; i++)
    if (key[i])
      out[i] /= 3;
}

#define STEP(bit)                                                                                  \
  if (key[i] >> (bit) & 1)                                                                         \
    out[bit] /= 3;
#define FOUR(bit) STEP(bit) STEP(bit + 1) STEP(bit + 2) STEP(bit + 3)

// CHECK: ["twenty_branches",1,null,true]
void twenty_branches(const int *key, volatile double *out, long n) {
  for (long i = 0; i < n; i++) {
    FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16)
  }
}
