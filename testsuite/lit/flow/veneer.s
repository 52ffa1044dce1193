// The linker moves the second load out to a stub, for erratum 843419 of the Cortex-A53.
//
// RUN: aarch64-linux-gnu-gcc -nostdlib -static -Wl,--fix-cortex-a53-843419=adrp %s -o %t
// RUN: aarch64-linux-gnu-objdump -d %t | FileCheck %s --check-prefix=LINKED
// RUN: %tools/dump-flow %t | FileCheck %s --match-full-lines

// LINKED: b {{.*}} <e843419
// CHECK: _start: loops ()
  .p2align 12
  .skip 4088
  .globl _start
  .type _start, %function
_start:
  adrp x0, counter
  ldr x1, [x2]
  ldr x0, [x0, :lo12:counter]
  cbnz x0, _start
  ret
  .size _start, . - _start

  .data
  .p2align 3
counter:
  .quad 0
