format: 1
base: znver4
name: znver5
title: AMD Zen 5
checked: timed loops
datapath_bits: 512
peak_flop: 32
l1: {bytes: 49152, ways: 12}
ports: ALU0 ALU1 ALU2 ALU3 ALU4 ALU5 AGU0 AGU1 AGU2 AGU3 FP0 FP1 FP2 FP3 FP4 FP5 LS0 LS1 LS2 LS3 LD0 LD1 ST IDIV FDIV
groups:
  alu: ALU0 ALU1 ALU2 ALU3 ALU4 ALU5
  branch: ALU3 ALU4 ALU5
  select: ALU0 ALU1 ALU2 ALU3 ALU4 ALU5
  shift: ALU3 ALU4 ALU5
  multiply: ALU0 ALU1 ALU2
  agu: AGU0 AGU1 AGU2 AGU3
  cache: LS0 LS1 LS2 LS3
  vector_store: FP4 FP5
llvm:
  resources: {BRU1: ALU5}
front_end:
  dispatch_width: 8
  vector_dispatch_width: 6
  taken_branch_cycles: 1
windows: {reorder_buffer: 448, general_registers: 208, vector_registers: 352, stores: 104}
schedulers:
  - {name: integer, ports: alu, size: 88}
  - {name: address, ports: agu, size: 56}
  - {name: FP, ports: fp to_integer, size: 114, queue: 96}
memory:
  general_load: {uses: {agu: 1, cache: 1.3}}
  vector_load: {uses: {agu: 1, cache: 1.5, vector_load: 1}}
  wide_load: {uses: {agu: 1, cache: 1.5, vector_load: 1}}
  vector_store: {uses: {agu: 1, cache: 1.5, vector_store: 1}}
  wide_store: {uses: {agu: 1, cache: 1.5, vector_store: 2}}
  store_split_bytes: 64
instructions:
  - {mnemonics: "add[ps][sd] sub[ps][sd] addsubp?", latency: 2}
