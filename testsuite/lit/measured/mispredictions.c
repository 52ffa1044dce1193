// How often branches and exits are missed, from a run of the unchanged program.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang-19 -O2 -g -fno-unroll-loops %s -o program && loopcorr record --thorough -- ./program
// DEFINE: %{cost} = loopcorr explain --cpu znver3 --debug=cost
// RUN: for name in coin pattern twice cases random_rows cyclic_rows first_visits; do \
// RUN:   echo $name; %{cost} program:$name --profile loopcorr.profile 2>&1 > /dev/null; \
// RUN: done | FileCheck %s
//
// Without a profile a branch adds nothing, and only a long loop misses its exit.
// RUN: %{cost} program:coin --trip-count 1000 2>&1 | FileCheck %s --check-prefix LONG --implicit-check-not body:
// LONG: exits: 0.001 misses, {{.*}} 1.00 per entry
// LONG-NEXT: unobserved: 1.000 branches
// RUN: %{cost} program:coin --trip-count 10 2>&1 | not grep exits:
#include "../record/Inputs/spin.h"

#include <stdlib.h>

enum { COUNT = 1 << 18, ROWS = 1 << 14 };
#define APART __attribute__((noinline))
#define WORK(value) __asm__ volatile("" : : "r"(value))

static int coins[COUNT], thirds[COUNT], dice[COUNT], marks[COUNT], lengths[ROWS], cycle[ROWS];

// CHECK-LABEL: coin
// CHECK: body: {{.*}} line [[#@LINE+3]] is missed in {{4[5-9]|50}}%
APART void coin(const int *values, int count) {
  for (int at = 0; at < count; at++)
    if (values[at])
      WORK(at);
}

// CHECK-LABEL: pattern
// CHECK-NOT: body: {{0.[1-9]|0.0[5-9]}}
// CHECK-NOT: unobserved
APART void pattern(const int *values, int count) {
  for (int at = 0; at < count; at++)
    if (values[at])
      WORK(at + 1);
}

// The second test follows from the first.
// CHECK-LABEL: twice
// CHECK: body: 0.{{4[89]|5[0-4]}}
APART void twice(const int *values, int count) {
  for (int at = 0; at < count; at++) {
    int value = values[at];
    if (value)
      WORK(at);
    __asm__ volatile("" : "+r"(value));
    if (!value)
      WORK(count);
  }
}

// CHECK-LABEL: cases
// CHECK: body: {{.*}} line [[#@LINE+3]] is missed in {{7[5-9]|8[0-9]|9[0-2]}}%
APART void cases(const int *values, int count) {
  for (int at = 0; at < count; at++)
    switch (values[at]) {
#define CASE(number)                                                                               \
  case number:                                                                                     \
    __asm__ volatile("# " #number);                                                                \
    break;
      CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5)
    }
}

// CHECK-LABEL: random_rows
// CHECK: exits: {{.*}} 0.{{[7-9][0-9]}} per entry
APART void random_rows(void) {
  for (int row = 0; row < ROWS; row++)
    for (int at = 0, end = lengths[row]; at < end; at++)
      WORK(at);
}

// CHECK-LABEL: cyclic_rows
// CHECK-NOT: exits: {{.*}} 0.{{[1-9][0-9]}} per entry
APART void cyclic_rows(void) {
  for (int row = 0; row < ROWS; row++)
    for (int at = 0, end = cycle[row]; at < end; at++)
      WORK(row);
}

// By the time of a replay, the loop has set the marks that it tests.
// CHECK-LABEL: first_visits
// CHECK: body: {{.*}} line [[#@LINE+3]] is missed in {{[1-3][0-9]}}%
APART void first_visits(const int *values, int count, int mark) {
  for (int at = 0; at < count; at++)
    if (marks[2 * (at / 2) + values[at]] != mark) {
      marks[2 * (at / 2) + values[at]] = mark;
      WORK(at);
    }
}

int main(void) {
  for (int at = 0; at < COUNT; at++) {
    coins[at] = rand() % 2;
    thirds[at] = at % 3 == 0;
    dice[at] = rand() % 6;
    lengths[at % ROWS] = 1 + rand() % 8;
    cycle[at % ROWS] = 2 + at % 4;
  }
  int mark = 0;
  FOR_MILLISECONDS(1200) {
    for (int again = 0; again < 3; again++)
      first_visits(coins, COUNT, ++mark);
    coin(coins, COUNT);
    twice(coins, COUNT);
    cases(dice, COUNT / 2);
    for (int again = 0; again < 6; again++) {
      pattern(thirds, COUNT);
      random_rows();
      cyclic_rows();
      cyclic_rows();
    }
  }
}
