// The positions at two samples give exactly the iterations between them, wherever in a nest or in
// its callees those fall.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{flags} = -fno-tree-vectorize -fasynchronous-unwind-tables -shared -fpic -nostdlib
// RUN: for cc in 'clang-19 -O2 --target=aarch64-linux-gnu -fuse-ld=lld' 'clang-19 -O1' 'gcc -O2'; do \
// RUN:   $cc %{flags} %s -o cells.so && \
// RUN:   %tools/replay between $PWD/cells.so 0 interact by_calls | tee counts && \
// RUN:   awk '$2 >= 10 && $4 >= $2 - 2 && !$6 { good++ } END { exit good != 2 }' counts || exit; \
// RUN: done
//
// A counter in the program's memory is read too late, and one that an inner loop moves has no step.
// RUN: %tools/replay between $PWD/cells.so 0 in_memory by_inner_loop | FileCheck %s
// CHECK: in_memory {{[0-9][0-9]+}} pairs {{[0-9]+}} right 0 wrong
// CHECK: by_inner_loop {{[0-9][0-9]+}} pairs 0 right 0 wrong
//
// RUN: %tools/replay between $PWD/cells.so 0 borrows | awk '{ exit $4 < 10 || $6 }'

__attribute__((noinline)) static int neighbour(int cell, int side, int cells) {
  return (cell + 5 * side) % cells;
}

// Each pair of particles in neighbouring cells. Every bound comes from a table.
int interact(const int *table, const int *counts, int cells, int sides) {
  int near = 0;
  for (int cell = 0; cell < cells / 16; cell++)
    for (int side = 0; side < sides; side++) {
      int other = neighbour(cell, side, cells);
      for (int i = 0; i < counts[cell] % 16; i++)
        for (int j = 0; j < counts[other] % 64; j++)
          if (counts[i] > counts[j])
            near += table[j];
    }
  return near;
}

// It has to save the registers of its caller's counters.
__attribute__((noinline)) static int sum_row(const int *table, int cell, int count) {
  int sum = 0;
  for (int at = 0; at < count; at++)
    sum += table[neighbour(cell, at, count)];
  return sum;
}

int by_calls(const int *table, const int *counts, int cells, int sides) {
  int sum = 0;
  for (int cell = 0; cell < cells; cell++)
    sum += sum_row(table, cell, 1 + counts[cell] % sides);
  return sum;
}

static volatile int counter;

void in_memory(const int *table, const int *counts, int cells, int sides) {
  for (counter = 0; counter < cells * sides; counter++) {
  }
}

int by_inner_loop(const volatile int *table, const int *counts, int cells, int sides) {
  int sum = 0;
  for (int at = 0; at < cells * sides;)
    do
      sum += table[at];
    while (counts[++at % cells] % 16 != 2);
  return sum;
}

#ifdef __x86_64__
// The inner loop uses the outer one's counter for something else, and then puts it back.
__asm__(".text\n.globl borrows\n.type borrows, @function\nborrows:\n"
        "  xor %r11d, %r11d\n"
        "1: mov %ecx, %eax\n"
        "2: mov %r11, %r10\n  mov (%rsi,%rax,4), %r11d\n  add %r11d, %r8d\n  mov %r10, %r11\n"
        "  dec %eax\n  jne 2b\n"
        "  inc %r11\n  cmp %rdx, %r11\n  jne 1b\n  ret\n"
        ".size borrows, . - borrows");
#endif
