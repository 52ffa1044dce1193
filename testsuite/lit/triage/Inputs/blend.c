// One hot loop, which GCC vectorizes at -O3 and not at -O2.
#include <stdio.h>
#include <stdlib.h>

float out[1024], in[1024];

__attribute__((noipa)) void blend(float *restrict to, const float *from, int count) {
  for (int i = 0; i < count; i++)
    to[i] = from[i] * from[i] / 3;
}

int main(int argc, char **argv) {
  for (long calls = argc > 1 ? atol(argv[1]) : 1; calls; calls--)
    blend(out, in, 1024);
  printf("%g\n", out[7]);
}
