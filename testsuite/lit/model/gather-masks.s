# `kxnor %k0, %k0, %k1` sets a gather's mask, but waits for %k0. Compilers use that register for other
# masks too, and so chain the iterations. On a Zen 5 the first loop took 28.0 cycles.
#
# RUN: clang-19 -I %S/Inputs -c %s -o %t.o
# RUN: loopcorr loops %t.o --cpu znver5 --json | jq -r '.loops[] | "\(.function) \(.cycles)"' | FileCheck %s

  .include "loop-macros.s"

  .macro gather name, source
  function \name
  vxorpd %xmm2, %xmm2, %xmm2
  kxnorw \source, \source, %k1
  vgatherdpd (%rsi,%ymm0,8), %zmm2{%k1}
  vcmplepd %zmm2, %zmm2, %k0
  count_down \name
  .endm

# CHECK: chained 2{{[789](\.|$)}}
  gather chained, %k0
# CHECK: free {{[789](\.|$)}}
  gather free, %k3
