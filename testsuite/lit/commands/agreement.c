// A source loop has the same cycles in every command. A diff differs only by its two named options:
// it counts the code of callees, and leaves out where the loop lies.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang-19 -O2 -g -march=x86-64-v3 -falign-loops=64 -fplugin=%plugin %s -lm -o program
// DEFINE: %{cycles} = jq -S 'map(select(.function != "main") | {"\(.function):\(.source.line)": .cycles}) | add'
// DEFINE: %{listed} = jq '.source_loops | map(.cycles = .cycles_per_source_iteration)' | %{cycles}
// DEFINE: %{compared} = jq '.loops | map(.cycles = .base.compared_cycles)' | %{cycles}
// DEFINE: %{options} = --cpu skylake-avx512 --json --trip-count 27
//
// RUN: loopcorr loops program %{options} | tee saved.json | %{listed} > expected
// RUN: %assert-json 'length == 6 and all(. > 0)' expected
// RUN: for name in roots products rows clamp four; do loopcorr explain program:$name %{options}; done \
// RUN:   | jq -s '{source_loops: map(.source_loops[])}' | %{listed} | diff expected -
// RUN: loopcorr diff program program %{options} | %{compared} | diff expected -
// RUN: loopcorr diff saved.json program %{options} | %{compared} | diff expected -

// The path that only a negative root or a NaN takes is no part of the mean.
// RUN: %assert-json '[.loops[] | select(.function == "roots" or .function == "products") \
// RUN:   | .cycles == .cycles_range[1] and .path_count > 1 and .unmodelled == []] | unique == [true]' saved.json

// With a profile, too.
// RUN: cp %S/../released/Inputs/0.1.0/kernels* .
// DEFINE: %{profiled} = --cpu skylake-avx512 --json --profile kernels.profile
// RUN: loopcorr loops kernels %{profiled} | tee saved.json | %{listed} > all
// RUN: jq 'with_entries(select(.key | test("scale|roots")))' all > expected
// RUN: %assert-json 'length == 2' expected
// RUN: loopcorr report --module kernels %{profiled} | %{listed} > report
// RUN: loopcorr diff kernels kernels %{profiled} | %{compared} > binary
// RUN: loopcorr diff saved.json kernels %{profiled} | %{compared} > saved
// RUN: %assert-json -s '.[0] as $expected | map(. * $expected == .) | all' expected report binary saved

#include <complex.h>
#include <math.h>

void roots(double *restrict a, const double *restrict b, long n) {
  for (long i = 0; i < n; i++)
    a[i] = sqrt(b[i]);
}

void products(double complex *restrict a, const double complex *restrict b, long n) {
  for (long i = 0; i < n; i++)
    a[i] *= b[i];
}

void rows(float *restrict a, const float *restrict b, long height, long width) {
  for (long row = 0; row < height; row++)
    for (long column = 0; column < width; column++)
      a[row * width + column] += b[column];
}

void clamp(int *restrict a, const int *restrict b, long n) {
  for (long i = 0; i < n; i++)
    if (b[i] > 0)
      a[i] /= b[i];
}

void four(double *restrict a, const double *restrict b) {
  for (int i = 0; i < 4; i++)
    a[i] /= b[i];
}

int main(void) {
  return 0;
}
