# Intel Skylake-SP, with two 512-bit FMA units. The files of all later P-cores start from this one.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   LLVM      its scheduling model for this CPU
#   timed     InstLatx64 (github.com/InstLatx64, at 087af2c), on a Xeon W-3175X; the latencies of
#             caches and memory on a Core i9-7900X
#   Chen      Jiajie Chen's diagrams and timings (github.com/jiegec: cpu at d8a73b3, blog-source at
#             b9b1a2d), which quote Intel's optimization manual
#   Intel     its optimization manual, on the port schemes of this core
#   Cordes    Peter Cordes's experiments (stackoverflow.com/questions/26046634)
#   ECM       one core's sweeps in RRZE-HPC/ECM-Model (at 582e411); memory's are scaled to 3 GHz
#   assumed   commonly cited for this core; neither timed nor checked against Intel's manual
format: 1
name: skylake-avx512
title: Intel Skylake-SP
evidence: published
same_core:
  skx: Intel Skylake-SP
  skylake_avx512: Intel Skylake-SP
  cascadelake: Intel Cascade Lake
  cooperlake: Intel Cooper Lake

peak_flop: 32 # LLVM: two 512-bit FMAs per cycle
threads_per_core: 2
l1: {bytes: 32768, ways: 8, line_bytes: 64} # timed
l2: # ECM
  bytes: 1048576
  latency: 14 # timed
  misses_in_flight: 10 # assumed
  line_cycles: 1
  write_back_cycles: 1
  one_stream: {load: 1, store: 1.4, update: 1.3}
  exposed: {accesses: 1, arithmetic: 0.2} # the second is assumed
l3: # ECM
  bytes: 28835840
  shared_by: 20
  latency: 75 # timed
  misses_in_flight: 10 # assumed
  line_cycles: 5.2
  one_stream: {load: 5.2, store: 5.2, update: 4.8}
  exposed: {accesses: 1, arithmetic: 0.2} # the second is assumed
main_memory: # ECM
  shared_by: 20
  latency: 275 # timed
  misses_in_flight: 12 # assumed
  line_cycles: 10.8
  strided_cycles: 20 # assumed
  shared_cycles: 1.6
  one_stream: {load: 13, store: 13.2, update: 12.3}
  exposed: {accesses: 1, arithmetic: 0.3} # the second is assumed
tlb: # assumed
  - {bytes: 196608, latency: 0, cycles: 0}
  - {bytes: 393216, latency: 7, cycles: 0}
  - {bytes: 4718592, latency: 7, cycles: 0}
  - {bytes: 9437184, latency: 35, cycles: 10}
  - {bytes: 1073741824, latency: 100, cycles: 25}

# LLVM. MS sequences the micro-ops of long instructions.
ports: p0 p1 p2 p3 p4 p5 p6 p7 MS IDIV FDIV
groups: # LLVM
  alu: p0 p1 p5 p6
  shift: p0 p6
  store_address: p2 p3 p7
  store_data: p4
  fma: p0 p1
  vector_alu: p0 p1 p5
  simple_shuffle: p5 # within 128 bits
  wide_alu: p0 p5 # timed: p1 takes no 512-bit work
  wide_fma: p0 p5 # timed: the ports with a 512-bit FMA unit
wide_ports: {fma: wide_fma, vector_alu: wide_alu, simple_shuffle: p5} # Intel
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

windows: {general_registers: 148, vector_registers: 136, loads: 72, stores: 56} # Chen
schedulers: # Chen
  - {name: unified, ports: p0 p1 p2 p3 p4 p5 p6 p7, size: 97}

memory: # LLVM
  general_load: {latency: 4} # timed
  scaled_index_latency: 1 # assumed
  general_store: {uses: {store_address: 1, store_data: 1}}
  vector_store: {uses: {store_address: 1, store_data: 1}}
  wide_store: {uses: {store_address: 1, store_data: 1}}
  split_load_conflicts: {p2 p3: 1} # timed
  unindexed_ports: p7 # assumed
  forwarding: {renamed: 4.5, general: 5, vector: 5, wide: 6, failed: 15} # assumed; vectors' timed
  locked_cycles: 18 # timed, on Cascade Lake

