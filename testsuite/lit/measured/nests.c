// A run shows how its nests walk through memory, and how much else is touched before data is used
// again. Each kernel is recorded by itself, and its heaviest nest is checked.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang-19 -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops %s -o kernels
// DEFINE: %{nest_of} = loopcorr record -q --thorough -- ./kernels
// DEFINE: %{has} = && jq -f %S/Inputs/nest.jq loopcorr.profile | %assert-json
//
// RUN: %{nest_of} transpose %{has} '.threads == 1 and .iterations[1] == 256 \
// RUN:   and (.iterations[0] | . > 90 and . < 170) \
// RUN:   and [.accesses[] | [.stores, .strides]] == [[false, [1024, 8]], [true, [8, 2048]]] \
// RUN:   and all(.accesses[]; .working_set > 3e5 and .working_set < 8e5)'
//
// Rows have 8 elements in the mean, and their columns lie in a band of 8 KiB that moves along.
// RUN: %{nest_of} sparse %{has} '(.iterations[1] | . > 5 and . < 11) and ([.accesses[] | select(.loop == 1)] \
// RUN:   | any(.strides[0] == 4 and .strides[1] >= 28 and .strides[1] <= 36 and .extent == null) \
// RUN:   and any(.strides[1] >= 5 and .strides[1] <= 11 and .extent > 6e3 and .extent < 12e3))'
//
// Without optimization the counters lie below the stack pointer, where a sample lacks them.
// RUN: clang-19 -O0 %s -o unoptimized && loopcorr record -q --thorough -- ./unoptimized sparse \
// RUN:   %{has} '.iterations[0] > 12000 and .iterations[0] < 20000'
//
// RUN: %{nest_of} chase %{has} '.accesses[0] | .lines > 0.95 and .streams > 100 and .extent > 1.9e6 and .extent < 2.2e6'
//
// The same loop on 256 KiB: among 15 others in a step, and by itself.
// RUN: %{nest_of} step %{has} 'all(.accesses[]; .working_set > 1.5e6 and .working_set < 5e6)'
// RUN: %{nest_of} repeat %{has} 'all(.accesses[]; .working_set > 2e5 and .working_set < 4e5)'
//
// A function is called for each row of a matrix of 4 MiB, and always with the same vector.
// RUN: %{nest_of} rows %{has} '[.accesses[].working_set] | min < 1e5 and max > 1e6'
//
// The third element of each row is the result of the row before.
// RUN: %{nest_of} sweep %{has} '.dependences | length == 1 and .[0].share > 0.9 and .[0].iteration == 2'
//
// Rows so long that a trace's window holds only one, in an order that nothing foresees.
// RUN: %{nest_of} shuffled %{has} '[.accesses[] | select(.loop == 1)][0] | .erratic_starts > 0.7'
//
// A time step that gets its bounds from a library is left out of the nest, which else has no addresses.
// RUN: %{nest_of} bounded %{has} '[.accesses[].strides] == [[8], [8]]'
//
// Of four updates in a row, three read what the one before stored.
// RUN: %{nest_of} update %{has} '.dependences | length == 1 and .[0].share > 0.7 and .[0].share < 0.8'
//
// A worklist has half of the rows, at random. After a gap, only a step like the last is foreseen.
// RUN: %{nest_of} worklist %{has} '[.accesses[] | select(.loop == 1)][0] \
// RUN:   | .strides[0] == 8 and .erratic_starts > 0.25 and .erratic_starts < 0.6'
// RUN: %assert-json '.machine.architecture != "x86_64" or all([.modules[].dispatch[]?[2]], [.modules[].memory[]?[2]]; add > 100)' loopcorr.profile
#include "../record/Inputs/spin.h"

#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noinline)) void
enum { SIZE = 1 << 19, PART = 1 << 14, ROWS = 1 << 14, BAND = 1024, NODES = 1 << 15, WIDTH = 1024 };

