# AMD Zen 4. The files for Zen 3 and Zen 5 start from this one.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   measured  timed on an EPYC of family 25, model 17, against a chain of dependent adds
#   LLVM      X86ScheduleZnver3.td or X86ScheduleZnver4.td, which quote AMD's optimization guide
#   timed     InstLatx64 (github.com/InstLatx64, at 087af2c), on an EPYC 9654 and a Raphael
#   fitted    chosen so that the model agrees with loops timed on that CPU
#   assumed   not confirmed
format: 1
name: znver4
title: AMD Zen 4
checked: instructions and loops timed
evidence: timed

vector_bits: 512
datapath_bits: 256 # measured: 512-bit instructions have half the throughput
peak_flop: 16 # measured: two 256-bit FMAs per cycle
threads_per_core: 2
l1: {bytes: 32768, ways: 8, line_bytes: 64, misses_per_set: 1} # measured
l2: # assumed
  bytes: 1048576
  latency: 14 # measured
  misses_in_flight: 7
  line_cycles: 2 # measured
  exposed: {accesses: 0, arithmetic: 0.1}
l3: # assumed
  bytes: 33554432
  shared_by: 8
  latency: 50
  misses_in_flight: 18
  line_cycles: 2.5
  write_back_cycles: 0.7
  one_stream: {load: 2.5, store: 3.2, update: 3.2}
  exposed: {accesses: 0, arithmetic: 0.2}
main_memory: # assumed
  shared_by: 96
  latency: 370
  misses_in_flight: 24
  line_cycles: 5
  write_back_cycles: 3.5
  strided_cycles: 10
  shared_cycles: 0.55
  one_stream: {load: 6, store: 10, update: 9}
  exposed: {accesses: 0, arithmetic: 0.3}
tlb: # assumed
  - {bytes: 221184, latency: 0, cycles: 0}
  - {bytes: 442368, latency: 7, cycles: 0}
  - {bytes: 9437184, latency: 7, cycles: 0}
  - {bytes: 18874368, latency: 35, cycles: 10}
  - {bytes: 1073741824, latency: 100, cycles: 25}

# LLVM. LS0 to LS2 are the cache's pipes, LD0 and LD1 those that deliver vector loads, ST the
# writing of stores to the cache, and IDIV and FDIV the dividers.
ports: ALU0 ALU1 ALU2 ALU3 BR AGU0 AGU1 AGU2 FP0 FP1 FP2 FP3 FP4 FP5 LS0 LS1 LS2 LD0 LD1 ST IDIV FDIV

groups:
  # LLVM
  alu: ALU0 ALU1 ALU2 ALU3
  branch: ALU0 BR
  select: ALU0 ALU3
  shift: ALU1 ALU2
  multiply: ALU1
  agu: AGU0 AGU1 AGU2
  cache: LS0 LS1 LS2
  vector_load: LD0 LD1
  vector_store: FP4
  to_integer: FP4 FP5
  fp: FP0 FP1 FP2 FP3
  fp_multiply: FP0 FP1
  fp_add: FP2 FP3
  # measured, by which of the above each competes with
  fp_compare: FP2 FP3
  vector_multiply: FP0 FP1
  vector_shift: FP2 FP3
  simple_shuffle: FP1 FP2 FP3
  shuffle: FP1 FP2

llvm:
  datapath_bits: 256
  resources:
    {ALU0: ALU0, ALU1: ALU1, ALU2: ALU2, ALU3: ALU3, BRU1: BR, AGU0: AGU0, AGU1: AGU1, AGU2: AGU2,
     ALU0123: alu, BRU01: branch, ALU03: select, ALU12: shift, AGU012: agu,
     FP0: FP0, FP1: FP1, FP2: FP2, FP3: FP3, FP45: to_integer, FPSt: vector_store,
     LSU: cache, Load: [], Store: []}

front_end:
  dispatch_width: 6 # measured
  retire_width: 8 # LLVM
  taken_branch_cycles: 1 # measured
  fetch_bytes: 64 # measured
  call_cycles: 4 # measured
  fuses_with_branch: cmp test add sub inc dec and or xor # measured
  eliminates_general_moves: true # measured
  eliminates_vector_moves: true # measured
  eliminates_zeroing: true # LLVM

