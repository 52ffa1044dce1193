# Intel's client CPUs from Skylake to Comet Lake: the core of Skylake-SP, without AVX-512.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   LLVM      its scheduling model for this CPU
format: 1
base: skylake-avx512
name: skylake
title: Intel Skylake

peak_flop: 16 # LLVM: two 256-bit FMAs per cycle
