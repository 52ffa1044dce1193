#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>

#define REPEAT(call)                                                                               \
  for (long left = repeats; left; left--)                                                          \
  call

static unsigned char bytes[COUNT + 1];

int main(int argc, char **argv) {
  long repeats = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  for (int i = 0; i < COUNT; i++)
    bytes[i] = 1 + i * 7 % 254;
  unsigned sum = 0;
  REPEAT(sum += count_below(bytes, COUNT, 100));
  REPEAT(sum += mix_bytes(bytes, COUNT));
  REPEAT(sum += find_byte(bytes, 0));
  REPEAT(tally_bytes(bytes, COUNT));
  REPEAT(scale_samples(COUNT, 3));
  REPEAT(sum += (unsigned)peak_sample(COUNT));
  REPEAT(sum += follow_links(COUNT / 4));
  REPEAT(sum += copy_odd(bytes, COUNT));
  printf("%u\n", sum);
}
