# A profile's heaviest nest, with names for its columns.
[.modules[].nests[]] | max_by(.weight) | {
  threads,
  iterations: [.loops[][2]],
  dependences: [.dependences[]? | {share: .[2], iteration: .[3]}],
  accesses: [.accesses[] | {
    loop: .[1], stores: (.[3] >= 2), strides: .[6], working_set: .[7],
    extent: (.[8] | arrays[0] // null), lines: (.[8] | arrays[1] // null),
    streams: (.[8] | arrays[5] // null), erratic_starts: (.[8] | numbers // 0)}]}
