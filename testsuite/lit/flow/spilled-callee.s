# A function's address that was loaded from the GOT keeps its name through a stack slot.
#
# RUN: gcc -c %s -o %t
# RUN: loopcorr loops %t --cpu znver3 --json \
# RUN:   | %assert-json '[.loops[] | .. | .unmodelled? // empty | .[]] == ["call to cos"]'

  .type repeat, @function
repeat:
  push %rbx
  sub $16, %rsp
  mov %rdi, %rbx
  mov cos@GOTPCREL(%rip), %rax
  mov %rax, 8(%rsp)
1:
  call *8(%rsp)
  dec %rbx
  jnz 1b
  add $16, %rsp
  pop %rbx
  ret
  .size repeat, . - repeat
