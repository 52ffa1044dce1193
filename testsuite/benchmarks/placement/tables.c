#include "kernels.h"

unsigned tallies[256];
unsigned char odd_bytes[COUNT];

void tally_bytes(const unsigned char *bytes, int count) {
  for (int i = 0; i < count; i++)
    tallies[bytes[i]]++;
}

unsigned follow_links(int count) {
  unsigned at = 0;
  for (int i = 0; i < count; i++)
    at = tallies[at & 255] + i;
  return at;
}

unsigned copy_odd(const unsigned char *bytes, int count) {
  unsigned copied = 0;
  for (int i = 0; i < count; i++)
    if (bytes[i] & 1)
      odd_bytes[copied++] = bytes[i];
  return copied;
}
