# Code at the addresses of rows.profile. It adds four rows of a matrix to one that it keeps.
        .file   1 "sums.c"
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
        vmovupd (%r8,%rax), %zmm0
        .org    0x27
        vaddpd  (%r9,%rax), %zmm0, %zmm0
        .org    0x2e
        vaddpd  (%r10,%rax), %zmm0, %zmm0
        .org    0x35
        vaddpd  (%r11,%rax), %zmm0, %zmm0
        .org    0x3c
        vaddpd  (%r12,%rax), %zmm0, %zmm0
        .org    0x43
        vmovupd %zmm0, (%r8,%rax)
        .loc    1 12
        add     $64, %rax
        cmp     %rsi, %rax
        jne     2b
        .org    0x60, 0x90
        .loc    1 10
        inc     %rcx
        cmp     %rdx, %rcx
        jne     1b
        ret
        .size   _start, . - _start
