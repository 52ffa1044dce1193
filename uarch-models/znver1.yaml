# AMD Zen and Zen+.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   measured    timed on an EPYC of family 23, model 1, against a chain of dependent adds
#   InstLatx64  its timings of a Ryzen 5 1500X
#   LLVM        X86ScheduleZnver1.td, which quotes AMD's optimization guide
#   fitted      chosen so that the model agrees with loops timed on that EPYC
#   assumed     not confirmed
format: 1
name: znver1
title: AMD Zen
checked: instructions and loops timed

vector_bits: 256
datapath_bits: 128 # measured: 256-bit instructions have half the throughput
peak_flop: 8 # measured: two 128-bit FMAs per cycle
threads_per_core: 2
branch_miss_penalty: 17.5 # measured
l1: {bytes: 32768, ways: 8, line_bytes: 64, misses_per_set: 1} # measured
l2: # measured
  bytes: 524288
  latency: 12
  misses_in_flight: 6
  line_cycles: 2
  strided_cycles: 2.1
  one_stream: {load: 2, store: 2.1, update: 1.9}
  exposed: {accesses: 0.1, arithmetic: 0.2}
l3: # measured
  bytes: 7471104
  shared_by: 4 # assumed
  latency: 33
  misses_in_flight: 13
  line_cycles: 1.6
  write_back_cycles: 0.1
  strided_cycles: 3
  random_update_cycles: 3.2
  one_stream: {load: 2.4, store: 2.6, update: 2.5}
  exposed: {accesses: 0.4, arithmetic: 0.45}
main_memory: # measured
  shared_by: 32 # assumed
  shared_cycles: 1.4 # assumed
  latency: 280
  misses_in_flight: 30
  line_cycles: 5.9
  write_back_cycles: 6.5
  strided_cycles: 13
  random_update_cycles: 10.4
  one_stream: {load: 11.5, store: 17.2, update: 16.7}
  exposed: {accesses: 0.45, arithmetic: 0.45}
tlb: # measured in a virtual machine, whose page walks are longer
  - {bytes: 131072, latency: 0, cycles: 0}
  - {bytes: 524288, latency: 8, cycles: 0}
  - {bytes: 4194304, latency: 8, cycles: 0}
  - {bytes: 8388608, latency: 83, cycles: 35}
  - {bytes: 16777216, latency: 111, cycles: 43}
  - {bytes: 67108864, latency: 115, cycles: 48}
  - {bytes: 268435456, latency: 200, cycles: 55}

# LLVM's, and these: LD0 and LD1 read the cache, ST writes it, MSROM delivers microcode, and IDIV and
# FDIV are the dividers.
ports: ALU0 ALU1 ALU2 ALU3 AGU0 AGU1 FPU0 FPU1 FPU2 FPU3 LD0 LD1 ST MSROM IDIV FDIV

groups:
  # LLVM
  alu: ALU0 ALU1 ALU2 ALU3
  branch: ALU0 ALU3
  multiply: ALU1
  agu: AGU0 AGU1
  fp: FPU0 FPU1 FPU2 FPU3
  fp_multiply: FPU0 FPU1
  fp_add: FPU2 FPU3
  vector_add: FPU0 FPU1 FPU3
  shuffle: FPU1 FPU2
  # measured, by which instructions compete
  load: LD0 LD1
  saturate: FPU0 FPU3
  vector_multiply: FPU0
  vector_shift: FPU2
  transfer: FPU2 # stores, and moves between the register files
  convert: FPU3

llvm:
  resources:
    {ALU0: ALU0, ALU1: ALU1, ALU2: ALU2, ALU3: ALU3, AGU0: AGU0, AGU1: AGU1,
     FPU0: FPU0, FPU1: FPU1, FPU2: FPU2, FPU3: FPU3, Divider: IDIV, Multiplier: []}

front_end: # measured
  dispatch_width: 5
  vector_dispatch_width: 4
  splits_wide: true
  retire_width: 8 # LLVM
  fetch_width: 7 # eight instructions, of which a loop's compare and branch are two
  fetch_bytes: 64
  taken_branch_cycles: 1 # for up to five in a loop; beyond that, up to 2
  call_cycles: 4
  fuses_with_branch: cmp test
  eliminates_general_moves: true
  eliminates_vector_moves: true
  eliminates_zeroing: false

