# Measured by `loopcorr calibrate`. What is not here, ports included, is as in znver1.
# Where that differs by over a tenth, a comment gives its figure.
format: 1
name: znver1
title: znver1, calibrated
checked: instructions timed

peak_flop: 8 # was none
branch_miss_penalty: 20.5 # was 17

l1:
  bytes: 32768 # was none
  ways: 8 # was none
  line_bytes: 64 # was none
  miss_latency: 13 # was none
  fill_cycles: 2 # was none

front_end:
  dispatch_width: 5 # was 4
  vector_dispatch_width: 4
  taken_branch_cycles: 1
  call_cycles: 4
  eliminates_general_moves: true # was false
  eliminates_vector_moves: true # was false

windows:
  reorder_buffer: 184
  general_registers: 148 # was none
  vector_registers: 152 # was none
  flags: 148 # was none
  stores: 44 # was none

memory:
  general_load:
    latency: 4
    throughput: 0.5
  general_store:
    throughput: 1 # was 0.5
  vector_load:
    throughput: 0.5
  vector_store:
    throughput: 1 # was 0.5
  wide_load:
    throughput: 1 # was 0.5
  wide_store:
    throughput: 2 # was 0.5
  scaled_index_latency: 1 # was 0
  forwarding:
    renamed: 7 # was 4
    general: 7 # was 4
    vector: 8
    failed: 18 # was 12

