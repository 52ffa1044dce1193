format: 1
base: znver4
name: znver3
title: AMD Zen 3
checked: timed loops
vector_bits: 256
groups:
  fp_compare: FP0 FP1
  vector_multiply: FP0 FP3
  vector_shift: FP1 FP2
  simple_shuffle: FP1 FP2
front_end:
  taken_branch_cycles: 1
  fuses_with_branch: cmp test
windows: {reorder_buffer: 256, general_registers: 160, vector_registers: 144}
instructions:
  - {mnemonics: "min[ps][sd] max[ps][sd] cmp[ps][sd]", latency: 1}
