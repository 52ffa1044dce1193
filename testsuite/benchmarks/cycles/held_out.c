// Loops that no model was fitted to. Fit to kernels.c, and keep these for the score.
#include "kernel.h"

#include <math.h>

KERNEL(lerp, float) {
  for (long i = 0; i < n; i++)
    a[i] += c[i] * (b[i] - a[i]);
  return 0;
}

KERNEL(second_difference, double) {
  for (long i = 0; i < n; i++)
    a[i] = c[i] * (b[i] - 2 * b[i + 1] + b[i + 2]);
  return 0;
}

KERNEL(largest_error, double) {
  double largest = 0;
  for (long i = 0; i < n; i++) {
    double error = fabs(a[i] - b[i]);
    largest = error > largest ? error : largest;
  }
  return largest;
}

KERNEL(harmonic_mean, double) {
  for (long i = 0; i < n; i++)
    a[i] = 2 * b[i] * c[i] / (b[i] + c[i]);
  return 0;
}

KERNEL(softsign, float) {
  for (long i = 0; i < n; i++)
    a[i] = b[i] / (1 + fabsf(b[i]));
  return 0;
}

KERNEL(smoothstep, float) {
  for (long i = 0; i < n; i++)
    a[i] = b[i] * b[i] * (3 - 2 * b[i]);
  return 0;
}

KERNEL(weighted_norm, float) {
  float sum = 0;
  for (long i = 0; i < n; i++)
    sum += c[i] * (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

KERNEL(resonator, double) {
  double last = 0, before = 0;
  for (long i = 0; i < n; i++) {
    double next = b[i] + 0.5 * last - 0.25 * before;
    before = last;
    a[i] = last = next;
  }
  return last;
}

KERNEL(sound_speed, double) {
  for (long i = 0; i < n; i++)
    a[i] = sqrt(1.4 * b[i] / c[i]);
  return 0;
}

KERNEL(butterfly, double) {
  for (long i = 0; i < n; i++) {
    double twisted = b[i] * c[i], old = a[i];
    a[i] = old + twisted;
    b[i] = 0.5 * (old - twisted);
  }
  return 0;
}

KERNEL(gray_code, uint32_t) {
  for (long i = 0; i < n; i++)
    a[i] = b[i] ^ b[i] >> 1;
  return 0;
}

KERNEL(adler, uint8_t) {
  uint32_t low = 1, high = 0;
  for (long i = 0; i < n; i++) {
    low += a[i];
    high += low;
  }
  return low ^ high;
}

KERNEL(majority, uint64_t) {
  for (long i = 0; i < n; i++)
    a[i] = (a[i] & b[i]) | (a[i] & c[i]) | (b[i] & c[i]);
  return 0;
}

KERNEL(fixed_point, int16_t) {
  for (long i = 0; i < n; i++)
    a[i] = (int16_t)((b[i] * c[i] + 0x4000) >> 15);
  return 0;
}

KERNEL(edit_row, int32_t) {
  for (long i = 0; i < n; i++) {
    int32_t above = b[i + 1] + 1, diagonal = b[i] + c[i];
    a[i] = above < diagonal ? above : diagonal;
  }
  return 0;
}

KERNEL(average_bytes, uint8_t) {
  for (long i = 0; i < n; i++)
    a[i] = (uint8_t)((b[i] + c[i] + 1) / 2);
  return 0;
}

KERNEL(polynomial_hash, uint32_t) {
  uint32_t hash = 0;
  for (long i = 0; i < n; i++)
    hash = hash * 1000003 + a[i];
  return hash;
}

KERNEL(dequantize, float) {
  const int32_t *levels = (const int32_t *)b;
  for (long i = 0; i < n; i++)
    a[i] = (float)(levels[i] - 128) * c[i];
  return 0;
}

KERNEL(spread, double) {
  for (long i = 0; i < n; i++)
    a[idx[i]] = b[i] - c[i];
  return 0;
}

KERNEL(cross, float) {
  for (long i = 0; i < n / 2; i++)
    a[i] = b[2 * i] * c[2 * i + 1] - b[2 * i + 1] * c[2 * i];
  return 0;
}
