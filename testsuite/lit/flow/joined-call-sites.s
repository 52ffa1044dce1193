# A call-site range may cover calls that cannot throw, here one in the pad's own cleanup. That is no
# loop. A call that plainly throws keeps its pad wherever it stands.
#
# RUN: gcc -shared -nostdlib %s -o %t
# RUN: %tools/dump-flow %t | FileCheck %s --match-full-lines

.macro covered name, callee
  .type \name, @function
\name:
  .cfi_startproc
  .cfi_personality 0x1b, personality
  .cfi_lsda 0x1b, 4f
1:
  call work@PLT
  jmp 5f
2:
  test %eax, %eax
  jz 5f
  call \callee@PLT
5:
  ret
  call work@PLT # the last in the range
3:
  ret
  .cfi_endproc
  .size \name, . - \name
  .pushsection .gcc_except_table, "a"
4:
  .byte 0xff, 0xff, 1, 4
  .uleb128 1b - \name, 3b - 1b, 2b - \name, 0
  .popsection
.endm

# CHECK: cleans_up: pads 1
covered cleans_up, __cxa_end_catch
# CHECK-NEXT: throws_again: loops () pads 1
covered throws_again, __cxa_rethrow

personality:
  ret
