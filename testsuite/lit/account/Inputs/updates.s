# Code at the addresses of rows.profile. The inner loop does y[row[i]] += x.
        .file   1 "updates.c"
        .globl  _start
        .type   _start, @function
_start:
        .loc    1 10
        xor     %ecx, %ecx
        .org    0x10, 0x90
1:      .loc    1 11
        xor     %eax, %eax
        .org    0x20, 0x90
2:      .loc    1 13
        movslq  (%rdi,%rax,4), %r9
        movsd   (%r8,%r9,8), %xmm0
        addsd   %xmm1, %xmm0
        xchg    %ax, %ax
        movsd   %xmm0, (%r8,%r9,8)
        .loc    1 12
        inc     %rax
        cmp     %rsi, %rax
        jne     2b
        .org    0x40, 0x90
        .loc    1 10
        inc     %rcx
        cmp     %rdx, %rcx
        jne     1b
        ret
        .size   _start, . - _start
