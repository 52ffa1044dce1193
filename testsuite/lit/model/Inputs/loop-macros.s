# For functions that are one x86-64 loop each.

  .macro function name
  .p2align 6
  .type \name, @function
\name:
  .endm

# Until %rcx reaches %rdx.
  .macro repeat name
  cmp %rcx, %rdx
  jne \name
  ret
  .endm

# %rdi times.
  .macro count_down name
  dec %rdi
  jne \name
  ret
  .endm
