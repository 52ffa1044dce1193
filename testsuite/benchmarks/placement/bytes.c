#include "kernels.h"

unsigned count_below(const unsigned char *bytes, int count, unsigned char limit) {
  unsigned below = 0;
  for (int i = 0; i < count; i++)
    below += bytes[i] < limit;
  return below;
}

unsigned mix_bytes(const unsigned char *bytes, int count) {
  unsigned hash = 7;
  for (int i = 0; i < count; i++)
    hash = hash * 33 ^ bytes[i];
  return hash;
}

int find_byte(const unsigned char *bytes, unsigned char wanted) {
  int at = 0;
  while (bytes[at] != wanted)
    at++;
  return at;
}
