# Code at the addresses of rows.profile. The inner loop does x = exp(x).
        .file   1 "calls.c"
        .globl  _start
        .type   _start, @function
_start:
        .loc    1 10
        xor     %ebp, %ebp
        .org    0x10, 0x90
1:      .loc    1 11
        xor     %ebx, %ebx
        .org    0x20, 0x90
2:      .loc    1 13
        call    exp@PLT
        movsd   %xmm0, (%r14,%rbx,8)
        .loc    1 12
        inc     %rbx
        cmp     %r12, %rbx
        jne     2b
        .org    0x40, 0x90
        .loc    1 10
        inc     %rbp
        cmp     %r13, %rbp
        jne     1b
        ret
        .size   _start, . - _start