windows: # the reorder buffer is LLVM's
  general_registers: 192 # LLVM's 224, less an assumed 32 that hold the committed state
  vector_registers: 160 # assumed
  flags: 126 # assumed
  stores: 64 # LLVM
  register_linger: 20 # fitted

schedulers: # LLVM; linger is fitted
  - {name: integer, ports: alu branch agu, size: 96, linger: 2}
  - {name: FP, ports: fp to_integer, size: 64, queue: 64, linger: 7}

contention: # fitted
  idle: {alu: 0.43, fp: 0.14}
  result_conflict_cycles: 1 # measured on Zen 5
  divider_switch_cycles: 0.28

memory: # measured
  general_load: {latency: 4, uses: {agu: 1, cache: 1}}
  vector_load: {latency: 7, uses: {agu: 1, cache: 1, vector_load: 1}}
  wide_load: {latency: 7, uses: {agu: 1, cache: 2, vector_load: 2}} # the latency is assumed
  general_store: {uses: {agu: 1, cache: 1, alu: 1}}
  vector_store: {uses: {agu: 1, cache: 1, vector_store: 1}}
  wide_store: {uses: {agu: 1, cache: 2, vector_store: 2}}
  bank_conflicts: {cache: 0.15} # fitted
  scaled_index_latency: 1
  store_split_bytes: 32
  store_commit: ST
  forwarding: {renamed: 0, general: 6, vector: 9, failed: 19}
  locked_cycles: 7.7 # timed

strings:
  # The rates are timed. The start of stos is fitted to a loop that clears 120 bytes; the others are
  # assumed.
  - {names: "stos?", start_cycles: 12, bytes_per_cycle: 31}
  - {names: "movs?", start_cycles: 15, bytes_per_cycle: 28.5}
  - {names: cmpsb, start_cycles: 15, bytes_per_cycle: 18.5}
  - {names: scasb, start_cycles: 15, bytes_per_cycle: 0.48}
  # assumed: glibc's routines take a few branches to start, and are then as fast as `rep`
  - {names: memset, start_cycles: 3, bytes_per_cycle: 31}
  - {names: memcpy memmove, start_cycles: 3, bytes_per_cycle: 28.5}
  # assumed: two vectors of 32 bytes are read in a cycle
  - {names: strlen memchr, start_cycles: 4, bytes_per_cycle: 64}
  - {names: memcmp, start_cycles: 4, bytes_per_cycle: 32}
  - {names: strcmp, start_cycles: 5, bytes_per_cycle: 16}