windows: # measured
  reorder_buffer: 184
  general_registers: 148
  vector_registers: 152
  flags: 148
  loads: 72 # LLVM
  stores: 44

schedulers: # LLVM; the queue is assumed, and linger is fitted
  - {name: address, ports: agu, size: 28}
  - {name: integer, ports: alu, size: 56}
  - {name: FP, ports: fp, size: 36, queue: 64, linger: 3}

memory: # measured
  general_load: {latency: 4, uses: {agu: 1, load: 1}}
  vector_load: {latency: 7, uses: {agu: 1, load: 1}}
  wide_load: {latency: 7, uses: {agu: 2, load: 2}} # the latency is assumed
  general_store: {uses: {agu: 1, alu: 1.3, ST: 1}} # the 0.3 is fitted, as below
  vector_store: {uses: {agu: 1, transfer: 1, ST: 1}}
  wide_store: {uses: {agu: 2, transfer: 2, ST: 2}}
  scaled_index_latency: 1
  load_split_bytes: 32
  store_split_bytes: 16
  split_ports: load ST
  forwarding: {renamed: 7, general: 7, vector: 8, failed: 18}
  locked_cycles: 19.6 # InstLatx64

strings: # measured; the routines are those of glibc 2.36
  - {names: stosq movsq, max_bytes: 511, start_cycles: 19, bytes_per_cycle: 7.5}
  - {names: stosd movsd, max_bytes: 255, start_cycles: 19, bytes_per_cycle: 4} # assumed
  - {names: stosb movsb, max_bytes: 63, start_cycles: 19, bytes_per_cycle: 1}
  - {names: "stos? movs?", start_cycles: 78, bytes_per_cycle: 16}
  - {names: scasb, start_cycles: 27, bytes_per_cycle: 0.5}
  - {names: cmpsb, start_cycles: 25, bytes_per_cycle: 0.33}
  - {names: memset, start_cycles: 3, bytes_per_cycle: 17}
  - {names: memcpy memmove, start_cycles: 4, bytes_per_cycle: 17}
  - {names: memcmp strcmp, start_cycles: 5, bytes_per_cycle: 16}
  - {names: strlen memchr, start_cycles: 5, bytes_per_cycle: 33}

