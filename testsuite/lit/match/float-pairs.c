// An inner loop of two iterations becomes the lower half of a vector. Neither those two lanes nor
// the idle ones are iterations of the outer loop.
//
// RUN: gcc -O2 -g -shared -fPIC %s -o %t.gcc
// RUN: loopcorr loops %t.gcc --cpu znver3 --json | %assert-json '[.loops[].factor] == [1]'
// RUN: clang-19 -O2 -g -shared -fPIC %s -o %t.clang
// RUN: loopcorr loops %t.clang --cpu znver3 --json | %assert-json '[.loops[].factor] == [2]'

float area(const float *point, int n) {
  float low[2] = {9, 9};
  float high[2] = {0, 0};
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 2; k++) {
      low[k] = point[2 * i + k] < low[k] ? point[2 * i + k] : low[k];
      high[k] = point[2 * i + k] > high[k] ? point[2 * i + k] : high[k];
    }
  return (high[0] - low[0]) * (high[1] - low[1]);
}
