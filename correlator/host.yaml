# Measured by `loopcorr calibrate`. What is not here, ports included, is as in znver5.
# Where that differs by over a tenth, a comment gives its figure.
format: 1
base: znver5
title: AMD Zen 5, calibrated
checked: instructions timed
error_percent: 5.2 # on 103 of the loops of `calibrate --check`

peak_flop: 32
branch_miss_penalty: 20

l1:
  bytes: 49152
  ways: 12
  line_bytes: 64

l2:
  bytes: 1048576
  shared_by: 1
  latency: 14
  misses_in_flight: 10.06 # was 12
  line_cycles: 1.31 # was 1
  write_back_cycles: 0.1 # was 0
  strided_cycles: 2.02 # was 0
  random_update_cycles: 1.4 # was 0
  one_stream:
    load: 1.4 # was 0
    store: 1.36 # was 0
    update: 1.41 # was 0
  exposed:
    accesses: 0
    arithmetic: 0 # was 0.1

l3:
  bytes: 29818880 # was 33554432
  shared_by: 2 # was 8
  latency: 49
  misses_in_flight: 18.87
  line_cycles: 2.6
  write_back_cycles: 0 # was 0.7
  strided_cycles: 2.8 # was 0
  random_update_cycles: 2.6 # was 0
  nearer_line_cycles: 2.05 # was 0
  one_stream:
    load: 2.12 # was 2.5
    store: 2.6 # was 3.2
    update: 2.63 # was 3.2
  exposed:
    accesses: 0
    arithmetic: 0.28 # was 0.2

main_memory:
  shared_by: 2 # was 128
  latency: 555 # was 450
  misses_in_flight: 46.43 # was 40
  line_cycles: 5.57 # was 5
  write_back_cycles: 0.7 # was 3.5
  strided_cycles: 8.55 # was 10
  random_update_cycles: 11.95 # was 0
  nearer_line_cycles: 2.36 # was 0
  shared_cycles: 4.84 # was 0.45
  one_stream:
    load: 6.43
    store: 8.64 # was 10
    update: 7.97 # was 9
  exposed:
    accesses: 0.37 # was 0
    arithmetic: 0.2 # was 0.3

tlb:
  - bytes: 262144
    latency: 0
    cycles: 0
  - bytes: 524288
    latency: 7 # was 5.81
    cycles: 0
  - bytes: 4194304
    latency: 7
    cycles: 0
  - bytes: 8388608
    latency: 18 # was 7
    cycles: 1.4 # was 0
  - bytes: 16777216
    latency: 38 # was 18.62
    cycles: 4
  - bytes: 33554432
    latency: 83 # was 39.98
    cycles: 8 # was 11.15
  - bytes: 67108864
    latency: 118 # was 51.99
    cycles: 13.2
  - bytes: 134217728
    latency: 142 # was 63.99
    cycles: 15 # was 16.69
  - bytes: 268435456
    latency: 190 # was 75.99
    cycles: 18
  - bytes: 536870912
    latency: 440 # was 88
    cycles: 20 # was 22.23

page_bytes: 4096

front_end:
  dispatch_width: 8
  vector_dispatch_width: 6
  taken_branch_cycles: 1
  call_cycles: 3
  eliminates_general_moves: true
  eliminates_vector_moves: true

windows:
  reorder_buffer: 440
  general_registers: 216
  vector_registers: 336
  flags: 364
  stores: 108

memory:
  general_load:
    latency: 4
    throughput: 0.25
  general_store:
    throughput: 0.5
  vector_load:
    throughput: 0.5
  vector_store:
    throughput: 0.5
  wide_load:
    throughput: 0.5
  wide_store:
    throughput: 1
  scaled_index_latency: 1
  locked_cycles: 20
  forwarding:
    renamed: 0
    general: 7
    vector: 9
    failed: 15

strings:
  - names: stosq
    start_cycles: 39 # was 12
    bytes_per_cycle: 50.3 # was 62
  - names: movsq
    start_cycles: 15
    bytes_per_cycle: 39.75 # was 56

