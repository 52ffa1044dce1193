# A math library as glibc builds it: `exp` is a wrapper of an ifunc, whose variants have no names.
        .macro  function name
        .p2align 8
        .type   \name, @function
\name:
        .cfi_startproc
        .endm

        .macro  end name
        .cfi_endproc
        .size   \name, . - \name
        .endm

        .macro  variant name, divisions
        function \name
        .rept   \divisions
        divsd   %xmm1, %xmm0
        .endr
        ret
        end     \name
        .endm

        variant slow, 4
        variant fast, 2

        function choose
        .type   choose, @gnu_indirect_function
        lea     slow(%rip), %rax
        lea     fast(%rip), %rdx
        test    %rdi, %rdi
        cmovne  %rdx, %rax
        ret
        end     choose

        .globl  exp
        function exp
        jmp     choose@PLT
        end     exp