# Figures were measured on one or a few instructions of each class, but for those marked otherwise.
# Where an instruction uses several groups, how its work is split between them is assumed.
#
# The micro_ops of microcode are the dispatch slots that it keeps from other instructions. Where
# that differs between integer and vector neighbours, the figure lies between the two.
instructions:
  # A value takes one more cycle to pass between the floating-point units and those for integers and
  # shuffles. A recurrence that goes one way comes back, so both cycles are charged on the way back.
  - mnemonics: padd* psub* pmin* pmax* pcmp* pand* por pxor pabs? psign? pavg? pmul* pmadd* psadbw
      ps[lr][la]* pblend* phadd* phsub* pshuf* shufp? unpck* punpck* pack* palignr pmov[sz]x* perm*
      movddup movs[lh]dup movhlps movlhps insert* extract[fi]128 *broadcast* pinsr?
    bypass: 2
  - {opcodes: "MOV[AU]P[SD]Yrr* MOVDQ[AU]Yrr*", latency: 1, bypass: 2, uses: {vector_add: 0.5}}

  # Loads and stores that need no other unit
  - opcodes: MOVZX*rm* MOV*mi* MOV[LS]*mr BROADCASTS[SD]*m PBROADCAST[DQ]*m BROADCAST[FI]*m
      MOVDDUPrm MOVDI2PDI*rm MOVQI2PQI*rm MOVPDI2DI*mr MOVPQI2QI*mr MOVNT* PUSH64r POP64r
    latency: 0
    micro_ops: 1
    uses: {}
  - {opcodes: "EXTRACT?128mr*", bits: 256, latency: 1, micro_ops: 1, uses: {vector_add: 1}}
  - {opcodes: EXTRACT*mr* PEXTR*mr* MOVHP?*mr, latency: 1, micro_ops: 2, uses: {shuffle: 1}}
  - {opcodes: "MOV[HL]P[SD]*rm PINSR*rm*", latency: 1, micro_ops: 1, uses: {shuffle: 1}}

  # Integer. Each ALU has its own queue, so an operation may wait while another ALU is free.
  # Independent ones run four to a cycle, but those of compiled loops about three. The 1.3, and the
  # `alu` cycle of a multiplication, are fitted to that loss.
  - {opcodes: "JCC* JMP*", latency: 1, micro_ops: 1, uses: {branch: 1}}
  - {mnemonics: lea, scale: [2, 4, 8], latency: 2, micro_ops: 1, uses: {agu: 1, alu: 1.3}}
  - {mnemonics: lea, address_terms: 3, latency: 2, micro_ops: 1, uses: {agu: 1, alu: 1.3}}
  - {opcodes: "MOV*ri* MOVSX* MOVZX*rr*", latency: 1, micro_ops: 1, uses: {alu: 1.3}}
  - mnemonics: add sub and or xor not neg inc dec cmp test lea shl shr sar rol ror shlx shrx sarx rorx
      cmov* set* andn bextr bzhi bswap popcnt lzcnt cdq cqo cdqe
    latency: 1
    micro_ops: 1
    uses: {alu: 1.3}
  - {mnemonics: adc sbb, latency: 1, micro_ops: 1, uses: {alu: 3}}
  - {opcodes: "TZCNT* BLS* BT[CRS]*rr BT[CRS]*ri*", latency: 2, micro_ops: 1, uses: {alu: 2}}
  - {opcodes: "IMUL*rr* IMUL*rm*", latency: 3, micro_ops: 1, uses: {multiply: 1, alu: 1}}
  - {mnemonics: mul imul mulx, latency: 4, micro_ops: 1, uses: {multiply: 2}}
  - {mnemonics: bsf shld shrd, latency: 3, micro_ops: 11, uses: {alu: 6, MSROM: 3}}
  - {mnemonics: bsr, latency: 4, micro_ops: 16, uses: {alu: 6, MSROM: 4}}
  - {mnemonics: crc32, latency: 3, micro_ops: 7, uses: {alu: 3, MSROM: 3}}
  # A division takes from 14 to 45 cycles as its quotient grows; these are for one of 14 bits.
  - {mnemonics: div idiv, latency: 20, micro_ops: 2, uses: {ALU2: 1, IDIV: 20}}
  # These take about 4 cycles for each set bit of the mask, and at least 20; here, for 16 bits.
  - {mnemonics: pdep pext, latency: 69, micro_ops: 340, uses: {alu: 69, MSROM: 69}}

  # Floating point. Two FMAs in a cycle keep one adder from starting an addition.
  - {mnemonics: "add[ps][sd] sub[ps][sd] addsubp?", latency: 3, micro_ops: 1, uses: {fp_add: 1}}
  - {mnemonics: "mul[ps]s", latency: 3, micro_ops: 1, uses: {fp_multiply: 1}}
  - {mnemonics: "mul[ps]d", latency: 4, micro_ops: 1, uses: {fp_multiply: 1}}
  - {mnemonics: fmadd* fmsub* fnmadd* fnmsub*, latency: 5, micro_ops: 1, uses: {fp_multiply: 1, fp_add: 0.5}}
  - mnemonics: min[ps][sd] max[ps][sd] cmp[ps][sd] blendp? blendvp?
    latency: 1
    micro_ops: 1
    uses: {fp_multiply: 1}
  # On InstLatx64's Ryzen, a division of floats is faster: a latency of 10, and one every 3 cycles.
  - {mnemonics: "div[ps][sd]", latency: 13, micro_ops: 1, uses: {FPU3: 1, FDIV: 4.5}}
  - {mnemonics: "sqrt[ps]s", latency: 14, micro_ops: 1, uses: {FPU3: 1, FDIV: 5}}
  - {mnemonics: "sqrt[ps]d", latency: 20, micro_ops: 1, uses: {FPU3: 1, FDIV: 8}}
  - {mnemonics: "rcp[ps]s rsqrt[ps]s", latency: 5, micro_ops: 1, uses: {fp_multiply: 2}}
  - {mnemonics: "*comis?", latency: 4, micro_ops: 2, uses: {fp_multiply: 1, transfer: 1}}

  # Conversions, and moves between register files
  - {opcodes: "CVTSI*2S[SD]rr*", latency: 4, micro_ops: 2, uses: {transfer: 1, convert: 1}}
  - {mnemonics: "cvt*s[sd]2si", latency: 7, micro_ops: 2, uses: {convert: 1, transfer: 1}}
  - {opcodes: CVTDQ2PDYrm, bits: 256, latency: 7, micro_ops: 8, uses: {convert: 2, shuffle: 2, MSROM: 3}}
  - mnemonics: cvtdq2pd cvt*pd2dq cvtph2ps cvtps2ph
    bits: 256
    latency: 7
    micro_ops: 4
    uses: {convert: 2, shuffle: 2, MSROM: 2}
  - {mnemonics: cvtdq2pd cvt*pd2dq, latency: 7, micro_ops: 2, uses: {convert: 1, shuffle: 1}}
  - {mnemonics: cvtph2ps cvtps2ph, latency: 7, micro_ops: 4, uses: {convert: 1, MSROM: 2}} # InstLatx64
  - {mnemonics: cvtps2pd cvtpd2ps, bits: 128, latency: 3} # InstLatx64
  - {mnemonics: cvtpd2ps, bits: 256, latency: 6} # InstLatx64
  - {mnemonics: cvt* round*, latency: 4, micro_ops: 1, uses: {convert: 1}}
  - {opcodes: "MOVDI2PDIrr MOV64toPQIrr MOVPDI2DIrr MOVPQIto64rr", latency: 3, micro_ops: 1, uses: {transfer: 1}}
  - {mnemonics: "*movmsk*", bits: [128, 256], latency: 3, micro_ops: 1, uses: {transfer: 1}}
  - {mnemonics: ptest testp?, bits: 256, latency: 4, micro_ops: 4, uses: {transfer: 1, fp: 2, MSROM: 2}}
  - {mnemonics: ptest testp?, latency: 3, micro_ops: 1, uses: {transfer: 1}}
  - {opcodes: PEXTR*rr* EXTRACTPSrr*, latency: 4, micro_ops: 2, uses: {shuffle: 1, transfer: 1}}
  - {opcodes: "PINSR*rr*", latency: 1.5, micro_ops: 2, uses: {transfer: 1, shuffle: 1}}

  # Vector integer and logic
  - {mnemonics: pand* por pxor andp? andnp? orp? xorp?, latency: 1, micro_ops: 1, uses: {fp: 1}}
  - {opcodes: "MOVS[SD]rr*", latency: 1, micro_ops: 1, uses: {fp: 1}}
  - {mnemonics: pcmpgtq pblendvb, latency: 1, micro_ops: 1, uses: {vector_multiply: 1}}
  - mnemonics: pcmpeqq pabs? psign? pavg? padds? paddus? psubs? psubus?
    latency: 1
    micro_ops: 1
    uses: {saturate: 1}
  - mnemonics: padd? psub? pmin?? pmax?? pcmpeq? pcmpgt? pblendd pblendw
    latency: 1
    micro_ops: 1
    uses: {vector_add: 1}
  - {mnemonics: pmulld, latency: 4, micro_ops: 1, uses: {vector_multiply: 2}}
  - {mnemonics: pmulhrsw pmaddubsw, latency: 4} # InstLatx64
  - {mnemonics: pmul* pmadd* psadbw, latency: 3, micro_ops: 1, uses: {vector_multiply: 1}}
  - {mnemonics: "ps[lr][la][wdq]", latency: 1, micro_ops: 1, uses: {vector_shift: 1}}
  - {mnemonics: "ps[lr][la]v?", latency: 3, micro_ops: 1, uses: {FPU1: 1, FPU3: 1, FPU1 FPU3: 2}}

  # Horizontal sums; InstLatx64's latencies
  - {opcodes: "*HADD*Yrm *HSUB*Yrm", bits: 256, micro_ops: 12, uses: {shuffle: 4, MSROM: 4}}
  - {mnemonics: hadd* hsub*, bits: 256, latency: 6, micro_ops: 8, uses: {shuffle: 4, fp_add: 2, MSROM: 3}}
  - {mnemonics: hadd* hsub*, latency: 6.5, micro_ops: 4, uses: {shuffle: 2, fp_add: 1, MSROM: 2}}
  - {mnemonics: phadd* phsub*, bits: 256, latency: 3, micro_ops: 8, uses: {shuffle: 4, vector_add: 2, MSROM: 3}}
  - {mnemonics: phadd* phsub*, latency: 2, micro_ops: 4, uses: {shuffle: 2, vector_add: 1, MSROM: 2}}
  - {mnemonics: phminposuw, latency: 3, micro_ops: 1, uses: {shuffle: 4}}
  - {mnemonics: dpps, bits: [128, 256], latency: 15, micro_ops: 12, uses: {fp: 8, MSROM: 4}}
  - {mnemonics: dppd, latency: 10, micro_ops: 8, uses: {fp: 3, MSROM: 3}}

  # Shuffles. Most of those that cross the halves of a register are microcoded.
  - {opcodes: "PERMILP?r[rm] PERMILP?Yr[rm]", latency: 3, micro_ops: 1, uses: {FPU1: 1, FPU3: 1, FPU1 FPU3: 2}}
  - {opcodes: "EXTRACT?128rr*", bits: 256, latency: 1, micro_ops: 1, uses: {vector_add: 1}}
  - {mnemonics: "insert[fi]128", latency: 1, micro_ops: 1, uses: {vector_add: 1}}
  - {mnemonics: "pmov[sz]x* permq permpd", bits: 256, latency: 2, micro_ops: 5, uses: {shuffle: 3, MSROM: 2}}
  - {mnemonics: permd permps, bits: 256, latency: 5, micro_ops: 8, uses: {shuffle: 4, MSROM: 4}}
  - {opcodes: "PERM2?128rm*", bits: 256, latency: 3, micro_ops: 12, uses: {fp: 8, MSROM: 4}}
  - {mnemonics: "perm2?128", bits: 256, latency: 3, micro_ops: 8, uses: {fp: 8, MSROM: 3}}
  - mnemonics: pshuf* shufp? unpck* punpck* movddup movs[lh]dup movhlps movlhps insertps permilp?
      palignr pack* ps[lr]ldq pmov[sz]x* *broadcast*
    latency: 1
    micro_ops: 1
    uses: {shuffle: 1}

  # Masked moves and gathers run from microcode, lane by lane. Their latencies are from InstLatx64.
  - {mnemonics: pmaskmov? maskmovp?, lanes: 2, latency: 4, micro_ops: 12, uses: {fp: 4, MSROM: 4}}
  - {mnemonics: pmaskmov? maskmovp?, lanes: 4, latency: 6, micro_ops: 20, uses: {fp: 8, MSROM: 6}}
  - {opcodes: "*MASKMOV*mr", lanes: 8, latency: 10, micro_ops: 44, uses: {fp: 16, MSROM: 12}}
  - {opcodes: "*MASKMOV*rm", lanes: 8, latency: 10, micro_ops: 36, uses: {fp: 16, MSROM: 10}}
  - {mnemonics: "*gather*", lanes: 2, latency: 7, micro_ops: 40, uses: {fp: 8, MSROM: 9}}
  - {mnemonics: "*gather*", lanes: 4, latency: 9, micro_ops: 55, uses: {fp: 16, MSROM: 12}}
  - {mnemonics: "*gather*", lanes: 8, latency: 13, micro_ops: 95, uses: {fp: 32, MSROM: 20}}
  - {mnemonics: vzeroupper, latency: 0, micro_ops: 26, uses: {MSROM: 6}}
  - {mnemonics: mfence, latency: 0, micro_ops: 370, uses: {}} # InstLatx64
