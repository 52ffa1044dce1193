// An iteration is a chain of 40 steps of one cycle each, and EXTRA more: 2.5% for each.
#include <stdio.h>
#include <stdlib.h>

#ifndef EXTRA
#define EXTRA 0
#endif

__attribute__((noinline)) static unsigned churn(unsigned value, long count) {
  for (long i = 0; i < count; i++)
    __asm__ volatile(".rept 40 + %c1\n rol $3, %0\n .endr" : "+r"(value) : "i"(EXTRA));
  return value;
}

int main(int argc, char **argv) {
  printf("%d\n", churn(argc, argc > 1 ? strtol(argv[1], NULL, 10) : 1) != 0);
}