strings:
  # The rates are timed on Cascade Lake, and the starts assumed to be those of Ice Lake-SP.
  - {names: "stos?", start_cycles: 28, bytes_per_cycle: 43}
  - {names: "movs?", start_cycles: 28, bytes_per_cycle: 29}
  - {names: cmpsb, start_cycles: 28, bytes_per_cycle: 0.5}
  - {names: scasb, start_cycles: 28, bytes_per_cycle: 0.25}
  # assumed: glibc's routines take a few branches to start, and are then as fast as `rep`
  - {names: memset, start_cycles: 3, bytes_per_cycle: 43}
  - {names: memcpy memmove, start_cycles: 3, bytes_per_cycle: 29}
  # assumed: two vectors of 32 bytes are read in a cycle
  - {names: strlen memchr, start_cycles: 4, bytes_per_cycle: 64}
  - {names: memcmp, start_cycles: 4, bytes_per_cycle: 32}
  - {names: strcmp, start_cycles: 5, bytes_per_cycle: 16}

# Each class was timed on some of its members, and LLVM's figures agree with the timings of the
# classes that are not here. Where a class has several micro-ops, their ports are assumed.
instructions: # timed
  # Loads and stores. LLVM gives those of AVX-512 the ALU that only their masked forms need.
  - opcodes: MOV[AU]P[SD]Z*rm MOVDQ[AU]*Z*rm MOVS[SD]Zrm MOVS[SD]Zrm_alt MOVDDUPZ*rm MOVS[HL]DUPZ*rm
      BROADCAST[SFI]*Z*rm PBROADCAST[DQ]Z*rm MOVDI2PDIZrm MOVQI2PQIZrm MOVDQU8Z*mr
    latency: 0
    micro_ops: 1
    uses: {}
  - {opcodes: "EXTRACT[FI][36]*mr*", micro_ops: 2, uses: {p5: 1}}
  - {opcodes: "MOVLP[SD]*rm", latency: 1, uses: {simple_shuffle: 1}}
  - {mnemonics: "*scatter*", lanes: 2, micro_ops: 12, uses: {p0: 2, MS: 9}}
  - {mnemonics: "*scatter*", lanes: 4, micro_ops: 16, uses: {p0: 2, MS: 10}}
  - {mnemonics: "*scatter*", lanes: 8, micro_ops: 24, uses: {p0: 2, MS: 12}}
  - {mnemonics: "*scatter*", lanes: 16, micro_ops: 40, uses: {p0: 2, MS: 17}}
  # assumed to be as on Ice Lake-SP, under the microcode against Gather Data Sampling
  - {mnemonics: "*gather*", lanes: [2, 4], micro_ops: 84}
  - {mnemonics: "*gather*", micro_ops: 109}
  - {mnemonics: mfence, micro_ops: 132, uses: {}} # on Cascade Lake
  - {mnemonics: pause, micro_ops: 4, uses: {MS: 140}}

  # Integer. A division takes longer as its quotient grows; these are for a small one.
  - {mnemonics: div, bits: 64, latency: 34, micro_ops: 36, uses: {alu: 32, IDIV: 21}}
  - {mnemonics: idiv, bits: 64, latency: 41, micro_ops: 57, uses: {alu: 53, IDIV: 24.3}}
  - {mnemonics: div idiv, latency: 26, micro_ops: 10, uses: {alu: 10, IDIV: 6}}
  - {mnemonics: lea, address_terms: 3, latency: 3, uses: {p1: 1}}
  - {opcodes: "S[AH][LR][0-9]*rCL RO[LR]*rCL", latency: 2, uses: {shift: 3.6}}
  - {opcodes: "RO[LR]*r1", latency: 1}
  - {opcodes: "SH[LR]D*rrCL", latency: 3.5, uses: {p1: 2, shift: 2}}
  - {mnemonics: bswap bextr, throughput: 1}
  - {opcodes: "ADC??i32 SBB??i32", latency: 1, micro_ops: 1, uses: {shift: 1}}
  - {opcodes: "CMP*mi* TEST*mi*", micro_ops: 2} # assumed: no branch fuses with these
  - {mnemonics: popcnt, false_dependency: true} # LLVM

  # Between general and vector registers. Only the way there and back was timed.
  - opcodes: MOVPDI2DI*rr MOVDI2PDI*rr MOVPQIto64*rr MOV64toPQI*rr MOVSS2DI*rr MOVDI2SS*rr
      MOVSDto64*rr MOV64toSD*rr PINSR*rr*
    latency: 2
  - {opcodes: "PEXTR*rr* EXTRACTPS*rr*", latency: 4}
  - {mnemonics: "cvt*s[sd]2si cvt*s[sd]2usi", latency: 7}
  - {mnemonics: "cvtsi2s[sd] cvtusi2s[sd]", latency: 5}

  # All that the FMA units do. LLVM has one 512-bit unit for some, and two micro-ops for others.
  - mnemonics: getexp?[sd] getmant?[sd] fixupimm* range* reduce?[sd] scalef?[sd] cvt*dq2ps cvt*ps2*dq
      cvt*qq2pd cvt*pd2*qq plzcnt* pmadd52*
    bits: [128, 256]
    latency: 4
    uses: {fma: 1}
  - {mnemonics: "getexpp[sd] getmantp[sd] reducep[sd] cvt*ps2*dq plzcnt* pmadd52*", latency: 4}
  - {mnemonics: "getexp?[sd] getmant?[sd] reduce?[sd]", micro_ops: 1}
  - mnemonics: addp[sd] subp[sd] mulp[sd] fmadd*[sd] fmsub*[sd] fnm*[sd] minp[sd] maxp[sd]
      getexpp[sd] getmantp[sd] fixupimm* range* reducep[sd] scalefp[sd] cvt*dq2ps cvt*ps2*dq
      cvt*qq2pd cvt*pd2*qq pmulh* pmullw pmuldq pmuludq pmadd* pdp* plzcnt*
    bits: 512
    uses: {wide_fma: 1}
  - {mnemonics: "pmulld rndscalep[sd]", bits: 512, uses: {wide_fma: 2}}
  - {mnemonics: pmullq, bits: 512, uses: {wide_fma: 3}}
  - {opcodes: CVT*DQ2PDrr CVT*DQ2PDZ128rr*, latency: 5, micro_ops: 2, uses: {fma: 1, p5: 1}}
  - {mnemonics: "rcp14p? rsqrt14p?", bits: 512, latency: 6}

  # Integer vectors and blends
  - {mnemonics: "padd[bwdq] psub[bwdq]", bits: 512, uses: {wide_alu: 1}}
  - {mnemonics: "blendmp? pblendm?", bits: 512, latency: 1, micro_ops: 1, uses: {wide_alu: 1}}
  - {opcodes: "BLENDVP[SD]r?0 PBLENDVBr?0", latency: 1, micro_ops: 1, uses: {vector_alu: 1}}
  - {mnemonics: "vblendvp? vpblendvb", throughput: 1}
  - {mnemonics: "pternlog?", bits: 512, uses: {wide_alu: 1}}
  - {mnemonics: pclmulqdq, latency: 7}
  - {mnemonics: "pconflict?", lanes: 4, latency: 12, uses: {p5: 6}}
  - {mnemonics: "pconflict?", lanes: 8, latency: 17, uses: {p5: 10}}
  - {mnemonics: "pconflict?", lanes: 16, latency: 26, uses: {p5: 19}}

  # Shuffles. One that stays within 128 bits is faster than the rest of its class.
  - {mnemonics: "pbroadcast[bwdq] broadcastss align[dq] pmovqd", opcodes: "*rr *rr[ik]*", bits: 128, latency: 1}
  - {mnemonics: "pmov[wdq][bw] pmovs[wdq][bwd] pmovus??", bits: 128, latency: 2}
  - {mnemonics: "pmovus??", bits: [256, 512], latency: 4}
  - {mnemonics: "pmovus??", micro_ops: 2, uses: {p5: 2}}
  - {mnemonics: "*compress* *expand*", opcodes: "*rr*", latency: 3, micro_ops: 2, uses: {p5: 2}}
