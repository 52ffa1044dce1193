# AMD Zen 5, with the full 512-bit datapath: what differs from Zen 4. Every other figure is assumed
# to be the same.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   measured  timed on an EPYC of family 26, model 2, by `loopcorr calibrate` or probes like its own
#   guide     AMD's optimization guide (58455), as quoted in a Zen 5 model proposed for LLVM
#   timed     InstLatx64 (github.com/InstLatx64, at 087af2c), on a Granite Ridge
#   fitted    chosen so that the model agrees with loops timed on a Zen 5
#   assumed   not confirmed
format: 1
base: znver4
name: znver5
title: AMD Zen 5
checked: instructions and loops timed
evidence: timed
error_percent: 4

datapath_bits: 512 # measured
peak_flop: 32 # measured: two 512-bit FMAs per cycle
branch_miss_penalty: 22 # measured
l1: {bytes: 49152, ways: 12} # measured
l2:
  line_cycles: 1 # measured
  misses_in_flight: 12 # assumed
l3: {nearer_random_cycles: 1.3, held_line_cycles: 0.45} # measured
main_memory:
  nearer_line_cycles: 2.4 # measured
  nearer_random_cycles: 3.4 # measured
  held_line_cycles: 0.9 # measured
  # assumed
  shared_by: 128
  latency: 450
  misses_in_flight: 40
  shared_cycles: 0.45
gather_misses_per_page: 3 # measured on loops with one to six streams, which gave 2.5 to 3.8
tlb: # assumed
  - {bytes: 294912, latency: 0, cycles: 0}
  - {bytes: 589824, latency: 7, cycles: 0}
  - {bytes: 12582912, latency: 7, cycles: 0}
  - {bytes: 25165824, latency: 35, cycles: 10}
  - {bytes: 1073741824, latency: 100, cycles: 25}

# guide
ports: ALU0 ALU1 ALU2 ALU3 ALU4 ALU5 AGU0 AGU1 AGU2 AGU3 FP0 FP1 FP2 FP3 FP4 FP5 LS0 LS1 LS2 LS3
  LD0 LD1 ST0 ST1 ST IDIV FDIV

groups:
  # guide
  alu: ALU0 ALU1 ALU2 ALU3 ALU4 ALU5
  branch: ALU3 ALU4 ALU5
  multiply: ALU0 ALU1 ALU2
  agu: AGU0 AGU1 AGU2 AGU3
  cache: LS0 LS1 LS2 LS3
  # measured: how many there are
  select: ALU0 ALU1 ALU2 ALU3 ALU4 ALU5
  shift: ALU3 ALU4 ALU5
  simple_shuffle: FP0 FP1 FP2 FP3
  vector_store: FP4 FP5

llvm:
  resources: {BRU1: ALU5} # LLVM's tables are Zen 4's

front_end: # measured
  fetch_width: 12
  fetch_span: 6
  full_block_cycles: 1
  dispatch_width: 8
  vector_dispatch_width: 6
  call_cycles: 3

windows:
  reorder_buffer: 448 # guide; 440 were measured
  # measured
  general_registers: 212
  vector_registers: 336
  flags: 364
  stores: 104 # guide; 108 were measured

schedulers: # linger is fitted
  - {name: integer, ports: alu, size: 88, linger: 2} # assumed
  - {name: address, ports: agu, size: 56} # assumed
  # guide: two of the three schedulers of 38 entries serve arithmetic
  - {name: FP, ports: fp to_integer, size: 76, queue: 96, linger: 10}

contention:
  # Chains of additions were measured to need 0.38 to 0.5 on the ALUs; within that, both are fitted.
  idle: {alu: 0.44, fp: 0.12}

memory:
  # measured: two stores per cycle
  general_store: {uses: {agu: 1, cache: 1, alu: 1, ST0 ST1: 1}}
  vector_store: {uses: {agu: 1, cache: 1, vector_store: 1, ST0 ST1: 1}}
  # measured
  forwarding: {general: 7, failed: 15}
  wide_load: {uses: {agu: 1, cache: 1, vector_load: 1}}
  wide_store: {uses: {agu: 1, cache: 1, vector_store: 2, ST0 ST1: 2}}
  store_commit: ST
  commit_lines: 8
  split_ports: agu cache vector_load # the parts of split stores join their neighbours' in a line
  # assumed
  store_split_bytes: 64
  # fitted
  bank_conflicts: {cache: 0.55}
  store_conflicts: {vector_load: 0.7} # from 0.6 to 1 were measured
  # timed
  locked_cycles: 19.7

strings:
  # The rates are timed, and the starts assumed to be those of Zen 4.
  - {names: "stos?", start_cycles: 12, bytes_per_cycle: 62}
  - {names: "movs?", start_cycles: 15, bytes_per_cycle: 56}
  - {names: cmpsb, start_cycles: 15, bytes_per_cycle: 37}
  - {names: scasb, start_cycles: 15, bytes_per_cycle: 39}
  # assumed: glibc's routines take a few branches to start, and are then as fast as `rep`
  - {names: memset, start_cycles: 3, bytes_per_cycle: 62}
  - {names: memcpy memmove, start_cycles: 3, bytes_per_cycle: 56}

