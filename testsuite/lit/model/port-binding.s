# Ice Lake binds a micro-op to its port at dispatch. Each loop is also modelled on the same core with
# a free choice at issue.
#
# RUN: clang-19 -I %S/Inputs -c %s -o %t.o
# RUN: echo '{format: 1, base: icelake-server, contention: {bound_ports: []}}' > %t.yaml
# DEFINE: %{limits} = --json | jq -r '.loops[] | "\(.function) \(.cycles) \(.limited_by)"'
# RUN: loopcorr loops %t.o --cpu icelake-server %{limits} | FileCheck %s --check-prefixes=CHECK,BOUND
# RUN: loopcorr loops %t.o --cpu %t.yaml %{limits} | FileCheck %s --check-prefixes=CHECK,FREE

  .include "loop-macros.s"

# Two chains of one cycle now and then meet on a port. This took 1.44 cycles on that core.
# BOUND: two_chains 1.{{[3-5][0-9]*}} stalls: issue port full
# FREE: two_chains 1 dependency
  function two_chains
  add (%rcx), %rax
  add $8, %rcx
  mov %rax, -8(%rcx)
  repeat two_chains

  .macro among_additions operation:vararg
  .rept 4
  \operation
  .rept 15
  lea 1(%rsi), %rbx
  .endr
  .endr
  .endm

# Work that is always ready keeps four ports busy: 65 micro-ops in 16.25 cycles.
# CHECK: one_latency 16.{{[2-5]}}
  function one_latency
  among_additions andn %rsi, %rsi, %rax
  repeat one_latency

# Each of 4 products can take the result bus from an addition, which costs up to 4 slots more.
# BOUND: two_latencies {{16\.[6-9]|17\.[0-2]}}
# FREE: two_latencies 16.25
  function two_latencies
  among_additions imul $3, %rsi, %rax
  repeat two_latencies
