# A Zen 5 keeps eight lines open for stores, and opens one in a cycle. Each loop took these cycles there.
#
# RUN: clang-19 -I %S/Inputs -c %s -o %t.o
# RUN: loopcorr loops %t.o --cpu znver5 --json | jq -r '.loops[] | "\(.function) \(.cycles)"' | FileCheck %s

  .include "loop-macros.s"

  .macro stores name, lines, advance
  function \name
  .set at, 0
  .rept 16
  mov %rax, at % \lines * 64 + at / \lines * 8 (%rsi)
  .set at, at + 1
  .endr
  add $\advance, %rsi
  count_down \name
  .endm

# CHECK: four_lines 8{{$}}
  stores four_lines, 4, 0
# CHECK: sixteen_lines 16{{$}}
  stores sixteen_lines, 16, 0
# CHECK: new_lines 16{{$}}
  stores new_lines, 16, 1024