# Latencies and throughputs were measured on one or a few instructions of each class. Where an
# instruction uses several groups, how its work is split between them is assumed.
instructions: # measured
  # Loads and stores that need no other unit
  - opcodes: MOVZX*rm* MOV*mi* MOVLP[SD]*mr BROADCASTS[SD]*m PBROADCAST[DQ]*m BROADCAST[FI]*m
      MOVDDUP*rm MOVDI2PDI*rm MOVQI2PQI*rm MOVPDI2DI*mr MOVPQI2QI*mr PUSH64r POP64r
    latency: 0
    micro_ops: 1
    uses: {}
  - {opcodes: EXTRACT*mr* PEXTR*mr* MOVHP?*mr, latency: 1, micro_ops: 2, uses: {shuffle: 1}}
  - {opcodes: "MOV[HL]P[SD]*rm PINSR*rm*", latency: 1, micro_ops: 1, uses: {simple_shuffle: 1}}
  - {opcodes: "MASKMOVP[SD]*rm PMASKMOV*rm", latency: 1, micro_ops: 1, uses: {fp_multiply: 1}}
  - {opcodes: "*MASKMOV*mr", lanes: 4, micro_ops: 37}
  - {opcodes: "*MASKMOV*mr", lanes: 8, micro_ops: 75}

  # Integer
  - {opcodes: "ADD*[0-9]m[ri]* SUB*[0-9]m[ri]* INC*m DEC*m AND*[0-9]m[ri]* OR*[0-9]m[ri]* XOR*[0-9]m[ri]*", micro_ops: 2}
  - {mnemonics: lea, address_terms: 3, latency: 2, micro_ops: 2, uses: {alu: 2}} # timed
  - {mnemonics: lea, latency: 1, micro_ops: 1, uses: {alu: 1}}
  - {opcodes: "MOV*ri* MOV8r[rm]* MOV16r[rm]* MOVSX* MOVZX*rr* MOVBE*", latency: 1, micro_ops: 1, uses: {alu: 1}}
  - mnemonics: add sub and or xor not neg inc dec cmp test adc sbb andn bswap popcnt lzcnt tzcnt
      bls* bsf bsr
    latency: 1
    micro_ops: 1
    uses: {alu: 1}
  - mnemonics: shl shr sar rol ror shlx shrx sarx rorx
    latency: 1
    micro_ops: 1
    uses: {shift: 1}
  - {mnemonics: cmov* set*, latency: 1, micro_ops: 1, uses: {select: 1}}
  - {opcodes: "IMUL*rr* IMUL*rm*", latency: 3, micro_ops: 1, uses: {multiply: 1}}
  - {mnemonics: mul imul mulx, latency: 4, micro_ops: 2, uses: {multiply: 1, alu: 1}}
  # A division takes longer as its quotient grows; these are for one of 14 bits.
  - {mnemonics: div idiv, bits: 64, latency: 10, micro_ops: 2, uses: {ALU0: 1, IDIV: 7}}
  - {mnemonics: div idiv, latency: 10, micro_ops: 2, uses: {ALU0: 1, IDIV: 6}}

  # Floating point
  - {mnemonics: "add[ps][sd] sub[ps][sd] addsubp?", latency: 3, micro_ops: 1, uses: {fp_add: 1}}
  - {mnemonics: "mul[ps][sd]", latency: 3, micro_ops: 1, uses: {fp_multiply: 1}}
  - {mnemonics: fmadd* fmsub* fnmadd* fnmsub*, latency: 4, micro_ops: 1, uses: {fp_multiply: 1}}
  - {opcodes: "CMPP[SD]Z*", latency: 4}
  - mnemonics: min[ps][sd] max[ps][sd] cmp[ps][sd]
    latency: 2
    micro_ops: 1
    uses: {fp_compare: 1}
  - {mnemonics: "div[ps]s", latency: 10.5, micro_ops: 1, uses: {FP1: 1, FDIV: 3}}
  - {mnemonics: "div[ps]d", latency: 13, micro_ops: 1, uses: {FP1: 1, FDIV: 4.5}}
  - {mnemonics: "sqrt[ps]s", latency: 14.5, micro_ops: 1, uses: {FP1: 1, FDIV: 5}}
  - {mnemonics: sqrtpd, bits: 512, uses: {FP1: 2, FDIV: 16}} # timed
  - {mnemonics: "sqrt[ps]d", latency: 20.5, micro_ops: 1, uses: {FP1: 1, FDIV: 8.5}}
  - {mnemonics: "rcp[ps]s rsqrt[ps]s", latency: 4, micro_ops: 1, uses: {fp_multiply: 1}}
  - {mnemonics: rcp14* rsqrt14*, latency: 5, micro_ops: 1, uses: {fp_multiply: 1}}
  - {mnemonics: "hadd* hsub*", latency: 4.5, micro_ops: 4, uses: {shuffle: 2, fp_add: 4}}
  # timed
  - {mnemonics: scalef* reduce*, latency: 6, micro_ops: 2, uses: {fp_add: 2}}
  - {mnemonics: range* fixupimm*, latency: 2, micro_ops: 1, uses: {fp_compare: 1}}
  - {mnemonics: dpbf16ps, latency: 6, micro_ops: 1, uses: {fp_multiply: 1}}
  # measured
  - {mnemonics: "*comis?", latency: 6, micro_ops: 2, uses: {fp_add: 1, to_integer: 2}}

  # Conversions, and moves between register files
  - {opcodes: "CVT*SI*2S[SD]*rr*", latency: 4, micro_ops: 2, uses: {fp_add: 1, FP3: 1}}
  - {opcodes: "CVT*SI*2S[SD]*rm*", latency: 3, micro_ops: 1, uses: {fp_add: 1}}
  - {mnemonics: "cvt*s[sd]2*si", latency: 8, micro_ops: 2, uses: {fp_add: 1, to_integer: 2}}
  - {opcodes: CVTDQ2PDYrm CVTPS2PDYrm CVTPH2PSYrm, latency: 4, micro_ops: 1, uses: {fp_add: 1}}
  - mnemonics: cvt*dq2pd cvtps2pd cvtph2ps cvt*ps2*qq
    bits: 256
    latency: 4
    micro_ops: 2
    uses: {fp_add: 1, shuffle: 1}
  - mnemonics: cvtpd2ps cvt*pd2*dq cvtps2ph cvt*qq2ps cvtneps2bf16
    bits: 256
    latency: 6
    micro_ops: 2
    uses: {fp_add: 1, shuffle: 1}
  - mnemonics: cvt*dq2pd cvtps2pd cvtph2ps cvt*ps2*qq cvtpd2ps cvt*pd2*dq cvtps2ph cvt*qq2ps
      cvtneps2bf16
    bits: 512
    latency: 6
    micro_ops: 2
    uses: {fp_add: 2, shuffle: 2}
  - {mnemonics: cvt* round* rndscale*, latency: 3, micro_ops: 1, uses: {fp_add: 1}}
  - {opcodes: "MOVDI2PDI*rr MOV64toPQI*rr", latency: 1, micro_ops: 1, uses: {FP3: 1}}
  - {opcodes: "MOVPDI2DI*rr MOVPQIto64*rr *MOVMSK*", latency: 5, micro_ops: 1, uses: {to_integer: 2}}
  - {opcodes: PEXTR*rr*, latency: 6, micro_ops: 2, uses: {shuffle: 1, to_integer: 2}}
  - {opcodes: "PINSR*rr* PBROADCAST?rZ*", latency: 1.5, micro_ops: 2, uses: {FP3: 1, shuffle: 1}}
  - {opcodes: "KMOV?kr* KMOV?rk*", throughput: 1} # timed

  # Vector integer and logic
  - {opcodes: "PCMP*Z* PTEST*M*", latency: 4, micro_ops: 1, uses: {fp_multiply: 1}}
  - mnemonics: pmin?q pmax?q pcmpgtq pcmpeqq pabs? padds? paddus? psubs? psubus? popcnt?
      psign? plzcnt?
    latency: 2
    micro_ops: 1
    uses: {fp_multiply: 1}
  - mnemonics: padd? psub? pmin?? pmax?? pcmpeq? pcmpgt? pand* por* pxor* pternlog? andp? andnp?
      orp? xorp? pblendd pblendw blendps blendm* pblendm* pmovm2?
    latency: 1
    micro_ops: 1
    uses: {fp: 1}
  - {opcodes: "MOVS[SD]*rr*", latency: 1, micro_ops: 1, uses: {fp: 1}}
  - {opcodes: "MOV[AU]P?Z*rrk* MOVDQ*Z*rrk*", latency: 1, micro_ops: 1, uses: {fp: 1}} # assumed, as blendm
  - {mnemonics: phadd* phsub*, latency: 2, micro_ops: 4, uses: {shuffle: 4, fp: 1}}
  - {mnemonics: pavg?, latency: 2, micro_ops: 1, uses: {fp: 1}}
  - {mnemonics: "blendpd blendvp?", latency: 1, micro_ops: 1, uses: {fp_multiply: 1}}
  - {mnemonics: pblendvb, latency: 1, micro_ops: 1, uses: {shuffle: 1}}
  - {mnemonics: pmadd52*, latency: 4} # timed
  - {mnemonics: pmul* pmadd* psadbw, latency: 3, micro_ops: 1, uses: {vector_multiply: 1}}
  - {mnemonics: pdp*, latency: 4, micro_ops: 1, uses: {vector_multiply: 1}}
  - {opcodes: "PS[LR][LA][WDQ]rr PS[LR][LA][WDQ][YZ]*rr*", latency: 2} # timed: by a count in a register
  - {mnemonics: "prol* pror* psh[lr]d*", latency: 2, micro_ops: 1, uses: {vector_shift: 1}}
  - mnemonics: ps[lr][la][wdq] ps[lr][la]v?
    latency: 1
    micro_ops: 1
    uses: {vector_shift: 1}

  # Shuffles
  - {opcodes: "PERMILP?*[rm]i*", latency: 1, micro_ops: 1, uses: {simple_shuffle: 1}}
  - mnemonics: pshufd pshuf[lh]w shufp? unpck* punpck* movs[lh]dup movhlps movlhps insertps
    latency: 1
    micro_ops: 1
    uses: {simple_shuffle: 1}
  - {mnemonics: "pmov[sz]x*", bits: 512, latency: 4}
  - mnemonics: pshufb permilp? movddup palignr pack* ps[lr]ldq pmov[sz]x*
    latency: 2
    micro_ops: 1
    uses: {shuffle: 1}
  - {opcodes: "PBROADCAST?rr BROADCASTSSrr", uses: {simple_shuffle: 1}} # timed
  - {mnemonics: "insert[fi]* *broadcast*", latency: 1, micro_ops: 1, uses: {shuffle: 1}}
  - {opcodes: "EXTRACT?128rr* EXTRACT?*Z256rr*", bits: 256, uses: {shuffle: 2}} # timed
  - {mnemonics: "perm2?128 extract[fi]*", latency: 3, micro_ops: 1, uses: {shuffle: 1}}
  - {mnemonics: "perm* *expand* *compress*", bits: 512, latency: 5}
  - {mnemonics: "perm? align? pmov*[wdq][bwd] *expand* *compress*", bits: 128, latency: 2} # timed
  - {opcodes: "*COMPRESS*rr* *EXPAND*rr*", latency: 4, micro_ops: 2, uses: {shuffle: 1.3}} # timed
  - mnemonics: perm* shuf[fi]* align? pmov[wdq][bwd] pmovs[wdq][bwd] pmovus[wdq][bwd]
    latency: 4
    micro_ops: 1
    uses: {shuffle: 1}

  # Gathers and scatters run from microcode, which keeps dispatch to itself for the whole time. Their
  # micro_ops are that time in dispatch slots; their latencies are timed, less that of a load.
  - {mnemonics: "*gather*", lanes: 2, latency: 6, micro_ops: 22, uses: {fp: 4}}
  - {mnemonics: "*gather*", lanes: 4, latency: 8, micro_ops: 28, uses: {fp: 8}}
  - {mnemonics: "*gather*", lanes: 8, bits: 512, latency: 15, micro_ops: 55, uses: {fp: 16}}
  - {mnemonics: "*gather*", lanes: 8, latency: 12, micro_ops: 46, uses: {fp: 16}}
  - {mnemonics: "*gather*", lanes: 16, latency: 27, micro_ops: 100, uses: {fp: 32}}
  - {mnemonics: "*scatter*", lanes: 2, latency: 1, micro_ops: 22, uses: {fp: 2}}
  - {mnemonics: "*scatter*", lanes: 4, latency: 1, micro_ops: 37, uses: {fp: 4}}
  - {mnemonics: "*scatter*", lanes: 8, latency: 1, micro_ops: 52, uses: {fp: 8}}
  - {mnemonics: "*scatter*", lanes: 16, latency: 1, micro_ops: 130, uses: {fp: 16}}

  # Reported in LLVM's issue 133568: a compress to memory runs from microcode. Its time is assumed,
  # at about four cycles a lane.
  - {opcodes: "*COMPRESS*mr*", lanes: [2, 4], micro_ops: 100}
  - {opcodes: "*COMPRESS*mr*", lanes: 8, micro_ops: 200}
  - {opcodes: "*COMPRESS*mr*", lanes: 16, micro_ops: 400}
  - {opcodes: "*COMPRESS*mr*", micro_ops: 800}
  # Reported in LLVM's issue 206849, for Zen 5 too
  - {opcodes: "*COMPRESS*kz *EXPAND*kz", false_dependency: true}
  # timed
  - {mnemonics: mfence, latency: 0, micro_ops: 350, uses: {}}
