# Zen 1 splits 256-bit instructions into halves, and its cache splits accesses within a line. The
# cycles follow from timings of such instructions on that core.
#
# RUN: clang-19 -I %S/Inputs -c %s -o %t.o
# RUN: loopcorr loops %t.o --cpu znver1 --json | jq -r '.loops[] | "\(.function) \(.cycles)"' | FileCheck %s

  .include "loop-macros.s"

# Twelve halves pass the vector renamer four at a time, though no port is busy for that long.
# CHECK: halves 3{{$}}
  function halves
  .rept 2
  vaddpd %ymm0, %ymm1, %ymm2
  vmulpd %ymm0, %ymm1, %ymm3
  vmovaps (%rsi), %ymm4
  .endr
  count_down halves

# The upper half is moved by an integer unit, which is a cycle away from the adder each way.
# CHECK: wide_move 6{{$}}
  function wide_move
  vmovaps %ymm0, %ymm1
  vaddpd %ymm2, %ymm1, %ymm0
  count_down wide_move

# CHECK: narrow_move 3{{$}}
  function narrow_move
  vmovaps %xmm0, %xmm1
  vaddpd %xmm2, %xmm1, %xmm0
  count_down narrow_move

# Each half of the load is forwarded from its own store.
# CHECK: from_two_stores {{[89]$}}
  function from_two_stores
  vmovaps %xmm0, (%rsi)
  vmovaps %xmm0, 16(%rsi)
  vmovaps (%rsi), %ymm0
  count_down from_two_stores

# CHECK: from_half_a_store 18{{$}}
  function from_half_a_store
  vmovsd %xmm0, (%rsi)
  vmovaps (%rsi), %ymm0
  count_down from_half_a_store

# The second load crosses 32 bytes in one of its halves, so the two read the cache five times.
# CHECK: misaligned_load 2.5{{$}}
  function misaligned_load
  vmovups (%rsi), %ymm0
  vmovups 8(%rsi), %ymm1
  add $32, %rsi
  count_down misaligned_load

# CHECK: scaled_address 3{{$}}
  function scaled_address
  lea (%rcx,%rax,4), %rax
  lea (%rcx,%rax), %rax
  count_down scaled_address
