# The performance core of Intel Arrow Lake, Lion Cove. Unlike its forerunners, it has separate ports
# for integers and vectors. The cache of 192 KiB between its first level and L2 is left out.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   timed     InstLatx64 (github.com/InstLatx64, at 087af2c), on a Core Ultra 7 265K
#   Chen      Jiajie Chen's diagram (github.com/jiegec/cpu, at d8a73b3)
#   assumed   not confirmed
format: 1
base: meteorlake
name: arrowlake
title: Intel Arrow Lake P-core
evidence: published
threads_per_core: 1
same_core:
  arrowlake-s: Intel Arrow Lake P-core
  arrowlake_s: Intel Arrow Lake P-core

l2: {bytes: 3145728, latency: 17} # timed
l3: {bytes: 31457280, latency: 82} # timed
main_memory: {latency: 400} # timed

ports: P0 P1 P2 P3 P4 P5 P10 P11 P20 P21 P22 P25 P26 P27 V0 V1 V2 V3 ST MS IDIV FDIV # Chen
groups: # Chen
  alu: P0 P1 P2 P3 P4 P5
  shift: P1 P3 P5
  branch: P0 P2 P4
  load: P20 P21 P22
  store_address: P25 P26 P27
  store_data: P10 P11
  fma: V0 V2
  vector_alu: V0 V1 V2 V3
  simple_shuffle: V1 V3
  wide_alu: V0 V1
  wide_fma: V0 V2
  # The ports that do the work of those that the base's rules and LLVM's tables name
  p0: V0 V2
  p1: P1 P3 P5
  p2: P20
  p3: P21
  p4: P10
  p5: V1 V3
  p6: P1 P3 P5
  p7: P25 P27
  p8: P26
  p9: P11
  p10: P22
  p11: P5
llvm:
  resources:
    {Port00_01: fma, Port00_05: vector_alu, Port01_05: simple_shuffle, Port00_01_05: vector_alu,
     Port00_06: shift, Port00_01_05_06: alu, Port00_01_05_06_11: alu, Port01_05_11: alu,
     Port01_05_10: alu}

front_end: {dispatch_width: 8, retire_width: 12} # Chen
windows: {reorder_buffer: 576} # Chen
schedulers: # the kinds are Chen's, and their sizes assumed
  - {name: integer, ports: alu, size: 97}
  - {name: vector, ports: vector_alu, size: 114}
  - {name: address, ports: load store_address, size: 62}
  - {name: store, ports: store_data, size: 38}

contention: {bound_ports: [], idle: {}} # assumed: its schedulers are of another design

memory: # timed
  general_load: {latency: 4}
  forwarding: {wide: 12.6}
  locked_cycles: 20

instructions: # timed
  - {mnemonics: "j*", uses: {branch: 1}} # Chen
  - {mnemonics: pause, uses: {MS: 43}}

  # Integer
  - {mnemonics: div idiv, bits: 64, latency: 19}
  - {mnemonics: div idiv, latency: 17}
  - {opcodes: "MUL64? IMUL64? MULX64*", latency: 5, uses: {shift: 3}}
  - {mnemonics: lea, scale: [2, 4, 8], uses: {shift: 1}}
  - {mnemonics: andn blsi blsmsk blsr, uses: {shift: 1}}
  - {mnemonics: "cmov*", uses: {alu: 1}}
  - {mnemonics: bsf bsr lzcnt tzcnt popcnt crc32 pdep pext, latency: 4, throughput: 1}

  # Between general and vector registers. Only the way there and back was timed.
  - opcodes: MOVPDI2DI*rr MOVDI2PDI*rr MOVPQIto64*rr MOV64toPQI*rr MOVSS2DI*rr MOVDI2SS*rr
      MOVSDto64*rr MOV64toSD*rr
    latency: 4.7
  - {mnemonics: "cvt*s[sd]2si cvtsi2s[sd]", latency: 9.5}
  - {mnemonics: "*comis[sd] *movmsk*", throughput: 0.66}
  - {opcodes: "PEXTR*rr* EXTRACTPS*rr* PTEST*rr", throughput: 0.9}

  # The divider takes 256 bits at once.
  - {mnemonics: "div[ps]s", latency: 7, uses: {simple_shuffle: 1, FDIV: 2}}
  - {mnemonics: "div[ps]d sqrt[ps]s", latency: 10, uses: {simple_shuffle: 1, FDIV: 3.5}}
  - {mnemonics: "sqrt[ps]d", latency: 15, uses: {simple_shuffle: 1, FDIV: 6}}

  # Other vectors
  - {mnemonics: "haddp? hsubp?", latency: 4.2}
  - {mnemonics: "rcp?s rsqrt?s", throughput: 1}
  - {mnemonics: dpps, uses: {fma: 3}}
  - {mnemonics: "cvt*pd2dq cvtpd2ps cvt??2pd cvtph2ps cvtps2ph", throughput: 0.85}
  - {opcodes: "PS[LR][LA][WDQ]rr PS[LR][LA][WDQ]Yrr", throughput: 0.83} # by a register
  - {mnemonics: "pmov[sz]x*", opcodes: "*rr", bits: 256, throughput: 0.75}
  - {mnemonics: pmuldq pmuludq, latency: 3}
  - {mnemonics: pmulld, latency: 6}
  - {mnemonics: "pmulh* pmullw pmadd* pdp*", latency: 4}
