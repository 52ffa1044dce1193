# Intel Cannon Lake: the core of Skylake-SP, with one 512-bit FMA unit and a faster divider.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   timed     InstLatx64 (github.com/InstLatx64, at 087af2c), on a Cannon Lake
#   assumed   not confirmed
format: 1
base: skylake-avx512
name: cannonlake
title: Intel Cannon Lake

peak_flop: 16 # timed
groups: {wide_fma: p0} # timed

instructions: # timed; the micro-ops and their port are assumed to be those of Ice Lake
  - {mnemonics: div idiv, bits: 64, latency: 18, micro_ops: 4, uses: {p1: 3, IDIV: 10}}
  - {mnemonics: div idiv, latency: 15, micro_ops: 4, uses: {p1: 3, IDIV: 6}}
