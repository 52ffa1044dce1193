// A saved baseline gives the verdict, the ratio and the doubt that its binary gives.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{cc} = -g -shared -fPIC -fno-semantic-interposition %s -lm -o
// RUN: clang-19 -O2 %{cc} base.so && clang-19 -O2 -DCHANGED %{cc} new.so && gcc -O3 %{cc} gcc.so
// DEFINE: %{answers} = jq -c '.loops | map([.source, .verdict, .doubt, (.ratio // 0 | . * 100 | round)]) | sort[]'
// DEFINE: %{agree} = bash -ec 'loopcorr loops $0 --cpu znver3 "${@:2}" --json > saved.json; \
// DEFINE:   loopcorr diff $0 "$@" --cpu znver3 --json > binary.out; \
// DEFINE:   loopcorr diff saved.json "$@" --json > saved.out'
// DEFINE: %{compare} = %{answers} binary.out > expected && test -s expected && %{answers} saved.out | diff expected -
//
// RUN: %{agree} base.so gcc.so && %{compare}
// RUN: %{agree} gcc.so new.so --trip-count 13 && %{compare}
// RUN: %{agree} new.so base.so && %{compare}
// RUN: %{agree} base.so new.so && %{compare}
// RUN: %validate loops < saved.json
// RUN: jq -r -f %S/Inputs/verdicts.jq saved.out | sort | FileCheck %s

// At another trip count than it was saved for, the same build is still no slower or faster.
// RUN: loopcorr diff saved.json base.so --trip-count 13 --json \
// RUN:   | %assert-json '[.loops[].verdict] - ["unknown"] | unique == ["same"]'

// Nor is it with other figures for the CPU.
// RUN: printf 'format: 1\nbase: znver3\ninstructions: [{mnemonics: mulsd mulpd, throughput: 9}]' > cpu.yaml
// RUN: loopcorr diff saved.json base.so --cpu cpu.yaml --json | %assert-json '[.loops[] \
// RUN:   | select(.verdict != "same") | .doubt | test("other figures for this CPU")] | unique == [true]'

#include <math.h>

#ifdef CHANGED
#define WEIGHT(x) (1 / (1 / ((x) + 3) + 2) / ((x) + 5))
#define INLINING __attribute__((noinline))
#else
#define WEIGHT(x) ((x) / 2 + 1)
#define INLINING
#endif

__attribute__((noinline)) static double weight(double x) {
  return WEIGHT(x);
}

__attribute__((noinline)) static double twice(double x) {
  return 2 * weight(x);
}

INLINING static double half(double x) {
  return x / 2;
}

// CHECK: branchy:[[#@LINE+2]] unknown {{.*}}by the way that the branch
void branchy(double *restrict out, const double *restrict in, int n) {
  for (int i = 0; i < n; i++)
    if (in[i] > 0)
      out[i] = weight(in[i]);
}

// CHECK: direct:[[#@LINE+2]] slower [division
void direct(double *restrict out, const double *restrict in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = weight(in[i]);
}

// CHECK: nested:[[#@LINE+2]] slower [division
void nested(double *restrict out, const double *restrict in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = twice(in[i]);
}

// CHECK: outlined:[[#@LINE+2]] slower [call-in-loop]
void outlined(double *restrict out, const double *restrict in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = half(in[i]);
}

// CHECK: rows:[[#@LINE+3]] slower
// CHECK: rows:[[#@LINE+3]] slower
void rows(double (*restrict out)[4], const double (*restrict in)[4], int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 4; j++)
      out[i][j] = WEIGHT(in[i][j]);
}

// CHECK: waves:[[#@LINE+2]] same
void waves(double *restrict out, const double *restrict in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = sin(in[i]) + sqrt(in[i]);
}
