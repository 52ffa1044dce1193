// Loops to invent profiles for. They never run.

__attribute__((noinline)) double dot(const double *a, const double *b, long count) {
  double sum = 0;
#pragma clang loop vectorize_width(4) interleave_count(4)
  for (long at = 0; at < count; at++)
    sum += a[at] * b[at];
  return sum;
}

__attribute__((noinline)) void scale(double *restrict a, const double *restrict b, long count) {
#pragma clang loop vectorize(disable) unroll(disable)
  for (long at = 0; at < count; at++)
    a[at] = 3 * b[at] + a[at];
}

__attribute__((noinline)) long chase(const long *next, long count) {
  long place = 0;
#pragma clang loop unroll(disable)
  for (long at = 0; at < count; at++)
    place = next[place];
  return place;
}

int main(void) {
  return 0;
}
