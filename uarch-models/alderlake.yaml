# The performance core of Intel Alder Lake: that of Sapphire Rapids, without AVX-512. The efficiency
# cores beside it are another design.
#
# A comment gives the source of the figures on its line, or of all those indented under it:
#   timed     InstLatx64 (github.com/InstLatx64, at 087af2c), on a Core i9-12900K
format: 1
base: sapphirerapids
name: alderlake
title: Intel Alder Lake P-core
same_core: {raptorlake: Intel Raptor Lake P-core}

peak_flop: 16 # timed: two 256-bit FMAs per cycle

ports: p0 p1 p2 p3 p4 p5 p6 p7 p8 p9 p10 p11 ST IDIV FDIV
memory: # timed: three 256-bit loads per cycle, and two stores
  wide_load: {uses: {load: 1}}
  wide_store: {uses: {store_address: 1, store_data: 1}}
