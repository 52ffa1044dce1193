// Every compiler's jump tables are found, whole and with nothing of the next one.
//
// DEFINE: %{check} = %s -o %t && %tools/dump-flow %t | FileCheck %s --match-full-lines
// RUN: gcc -O0 -c -fno-pic %{check}
// RUN: gcc -O0 -shared -fPIC %{check}
// RUN: gcc -O1 -c -fno-pic %{check}
// RUN: gcc -O2 -shared -fPIC %{check}
// RUN: clang-19 -O0 -c -fno-pic %{check}
// RUN: clang-19 -O0 -shared -fPIC %{check}
// RUN: clang-19 -O2 -c -fPIC %{check}
// RUN: clang-19 -O2 -shared -fPIC -fuse-ld=lld %{check}
// RUN: aarch64-linux-gnu-gcc -O0 -c %{check}
// RUN: aarch64-linux-gnu-gcc -O2 -shared -fPIC %{check}
// RUN: clang-19 --target=aarch64-linux-gnu -O0 -c %{check}
// RUN: clang-19 --target=aarch64-linux-gnu -O2 -c %{check}

int work(int value);
extern volatile int sink[];

#define CASE(n, body)                                                                              \
  case n:                                                                                          \
    body(n);                                                                                       \
    break;
#define FOUR(n, body) CASE(n, body) CASE(n + 1, body) CASE(n + 2, body) CASE(n + 3, body)
#define SIXTEEN(n, body) FOUR(n, body) FOUR(n + 4, body) FOUR(n + 8, body) FOUR(n + 12, body)

// Bodies that a compiler can neither merge nor turn into data.
#define SHORT(n)                                                                                   \
  sink[n] = 1;                                                                                     \
  __asm__ volatile("/* %0 */" ::"i"(n))
#define LONG(n)                                                                                    \
  sink[n] = work(work(work(work(work(work(work(work(work(work(work(work(n))))))))))));             \
  sink[n] = work(work(work(work(work(work(work(work(work(work(work(work(n))))))))))));             \
  SHORT(n)

// CHECK-DAG: guarded: jumps 16
void guarded(int kind) {
  switch (kind) { SIXTEEN(100, SHORT) }
}

// CHECK-DAG: guarded_in_memory: jumps 16
void guarded_in_memory(const unsigned char *kind) {
  switch (kind[3]) { SIXTEEN(0, SHORT) }
}

// GCC may take one case for the default.
// CHECK-DAG: masked: jumps {{15|16}}
void masked(unsigned long bits) {
  switch (bits & 15) { SIXTEEN(0, SHORT) }
}

// CHECK-DAG: unguarded: jumps 16
void unguarded(long kind) {
  switch (kind) {
    SIXTEEN(0, SHORT)
  default:
    __builtin_unreachable();
  }
}

// On AArch64 the entries take two bytes.
// CHECK-DAG: far_apart: jumps 16
void far_apart(int kind) {
  switch (kind) { SIXTEEN(0, LONG) }
}

// CHECK-DAG: in_a_row: jumps 16 16
void in_a_row(int first, int second) {
  switch (first) { SIXTEEN(0, SHORT) }
  sink[work(0)] = 0;
  switch (second) { SIXTEEN(16, SHORT) }
}

// The table's address is computed before the loop, and lives through calls.
// CHECK-DAG: hoisted: loops () jumps 16
void hoisted(void) {
  int kind;
  do {
    kind = work(0);
    switch (kind) { SIXTEEN(0, SHORT) }
  } while (work(1));
}

// CHECK-DAG: through_functions:{{( jumps 0)?}}
void through_functions(unsigned kind) {
  static void (*const functions[])(int) = {guarded, far_apart, (void (*)(int))through_functions};
  functions[kind](0);
}
