# Ways in and out of a function that are not plain branches.
#
# RUN: gcc -shared -nostdlib -I %S/Inputs %s -o %t
# RUN: %tools/dump-flow %t | FileCheck %s --match-full-lines

.include "function.s"

# CHECK: tail_recursive: loops ()
function tail_recursive
  dec %edi
  jnz tail_recursive
  ret
end tail_recursive

# CHECK-NEXT: tail_calls:
function tail_calls
  dec %edi
  jz tail_recursive
  jmp tail_recursive
end tail_calls

# CHECK-NEXT: two_entrances: loops [()]
function two_entrances
  test %edi, %edi
  jz 2f
1:
  inc %eax
3:
  dec %edx
  jnz 3b
2:
  dec %esi
  jnz 1b
  ret
end two_entrances

# The only way back is through the cold part, which has a loop of its own.
# CHECK-NEXT: split: loops (())
function split
  xor %eax, %eax
.Lretry:
  dec %edi
  js split.cold
  ret
end split
.pushsection .text.unlikely, "ax"
function split.cold
  dec %esi
  jnz split.cold
  jmp .Lretry
end split.cold
.popsection

# CHECK-NEXT: over_a_prefix: loops ()
function over_a_prefix
  test %edi, %edi
  jz 1f
  lock
1:
  cmpxchg %esi, (%rdx)
  jnz over_a_prefix
  ret
end over_a_prefix

# Read as code, the data would swallow the loop.
# CHECK-NEXT: around_data: loops ()
function around_data
  jmp 1f
  .byte 0x48, 0xb8
1:
  dec %edi
  jnz 1b
  xor %eax, %eax
  xor %edx, %edx
  ret
end around_data

# Code that nothing reaches goes to the jump before it alone, so two jumps make no loop.
# CHECK-NEXT: unknown_targets: loops () jumps 2? 1? incomplete
function unknown_targets
  jmp *%rdi
  inc %eax
  jmp 1f
  dec %eax
1:
  jmp *%rsi
  .p2align 4
2:
  dec %edx
  jnz 2b
  ret
end unknown_targets

# CHECK-NEXT: indirect_tail_call: jumps 0
function indirect_tail_call
  push %rbx
1:
  pop %rbx
  jmp *%rdi
  jmp 1b
end indirect_tail_call

# CHECK-NEXT: bad_bytes: loops () incomplete
function bad_bytes
  inc %eax
  .byte 0x06
  dec %edi
  jnz bad_bytes
  ret
end bad_bytes

# CHECK-NEXT: only_bad_bytes: incomplete
function only_bad_bytes
  .byte 0x06, 0x06
end only_bad_bytes

# CHECK-NEXT: note: skipped bytes that are no known instruction near 0x{{[0-9a-f]+}} in bad_bytes and in 1 more function; loops there may be missing or wrong
