# Ten thousand loops in one function, each around a jump table, and enough functions for several
# threads. The result does not depend on how many there are.
#
# RUN: gcc -shared -nostdlib %s -o %t
# RUN: %tools/dump-flow %t > %t.all
# RUN: taskset -c $(python3 -c 'import os; print(min(os.sched_getaffinity(0)))') %tools/dump-flow %t > %t.one
# RUN: cmp %t.all %t.one
# RUN: grep ^huge: %t.all | grep -o '()' | count 10000
# RUN: grep ^huge: %t.all | grep -ow 2 | count 10000
# RUN: grep '^small.*: loops () jumps 2$' %t.all | count 500

.macro loop_around_table
1:
  and $1, %eax
  lea 4f(%rip), %rdx
  movslq (%rdx,%rax,4), %rax
  add %rdx, %rax
  jmp *%rax
2:
  mov (%rdi), %eax
  jmp 1b
3:
  mov (%rsi), %eax
  .pushsection .rodata
4:
  .long 2b - 4b, 3b - 4b
  .popsection
.endm

.macro function name, loops
  .type \name, @function
\name:
  .rept \loops
  loop_around_table
  .endr
  ret
  .size \name, . - \name
.endm

.macro small_function
  function small\@, 1
.endm

function huge, 10000
.rept 500
small_function
.endr
