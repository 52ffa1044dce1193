// With -fno-plt, AArch64 calls through a register. Such a call of abort does not fall into the code
// after it, which would close a loop.
//
// RUN: aarch64-linux-gnu-gcc -c %s -o %t
// RUN: %tools/dump-flow %t | FileCheck %s --match-full-lines

  .macro checking name, callee
  .type \name, %function
\name:
  cbz x0, 1f
2:
  cbz x1, 3f
  adrp x2, :got:\callee
  mov x0, x1
  ldr x3, [x2, :got_lo12:\callee]
  blr x3
1:
  mov x1, x2
  b 2b
3:
  ret
  .size \name, . - \name
  .endm

// CHECK: aborts:
// CHECK-NEXT: prints: loops []
  checking aborts, abort
  checking prints, puts
