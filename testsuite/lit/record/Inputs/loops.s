# Code at fixed addresses, which stored.profile and perf_data.py describe.
        .file   1 "loops.c"
        .globl  _start

# Halves the elements of a row that are negative.
        .type   _start, @function
_start:
        .loc    1 10
        xor     %eax, %eax
        .org    0x10, 0x90
1:      .loc    1 11
        movsd   (%rdi,%rax,8), %xmm0
        ucomisd %xmm0, %xmm1
        .org    0x20, 0x90
        jbe     2f
        .loc    1 12
        divsd   %xmm2, %xmm0
        movsd   %xmm0, (%rdi,%rax,8)
2:      .loc    1 10
        inc     %rax
        cmp     %rsi, %rax
        jne     1b
        ret
        .size   _start, . - _start