double data[SIZE], vector[ROWS + BAND], total;
int starts[ROWS + 1], columns[16 * ROWS], listed[ROWS / 4];
int neighbours[] = {-3, -2, -1, 1, 2, 3}, neighbour_count = 6;
struct node {
  struct node *next;
  char payload[56];
} nodes[NODES], *last;

KERNEL transpose(void) {
  for (long row = 0; row < 128; row++)
    for (long column = 0; column < 256; column++)
      data[256 * row + column] = data[SIZE / 2 + 128 * column + row];
}

KERNEL sparse(void) {
  for (long row = 0; row < ROWS; row++) {
    double sum = 0;
    for (long at = starts[row]; at < starts[row + 1]; at++)
      sum += vector[columns[at]];
    data[row] = sum;
  }
}

KERNEL sweep(void) {
  for (long row = 3; row < ROWS; row++) {
    double sum = 0;
    for (long at = 0; at < neighbour_count; at++)
      sum += vector[row + neighbours[at]];
    vector[row] = sum;
  }
}

KERNEL update(void) {
  for (long at = 0; at < ROWS; at++)
    vector[listed[at / 4]] += data[at];
}

KERNEL chase(void) {
  struct node *node = nodes;
  for (int hop = 0; hop < NODES - 1; hop++)
    node = node->next;
  last = node;
}

KERNEL dot(const double *a, const double *b, long count) {
  double sum = 0;
  for (long at = 0; at < count; at++)
    sum += a[at] * b[at];
  total = sum;
}

KERNEL step(void) {
  for (long part = 0; part < SIZE / PART; part += 2)
    dot(data + part * PART, data + (part + 1) * PART, PART);
}

KERNEL repeat(void) {
  for (int time = 0; time < 16; time++)
    dot(data, data + PART, PART);
}

KERNEL rows(void) {
  for (long row = 0; row < SIZE / WIDTH; row++)
    dot(data + row * WIDTH, vector, WIDTH);
}

KERNEL worklist(void) {
  for (long at = 0; at < ROWS / 4; at++)
    for (long column = 0; column < 32; column++)
      total += data[32L * listed[at] + column];
}

KERNEL shuffled(void) {
  for (long at = 0; at < ROWS / 4; at++)
    for (long column = 0; column < WIDTH; column++)
      total += data[(SIZE / 4 + columns[at] * 977L) % (SIZE - WIDTH) + column];
}

KERNEL bounded(void) {
  for (int time = 0; time < 100; time++)
    for (long at = random() % 2, end = at + SIZE / 2; at < end; at++)
      data[at] += 1;
}

static void prepare(void) {
  for (int at = 1; at < ROWS / 4; at++)
    listed[at] = listed[at - 1] + 1 + __builtin_ctzl(random() | 4);
  memset(data, 0, sizeof data);
  for (int row = 0; row < ROWS; row++) {
    starts[row + 1] = starts[row] + 1 + (int)(random() % 15);
    for (int at = starts[row]; at < starts[row + 1]; at++)
      columns[at] = row + (int)(random() % BAND);
  }
  // Each node is put into the ring at a random place.
  nodes[0].next = nodes;
  for (int at = 1; at < NODES; at++) {
    struct node *before = &nodes[random() % at];
    nodes[at].next = before->next;
    before->next = &nodes[at];
  }
}

int main(int count, char **words) {
  static const struct {
    const char *name;
    void (*run)(void);
  } kernels[] = {{"transpose", transpose}, {"sparse", sparse},  {"chase", chase},
                 {"step", step},           {"repeat", repeat},  {"rows", rows},
                 {"worklist", worklist},   {"sweep", sweep},    {"update", update},
                 {"shuffled", shuffled},   {"bounded", bounded}};
  prepare();
  for (size_t at = 0; at < sizeof kernels / sizeof *kernels; at++)
    if (count > 1 && strcmp(words[1], kernels[at].name) == 0)
      FOR_MILLISECONDS(400) {
        kernels[at].run();
      }
  return 0;
}
