# Waits that Zen 5 was seen to have.
#
# RUN: clang-19 -c %s -o %t.o
# RUN: loopcorr loops %t.o --cpu znver5 --json | jq -r '.loops[] | "\(.function) \(.cycles)"' | FileCheck %s

# A sum takes a cycle longer to reach the multiplier, also through a move.
# CHECK: through_move 8{{$}}
  .type through_move, @function
through_move:
  movaps %xmm2, %xmm0
  mulss %xmm3, %xmm0
  addss %xmm1, %xmm0
  subss %xmm1, %xmm0
  movaps %xmm0, %xmm2
  dec %rdi
  jne through_move
  ret

# The load waits until the masked store has reached the cache.
# CHECK: behind_mask {{(1[5-9]|2[0-9])(\.[0-9]+)?$}}
  .type behind_mask, @function
behind_mask:
  vmaskmovps %ymm0, %ymm1, (%rsi)
  vmovups (%rsi), %ymm2
  add $32, %rsi
  dec %rdi
  jne behind_mask
  ret
