// Loops whose shape makes the factor or the roles hard to see.
#include "kernel.h"
struct point {
  float x, y, z;
};
struct pair {
  double re, im;
};
float table[4096], other[4096];
#define EACH(i, n) for (long i = 0; i < (n); i++)

KERNEL(complex_mul, struct pair) {
  for (long i = 0; i < n; i++) { /* LOOP */
    double re = b[i].re * c[i].re - b[i].im * c[i].im;
    double im = b[i].re * c[i].im + b[i].im * c[i].re;
    a[i].re = re;
    a[i].im = im;
  }
  return 0;
}
KERNEL(points, struct point) {
  float sum = 0;
  for (int i = 0; i < n; i++) /* LOOP */
    sum += a[i].x * a[i].x + a[i].y * a[i].y + a[i].z * a[i].z;
  return sum;
}
KERNEL(to_global, float) {
  for (long i = 0; i < n; i++) /* LOOP */
    table[i] = other[i] * 2 + (float)i;
  return 0;
}
KERNEL(in_macro, double) {
  EACH(i, n) a[i] = b[i] - c[i]; /* LOOP */
  return 0;
}
KERNEL(do_while, int32_t) {
  long i = 0;
  do { /* LOOP */
    a[i] = b[i] ^ 0x55;
    i++;
  } while (i < n);
  return 0;
}
KERNEL(count_down, float) {
  while (n--) /* LOOP */
    *a++ = *b++ + 1.0f;
  return 0;
}
KERNEL(clamp, float) {
  for (long i = 0; i < n; i++) { /* LOOP */
    if (b[i] > 0.5f)
      a[i] = b[i] * c[i];
  }
  return 0;
}
KERNEL(unswitch, double) {
  for (long i = 0; i < n; i++) { /* LOOP */
    if (m > 5)
      a[i] = b[i] * 3;
    else
      a[i] = b[i] + c[i];
  }
  return 0;
}
KERNEL(narrow, int32_t) {
  uint8_t *out = (uint8_t *)a;
  for (long i = 0; i < n; i++) /* LOOP */
    out[i] = b[i] >> 3;
  return 0;
}
KERNEL(convert, float) {
  double sum = 0;
  for (unsigned i = 0; i < (unsigned)n; i++) /* LOOP */
    sum += a[i];
  return sum;
}
KERNEL(no_memory, long) {
  uint64_t x = s;
  for (long i = 0; i < n; i++) /* LOOP */
    x = x * 6364136223846793005u + (x >> 29) + i;
  return x;
}
KERNEL(series, double) {
  double sum = 0;
  for (int i = 1; i <= n; i++) /* LOOP */
    sum += 1.0 / ((double)i * i);
  return sum;
}
KERNEL(wide_squares, long) {
  uint64_t bits = 0;
  for (long i = 0; i < n; i++) /* LOOP */
    bits ^= (uint64_t)i * i + 7;
  return (double)bits;
}
KERNEL(reverse, int16_t) {
  for (long i = 0; i < n; i++) /* LOOP */
    a[i] = b[n - 1 - i];
  return 0;
}
KERNEL(every_other, float) {
  for (long i = 0; i < n; i++) /* LOOP */
    a[i] = b[2 * i] + b[2 * i + 1];
  return 0;
}
KERNEL(inner_fixed, float) {
  for (long i = 0; i < n; i++) { /* LOOP */
    float sum = 0;
    for (int j = 0; j < 4; j++)
      sum += b[i + j] * (j + 2);
    a[i] = sum;
  }
  return 0;
}
KERNEL(filter, int32_t) {
  long kept = 0;
  for (long i = 0; i < n; i++) /* LOOP */
    if (b[i] & 1)
      a[kept++] = b[i];
  return kept;
}
KERNEL(argmax, float) {
  long best = 0;
  for (long i = 1; i <= n; i++) /* LOOP */
    if (a[i] > a[best])
      best = i;
  return best;
}
KERNEL(fill, double) {
  for (long i = 0; i < n; i++) /* LOOP */
    a[i] = 2.5;
  return 0;
}
KERNEL(sad, uint8_t) {
  int sum = 0;
  for (long i = 0; i < n; i++) /* LOOP */
    sum += __builtin_abs(a[i] - b[i]);
  return sum;
}
KERNEL(column_sum, double) {
  double sum = 0;
  for (long i = 0; i < n; i++) /* LOOP */
    sum += a[i * s];
  return sum;
}
KERNEL(forever, int64_t) {
  long i = 0, sum = 0;
  for (;;) { /* LOOP */
    sum += a[i] * 3;
    if (++i >= n)
      break;
  }
  return sum;
}
KERNEL(swap, int64_t) {
  for (long i = 0; i < n; i++) { /* LOOP */
    int64_t t = a[i];
    a[i] = b[i];
    b[i] = t;
  }
  return 0;
}
KERNEL(scatter, double) {
  for (long i = 0; i < n; i++) /* LOOP */
    a[idx[i]] = b[i] * 2;
  return 0;
}
KERNEL(iir, float) {
  float y = 0;
  for (long i = 0; i < n; i++) { /* LOOP */
    y = 0.5f * y + b[i];
    a[i] = y;
  }
  return y;
}
KERNEL(matvec, float) {
  for (long r = 0; r < m; r++) {
    a[r] = 0;
    for (long j = 0; j < n; j++) /* LOOP */
      a[r] += b[r * n + j] * c[j];
  }
  return 0;
}
KERNEL(step_four, uint8_t) {
  for (long i = 0; i < 4 * n; i += 4) { /* LOOP */
    a[i] = b[i + 2];
    a[i + 1] = b[i + 1];
    a[i + 2] = b[i];
    a[i + 3] = 255;
  }
  return 0;
}
KERNEL(divide, uint32_t) {
  for (long i = 0; i < n; i++) /* LOOP */
    a[i] = b[i] / (uint32_t)(s + 6);
  return 0;
}
KERNEL(popcount, uint64_t) {
  long bits = 0;
  for (const uint64_t *p = a; p < a + n; p++) /* LOOP */
    bits += __builtin_popcountll(*p & 0xff00ff);
  return bits;
}
KERNEL(pragma_width, float) {
#pragma clang loop vectorize_width(4) interleave_count(2)
  for (long i = 0; i < n; i++) /* LOOP */
    a[i] = b[i] * b[i];
  return 0;
}
KERNEL(scaled_by_pointer, double) {
  for (long i = 0; i < n; i++) /* LOOP */
    a[i] = b[i] * c[3];
  return 0;
}
KERNEL(min_max, int16_t) {
  int16_t low = 32767, high = -32768;
  for (long i = 0; i < n; i++) { /* LOOP */
    low = a[i] < low ? a[i] : low;
    high = a[i] > high ? a[i] : high;
  }
  return high - low;
}
#ifdef __x86_64__
#include <emmintrin.h>
#define ADD4(a, b) _mm_storeu_ps(a, _mm_add_ps(_mm_loadu_ps(b), _mm_set1_ps(1)))
#else
#include <arm_neon.h>
#define ADD4(a, b) vst1q_f32(a, vaddq_f32(vld1q_f32(b), vdupq_n_f32(1)))
#endif
KERNEL(intrinsics, float) {
  for (long i = 0; i < 4 * n; i += 4) /* LOOP */
    ADD4(a + i, b + i);
  return 0;
}
typedef float four __attribute__((vector_size(16), aligned(4)));
KERNEL(vector_type, four) {
  for (long i = 0; i < n; i++) /* LOOP */
    a[i] = b[i] * c[i];
  return 0;
}
KERNEL(tile, float) {
  float acc[3] = {0};
  for (long i = 0; i < n; i++) /* LOOP */
#pragma GCC unroll 3
    for (int j = 0; j < 3; j++)
      acc[j] += a[3 * i + j] * b[i];
  return acc[0] + acc[1] * acc[2];
}
