# AMD Zen 5, with the full 512-bit datapath: what differs from Zen 4. Every other figure is assumed
# to be the same.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   guide     AMD's optimization guide (58455), as quoted in a Zen 5 model proposed for LLVM
#   fitted    chosen so that the model agrees with loops timed on a Zen 5
#   assumed   not confirmed
format: 1
base: znver4
name: znver5
title: AMD Zen 5
checked: loops timed

datapath_bits: 512 # fitted: 512-bit loops take no longer per iteration than 256-bit ones
peak_flop: 32 # two 512-bit FMAs per cycle, by the above
branch_miss_penalty: 15 # guide
l1: {bytes: 49152, ways: 12} # assumed

# guide
ports: ALU0 ALU1 ALU2 ALU3 ALU4 ALU5 AGU0 AGU1 AGU2 AGU3 FP0 FP1 FP2 FP3 FP4 FP5 LS0 LS1 LS2 LS3
  LD0 LD1 ST0 ST1 IDIV FDIV

groups:
  # guide
  alu: ALU0 ALU1 ALU2 ALU3 ALU4 ALU5
  branch: ALU3 ALU4 ALU5
  multiply: ALU0 ALU1 ALU2
  agu: AGU0 AGU1 AGU2 AGU3
  cache: LS0 LS1 LS2 LS3
  # assumed
  select: ALU0 ALU1 ALU2 ALU3 ALU4 ALU5
  shift: ALU3 ALU4 ALU5
  # fitted
  vector_store: FP4 FP5

llvm:
  resources: {BRU1: ALU5} # LLVM's tables are Zen 4's

front_end:
  fetch_width: 12 # assumed: two of the op cache's entries, which the guide gives as 6 instructions
  dispatch_width: 8 # guide
  vector_dispatch_width: 6 # assumed

windows:
  reorder_buffer: 448 # guide
  general_registers: 208 # the guide's 240, less an assumed 32 that hold the committed state
  vector_registers: 352 # the guide's 384, less 32
  flags: 192 # assumed
  stores: 104 # guide

schedulers: # linger is fitted
  - {name: integer, ports: alu, size: 88, linger: 2} # assumed
  - {name: address, ports: agu, size: 56} # assumed
  # guide: two of the three schedulers of 38 entries serve arithmetic
  - {name: FP, ports: fp to_integer, size: 76, queue: 96, linger: 6}

memory:
  # guide: two stores per cycle
  general_store: {uses: {agu: 1, cache: 1, alu: 1.5, ST0 ST1: 1}}
  vector_store: {uses: {agu: 1, cache: 1, vector_store: 1, ST0 ST1: 1}}
  # assumed
  wide_load: {uses: {agu: 1, cache: 1, vector_load: 1}}
  wide_store: {uses: {agu: 1, cache: 1, vector_store: 2, ST0 ST1: 2}}
  store_split_bytes: 64
  store_commit: []
  # fitted
  bank_conflicts: {cache: 0.55}

instructions:
  # fitted: dependent integer code keeps about four of the six ALUs busy
  - {mnemonics: add sub and or xor not neg inc dec cmp test lea, uses: {alu: 1.45}}
  - {mnemonics: shl shr sar, uses: {shift: 1, alu: 0.45}}
  # fitted
  - {mnemonics: "add[ps][sd] sub[ps][sd] addsubp?", latency: 2}
  - {mnemonics: "sqrt[ps]s", uses: {FP1: 1, FDIV: 4.25}}
  - {mnemonics: "sqrt[ps]d", uses: {FP1: 1, FDIV: 7.5}}
  - {mnemonics: "*gather*", lanes: 8, bits: 512, micro_ops: 118}
  # assumed
  - {mnemonics: "*gather*", lanes: 16, micro_ops: 200}
  - {mnemonics: cvtdq2pd cvtps2pd cvtpd2ps cvt*pd2dq, bits: 512, uses: {fp_add: 1, shuffle: 1}}
  - {mnemonics: div idiv, bits: 64, uses: {ALU3: 1, IDIV: 7}}
  - {mnemonics: div idiv, uses: {ALU3: 1, IDIV: 6}}
  # assumed: no vector instruction takes less than two cycles
  - {opcodes: "PCMP*Z*", latency: 4}
  - mnemonics: padd? psub? pmin?? pmax?? pcmpeq? pcmpgt? pand* por* pxor* pternlog? andp? andnp?
      orp? xorp? *blend* ps[lr][la]* pshuf* shufp? *unpck* movs[lh]dup movhlps movlhps insert*
    latency: 2