instructions:
  - mnemonics: "shl shr sar rol ror"
    latency: 1
    throughput: 0.26
  - mnemonics: "lea"
    address_terms: 3
    latency: 2 # was 1
    throughput: 0.58 # was 0.25
  - opcodes: "IMUL*rr* IMUL*rm*"
    latency: 3 # was 4
    throughput: 1
  - mnemonics: "div idiv"
    bits: 32
    latency: 20 # was 25
    throughput: 20 # was 25
  - mnemonics: "div idiv"
    bits: 64
    latency: 20 # was 41
    throughput: 20 # was 41
  - mnemonics: "add[ps][sd] sub[ps][sd]"
    bits: 128
    latency: 3
    throughput: 0.5
  - mnemonics: "add[ps][sd] sub[ps][sd]"
    bits: 256
    latency: 3
    throughput: 1
  - mnemonics: "mul[ps][sd]"
    bits: 128
    latency: 4
    throughput: 0.5
  - mnemonics: "mul[ps][sd]"
    bits: 256
    latency: 4
    throughput: 1
  - mnemonics: "fmadd* fmsub* fnmadd* fnmsub*"
    bits: 128
    latency: 5
    throughput: 0.5
  - mnemonics: "fmadd* fmsub* fnmadd* fnmsub*"
    bits: 256
    latency: 5
    throughput: 1
  - mnemonics: "min[ps][sd] max[ps][sd]"
    bits: 128
    latency: 1
    throughput: 0.5
  - mnemonics: "min[ps][sd] max[ps][sd]"
    bits: 256
    latency: 1
    throughput: 1
  - opcodes: "CMP[PS][SD]r* CMPP[SD]Yr*"
    bits: 128
    latency: 1
    throughput: 0.5
  - opcodes: "CMP[PS][SD]r* CMPP[SD]Yr*"
    bits: 256
    latency: 1
    throughput: 1
  - mnemonics: "divss"
    bits: 128
    latency: 13 # was 10
    throughput: 4.5 # was 3
  - mnemonics: "divsd"
    bits: 128
    latency: 13
    throughput: 4.5 # was 5
  - mnemonics: "divps"
    bits: 128
    latency: 13 # was 10
    throughput: 4.5 # was 3
  - mnemonics: "divps"
    bits: 256
    latency: 13 # was 10
    throughput: 9 # was 6
  - mnemonics: "divpd"
    bits: 128
    latency: 13
    throughput: 4.5 # was 5
  - mnemonics: "divpd"
    bits: 256
    throughput: 9
  - mnemonics: "sqrtss"
    bits: 128
    latency: 14
    throughput: 5
  - mnemonics: "sqrtsd"
    bits: 128
    latency: 20
    throughput: 8
  - mnemonics: "sqrtps"
    bits: 128
    latency: 14
    throughput: 5
  - mnemonics: "sqrtps"
    bits: 256
    latency: 14
    throughput: 10
  - mnemonics: "sqrtpd"
    bits: 128
    latency: 20
    throughput: 8
  - mnemonics: "sqrtpd"
    bits: 256
    latency: 20
    throughput: 16
  - mnemonics: "rcp[ps]s rsqrt[ps]s"
    bits: 128
    latency: 5
    throughput: 1 # was 0.5
  - mnemonics: "rcp[ps]s rsqrt[ps]s"
    bits: 256
    latency: 5
    throughput: 2 # was 1
  - mnemonics: "round*"
    bits: 128
    latency: 4
    throughput: 1
  - mnemonics: "round*"
    bits: 256
    latency: 4
    throughput: 2 # was 1
  - mnemonics: "cvtdq2ps cvt*ps2dq"
    bits: 128
    latency: 4 # was 5
    throughput: 1
  - mnemonics: "cvtdq2ps cvt*ps2dq"
    bits: 256
    latency: 4 # was 5
    throughput: 2 # was 1
  - opcodes: "CVTPS2PD*rr* CVTDQ2PD*rr*"
    bits: 128
    latency: 3
    throughput: 1
  - opcodes: "CVTPS2PD*rr* CVTDQ2PD*rr*"
    bits: 256
    latency: 4 # was 3
    throughput: 2 # was 1
  - mnemonics: "padd? psub?"
    bits: 128
    latency: 1
    throughput: 0.33
  - mnemonics: "padd? psub?"
    bits: 256
    latency: 1
    throughput: 0.67
  - mnemonics: "pand* por* pxor* andp? andnp? orp? xorp?"
    bits: 128
    latency: 1
    throughput: 0.25
  - mnemonics: "pand* por* pxor* andp? andnp? orp? xorp?"
    bits: 256
    latency: 1
    throughput: 0.5
  - mnemonics: "pmin?[bwd] pmax?[bwd]"
    bits: 128
    latency: 1
    throughput: 0.33
  - mnemonics: "pmin?[bwd] pmax?[bwd]"
    bits: 256
    latency: 1
    throughput: 0.67
  - opcodes: "PS[LR][LA][WDQ]ri PS[LR][LA][WDQ][YZ]*ri*"
    bits: 128
    latency: 1
    throughput: 1
  - opcodes: "PS[LR][LA][WDQ]ri PS[LR][LA][WDQ][YZ]*ri*"
    bits: 256
    latency: 2
    throughput: 2
  - mnemonics: "pmulld"
    bits: 128
    latency: 4
    throughput: 2
  - mnemonics: "pmulld"
    bits: 256
    latency: 4
    throughput: 4
  - mnemonics: "pmul*w pmul*dq pmadd*"
    bits: 128
    latency: 3 # was 4
    throughput: 1
  - mnemonics: "pmul*w pmul*dq pmadd*"
    bits: 256
    latency: 3 # was 4
    throughput: 2
  - mnemonics: "blendvp?"
    bits: 128
    latency: 1
    throughput: 0.5
  - mnemonics: "blendvp?"
    bits: 256
    latency: 1
    throughput: 1
  - mnemonics: "pshufd shufp? punpck*"
    bits: 128
    latency: 1
    throughput: 0.5
  - mnemonics: "pshufd shufp? punpck*"
    bits: 256
    latency: 1
    throughput: 1
  - mnemonics: "pshufb"
    bits: 128
    latency: 1
    throughput: 0.5
  - mnemonics: "pshufb"
    bits: 256
    latency: 1
    throughput: 1
  - opcodes: "PMOV[SZ]X*rr*"
    bits: 128
    latency: 1
    throughput: 0.5
  - opcodes: "PMOV[SZ]X*rr*"
    bits: 256
    latency: 2
    throughput: 2
  - mnemonics: "permq permpd"
    bits: 256
    latency: 2
    throughput: 2 # was 1
  - mnemonics: "permd permps"
    bits: 256
    latency: 5 # was 2
    throughput: 4 # was 1
  - mnemonics: "perm2?128"
    bits: 256
    latency: 3
    throughput: 3
  - opcodes: "*MASKMOV*mr"
    lanes: 4
    throughput: 6 # was 1
  - opcodes: "*MASKMOV*mr"
    lanes: 8
    throughput: 12 # was 1
  - mnemonics: "*gather*"
    lanes: 4
    bits: 256
    throughput: 12 # was 2.81
  - mnemonics: "*gather*"
    lanes: 8
    bits: 256
    throughput: 20 # was 4.81