instructions:
  - mnemonics: "shl shr sar rol ror"
    latency: 1
    throughput: 0.33
  - mnemonics: "lea"
    address_terms: 3
    latency: 2
    throughput: 0.46 # was 0.41
  - opcodes: "IMUL*rr* IMUL*rm*"
    latency: 3
    throughput: 0.33
  - mnemonics: "div idiv"
    bits: 32
    latency: 11
    throughput: 6
  - mnemonics: "div idiv"
    bits: 64
    latency: 11
    throughput: 7
  - mnemonics: "add[ps][sd] sub[ps][sd]"
    bits: 128
    latency: 2
    throughput: 0.5
  - mnemonics: "add[ps][sd] sub[ps][sd]"
    bits: 256
    latency: 2
    throughput: 0.5
  - mnemonics: "add[ps][sd] sub[ps][sd]"
    bits: 512
    latency: 2
    throughput: 0.5
  - mnemonics: "mul[ps][sd]"
    bits: 128
    latency: 3
    throughput: 0.5
  - mnemonics: "mul[ps][sd]"
    bits: 256
    latency: 3
    throughput: 0.5
  - mnemonics: "mul[ps][sd]"
    bits: 512
    latency: 3
    throughput: 0.5
  - mnemonics: "fmadd* fmsub* fnmadd* fnmsub*"
    bits: 128
    latency: 4
    throughput: 0.5
  - mnemonics: "fmadd* fmsub* fnmadd* fnmsub*"
    bits: 256
    latency: 4
    throughput: 0.5
  - mnemonics: "fmadd* fmsub* fnmadd* fnmsub*"
    bits: 512
    latency: 4
    throughput: 0.5
  - mnemonics: "min[ps][sd] max[ps][sd]"
    bits: 128
    latency: 2
    throughput: 0.5
  - mnemonics: "min[ps][sd] max[ps][sd]"
    bits: 256
    latency: 2
    throughput: 0.5
  - mnemonics: "min[ps][sd] max[ps][sd]"
    bits: 512
    latency: 2
    throughput: 0.5
  - opcodes: "CMP[PS][SD]r* CMPP[SD]Yr*"
    bits: 128
    latency: 2
    throughput: 0.5
  - opcodes: "CMP[PS][SD]r* CMPP[SD]Yr*"
    bits: 256
    latency: 2
    throughput: 0.5
  - mnemonics: "divss"
    bits: 128
    latency: 10
    throughput: 2.5
  - mnemonics: "divsd"
    bits: 128
    latency: 13
    throughput: 4
  - mnemonics: "divps"
    bits: 128
    latency: 10
    throughput: 2.5
  - mnemonics: "divps"
    bits: 256
    latency: 10
    throughput: 2.5
  - mnemonics: "divps"
    bits: 512
    latency: 10
    throughput: 2.5
  - mnemonics: "divpd"
    bits: 128
    latency: 13
    throughput: 4
  - mnemonics: "divpd"
    bits: 256
    latency: 13
    throughput: 4
  - mnemonics: "divpd"
    bits: 512
    latency: 13
    throughput: 4
  - mnemonics: "sqrtss"
    bits: 128
    latency: 14
    throughput: 4.5
  - mnemonics: "sqrtsd"
    bits: 128
    latency: 20
    throughput: 7.5
  - mnemonics: "sqrtps"
    bits: 128
    latency: 14
    throughput: 4.5
  - mnemonics: "sqrtps"
    bits: 256
    latency: 14
    throughput: 4.5
  - mnemonics: "sqrtps"
    bits: 512
    latency: 14
    throughput: 4.5
  - mnemonics: "sqrtpd"
    bits: 128
    latency: 20
    throughput: 7.5
  - mnemonics: "sqrtpd"
    bits: 256
    latency: 20
    throughput: 7.5
  - mnemonics: "sqrtpd"
    bits: 512
    latency: 20
    throughput: 7.5
  - mnemonics: "rcp[ps]s rsqrt[ps]s"
    bits: 128
    latency: 4
    throughput: 0.5
  - mnemonics: "rcp[ps]s rsqrt[ps]s"
    bits: 256
    latency: 4
    throughput: 0.5
  - mnemonics: "round*"
    bits: 128
    latency: 3
    throughput: 0.5
  - mnemonics: "round*"
    bits: 256
    latency: 3
    throughput: 0.5
  - mnemonics: "cvtdq2ps cvt*ps2dq"
    bits: 128
    latency: 3
    throughput: 0.5
  - mnemonics: "cvtdq2ps cvt*ps2dq"
    bits: 256
    latency: 3
    throughput: 0.5
  - mnemonics: "cvtdq2ps cvt*ps2dq"
    bits: 512
    latency: 3
    throughput: 0.5
  - opcodes: "CVTPS2PD*rr* CVTDQ2PD*rr*"
    bits: 128
    latency: 3
    throughput: 0.5
  - opcodes: "CVTPS2PD*rr* CVTDQ2PD*rr*"
    bits: 256
    latency: 5 # was 4
    throughput: 0.72 # was 0.8
  - opcodes: "CVTPS2PD*rr* CVTDQ2PD*rr*"
    bits: 512
    latency: 6
    throughput: 0.75
  - mnemonics: "padd? psub?"
    bits: 128
    latency: 2
    throughput: 0.25
  - mnemonics: "padd? psub?"
    bits: 256
    latency: 2
    throughput: 0.25
  - mnemonics: "padd? psub?"
    bits: 512
    latency: 2
    throughput: 0.25
  - mnemonics: "pand* por* pxor* andp? andnp? orp? xorp?"
    bits: 128
    latency: 2
    throughput: 0.25
  - mnemonics: "pand* por* pxor* andp? andnp? orp? xorp?"
    bits: 256
    latency: 2
    throughput: 0.25
  - mnemonics: "pand* por* pxor* andp? andnp? orp? xorp?"
    bits: 512
    latency: 2
    throughput: 0.25
  - mnemonics: "pmin?[bwd] pmax?[bwd]"
    bits: 128
    latency: 2
    throughput: 0.25
  - mnemonics: "pmin?[bwd] pmax?[bwd]"
    bits: 256
    latency: 2
    throughput: 0.25
  - mnemonics: "pmin?[bwd] pmax?[bwd]"
    bits: 512
    latency: 2
    throughput: 0.25
  - opcodes: "PS[LR][LA][WDQ]ri PS[LR][LA][WDQ][YZ]*ri*"
    bits: 128
    latency: 2
    throughput: 0.5
  - opcodes: "PS[LR][LA][WDQ]ri PS[LR][LA][WDQ][YZ]*ri*"
    bits: 256
    latency: 2
    throughput: 0.5
  - opcodes: "PS[LR][LA][WDQ]ri PS[LR][LA][WDQ][YZ]*ri*"
    bits: 512
    latency: 2
    throughput: 0.5
  - mnemonics: "pmulld"
    bits: 128
    latency: 3
    throughput: 0.5
  - mnemonics: "pmulld"
    bits: 256
    latency: 3
    throughput: 0.5
  - mnemonics: "pmulld"
    bits: 512
    latency: 3
    throughput: 0.5
  - mnemonics: "pmul*w pmul*dq pmadd*"
    bits: 128
    latency: 3
    throughput: 0.5
  - mnemonics: "pmul*w pmul*dq pmadd*"
    bits: 256
    latency: 3
    throughput: 0.5
  - mnemonics: "pmul*w pmul*dq pmadd*"
    bits: 512
    latency: 3
    throughput: 0.5
  - mnemonics: "blendvp?"
    bits: 128
    latency: 2
    throughput: 0.5
  - mnemonics: "blendvp?"
    bits: 256
    latency: 2
    throughput: 0.5
  - mnemonics: "pshufd shufp? punpck*"
    bits: 128
    latency: 2
    throughput: 0.25
  - mnemonics: "pshufd shufp? punpck*"
    bits: 256
    latency: 2
    throughput: 0.25
  - mnemonics: "pshufd shufp? punpck*"
    bits: 512
    latency: 2
    throughput: 0.25
  - mnemonics: "pshufb"
    bits: 128
    latency: 2
    throughput: 0.5
  - mnemonics: "pshufb"
    bits: 256
    latency: 2
    throughput: 0.5
  - mnemonics: "pshufb"
    bits: 512
    latency: 2
    throughput: 0.5
  - opcodes: "PMOV[SZ]X*rr*"
    bits: 128
    latency: 2
    throughput: 0.5
  - opcodes: "PMOV[SZ]X*rr*"
    bits: 256
    latency: 2
    throughput: 0.5
  - opcodes: "PMOV[SZ]X*rr*"
    bits: 512
    latency: 4
    throughput: 0.5
  - mnemonics: "permq permpd"
    bits: 256
    latency: 4
    throughput: 0.5
  - mnemonics: "permq permpd"
    bits: 512
    latency: 4
    throughput: 0.5
  - mnemonics: "permd permps"
    bits: 256
    latency: 4
    throughput: 0.5
  - mnemonics: "permd permps"
    bits: 512
    latency: 5
    throughput: 0.5
  - mnemonics: "perm2?128"
    bits: 256
    latency: 3
    throughput: 0.5
  - opcodes: "*MASKMOV*mr"
    lanes: 4
    throughput: 0.52
  - opcodes: "*MASKMOV*mr"
    lanes: 8
    throughput: 0.52
  - mnemonics: "*gather*"
    lanes: 4
    bits: 256
    throughput: 4
  - mnemonics: "*gather*"
    lanes: 8
    bits: 256
    throughput: 6
  - mnemonics: "*gather*"
    lanes: 8
    bits: 512
    throughput: 8
  - mnemonics: "*gather*"
    lanes: 16
    bits: 512
    throughput: 12.5
  - mnemonics: "*scatter*"
    lanes: 8
    bits: 512
    throughput: 9
  - mnemonics: "*scatter*"
    lanes: 16
    bits: 512
    throughput: 17