instructions:
  # Measured. A third vector operand is read through the ports of the stores, unless it is bypassed:
  # alone, each of these holds one for a cycle. The shares that do so in loops are fitted.
  - {mnemonics: fmadd* fmsub* fnmadd* fnmsub*, uses: {fp_multiply: 1, vector_store: 0.5}}
  - {mnemonics: "perm[it]2*", uses: {shuffle: 1, vector_store: 0.8}}
  - {mnemonics: "pternlog?", uses: {fp: 1, vector_store: 0.8}}
  # Measured. A product takes the result bus from a faster operation: a whole cycle among independent
  # ones, and in loops a fitted share of that.
  - {opcodes: "IMUL*rr* IMUL*rm*", uses: {multiply: 1, alu: 0.4}}
  # measured
  - {mnemonics: lea, address_terms: 3, uses: {alu: 2}}
  - {mnemonics: cmovl cmovge cmovle cmovg cmovbe cmova, flags_delay: 1, uses: {select: 2.4}}
  - {opcodes: "PCMP*Z* PTEST*M* CMPP[SD]Z*", bits: 512, latency: 5.7, uses: {fp: 3.2}}
  - {mnemonics: shld shrd, throughput: 2}
  - {mnemonics: pabs? pcmpgtq, uses: {FP0 FP3: 1}}
  - {mnemonics: rcp* rsqrt*, uses: {shuffle: 1}}
  - {mnemonics: prol* pror*, uses: {fp_multiply: 1}}
  - {mnemonics: movddup, bits: 128, uses: {simple_shuffle: 1}}
  - {opcodes: "CVT*2PDYrm CVT*2PDZ256rm* CVTPH2PSYrm", uses: {fp_add: 1}}
  - {mnemonics: phadd* phsub*, uses: {shuffle: 2, FP3: 2}}
  - {mnemonics: div idiv, bits: 64, latency: 11, uses: {ALU3: 1, IDIV: 7}}
  - {mnemonics: div idiv, latency: 11, uses: {ALU3: 1, IDIV: 6}}
  - {mnemonics: "add[ps][sd] sub[ps][sd] addsubp?", latency: 2, bypass: 1}
  - {mnemonics: "div[ps]s", latency: 10, uses: {FP1: 1, FDIV: 2.5}}
  - {mnemonics: "div[ps]d", uses: {FP1: 1, FDIV: 4}}
  - {mnemonics: "sqrt[ps]s", latency: 14, uses: {FP1: 1, FDIV: 4.5}}
  - {mnemonics: "sqrt[ps]d", latency: 20, uses: {FP1: 1, FDIV: 7.5}}
  - {mnemonics: permq permpd, latency: 4}
  - {mnemonics: "*comis? cvt*s[sd]2*si", uses: {fp_add: 1, to_integer: 1}}
  - {opcodes: "MOVPDI2DI*rr MOVPQIto64*rr *MOVMSK*", uses: {to_integer: 1}}
  - {opcodes: PEXTR*rr*, uses: {shuffle: 1, to_integer: 1}}
  - {opcodes: "*MASKMOV*mr", micro_ops: 2, uses: {fp_multiply: 1}}
  - {mnemonics: "*gather*", lanes: 4, latency: 6.5, micro_ops: 32} # from the register that it merges into
  - {mnemonics: "*gather*", lanes: 8, bits: 512, micro_ops: 64}
  - {mnemonics: "*gather*", lanes: 16, micro_ops: 100}
  - {mnemonics: "*scatter*", lanes: 8, micro_ops: 72}
  - {mnemonics: "*scatter*", lanes: 16, micro_ops: 136}
  # assumed: a compress to memory no longer runs from microcode
  - {opcodes: "*COMPRESS*mr*", micro_ops: 8}
  # timed
  - {mnemonics: mfence, micro_ops: 660}
  - {mnemonics: tzcnt bsf bsr, uses: {shift: 1}}
  - {mnemonics: bls*, latency: 1, uses: {ALU4 ALU5: 1}}
  - {mnemonics: pdep pext crc32, uses: {multiply: 1}}
  - {mnemonics: mul imul mulx, uses: {multiply: 2}}
  - mnemonics: cvt*dq2pd cvtps2pd cvtph2ps cvt*ps2*qq cvtpd2ps cvt*pd2*dq cvtps2ph cvt*qq2ps
      cvtneps2bf16
    bits: [256, 512]
    uses: {fp_add: 1.2, shuffle: 1.2}
  - {mnemonics: "ptest testp? extractps", throughput: 0.5}
  - {opcodes: "KMOV?rk*", throughput: 0.5}
  - {mnemonics: phadd* phsub*, latency: 4}
  - {opcodes: "PBROADCAST?rr BROADCASTSSrr", uses: {fp: 1}}
  - {opcodes: "EXTRACT?128rr* EXTRACT?*Z256rr*", uses: {shuffle: 1}}
  - {opcodes: "*COMPRESS*rr* *EXPAND*rr*", uses: {shuffle: 2}}
  - {mnemonics: "*gather*", lanes: 2, latency: 8, micro_ops: 24}
  - {mnemonics: "*gather*", lanes: 8, latency: 15}
  - {mnemonics: "*gather*", lanes: 16, latency: 23}
  # Measured on chains long enough to fill the scheduler: no vector instruction then takes under two cycles.
  - {opcodes: "MOVS[SD]*rr* MOV[AU]P?Z*rrk* MOVDQ*Z*rrk*", latency: 2}
  - {opcodes: "PCMP*Z*", latency: 4}
  - mnemonics: padd? psub? pmin?? pmax?? pcmpeq? pcmpgt? pand* por* pxor* pternlog? andp? andnp?
      orp? xorp? *blend* ps[lr][la]* pshuf* shufp? *unpck* movs[lh]dup movhlps movlhps insert*
    latency: 2
