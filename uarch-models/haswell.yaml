# Intel Haswell, with the caches and memory of a Xeon E5 v3.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   LLVM      its scheduling model for this CPU
#   timed     InstLatx64 (github.com/InstLatx64, at 087af2c), on Haswell-EP; the latencies of
#             caches and memory on a Xeon E5-2660 v3
#   Cordes    Peter Cordes's experiments (stackoverflow.com/questions/26046634)
#   likwid    likwid-bench on a Xeon E5-2695 v3 at 2.3 GHz, in RRZE-HPC/kerncraft (at 5d1cc67)
#   assumed   commonly cited for this core; neither timed nor checked against Intel's manual
format: 1
name: haswell
title: Intel Haswell
evidence: published
same_core: {core-avx2: Intel Haswell}

extensions: aes # timed; a few models for laptops lack it
peak_flop: 16 # timed: two 256-bit FMAs per cycle
threads_per_core: 2
l1: {bytes: 32768, ways: 8, line_bytes: 64} # timed
l2: # likwid
  bytes: 262144
  latency: 12 # timed
  misses_in_flight: 10 # assumed
  line_cycles: 1.4
  write_back_cycles: 2.7
  one_stream: {load: 1.4, store: 4.5, update: 4.4}
  exposed: {accesses: 1, arithmetic: 0.2} # assumed
l3: # likwid
  bytes: 36700160
  shared_by: 14
  latency: 54 # timed
  misses_in_flight: 10 # assumed
  line_cycles: 4.1
  write_back_cycles: 2.4
  one_stream: {load: 4.2, store: 7.3, update: 6.5}
  exposed: {accesses: 1, arithmetic: 0.2} # assumed
main_memory: # likwid
  shared_by: 14
  latency: 222 # timed
  misses_in_flight: 10 # assumed
  line_cycles: 10.2
  write_back_cycles: 5.5
  strided_cycles: 20 # assumed
  shared_cycles: 2.3
  one_stream: {load: 10.4, store: 15.9, update: 16.2}
  exposed: {accesses: 1, arithmetic: 0.3} # assumed
tlb: # assumed
  - {bytes: 196608, latency: 0, cycles: 0}
  - {bytes: 393216, latency: 7, cycles: 0}
  - {bytes: 3145728, latency: 7, cycles: 0}
  - {bytes: 6291456, latency: 35, cycles: 20}
  - {bytes: 1073741824, latency: 100, cycles: 50}

ports: p0 p1 p2 p3 p4 p5 p6 p7 IDIV FDIV # LLVM
groups: {alu: p0 p1 p5 p6, shift: p0 p6} # LLVM
llvm:
  resources:
    {Port0: p0, Port1: p1, Port2: p2, Port3: p3, Port4: p4, Port5: p5, Port6: p6, Port7: p7,
     Divider: IDIV, FPDivider: FDIV}

front_end: # assumed
  dispatch_width: 4
  retire_width: 4
  fuses_with_branch: cmp test add sub inc dec and
  splits_indexed: true # Cordes
  eliminates_general_moves: true
  eliminates_vector_moves: true
  executes_self_moves: true # timed
  eliminates_zeroing: true

windows: {general_registers: 136, vector_registers: 136, loads: 72, stores: 42} # assumed
schedulers: # LLVM
  - {name: unified, ports: p0 p1 p2 p3 p4 p5 p6 p7, size: 60}

memory: # timed
  general_load: {latency: 4}
  scaled_index_latency: 1 # assumed
  split_load_conflicts: {p2 p3: 1} # timed
  unindexed_ports: p7 # assumed
  forwarding: {renamed: 5, general: 5, vector: 6, wide: 7, failed: 15} # the last is assumed
  locked_cycles: 19

strings:
  # The rates of stos and movs are timed, and the rest assumed.
  - {names: "stos?", start_cycles: 28, bytes_per_cycle: 31}
  - {names: "movs?", start_cycles: 28, bytes_per_cycle: 30}
  - {names: memset, start_cycles: 3, bytes_per_cycle: 31}
  - {names: memcpy memmove, start_cycles: 3, bytes_per_cycle: 30}
  - {names: strlen memchr memcmp, start_cycles: 4, bytes_per_cycle: 32}
  - {names: strcmp, start_cycles: 5, bytes_per_cycle: 16}

# Each class was timed on some of its members, and LLVM's figures agree with the timings of the
# classes that are not here. Where a class has several micro-ops, their ports are assumed.
instructions: # timed
  - {mnemonics: "*gather*", lanes: 2, micro_ops: 20, uses: {p0: 2, p5: 6.3}}
  - {mnemonics: "*gather*", lanes: 4, micro_ops: 22, uses: {p0: 2, p5: 7.7}}
  - {mnemonics: "*gather*", lanes: 8, micro_ops: 34, uses: {p0: 2, p5: 11}}
  - {mnemonics: mfence, micro_ops: 132, uses: {}}

  # Integer. A division takes longer as its quotient grows; these are for a small one.
  - {mnemonics: div, bits: 64, latency: 32, micro_ops: 36, uses: {alu: 32, IDIV: 21}}
  - {mnemonics: idiv, bits: 64, latency: 39, micro_ops: 59, uses: {alu: 55, IDIV: 24.4}}
  - {mnemonics: div, latency: 22, micro_ops: 10, uses: {alu: 10, IDIV: 9}}
  - {mnemonics: idiv, latency: 22, micro_ops: 9, uses: {alu: 9, IDIV: 8}}
  - {mnemonics: lea, address_terms: 3, latency: 3, uses: {p1: 1}}
  - {opcodes: "S[AH][LR][0-9]*rCL RO[LR]*rCL", latency: 2, uses: {shift: 4}}
  - {opcodes: "RO[LR]*r1", latency: 1}
  - {opcodes: "SH[LR]D*rrCL", latency: 3.5, uses: {p1: 2, shift: 2}}
  - {mnemonics: bswap bextr, throughput: 1}
  - {opcodes: "CMP*mi* TEST*mi*", micro_ops: 2} # assumed: no branch fuses with these
  - {mnemonics: popcnt lzcnt tzcnt, false_dependency: true} # LLVM

  # Vectors
  - {mnemonics: "sqrt[ps]s", bits: 128, latency: 13}
  - {mnemonics: "sqrt[ps]d", bits: 128, latency: 20}
  - {mnemonics: sqrtpd, bits: 256, latency: 35}
  - {mnemonics: cvtph2ps, bits: 128, latency: 4}
  - {mnemonics: cvtph2ps, bits: 256, latency: 6}
  - {mnemonics: "ps[lr][la]vd", latency: 2}
  - {opcodes: "PBROADCAST[BW]rr", latency: 1}
  - {mnemonics: pclmulqdq, latency: 7}
