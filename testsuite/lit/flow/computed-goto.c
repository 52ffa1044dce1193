// A threaded interpreter is one loop, not one for each handler: its jumps go through one of them.
//
// DEFINE: %{check} = %s -o %t && %tools/dump-flow %t | FileCheck %s --match-full-lines
// RUN: gcc -O0 -shared -fPIC %{check}
// RUN: gcc -O2 -fno-gcse -c -fno-pic %{check}
// RUN: gcc -O2 -fno-gcse -shared -fPIC %{check}
// RUN: clang-19 -O0 -shared -fPIC %{check}
// RUN: clang-19 -O2 -shared -fPIC %{check}
// RUN: aarch64-linux-gnu-gcc -O2 -shared -fPIC %{check}
// RUN: clang-19 --target=aarch64-linux-gnu -O2 -c %{check}

long work(long value);

// CHECK: interpret: loops () jumps{{( 1)* 5( 1)*}}
long interpret(const unsigned char *code) {
  static const void *const handlers[] = {&&stop, &&add, &&triple, &&call, &&skip};
  long value = 0;
  goto *handlers[*code++];
add:
  value += *code++;
  goto *handlers[*code++];
triple:
  value *= 3;
  goto *handlers[*code++];
call:
  value = work(value);
  goto *handlers[*code++];
skip:
  code += value & 1;
  goto *handlers[*code++];
stop:
  return value;
}
