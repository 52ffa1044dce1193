// Sums the reciprocal of a tariff that nested tests pick from each reading. The tests are integer
// work, and the division and the sum are floating-point work that can overlap with it.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { READINGS = 4000, REPEATS = 50000 };
int64_t readings[READINGS];

__attribute__((noinline)) double total_of_reciprocals(void) {
  double total = 0;
  for (long i = 0; i < READINGS; i++) {
    int64_t reading = readings[i];
    double tariff;
    if (reading % 7 == 3)
      tariff = reading > 500 ? 2.0 : 8.0;
    else
      tariff = reading & 6 ? 4.0 : 16.0;
    total += 1.0 / tariff;
  }
  return total;
}

int main(int argc, char **argv) {
  // Multiples of 7, so that the outer test is always predicted.
  for (int64_t i = 0; i < READINGS; i++)
    readings[i] = i * 37 % 100 * 7;
  double sum = 0;
  for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : REPEATS; left > 0; left--) {
    sum += total_of_reciprocals();
    __asm__ volatile("" ::: "memory"); // keeps the call in the loop
  }
  printf("%.1f\n", sum);
  return 0;
}
