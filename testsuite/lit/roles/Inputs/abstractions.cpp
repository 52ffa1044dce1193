// Loops behind iterators, templates and lambdas.
#include "kernel.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
template <class T> struct View {
  T *data;
  long size;
  T *begin() const {
    return data;
  }
  T *end() const {
    return data + size;
  }
  T &operator[](long i) const {
    return data[i];
  }
};
template <class T> struct Grid {
  T *data;
  long width;
  T &operator()(long x, long y) const {
    return data[x + y * width];
  }
};
struct Counter {
  long at;
  long operator*() const {
    return at;
  }
  Counter &operator++() {
    ++at;
    return *this;
  }
  bool operator!=(const Counter &o) const {
    return at != o.at;
  }
};
struct Range {
  long n;
  Counter begin() const {
    return {0};
  }
  Counter end() const {
    return {n};
  }
};
template <class F> void for_all(long n, F f) {
  for (long i = 0; i < n; i++) /* LOOP lambda */
    f(i);
}
template <class T> T total(const T *p, long n) {
  T sum = 0;
  for (long i = 0; i < n; ++i) /* LOOP templated */
    sum += p[i];
  return sum;
}
KERNEL(lambda, float) {
  for_all(n, [=](long i) { a[i] = b[i] * c[i] + 1; });
  return 0;
}
KERNEL(templated, int16_t) {
  return total(a, n);
}
KERNEL(range_for, double) {
  View<double> v{a, n};
  for (double &x : v) /* LOOP */
    x *= 1.0001;
  return 0;
}
KERNEL(subscript, float) {
  View<float> x{a, n}, y{b, n};
  for (long i = 0; i < x.size; ++i) /* LOOP */
    x[i] += 2 * y[i];
  return 0;
}
KERNEL(grid, double) {
  Grid<double> to{a, n}, from{b, n};
  for (long y = 0; y < m; y++)
    for (long x = 0; x < n; x++) /* LOOP */
      to(x, y) = from(x, y) - from(x + 1, y);
  return 0;
}
KERNEL(iota_range, int32_t) {
  for (long i : Range{n}) /* LOOP */
    a[i] = b[i] + int(i);
  return 0;
}
KERNEL(std_max, float) {
  for (long i = 0; i < n; i++) /* LOOP */
    a[i] = std::max(std::abs(b[i]), std::min(c[i], 3.0f));
  return 0;
}
KERNEL(complex_add, std::complex<float>) {
  for (long i = 0; i < n; i++) /* LOOP */
    a[i] += b[i];
  return 0;
}
KERNEL(reverse_iterator, int32_t) {
  auto out = a;
  auto end = std::make_reverse_iterator(b);
  for (auto it = std::make_reverse_iterator(b + n); it != end; ++it) /* LOOP */
    *out++ = *it * 3;
  return 0;
}
KERNEL(local_lambda, double) {
  auto square = [](double x) { return x * x; };
  double sum = 0;
  for (long i = 0; i < n; i++) /* LOOP */
    sum += square(a[i]) + square(b[i]);
  return sum;
}
using Triple = std::array<float, 3>;
KERNEL(arrays, Triple) {
  for (long i = 0; i < n; i++) /* LOOP */
    a[i][0] = b[i][1] * b[i][2];
  return 0;
}
KERNEL(copy_view, int64_t) {
  View<int64_t> x{a, n}, y{b, n};
  for (long i = 0; i < n; ++i) /* LOOP */
    x[i] = y[i] & 0xffff;
  return 0;
}
