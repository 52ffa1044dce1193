// Each element depends on the one three before it. As vectors of two, each load straddles two recent
// stores, and has to wait for them.
#include <stdio.h>
#include <stdlib.h>

double line[1024];

__attribute__((noipa)) void echo(double *x, long count) {
  for (long i = 3; i < count; i++)
    x[i] = x[i - 3] + 1;
}

int main(int argc, char **argv) {
  for (long calls = atol(argv[1]); calls; calls--)
    echo(line, 1022 + argc);
  printf("%g\n", line[7]);
}
