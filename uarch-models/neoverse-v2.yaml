# Arm Neoverse V2. Instruction figures are LLVM's.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   LLVM      its scheduling model for this CPU, which follows Arm's optimization guide
#   assumed   commonly cited for this core; neither timed nor checked against Arm's guide
format: 1
name: neoverse-v2
title: Arm Neoverse V2
same_core:
  grace: NVIDIA Grace
  demeter: Arm Neoverse V2 # GCC's name

vector_bits: 128 # LLVM
peak_flop: 16 # LLVM: four 128-bit FMAs per cycle
l1: {bytes: 65536, ways: 4, line_bytes: 64} # assumed

ports: B0 B1 S0 S1 S2 S3 M0 M1 L0 L1 L2 D0 D1 V0 V1 V2 V3 # LLVM
llvm:
  resources:
    {B: B0 B1, S0: S0, S1: S1, S2: S2, S3: S3, M0: M0, M1: M1, L01: L0 L1, L2: L2, D: D0 D1,
     V0: V0, V1: V1, V2: V2, V3: V3, Flg: []}

front_end: # assumed
  dispatch_width: 8
  fuses_with_branch: cmp cmn tst adds subs ands
  fuses_memory: true
  eliminates_general_moves: true
  eliminates_zeroing: true
  eliminates_vector_moves: true

instructions: # assumed: LLVM counts the micro-ops that these are split into after dispatch
  - {mnemonics: ldr* ldur* str* stur* ldp* stp*, micro_ops: 1}
